"""Runners that users bring: the examples, partial ones, and ones that break the protocol."""

import csv
import io
import json
import os
import shutil
import subprocess
import sys

import pytest

from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.paths import DATA_ROOT
from edbench_harness.catalog.manifest import load_folder
from edbench_harness.session import Selection, prepare
from folders import edbench

EXAMPLES = DATA_ROOT / "examples"
CAPABILITIES = "capabilities=keygen sign verify measure"
FUZZ = ("fuzz", "--cycles", 1, "--seed", 4, "--jobs", 1)


def python_runner(folder, *edits):
    """The Python example, with pieces of its text replaced."""
    text = (EXAMPLES / "python/runner.py").read_text()
    for old, new in edits:
        assert text.count(old) == 1
        text = text.replace(old, new)
    folder.mkdir(exist_ok=True)
    shutil.copy(EXAMPLES / "python/impl.toml", folder)
    (folder / "runner.py").write_text(f"#!{sys.executable}\n{text}")
    (folder / "runner.py").chmod(0o755)
    return folder


def with_manifest(folder, text):
    (folder / "impl.toml").write_text(f'name = "mine"\n{text}\n')
    return folder


def reason_for(folder):
    session = prepare(Selection(impls=(str(folder),)))
    assert session.unmet and not session.subjects
    return session.results.entries[0].reason


def entries(path):
    return {entry["impl"]: entry for entry in json.loads(path.read_text())["entries"]}


@pytest.mark.parametrize("name", ["go", "python"])
def test_an_example_is_checked_fuzzed_and_timed(name, tmp_path):
    folder, saved = EXAMPLES / name, tmp_path / "results.json"
    before = sorted(folder.rglob("*"))
    assert edbench("check", "--quick", "--impl", folder, "--save", saved).returncode == 0
    suites = {suite["suite"]: suite for suite in entries(saved)[name]["check"]["suites"]}
    # With the twelve signatures of other lengths, which no C adapter can be given.
    assert suites["Wycheproof"]["passed"] == 210

    assert edbench(*FUZZ, "--impl", folder, "--save", saved, cwd=tmp_path).returncode == 0
    assert set(entries(saved)[name]["fuzz"]["calls"]) == {"keygen", "sign", "verify"}

    done = edbench("bench", "--quick", "--impl", folder, "--format", "csv", cwd=tmp_path)
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert done.returncode == 0
    assert [row["op"] for row in rows] == ["keygen", "sign", "verify"]
    assert {row["unit"] for row in rows} == {"ns"}
    assert sorted(folder.rglob("*")) == before


@pytest.mark.extended
def test_the_go_example_is_clean():
    source = EXAMPLES / "go/main.go"
    assert subprocess.check_output(["gofmt", "-l", source]) == b""
    # With the manifest's flag, so that the standard library is compiled only once.
    subprocess.run(["go", "vet", "-trimpath", source], check=True)


def test_an_executable_that_accepts_long_signatures_is_caught_and_replayed(tmp_path):
    edits = (".verify(signature,", ".verify(signature[:64],"), (CAPABILITIES, "capabilities=verify")
    runner = python_runner(tmp_path / "a b $(x)", *edits) / "runner.py"
    done = edbench(*FUZZ, "--impl", runner, "--findings", tmp_path / "found", cwd=tmp_path)
    assert done.returncode == 1 and "65-byte signature (a zero appended)" in done.stdout
    finding, *_ = sorted((tmp_path / "found").glob("*.json"))
    assert edbench("replay", finding, cwd=tmp_path).returncode == 1
    python_runner(runner.parent)
    assert edbench("replay", finding, cwd=tmp_path).returncode == 0

    # A stranger's finding must not start a program that the user never named.
    other = tmp_path / "other"
    other.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    other.chmod(0o755)
    finding.write_text(json.dumps(json.loads(finding.read_text()) | {"impl": str(other)}))
    done = edbench("replay", finding)
    assert done.returncode == 2 and "If you trust it" in done.stderr
    assert not (tmp_path / "ran").exists()


def test_a_verifier_without_measure_is_checked_but_not_timed_or_sized(tmp_path):
    folder = python_runner(tmp_path / "mine", (CAPABILITIES, "capabilities=verify"))
    assert edbench("check", "--quick", "--impl", folder).returncode == 0
    others = ("--impl", "libsodium", "--op", "verify", "--verbose")
    done = edbench("bench", "--quick", "--impl", folder, *others, cwd=tmp_path)
    assert "not timed: its runner has no measure operation" in done.stdout
    assert done.returncode == 2 and "libsodium" in done.stdout
    for arguments, reason in (("size",), "sizes need"), (("check", "--emulate"), "a command runs"):
        done = edbench(*arguments, "--impl", folder)
        assert done.returncode == 2 and f"not applicable: {reason}" in done.stderr


