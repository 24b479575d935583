"""The contract of lanes/field.h. The checked build asserts each result's limb bounds."""

import itertools
import operator
import random
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edb_build import LIBRARY, Build, Server, ServerDiedError
from edb_lanes import Lanes, words
from edb_model import P, to_bytes, to_int
from edb_strategies import element, examples, integers, rngs

# Which of (a, b, a third) is the result, the left operand and the right operand.
ALIASINGS = [(2, 0, 1), (0, 0, 1), (1, 0, 1)]
WITH_ITSELF = [(2, 0, 0), (0, 0, 0)]
TWINS = {"avx2": "portable32", "fma": "portable64", "ifma": "portable64"}
READY = (1, 2, 3)


def assert_binary(lanes, name, operation, operands, slots):
    values, raw = zip(*operands, strict=True)
    expected = [operation(a, b) % P for a, b in zip(*(values[i] for i in slots[1:]), strict=True)]
    assert lanes(name, *raw, slots) == [expected]


@examples(5)
@given(rng=rngs)
def test_sums_and_differences_at_every_magnitude(lanes, rng):
    for m, n in itertools.product(lanes.bounds, repeat=2):
        for slots in ALIASINGS + WITH_ITSELF * (m == n) if m + n in lanes.bounds else ():
            assert_binary(lanes, "add", operator.add, [lanes.draw(rng, k) for k in (m, n)], slots)
    for m in list(lanes.bounds)[:-2]:
        for slots in ALIASINGS + WITH_ITSELF * (m == 1):
            operands = [lanes.draw(rng, k) for k in (m, 1)]
            assert_binary(lanes, "subtract", operator.sub, operands, slots)


@pytest.mark.parametrize("name", ["multiply", "multiply_inline"])
@examples(8)
@given(rng=rngs)
def test_products_at_every_magnitude(lanes, name, rng):
    for m, n, slots in itertools.product(READY, READY, ALIASINGS + WITH_ITSELF):
        operands = [lanes.draw(rng, k, operand=True) for k in (m, n)]
        assert_binary(lanes, name, operator.mul, operands, slots)


@examples(40)
@given(rng=rngs)
def test_unary_operations_at_every_magnitude(lanes, rng):
    for magnitude in lanes.bounds:
        values, raw = lanes.draw(rng, magnitude)
        for name in ["carry", *["ready"] * (magnitude in READY)]:
            assert lanes(name, raw) == [values] * 2
        assert_canonical(lanes, values, raw)
        values, raw = lanes.draw(rng, magnitude, operand=True)
        assert lanes("square_inline", raw) == [[value**2 % P for value in values]] * 2
        values, raw = lanes.draw(rng, 1)
        assert lanes("negate", raw) == [[-value % P for value in values]] * 2


@examples(10)
@given(rng=rngs)
def test_the_portable_twin_agrees_on_the_same_limbs(edb_server, lanes, rng):
    twin = edb_server("arithmetic", Build(backend=TWINS[lanes.backend]))
    for _ in range(12):
        limits = lanes.limits(3, operand=True)
        a, b = ([lanes.extreme_limbs(rng, limits) for _ in range(4)] for _ in range(2))
        raw = [lanes.pack(four, 3, operand=True) for four in (a, b)]
        pairs = [(element(x, 3), element(y, 3)) for x, y in zip(a, b, strict=True)]
        products = [to_int(twin("multiply", *pair, ALIASINGS[0])[0]) for pair in pairs]
        assert lanes("multiply_inline", *raw, ALIASINGS[0]) == [products]
        for name, twins_name in (("square_inline", "square"), ("canonicalize", "inspect")):
            assert lanes(name, raw[0])[0] == [to_int(twin(twins_name, x)[0]) for x, _ in pairs]


@pytest.mark.parametrize("rounding", range(4), ids=["nearest", "down", "up", "to-zero"])
def test_products_in_every_rounding_mode(lanes, rounding):
    """Subnormal numbers are flushed, and every exception but "inexact" traps."""
    rng = random.Random(rounding)
    flush, inexact_masked = 0x8040, 0x1000
    [before] = lanes.server("set_mxcsr", to_bytes(rounding << 13 | flush | inexact_masked)[:4])
    try:
        for _ in range(60):
            operands = [lanes.draw(rng, 3, operand=True) for _ in range(2)]
            assert_binary(lanes, "multiply_inline", operator.mul, operands, ALIASINGS[0])
            values, raw = operands[0]
            assert lanes("square_inline", raw)[0] == [value**2 % P for value in values]
    finally:
        [after] = lanes.server("set_mxcsr", before)
    assert to_int(after) >> 13 & 3 == rounding


