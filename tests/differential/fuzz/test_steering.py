"""Each place gets the pattern that it was aimed at, worked out here from the finished call."""

import itertools
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edbench_differential.fuzz.steered import make_steered_chunk
from edbench_differential.oracle import curve, model
from edbench_differential.oracle.curve import SQRT_MINUS_ONE, D, L, P, to_int
from edbench_differential.steering import (
    courses,
    field_places,
    mixture,
    narrowing,
    patterns,
    products,
    rare_points,
    roots,
    scalar_places,
)
from edbench_differential.steering.courses import Course
from edbench_differential.steering.patterns import Pattern, ones
from edbench_differential.steering.places import Aim, choose

RANDOMS = st.integers(0, 2**32).map(Random)
ELEMENTS = st.integers(0, P - 1) | RANDOMS.map(lambda rng: rng.randrange(P))


def of_a_point(encoded):
    x, y, _, _ = curve.decode(encoded)
    u, v, turned = y * y - 1, D * y * y + 1, x * pow(SQRT_MINUS_ONE, -1, P) % P
    reduced = {
        **{"y": y, "x": x, "-x": -x, "x / sqrt(-1)": turned, "y^2": y * y, "x^2": x * x},
        **{"y^2 - 1": u, "1 - y^2": -u, "d y^2": v - 1, "d y^2 + 1": v},
        **{f"(d y^2 + 1)^{n}": v**n for n in (2, 3, 7)},
        **{
            f"(y^2 - 1)(d y^2 + 1){power}": u * v**n for power, n in (("", 1), ("^3", 3), ("^7", 7))
        },
        **{"x y": x * y, "2 x y": 2 * x * y, "2 d x y": 2 * D * x * y},
        **{"y + x": y + x, "y - x": y - x, "y^2 + x^2": y * y + x * x, "y^2 - x^2": y * y - x * x},
    }
    return {name: value % P for name, value in reduced.items()} | {
        "the unreduced product of d and y^2": D * (y * y % P),
        "the unreduced product of d and y^2 + p": D * (y * y % P + P),
        "the unreduced product of sqrt(-1) and x / sqrt(-1)": SQRT_MINUS_ONE * turned,
        "the unreduced product of 2 d and x y": 2 * D % P * (x * y % P),
        "the unreduced square of y": y * y,
        "the unreduced square of x": x * x,
        "the unreduced square of d y^2 + 1": (v % P) ** 2,
    }


@given(RANDOMS)
def test_a_pattern_before_a_fold_is_a_run_after_it(rng):
    pattern = patterns.before_a_fold(rng, 510)
    ((low, high),) = pattern.runs
    factor = 38 if low % 32 == 0 else 19
    folded = (pattern.value >> low) * factor
    assert any(
        abs(folded - (k << size)) <= factor
        for k in range(1, factor)
        for size in (high - low, 512 - low)
    )


def of_an_exchange(call):
    u = to_int(call.item.public_key)
    reduced = {
        **{"u": u, "u + 1": u + 1, "u - 1": u - 1, "4 u": 4 * u, "(u^2 - 1)^2": (u * u - 1) ** 2},
        **{f"4 u * {n}": 4 * u * n for n in (121665, 121666)},
        **{"(u + 1)^2": (u + 1) ** 2, "(u - 1)^2": (u - 1) ** 2},
    }
    values = {name: value % P for name, value in reduced.items()}
    values |= {f"the unreduced square of u {s} 1": ((u + int(f"{s}1")) % P) ** 2 for s in "+-"}
    return {f"{name}, for the peer's key u": value for name, value in values.items()} | {
        "the shared secret": to_int(call.item.signature),
        "the secret scalar": to_int(call.seed),
    }


def of_a_scalar(name, n):
    values = {name: n, f"L - {name}": -n, f"{name} + L - 2^252": n - 2**252}
    values |= {f"{name} * 2^{e} modulo L": n << e for e in (256, 260, 261)}
    values |= {
        f"({name} + 2^{e} - 1) / 2 modulo L": (n + 2**e - 1) * pow(2, -1, L) for e in range(265)
    }
    return {key: value % L for key, value in values.items()}


