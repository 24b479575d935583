"""`edbench fuzz`: one worker for each core, and the bookkeeping of what they find."""

import contextlib
import itertools
import multiprocessing
import time
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import cast

from edbench_differential.check.examination import known_fault
from edbench_differential.fuzz.lanes import Lane, choose_stand_in
from edbench_differential.fuzz.schedule import CYCLE, KINDS, Shard
from edbench_differential.fuzz.worker import Assumed, Found, Report, Tally, Worker
from edbench_harness.base import interrupts, lifetime
from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.jobs import usable_cores
from edbench_harness.base.progress import Progress
from edbench_harness.results import Entry, FuzzFinding, FuzzSummary
from edbench_harness.spec.operations import CONTEXT_CALLS

# Once every implementation has failed, the run ends after this long with no new finding.
GRACE_SECONDS = 5


@dataclass(frozen=True)
class Settings:
    seed: int
    findings: Path
    seconds: float = 60
    cycles: int | None = None  # a fixed amount of work, in place of the time
    shard: Shard = Shard()  # noqa: RUF009 (a tuple)
    jobs: int | None = None


@dataclass
class Totals:
    cases: int = 0
    seconds: float = 0
    jobs: int = 1
    interrupted: bool = False


def _work(reports: Iterator[Report], pipe: Connection) -> None:
    lifetime.die_with_parent()
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError):
        try:
            interrupts.release()
            for report in reports:
                pipe.send(report)
            pipe.send(None)
        except EdbenchError as error:
            pipe.send(error)
        finally:
            interrupts.ignore()


def _reports(worker: Worker, settings: Settings, jobs: int) -> Generator[Report, None, None]:
    """Forked, so that the workers inherit the lanes and the model's tables."""
    context = multiprocessing.get_context("fork")
    deadline = None if settings.cycles else time.monotonic() + settings.seconds
    stop = settings.cycles and settings.cycles * len(CYCLE)
    pipes, processes = [], []
    try:
        for job in range(jobs):
            numbers = itertools.islice(settings.shard.chunk_numbers(), job, stop, jobs)
            receiver, sender = context.Pipe(duplex=False)
            reports = worker.run(numbers, deadline, settings.shard.opening)
            process = context.Process(target=_work, args=(reports, sender))
            interrupts.hold()
            try:
                process.start()
                processes.append(process)
            finally:
                interrupts.release()
            sender.close()
            pipes.append(receiver)
        while pipes:
            for pipe in cast(list[Connection], wait(pipes)):
                try:
                    message = pipe.recv()
                except EOFError:
                    raise EdbenchError("a fuzzing process died, so the run is incomplete") from None
                if isinstance(message, EdbenchError):
                    raise message
                if message is None:
                    pipes.remove(pipe)
                else:
                    yield message
    finally:
        for process in processes:
            process.terminate()
            process.join()


