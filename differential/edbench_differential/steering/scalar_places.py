"""Places modulo L: the digests, their reduction, the scalars that come of them, and r + k a."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from operator import attrgetter
from random import Random
from typing import NamedTuple

from edbench_differential.oracle.curve import CLAMPED_BITS, L, P, clamp
from edbench_differential.steering import patterns, products
from edbench_differential.steering.patterns import Pattern, Shape
from edbench_differential.steering.places import Aim, Draft, Place, Solver, Source, setting

_BARRETT = 2**512 // L
_SUM_BITS = 506  # r + k a reaches every number of this size, for some a


class _Form(NamedTuple):
    """A value that code derives from a number. `name` has {} for that number's."""

    name: str
    weight: float
    bits: int
    shape: Shape
    solver: Solver[int]
    is_a_multiple: bool = False  # it gives a multiple of L, and the remainder is kept


def _scalar_form(
    name: str, weight: float, shape: Shape, undo: Callable[[int, Random], int]
) -> _Form:
    def solver(pattern: Pattern, rng: Random) -> int | None:
        value = pattern.draw(rng, 253)
        scalar = undo(value, rng) if value < L else L
        return scalar if scalar < L else None

    return _Form(name, weight, 253, shape, solver)


def _multiple(name: str, weight: float, shape: Shape, scale: int, shift: int = 0) -> _Form:
    inverse = pow(scale, -1, L)
    return _scalar_form(name, weight, shape, lambda value, _: (value - shift) * inverse % L)


def _over_a_short_number(bits: int, modulus: int, value: int, rng: Random) -> int:
    return value * pow(rng.getrandbits(bits) | 1, -1, modulus) % modulus


def _with_small_quotients(value: int, _: Random) -> int:
    """Each two bits give a quotient of Euclid's algorithm on the scalar and L, from 1 to 4."""
    numerator, denominator = 0, 1
    for position in reversed(range(200)):
        quotient = 1 + (value >> 2 * position % 252 & 3)
        numerator, denominator = denominator, quotient * denominator + numerator
    return L * numerator // denominator


_REDUCED = patterns.modulo(L)
_PLAIN = _multiple("{}", 8, _REDUCED, 1)
_SCALAR_FORMS = (
    _PLAIN,
    _multiple("{}", 3, patterns.in_digits, 1),
    _multiple("L - {}", 1, patterns.in_digits, -1),
    _multiple("{} + L - 2^252", 1, _REDUCED, 1, -(2**252)),
    *(_multiple(f"{{}} * 2^{n} modulo L", 0.3, _REDUCED, 2**n) for n in (256, 260, 261)),
    *(  # what a signed comb of n bits reads
        _multiple(
            f"({{}} + 2^{n} - 1) / 2 modulo L",
            0.2,
            patterns.in_digits,
            (L + 1) // 2,
            (2**n - 1) * (L + 1) // 2,
        )
        for n in (253, 255, 256, 260, 264)
    ),
)
# Verifiers that halve the challenge's size run Euclid's algorithm on it and L, or 8 L.
_SPLITTING_FORMS = (
    *(
        _scalar_form(
            f"{{}} times a {bits}-bit number, modulo {name}",
            0.3,
            patterns.short,
            partial(_over_a_short_number, bits, modulus),
        )
        for bits in (4, 32, 64, 96, 126)
        for name, modulus in (("L", L), ("8 L", 8 * L))
    ),
    _scalar_form("the continued fraction of {} / L", 1, patterns.in_digits, _with_small_quotients),
)


def _wide_forms(bits: int) -> Iterator[_Form]:
    """What reductions compute from a number of this size."""
    quotients = (1 << bits) // L

    def multiple(quotient: int | None) -> int | None:
        return None if quotient is None or quotient >= quotients else quotient * L

    def times_high_part(shift: int, constant: int, pattern: Pattern, rng: Random) -> int | None:
        high = products.factor_for(pattern, constant, 1 << bits - shift, rng)
        return None if high is None else high << shift | rng.getrandbits(shift)

    yield _Form("{}", 12, bits, patterns.unreduced(L, L, P), lambda p, rng: p.draw(rng, bits))
    yield _Form(
        "the quotient of {} and L",
        2,
        bits - 252,
        patterns.in_limbs,
        lambda pattern, rng: multiple(pattern.draw(rng, bits - 252)),
        is_a_multiple=True,
    )
    yield _Form(
        "the multiple of L below {}",
        2,
        320,
        products.in_a_window,
        lambda pattern, rng: multiple(products.factor_for(pattern, L, quotients, rng)),
        is_a_multiple=True,
    )
    for shift, constant, name in (
        (192, _BARRETT, "2^512 / L"),
        (248, _BARRETT, "2^512 / L"),
        (252, L - 2**252, "L - 2^252"),
        (256, 16 * (L - 2**252), "16 (L - 2^252)"),
    ):
        yield _Form(
            f"the product of {name} and the bits of {{}} from {shift} up",
            1,
            bits - shift + constant.bit_length(),
            products.in_a_window,
            partial(times_high_part, shift, constant),
        )