def test_units_never_share_a_table(tmp_path):
    impls = ("--impl", EXAMPLES / "python", "--impl", "libsodium", "--op", "verify")
    done = edbench("bench", "--quick", *impls, "--unit", "ticks", cwd=tmp_path)
    assert "not timed: its runner measures in ns, not ticks" in done.stderr
    saved = tmp_path / "results.json"
    done = edbench("bench", "--quick", *impls, "--save", saved, "--format", "markdown")
    units = {entry["series"][0]["unit"] for entry in entries(saved).values()}
    rows = [line for line in done.stdout.splitlines() if line.startswith(("| py", "| libs"))]
    assert len(rows) == 2 and done.stdout.count("### ") == len(units)


def test_a_timed_command_is_pinned_and_gets_no_options(tmp_path, build_subject):
    report = "f\"seen={sys.argv[1:]} {__import__('os').sched_getaffinity(0)}\""
    subject = build_subject(python_runner(tmp_path, ('"unit=ns"', f'"unit=ns", {report}')))
    allowed = os.sched_getaffinity(0)
    with subject.start_for_timing("ns") as runner:
        assert runner.handshake.get("seen") == f"[] {{{subject.site.host.pinned_cpu}}}"
    assert os.sched_getaffinity(0) == allowed


@pytest.mark.parametrize(
    "old, new, reason",
    [
        ("unit=ns", "unit=furlongs", "the unit 'furlongs'"),
        ("unit=ns", "unit=instructions", "the unit 'instructions'"),
        ("unit=ns", "unit=calibrated_cycles", "no chain_cycles"),
        ('"unit=ns"', '"unit=ns", "chain_cycles=-1"', "not a count"),
        ("timer=perf_counter_ns", "timer=", "no timer"),
        ("timer=perf_counter_ns", r"timer=\x1b[2J", "not one line"),
        (CAPABILITIES, "capabilities=measure", "none of the capabilities"),
        ("protocol=1", "protocol=2", "protocol version '2'"),
        ("    handshake = [", "    print('hello', flush=True)\n    handshake = [", "hello"),
        ("import platform", "import no_such_module", "No module named"),
    ],
)
def test_a_bad_start_is_explained(old, new, reason, tmp_path):
    assert reason in reason_for(python_runner(tmp_path, (old, new)))


@pytest.mark.parametrize(
    "old, new, reason",
    [
        ("elapsed, 0, 0)", "0, 0, 0)", "no time at all"),
        ('"<QQQ", elapsed, 0, 0', '"<Q", elapsed', "24-byte sample"),
        ('"unit=ns"', '"unit=calibrated_cycles", "chain_cycles=9"', "calibration chain"),
        ("return REJECTED, []", "return 9, []", "unknown status 9"),
    ],
)
def test_a_broken_reply_is_not_ranked(old, new, reason, tmp_path):
    folder = python_runner(tmp_path, (old, new))
    done = edbench("bench", "--quick", "--impl", folder, cwd=tmp_path)
    assert done.returncode == 1 and reason in done.stderr and not done.stdout


@pytest.mark.parametrize(
    "text, reason",
    [
        ('command = "./runner --fast"', "write a list"),
        ("command = []", "at least 1"),
        ('command = ["{out}/runner"]', "{out} is not one of"),
        ('build_command = ["make"]', "needs a command"),
        ('command = ["x"]\n[build]\ncflags = ["-O2"]', "build: only for code"),
    ],
)
def test_a_bad_manifest_is_explained(text, reason, tmp_path):
    with pytest.raises(EdbenchError) as caught:
        load_folder(with_manifest(tmp_path, text))
    assert reason in str(caught.value)


@pytest.mark.parametrize(
    "text, reason",
    [
        ('command = ["runner.py"]', 'write "./runner.py"'),
        ('command = ["./impl.toml"]', "is not executable"),
        ('build_command = ["true"]\ncommand = ["{out}/runner"]', "there is no program"),
        ('build_command = ["cp", "absent", "{out}"]\ncommand = ["x"]', "cannot stat"),
    ],
)
def test_a_missing_program_is_explained(text, reason, tmp_path):
    assert reason in reason_for(with_manifest(python_runner(tmp_path), text))


def test_a_rebuild_is_used_and_leaves_the_running_build_alone(tmp_path, build_subject):
    text = 'build_command = ["cp", "runner.py", "{out}"]\ncommand = ["{out}/runner.py"]'
    subjects = {}
    for timer in ("first", "second"):
        python_runner(tmp_path, ("timer=perf_counter_ns", f"timer={timer}"))
        subjects[timer] = build_subject(with_manifest(tmp_path, text))
    for timer, subject in subjects.items():
        with subject.start() as runner:
            assert runner.handshake.get("timer") == timer
