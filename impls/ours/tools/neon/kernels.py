"""The kernels. src/neon/kernels.h has their contracts, and the letters are those of curve/point.h.

[a, b] is a duo with a in lane 0 and b in lane 1."""

from collections.abc import Callable, Sequence
from functools import partial

from . import field
from .aarch64 import AArch64, Integers
from .arm32 import Arm32
from .field import BY_PAIRS, PAIRS, Limb
from .program import Value
from .vectors import DUO_BYTES, Duo, Vectors

A24 = 121666  # (486662 + 2) / 4


def duos(base: str, *magnitudes: int) -> list[Duo]:
    return [Duo(magnitude, base, i * DUO_BYTES) for i, magnitude in enumerate(magnitudes)]


def multiply(v: Vectors) -> None:
    v.copy(Duo(1, "r"), v.multiply(Duo(3, "a"), Duo(2, "b")))


def square(v: Vectors) -> None:
    v.square(Duo(1, "a"), Duo(1, "r"))


def square_four_times(v: Vectors) -> None:
    power = Duo(1, "a")
    for _ in range(3):
        power = v.square(power)
    v.square(power, Duo(1, "r"))


def _mix(v: Vectors, minus: Duo, plus: Duo) -> None:
    """[y - x, -t] and [y + x, z], of the point a."""
    xy, tz = duos("a", 1, 1)
    for i in PAIRS:
        first, second = v.get(xy, i), v.get(tz, i)
        v.put(minus, i, v.add_across(v.negate(i, v.firsts(first, second)), first))
        v.put(plus, i, v.add_across(v.blend(first, second), first))


def to_addend(v: Vectors) -> None:
    minus, plus = v.parked(3), Duo(2)
    first, second = duos("r", 1, 2)
    _mix(v, minus, plus)
    for i in PAIRS:
        pair = v.get(plus, i)
        v.put(second, i, v.blend(pair, v.add(pair, pair)))
    v.multiply(minus, Duo(1, "b"), first)


def add(v: Vectors) -> None:
    minus, plus = Duo(3), v.parked(2)
    _mix(v, minus, plus)
    first, second = duos("b", 2, 2)
    ac = v.multiply(first, minus, v.waiting(), awaited=False)
    bd = v.multiply(plus, second)
    eg, hf, fh = Duo(3), Duo(2), v.parked(2)
    for i in PAIRS:
        low, high = v.get(ac, i), v.get(bd, i)
        v.put(eg, i, v.subtract(i, high, low))
        v.put(hf, i, both := v.add(high, low))
        v.put(fh, i, v.swap(both))
    xy, tz = duos("r", 1, 1)
    shared = v.factor(eg)
    v.multiply(hf, shared, tz, awaited=False)
    v.multiply(fh, shared, xy)


def double(v: Vectors) -> None:
    xy, tz = duos("a", 1, 1)
    yx, sz = Duo(1), v.parked(2)
    for i in PAIRS:
        first = v.get(xy, i)
        v.put(yx, i, swapped := v.swap(first))
        v.put(sz, i, v.blend(v.add(first, swapped), v.get(tz, i)))
    yx, sz = v.square(yx, v.parked(1)), v.square(sz)
    eg, hf, fh = Duo(4), Duo(5), v.parked(5)
    for i in PAIRS:
        first, second = v.get(yx, i), v.get(sz, i)
        twice = v.add(second, second)
        taken = v.firsts(second, first)
        sums = v.add_across(first, first)  # [h, x^2]
        v.put(eg, i, differences := v.subtract(i, sums, taken))
        v.put(hf, i, both := v.blend(sums, v.add(twice, differences)))
        v.put(fh, i, v.swap(both))
    xy, tz = duos("r", 1, 1)
    shared = v.second_factor(eg)
    v.multiply(hf, shared, tz, awaited=False)
    v.multiply(fh, shared, xy)


def _sum_and_difference(v: Vectors, a: Duo, b: Duo, total: Duo, difference: Duo) -> None:
    for i in PAIRS:
        left, right = v.get(a, i), v.get(b, i)
        v.put(total, i, v.add(left, right))
        v.put(difference, i, v.subtract(i, left, right))


def add_two(v: Vectors) -> None:
    x, y, t, z = duos("a", 1, 1, 1, 1)
    halved_sum, halved_difference, product = (
        Duo(magnitude, "b", 2 * i * DUO_BYTES, stride=16) for i, magnitude in enumerate((1, 1, 2))
    )
    sums, differences = v.parked(2), Duo(3)
    _sum_and_difference(v, y, x, sums, differences)
    a = v.multiply(halved_difference, differences, v.waiting(), awaited=False)
    b = v.multiply(halved_sum, sums, awaited=False)
    e, h = v.parked(3), v.parked(2)
    _sum_and_difference(v, b, a, h, e)
    c = v.multiply(t, product, awaited=False)
    f, g = Duo(3), v.parked(2)
    _sum_and_difference(v, z, c, g, f)
    x, y, t, z = duos("r", 1, 1, 1, 1)
    shared = v.factor(f)
    v.multiply(e, shared, x, awaited=False)
    v.multiply(g, shared, z, awaited=False)
    shared = v.factor(h)
    v.multiply(e, shared, t, awaited=False)
    v.multiply(g, shared, y, awaited=False)


