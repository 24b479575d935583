"""Products modulo p in ten limbs of 26 and 25 bits in turn, on any unit that can multiply them.

At magnitude m a limb of w bits is at most m (2^w + 2^16)."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from .program import Value

LIMBS = range(10)
PAIRS = range(5)
TWICE_P = tuple(2 * ((1 << 26 - i % 2) - (1 if i else 19)) for i in LIMBS)

# What to multiply an even limb and an odd one by.
Scale = tuple[int, int]
ONCE, TWICE, WRAPPED, WRAPPED_SQUARE = (1, 1), (2, 2), (19, 19), (19, 38)


def width(index: int) -> int:
    return 26 - index % 2


class Limb(NamedTuple):
    value: Value
    half: int = 0  # of a register that holds two


class Factor(NamedTuple):
    """It loads or scales each limb on its first use. A second factor's magnitude is at most 3, so
    that 19 times a limb fits a word."""

    limb: Callable[[int, Scale], Limb]
    magnitude: int


class Plan(NamedTuple):
    """Columns are summed a group at a time. Each carry is named by the column that it leaves, and
    goes as soon as its two columns and the carries before it are done."""

    groups: Sequence[Sequence[int]]
    carries: Sequence[int]


# Two chains of carries end sooner than one, at the price of three instructions. The fewer columns
# in a group, the fewer registers it needs, and the more often it needs each limb.
BY_ROWS = Plan(((0, 5, 1, 6, 2, 7, 3, 8, 4, 9),), (5, 0, 6, 1, 7, 2, 8, 3, 9, 4, 5, 0))
BY_ROWS_WITH_ONE_CHAIN = Plan(((8, 9, *range(8)),), (8, 9, *range(9)))
BY_PARTS = Plan((range(4, 10), range(4)), (*range(4, 10), *range(5)))
BY_PAIRS = Plan(((8, 9), (0, 1), (2, 3), (4, 5), (6, 7)), (8, 9, *range(9)))


class Unit(ABC):
    """Columns have 64 bits."""

    @abstractmethod
    def multiply_add(self, column: Value | None, a: Limb, b: Limb) -> Value: ...

    @abstractmethod
    def carry(self, to: Value, source: Value, bits: int) -> Value:
        """to + (source >> bits)"""

    @abstractmethod
    def wrap(self, to: Value, source: Value, fits_a_word: bool) -> Value:
        """to + 19 (source >> 25)"""

    @abstractmethod
    def low_bits(self, column: Value, bits: int) -> Value: ...


# Takes the number of a pair of columns, the two, and whether each still has bits to be cleared.
Sink = Callable[[int, Sequence[Value], Sequence[bool]], None]


def reduce(
    unit: Unit,
    plan: Plan,
    sum_group: Callable[[Sequence[int]], dict[int, Value]],
    sink: Sink,
    top_is_small: bool,
) -> None:
    columns: dict[int, Value] = {}
    carried: set[int] = set()
    waiting, unfinished = list(plan.carries), list(PAIRS)
    for group in plan.groups:
        columns |= sum_group(group)
        while waiting and {waiting[0], (waiting[0] + 1) % 10} <= columns.keys():
            source = waiting.pop(0)
            to = (source + 1) % 10
            if to in carried:
                columns[to] = unit.low_bits(columns[to], width(to))
            if to == 0:
                columns[to] = unit.wrap(columns[to], columns[source], top_is_small)
            else:
                columns[to] = unit.carry(columns[to], columns[source], width(source))
            carried = (carried | {source}) - {to}
            busy = {(each + step) % 10 // 2 for each in waiting for step in (0, 1)}
            for pair in [pair for pair in unfinished if pair not in busy]:
                unfinished.remove(pair)
                both = (2 * pair, 2 * pair + 1)
                sink(pair, [columns[i] for i in both], [i in carried for i in both])


def _scales(i: int, j: int, square: bool) -> tuple[Scale, Scale]:
    """Two odd limbs each sit half a bit high, which doubles their product. Passing 2^255 multiplies
    it by 19. A square takes two different limbs once, and doubles that."""
    doublings = (i & j & 1) + (square and i < j)
    if i + j < 10:
        return TWICE if doublings else ONCE, TWICE if doublings == 2 else ONCE
    if square:
        return TWICE if doublings > j % 2 else ONCE, WRAPPED_SQUARE
    return TWICE if doublings else ONCE, WRAPPED


def multiply(unit: Unit, plan: Plan, a: Factor, b: Factor, sink: Sink) -> None:
    """The result has magnitude 1. It is a square if the factors are one object."""

    def sum_group(group: Sequence[int]) -> dict[int, Value]:
        sums: dict[int, Value] = {}
        for i in LIMBS:
            for k in group:
                j = (k - i) % 10
                if a is not b or i <= j:
                    left, right = _scales(i, j, a is b)
                    sums[k] = unit.multiply_add(sums.get(k), a.limb(i, left), b.limb(j, right))
        return sums

    # The top column is ten products of 51 bits and a carry. 25 bits stay in it.
    reduce(unit, plan, sum_group, sink, 10 * a.magnitude * b.magnitude < 64)


def factor(
    plain: Callable[[int], Value], scaled: Callable[[Value, int], Value], magnitude: int
) -> Factor:
    """For a unit that scales each limb by itself."""

    @cache
    def multiple(index: int, by: int) -> Value:
        return plain(index) if by == 1 else scaled(multiple(index, 1), by)

    return Factor(lambda index, scale: Limb(multiple(index, scale[index % 2])), magnitude)
