"""Checking the bulk calls: each item must get what the single call would give it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from edbench_differential.check.batch import forge
from edbench_differential.check.examination import Examination
from edbench_differential.check.plan import Plan, honest_case
from edbench_differential.oracle import model
from edbench_differential.oracle.case import Case
from edbench_differential.oracle.judge import PASSED, Judgement, failure, judge_many
from edbench_harness.spec import protocol
from edbench_harness.spec.protocol import Reply, Request, SignedMessage, Status

# Libraries work on 4 or 8 at a time, share an inversion among more, and treat the rest apart.
_QUICK_SIZES = (0, 1, 2, 3, 4, 5, 8, 19)
_FULL_SIZES = (*range(20), 31, 32, 33, 64, 65, 130)
# Around the lengths at which SHA-512 needs another block, so that the lanes end at different times.
_LENGTHS = (59, 0, 80, 47, 300, 48, 79, 1, 96, 63, 64, 95, 1100)
_SEEDS = 37
_WIDEST = 8


@dataclass(frozen=True)
class _Many:
    name: str
    request: Request
    items: Sequence[SignedMessage]
    verdicts: Sequence[tuple[str, bool]] = ()  # each item's name, and whether it is valid alone

    def witness(self) -> dict[str, str]:
        return {"request": protocol.encode(*self.request).hex()}


@cache
def _honest(number: int) -> tuple[bytes, SignedMessage]:
    case = honest_case(f"bulk item {number}", _LENGTHS[number % len(_LENGTHS)])
    assert case.seed is not None
    return case.seed, case.item


def _signers(plan: Plan) -> Iterator[tuple[str, list[tuple[bytes, SignedMessage]]]]:
    for size in _FULL_SIZES if plan.depth == "full" else _QUICK_SIZES:
        yield f"of {size}", [_honest((size + at) % _SEEDS) for at in range(size)]
    seed = _honest(0)[0]
    yield "of 6 with one key", [(seed, model.sign(seed, bytes(at // 2))) for at in range(6)]


def _check_outputs(exam: Examination, capability: str, calls: Sequence[_Many]) -> None:
    for call, reply in exam.ask(capability, [(call, call.request) for call in calls]):
        exam.record(call, judge_many(call.request, call.items, reply, exam.manifest.deterministic))


def check_many_keys(exam: Examination, plan: Plan) -> None:
    calls = [
        _Many(name, protocol.keygen_many(seed for seed, _ in rows), [item for _, item in rows])
        for name, rows in _signers(plan)
    ]
    _check_outputs(exam, "keygen_many", calls)


def check_many_signatures(exam: Examination, plan: Plan) -> None:
    calls = [
        _Many(
            name,
            protocol.sign_many((seed + item.public_key, item.message) for seed, item in rows),
            [item for _, item in rows],
        )
        for name, rows in _signers(plan)
    ]
    _check_outputs(exam, "sign_many", calls)


def _verifications(plan: Plan, alone: Mapping[Case, bool]) -> Iterator[_Many]:
    def call(name: str, rows: Sequence[tuple[SignedMessage, str, bool]]) -> _Many:
        items = [item for item, _, _ in rows]
        return _Many(name, protocol.verify_many(items), items, [row[1:] for row in rows])

    full = plan.depth == "full"
    for name, rows in _signers(plan):
        valid = [(item, "a valid signature", True) for _, item in rows]
        yield call(f"{name}, all valid", valid)
        size = len(valid)
        for bad in range(size) if size <= _WIDEST else (size - 1,):
            if full or size >= _WIDEST or bad == size - 1:
                forgery = (forge(valid[bad][0], bad + size), "a forgery", False)
                yield call(f"{name}, item {bad} forged", [*valid[:bad], forgery, *valid[bad + 1 :]])
    # No equation joins the items, so edge cases can share a call. Each shift gives them new lanes.
    edges = [
        (case.item, case.name, accepted)
        for case, accepted in alone.items()
        if not case.analysis.misfit  # one that an API cannot express would void the call
    ]
    for shift in range(_WIDEST if full else 1):
        filler = [(_honest(at)[1], "a valid signature", True) for at in range(shift)]
        for start in range(0, len(edges), 4 * _WIDEST):
            name = f"of edge cases from {start} on, after {shift} valid"
            yield call(name, [*filler, *edges[start : start + 4 * _WIDEST]])


def _judge_verdicts(call: _Many, reply: Reply) -> Judgement:
    verdicts = b"".join(reply.fields)
    if len(verdicts) != len(call.items) or not set(verdicts) <= {0, 1}:
        return failure("bad-output", "did not give a verdict of 0 or 1 for each item")
    for at, (accepted, (name, alone)) in enumerate(zip(verdicts, call.verdicts, strict=True)):
        if accepted and not alone:
            return failure("wrong-accept", f"accepted item {at}, which it rejects alone: {name}")
        if alone and not accepted:
            return failure("wrong-reject", f"rejected item {at}, which it accepts alone: {name}")
    if (reply.status == Status.OK) != all(verdicts):
        return failure("bad-output", "the return value contradicts the items' verdicts")
    return PASSED


def check_many_verdicts(exam: Examination, plan: Plan, alone: Mapping[Case, bool]) -> None:
    """`alone` has its single verdicts on the edge cases. No departure from them can be declared."""
    calls = [(call, call.request) for call in _verifications(plan, alone)]
    for call, reply in exam.ask("verify_many", calls):
        exam.record(call, _judge_verdicts(call, reply))
