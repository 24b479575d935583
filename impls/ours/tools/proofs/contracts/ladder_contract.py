"""The limb arithmetic that the AVX2 ladder of X25519 does for itself, as claims."""

from collections.abc import Iterator
from dataclasses import replace

from ..backends import Backend
from ..claims import Claim
from ..interpreter import Interpreter
from . import lane_contract
from .field_contract import RESIDUE_255, magnitudes
from .lane_contract import Lanes


def source(backend: Backend) -> str:
    """The comb over B is declared only: it does no limb arithmetic of its own."""
    return f"""
        #include "backend.h"
        {lane_contract.source(replace(backend, header="lanes/field_avx2.h"))}
        #include "lanes/spread_point.h"
        void spread_multiply_base(spread_point *r, const uint8_t scalar[32]);
        #include "{backend.header}"
        void *const kept_product = ladder_multiply;
        void ladder_mix_limbs(lanes *r, const lanes *a) {{
            EDB_EACH_LIMB(i) {{ r->limb[i] = ladder_mix(a->limb[i], i); }}
        }}
        void ladder_first_kept(lanes *r, const lanes *a) {{ ladder_first_products(r, a, 0); }}
        void ladder_first_swapped(lanes *r, const lanes *a) {{ ladder_first_products(r, a, -1); }}
        void ladder_prepare_and_second_factors(lanes *left, lanes *right, const lanes *products,
                                               const uint8_t u[32]) {{
            lanes everywhere;
            ladder_matrix matrix;
            lanes_load(&everywhere, u, u, u, u);
            ladder_prepare(&matrix, &everywhere);
            ladder_second_factors(left, right, products, &matrix);
        }}
    """


def first_products(state: Lanes) -> list[Lanes]:
    x0, z0, x1, z1 = state
    a, b, c, d = x0 + z0, x0 - z0, x1 + z1, x1 - z1
    return [(a * a, b * b, c * b, d * a)]


def first_products_swapped(state: Lanes) -> list[Lanes]:
    return first_products([*state[2:], *state[:2]])


def second_factors(products: Lanes, u: Lanes) -> list[Lanes]:
    aa, bb, cb, da = products
    e, s, d = aa - bb, cb + da, cb - da
    return [(aa, e, s, d), (bb, bb + e * 121666, s, u[0] * d)]


def claims(backend: Backend, machine: Interpreter) -> Iterator[Claim]:
    at = magnitudes(backend, machine, lane_contract.LANES)
    operand = lane_contract.operand_at(backend, machine, at[max(at)])
    left, right = (lane_contract.operand_at(backend, machine, at[m]) for m in (3, 1))
    u = replace(RESIDUE_255, top_bit_ignored=True)
    yield lane_contract.mixing("ladder_mix_limbs", left, at[1])
    for name, expected in (("kept", first_products), ("swapped", first_products_swapped)):
        yield Claim(f"ladder_first_{name}", (at[1],), (at[1],), expected, across_lanes=True)
    yield Claim("ladder_multiply", (at[1],), (operand, operand), lambda a, b: [a * b])
    yield Claim(
        "ladder_prepare_and_second_factors",
        (left, right),
        (at[1], u),
        second_factors,
        in_place=False,
        across_lanes=True,
    )
