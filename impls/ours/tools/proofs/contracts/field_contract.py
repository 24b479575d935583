"""The contract of src/curve/field.h, as claims. Its bounds are read from the back end itself."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ..backends import RADIX_64, Backend
from ..claims import Claim, Element
from ..errors import ProofError
from ..interpreter import Interpreter
from ..polynomial import Number
from ..words import known

RESIDUE = Element(RADIX_64, (2**64 - 1,) * 4, 8)
RESIDUE_255 = replace(RESIDUE, bounds=(*RESIDUE.bounds[:3], 2**63 - 1))
CANONICAL = replace(RESIDUE, canonical=True)

# Operands of any magnitude, results of magnitude 1: how many operands, and the results.
REDUCING: dict[str, tuple[int, Callable[..., Sequence[Number]]]] = {
    "subtract": (2, lambda a, b: [a - b]),
    "multiply": (2, lambda a, b: [a * b]),
    "square": (1, lambda a: [a * a]),
    "times_121666": (1, lambda a: [a * 121666]),
}
OPERATIONS = ("unpack", "pack", "add", *REDUCING)


def source(backend: Backend) -> str:
    """A file that makes the compiler emit the kernels."""
    prefix = backend.prefix
    kept = ", ".join(f"(void *){prefix}_{name}" for name in (*OPERATIONS, "limb_bound"))
    return f"""
        #include "util/checks.h"
        #include "{backend.header}"
        #include "residue.c"
        void *const kept[] = {{{kept}}};
        unsigned limb_count(void) {{ return {backend.prefix}_limb_count; }}
        unsigned max_magnitude(void) {{ return EDB_MAX_MAGNITUDE; }}
        void residue_canonicalize(edb_residue *r, const edb_residue *x) {{
            *r = *x;
            edb_residue_canonicalize(r);
        }}
        #ifdef EDB_FIELD_COMPACT_H
        void compact_least(uint32_t *r, const uint32_t *a) {{
            const uint32_t one[8] = {{1}};
            for (int i = 0; i < 8; i++) r[i] = a[i];
            compact_canonicalize(r, one);
        }}
        #endif
        #if EDB_WITH_UMAAL && EDB_KERNELS
        void *const fused = (void *)umaal_add_and_subtract;
        #endif
        #if (EDB_WITH_UMAAL && EDB_KERNELS) || EDB_WITH_WORDS32 || defined(EDB_FIELD_THUMB2_H) \\
            || EDB_WITH_NORMAL_FORM
        void field_negate_if_set(edb_word *r, edb_word *a) {{ {prefix}_negate_if(r, a, -1); }}
        void field_negate_if_clear(edb_word *r, edb_word *a) {{ {prefix}_negate_if(r, a, 0); }}
        #endif
        #if EDB_WITH_NORMAL_FORM
        void *const loose = (void *)portable64_subtract_loosely;
        #endif
        #ifdef EDB_FIELD_THUMB2_H
        void whole_product(uint32_t *r, uint32_t *a, uint32_t *b) {{ {prefix}_product(r, a, b); }}
        void whole_square(uint32_t *r, const uint32_t *a) {{ thumb2_public_whole_square(r, a); }}
        void fold(uint32_t *r, const uint32_t *wide) {{ thumb2_fold(r, wide, 38); }}
        #endif
    """


def ask(machine: Interpreter, function: str, *arguments: int) -> int:
    return known(machine.call("@" + function, arguments), function)


def magnitudes(backend: Backend, machine: Interpreter, lanes: int = 1) -> dict[int, Element]:
    """The bounds grow with the magnitude, so a proof for the largest covers the others."""
    limbs, most = range(ask(machine, "limb_count")), ask(machine, "max_magnitude")
    if len(limbs) != len(backend.offsets):
        raise ProofError(f"{backend.name} has {len(limbs)} limbs")
    at = {}
    for magnitude in range(1, most + 1):
        bounds = tuple(ask(machine, f"{backend.prefix}_limb_bound", i, magnitude) for i in limbs)
        at[magnitude] = Element(backend.offsets, bounds, backend.word_bytes, lanes)
    if any(at[m].bounds[i] > at[m + 1].bounds[i] for m in range(1, most) for i in limbs):
        raise ProofError(f"a bound of {backend.name} falls as the magnitude grows")
    return at


def claims(backend: Backend, machine: Interpreter) -> Iterator[Claim]:
    at = magnitudes(backend, machine)
    most, prefix = max(at), backend.prefix
    yield Claim(f"{prefix}_unpack", (at[1],), (RESIDUE_255,), lambda x: [x], in_place=False)
    yield Claim(f"{prefix}_pack", (RESIDUE,), (at[most],), lambda a: [a], in_place=False)
    yield Claim("residue_canonicalize", (CANONICAL,), (RESIDUE,), lambda x: [x])
    if backend.header == "field/compact.h":
        yield Claim("compact_least", (replace(at[1], canonical=True),), (at[most],), lambda a: [a])
    if f"@{prefix}_add_and_subtract" in machine.module.functions:
        two = (at[1],) * 2
        yield Claim(
            f"{prefix}_add_and_subtract", two, two, lambda a, b: [a + b, a - b], in_place=False
        )
    if f"@{prefix}_subtract_loosely" in machine.module.functions:
        yield Claim(f"{prefix}_subtract_loosely", (at[3],), (at[1],) * 2, lambda a, b: [a - b])
    if "@field_negate_if_set" in machine.module.functions:
        yield Claim("field_negate_if_set", (at[2],), (at[1],), lambda a: [-a])
        yield Claim("field_negate_if_clear", (at[2],), (at[1],), lambda a: [a])
    for m in range(1, most):
        for n in range(1, most + 1 - m):
            case = f"at magnitudes {m} and {n}"
            yield Claim(
                f"{prefix}_add", (at[m + n],), (at[m], at[n]), lambda a, b: [a + b], case=case
            )
    in_two_parts = "@whole_product" in machine.module.functions
    for name, (count, expected) in REDUCING.items():
        if not (in_two_parts and name in ("multiply", "square")):
            yield Claim(f"{prefix}_{name}", (at[1],), (at[most],) * count, expected)
    if in_two_parts:
        # That Karatsuba's sum does not overflow is no linear fact. But sixteen words that are
        # congruent to a product modulo 2^512 are that product.
        wide = Element(tuple(range(0, 512, 32)), at[1].bounds * 2, 4, modulus=2**512)
        for name, (count, expected) in (
            ("product", REDUCING["multiply"]),
            ("square", REDUCING["square"]),
        ):
            yield Claim(f"whole_{name}", (wide,), (at[1],) * count, expected, in_place=False)
        yield Claim("fold", (at[1],), (wide,), lambda x: [x], in_place=False)
