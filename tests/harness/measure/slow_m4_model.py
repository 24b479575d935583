"""`make m4-model`: the Cortex-M4 model against the cycles in P256-Cortex-M4's README."""

from statistics import mean

from edbench_harness.base.paths import DATA_ROOT
from edbench_harness.measure.emulation.tracer import traced
from edbench_harness.spec import protocol

PUBLISHED = {
    "Key generation": 327,
    "Signing": 375,
    "Verification": 976,
    "Shared secret": 906,
    "Decompression": 48,
}
BUILDS = ("-O2", "-O2 -mfloat-abi=softfp -mfpu=fpv4-sp-d16")
ROUNDS = 8
_MANIFEST = """name = "p256"
[source]
kind = "crate"
package = "p256-cortex-m4-sys"
version = "0.1.0"
sha256 = "54a73da4b90c4bb139ff5cca5526f796451cfeea58f5915bc739df36803977de"
subdir = "P256-Cortex-M4"
files = ["p256-cortex-m4*"]
[build]
sources = ["glue.c", "{source}/p256-cortex-m4.c", "{source}/p256-cortex-m4-asm-gcc.S"]
include = ["{source}/"]
"""
# The message picks a step. The first draws new inputs, and each other is a row of PUBLISHED.
_GLUE = """#include "p256-cortex-m4.h"
static uint32_t state = 1, inputs[3][8], x[8], y[8], r[8], s[8];
static uint8_t bytes[33];
int edbench_keygen(void) { return 1; }
int edbench_sign(void) { return 1; }
int edbench_verify(const void *sig, const unsigned char *m) {
    const uint8_t *hash = (const uint8_t *)inputs[2];
    switch (m[0]) {
    case 1: return !p256_keygen(x, y, inputs[0]);
    case 2: return !p256_sign(r, s, hash, 32, inputs[0], inputs[1]);
    case 3: return !p256_verify(x, y, hash, 32, r, s);
    case 4: return !p256_ecdh_calc_shared_secret(bytes, inputs[1], x, y);
    case 5:
        p256_point_to_octet_string_compressed(bytes, x, y);
        return !p256_octet_string_to_point(r, s, bytes, 33);
    }
    for (int i = 0; i < 24; i++) inputs[i / 8][i % 8] = state = state * 1664525 + 1013904223;
    return 0;
}
"""


def modelled(subject):
    steps = len(PUBLISHED) + 1
    calls = [
        protocol.SignedMessage(bytes(32), bytes(64), bytes([i])) for i in range(steps)
    ] * ROUNDS
    with traced(subject) as tracer:
        reply = tracer.runner.call(protocol.measure([*map(protocol.verify, calls)]))
        assert {timed.reply.status for timed in protocol.measure_result(reply)} == {
            protocol.Status.OK
        }
        tallies = tracer.checked_tallies(len(calls))
    assert not any(tally["unknown"] for tally in tallies)
    return [mean(t["modelled_cycles"] for t in tallies[i::steps]) for i in range(1, steps)]


def test_the_documented_error_is_the_models(build_subject, tmp_path):
    (tmp_path / "impl.toml").write_text(_MANIFEST)
    (tmp_path / "glue.c").write_text(_GLUE)
    builds = [modelled(build_subject(tmp_path, archs=("cortex-m4",), cflags=f)) for f in BUILDS]
    table = "\n".join(
        f"| {name} | {figure} | "
        + " | ".join(f"{cycles[row] / figure / 1000 - 1:+.1%}" for cycles in builds)
        + " |"
        for row, (name, figure) in enumerate(PUBLISHED.items())
    )
    print(f"\n{table}")
    assert table in (DATA_ROOT / "docs/results/model-error.md").read_text(encoding="utf-8")
