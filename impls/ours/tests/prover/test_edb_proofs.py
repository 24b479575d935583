"""Every field back end keeps its contract for all inputs, and a planted fault fails the proof."""

import re
from dataclasses import replace

import pytest

pytest.importorskip("z3")

from edb_build import need
from edb_proofs import assert_caught, assert_proved, with_fault
from proofs import __main__ as command
from proofs.backends import BACKENDS, FIAT_BACKENDS, OTHER_KERNELS
from proofs.contracts import field_contract, lane_contract, neon_contract
from proofs.run import LEVELS, SOURCES, Build

pytestmark = pytest.mark.extended

BY_NAME = {backend.name: backend for backend in (*BACKENDS, *OTHER_KERNELS)}
COMPACT = ("compact", "compact-arm", "compact-halves")
THUMB2 = "field/thumb2_unrolled.h"
NEON_64, NEON_32 = "neon/kernels_aarch64.h", "neon/kernels_arm32.h"
LOST, BOUND = "may be lost", "its bound is"

# Back end, file (its header if empty), old text, new text, kernel, message.
FAULTS = [
    ("portable32", "", "r[1] += (uint32_t)(carry >> 26);", "", "_multiply", LOST),
    ("portable32", "", "(uint32_t)17 <<", "(uint32_t)19 <<", "_multiply", LOST),
    ("portable64", "", "factor(19) * (a[4]", "factor(18) * (a[4]", "_subtract", LOST),
    ("portable64-riscv", "", "high << 53", "high << 54", "_multiply", "lost|congruent"),
    ("portable64", "", "limb(i, 4)", "limb(i, 3)", "_subtract", LOST),
    ("portable64-riscv", "", "limb(i, 2) - b[i]", "limb(i, 1) - b[i]", "_loosely", BOUND),
    ("portable64-riscv", "", "limb(i, 2) + 1", "limb(i, 1) + 1", "_negate_if_set", BOUND),
    ("portable64", "", "4) - b[i]", "4) - a[i] + 0 * b[i]", "_subtract", "not congruent"),
    ("portable64", "", "r[i] = a[i] + b[i]", "r[i] = a[i], r[i] += b[i]", "_add", "same array"),
    ("portable64", "", "a[i] * 121666", "a[i] * (r == a ? 0 : 121666)", "_121666", "congruent"),
    ("adx", "", "imulq $19", "imulq $38", "_121666", LOST),
    ("aarch64", "", "#0x7fffffffffffffff", "#-1", "_121666", LOST),
    (
        "umaal",
        "arch/arm32/routines.h",
        '"r6, r7, r9, r11"',
        '"r6, r7, r11"',
        "_subtract",
        "does not restore r9",
    ),
    ("umaal", "", "movs r5, #19", "movs r5, #38", "_121666", LOST),
    ("umaal", "residue.c", "folded + 19", "folded + 18", "_canonicalize", "lost|below p|congruent"),
    ("avx2", "", "i <= 10 + AVX2", "i < 10 + AVX2", "_multiply_inline", BOUND),
    ("ifma", "", "((uint64_t)1 << 51) + (1 << 18)", "(uint64_t)1 << 51", "_carry", BOUND),
    ("ladder", "lanes/ladder.h", " << EDB_LOCAL(bias_log2)", "", "_mix_limbs", BOUND),
    ("ifma", "lanes/ladder.h", " << EDB_LOCAL(bias_log2)", "", "_differences", BOUND),
    ("ladder", "", "i <= column ? 1 : 19", "i < column ? 1 : 19", "_factors", "lost|congruent"),
    ("ladder", "", "1, 3, 0, 2}", "1, 3, 2, 0}", "_first_swapped", "lost|congruent"),
    ("ladder", "", "lanes_mask(1) + 1", "lanes_mask(1)", "_first_kept", "lost|congruent"),
    ("fma", "", "(1023 + 103)", "(1023 + 102)", "_multiply_inline", "rounding"),
    ("fma", "", "128 * (FMA_MASK", "64 * (FMA_MASK", "_multiply_inline", BOUND),
    ("fma", "", "FMA_HIGH_ZERO + 3", "FMA_HIGH_ZERO + 2", "_square_inline", BOUND),
    ("ladder", "", "i <= 5; i++", "i <= 4; i++", "_factors", BOUND),
    (
        "ladder",
        "",
        "{LADDER_UPPER, LADDER_UPPER,",
        "{LADDER_UPPER, LADDER_LOWER,",
        "_factors",
        "lost|congruent",
    ),
    ("scalar32", "", "* SCALAR_HALF + 1);", "* SCALAR_HALF + (i > 0));", "_reduce", LOST),
    ("scalar32-arm", "util/multiply.h", '"umaal %0', '"umlal %0', "_weigh_add", "lost|congruent"),
    (
        "scalar32-halves",
        "util/multiply.h",
        "(first >> 16) + (second >> 16)",
        "(first >> 16)",
        "_weigh_add",
        "lost|congruent",
    ),
    (
        "words32-halves",
        "util/multiply.h",
        "(c & 0xffff)",
        "(c & 0x1ffff)",
        "_multiply",
        "lost|congruent",
    ),
    ("words32", "", "(a[i] & ninth)", "0 * ninth", "_square", "lost|congruent"),
    ("thumb2", THUMB2, "lsl #16", "lsl #15", "whole_product", "lost|congruent"),
    (
        "thumb2-public",
        THUMB2,
        "mov r5, #19; mul r4",
        "mov r5, #18; mul r4",
        "fold",
        "lost|congruent",
    ),
    ("neon", NEON_64, "#26", "#27", "ladder_first", "lost|congruent"),
    ("neon", NEON_64, "{0x7ffffda, 0x7ffffda,", "{0x7ffffda, 0x7ffffdb,", "_add", "congruent"),
    ("neon", NEON_64, "#0xfc,", "#0xf8,", "step_double", "lost|bound"),
    ("neon", "neon/kernels.h", "0x0404040404040404", "0", "ladder_second", "congruent"),
    ("neon", "neon/multiply_base.h", ">> 25) * 19", ">> 25) * 38", "_mix_four", LOST),
    ("neon-arm32", NEON_32, "vmlal.u32", "vmull.u32", "ladder_first", "congruent"),
    ("neon-arm32", "neon/spread_point.h", "bias - first", "first", "negate_addend", "congruent"),
    ("scalar64", "", "count == SCALAR_HALF)", "1)", "_multiply_add", LOST),
]

