"""The kernels. src/neon/kernels.h has their contracts, and the letters are those of curve/point.h.

[a, b] is a duo with a in lane 0 and b in lane 1."""

from collections.abc import Callable

from . import field
from .aarch64 import AArch64, Integers
from .arm32 import Arm32
from .field import LIMBS, ONCE, PAIRS, Limb, Plan
from .program import Value
from .vectors import DUO_BYTES, Duo, Vectors

A24 = 121666  # (486662 + 2) / 4


def duos(base: str, *magnitudes: int) -> list[Duo]:
    return [Duo(magnitude, base, i * DUO_BYTES) for i, magnitude in enumerate(magnitudes)]


def multiply(v: Vectors) -> None:
    v.copy(*duos("r", 1), v.multiply(*duos("a", 3), *duos("b", 2)))


def square(v: Vectors) -> None:
    (a,) = duos("a", 1)
    v.multiply(a, a, *duos("r", 1))


def _mix(v: Vectors, minus: Duo, plus: Duo) -> None:
    """[y - x, -t] and [y + x, z], of the point a."""
    xy, tz = duos("a", 1, 1)
    for i in PAIRS:
        first, second = v.get(xy, i), v.get(tz, i)
        z = v.blend(first, second) if isinstance(v, Arm32) else None
        if z is None:
            xt = v.firsts(first, second)
            v.put(minus, i, v.add_across(v.negate(i, xt), first))
            v.put(plus, i, v.add_across(v.blend(xt, second), first))
        else:
            v.put(plus, i, v.add_across(z, first))
            v.put(minus, i, v.add_across(v.negate(i, v.firsts(first, second)), first))


def to_addend(v: Vectors) -> None:
    minus, plus = v.parked(3), Duo(2)
    first, second = duos("r", 1, 2)
    _mix(v, minus, plus)
    for i in PAIRS:
        pair = v.get(plus, i)
        v.put(second, i, v.blend(pair, v.add(pair, pair)))
    v.multiply(minus, *duos("b", 1), first)


def add(v: Vectors) -> None:
    minus, plus = Duo(3), v.parked(2)
    _mix(v, minus, plus)
    first, second = duos("b", 2, 2)
    ac = v.multiply(first, minus, v.parked(1) if isinstance(v, Arm32) else None)
    bd = v.multiply(plus, second)
    eg, hf, fh = Duo(3), Duo(2), v.parked(2)
    for i in PAIRS:
        low, high = v.get(ac, i), v.get(bd, i)
        v.put(eg, i, v.subtract(i, high, low))
        v.put(hf, i, both := v.add(high, low))
        v.put(fh, i, v.swap(both))
    xy, tz = duos("r", 1, 1)
    shared = v.factor(eg)
    v.multiply(hf, shared, tz)
    v.multiply(fh, shared, xy)


def double(v: Vectors) -> None:
    xy, tz = duos("a", 1, 1)
    yx, sz = Duo(1), v.parked(2)
    for i in PAIRS:
        first = v.get(xy, i)
        v.put(yx, i, swapped := v.swap(first))
        v.put(sz, i, v.blend(v.add(first, swapped), v.get(tz, i)))
    yx, sz = v.multiply(yx, yx, v.parked(1)), v.multiply(sz, sz)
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
    v.multiply(hf, shared, tz)
    v.multiply(fh, shared, xy)


def _sum_and_difference(v: Vectors, a: Duo, b: Duo, total: Duo, difference: Duo) -> None:
    for i in PAIRS:
        left, right = v.get(a, i), v.get(b, i)
        v.put(total, i, v.add(left, right))
        v.put(difference, i, v.subtract(i, left, right))


def add_two(v: Vectors) -> None:
    x, y, t, z = duos("a", 1, 1, 1, 1)
    halved_sum, halved_difference, product = duos("b", 1, 1, 2)
    sums, differences = v.parked(2), Duo(3)
    _sum_and_difference(v, y, x, sums, differences)
    a = v.multiply(halved_difference, differences, v.parked(1) if isinstance(v, Arm32) else None)
    b = v.multiply(halved_sum, sums)
    e, h = v.parked(3), v.parked(2)
    _sum_and_difference(v, b, a, h, e)
    c = v.multiply(t, product)
    f, g = Duo(3), v.parked(2)
    _sum_and_difference(v, z, c, g, f)
    x, y, t, z = duos("r", 1, 1, 1, 1)
    shared = v.factor(f)
    v.multiply(e, shared, x)
    v.multiply(g, shared, z)
    shared = v.factor(h)
    v.multiply(e, shared, t)
    v.multiply(g, shared, y)


def _ladder_mix(v: Vectors, cross: Duo, sum_first: bool) -> Duo:
    """From [da, cb], their sum and their difference. The sign of that is lost in its square."""
    mixed = Duo(3)
    for i in PAIRS:
        pair = v.get(cross, i)
        difference = v.add_across(v.negate(i, pair), pair)
        both = (difference, v.add_across(pair, pair))
        v.put(mixed, i, v.firsts(*both[:: -1 if sum_first else 1]))
    return mixed


