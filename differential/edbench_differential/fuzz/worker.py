"""One process of a campaign: makes its share of the chunks, and runs them on every lane."""

import itertools
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import NamedTuple

from edbench_differential.fuzz.finding import Finding, SavedCall
from edbench_differential.fuzz.lanes import Lane
from edbench_differential.fuzz.minimise import cause, minimise, sentence
from edbench_differential.fuzz.schedule import CYCLE, OPENING, make_chunk
from edbench_differential.fuzz.steered import make_steered_chunk
from edbench_differential.fuzz.steps import Step, judge
from edbench_differential.oracle.judge import Judgement
from edbench_harness.session.subject import Subject
from edbench_harness.sites.process import Runner
from edbench_harness.spec.operations import CONTEXT_CALLS, FUZZED
from edbench_harness.spec.protocol import Reply, Request, Status

# A lane skips chunks while it has had more time than this, as a multiple of the fastest lane's.
_SHARE = 1.1
_SANITIZED_SHARE = 0.15
_SANITIZED_PLACED_SHARE = 0.4
# In the opening, sanitized lanes take every chunk of placed calls until this much time is shared.
_OPENING_SECONDS = 6
_STEERED_SHARE = 0.45  # of a timed run, with the time that it takes to solve for the cases
_CHUNKS_FOR_ONE_STEERED = 12  # in a run of so many cycles
# An operation that keeps failing has shown enough, and every failure costs a call of the model.
_MOST_FINDINGS = 4
_MOST_FAILURES = 100


class Found(NamedTuple):
    lane: int
    cause: tuple[str, ...]
    finding: Finding


class Tally(NamedTuple):
    cases: int
    calls: dict[int, Counter[str]]  # by lane, then operation
    ends_chunk: bool = False
    kind: str = ""  # of the chunk, if it is one of the opening


class Assumed(NamedTuple):
    lane: int
    text: str


Report = Found | Tally | Assumed | str  # text is a warning


class _Suspect(NamedTuple):
    """A failure that the model has yet to confirm."""

    earlier: list[Step]
    step: Step
    reply: Reply


@dataclass
class _Track:
    index: int
    lane: Lane
    runner: Runner
    seconds: float = 0
    causes: set[tuple[str, ...]] = field(default_factory=set)
    failures: Counter[str] = field(default_factory=Counter)  # by operation
    hung: set[str] = field(default_factory=set)
    assuming: set[str] = field(default_factory=set)  # operations that fail on degenerate values
    previous: list[Step] = field(default_factory=list)

    def has_retired(self, op: str) -> bool:
        findings = sum(cause[0] == op for cause in self.causes)
        return op in self.hung or findings >= _MOST_FINDINGS or self.failures[op] >= _MOST_FAILURES

    @property
    def retired(self) -> bool:
        ops = self.lane.steered_ops or FUZZED.keys() & self.runner.handshake.capabilities
        return all(map(self.has_retired, ops))

    def takes(self, step: Step) -> bool:
        excused = step.degenerate and step.op in self.assuming
        offered = step.capability in self.runner.handshake.capabilities
        return offered and not excused and self.lane.allows(step)

    def is_due(self, fastest: float, placed: bool) -> bool:
        if not self.lane.sanitized:
            return self.seconds <= fastest * _SHARE
        return self.seconds <= fastest * (_SANITIZED_PLACED_SHARE if placed else _SANITIZED_SHARE)