# Each goes wrong for fewer than one random input in 2^40.
RARE_FAULTS = [
    # A bound that passes the bias by less than 80.
    (
        "portable32",
        "",
        "((uint32_t)17 << (portable32_width(index) - 4))",
        "((4U << portable32_width(index)) / 3)",
        "_subtract",
        LOST,
    ),
    ("portable64", "", "((uint64_t)17 << 47)", "(((uint64_t)1 << 53) / 3)", "_subtract", LOST),
    # A limb that just reaches 2^53, and so loses its top bit in the shift.
    (
        "portable64-riscv",
        "",
        "((uint64_t)17 << 47)",
        "((1UL << 53) / 3 + 1)",
        "_square",
        "lost|congruent",
    ),
    ("fma", "", "(uint64_t)500 << 51", "(uint64_t)512 << 51", "_negate", BOUND),
    ("ifma", "", "(uint64_t)250 << 51", "(uint64_t)256 << 51", "_negate", BOUND),
    # The second fold of a sum, and the end of a carry chain.
    ("adx", "", '"andq $38,', '"andq $0,', "_add", LOST),
    ("adx", "", '"adcq $0, %[t3]"', '""', "_121666", LOST),
    ("aarch64", "", "A64(first, t0, t0, fold)", "", "_subtract", LOST),
    ("umaal", "field/umaal_unrolled.h", ", #38;", ", #0;", "_add_and_subtract", LOST),
    ("umaal", "field/umaal_unrolled.h", "adcs", "adds", "_negate_if_set", LOST),
    ("umaal-paired", "field/umaal_paired.h", ", #38;", ", #0;", "_add_and_subtract", LOST),
    ("umaal-gcc", "field/umaal_unrolled.h", ", #38;", ", #0;", "_add_and_subtract", LOST),
    *(
        (name, THUMB2, "adcs", "adds", "_negate_if_set", LOST)
        for name in ("thumb2", "thumb2-public")
    ),
    *(
        (
            name,
            "",
            "carry = (uint32_t)(sum >> 32);",
            "carry = i == 4 ? 0 : (uint32_t)(sum >> 32);",
            "_negate_if_set",
            LOST,
        )
        for name in ("words32", "words32-halves")
    ),
    # Adding 19 hardly ever carries into the top limb.
    *((name, "", "+ carry) ^", ") ^", "_least", "lost|below p") for name in COMPACT),
    # p itself stays as it is.
    (
        "avx2",
        "lanes/field.h",
        "vector_broadcast(19)",
        "vector_broadcast(18)",
        "_canonicalize",
        "lost|below p",
    ),
    ("portable64", "residue.c", "(&probe, 19)", "(&probe, 18)", "_canonicalize", "lost|below p"),
    # The last fold's product is below 2^131, so taking it from 252 bits hardly ever borrows.
    *(
        (
            name,
            "",
            "scalar_subtract_modular(&low[i], rest)",
            "if (i == 2) scalar_subtract(low + 2, rest);"
            "else scalar_subtract_modular(low + i, rest)",
            "_reduce",
            LOST,
        )
        for name in ("scalar32", "scalar64")
    ),
]

