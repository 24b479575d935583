"""`fuzz` and `replay` on the planted faults. `make planted-faults` runs all of them."""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from edbench_differential.fuzz import campaign, worker
from edbench_differential.fuzz.finding import load_finding
from edbench_differential.fuzz.lanes import make_lanes
from edbench_differential.fuzz.replay import replay
from edbench_differential.oracle.curve import L, to_int
from edbench_harness import results
from edbench_harness.base.progress import Progress
from edbench_harness.session import Selection, prepare
from folders import edbench, user_folder
from planted import directories
from planted.catalogue import FAULTS, HERE

ONE_CYCLE = ("--cycles", 1, "--seed", 1, "--jobs", 1)


@pytest.fixture
def first_findings(monkeypatch, tmp_path):
    """One seeded cycle. Gives the first finding of each operation, and the build that had them."""
    monkeypatch.setattr(worker, "_MOST_FINDINGS", 1)

    def run(name):
        fault = FAULTS[name]
        for key, value in fault.environment.items():
            monkeypatch.setenv(key, value)
        selection = Selection(impls=(str(directories.wrapper(fault.needs_batch)),))
        session = prepare(selection)
        lanes = make_lanes(session, selection, False, Progress())
        campaign.fuzz(lanes, campaign.Settings(1, tmp_path, cycles=1, jobs=1), Progress())
        (subject,) = session.subjects
        return [load_finding(Path(each.file)) for each in subject.entry.fuzz.findings], subject

    return run


def test_the_list_of_faults_is_what_the_wrapper_has():
    code = "".join(path.read_text() for path in HERE.glob("*.c"))
    # The wrapper always trusts the public half.
    assert {*re.findall(r'planted\("(.+?)"\)', code), "trusts-public-half"} == set(FAULTS)


@pytest.mark.parametrize(
    ("name", "kind", "calls", "words"),
    [
        ("s-three-bits", "wrong-accept", 1, r"S is not below L: S \+ L; an empty message"),
        ("s-skips-byte-9", "wrong-", 1, "differs from L in byte 9"),
        ("r-skips-one-bit", "wrong-accept", 1, "R wrong in bit 46 only; an empty message"),
        ("blocklist-one-key", "wrong-accept", 1, r"the key has small order.*c717.*fa"),
        ("canonical-minus-one", "wrong-accept", 1, r"not canonical.*A = ecff.*ffff"),
        ("short-overread", "crash", 1, r"sm at the end of readable memory, smlen = \d+"),
        ("overrun-sign", "stray-write", 1, r"wrote to sm\[125\].* 61 bytes"),
        ("overlap-sign-forwards", "bad-output", 1, "m = sm; a message of 65 bytes"),
        ("align-key", "crash", 1, "pk at 5 past a 64-byte boundary; an empty message"),
        ("length-16-bits", "wrong-signature", 1, "a message of 65,536 bytes"),
        ("zero-seed-first", "wrong-", 1, "seed 00"),
        ("state-after-failure", "wrong-reject", 2, "only after one other call"),
        ("batch-skips-64th", "batch-inconsistent", 1, "a batch of 64"),
    ],
)
def test_a_fault_is_found_minimised_and_replayed(
    first_findings, monkeypatch, name, kind, calls, words
):
    findings, subject = first_findings(name)
    finding, *_ = (each for each in findings if re.search(words, each.sentence))
    assert finding.kind.startswith(kind)
    assert len(finding.calls) == calls
    assert replay(finding, subject) == finding.sentence
    monkeypatch.delenv("PLANTED_FAULT")
    assert replay(finding, subject) is None


def test_a_hang_is_a_finding(monkeypatch, tmp_path):
    folder = user_folder(tmp_path / "mine", verify="if (mlen == 5) pause();")
    options = ("--impl", folder, "--no-sanitize", *ONE_CYCLE)
    done = edbench("fuzz", *options, cwd=tmp_path, EDBENCH_TIMEOUT="1")
    assert done.returncode == 1
    assert re.search(r"Verification hung.*a message of 5 bytes", done.stdout)


def test_a_correct_directory_passes(tmp_path):
    options = ("--impl", directories.wrapper(), "--junit", "j.xml", "--save", "r.json")
    done = edbench("fuzz", *options, *ONE_CYCLE, cwd=tmp_path, PLANTED_RULES="zip215")
    assert done.returncode == 0, done.stdout
    assert 'rules = "zip215"' in done.stderr
    assert "overruled" not in done.stderr
    assert not list(tmp_path.glob("findings/*"))
    summary = results.load(tmp_path / "r.json").entries[0].fuzz
    assert min(summary.calls.values()) > 1000
    assert summary.sanitized_calls == sum(summary.calls.values())
    root = ElementTree.parse(tmp_path / "j.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["1", "0", "0"]


def test_one_fault_is_one_finding_and_replay_shows_the_fix(tmp_path):
    """Both processes meet the fault, many times. The folder's name is markup."""
    name = "a<b>&amp;\"]]>'\x1b"
    folder = shutil.copytree(directories.wrapper(), tmp_path / name)
    fault = FAULTS["s-three-bits"].environment
    options = ("--impl", folder, "--junit", "fuzz.xml", "--cycles", 1, "--seed", 1, "--jobs", 2)
    assert edbench("fuzz", "--no-sanitize", *options, cwd=tmp_path, **fault).returncode == 1
    (path,) = tmp_path.glob("findings/*")
    (call,) = load_finding(path).calls
    assert to_int(call.step().item.signature[32:]) >= L
    assert edbench("replay", path, cwd=tmp_path, **fault).returncode == 1
    assert edbench("replay", path, cwd=tmp_path).returncode == 0

    options = ("--impl", folder, "--junit", "check.xml", "--quick")
    assert edbench("check", *options, cwd=tmp_path, **fault).returncode == 1
    for report in ("fuzz.xml", "check.xml"):
        root = ElementTree.parse(tmp_path / report).getroot()
        assert root.find("testsuite").get("name").startswith(name[:-1])
        tags = {element.tag for element in root.iter()}
        assert tags - {"skipped"} == {"testsuites", "testsuite", "testcase", "failure"}
        assert int(root.get("failures")) == len(root.findall(".//failure"))
        assert any(re.search("S (is not below|>=) L", each.text) for each in root.iter("failure"))


def test_a_worker_that_is_stopped_as_it_starts_prints_no_traceback(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, signal\n"
        "os.register_at_fork(after_in_child=lambda: os.kill(os.getpid(), signal.SIGTERM))\n"
    )
    options = ("--impl", "ref10", "--no-sanitize", "--no-steer", "--seconds", 1)
    done = edbench("fuzz", *options, cwd=tmp_path, PYTHONPATH=str(tmp_path))
    assert done.returncode == 2 and "a fuzzing process died" in done.stderr
    assert "KeyboardInterrupt" not in done.stderr


@pytest.mark.extended
@pytest.mark.parametrize("write", [directories.ours, directories.strict_ref10])
def test_the_correct_directories_of_the_planted_table_build(build_subject, write, tmp_path):
    assert build_subject(write(tmp_path / "candidate"), cflags="-O0").entry.status == "ok"
