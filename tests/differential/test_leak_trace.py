from pathlib import Path

import pytest

from edbench_differential.leak.answers import SAMPLE_SEED, offered_shapes
from edbench_differential.leak.coverage import Shape
from edbench_differential.leak.trace.inputs import WARM_UP_SEED, covering_seeds, secret_seeds
from edbench_differential.leak.trace.run import DEFAULT, check_trace
from edbench_differential.leak.trace.stepping import check_by_stepping
from edbench_differential.oracle import model, rare_values
from edbench_harness.spec.targets import native_target

SECRETS = 6
on_x86_64 = pytest.mark.skipif(
    native_target().name != "x86_64", reason="not on this machine: needs x86_64"
)
TARGETS = (
    "x86_64",
    "x86",
    "aarch64",
    "armv7l",
    "mips",
    "cortex-m4",
    "cortex-m33",
    "riscv32",
    "riscv64",
)

# It looks its answers up, in constant time, so that it compiles in a moment for any target.
_PLANTED = """#include <stdint.h>
#include <stdlib.h>
#include <string.h>
long getrandom(void *out, size_t length, unsigned flags);
static const uint8_t known[][128] = {%(rows)s};
static volatile uint8_t table[256];
static volatile unsigned sink, calls, seven = 7;
static volatile uint64_t wide = 7;
static void look_up(uint8_t *out, size_t from, size_t length, const uint8_t *seed) {
    memset(out, 0, length);
    for (size_t row = 0; row < sizeof known / sizeof *known; row++) {
        volatile uint32_t differs = 0;
        for (size_t i = 0; i < 32; i++) differs |= known[row][i] ^ seed[i];
        volatile uint8_t mask = (differs - 1) >> 8;
        for (size_t i = 0; i < length; i++) out[i] |= known[row][from + i] & mask;
    }
}
__attribute__((noinline)) void innocent(unsigned turns) { while (turns--) sink++; }
static inline void planted(const uint8_t *secret, uint8_t *out) {
%(code)s
}
int edbench_keygen(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    look_up(pk, 32, 32, seed);
    look_up(sk, 0, 64, seed);
    return 0;
}
int edbench_sign(uint8_t *sig, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    if (mlen != 4) return -1000; /* EDBENCH_UNSUPPORTED */
    look_up(sig, 64, 64, sk);
    planted(sk, sig);
    return 0;
}
int edbench_verify(void) { return 1; }
"""
FIRST_LINE = _PLANTED.splitlines().index("%(code)s") + 1


@pytest.fixture
def planted(build_subject, tmp_path):
    """Checks an implementation whose signing runs these lines of C."""

    def check(*lines, arch="aarch64", stepped=False):
        seeds = [SAMPLE_SEED, WARM_UP_SEED, *secret_seeds(SECRETS)]
        seeds += [*covering_seeds(Shape("keygen")), *covering_seeds(Shape("sign"))] * stepped
        signed = {seed: model.sign(seed, b"rare") for seed in seeds}
        rows = ",".join(
            "{" + ",".join(map(str, seed + item.public_key + item.signature)) + "}"
            for seed, item in signed.items()
        )
        (tmp_path / "planted.c").write_text(_PLANTED % {"rows": rows, "code": "\n".join(lines)})
        (tmp_path / "impl.toml").write_text('name = "planted"\n[build]\nsources = ["*.c"]\n')
        if stepped:
            subject = build_subject(tmp_path)
            return check_by_stepping(subject, offered_shapes(subject), {"keygen", "sign"})
        subject = build_subject(tmp_path, archs=(arch,), emulate=True)
        return check_trace(subject, SECRETS)

    return check


def places(check):
    assert {(s.op, s.function, Path(s.file).name) for s in check.sites} <= {
        ("sign", "planted", "planted.c")
    }, check
    return [(site.kind, site.line - FIRST_LINE) for site in check.sites]


