"""Bit patterns that carries, reductions and recodings trip on."""

import math
import re
from collections.abc import Callable
from itertools import pairwise
from random import Random
from typing import NamedTuple

# The usual widths come more than once. 25.5 stands for limbs of 26 and 25 bits in turn.
LIMB_WIDTHS = (8, 12, 16, 16, 21, 25.5, 26, 29, 30, 32, 32, 32, 51, 51, 52, 56, 64, 64, 64, 64)
# Reduction adds multiples of 19, so a value may be held that far from where it was aimed.
_OFFSETS = (1, 1, 2, 18, 19, 20, 37, 38, 39)
_FOLD = 38  # 2^256 modulo p
_RARE_BITS = 40  # random calls find a shorter pattern sooner or later
_MOST_RUNS_NAMED = 4


def ones(low: int, high: int) -> int:
    return (1 << high) - (1 << low)


class Pattern(NamedTuple):
    """The bits of `mask` are those of `value`, and the others are left to chance."""

    value: int
    mask: int

    @property
    def size(self) -> int:
        return self.mask.bit_count()

    @property
    def runs(self) -> list[tuple[int, int]]:
        """Where each stretch of chosen bits starts and stops."""
        return [found.span() for found in re.finditer("1+", f"{self.mask:b}"[::-1])]

    def draw(self, rng: Random, bits: int) -> int:
        return self.value & self.mask | rng.getrandbits(bits) & ~self.mask

    def fits(self, number: int) -> bool:
        return (number ^ self.value) & self.mask == 0

    def within(self, mask: int) -> "Pattern":
        return Pattern(self.value, self.mask & mask)

    def describe(self) -> str:
        def stretch(low: int, high: int) -> str:
            bits = (self.value & ones(low, high)) >> low
            content = {0: "zeros", ones(0, high - low): "ones"}.get(bits, hex(bits))
            return f"{content} in bits {low} to {high - 1}"

        named, rest = self.runs[:_MOST_RUNS_NAMED], self.runs[_MOST_RUNS_NAMED:]
        more = [f"{sum(high - low for low, high in rest)} more chosen bits"] if rest else []
        return " and ".join([*(stretch(*run) for run in named), *more])


Shape = Callable[[Random, int], Pattern]  # for a number of so many bits
Limbs = list[tuple[int, int]]


