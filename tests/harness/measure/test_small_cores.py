"""The traps of each bare-metal core, and the models of the Cortex-M0+ and M3."""

import csv
import io

import pytest

from edbench_differential.oracle import model
from edbench_harness.measure.emulation.tracer import traced
from edbench_harness.spec import protocol
from edbench_harness.spec.protocol import Status
from firmware import FLAGS, firmware_folder
from folders import edbench

pytestmark = pytest.mark.extended

SEED = bytes(range(32))
SECRET = SEED + model.sign(SEED, b"").public_key
EVERYWHERE = {
    b"trap": "undefined instruction",
    b"recurse": "stack overflow",
    b"abort": "abort()",
    b"unaligned": "unaligned access",
}
PROTECTED = {b"null": "bad memory access to 0x00000000", b"flash": "bad memory access"}
FOREIGN = {b"foreign": "undefined instruction"}
MISHAPS = {
    "cortex-m0plus": FOREIGN,
    "cortex-m3": PROTECTED | FOREIGN,
    "cortex-m33": PROTECTED,
    "riscv32": PROTECTED | FOREIGN,
}


@pytest.mark.parametrize("arch", MISHAPS)
def test_each_mishap_is_named_and_costs_only_its_request(build_subject, arch, tmp_path):
    subject = build_subject(firmware_folder(tmp_path / "mine"), archs=(arch,), cflags=FLAGS)
    with subject.start() as runner:
        for message, cause in (EVERYWHERE | MISHAPS[arch]).items():
            reply = runner.call(protocol.sign(SECRET, message))
            assert reply.status == Status.CRASH and cause in reply.detail, (message, reply)
        for harmless in (b"print", b"allocate"):
            reply = runner.call(protocol.sign(SECRET, harmless))
            assert reply.fields == (model.sign(SEED, harmless).signature,)


@pytest.mark.parametrize("arch", [*MISHAPS, "riscv64"])
def test_ours_tiny_is_as_small_as_the_manual_says(arch):
    done = edbench("size", "--arch", arch, "--impl", "ours-tiny", "--format", "csv")
    whole, verify = csv.DictReader(io.StringIO(done.stdout))
    assert 2500 < int(verify["flash_bytes"]) < int(whole["flash_bytes"]) <= 6000


# Worked out from the manuals. r0 points at memory, r1 is 0, and Z is set.
KERNELS = {
    "cortex-m0plus": {
        "adds r2, r2, r3; muls r2, r3; mov r12, r2; uxth r2, r2": 4,
        "ldr r2, [r0]; ldrh r3, [r0, r1]; str r2, [r0]; ldr r2, [sp]": 8,
        "ldm r0!, {r1-r3}; stm r0!, {r1}": 6,
        "push {r4-r7}; pop {r4-r7}": 10,
        "b 1f; 1:": 2,
        "bne 1f; nop; 1:": 2,
        "movs r2, #3; 1: subs r2, #1; bne 1b": 9,
        "mov r12, lr; bl 1f; mov lr, r12; b 2f; 1: push {r4, lr}; pop {r4, pc}; 2:": 15,
        "dmb": 3,
    },
    "cortex-m3": {
        "muls r2, r3; mul r2, r1, r3": 2,
        "mla r2, r3, r3, r2; mls r2, r3, r3, r2": 4,
        "umull r2, r3, r0, r0; smull r2, r3, r0, r0": 10,
        "umlal r2, r3, r0, r0; smlal r2, r3, r0, r0": 14,
        "ldr r2, [r0]; ldrh r3, [r0, #4]; dmb": 4,
    },
}
_GLUE = """
extern void (*const kernels[])(void *, int);
static int memory[64];
int edbench_keygen(void) { return 1; }
int edbench_sign(void) { return 1; }
int edbench_verify(const void *sig, const unsigned char *m) { kernels[m[0]](memory, 0); return 0; }
"""


@pytest.mark.parametrize("arch", KERNELS)
def test_kernels_take_their_documented_cycles(build_subject, arch, tmp_path):
    bodies = ["", *KERNELS[arch]]
    lines = [".syntax unified; .thumb"]
    for i, body in enumerate(bodies):
        lines += [f".balign 4; .type k{i}, %function; k{i}: cmp r1, #0", body, "bx lr"]
    lines += [
        ".data; .balign 4; .globl kernels; kernels:",
        *(f".word k{i}" for i in range(len(bodies))),
    ]
    (tmp_path / "kernels.s").write_text("\n".join(lines) + "\n")
    (tmp_path / "glue.c").write_text(_GLUE)
    (tmp_path / "impl.toml").write_text('name = "k"\n[build]\nsources = ["*.c", "*.s"]\n')
    calls = [protocol.SignedMessage(bytes(32), bytes(64), bytes([i])) for i in range(len(bodies))]
    with traced(build_subject(tmp_path, archs=(arch,), cflags="-O2")) as tracer:
        assert tracer.runner.call(protocol.measure([*map(protocol.verify, calls)])).answered
        empty, *tallies = tracer.checked_tallies(len(calls))
    found = [tally["modelled_cycles"] - empty["modelled_cycles"] for tally in tallies]
    assert dict(zip(bodies[1:], found, strict=True)) == KERNELS[arch]
    assert not any(tally["unknown"] for tally in tallies)