@pytest.mark.parametrize("arch", TARGETS)
def test_each_planted_fault_is_found_at_its_line(planted, arch):
    check = planted(
        "if (secret[0] != 0) innocent(3);",
        "innocent(2);",
        "sink = table[secret[1]];",
        "sink = 1000 / seven;",
        "wide = 1000 / wide + 1;",
        arch=arch,
    )
    assert check.verdict == "leaks"
    assert places(check) == [("branch", 0), ("address", 2), ("latency", 3), ("latency", 4)]
    assert check.sites[0].text.startswith("first difference")
    assert "inlined into edbench_sign" in check.sites[0].text


@on_x86_64
def test_single_stepping_finds_a_branch_and_an_address_at_their_lines(planted):
    lines = ("if (secret[0] != 0) innocent(3);", "innocent(2);", "sink = table[secret[1]];")
    check = planted(*lines, stepped=True)
    assert (check.verdict, places(check)) == ("leaks", [("branch", 0), ("address", 2)])


@pytest.mark.parametrize("arch", [*TARGETS, pytest.param("stepped", marks=on_x86_64)])
def test_divisions_of_secrets_are_told_from_the_others(planted, arch):
    lines = ("sink = 1000 / seven;", "sink = secret[0] / seven;", "sink = 100 / seven + secret[0];")
    if arch == "armv7l":  # whose division routine branches on its operands
        lines = (lines[0], lines[0], lines[2])
    check = planted(*lines, arch=arch, stepped=arch == "stepped")
    assert check.verdict == "clean"
    secret = {site.line - FIRST_LINE: site.secret_operands for site in check.sites}
    assert secret == {0: False, 1: arch != "armv7l", 2: False}


@pytest.mark.extended
def test_a_predicated_load_is_an_address_difference(planted):
    load = '"cmp %0, #0; it eq; ldreq r3, [%1]" : : "r"(secret[0]), "r"(&sink) : "r3", "cc"'
    check = planted(f"__asm__ volatile({load});", arch="armv7l")
    assert (check.verdict, places(check)) == ("leaks", [("address", 0)])


@pytest.mark.extended
def test_what_is_seen_of_an_it_block_on_the_cortex_m4(planted):
    def if_zero(code):
        operands = '"r"(secret[0]), "r"(&sink) : "r3", "cc", "memory"'
        return f'__asm__ volatile("cmp %0, #0; {code}" : : {operands});'

    seen = {
        "it eq; ldreq r3, [%1]": ("leaks", [("address", 0)]),
        "ite eq; streq %0, [%1]; strne %1, [%1]": ("leaks", [("address", 0)]),
        "it eq; beq 1f; nop; 1:": ("leaks", [("branch", 0)]),
        "itt eq; moveq r3, #1; muleq r3, r3, %0": ("clean", []),
        "it eq; udiveq r3, %1, %1": ("clean", [("latency", 0)]),
    }
    checks = {code: planted(if_zero(code), arch="cortex-m4") for code in seen}
    assert {code: (check.verdict, places(check)) for code, check in checks.items()} == seen


@pytest.mark.parametrize(("arch", "verdict"), [("cortex-m3", "leaks"), ("cortex-m4", "clean")])
def test_a_long_multiplication_of_a_secret_leaks_where_its_time_varies(planted, arch, verdict):
    public = "wide = (uint64_t)calls++ * seven;"
    check = planted(public, "wide = (uint64_t)secret[0] * seven;", public, arch=arch)
    assert (check.verdict, places(check)) == (verdict, [("latency", 1)] * (verdict == "leaks"))
    assert planted(public, "sink = secret[0] * seven;", arch=arch).verdict == "clean"


@pytest.mark.extended
def test_libgccs_long_multiplication_branches_on_the_cortex_m0plus(planted):
    factor = "(secret[0] * 0x01010101U)"
    check = planted(f"wide = (uint64_t){factor} * (seven * 0x24924924U);", arch="cortex-m0plus")
    assert check.verdict == "leaks"
    assert {site.function for site in check.sites} <= {"__aeabi_lmul", "__muldi3"}