def of_a_wide_number(name, n):
    high = "the product of {} and the bits of " + name + " from {} up"
    return {
        name: n,
        f"the quotient of {name} and L": n // L,
        f"the multiple of L below {name}": n - n % L,
        **{high.format("2^512 / L", at): (n >> at) * (2**512 // L) for at in (192, 248)},
        high.format("L - 2^252", 252): (n >> 252) * (L - 2**252),
        high.format("16 (L - 2^252)", 256): (n >> 256) * 16 * (L - 2**252),
    }


def values_in(call):
    if call.course.make is courses.exchange:
        return of_an_exchange(call)
    key, signature, _ = call.item
    digests = {each.role: to_int(each.digest) for each in call.chosen}
    k = model.challenge(signature[:32], key, b"", chosen=call.chosen)
    values = of_a_scalar("S", to_int(signature[32:])) | of_a_scalar("the challenge", k)
    for role, digest in digests.items():
        values |= of_a_wide_number(f"the {role}'s digest", digest)
    for owner, point in (("the key", key), ("R", signature[:32])):
        values |= {f"{name}, for {owner}": value for name, value in of_a_point(point).items()}
    if call.seed:
        a, prefix = model.expand(call.seed, call.chosen)
        r = model.nonce(prefix, b"", chosen=call.chosen)
        values |= of_a_scalar("the nonce", r) | of_a_scalar("(a modulo L)", a)
        values |= {"the secret scalar a": a, "k a modulo L": k * a % L}
        values |= {"the public key": to_int(key), "R": to_int(signature[:32])}
        for name, secret in (("a", a), ("(a modulo L)", a % L)):
            values[f"the unreduced product k {name}"] = k * secret
            values |= of_a_wide_number(f"the unreduced r + k {name}", r + k * secret)
    return values


SPLITTING = [
    p for p in scalar_places.OF_THE_CHALLENGE if "times a" in p.name or "/ L" in p.name[-3:]
]
PLACES = {
    courses.verification: (
        *field_places.OF_THE_KEY,
        *field_places.OF_R,
        *scalar_places.OF_S,
        *(place for place in scalar_places.OF_THE_CHALLENGE if place not in SPLITTING),
    ),
    courses.signing: (
        *scalar_places.OF_THE_SECRET,
        *scalar_places.OF_THE_NONCE,
        *scalar_places.OF_A_SIGNER_S_CHALLENGE,
        *scalar_places.OF_THE_PRODUCT,
        *scalar_places.OF_THE_SUM,
        rare_points.PUBLIC_KEY,
        rare_points.R,
    ),
    courses.exchange: (*field_places.OF_AN_EXCHANGE, field_places.EXCHANGE_SECRET),
}


def aimed_at(make, place, number=4):
    rng = Random(place.name)
    tries = (Course(make, (place.aim(rng),)).steer(rng) for _ in range(100))
    return [call for _, call in zip(range(number), filter(None, tries), strict=False)]


@pytest.mark.parametrize("make", PLACES, ids=lambda make: make.__name__)
def test_every_place_gets_its_pattern(make):
    for place in PLACES[make]:
        calls = aimed_at(make, place)
        assert len(calls) == 4, place.name
        for call in calls:
            assert call.course.aims[0].pattern.fits(values_in(call)[place.name]), place.name


def quotients(k, modulus):
    while k:
        yield modulus // k
        modulus, k = k, modulus % k


def test_challenges_are_hard_to_split():
    *short_vectors, fraction = SPLITTING

    def largest_quotient(place, call, modulus):
        key, signature, _ = call.item
        k = model.challenge(signature[:32], key, b"", chosen=call.chosen)
        return max(list(quotients(k, modulus))[: 50 if place is fraction else None])

    for call in aimed_at(courses.verification, fraction):
        assert largest_quotient(fraction, call, L) <= 4
    for place in short_vectors:
        modulus = 8 * L if place.name.endswith("8 L") else L
        calls = aimed_at(courses.verification, place, 10)
        assert max(largest_quotient(place, call, modulus) for call in calls) > 2**32, place.name


def test_the_model_agrees_with_every_case_of_a_chunk():
    ops = {"keygen", "sign", "verify", "prepared", "batch", "x25519"}
    steps = make_steered_chunk("1/2/3", ops, with_degenerate=True)
    assert {step.op for step in steps} == ops
    for step in steps:
        exact = step.exact()
        assert not any(analysis.flaws for analysis in exact.analyses)
        same = slice(1 if step.op == "keygen" else None)
        assert exact.item[same] == step.item[same]
    signing = make_steered_chunk("1/2/3", {"keygen", "sign"}, with_degenerate=False)
    assert signing == [s for s in steps if s.op in ("keygen", "sign") and not s.degenerate]


@pytest.mark.parametrize("width", [8, 12, 16, 21, 25.5, 26, 32, 51, 52, 56, 64])
def test_each_limb_of_each_width_is_made_zeros_ones_and_one_short(width):
    rng = Random(1)
    drawn = [patterns.in_limbs(rng, 255) for _ in range(20_000)]
    edges = [int(-(-n * width // 1)) for n in range(int(255 / width) + 1)]
    for low, high in itertools.pairwise(edges):
        limb = ones(low, high)
        seen = {each.value & limb for each in drawn if each.mask & limb == limb}
        assert seen >= {0, limb, limb - (1 << low)}, low


@given(ELEMENTS, RANDOMS)
def test_roots_are_found(number, rng):
    assert roots.square_root(number**2 % P, rng) in (number, -number % P)
    assert roots.square_root(2 * number**2 % P, rng) is None or number == 0
    assert roots.cube_root(number**3 % P) ** 3 % P == number**3 % P


@given(st.lists(ELEMENTS, min_size=1, max_size=3, unique=True), RANDOMS)
def test_a_polynomial_gives_one_of_its_roots(wanted, rng):
    polynomial = [-2, 0, 1]  # 2 is no square
    for root in wanted:
        polynomial = roots.product(polynomial, [-root, 1])
    found = [roots.polynomial_root(polynomial, rng) for _ in range(2)]
    assert {*found} <= {*wanted, None} and any(each is not None for each in found)


@given(st.integers(0, 440), st.booleans(), RANDOMS)
def test_any_word_of_a_product_can_be_set(low, is_ones, rng):
    pattern = Pattern(-is_ones, ones(low, low + 64))
    factor = next(filter(None, (products.factor_for(pattern, D, P, rng) for _ in range(40))))
    assert factor < P and factor * D >> low & ones(0, 64) == is_ones * ones(0, 64)


def test_the_searched_points_have_their_runs():
    for scalar, pattern in rare_points.table().items():
        assert scalar == curve.clamp(scalar) and pattern.size >= 24
        assert pattern.value & pattern.mask in (0, pattern.mask)


def test_narrowing_keeps_just_the_bits_that_matter():
    y, s = field_places.OF_THE_KEY[0], scalar_places.OF_S[0]
    aims = Aim(s, Pattern(0, ones(0, 100))), Aim(y, Pattern(ones(0, 200), ones(10, 200)))
    (call,) = mixture.calls(lambda _: Course(courses.verification, aims), 1, Random(1))
    word = Pattern(-1, ones(64, 128))
    found = narrowing.narrow(call, lambda c: word.fits(to_int(c.item.public_key)), lambda: True)
    assert [aim.describe() for aim in found.course.aims] == [
        "ones in bits 64 to 127 of y, for the key"
    ]
    assert "an attacker can send such a key" in narrowing.reach([found])


@pytest.mark.parametrize("make", [courses.signing, courses.verification], ids=lambda m: m.__name__)
def test_a_companion_survives_the_aim_after_it(make):
    rng, places = Random(1), [place for place in PLACES[make] if place.companions]
    assert places
    for place in places:
        for companion in place.companions:
            tries = (Course(make, (companion, place.aim(rng))).steer(rng) for _ in range(100))
            call = next(filter(None, tries))
            values = values_in(call)
            assert all(aim.pattern.fits(values[aim.place.name]) for aim in call.course.aims)


def test_a_fault_in_a_remainder_is_not_blamed_on_its_quotient():
    def fails(call):
        return (
            model.challenge(call.item.signature[:32], call.item[0], b"", chosen=call.chosen)
            < 2**100
        )

    quotients = tuple(place for place in scalar_places.OF_THE_CHALLENGE if place.companions)
    calls = mixture.calls(
        lambda rng: Course(courses.verification, choose(quotients, rng)), 40, Random(1)
    )
    found = narrowing.narrow(next(filter(fails, calls)), fails, lambda: True)
    assert [aim.describe() for aim in found.course.aims] == [
        "zeros in bits 100 to 252 of the challenge"
    ]


@pytest.mark.parametrize(
    ("place", "name", "pattern"),
    [
        (rare_points.R, "the nonce", Pattern(-1, ones(128, 192))),
        (rare_points.PUBLIC_KEY, "the secret scalar a", Pattern(0, ones(128, 192))),
        (rare_points.R, "R", next(iter(rare_points.table().values()))),
    ],
    ids=["nonce", "secret", "point"],
)
def test_a_searched_point_is_told_from_its_scalar(place, name, pattern):
    def fails(call):
        return pattern.fits(values_in(call)[name])

    call = Course(courses.signing, (Aim(place, next(iter(rare_points.table().values()))),)).steer(
        Random(1)
    )
    found = narrowing.narrow(call, fails, lambda: True)
    assert [aim.describe() for aim in found.course.aims] == [f"{pattern.describe()} of {name}"]


@pytest.mark.parametrize("seed", range(4))
def test_a_fault_that_seldom_shows_keeps_no_aim_that_it_does_not_need(seed):
    def fails(call):
        s = to_int(call.item.signature[32:])
        return s % 2**8 == 0 and call.item.signature[0] < 12

    s, y = scalar_places.OF_S[0], field_places.OF_THE_KEY[0]
    aims = Aim(s, Pattern(0, ones(0, 8))), Aim(y, Pattern(0, ones(64, 128)))
    calls = mixture.calls(lambda _: Course(courses.verification, aims), 100, Random(seed))
    found = narrowing.narrow(next(filter(fails, calls)), fails, lambda: True)
    assert [aim.place for aim in found.course.aims] == [s]


def test_a_fault_that_the_aims_do_not_explain_is_said_to_need_more():
    (call,) = mixture.calls(mixture.with_a_steered_s, 1, Random(1))
    found = narrowing.narrow(call, lambda other: other.item == call.item, lambda: True)
    assert found.item == call.item
    assert "needs more than them" in narrowing.reach([found])
    assert "needs more than them" not in narrowing.reach([call])


@pytest.mark.parametrize("tries_in_time", [0, 3, 6])
def test_narrowing_that_runs_out_of_time_says_so_and_blames_nothing_else(tries_in_time):
    (call,) = mixture.calls(mixture.with_a_steered_s, 1, Random(1))
    clock = iter(range(tries_in_time))
    found = narrowing.narrow(call, lambda _: True, lambda: next(clock, None) is not None)
    assert "ran out" in narrowing.reach([found])
    assert "needs more than them" not in narrowing.reach([found])