def _ladder_mix(v: Vectors, cross: Duo, difference_first: bool) -> Duo:
    """From [-da, cb], its difference and its sum, whose squares are x3 and z3 / u."""
    mixed = Duo(3)
    for i in PAIRS:
        pair = v.get(cross, i)
        both = (v.add_across(v.negate(i, pair), pair), v.add_across(pair, pair))
        v.put(mixed, i, v.firsts(*both[:: 1 if difference_first else -1]))
    return mixed


def _ladder_beside_integers(v: AArch64) -> None:
    """The integer unit has aa, bb and z2, in the slots that 128-bit operations leave free."""
    n = Integers(v)
    first, second, bb_and_u = duos("r", 1, 1, 1)
    indices = v.argument()
    sums, swapped, a, b = Duo(2), Duo(3), [], []
    for i in PAIRS:
        left, right = v.get(first, i), v.get(second, i)
        v.put(sums, i, total := v.add(left, right))
        a.append(v.pick(total, indices))
        difference = v.subtract(i, left, right)
        b.append(v.pick(difference, indices))
        v.put(swapped, i, v.swap(difference))
    aa = v.parked(1)
    n.square(n.factor_from(a, 2), partial(n.put, aa))
    cross = v.multiply(sums, swapped)

    bb: dict[int, Value] = {}
    n.square(n.factor_from(b, 3), bb.__setitem__)
    e = v.parked(3)
    columns: dict[int, Value] = {}
    for i in (9, *range(9)):
        n.put(bb_and_u, i, bb[i])
        n.put(e, i, difference := n.subtract(i, n.get(aa, i), bb[i]))
        columns[i] = n.multiply_add(bb[i], Limb(difference), Limb(n.constant(A24)))
    f: dict[int, Value] = {}
    field.reduce(n, n.scaling_plan, lambda _: columns, n.sink(f.__setitem__), True)

    mixed = _ladder_mix(v, cross, difference_first=False)
    squares = v.square(mixed)  # [z3 / u, x3]
    v.copy(second, squares)
    aa_and_square = field.factor(lambda i: v.with_second(v.limb(aa, i), squares, i), v.scaled, 1)
    v.multiply(aa_and_square, bb_and_u, first)
    n.multiply(n.factor(partial(n.get, e), 3), n.factor(f.__getitem__, 1), partial(n.put, second))


def _ladder_in_vectors(v: Arm32) -> None:
    first, second, one_and_u = duos("r", 1, 1, 1)
    mask = v.broadcast_argument()
    sums, swapped, chosen = v.parked(2), v.parked(3), Duo(3)
    for i in PAIRS:
        left, right = v.get(first, i), v.get(second, i)
        v.put(sums, i, total := v.add(left, right))
        difference = v.subtract(i, left, right)
        v.put(swapped, i, v.swap(difference))
        v.put(chosen, i, v.select(v.firsts(total, difference), v.seconds(total, difference), mask))
    squares = v.square(chosen)  # [aa, bb]
    aa_and_e, bb_and_f = v.parked(3), Duo(1)

    def scale(group: Sequence[int]) -> dict[int, Value]:
        i = group[0] // 2
        pair = v.get(squares, i)
        v.put(aa_and_e, i, both := v.blend(pair, v.subtract(i, v.swap(pair), pair)))
        bb, weights = v.seconds(pair, pair), v.constant((1, 1, 0, A24))
        widened = {k: v.multiply_add(None, Limb(bb, k % 2), Limb(weights)) for k in group}
        return {k: v.multiply_add(widened[k], Limb(both, k % 2), Limb(weights, 1)) for k in group}

    field.reduce(v, BY_PAIRS, scale, partial(v.put_columns, bb_and_f), True)
    doubled = v.multiply(aa_and_e, bb_and_f, v.parked(1))  # [x2, z2]
    mixed = _ladder_mix(v, v.multiply(sums, swapped), difference_first=True)
    summed = v.multiply(one_and_u, v.square(mixed))  # [x3, z3]
    for i in PAIRS:
        left, right = v.get(doubled, i), v.get(summed, i)
        v.put(second, i, v.swap(v.blend(right, left)))
        v.put(first, i, v.blend(left, right))


def ladder_step(v: Vectors) -> None:
    if isinstance(v, AArch64):
        _ladder_beside_integers(v)
    elif isinstance(v, Arm32):
        _ladder_in_vectors(v)


KERNELS: tuple[Callable[[Vectors], None], ...] = (
    multiply,
    square,
    square_four_times,
    to_addend,
    add,
    double,
    add_two,
    ladder_step,
)
