"""Finding a factor that puts a pattern into a product over the integers.

A factor of n bits can set a window of almost n bits, anywhere in the product."""

from math import isqrt
from random import Random

from edbench_differential.steering import patterns
from edbench_differential.steering.patterns import Pattern

_WIDEST_WINDOW = 240


def in_a_window(rng: Random, bits: int) -> Pattern:
    return patterns.in_limbs(rng, bits, _WIDEST_WINDOW)


def in_the_field(rng: Random, bits: int) -> Pattern:
    return (patterns.before_a_fold if rng.random() < 0.15 else in_a_window)(rng, bits)


def factor_for(
    pattern: Pattern, constant: int, bound: int, rng: Random, addend: int = 0
) -> int | None:
    """A factor below `bound` for which factor * constant + addend fits the pattern.

    Euclid's algorithm lists ever smaller multiples of the constant modulo the window's top. From a
    random start, each in turn takes as much of the remaining distance as it can (Ostrowski)."""
    low, top = pattern.runs[0][0], pattern.runs[-1][1]
    middle = pattern.draw(rng, top) >> low << low | 1 << low >> 1
    factor = rng.randrange(bound)
    distance = middle - (factor * constant + addend) % (1 << top)
    larger, smaller = (0, 1 << top), (1, constant % (1 << top))
    while smaller[1] and 2 * abs(distance) >= 1 << low:
        times = (2 * distance + smaller[1]) // (2 * smaller[1])
        factor, distance = factor + times * smaller[0], distance - times * smaller[1]
        quotient, rest = divmod(larger[1], smaller[1])
        larger, smaller = smaller, (larger[0] - quotient * smaller[0], rest)
    return factor if 0 <= factor < bound and pattern.fits(factor * constant + addend) else None


def _root_modulo_a_power_of_two(number: int, bits: int) -> int:
    """Right only if there is one. Newton's iteration finds the inverse root of the odd part."""
    zeros = (number & -number).bit_length() - 1 if number else 0
    odd, inverse = number >> zeros, 1
    for _ in range(bits.bit_length() + 1):
        inverse = inverse * ((3 - odd * inverse * inverse) >> 1) % (1 << 2 * bits)
    return (odd * inverse << zeros // 2) % (1 << bits)


def base_for(pattern: Pattern, rng: Random) -> int | None:
    """A number of 255 bits whose square fits the pattern."""
    low, top = pattern.runs[0][0], pattern.runs[-1][1]
    if top <= 256:
        base = _root_modulo_a_power_of_two(pattern.draw(rng, 256), 255)
    elif low >= 255:
        base = isqrt(pattern.draw(rng, 510)) + rng.getrandbits(1)
    else:  # below bit 2s, the square of u + 2^s v is linear in v
        split = (top + 1) // 2
        u = rng.getrandbits(split) | 1
        v = factor_for(pattern, u << split + 1, 1 << max(255 - split, 0), rng, u * u) or 0
        base = u | v << split
    return base if base >> 255 == 0 and pattern.fits(base * base) else None