def _ladder_beside_integers(v: AArch64) -> None:
    """The integer unit has three of the doubling's four products, and its constant."""
    n = Integers(v)
    x, z, u = duos("a", 1, 1, 1)
    new_x, new_z = duos("r", 1, 1)
    indices = v.argument()
    sums, swapped, a, b = Duo(2), Duo(3), [], []
    for i in PAIRS:
        left, right = v.get(x, i), v.get(z, i)
        v.put(sums, i, total := v.add(left, right))
        a.append(v.pick(total, indices))
        difference = v.subtract(i, left, right)
        b.append(v.pick(difference, indices))
        v.put(swapped, i, v.swap(difference))
    first = n.factor_from(a, 2)
    aa = n.multiply(first, first)
    cross = v.multiply(sums, swapped)
    second = n.factor_from(b, 3)
    bb = n.multiply(second, second)
    mixed = _ladder_mix(v, cross, sum_first=False)
    squares = v.multiply(mixed, mixed)  # [z3 / u, x3]
    v.copy(new_x, squares)

    left_limbs: dict[int, Value] = {}
    f: dict[int, Value] = {}

    def scale(group: field.Sequence[int]) -> dict[int, Value]:
        columns = {}
        for i in group:
            e = n.subtract(i, aa[i], bb[i])
            left_limbs[i] = v.with_first(v.repeat_first(squares, i), e)
            columns[i] = n.multiply_add(bb[i], Limb(e), Limb(n.constant(A24)))
        return columns

    right_limbs: dict[int, Value] = {}

    def sink(pair: int, columns: field.Sequence[Value], unmasked: field.Sequence[bool]) -> None:
        n.sink(f)(pair, columns, unmasked)
        for i in (2 * pair, 2 * pair + 1):
            right_limbs[i] = v.with_first(v.limb(u, i), f[i])

    field.reduce(n, Plan([(9,), *((i,) for i in range(9))], (9, *range(9))), scale, sink, True)
    v.multiply(
        field.factor(left_limbs.__getitem__, v.scaled, 3),
        field.factor(right_limbs.__getitem__, v.scaled, 1),
        new_z,
    )
    for i, limb in n.multiply(n.factor(aa, 1), n.factor(bb, 1)).items():
        v.store(limb, new_x.place(8 * i, 4))


def _ladder_in_vectors(v: Arm32) -> None:
    x, z, u = duos("a", 1, 1, 1)
    mask = v.broadcast_argument()
    sums, swapped, chosen = v.parked(2), v.parked(3), Duo(3)
    for i in PAIRS:
        left, right = v.get(x, i), v.get(z, i)
        v.put(sums, i, total := v.add(left, right))
        difference = v.subtract(i, left, right)
        v.put(swapped, i, v.swap(difference))
        v.put(chosen, i, v.select(v.firsts(total, difference), v.seconds(total, difference), mask))
    squares = v.multiply(chosen, chosen)  # [aa, bb]
    left_factor, right_factor = v.parked(3), Duo(1)

    def scale(group: field.Sequence[int]) -> dict[int, Value]:
        """[bb, bb + A24 e]"""
        i = group[0] // 2
        pair = v.get(squares, i)
        both = v.blend(pair, v.subtract(i, v.swap(pair), pair))  # [aa, e]
        v.put(left_factor, i, both)
        bb = v.seconds(pair, pair)
        weights = v.constant((1, 1, 0, A24))
        return {
            k: v.multiply_add(
                v.multiply_add(None, Limb(bb, k % 2), Limb(weights)), Limb(both, k % 2), Limb(weights, 1)
            )
            for k in group
        }

    field.reduce(v, v.square_plan, scale, lambda *pair: v.put_columns(right_factor, *pair), True)
    doubled = v.multiply(left_factor, right_factor, v.parked(1))  # [x2, z2]
    mixed = _ladder_mix(v, v.multiply(sums, swapped), sum_first=True)
    summed = v.multiply(u, v.multiply(mixed, mixed))  # [x3, z3]
    new_x, new_z = duos("r", 1, 1)
    for i in PAIRS:
        first, second = v.get(doubled, i), v.get(summed, i)
        v.put(new_z, i, v.seconds(first, second))
        v.put(new_x, i, v.firsts(first, second))


def ladder_step(v: Vectors) -> None:
    if isinstance(v, AArch64):
        _ladder_beside_integers(v)
    elif isinstance(v, Arm32):
        _ladder_in_vectors(v)


KERNELS: tuple[Callable[[Vectors], None], ...] = (
    multiply,
    square,
    to_addend,
    add,
    double,
    add_two,
    ladder_step,
)