def digest_of(scalar: int, rng: Random) -> int:
    return scalar + L * rng.randrange(2**512 // L)


_Use = Callable[[Draft, int, Random], bool]
# An estimated quotient is most easily wrong when the remainder is next to 0 or to L.
_EDGES = tuple(Pattern(value, patterns.ones(64, 253)) for value in (0, L - 2**64))


def _place(form: _Form, noun: str, source: Source, use: _Use) -> Place:
    def solve(draft: Draft, pattern: Pattern, rng: Random) -> bool:
        number = form.solver(pattern, rng)
        return number is not None and use(draft, number, rng)

    return Place(form.name.format(noun), source, form.bits, form.shape, solve, form.weight)


def _of_a_wide_number(
    bits: int, noun: str, use: _Use, remainder: Place, so_far: Callable[[Draft], int | None]
) -> Iterator[Place]:
    """`remainder` is the place of that number modulo L, and `so_far` reads it from a draft."""

    def use_with_the_remainder(draft: Draft, multiple: int, rng: Random) -> bool:
        number = so_far(draft)
        return use(draft, multiple + (rng.randrange(L) if number is None else number % L), rng)

    edges = tuple(Aim(remainder, pattern) for pattern in _EDGES)
    for form in _wide_forms(bits):
        if form.is_a_multiple:
            place = _place(form, noun, remainder.source, use_with_the_remainder)
            yield replace(place, companions=edges)
        else:
            yield _place(form, noun, remainder.source, use)


def _of_a_hash(noun: str, source: Source, field: str, *more: _Form) -> tuple[Place, ...]:
    def use(is_scalar: bool, draft: Draft, number: int, rng: Random) -> bool:
        setattr(draft, field, digest_of(number, rng) if is_scalar else number)
        return True

    reduced = [_place(form, noun, source, partial(use, True)) for form in (*_SCALAR_FORMS, *more)]
    digest = f"{noun}'s digest"
    return (
        *reduced,
        *_of_a_wide_number(512, digest, partial(use, False), reduced[0], attrgetter(field)),
    )


def _use_as_s(draft: Draft, scalar: int, _: Random) -> bool:
    draft.s = scalar
    return True


def clamped_for(scalar: int) -> int | None:
    return next((n for n in range(scalar, 8 * L, L) if n == clamp(n)), None)


def _use_as_secret(draft: Draft, scalar: int, _: Random) -> bool:
    secret = clamped_for(scalar)
    draft.secret = secret or draft.secret
    return secret is not None


def _use_as_ka(plus_nonce: bool, draft: Draft, scalar: int, rng: Random) -> bool:
    k = (scalar - plus_nonce * draft.nonce) * pow(draft.secret, -1, L) % L
    draft.challenge_digest = digest_of(k, rng)
    return True


def _sum(draft: Draft) -> int | None:
    k = draft.challenge_digest
    return None if k is None else draft.nonce + k * draft.secret


def _use_as_sum(modulus: int, draft: Draft, total: int, rng: Random) -> bool:
    k, nonce = divmod(total, draft.secret % modulus)
    if k >= L or nonce >= L:
        return False
    draft.nonce_digest, draft.challenge_digest = digest_of(nonce, rng), digest_of(k, rng)
    return True


def _solve_product(modulus: int, draft: Draft, pattern: Pattern, rng: Random) -> bool:
    k = products.factor_for(pattern, draft.secret % modulus, L, rng)
    if k is not None:
        draft.challenge_digest = digest_of(k, rng)
    return k is not None


def _solve_inverse(draft: Draft, pattern: Pattern, rng: Random) -> bool:
    inverse = pattern.draw(rng, 256)
    k = pow(inverse, -1, 8 * L) if inverse % 2 and inverse % L and inverse < 8 * L else L
    if k < L:
        draft.challenge_digest = digest_of(k, rng)
    return k < L


_SECRET_ITSELF = Place(
    "the secret scalar a",
    Source.SECRET,
    255,
    patterns.unreduced(L),
    setting("secret", lambda pattern, rng: clamp(pattern.draw(rng, 255))),
    weight=12,
    reach=CLAMPED_BITS,
)
OF_THE_SECRET = (
    _SECRET_ITSELF,
    replace(_SECRET_ITSELF, shape=patterns.in_digits, weight=4),
    *(_place(form, "(a modulo L)", Source.SECRET, _use_as_secret) for form in _SCALAR_FORMS),
)
OF_THE_NONCE = _of_a_hash("the nonce", Source.SECRET, "nonce_digest")
# In signing it follows from R, and so from the secret.
OF_A_SIGNER_S_CHALLENGE = _of_a_hash("the challenge", Source.SECRET, "challenge_digest")
# Some code reduces a first, and some reduces k a before it adds r.
_SECRETS = (("a", 2**256, _SUM_BITS), ("(a modulo L)", L, _SUM_BITS - 2))
OF_THE_PRODUCT = (
    *(_place(form, "S", Source.SECRET, partial(_use_as_ka, True)) for form in _SCALAR_FORMS[:7]),
    _place(_PLAIN, "k a modulo L", Source.SECRET, partial(_use_as_ka, False)),
    *(
        Place(
            f"the unreduced product k {name}",
            Source.SECRET,
            bits + 1,
            products.in_a_window,
            partial(_solve_product, modulus),
            weight=8,
        )
        for name, modulus, bits in _SECRETS
    ),
)
OF_THE_SUM = tuple(
    place
    for name, modulus, bits in _SECRETS
    for place in _of_a_wide_number(
        bits, f"the unreduced r + k {name}", partial(_use_as_sum, modulus), OF_THE_PRODUCT[0], _sum
    )
)

OF_THE_CHALLENGE = _of_a_hash(
    "the challenge", Source.CHALLENGE, "challenge_digest", *_SPLITTING_FORMS
)
OF_S = tuple(_place(form, "S", Source.S, _use_as_s) for form in _SCALAR_FORMS)
INVERSE_OF_THE_CHALLENGE = Place(
    "the challenge's inverse modulo 8 L",
    Source.CHALLENGE,
    256,
    patterns.short,
    _solve_inverse,
    tries=200,
)
