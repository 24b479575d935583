"""Places in the field: what decompression and the first additions compute from a point, and what
X25519's first step computes from a peer's key."""

from collections.abc import Callable
from functools import partial, reduce
from random import Random
from typing import NamedTuple, TypeVar

from edbench_differential.oracle import curve
from edbench_differential.oracle.curve import CLAMPED_BITS, SQRT_MINUS_ONE, D, L, P, Point, clamp
from edbench_differential.steering import patterns, products
from edbench_differential.steering.patterns import Pattern, Shape
from edbench_differential.steering.places import Draft, Place, Solver, Source, setting
from edbench_differential.steering.roots import (
    cube_root,
    divide,
    polynomial_root,
    product,
    square_root,
)

T = TypeVar("T")
Inverse = Callable[[int, Random], T | None]  # from a value in the field to an input that gives it


def _then(step: Inverse[int], rest: Inverse[T]) -> Inverse[T]:
    def inverse(value: int, rng: Random) -> T | None:
        earlier = step(value, rng)
        return None if earlier is None else rest(earlier, rng)

    return inverse


def _linear(scale: int, shift: int, rest: Inverse[T]) -> Inverse[T]:
    """For scale * z + shift, where `rest` is for z."""
    factor = pow(scale, -1, P)
    return lambda value, rng: rest((value - shift) * factor % P, rng)


def _point(x: int, y: int) -> Point:
    return x % P, y % P, 1, x * y % P


def _from_y(y: int, rng: Random) -> Point | None:
    return curve.decode(curve.to_bytes(y | rng.getrandbits(1) << 255))


def _from_x(x: int, rng: Random) -> Point | None:
    y = square_root(divide(1 + x * x, 1 - D * x * x), rng)
    return None if y is None else _point(x, y)


def _from_xy(xy: int, rng: Random) -> Point | None:
    """The curve's equation gives y^2 - x^2."""
    y = square_root(polynomial_root([-xy * xy, -1 - D * xy * xy, 1], rng), rng)
    x = None if y is None else divide(xy, y)
    return None if x is None or y is None else _point(x, y)


def _from_sum(sign: int, total: int, rng: Random) -> Point | None:
    """The curve's equation, with y = total - x."""
    x = polynomial_root([1 - total**2, 2 * total, D * total**2, -2 * D * total, D], rng)
    return None if x is None else _point(sign * x, total - x)


_from_yy = _then(square_root, _from_y)
_from_xx = _then(square_root, _from_x)
_from_v = _linear(D, 1, _from_yy)
_from_v3 = _then(lambda value, _: cube_root(value), _from_v)


def _from_u_times_v_to(power: int) -> Inverse[Point]:
    constant, *others = reduce(product, [[1, D]] * power, [-1, 1])
    return _then(lambda value, rng: polynomial_root([constant - value, *others], rng), _from_yy)


def _yy_for_sum_of_squares(total: int, rng: Random) -> int | None:
    return polynomial_root([-1 - total, 2 - D * total, D], rng)


class _Value(NamedTuple):
    name: str
    weight: float
    bits: int
    shape: Shape
    solver: Solver[object]


_ANY = patterns.modulo(P)
# Where few cases can be afforded, more of them are those that try the most carries.
_RIPPLING = patterns.modulo(P, ripple_share=0.5)


def _reduced(name: str, weight: float, inverse: Inverse[T], shape: Shape = _ANY) -> _Value:
    def solver(pattern: Pattern, rng: Random) -> T | None:
        value = pattern.draw(rng, 255)
        return inverse(value, rng) if value < P else None

    return _Value(name, weight, 255, shape, solver)


def _product(name: str, weight: float, constant: int, inverse: Inverse[T], plus: int = 0) -> _Value:
    def solver(pattern: Pattern, rng: Random) -> T | None:
        factor = products.factor_for(pattern, constant, P, rng, plus * constant)
        return None if factor is None else inverse(factor, rng)

    bits = (constant * (P + plus)).bit_length()
    return _Value(f"the unreduced product {name}", weight, bits, products.in_the_field, solver)


def _square(name: str, weight: float, inverse: Inverse[T]) -> _Value:
    def solver(pattern: Pattern, rng: Random) -> T | None:
        base = products.base_for(pattern, rng)
        return None if base is None or base >= P else inverse(base, rng)

    return _Value(f"the unreduced square of {name}", weight, 510, products.in_the_field, solver)