class _Ledger:
    """Puts the workers' reports into the entries. Every lane counts towards its plain one."""

    def __init__(self, lanes: Sequence[Lane], settings: Settings) -> None:
        self._lanes = lanes
        self._folder = settings.findings
        self._started = time.monotonic()
        self._seen: set[tuple[object, ...]] = set()
        self.last_news = self._started
        plain: dict[str, Entry] = {}
        for lane in lanes:
            if lane.is_plain:
                declared = lane.subject.implementation.manifest.rules is not None
                lane.subject.entry.fuzz = FuzzSummary(
                    seed=settings.seed,
                    rules=lane.standard.rules,
                    rules_inferred=not declared,
                    kinds_not_run=list(KINDS),
                )
                if not lane.subject.site.static:
                    plain.setdefault(lane.subject.name, lane.subject.entry)
        self._entries = [
            plain[la.subject.name] if la.sanitized else la.subject.entry for la in lanes
        ]

    @property
    def all_have_failed(self) -> bool:
        return all(entry.status == "failed" for entry in self._entries)

    def _summary(self, lane: int) -> FuzzSummary:
        summary = self._entries[lane].fuzz
        assert summary
        return summary

    def count(self, tally: Tally) -> None:
        for lane, calls in tally.calls.items():
            summary = self._summary(lane)
            if self._lanes[lane].sanitized:
                summary.sanitized_calls += calls.total() - calls[CONTEXT_CALLS]
                continue
            if self._lanes[lane].steered_ops:
                self._count_steered(lane, calls)
                continue
            if tally.kind in summary.kinds_not_run:
                summary.kinds_not_run.remove(tally.kind)
            for op, number in calls.items():
                summary.calls[op] = summary.calls.get(op, 0) + number

    def _count_steered(self, lane: int, calls: Counter[str]) -> None:
        summary, backend = self._summary(lane), self._lanes[lane].backend
        summary.steered_calls = dict(calls + Counter(summary.steered_calls))
        if calls and backend and backend not in summary.steered_backends:
            summary.steered_backends.append(backend)

    def note_assumption(self, assumed: Assumed) -> None:
        known = self._summary(assumed.lane).assumptions
        known += [] if assumed.text in known else [assumed.text]

    def note(self, found: Found) -> str | None:
        entry, finding = self._entries[found.lane], found.finding
        manifest = self._lanes[found.lane].subject.implementation.manifest
        known = known_fault(manifest, finding.kind, "fuzz", finding.sentence)
        # One that needs no chosen hash says more, so it is news even after one that did.
        key = (id(entry), found.cause, bool(known), finding.needs_chosen_hash)
        if self._seen & {key, (*key[:3], False)}:
            return None
        self._seen.add(key)
        self.last_news = time.monotonic()
        path = finding.save(self._folder)
        seconds = round(self.last_news - self._started, 1)
        self._summary(found.lane).findings.append(
            FuzzFinding(
                kind=finding.kind,
                text=finding.sentence,
                file=str(path),
                seconds=seconds,
                witness=finding.calls[-1].witness(),
                declared=known.note if known else None,
            )
        )
        entry.status, entry.reason = "failed", entry.reason or finding.sentence
        return f"{entry.shown} on {entry.arch}: {finding.sentence}"


def fuzz(lanes: Sequence[Lane], settings: Settings, progress: Progress) -> Totals:
    """Fills in the entries, and saves each finding as soon as it is made."""
    totals = Totals(jobs=settings.jobs or usable_cores())
    if not lanes:
        return totals
    worker = Worker(lanes, choose_stand_in(list(lanes)), settings.seed)
    ledger = _Ledger(lanes, settings)
    started, done, opened = time.monotonic(), 0.0, 0
    try:
        with contextlib.closing(_reports(worker, settings, totals.jobs)) as reports:
            for index, report in enumerate(reports):
                if index == 0:  # only now, since a progress bar's thread must not be forked
                    progress.stage(f"Fuzzing with seed {settings.seed}", 1)
                totals.seconds = time.monotonic() - started
                if isinstance(report, Tally):
                    ledger.count(report)
                    for lane, calls in report.calls.items():
                        progress.count(lanes[lane].subject.name, calls.total())
                    totals.cases += report.cases
                    if not report.ends_chunk:
                        continue
                    chunk = 1 / (settings.cycles * len(CYCLE)) if settings.cycles else 0
                    share = done + chunk if chunk else min(totals.seconds / settings.seconds, 0.99)
                    progress.advance(share - done)
                    done = share
                    opened += bool(report.kind)
                    quiet = time.monotonic() - ledger.last_news > GRACE_SECONDS
                    if (
                        ledger.all_have_failed
                        and quiet
                        and opened == len(KINDS)
                        and not settings.cycles
                    ):
                        break
                elif isinstance(report, Assumed):
                    ledger.note_assumption(report)
                elif text := (ledger.note(report) if isinstance(report, Found) else report):
                    progress.warn(text)
    except KeyboardInterrupt:
        totals.interrupted = True
    return totals
