"""`edbench leak`: gives each subject's entry its verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from edbench_differential.leak import taint
from edbench_differential.leak.answers import (
    WrongAnswerError,
    confirm,
    confirm_calls,
    offered_shapes,
)
from edbench_differential.leak.coverage import Shape
from edbench_differential.leak.timing import check_timing
from edbench_differential.leak.trace.dispatch import operations_to_step
from edbench_differential.leak.trace.run import check_trace, traced_requests
from edbench_differential.leak.trace.stepping import can_step, check_by_stepping
from edbench_differential.leak.verdicts import DECIDING, Check, has_verdict
from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.jobs import parallel_map
from edbench_harness.base.progress import Progress, WithoutWarnings
from edbench_harness.measure.emulation.emulators import provide_emulators
from edbench_harness.results import EVERY_IMPLEMENTATION, Entry, LeakCheck
from edbench_harness.results.verdicts import (
    DIVISIONS,
    LeakVerdict,
    joint_leak_verdict,
    unchecked_operations,
)
from edbench_harness.session import Selection, Session, prepare, rebuilding
from edbench_harness.session.backends import require_backend
from edbench_harness.session.session import Cause
from edbench_harness.session.subject import Subject
from edbench_harness.sites.local import EmulatedSite
from edbench_harness.sites.process import Remote, SiteLostError

_IS_A_COMMAND = "it needs code that edbench links, and this is a command"
_THIS_CPU = "this CPU's"  # stands for a back end that has no name
_TWIN_NOTE = "a static build under QEMU"


def _backend(subject: Subject) -> str:
    return subject.entry.build.backend if subject.entry.build else ""


def _not_run(subject: Subject, check: Check, reason: str, backend: str = "") -> None:
    result = LeakCheck(check=check, verdict="not_run", backend=backend, detail=reason)
    subject.entry.leaks.append(result)


def _attempt(subject: Subject, check: Check, backend: str, work: Callable[[], LeakCheck]) -> None:
    try:
        result = work()
    except WrongAnswerError as error:
        subject.fail(f"{error} ({check}, {backend})" if backend else f"{error} ({check})")
    except EdbenchError as error:
        if isinstance(error, SiteLostError):
            subject.cut_off(str(error))
        _not_run(subject, check, str(error), backend)
    else:
        result.backend = result.backend or backend
        subject.entry.leaks.append(result)


def _decided(subject: Subject, *checks: Check) -> set[str]:
    found = subject.entry.leaks
    return {each.backend for each in found if each.check in checks and each.verdict != "not_run"}


def _forced(subject: Subject, backend: str) -> Subject:
    forced = rebuilding.with_backend(subject, backend)
    with forced.start() as runner:
        require_backend(backend, runner.handshake.get("backend"))
    confirm(forced)
    return forced


def _confirm(subject: Subject) -> None:
    try:
        confirm(subject)
        subject.entry.takes_secrets = bool(offered_shapes(subject))
    except WrongAnswerError as error:
        subject.fail(str(error))
    except SiteLostError as error:
        subject.cut_off(str(error))
    except EdbenchError as error:
        subject.skip(str(error))


def _taint(subject: Subject) -> None:
    """First the build as it is, then each back end that it did not choose under Valgrind."""
    is_command = subject.implementation.manifest.command
    if reason := _IS_A_COMMAND if is_command else taint.obstacle(subject):
        _not_run(subject, "taint", reason)
        return

    def check_forced(backend: str) -> LeakCheck:
        return taint.check_taint(_forced(subject, backend), backend)

    _attempt(subject, "taint", "", partial(taint.check_taint, subject))
    for backend in rebuilding.backends_of(subject):
        if backend not in _decided(subject, "taint"):
            _attempt(subject, "taint", backend, partial(check_forced, backend))
    chosen, ran = _backend(subject), _decided(subject, "taint")
    if ran and chosen not in {each.backend for each in subject.entry.leaks}:
        reason = "it chooses another back end under Valgrind, and its manifest does not force this"
        _not_run(subject, "taint", reason, chosen)


def _trace(subject: Subject, emulated: Subject | str) -> None:
    """The build as it is, then each back end that has no verdict yet."""
    if isinstance(emulated, str):
        _not_run(subject, "trace", emulated)
        return

    def check(backend: str | None) -> LeakCheck:
        if backend is None and emulated is not subject:
            confirm(emulated)
        traced = emulated if backend is None else _forced(emulated, backend)
        result = check_trace(traced)
        if result.verdict == "not_run":  # a finding, if the cause is a wrong answer
            confirm_calls(traced, traced_requests(traced))
        result.backend = backend or result.backend
        if emulated is not subject:
            result.detail = f"{result.detail.rstrip('.')} ({_TWIN_NOTE})"
        return result

    _attempt(subject, "trace", _backend(emulated), partial(check, None))
    for backend in rebuilding.backends_of(emulated):
        gaps = unchecked_operations(subject.entry.leaks, backend)
        # What Valgrind cannot run of the build's own back end, QEMU cannot either.
        is_for_stepping = backend == _backend(subject) and can_step(subject) and gaps is not None
        if backend != _backend(emulated) and gaps != set() and not is_for_stepping:
            _attempt(subject, "trace", backend, partial(check, backend))


def _step_what_the_tools_missed(subject: Subject, shapes: Sequence[Shape]) -> None:
    """Though they gave a verdict. With [backends], it is the manifest that says what to cover."""
    is_traced = _backend(subject) in _decided(subject, "trace")
    if taint.obstacle(subject) or (rebuilding.backends_of(subject) and is_traced):
        return
    try:
        wanted = operations_to_step(subject, shapes, for_divisions=not is_traced)
    except (EdbenchError, WrongAnswerError) as error:
        _not_run(subject, "trace", f"its path on this CPU is not known: {error}", _THIS_CPU)
        return
    if shapes := [shape for shape in shapes if shape.op in wanted]:
        _attempt(subject, "trace", _THIS_CPU, partial(check_by_stepping, subject, shapes, wanted))


def _step(subject: Subject) -> None:
    """What runs on this CPU, and neither Valgrind nor QEMU could decide."""
    backend, checks = _backend(subject), subject.entry.leaks
    has_leaked = any(each.verdict == "leaks" for each in checks)
    if has_leaked or not can_step(subject) or not (shapes := offered_shapes(subject)):
        return
    if (gaps := unchecked_operations(checks, backend)) == set():
        _step_what_the_tools_missed(subject, shapes)
        return
    checks[:] = [
        each
        for each in checks
        if (each.check, each.verdict) != ("trace", "not_run") or each.backend not in ("", backend)
    ]
    wanted = gaps or {shape.op for shape in shapes}
    _attempt(subject, "trace", backend, partial(check_by_stepping, subject, shapes, wanted))


def _why_not_emulated(subject: Subject) -> str | None:
    if subject.implementation.manifest.command:
        return _IS_A_COMMAND
    if isinstance(subject.site, Remote):
        return f"it needs QEMU, and not a board; use --arch {subject.target.name}"
    try:
        EmulatedSite(subject.site.host, subject.target)
    except EdbenchError as error:
        return str(error)
    return None


def _twin(subject: Subject, twins: Session) -> Subject | str:
    def build_of(each: Subject) -> object:
        return each.name, each.target, each.toolchain.cc, each.toolchain.cflags

    for twin in twins.subjects:
        if build_of(twin) == build_of(subject):
            return twin
    reasons = (
        f": {entry.reason}"
        for entry in twins.results.entries
        if entry.impl in (subject.name, EVERY_IMPLEMENTATION)
        and entry.arch == subject.target.name
        and entry.reason
    )
    return f"there is no static build for QEMU{next(reasons, '')}"


def _emulated(
    subjects: Sequence[Subject], selection: Selection, progress: Progress
) -> dict[Subject, Subject | str]:
    """For each, its counterpart under QEMU, or why there is none."""
    found: dict[Subject, Subject | str] = {s: _why_not_emulated(s) or s for s in subjects}
    if native := [s for s in subjects if found[s] is s and not s.emulated]:
        archs = tuple(dict.fromkeys(subject.target.word for subject in native))
        quiet = WithoutWarnings(progress, ", for QEMU")
        with prepare(replace(selection, archs=archs, emulate=True), quiet) as twins:
            found |= {subject: _twin(subject, twins) for subject in native}
    return found


def _with_secrets(session: Session) -> list[Subject]:
    return [subject for subject in session.sound_subjects if subject.entry.takes_secrets]


def _for_each(
    title: str, session: Session, work: Callable[[Subject], None], progress: Progress
) -> None:
    def announced(subject: Subject) -> None:
        progress.count(subject.name, 0)
        work(subject)

    slowest_first = sorted(_with_secrets(session), key=lambda each: not each.recipe.prebuilt)
    progress.stage(title, len(slowest_first))
    parallel_map(announced, slowest_first, progress)


def _conclude(subject: Subject) -> None:
    for result in subject.entry.leaks:
        result.declared = bool(subject.implementation.leaks)
        if subject.entry.status == "failed" and result.verdict in ("clean", "nothing_seen"):
            result.verdict, result.detail = "not_run", "it gave a wrong result"


def _gaps(entry: Entry) -> set[str]:
    """In what runs on its own site. A leak elsewhere in it is verdict enough."""
    if joint_leak_verdict([entry]) is not LeakVerdict.PARTLY_CHECKED:
        return set()
    own = (entry.build.backend if entry.build else "", _THIS_CPU)
    gaps = {op for backend in own for op in unchecked_operations(entry.leaks, backend) or ()}
    unrun = any((each.backend, each.verdict) == (_THIS_CPU, "not_run") for each in entry.leaks)
    return gaps - {DIVISIONS} | ({f"{_THIS_CPU} path"} if unrun else set())


def _note_unmet(session: Session, asked: Sequence[Check], needed: Sequence[Check]) -> None:
    """A named implementation needs a verdict on each target, and from each check that was named."""
    for name in sorted(session.named):
        entries = [s.entry for s in session.subjects if s.name == name]
        entries = [entry for entry in entries if entry.status != "failed" and entry.takes_secrets]
        undecided = not all(has_verdict(entry, needed) for entry in entries)
        unused = [c for c in asked if not any(has_verdict(entry, [c]) for entry in entries)]
        if entries and (undecided or unused):
            session.fall_short(Cause.NO_VERDICT, f"{' or '.join(unused or needed)} on {name}")
        elif gaps := sorted({op for entry in entries for op in _gaps(entry)}):
            session.fall_short(Cause.NO_VERDICT, f"any check of {', '.join(gaps)} on {name}")


def check_leaks(
    session: Session,
    selection: Selection,
    asked: Sequence[Check],
    progress: Progress,
    usual: Sequence[Check] = (*DECIDING, "timing"),
) -> bool:
    """Returns whether anything was run that counts. With nothing `asked`, it makes whichever of the
    `usual` checks apply."""
    checks: Sequence[Check] = asked or (["timing"] if selection.hosts else usual)
    _for_each("Checking answers", session, _confirm, progress)
    emulated = _emulated(_with_secrets(session), selection, progress) if "trace" in checks else {}
    twins = [each for each in emulated.values() if isinstance(each, Subject)]
    provide_emulators((twin.target for twin in twins), progress)

    def decide(subject: Subject) -> None:
        if "taint" in checks:
            _taint(subject)
        if "trace" in checks and subject.entry.status == "ok":
            _trace(subject, emulated[subject])
        if "trace" in checks and subject.entry.status == "ok":
            _step(subject)

    if deciding := [check for check in DECIDING if check in checks]:
        _for_each(f"Checking by {' and '.join(deciding)}", session, decide, progress)
    if "timing" in checks:
        progress.stage("Timing", len(_with_secrets(session)))
        for subject in _with_secrets(session):  # alone, as the others would be noise
            _attempt(subject, "timing", _backend(subject), partial(check_timing, subject))
            progress.advance()
    for subject in session.subjects:
        _conclude(subject)
    needed = deciding or checks
    _note_unmet(session, asked, needed)
    return any(has_verdict(s.entry, needed) or not s.entry.takes_secrets for s in session.subjects)
