"""Straight-line code on values that are each set once, and its way into registers."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from .pipeline import Timing

VECTOR, INTEGER = "vector", "integer"
SCRATCH, CONSTANTS = "scratch", "constants"
SLOT_BYTES = 16


@dataclass(eq=False)
class Value:
    file: str
    size: int  # the bytes that matter


class Place(NamedTuple):
    base: str
    offset: int
    size: int

    def overlaps(self, other: "Place") -> bool:
        """An output may be the same array as an operand."""
        is_private = {self.base, other.base} & {SCRATCH, CONSTANTS}
        return (self.base == other.base or not is_private) and (
            -self.size < self.offset - other.offset < other.size
        )


@dataclass(frozen=True, eq=False)
class Step:
    text: str  # {0} is the result, and the sources follow
    timing: Timing
    result: Value | None
    sources: tuple[Value, ...] = ()
    tied: bool = False  # the result takes the register of the first source
    place: Place | None = None  # which it loads or, if it has no result, stores


class Moves(NamedTuple):
    """How to make the steps that the passes below insert."""

    load: Callable[[Value, Place], Step]
    store: Callable[[Value, Place], Step]
    copy: Callable[[Value, Value], Step]


def uses_of(steps: Sequence[Step]) -> dict[Value, list[int]]:
    uses: dict[Value, list[int]] = defaultdict(list)
    for index, step in enumerate(steps):
        for source in dict.fromkeys(step.sources):
            uses[source].append(index)
    return uses


def with_copies(steps: Sequence[Step], moves: Moves) -> Iterator[Step]:
    """Copies each source that is overwritten while it is still needed."""
    uses = uses_of(steps)
    for index, step in enumerate(steps):
        if step.tied and uses[step.sources[0]][-1] > index:
            copy = replace(step.sources[0])
            yield moves.copy(copy, step.sources[0])
            yield replace(step, sources=(copy, *step.sources[1:]))
        else:
            yield step


class Spiller:
    """Keeps the live values within a limit, by giving up the one whose next use is furthest away
    (Belady, 1966). A constant, or a load of what has not changed, is repeated and not stored."""

    def __init__(self, steps: Sequence[Step], limits: Mapping[str, int], moves: Moves) -> None:
        self.steps, self.limits, self.moves = steps, limits, moves
        self.uses = uses_of(steps)
        self.held: dict[Value, Value] = {}  # what stands for each value that is in a register
        self.recipes: dict[Value, Step] = {}
        self.slots: dict[Value, int] = {}
        self.output: list[Step] = []
        places = (step.place for step in steps if step.place and step.place.base == SCRATCH)
        self.first_slot = max((place.offset // SLOT_BYTES + 1 for place in places), default=0)

    def run(self) -> list[Step]:
        for index, step in enumerate(self.steps):
            for source in step.sources:
                if source not in self.held:
                    self._make_room(source.file, index, step.sources)
                    self.held[source] = replace(source)
                    self.output.append(replace(self.recipes[source], result=self.held[source]))
            sources = tuple(self.held[source] for source in step.sources)
            for source in dict.fromkeys(step.sources):
                if self.uses[source][-1] == index:
                    del self.held[source]
                    self.slots.pop(source, None)
            if step.result:
                self._make_room(step.result.file, index, step.sources)
                self.held[step.result] = step.result
                if not sources and self._stays_valid(step, index, self.uses[step.result][-1]):
                    self.recipes[step.result] = step
            self.output.append(replace(step, sources=sources))
        return self.output

    def _stays_valid(self, step: Step, start: int, end: int) -> bool:
        stores = (later.place for later in self.steps[start:end] if not later.result)
        return not any(step.place and place and step.place.overlaps(place) for place in stores)

    def _make_room(self, file: str, now: int, needed: Sequence[Value]) -> None:
        rivals = [value for value in self.held if value.file == file]
        if len(rivals) < self.limits[file]:
            return

        def wait(value: Value) -> int:
            uses = self.uses[value]
            return (uses[bisect_right(uses, now)] - now) * (2 if value in self.recipes else 1)

        victim = max((value for value in rivals if value not in needed), key=wait)
        if victim not in self.recipes:
            slot = next(i for i in count(self.first_slot) if i not in self.slots.values())
            self.slots[victim] = slot
            place = Place(SCRATCH, slot * SLOT_BYTES, victim.size)
            self.output.append(self.moves.store(self.held[victim], place))
            self.recipes[victim] = self.moves.load(victim, place)
        del self.held[victim]


def allocate(steps: Sequence[Step], registers: Mapping[str, Sequence[int]]) -> dict[Value, int]:
    """Takes the register that has been free for longest, so that no write waits for a read."""
    uses = uses_of(steps)
    free = {file: list(numbers) for file, numbers in registers.items()}
    taken: dict[Value, int] = {}
    for index, step in enumerate(steps):
        for source in dict.fromkeys(step.sources):
            if uses[source][-1] == index and not (step.tied and source is step.sources[0]):
                free[source.file].append(taken[source])
        if step.result:
            tied = step.tied
            taken[step.result] = taken[step.sources[0]] if tied else free[step.result.file].pop(0)
    return taken
