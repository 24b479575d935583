"""The contracts of src/neon/kernels.h, and the limb arithmetic around them, as claims.

A kernel is a whole step of a group law, so its claim is the formula itself."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from ..backends import RADIX_25_5, Backend
from ..claims import Claim, Element, P
from ..interpreter import Interpreter
from .field_contract import CANONICAL, RESIDUE_255

D = -121665 * pow(121666, -1, P) % P
Duos = Sequence[Sequence[Any]]


def at(magnitude: int, lanes: int = 2) -> Element:
    bounds = tuple(magnitude * (2 ** (26 - i % 2) + 2**16) for i in range(10))
    return Element(RADIX_25_5, bounds, 4, lanes)


def finish(e: Any, f: Any, g: Any, h: Any) -> Duos:
    return (e * f, g * h), (e * h, f * g)


def double(xy: Sequence[Any], tz: Sequence[Any]) -> Duos:
    (x, y), (_, z) = xy, tz
    h, g = x * x + y * y, x * x - y * y
    return finish(h - (x + y) * (x + y), 2 * z * z + g, g, h)


def add(*duos: Sequence[Any]) -> Duos:
    (x, y), (t, z), (difference, product), (total, twice_z) = duos
    a, b, c, d = (y - x) * difference, (y + x) * total, t * product, z * twice_z
    return finish(b - a, d - c, d + c, b + a)


def to_addend(*duos: Sequence[Any]) -> Duos:
    (x, y), (t, z) = duos
    return (y - x, 2 * D * t), (y + x, 2 * z)


def negate_addend(*duos: Sequence[Any]) -> Duos:
    (difference, product), (total, twice_z) = duos
    return (total, -product), (difference, twice_z)


def add_two(*duos: Sequence[Any]) -> Duos:
    lanes = []
    for x, y, t, z, total, difference, product in zip(*duos, strict=True):
        xy, tz = add((x, y), (t, z), (difference, product), (total, 1))
        lanes.append((*xy, *tz))
    return list(zip(*lanes, strict=True))


def ladder_step(second: bool, *duos: Sequence[Any]) -> Duos:
    """RFC 7748, section 5."""
    (x2, z3), (z2, x3), (_, u) = duos
    a, b, c, d = x2 + z2, x2 - z2, x3 + z3, x3 - z3
    aa, bb = (c * c, d * d) if second else (a * a, b * b)
    plus, minus, e = d * a + c * b, d * a - c * b, aa - bb
    return (aa * bb, u * minus * minus), (e * (aa + 121665 * e), plus * plus), (u, u)


class Step(NamedTuple):
    """A call on the array `a`, which holds the operands in turn. The results are then in `r`."""

    name: str
    call: str
    results: tuple[int, ...]  # their magnitudes
    operands: tuple[int, ...]
    expected: Callable[..., Duos]


_IN_PLACE = "; memcpy(r, a, 4 * sizeof *a)"
_ADD_TWO = """
    neon_entries b;
    for (int i = 0; i < 30; i++) memcpy(&b.limb[i / 10][i % 10], a[4 + i / 10].limb[i % 10], 8);
    neon_add_two(a, a, &b)"""
# No step restores the 1. So aarch64 must do without it, and 32-bit Arm must leave it as it is.
_LADDER = """
    for (int i = 0; !EDB_AARCH64 && i < 10; i++) a[2].limb[i][0] = i == 0;
    neon_ladder_step(a, 0, neon_choice(%d));
    for (int i = 0; !EDB_AARCH64 && i < 10; i++) a[2].limb[i][1] += a[2].limb[i][0] != (i == 0);
    duo_gather(&a[2], &a[2], &a[2], 1)"""
POINT = (1, 1)
STEPS = (
    Step("double", "spread_double(R, A)", POINT, POINT, double),
    Step("double_in_place", "spread_double(A, A)" + _IN_PLACE, POINT, POINT, double),
    Step("add", "spread_add(R, A, B)", POINT, (*POINT, 2, 2), add),
    Step("add_in_place", "spread_add(A, A, B)" + _IN_PLACE, POINT, (*POINT, 2, 2), add),
    Step("to_addend", "spread_to_addend(R, A)", (1, 2), POINT, to_addend),
    Step("negate_addend", "spread_negate_addend(A, A)" + _IN_PLACE, (2, 2), (1, 2), negate_addend),
    Step("add_two", _ADD_TWO + _IN_PLACE, (1,) * 4, (1,) * 6 + (2,), add_two),
    Step("ladder_first", _LADDER % 0 + _IN_PLACE, (1,) * 3, (1,) * 3, partial(ladder_step, False)),
    Step("ladder_second", _LADDER % -1 + _IN_PLACE, (1,) * 3, (1,) * 3, partial(ladder_step, True)),
)


def wrapper(step: Step) -> str:
    results, operands = range(len(step.results)), range(len(step.operands))
    parameters = [*(f"duo *r{i}" for i in results), *(f"const duo *a{i}" for i in operands)]
    return f"""
        void step_{step.name}({", ".join(parameters)}) {{
            duo r[4], a[7];
            void *const R = r, *const A = a, *const B = a + 2;
            {"".join(f"a[{i}] = *a{i};" for i in operands)}
            {step.call};
            {"".join(f"*r{i} = r[{i}];" for i in results)}
        }}"""


def source(backend: Backend) -> str:
    return f"""
        #include "{backend.header}"
        #include "residue.c"
        #include "lanes/names.h"
        {"".join(map(wrapper, STEPS))}
        void *const kept[] = {{duo_multiply, duo_load, duo_add_and_subtract, neon_unpack_four,
                              neon_mix_four}};
        void duo_square(duo *r, const duo *a) {{ neon_square(r, a, 0); }}
        void duo_square_four_times(duo *r, const duo *a) {{ neon_square_four_times(r, a, 0); }}
        void duo_to_residues(edb_residue r[2], const duo *a) {{
            for (size_t lane = 0; lane < 2; lane++) duo_to_residue(&r[lane], a, lane);
        }}
        void neon_negate_some(neon_words *r, const neon_words *a) {{
            neon_negate_four(r, a, (neon_words){{0, ~0U, ~0U, 0}});
        }}
    """


def claims(backend: Backend, machine: Interpreter) -> Iterator[Claim]:
    """They are the same for both instruction sets."""
    return all_claims()


def all_claims() -> Iterator[Claim]:
    yield Claim("duo_multiply", (at(1),), (at(3), at(2)), lambda a, b: [a * b])
    yield Claim("duo_square", (at(1),), (at(1),), lambda a: [a * a])
    yield Claim("duo_square_four_times", (at(1),), (at(1),), lambda a: [a**16], sampled=True)
    apart = partial(Claim, in_place=False, across_lanes=True)
    for step in STEPS:
        results, operands = tuple(map(at, step.results)), tuple(map(at, step.operands))
        yield apart(f"step_{step.name}", results, operands, step.expected, sampled=True)

    yield apart("duo_load", (at(1),), (RESIDUE_255,) * 2, lambda a, b: [(*a, *b)])
    residues = replace(CANONICAL, lanes=2, lane_by_lane=True)
    yield apart("duo_to_residues", (residues,), (at(3),), lambda a: [a])
    yield Claim(
        "duo_add_and_subtract", (at(2), at(3)), (at(1),) * 2, lambda a, b: [a + b, a - b], False
    )
    four = at(1, lanes=4)
    words = Element(tuple(range(0, 256, 32)), (2**32 - 1,) * 7 + (2**31 - 1,), 4, lanes=4)
    yield apart("neon_unpack_four", (four,), (words,), lambda a: [a])
    yield Claim("neon_mix_four", (four,) * 2, (four,) * 2, lambda a, b: [a - b, a + b], False)
    yield apart("neon_negate_some", (at(2, 4),), (four,), lambda a: [(a[0], -a[1], -a[2], a[3])])