@pytest.mark.extended
def test_a_guest_whose_divisions_are_unknown_is_only_partly_checked(planted, tmp_path_factory):
    path = tmp_path_factory.mktemp("target") / "s390x.toml"
    path.write_text(
        '[s390x]\ntriplet = "s390x-linux-gnu"\nmacro = "__s390x__"\nemulator = ["qemu-s390x"]\n'
        'libc = "libc6-dev-s390x-cross"\n'
    )
    check = planted("sink = secret[0] / seven;", arch=str(path))
    assert (check.verdict, check.unchecked) == ("clean", ["divisions"])
    assert "cannot decode those of s390x" in check.detail


def test_a_branch_on_a_rare_secret_is_found(planted):
    rare = ", ".join(map(str, secret_seeds(SECRETS)[-1][:2]))
    check = planted(
        f"const uint8_t rare[] = {{{rare}}};",
        "if (((secret[0] ^ rare[0]) | (secret[1] ^ rare[1])) == 0) innocent(1);",
    )
    assert check.verdict == "leaks"
    assert f"1 of {SECRETS - 1} secrets" in check.detail


def test_state_that_ignores_the_secret_is_no_leak_and_nor_is_a_division(planted):
    check = planted(
        "if (calls++ == 0) innocent(1000 / seven);",
        "if ((calls & 3) == 0) innocent(5);",
        "*(volatile char *)malloc(100) = 1;",
        "sink = 1000 / seven;",
    )
    assert (check.verdict, places(check)) == ("clean", [("latency", 3)])


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("out[0] ^= secret[0] == 255;", "wrong result"),
        ("if (secret[0] == 255) abort();", "sign failed for the seed ffff"),
        (
            "uint8_t r[16]; getrandom(r, 16, 0); for (int i = 0; i < 16; i++) sink = table[r[i]];",
            "different traces for one secret",
        ),
    ],
)
def test_what_cannot_be_judged_is_not_run(planted, code, cause):
    check = planted(code)
    assert check.verdict == "not_run"
    assert cause in check.detail


def test_a_native_build_or_one_secret_is_not_run(build_subject):
    subject = build_subject("libsodium")
    assert "--emulate" in check_trace(subject).detail
    assert "at least 2" in check_trace(subject, 1).detail


def test_the_default_secrets_hold_the_extremes():
    seeds = secret_seeds(DEFAULT)
    assert len({*seeds, WARM_UP_SEED}) == DEFAULT + 1
    assert {bytes(32), b"\xff" * 32} <= set(seeds)
    found = {f for seed in seeds for f in rare_values.features(seed, bytes(32), bytes(64))}
    for name in ("secret", "nonce"):
        assert {(name, start, byte) for start in (0, 29, 30) for byte in (0, 255)} <= found


@pytest.mark.parametrize("length", [0, 32, 1025])
def test_few_secrets_vary_every_bit_of_the_scalar_and_the_nonce(length):
    seeds = covering_seeds(shape := Shape("sign", message_bytes=length))
    keys = list(map(model.expand, seeds))
    nonces = [model.nonce(prefix, shape.message) for _, prefix in keys]
    assert len(seeds) < 10
    assert all({scalar >> bit & 1 for scalar, _ in keys} == {0, 1} for bit in range(3, 254))
    assert all({nonce >> bit & 1 for nonce in nonces} == {0, 1} for bit in range(252))


def test_the_control_leaks_in_its_recoding_and_in_its_loop(build_subject):
    subject = build_subject("ours-overoptimized", archs=("aarch64",), cflags="-O1 -g")
    check = check_trace(subject, SECRETS)
    assert check.verdict == "leaks"
    for op in ("keygen", "sign"):
        branches = {s.function for s in check.sites if s.op == op and s.kind == "branch"}
        for leak in ("recode_wnaf_vartime", "multiply_sum_vartime"):
            assert any(function.endswith(leak) for function in branches), check
    assert not [site for site in check.sites if "field_" in site.function]


def test_a_constant_time_variant_is_clean(build_subject):
    subject = build_subject("ours-no-precomp", archs=("aarch64",), cflags="-O1 -g")
    check = check_trace(subject, SECRETS)
    assert (check.verdict, check.sites) == ("clean", [])
