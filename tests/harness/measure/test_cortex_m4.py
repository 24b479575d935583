import csv
import io

import pytest

from edbench_differential.check.run import run_checks
from edbench_differential.oracle import model
from edbench_harness import catalog
from edbench_harness.base.progress import Progress
from edbench_harness.build.toolchain import find_toolchain
from edbench_harness.results.verdicts import passes
from edbench_harness.session import Selection, prepare
from edbench_harness.sites.process import Runner
from edbench_harness.spec import protocol
from edbench_harness.spec.protocol import Function, Span, Status
from edbench_harness.spec.targets import TARGETS
from firmware import FLAGS, firmware_folder
from folders import edbench

pytestmark = pytest.mark.extended

ARCH = "cortex-m4"
SEED = bytes(range(32))
SECRET = SEED + model.sign(SEED, b"").public_key


@pytest.fixture(scope="module")
def faulty(build_subject, tmp_path_factory):
    folder = firmware_folder(tmp_path_factory.mktemp("m4") / "mine")
    return build_subject(folder, archs=(ARCH,), cflags=FLAGS)


def test_ours_and_a_peer_pass_and_a_system_library_is_left_out():
    impls = ("ours-signed-comb", "ref10", "libsodium")
    session = prepare(Selection(impls=impls, archs=(ARCH,), cflags=FLAGS))
    run_checks(session.subjects, "quick", Progress())
    entries = session.results.entries
    assert [passes(entry) for entry in entries] == [True, True, False]
    assert entries[0].emulated and "-mfloat-abi=soft" in entries[0].build.flags
    assert "cannot run on bare metal" in entries[2].reason


def test_a_planted_fault_is_caught(faulty):
    run_checks([faulty], "quick", Progress())
    assert faulty.entry.status == "failed"
    assert [finding.kind for finding in faulty.entry.check.findings] == ["wrong-signature"]
    assert "of 1536 bytes" in faulty.entry.reason


def test_each_mishap_is_named_and_costs_only_its_request(faulty):
    causes = {
        b"null": "bad memory access to 0x00000000 at pc 0x",
        b"flash": "bad memory access",
        b"trap": "undefined instruction",
        b"recurse": "stack overflow",
        b"abort": "abort()",
    }
    with faulty.start() as runner:
        for message, cause in causes.items():
            reply = runner.call(protocol.sign(SECRET, message))
            assert reply.status == Status.CRASH and cause in reply.detail, reply
        reply = runner.call(protocol.sign(SECRET, b"print"))
        assert reply.fields == (model.sign(SEED, b"print").signature,)


def test_reading_past_a_fenced_buffer_crashes(faulty):
    image, spans = bytes(64) + SECRET + b"overread", (Span(0, 64), Span(128, 8), Span(64, 64))
    calls = [protocol.placed(Function.SIGN, image, spans, fenced) for fenced in (False, True)]
    with faulty.start() as runner:
        assert [reply.status for reply in runner.exchange(calls)] == [Status.OK, Status.CRASH]


def test_a_hang_is_a_timeout(faulty, monkeypatch):
    with Runner(faulty.command, faulty.site.slowness) as runner:
        monkeypatch.setattr(runner, "_patience", 0.5)
        assert runner.call(protocol.sign(SECRET, b"hang")).status == Status.TIMEOUT


def test_a_request_beyond_the_announced_memory_is_refused(faulty):
    with faulty.start() as runner:
        memory = int(runner.handshake.get("memory"))
        calls = [protocol.sign(SECRET, bytes(n)) for n in (memory, memory // 3, 1 << 20)]
        statuses = [reply.status for reply in runner.exchange(calls)]
    assert statuses == [Status.UNSUPPORTED, Status.UNSUPPORTED, Status.OK]


def test_size():
    done = edbench("size", "--arch", ARCH, "--impl", "ref10", "--format", "csv")
    whole, verify = csv.DictReader(io.StringIO(done.stdout))
    comb_bytes = 32 * 8 * 3 * 40  # which verification does not use
    assert int(whole["flash_bytes"]) > int(verify["flash_bytes"]) + comb_bytes
    # Verification keeps eight cached points and two recoded scalars on the stack.
    assert 8 * 160 + 2 * 256 < int(verify["stack_bytes"]) < 8192


def test_only_bare_metal_has_the_small_ones_by_default():
    def defaults(*archs):
        choices = catalog.resolve((), archs=archs).choices
        return {c.implementation.name for c in choices if c.is_wanted_on(archs[0])}

    small = {"ours-tiny", "ours-signed-comb", "tweetnacl-no-overlap"}
    assert defaults(ARCH) - defaults("mips") == small
    assert defaults("mips", ARCH) == defaults("mips")


def test_the_float_abi_is_the_users_if_they_give_one():
    toolchain = find_toolchain(TARGETS[ARCH], cflags="-O2 -mfloat-abi=hard")
    assert "__ARM_PCS_VFP" in toolchain.macros
