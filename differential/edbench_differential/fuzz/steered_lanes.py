"""The builds that take steered calls: with a programmable hash, and on each back end."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from edbench_differential.fuzz.lanes import Lane
from edbench_differential.fuzz.steered import trial_steps
from edbench_differential.fuzz.steps import Standard, judge
from edbench_differential.oracle.judge import PASSED
from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.progress import Progress
from edbench_harness.session import rebuilding
from edbench_harness.session.backends import require_backend
from edbench_harness.session.subject import Subject
from edbench_harness.sites.process import Remote

_trial = cache(trial_steps)


def _following(subject: Subject, standard: Standard) -> frozenset[str]:
    """The operations that follow chosen digests. A hedged signer does not, for one."""
    with subject.start() as runner:
        steps = [step for step in _trial() if step.capability in runner.handshake.capabilities]
        replies = runner.exchange([step.request for step in steps], max_failures=1)
    strict = standard._replace(deterministic=True)
    failed = {s.op for s, r in zip(steps, replies, strict=True) if judge(s, r, strict) != PASSED}
    return frozenset(step.op for step in steps) - failed


class Steerable(NamedTuple):
    build: Callable[[Subject], Subject]  # also for its other back ends
    ops: frozenset[str]


def steerable(subject: Subject, standard: Standard) -> Steerable:
    """Raises with the reason, if no build follows chosen digests."""
    best, problems = None, []
    for build in rebuilding.steered_builders(subject):
        try:
            ops = _following(build(subject), standard)
        except EdbenchError as error:
            problems.append(f"with a programmable hash it {error}")
            continue
        problems.append("its calls did not give the right results for chosen digests")
        if len(ops) > len(best.ops if best else ()):
            best = Steerable(build, ops)
        if ops >= set(subject.basic_operations):
            break
    if best is None:
        raise EdbenchError(problems[0] if problems else _why_not(subject))
    return best


def _why_not(subject: Subject) -> str:
    impl = subject.implementation
    if subject.site.board:
        return "a board holds just one image"
    if impl.manifest.command:
        return "its runner has no programmable hash"
    advice = "" if impl.is_built_in else ", whose functions an impl.toml can name under `digests`"
    if impl.has_manifest and not impl.is_built_in:
        advice += '. If it uses the harness\'s, declare sha512 = "shared"'
    return f"it has its own SHA-512{advice}"


def _other_backends(subject: Subject) -> Iterator[str]:
    build = subject.entry.build
    is_this_cpu = not subject.emulated and not isinstance(subject.site, Remote)
    for name in () if subject.site.board else rebuilding.backends_of(subject):
        needs_flags = subject.implementation.manifest.backends[name].cpu_flags
        if build and name != build.backend and (is_this_cpu or not needs_flags):
            yield name


def on_backend(subject: Subject, name: str) -> Subject:
    forced = rebuilding.with_backend(subject, name)
    with forced.start() as runner:
        require_backend(name, runner.handshake.get("backend"))
    return forced


def steered_lanes(lanes: Sequence[Lane], progress: Progress) -> list[Lane]:
    plain = [lane for lane in lanes if lane.is_plain]
    progress.stage("Building with a programmable hash", len(plain))
    made = []
    for lane in plain:
        subject = lane.subject
        where = f"{subject.entry.shown} on {subject.target.name}"
        try:
            build, ops = steerable(subject, lane.standard)
        except EdbenchError as error:
            build, ops = Steerable(lambda unchanged: unchanged, frozenset())
            progress.warn(f"{where} gets no steered Ed25519 cases: {error}")
        with subject.start() as runner:  # X25519 has no hash
            ops |= {"x25519"} & runner.handshake.capabilities
        for name in (None, *_other_backends(subject)) if ops else ():
            try:
                steered = build(on_backend(subject, name) if name else subject)
                made.append(replace(lane, subject=steered, steered_ops=ops, backend=name))
            except EdbenchError as error:
                progress.warn(f"{where} gets no steered cases on its {name} back end: {error}")
        progress.advance()
    return made