# Level, old text, new text.
MOVE_FAULTS = [
    ("-O2", "(value >> 32)", "(value >> 31)"),
    (LEVELS[2], "in[2] << 16", "in[2] << 15"),
    (
        LEVELS[2],
        "value >>= 8;\n    }\n#endif\n}\n\nEDB_INLINE",
        "value >>= 7; }\n#endif\n} EDB_INLINE",
    ),
]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("name", BY_NAME)
def test_the_contract_is_proved(name, level):
    assert_proved(BY_NAME[name], level)


@pytest.mark.parametrize("fault", FAULTS + RARE_FAULTS, ids=lambda f: f"{f[0]}{f[4]}")
def test_a_planted_fault_is_caught(fault, tmp_path):
    name, file, old, new, kernel, message = fault
    build = with_fault(BY_NAME[name], file or BY_NAME[name].header, old, new, tmp_path)
    assert_caught(build, kernel, message, rare=fault in RARE_FAULTS)


@pytest.mark.parametrize(("level", "old", "new"), MOVE_FAULTS, ids=["words", "load", "store"])
def test_a_fault_in_the_loads_and_stores_for_arm_is_caught(level, old, new, tmp_path):
    build = with_fault(BY_NAME["scalar32-arm"], "util/bytes.h", old, new, tmp_path, level)
    assert_caught(build, "_weigh_add", "lost|congruent")


@pytest.mark.parametrize("name", ["neon", "neon-arm32"])
def test_a_carry_that_only_larger_limbs_lose_is_caught_in_a_product_of_products(name):
    """The top column's carry is taken to fit a word, which magnitude 3 would just break."""
    need("clang")
    build = Build(BY_NAME[name])
    claim = next(claim for claim in build.claims if claim.function == "step_add")
    wider = replace(claim, inputs=(*claim.inputs[:2], neon_contract.at(3), claim.inputs[3]))
    build.claims = [wider]
    assert_caught(build, "step_add", LOST, rare=True)


def test_every_field_has_a_proof_and_a_rare_fault():
    headers = [*SOURCES.glob("field/*"), *SOURCES.glob("lanes/field_*")]
    headers += [path for path in SOURCES.rglob("*.[ch]") if "_limb_count =" in path.read_text()]
    proved = {SOURCES / backend.header for backend in (*BACKENDS, *FIAT_BACKENDS)}
    included = {
        header.parent / name
        for header in proved
        for name in re.findall(r'#include "(\w+\.h)"', header.read_text())
    }
    assert set(headers) - included == proved - included
    assert {fault[0] for fault in RARE_FAULTS} >= {backend.name for backend in BACKENDS}


@pytest.mark.parametrize(
    ("folder", "contract"), [("curve", field_contract), ("lanes", lane_contract)]
)
def test_every_operation_that_is_asked_of_a_field_has_a_claim(folder, contract):
    text = (SOURCES / folder / "field.h").read_text()
    asked = set(re.findall(r"EDB_LOCAL\((\w+)\)\(", text))
    assert asked - {"limb_bound", "operand_bound", "offset", "greater"} == set(contract.OPERATIONS)


def test_the_command_fails_unless_all_is_proved(monkeypatch, capsys):
    need("clang")
    monkeypatch.setattr("sys.argv", ["proofs", "portable64"])
    assert command.main() == 0
    assert "proved      -Os portable64_square" in capsys.readouterr().out
    monkeypatch.setitem(field_contract.REDUCING, "square", (1, lambda a: [a]))
    assert command.main() == 1
    assert "NOT PROVED  -O2 portable64_square" in capsys.readouterr().out
