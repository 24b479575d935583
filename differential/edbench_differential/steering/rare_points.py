"""Scalars whose multiple of B has a long run of equal bits in its encoding.

To solve for one would be to take a logarithm, so tools/rare_points.c searched for them."""

from functools import cache
from pathlib import Path
from random import Random

from edbench_differential.oracle import curve
from edbench_differential.oracle.curve import L
from edbench_differential.steering.patterns import Pattern, ones
from edbench_differential.steering.places import Aim, Place, Solver, Source, setting
from edbench_differential.steering.scalar_places import OF_THE_NONCE, OF_THE_SECRET, digest_of


@cache
def table() -> dict[int, Pattern]:
    """Each clamped scalar, with its point's encoding and the run in that."""
    found = {}
    for line in Path(__file__).with_suffix(".txt").read_text().splitlines():
        scalar, low, high = (int(word, 0) for word in line.split())
        encoded = curve.to_int(curve.encode(curve.multiply_base(scalar)))
        found[scalar] = Pattern(encoded, ones(low, high))
    return found


def _shape(rng: Random, _: int) -> Pattern:
    return rng.choice(list(table().values()))


def _scalar(pattern: Pattern, _: Random) -> int | None:
    return next((scalar for scalar, row in table().items() if pattern.fits(row.value)), None)


def _digest(pattern: Pattern, rng: Random) -> int | None:
    scalar = _scalar(pattern, rng)
    return scalar and digest_of(scalar % L, rng)


def _searched(name: str, field: str, solver: Solver[int], weight: float, shared: Aim) -> Place:
    return Place(name, Source.SECRET, 255, _shape, setting(field, solver), weight, 1, shared=shared)


# The search began at 2^254.
_HIGH_SECRET = Aim(OF_THE_SECRET[0], Pattern(2**254, ones(64, 254)))
_HIGH_NONCE = Aim(OF_THE_NONCE[0], Pattern(2**254 % L, ones(64, 252)))
PUBLIC_KEY = _searched("the public key", "secret", _scalar, 4, _HIGH_SECRET)
R = _searched("R", "nonce_digest", _digest, 2, _HIGH_NONCE)