def _limbs(rng: Random, bits: int, span: int) -> Limbs:
    """The limbs of one width that lie in some window of `span` bits."""
    width = rng.choice(LIMB_WIDTHS)
    edges = [math.ceil(index * width) for index in range(math.ceil(bits / width))]
    start = min(max(rng.randint(-span // 2, bits - span // 2), 0), bits - span)
    return [
        limb for limb in pairwise([*edges, bits]) if start <= limb[0] and limb[1] <= start + span
    ]


def _offset_from(halves: int, offset: int) -> Callable[[int], int]:
    """A limb's value, given its width: so far from zero, or from the middle."""
    return lambda width: ((halves << width - 1) + offset) % (1 << width)


def _limb_value(rng: Random) -> Callable[[int], int]:
    """At or near zero, all ones, or the middle, where signed limbs carry."""
    halves = rng.choice((0, 0, 0, 0, 1))
    offset = rng.choice((0, 0, 0, rng.choice(_OFFSETS), rng.getrandbits(rng.randint(1, 12))))
    return _offset_from(halves, offset ^ -rng.getrandbits(1))


def _filled(limbs: Limbs, values: list[Callable[[int], int]]) -> Pattern:
    return Pattern(
        sum(value(high - low) << low for (low, high), value in zip(limbs, values, strict=True)),
        sum(ones(*limb) for limb in limbs),
    )


def _neighbours(rng: Random, limbs: Limbs) -> Limbs:
    least = math.ceil(_RARE_BITS / (limbs[0][1] - limbs[0][0]))
    count = least * rng.choice((1, 1, 2, 2, 3, 4))
    # It may start beyond either end, so that the outer limbs are chosen as often as the others.
    first = max(0, min(rng.randrange(1 - count, len(limbs) - 1 + count), len(limbs) - least))
    return limbs[first : first + rng.randint(least, count)]


def _run(rng: Random, limbs: Limbs) -> Pattern:
    """A carry or a borrow crosses all of it."""
    chosen = _neighbours(rng, limbs)
    return _filled([(chosen[0][0], chosen[-1][1])], [_limb_value(rng)])


def _two_runs(rng: Random, limbs: Limbs) -> Pattern:
    first, second = _run(rng, limbs), _run(rng, limbs)
    return Pattern(first.value & ~second.mask | second.value, first.mask | second.mask)


def _adjacent_limbs(rng: Random, limbs: Limbs) -> Pattern:
    chosen = _neighbours(rng, limbs)
    palette = [_limb_value(rng) for _ in range(rng.randint(1, 2))]
    return _filled(chosen, rng.choices(palette, k=len(chosen)))


def _most_limbs(rng: Random, limbs: Limbs) -> Pattern:
    share = rng.choice((0.6, 0.8, 1))
    chosen = [limb for limb in limbs if rng.random() < share] or limbs
    palette = [_limb_value(rng) for _ in range(rng.randint(1, 4))]
    return _filled(chosen, rng.choices(palette, k=len(chosen)))


def _all_but_one(rng: Random, limbs: Limbs) -> Pattern:
    """A comparison that overlooks one limb takes it for the modulus, or for a limit of rounding."""
    chosen = rng.sample(limbs, max(len(limbs) - 1, 1))
    halves, offset = rng.choice(((0, 0), (0, -1), (0, -1), (1, 0), (1, -1)))
    return _filled(chosen, [_offset_from(halves, offset)] * len(chosen))


_FILLS = (_run, _run, _two_runs, _adjacent_limbs, _most_limbs, _most_limbs, _all_but_one)


def in_limbs(rng: Random, bits: int, span: int | None = None) -> Pattern:
    return rng.choice(_FILLS)(rng, _limbs(rng, bits, min(span or bits, bits)))


def before_a_fold(rng: Random, bits: int) -> Pattern:
    """Limbs in a product's upper half that turn to zeros or ones when that is folded modulo p."""
    start, factor, width = rng.choices(
        ((256, _FOLD, 64), (256, _FOLD, 32), (255, 19, 51)), (4, 1, 1)
    )[0]
    size = width * math.ceil(_RARE_BITS / width)
    low = rng.randrange(start, 2 * start - size + 1, width)
    fractions = factor >> max(low + size - bits, 0)  # the top limb is never full
    run = (rng.randrange(1, fractions) << size) // factor + (rng.random() < 0.15)
    return Pattern(run << low, ones(low, min(low + size, bits)))


def near(rng: Random, bits: int, landmark: int) -> Pattern:
    """Just above it or just below it."""
    below = landmark >> bits != 0 or (landmark != 0 and rng.random() < 0.5)
    if rng.random() < 0.4:
        offset = rng.getrandbits(rng.choice((2, 5, 6, 11)))
        return Pattern(landmark - 1 - offset if below else landmark + offset, ones(0, bits))
    free = rng.randint(1, max(min(bits, 253) - _RARE_BITS // 2, 1))
    step = 1 << free if landmark % (1 << free) or below else 0
    return Pattern(landmark - step if below else landmark + step, ones(free, bits))


def _ripple(rng: Random, bits: int, modulus: int) -> Pattern:
    """A fold's small addition sends its carry through nearly every limb, of any width."""
    if rng.random() < 0.4:
        return Pattern(rng.randrange(-_FOLD, 2 * _FOLD) % modulus, ones(0, bits))
    return Pattern(rng.randrange(-_FOLD, _FOLD) % (1 << bits), ones(0, rng.choice((208, 234))))


def modulo(modulus: int, ripple_share: float = 0.08) -> Shape:
    """For a reduced value."""

    def shape(rng: Random, bits: int) -> Pattern:
        if rng.random() < ripple_share:
            return _ripple(rng, bits, modulus)
        if rng.random() < 0.83:
            return in_limbs(rng, round(math.log2(modulus)))
        landmarks = (0, 0, 0, modulus, modulus, modulus // 2, 1 << modulus.bit_length() - 1)
        return near(rng, bits, rng.choice(landmarks))

    return shape


def unreduced(*moduli: int) -> Shape:
    def shape(rng: Random, bits: int) -> Pattern:
        if rng.random() < 0.8:
            return in_limbs(rng, bits)
        modulus = rng.choice(moduli)
        most = (1 << bits) // modulus
        times = rng.choice((rng.randint(1, 16), most, extreme(rng, most.bit_length() - 1) or 1))
        return near(rng, bits, min(times, most) * modulus)

    return shape


def short(rng: Random, bits: int) -> Pattern:
    return Pattern(0, ones(rng.randint(9, bits - _RARE_BITS), bits))


def extreme(rng: Random, bits: int) -> int:
    """A whole number of long runs of zeros and ones, or of one digit repeated."""
    if rng.random() < 0.3:
        return _repeated_digit(rng, bits)
    number = rng.choice((0, 0, 2**bits - 1, rng.getrandbits(bits)))
    for _ in range(rng.randrange(4)):
        limb = rng.choice((1, 8, 16, 21, 26, 32, 51, 64))
        low, high = sorted(min(bits, limb * rng.randint(0, bits // limb + 1)) for _ in range(2))
        run = ones(low, high)
        number = rng.choice((number | run, number & ~run, number ^ 1 << min(low, bits - 1)))
    return int(number)


def _repeated_digit(rng: Random, bits: int) -> int:
    width = rng.choice((2, 3, 4, 5, 6, 7, 8, 16))
    half = 1 << width - 1
    digit = rng.choice((1, half - 1, half, half + 1, 2 * half - 1, rng.getrandbits(width)))
    number = sum(digit << shift for shift in range(0, bits, width))
    return number % (1 << rng.choice((bits, bits, rng.randint(1, bits))))


def in_digits(rng: Random, bits: int) -> Pattern:
    """For a scalar that is recoded."""
    bits = 252 if bits == 253 else bits  # with bit 252 set, it would not be below L
    number = _repeated_digit(rng, bits) if rng.random() < 0.6 else extreme(rng, bits)
    return Pattern(number, ones(rng.choice((0, 0, rng.randrange(bits // 2))), bits))
