"""Trace equality: under QEMU, every secret must give the same instructions and data addresses."""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from edbench_differential.leak import coverage
from edbench_differential.leak.answers import accepted_shapes, is_right_reply, offered_shapes
from edbench_differential.leak.coverage import Shape
from edbench_differential.leak.trace.alignment import Recording, partings
from edbench_differential.leak.trace.inputs import WARM_UP_SEED, covering_seeds, secret_seeds
from edbench_differential.leak.trace.latency import Latencies
from edbench_differential.leak.trace.outcomes import Outcome, Place, conclude, parting
from edbench_differential.leak.trace.symbols import Symbols, branch_before, locate
from edbench_harness.base.errors import EdbenchError
from edbench_harness.measure.emulation.tracer import Tally, traced
from edbench_harness.results import LeakCheck
from edbench_harness.session.subject import Subject
from edbench_harness.spec import protocol
from edbench_harness.spec.protocol import ProtocolError, Reply, Request, Status

DEFAULT = 48

Call = tuple[Shape, bytes]


def _calls(shapes: Sequence[Shape], seeds: Sequence[bytes]) -> list[Call]:
    """One operation's: every secret in its usual shape, and a few in each of the others."""
    usual, *others = shapes
    if usual.at_once:  # each call has several secrets, and takes as long as that many
        return [(shape, seed) for shape in shapes for seed in covering_seeds(shape)]
    few = (
        (shape, seed)
        for shape in others
        for seed in covering_seeds(shape, shape.message_bytes in coverage.FEW_LENGTHS)
    )
    return [*((usual, seed) for seed in seeds), *few]


def _shapes_by_op(subject: Subject) -> list[list[Shape]]:
    shapes = coverage.with_lengths(offered_shapes(subject), coverage.BOUNDARY_LENGTHS)
    return list(coverage.by_op(accepted_shapes(subject, shapes)).values())


def traced_requests(subject: Subject) -> list[Request]:
    seeds = secret_seeds(DEFAULT)
    return [s.request(seed) for alike in _shapes_by_op(subject) for s, seed in _calls(alike, seeds)]


@dataclass(frozen=True)
class _Experiment:
    subject: Subject
    symbols: Symbols

    @property
    def latencies(self) -> Latencies:
        return Latencies(self.subject, self.symbols)

    def run(self, calls: Sequence[Call], recording: Path | None = None) -> list[Tally]:
        """A tally for each call, from a new process that has warmed up. It records the last."""
        options: dict[str, object] = {"leak": "on", **self.latencies.plugin_options}
        if recording:
            options |= {"recording": recording, "recorded": len(calls)}
        calls = [(calls[0][0], WARM_UP_SEED), *calls]
        # A request for each call, so that its buffers lie where they do in any other run.
        requests = [protocol.measure([shape.request(seed)]) for shape, seed in calls]
        with traced(self.subject, plugin_options=options) as tracer:
            replies = tracer.runner.exchange(requests, max_failures=1)
            for call, reply in zip(calls, replies, strict=True):
                self._check(*call, reply)
            return tracer.checked_tallies(len(calls))[1:]

    def _check(self, shape: Shape, seed: bytes, reply: Reply) -> None:
        if reply.status == Status.OK:
            reply = protocol.measure_result(reply)[0].reply
        deterministic = self.subject.implementation.manifest.deterministic
        if not is_right_reply(shape.request(seed), reply, deterministic):
            fault = reply.detail or f"a wrong result ({reply.status.name.lower()})"
            raise EdbenchError(
                f"{shape.describe()} failed for the seed {seed.hex()}: {fault}. "
                "Run `edbench check` first."
            )

    def outcome(self, shapes: Sequence[Shape], seeds: Sequence[bytes]) -> Outcome:
        calls = _calls(shapes, seeds)
        varied = self.run(calls)
        outcome = Outcome(shapes[0].op, list(dict(calls)))
        self.latencies.judge([shape for shape, _ in calls], varied, outcome)
        kinds = {(shape, t["fingerprint"]) for (shape, _), t in zip(calls, varied, strict=True)}
        if len(kinds) == len(outcome.shapes):
            return outcome
        # A heap that settles or a periodic refresh changes traces too, but does so for any secret.
        control = [(shape, seeds[0]) for shape, _ in calls]
        fixed = self.run(control)
        differing = [
            i for i in range(len(calls)) if varied[i]["fingerprint"] != fixed[i]["fingerprint"]
        ]
        if differing:
            shape, seed = calls[last := differing[0]]
            runs = [(control[: last + 1], fixed[last]), (calls[: last + 1], varied[last])]
            outcome.places[:0] = self._partings(runs)
            parted = sum(calls[i][0] == shape for i in differing)
            outcome.summary = (
                f"{shape.describe()}: {parted} of {control.count(control[last]) - 1} secrets part "
                f"from the seed {seeds[0].hex()}, first {seed.hex()}. {outcome.summary}"
            ).strip()
        return outcome

    def _partings(self, runs: Iterable[tuple[Sequence[Call], Tally]]) -> list[Place]:
        recordings = []
        with tempfile.TemporaryDirectory(prefix="edbench-") as scratch:
            path = Path(scratch, "recording")
            for calls, earlier in runs:
                if self.run(calls, path)[-1]["fingerprint"] != earlier["fingerprint"]:
                    raise EdbenchError(
                        f"{calls[-1][0].describe()} gives different traces for one secret, so "
                        "traces cannot show what depends on it. Fix its source of randomness, or "
                        "rely on taint."
                    )
                recordings.append(Recording(path, self.symbols.function_start))
        return [
            parting(kind, branch_before(self.subject, address) if kind == "branch" else address)
            for kind, address in partings(*recordings)
        ]


def _check(subject: Subject, secrets: int) -> LeakCheck:
    if secrets < 2:
        raise EdbenchError(f"comparing traces takes at least 2 secrets, not {secrets}")
    if subject.implementation.manifest.command:
        raise EdbenchError("a command cannot be traced; give the implementation a C adapter")
    if not subject.emulated:
        raise EdbenchError("traces are taken under QEMU; build it for emulation, with --emulate")
    experiment = _Experiment(subject, Symbols(subject.executable))
    groups, outcomes, obstacles = _shapes_by_op(subject), [], []
    for shapes in groups:
        try:
            outcomes.append(experiment.outcome(shapes, secret_seeds(secrets)))
        except EdbenchError as error:
            obstacles.append(str(error))
    if obstacles and not any(outcome.summary for outcome in outcomes):
        raise EdbenchError(obstacles[0])
    in_bulk = " and in bulk" * any(shapes[0].at_once for shapes in groups)
    few = f"at each further length{in_bulk} enough to vary every bit of the key"
    method = f"for {secrets} secrets, and {few}"
    locator = partial(locate, subject, experiment.symbols)
    offered = [shapes[0] for shapes in groups]
    return conclude(subject, offered, outcomes, obstacles, method, locator)


def check_trace(subject: Subject, secrets: int = DEFAULT) -> LeakCheck:
    """Thread-safe, and leaves the subject as it is. What prevents a verdict gives "not_run"."""
    try:
        check = _check(subject, secrets)
    except (EdbenchError, ProtocolError, OSError) as error:
        check = LeakCheck(check="trace", verdict="not_run", detail=str(error))
    check.backend = subject.entry.build.backend if subject.entry.build else ""
    return check
