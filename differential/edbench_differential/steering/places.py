"""A place is a value inside a call, with a way to solve for the inputs that give it a pattern."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from random import Random
from typing import NamedTuple, TypeVar

from edbench_differential.oracle.curve import L, Point
from edbench_differential.steering.patterns import Pattern, Shape, ones

T = TypeVar("T")
Solver = Callable[[Pattern, Random], T | None]


class Source(Enum):
    """What a place's value follows from, and so who can choose it when the hash is real."""

    KEY = auto()
    R = auto()
    S = auto()
    CHALLENGE = auto()
    PEER = auto()
    SECRET = auto()


@dataclass
class Draft:
    """The free values of one call. They start as the real hash or chance gives them."""

    secret: int = 0
    nonce_digest: int | None = None
    challenge_digest: int | None = None
    s: int = 0
    key: Point | None = None
    r: Point | None = None
    peer: int = 0

    @property
    def nonce(self) -> int:
        return (self.nonce_digest or 0) % L


@dataclass(frozen=True)
class Place:
    name: str  # "ones in bits 0 to 63 of" comes before it
    source: Source
    bits: int
    shape: Shape
    solve: Callable[[Draft, Pattern, Random], bool]  # it may fail, and succeed on another try
    weight: float = 1
    tries: int = 12
    reach: int = -1  # the bits that it can set
    # Aims that this one leaves intact, and that are worth putting before it. A solver never adds
    # a pattern of its own, since a finding could not name it.
    companions: tuple["Aim", ...] = ()
    # If its solutions come from a table: what they all share, which may be what a fault needs.
    shared: "Aim | None" = None

    def aim(self, rng: Random) -> "Aim":
        return Aim(self, self.shape(rng, self.bits).within(self.reach & ones(0, self.bits)))


def setting(field: str, solver: Solver[T]) -> Callable[[Draft, Pattern, Random], bool]:
    def solve(draft: Draft, pattern: Pattern, rng: Random) -> bool:
        found = solver(pattern, rng)
        if found is not None:
            setattr(draft, field, found)
        return found is not None

    return solve


class Aim(NamedTuple):
    place: Place
    pattern: Pattern

    def take(self, draft: Draft, rng: Random) -> bool:
        place, pattern = self
        tries = place.tries if pattern.size < place.bits else 2
        return pattern.mask != 0 and any(place.solve(draft, pattern, rng) for _ in range(tries))

    def describe(self) -> str:
        return f"{self.pattern.describe()} of {self.place.name}"


def choose(places: tuple[Place, ...], rng: Random) -> tuple[Aim, ...]:
    (place,) = rng.choices(places, [place.weight for place in places])
    if place.companions and rng.random() < 1 / 3:
        return rng.choice(place.companions), place.aim(rng)
    return (place.aim(rng),)