class Worker:
    def __init__(self, lanes: Sequence[Lane], stand_in: Subject, seed: int) -> None:
        self._lanes = lanes
        self._stand_in = stand_in
        self._seed = seed
        self._chunk = 0
        self._steered_seconds = 0.0
        self._disputed: dict[Request, Step] = {}

    def run(
        self,
        numbers: Iterator[int],
        deadline: float | None,
        opening: Mapping[int, str] | None = None,
    ) -> Iterator[Report]:
        """With no deadline, no lane skips a chunk, and so the whole run is repeatable. No plain
        lane skips one of the `opening`, even after the deadline."""

        def is_late() -> bool:
            return deadline is not None and time.monotonic() > deadline

        with ExitStack() as stack:
            stand_in = stack.enter_context(self._stand_in.start())
            tracks = [
                _Track(index, lane, stack.enter_context(lane.subject.start()))
                for index, lane in enumerate(self._lanes)
            ]
            steered = [track for track in tracks if track.lane.steered_ops]
            tracks = [track for track in tracks if not track.lane.steered_ops]
            started = time.monotonic()
            for self._chunk in numbers:
                kind = (opening or {}).get(self._chunk, "")
                plain = [t for t in tracks if not t.lane.sanitized and not t.retired]
                if not plain or (is_late() and not kind):
                    return
                steps = make_chunk(stand_in, self._seed, self._chunk)
                # If the stand-in was wrong, a lane with the same fault agreed with it.
                steps, self._disputed = [*self._disputed.values(), *steps], {}
                placed = any(step.layout for step in steps)
                fastest = min(track.seconds for track in plain)
                allowance = _OPENING_SECONDS / len(tracks) if placed else 0.1
                uncounted = len(steps)
                for track in sorted(tracks, key=lambda track: track.seconds):
                    early = bool(kind) and track.seconds < allowance
                    due = not is_late() and (early or track.is_due(fastest, placed))
                    owed = deadline is None or (bool(kind) and not track.lane.sanitized)
                    if (due or owed) and not track.retired:
                        uncounted = yield from self._run_on(track, steps, uncounted, kind)
                yield from self._steer(steered, started if deadline else None, is_late, kind)
                yield Tally(0, {}, ends_chunk=True, kind=kind)

    def _steer(
        self, tracks: list[_Track], started: float | None, is_late: Callable[[], bool], kind: str
    ) -> Iterator[Report]:
        """As many steered chunks as are due after this ordinary one. With no start, by count."""
        opens_cycle = self._chunk % len(CYCLE) == OPENING[0]
        for part in itertools.count():
            now = time.monotonic()
            if started is None:
                is_its_turn = opens_cycle or self._chunk % _CHUNKS_FOR_ONE_STEERED == 0
                owed = due = is_its_turn and not part
            else:
                owed = not part and opens_cycle and bool(kind)
                due = self._steered_seconds < (now - started) * _STEERED_SHARE and not is_late()
            tracks = [track for track in tracks if not track.retired]
            if not tracks or not (owed or due):
                return
            fastest = min(track.seconds for track in tracks)
            takers = [track for track in tracks if owed or track.is_due(fastest, placed=False)]
            ops = {op for t in takers for op in t.lane.steered_ops if not t.has_retired(op)}
            name = f"{self._seed}/{self._chunk}/{part}"
            steps = make_steered_chunk(name, ops, with_degenerate=opens_cycle and not part)
            uncounted = sum(step.op in ops for step in steps)
            for track in takers:
                uncounted = yield from self._run_on(track, steps, uncounted)
            self._steered_seconds += time.monotonic() - now

    def _run_on(
        self, track: _Track, steps: list[Step], uncounted: int, kind: str = ""
    ) -> Generator[Report, None, int]:
        """Returns how many of the chunk's cases no lane has counted yet."""
        calls, suspects = self._run_chunk(track, steps)
        # First, so that a run that is interrupted at a finding has its counts.
        yield Tally(uncounted if calls else 0, {track.index: calls}, kind=kind)
        yield from self._confirm(track, suspects)
        return 0 if calls else uncounted

    def _run_chunk(self, track: _Track, chunk: list[Step]) -> tuple[Counter[str], list[_Suspect]]:
        ops = {op for op in FUZZED if not track.has_retired(op)}
        steps = [step for step in chunk if step.op in ops and track.takes(step)]
        calls: Counter[str] = Counter()
        suspects: list[_Suspect] = []
        suspected: Counter[str] = Counter()
        while steps:
            started = time.monotonic()
            replies = track.runner.exchange([step.request for step in steps], max_failures=1)
            track.seconds += time.monotonic() - started
            unasked = []
            for position, (step, reply) in enumerate(zip(steps, replies, strict=True)):
                outcome = judge(step, reply, track.lane.standard).outcome
                if outcome != "not_applicable":
                    calls[step.op] += 1
                    calls[CONTEXT_CALLS] += step.domain is not None
                is_assumed = outcome == "deviation" and step.degenerate
                if (outcome == "failed" or is_assumed) and suspected[step.op] < _MOST_FAILURES:
                    suspected[step.op] += 1
                    suspects.append(_Suspect([*track.previous, *steps[:position]], step, reply))
                if reply.status == Status.NOT_RUN:
                    unasked.append(step)
                elif not reply.answered:
                    ops.discard(step.op)
            # After a crash or a hang, a new process gets the calls of the other operations.
            track.previous = [] if unasked else steps
            steps = [step for step in unasked if step.op in ops]
        return +calls, suspects

    def _confirm(self, track: _Track, suspects: list[_Suspect]) -> Iterator[Report]:
        for earlier, step, reply in suspects:
            if track.has_retired(step.op):
                continue
            exact = step.exact()
            judgement = judge(exact, reply, track.lane.standard)
            if judgement.outcome == "deviation" and step.degenerate:
                if step.op not in track.assuming:
                    yield Assumed(track.index, f"{FUZZED[step.op]} {judgement.text}")
                track.assuming.add(step.op)
                continue
            if judgement.outcome != "failed":
                self._disputed |= {} if step.steered else {step.request: exact}
                yield f"the model overruled an expected result: {step.what}, chunk {self._chunk}"
                continue
            track.failures[step.op] += 1
            if cause(exact, judgement) not in track.causes:
                yield self._investigate(track, earlier, exact, judgement)

    def _investigate(
        self, track: _Track, earlier: list[Step], step: Step, judgement: Judgement
    ) -> Report:
        lane = track.lane
        reproducer = minimise(lane.subject, lane.standard, earlier, step, judgement)
        if judgement.kind == "hang" and not reproducer.reproduced:
            return f"{lane.subject.name} stalled once, and not again; the machine may be overloaded"
        track.causes.add(cause(step, judgement))
        if judgement.kind == "hang":
            track.hung.add(step.op)
        finding = Finding(
            kind=judgement.kind,
            sentence=sentence(reproducer, lane.backend),
            name=lane.subject.implementation.name,
            impl=lane.impl_word,
            arch=lane.subject.target.word,
            backend=lane.backend,
            cc=lane.selection.cc,
            cflags=lane.selection.cflags,
            **lane.standard._asdict(),
            seed=self._seed,
            chunk=self._chunk,
            reproduced=reproducer.reproduced,
            repeats=reproducer.repeats,
            calls=list(map(SavedCall.of, reproducer.steps)),
        )
        return Found(track.index, cause(step, judgement), finding)
