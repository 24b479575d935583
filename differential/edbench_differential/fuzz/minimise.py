"""Shrinks a failure to the fewest and simplest calls that still show it."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from edbench_differential.fuzz.finding import MOST_REPEATS
from edbench_differential.fuzz.steered import explained, step_for
from edbench_differential.fuzz.steps import LISTS, Standard, Step, judge
from edbench_differential.oracle import model
from edbench_differential.oracle.judge import Judgement
from edbench_differential.oracle.placement import Layout
from edbench_differential.steering.courses import Steered
from edbench_differential.steering.narrowing import narrow
from edbench_harness.session.subject import Subject
from edbench_harness.spec.operations import FUZZED

BUDGET_SECONDS = 4
_STEERED_BUDGET_SECONDS = 8
T = TypeVar("T")


class Reproducer(NamedTuple):
    steps: list[Step]  # the last is the one that fails
    judgement: Judgement
    repeats: int = 1
    reproduced: bool = True


def cause(step: Step, judgement: Judgement) -> tuple[str, ...]:
    """What two failures share if they are probably one fault."""
    return step.op, judgement.kind, re.sub(r"0x\w+|-?\d+", "", judgement.text)


def failures(
    subject: Subject, standard: Standard, steps: Sequence[Step], repeats: int = 1
) -> Iterator[tuple[Step, Judgement]]:
    """Make the calls in a new process. The model confirms every failure."""
    calls = list(steps) * repeats
    with subject.start() as runner:
        replies = runner.exchange([step.request for step in calls], max_failures=1)
    for step, reply in zip(calls, replies, strict=True):
        if judge(step, reply, standard).outcome == "failed":
            judgement = judge(step.exact(), reply, standard)
            if judgement.outcome == "failed":
                yield step, judgement


def _without_parts(parts: list[T], fails: Callable[[list[T]], bool]) -> list[T]:
    """Drop halves, then quarters, and so on down to single parts."""
    size = len(parts)
    while size:
        start = 0
        while start < len(parts):
            shorter = parts[:start] + parts[start + size :]
            if fails(shorter):
                parts = shorter
            else:
                start += size
        size //= 2
    return parts


def _with_message(step: Step, message: bytes) -> Step:
    if step.op == "x25519" or step.steered:
        return step
    if step.remake:
        item = step.remake(message)
    else:
        item = (
            model.sign(step.seed, message, step.domain)
            if step.seed
            else step.item._replace(message=message)
        )
    return replace(step, items=(item,)).exact()


def _simpler_layouts(layout: Layout) -> Iterator[Layout]:
    yield layout._replace(last=None)
    yield layout._replace(inside_output=None, inside_offset=0)
    for index in range(3):
        for smaller in (0, layout.misalignments[index] % 8):
            first, second, third = (
                smaller if at == index else value for at, value in enumerate(layout.misalignments)
            )
            yield layout._replace(misalignments=(first, second, third))


def _narrowed(step: Step, fails: Callable[[Step], bool], in_time: Callable[[], bool]) -> Step:
    def of(calls: Sequence[Steered]) -> Step:
        return step_for(step.op, calls, step.seed)

    calls = list(step.steered)
    if step.op in LISTS:
        calls = _without_parts(calls, lambda fewer: fails(of(fewer)))
    for index, call in enumerate(calls):

        def fails_with(other: Steered, at: int = index) -> bool:
            return fails(of([*calls[:at], other, *calls[at + 1 :]]))

        calls[index] = narrow(call, fails_with, in_time)
    return of(calls)


def _simplify(step: Step, fails: Callable[[Step], bool]) -> Step:
    if step.op in LISTS:
        keeping = step.keeping
        return keeping(_without_parts(list(range(len(step.items))), lambda i: fails(keeping(i))))

    if step.layout and step.length is None and fails(plain := replace(step, layout=None)):
        step = plain
    while step.layout:
        simpler = (replace(step, layout=each) for each in _simpler_layouts(step.layout))
        found = next((each for each in simpler if each.layout != step.layout and fails(each)), None)
        if found is None:
            break
        step = found

    message = step.item.message
    # The shortest lengths, then those with the same remainder of a word, block or page.
    shorter = sorted({0, 1, *(len(message) % 2**bits for bits in range(2, 20))} - {len(message)})
    failing = next(
        (n for n in shorter if n < len(message) and fails(_with_message(step, message[:n]))),
        len(message),
    )
    passing = max((n for n in shorter if n < failing), default=-1)
    # Bisection finds the threshold, if there is one.
    while failing - passing > 1:
        middle = (passing + failing) // 2
        if fails(_with_message(step, message[:middle])):
            failing = middle
        else:
            passing = middle
    if fails(zeroed := _with_message(step, bytes(failing))):
        return zeroed
    # A verdict that rests on the hash, such as that of a torsion part, needs a few tries.
    for byte in range(32 if failing > 1 and step.op == "verify" else 0):
        if fails(tiny := _with_message(step, bytes([byte]))):
            return tiny
    return step if failing == len(message) else _with_message(step, message[:failing])


def minimise(
    subject: Subject, standard: Standard, earlier: list[Step], step: Step, judgement: Judgement
) -> Reproducer:
    found = _shrink(subject, standard, earlier, step, judgement)
    return found._replace(steps=[explained(each) for each in found.steps])


def _shrink(
    subject: Subject, standard: Standard, earlier: list[Step], step: Step, judgement: Judgement
) -> Reproducer:
    deadline = time.monotonic() + (_STEERED_BUDGET_SECONDS if step.steered else BUDGET_SECONDS)
    wanted = cause(step, judgement)

    def shows(steps: list[Step], repeats: int = 1) -> Judgement | None:
        seen = failures(subject, standard, steps, repeats)
        return next((j for s, j in seen if s is steps[-1] and cause(s, j) == wanted), None)

    def in_time() -> bool:
        return time.monotonic() < deadline

    def fails(steps: list[Step]) -> bool:
        return in_time() and shows(steps) is not None

    if shows([step]):
        earlier = []
    elif not shows([*earlier, step]):  # it may depend on chance, or on a count of calls
        shortened = [] if step.op in LISTS else [_with_message(step, b"")]
        for each in (*shortened, step):
            size = sum(1000 + len(item.message) for item in each.items) or 1000
            repeats = max(2, MOST_REPEATS * 1000 // size // (50 if subject.emulated else 1))
            if judgement.kind != "hang" and shows([each], repeats):
                return Reproducer([each], judgement, repeats)
        return Reproducer([step], judgement, repeats, reproduced=False)
    if judgement.kind == "hang":  # each further try would cost a whole timeout
        return Reproducer([*earlier, step], judgement)
    steps = [*_without_parts(earlier, lambda fewer: fails([*fewer, step])), step]
    for index in reversed(range(len(steps))):

        def fails_with(simpler: Step, at: int = index) -> bool:
            return fails([*steps[:at], simpler, *steps[at + 1 :]])

        if steps[index].steered:
            steps[index] = _narrowed(steps[index], fails_with, in_time)
        elif in_time() or steps[index] is step:
            steps[index] = _simplify(steps[index], fails_with)
    return Reproducer([each.exact() for each in steps], shows(steps) or judgement)


def _facts(step: Step) -> list[str]:
    facts = [step.what, step.describe_layout()]
    if step.domain:
        form = "Ed25519ph" if step.domain.prehash else "Ed25519ctx"
        facts.append(f"{form}, a context of {len(step.domain.context)} bytes")
    if step.remark and step.op not in LISTS:  # the steered value says it all
        return [step.what]
    if step.op in LISTS:
        flawed = [index for index, analysis in enumerate(step.analyses) if analysis.flaws]
        where = f", with the doubtful item at index {flawed[0]}" if len(flawed) == 1 else ""
        size = f"a {'batch' if step.op == 'batch' else 'list'} of {len(step.items)}"
        facts.append(size + where * (len(step.items) > 1))
    elif step.op in ("keygen", "x25519"):
        facts.append(f"seed {(step.seed or b'').hex()}")
    elif step.length is None:
        key, signature, message = step.item
        flaws = step.analyses[0].flaws
        for name, encoded, flaw in (
            ("A", key, model.Reason.SMALL_ORDER_A),
            ("R", signature[:32], model.Reason.SMALL_ORDER_R),
        ):
            named = "identity key" in step.what or f"{encoded[:2].hex()}.." in step.what
            if flaw in flaws and not named:
                facts.append(f"{name} = {encoded[:4].hex()}..{encoded[-2:].hex()}")
        if step.analyses[0].misfit and not message:
            return list(filter(None, facts))
        size = f"a message of {len(message):,} byte{'s' * (len(message) > 1)}"
        facts.append(size if message else "an empty message")
    return list(filter(None, facts))


def sentence(reproducer: Reproducer, backend: str | None = None) -> str:
    *earlier, step = reproducer.steps
    facts = [*_facts(step), *([f"with the {backend} back end"] if backend else [])]
    if len(earlier) == 1:
        name = FUZZED[earlier[0].op].lower()
        facts.append(f"only after one other call ({name}: {'; '.join(_facts(earlier[0]))})")
    elif earlier:
        facts.append(f"only after {len(earlier)} other calls")
    if reproducer.repeats > 1:
        facts.append("only now and then" if reproducer.reproduced else "seen only once")
    misfit = step.analyses[0].misfit if step.op not in LISTS else ""
    if misfit not in reproducer.judgement.text:
        facts.insert(0, misfit)
    conditions = f": {'; '.join(facts)}" if facts else ""
    return f"{FUZZED[step.op]} {reproducer.judgement.text}{conditions}. {step.remark}".rstrip()
