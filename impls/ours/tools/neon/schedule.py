"""List scheduling: a step may move up to fill a gap, as long as the registers still suffice."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate

from .pipeline import STORE_TO_LOAD, Timing, delay, pairs
from .program import INTEGER, VECTOR, Step, uses_of

REACH = 48  # how many cycles before its turn a step may go


def dependencies(steps: Sequence[Step]) -> list[dict[int, int]]:
    """For each step, the earlier ones that it must follow, and by how many cycles."""
    uses = uses_of(steps)
    makers = {step.result: index for index, step in enumerate(steps)}
    transfers = [(index, step.place) for index, step in enumerate(steps) if step.place]
    found: list[dict[int, int]] = []
    for index, step in enumerate(steps):
        after = dict.fromkeys(uses[step.sources[0]][:-1] if step.tied else (), 0)
        for position, source in enumerate(step.sources):
            maker = makers[source]
            wait = delay(steps[maker].timing, step.timing, position)
            after[maker] = max(after.get(maker, 0), wait)
        for other, place in transfers if step.place else ():
            stored = not steps[other].result
            if (
                other < index
                and (stored or not step.result)
                and place.overlaps(step.place or place)
            ):
                after.setdefault(other, STORE_TO_LOAD if stored and step.result else 0)
        found.append(after)
    return found


def deadlines(steps: Sequence[Step], after: Sequence[Mapping[int, int]]) -> list[float]:
    """When each is due, if the vector steps and the integer steps each ran in the order given."""
    clocks = {VECTOR: 0.0, INTEGER: 0.0}
    due = []
    for step in steps:
        file = (step.result or step.sources[0]).file
        clocks[file] += step.timing.cycles
        due.append(clocks[file])
    for index in reversed(range(len(steps))):
        for earlier, wait in after[index].items():
            due[earlier] = min(due[earlier], due[index] - wait - 0.01)
    return due


class Pressure:
    """How many registers of a file are live after each waiting step, if they keep their order."""

    def __init__(self, steps: Sequence[Step], file: str, limit: int) -> None:
        self.steps, self.file, self.limit = steps, file, limit
        self.uses = {value: at for value, at in uses_of(steps).items() if value.file == file}
        changes = [self._makes(step) for step in steps]
        for at in self.uses.values():
            changes[at[-1]] -= 1
        self.live = list(accumulate(changes))
        self.now = 0

    def _makes(self, step: Step) -> int:
        return int(step.result is not None and step.result.file == self.file)

    def _growth(self, index: int) -> int:
        step = self.steps[index]
        return self._makes(step) - sum(self.uses.get(each) == [index] for each in set(step.sources))

    def allows(self, index: int, oldest: int) -> bool:
        return self._growth(index) <= 0 or max([self.now, *self.live[oldest:index]]) < self.limit

    def issue(self, index: int, oldest: int) -> None:
        self.now += self._growth(index)
        self._add(oldest, index, self._makes(self.steps[index]))
        for source in set(self.steps[index].sources) & self.uses.keys():
            self.uses[source].remove(index)
            self._add(max([oldest, *self.uses[source]]), index, -1)
        self.live[index] = -len(self.steps)

    def _add(self, start: int, end: int, change: int) -> None:
        self.live[start:end] = [live + change for live in self.live[start:end]]


class Scheduler:
    def __init__(self, steps: Sequence[Step], limits: Mapping[str, int]) -> None:
        self.steps = steps
        self.after = dependencies(steps)
        self.due = deadlines(steps, self.after)
        self.followers: list[list[int]] = [[] for _ in steps]
        for index, earlier in enumerate(self.after):
            for each in earlier:
                self.followers[each].append(index)
        self.pressures = {file: Pressure(steps, file, limit) for file, limit in limits.items()}
        self.queue: list[int] = []
        self.issued: dict[int, int] = {}  # and in which cycle
        self.unblocked = {index: 0 for index, earlier in enumerate(self.after) if not earlier}
        self.oldest = self.cycle = 0

    def run(self) -> list[Step]:
        while self.unblocked:
            queue = sorted(self.unblocked, key=self.due.__getitem__)
            horizon = next(self.due[index] for index in queue if self._fits(index)) + REACH
            self.queue = [index for index in queue if self.due[index] <= horizon]
            if (first := self._first()) is not None:
                timing = self.steps[first].timing
                self._issue(first)
                self.queue.remove(first)
                self.cycle += timing.cycles - 1
                if (second := next(self._ready(partial(pairs, timing)), None)) is not None:
                    self._issue(second)
            self.cycle += 1
        return [self.steps[index] for index in self.issued]

    def _fits(self, index: int) -> bool:
        result = self.steps[index].result
        return not result or self.pressures[result.file].allows(index, self.oldest)

    def _ready(self, wanted: Callable[[Timing], bool] = lambda _: True) -> Iterator[int]:
        """The most urgent first."""
        for index in self.queue:
            on_time = self.unblocked[index] <= self.cycle
            if on_time and wanted(self.steps[index].timing) and self._fits(index):
                yield index

    def _first(self) -> int | None:
        """The most urgent step, or a partner that has to go before it."""
        urgent = next(self._ready(), None)
        if urgent is None or self.steps[urgent].timing.unit == "vector memory":
            return urgent
        timing = self.steps[urgent].timing
        partner = next((i for i in self._ready(partial(pairs, second=timing)) if i != urgent), None)
        return partner if partner is not None and self.steps[partner].timing.leads else urgent

    def _issue(self, index: int) -> None:
        for pressure in self.pressures.values():
            pressure.issue(index, self.oldest)
        self.issued[index] = self.cycle
        del self.unblocked[index]
        while self.oldest in self.issued:
            self.oldest += 1
        for follower in self.followers[index]:
            earlier = self.after[follower]
            if all(each in self.issued for each in earlier):
                self.unblocked[follower] = max(self.issued[i] + wait for i, wait in earlier.items())