def assert_canonical(lanes, values, raw):
    for field in lanes.server("canonicalize", raw):
        assert lanes.limbs(field) == [lanes.layout.split(value) for value in values]
    residues, zero = lanes.server("inspect", raw)
    assert residues == b"".join(map(to_bytes, values))
    assert words(zero) == [(2**64 - 1) * (value == 0) for value in values]


@pytest.mark.parametrize("multiple", [0, 1, 2, 3, 8])
def test_canonical_values_next_to_multiples_of_p(lanes, multiple):
    rng, magnitude = random.Random(multiple), max(lanes.bounds)
    offsets = [*range(-21, 19 * multiple + 21), *(2**bit for bit in lanes.layout.offsets)]
    near = [multiple * P + offset for offset in offsets if multiple * P + offset >= 0]
    for start in range(len(near)):  # so that every value meets every lane
        values = [near[(start + lane) % len(near)] for lane in range(4)]
        four = [lanes.spread_out(rng, value, lanes.limits(magnitude)) for value in values]
        assert_canonical(lanes, [value % P for value in values], lanes.pack(four, magnitude))


@examples(40)
@given(values=st.tuples(*[integers(256)] * 4))
def test_loading_ignores_the_top_bit(lanes, values):
    expected = [value % 2**255 % P for value in values]
    assert lanes("load", *map(to_bytes, values)) == [expected, expected[:1] * 4]


def test_lane_moves(lanes):
    rng = random.Random(0)
    for mask in itertools.product((0, 1), repeat=4):
        values, raw = zip(*(lanes.draw(rng, m) for m in (1, 8, 3, 2)), strict=True)
        a, b = values[:2]
        assert lanes("move", *raw, mask) == [
            [a[1], a[0], a[3], a[2]],
            [a[1], 0, a[3], 0],
            [a[2], a[0], a[3], a[1]],
            [0, a[1], a[2], 0],
            [b[0], a[1], a[2], b[3]],
            [values[bit][lane] for lane, bit in enumerate(mask)],
            *map(list, zip(*values, strict=True)),
        ]


@examples(8)
@given(rng=rngs)
def test_root_power(lanes, rng):
    values, raw = lanes.draw(rng, 1, operand=True)
    assert lanes("root_power", raw) == [[pow(value, (P - 5) // 8, P) for value in values]]


@pytest.mark.parametrize(
    ("name", "magnitudes", "complaint"),
    [
        ("add", (4, 5), "magnitude <= (8|EDB_LANES_MAX_MAGNITUDE)"),
        ("subtract", (1, 2), "magnitude == 1"),
        ("ready", (4,), "magnitude <= (3|EDB_LANES_READY_MAGNITUDE)"),
        ("multiply", (1, 1), "is_operand"),
        ("square_inline", (1,), "is_operand"),
    ],
)
def test_checker_rejects_a_breach_of_the_contract(lanes, name, magnitudes, complaint):
    zeros = [lanes.pack([lanes.layout.split(0)] * 4, magnitude) for magnitude in magnitudes]
    with pytest.raises(ServerDiedError, match=complaint):
        lanes(name, *zeros, ALIASINGS[0])


def test_checker_catches_a_dropped_carry_pass(tmp_path, lane_backend):
    """The limbs stay as they were, so the value is right and only the bounds can show it."""
    library = shutil.copytree(LIBRARY, tmp_path / "copy", ignore=shutil.ignore_patterns("build"))
    source = library / "src/lanes/field.h"
    sound = "EDB_LOCAL(carry)(r->limb, a->limb);"
    assert sound in source.read_text()
    source.write_text(source.read_text().replace(sound, "*r = *a;", 1))
    faulty = Lanes(Server(Build(backend=lane_backend).link("lanes", tmp_path, library)), None)
    with pytest.raises(ServerDiedError, match=r"(limb|operand)_bound"):
        faulty("base_multiple", to_bytes(1))