# The light ones take milliseconds to solve.
_OF_A_POINT = (
    _reduced("y", 8, _from_y),
    _reduced("x", 6, _from_x),
    _reduced("-x", 1, _linear(-1, 0, _from_x)),
    _reduced("x / sqrt(-1)", 1, _linear(-SQRT_MINUS_ONE, 0, _from_x)),
    _reduced("y^2", 5, _from_yy),
    _reduced("x^2", 2, _from_xx),
    _reduced("y^2 - 1", 2, _linear(1, -1, _from_yy)),
    _reduced("1 - y^2", 1, _linear(-1, 1, _from_yy)),
    _reduced("d y^2", 4, _linear(D, 0, _from_yy)),
    _reduced("d y^2 + 1", 2, _from_v),
    _reduced("(d y^2 + 1)^2", 0.5, _then(square_root, _from_v)),
    _reduced("(d y^2 + 1)^3", 0.5, _from_v3),
    _reduced("(d y^2 + 1)^7", 0.5, lambda v7, rng: _from_v(pow(v7, pow(7, -1, P - 1), P), rng)),
    _reduced("(y^2 - 1)(d y^2 + 1)", 0.5, _from_u_times_v_to(1)),
    _reduced("(y^2 - 1)(d y^2 + 1)^3", 0.1, _from_u_times_v_to(3)),
    _reduced("(y^2 - 1)(d y^2 + 1)^7", 0.04, _from_u_times_v_to(7)),
    _reduced("x y", 1, _from_xy),
    _reduced("2 x y", 0.5, _linear(2, 0, _from_xy)),
    _reduced("2 d x y", 0.5, _linear(2 * D, 0, _from_xy)),
    _reduced("y + x", 1, partial(_from_sum, 1), _RIPPLING),
    _reduced("y - x", 1, partial(_from_sum, -1), _RIPPLING),
    _reduced("y^2 + x^2", 0.5, _then(_yy_for_sum_of_squares, _from_yy)),
    _reduced("y^2 - x^2", 0.5, _linear(D, 1, _then(square_root, _from_xy))),
    _product("of d and y^2", 10, D, _from_yy),
    # Code with 256 bits to a value may hold it so.
    _product("of d and y^2 + p", 3, D, _from_yy, plus=P),
    _product(
        "of sqrt(-1) and x / sqrt(-1)", 2, SQRT_MINUS_ONE, _linear(-SQRT_MINUS_ONE, 0, _from_x)
    ),
    _product("of 2 d and x y", 1, 2 * D % P, _from_xy),
    _square("y", 8, _from_y),
    _square("x", 2, _from_x),
    _square("d y^2 + 1", 1, _from_v),
)


def _places(
    values: tuple[_Value, ...], owner: str, source: Source, field: str
) -> tuple[Place, ...]:
    return tuple(
        Place(f"{name}{owner}", source, bits, shape, setting(field, solver), weight)
        for name, weight, bits, shape, solver in values
    )


OF_THE_KEY = _places(_OF_A_POINT, ", for the key", Source.KEY, "key")
OF_R = _places(_OF_A_POINT, ", for R", Source.R, "r")
ENCODED_RESULT = OF_R[:2]  # of a verifier that computes R and compares its bytes


def _from_u(u: int, _: Random) -> int:
    return u


_from_u_plus, _from_u_minus = _linear(1, 1, _from_u), _linear(1, -1, _from_u)
_OF_A_PEER = (
    _reduced("u", 4, _from_u),
    _reduced("u + 1", 1, _from_u_plus),
    _reduced("u - 1", 1, _from_u_minus),
    _reduced("4 u", 1, _linear(4, 0, _from_u)),
    _reduced("4 u * 121665", 1, _linear(4 * 121665, 0, _from_u)),
    _reduced("4 u * 121666", 1, _linear(4 * 121666, 0, _from_u)),
    _reduced("(u + 1)^2", 2, _then(square_root, _from_u_plus)),
    _reduced("(u - 1)^2", 1, _then(square_root, _from_u_minus)),
    _reduced("(u^2 - 1)^2", 2, _then(square_root, _linear(1, -1, _then(square_root, _from_u)))),
    _square("u + 1", 2, _from_u_plus),
    _square("u - 1", 1, _from_u_minus),
)


def _solve_shared_secret(draft: Draft, pattern: Pattern, rng: Random) -> bool:
    """A result has order L. Its u is then a square, which is the quicker test."""
    u = pattern.draw(rng, 255)
    y = divide(u - 1, u + 1) if 0 < u < P and pow(u, (P - 1) // 2, P) == 1 else None
    result = None if y is None else _from_y(y, rng)
    if result is None or not curve.is_identity(curve.multiply(L, result)):
        return False
    _, y, z, _ = curve.multiply(pow(draft.secret, -1, L), result)
    draft.peer = divide(z + y, z - y) or 0
    return True


OF_AN_EXCHANGE = (
    *_places(_OF_A_PEER, ", for the peer's key u", Source.PEER, "peer"),
    Place("the shared secret", Source.SECRET, 255, _ANY, _solve_shared_secret, 2, 40),
)
EXCHANGE_SECRET = Place(
    "the secret scalar",
    Source.SECRET,
    255,
    patterns.in_digits,
    setting("secret", lambda pattern, rng: clamp(pattern.draw(rng, 255))),
    reach=CLAMPED_BITS,
)
