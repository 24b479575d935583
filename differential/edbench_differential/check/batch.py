"""Checking batch verification: each item's verdict, and that it equals the single one."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from edbench_differential.check.examination import Examination
from edbench_differential.oracle.case import Case
from edbench_differential.oracle.edge_cases import flip_bit
from edbench_differential.oracle.judge import (
    PASSED,
    Judgement,
    declared_limit,
    failure,
    judge_in_batch,
)
from edbench_harness.spec import protocol
from edbench_harness.spec.acceptance import Rules
from edbench_harness.spec.protocol import Reply, Request, SignedMessage, Status

# Libraries verify small batches one by one, and cut large ones into pieces, often of 64.
QUICK_SIZES = (0, 1, 3, 4, 64, 65)
FULL_SIZES = (0, 1, 2, 3, 4, 5, 8, 63, 64, 65, 68, 129, 1024)
EDGE_BATCH_SIZE = 8


@dataclass(frozen=True)
class Batch:
    name: str
    items: tuple[SignedMessage, ...]
    forged: frozenset[int] = frozenset()
    edge: tuple[int, Case] | None = None  # the position of an item that rules decide

    @property
    def entropy(self) -> bytes:
        return hashlib.sha256(self.name.encode()).digest()

    def request(self) -> Request:
        return protocol.verify_batch(self.items, self.entropy)

    def witness(self) -> dict[str, str]:
        fields = self.edge[1].witness() if self.edge else {}
        return fields | {"request": protocol.encode(*self.request()).hex()}


def forge(item: SignedMessage, way: int) -> SignedMessage:
    return (
        item._replace(signature=flip_bit(item.signature, 256)),
        item._replace(message=item.message + b"!"),
        item._replace(signature=flip_bit(item.signature, 255)),
        item._replace(public_key=flip_bit(item.public_key, 255)),
    )[way % 4]


def _bad_positions(size: int, full: bool) -> list[int]:
    if size <= 8 or (full and size == 65):
        return list(range(size))
    return sorted({0, size // 2, size - 1} if size <= 129 else {size - 1})


def _cancelling_pair(valid: Sequence[SignedMessage]) -> Batch:
    """One S goes up by 1 and another down, which only unequal weights notice."""
    even, odd = (
        next(index for index, item in enumerate(valid) if item.signature[32] & 1 == bit)
        for bit in (0, 1)
    )
    items = list(valid[: max(even + 1, odd + 1, EDGE_BATCH_SIZE)])
    for index in (even, odd):
        items[index] = forge(items[index], 0)
    return Batch("with two errors that cancel", tuple(items), frozenset({even, odd}))


def batches(valid: Sequence[SignedMessage], edges: Sequence[Case], full: bool) -> Iterator[Batch]:
    for size in FULL_SIZES if full else QUICK_SIZES:
        items = tuple(valid[index % len(valid)] for index in range(size))
        yield Batch(f"of {size}, all valid", items)
        for bad in _bad_positions(size, full):
            spoiled = (*items[:bad], forge(items[bad], bad + size), *items[bad + 1 :])
            yield Batch(f"of {size}, item {bad} forged", spoiled, frozenset({bad}))
    few = tuple(valid[:EDGE_BATCH_SIZE])
    forgeries = tuple(forge(item, way) for way, item in enumerate(few))
    yield Batch(f"of {len(few)}, all forged", forgeries, frozenset(range(len(few))))
    yield _cancelling_pair(valid)
    # One edge case to a batch: a second could fail it and so cause a fall-back to single checks.
    for repeat in range(3 if full else 1):
        for number, case in enumerate(edges):
            at = (number + repeat) % len(few)
            items = (*few[:at], case.item, *few[at + 1 :])
            yield Batch(f"of {len(few)}, item {at}: {case.name}", items, edge=(at, case))


def judge_batch(
    batch: Batch, reply: Reply, alone: Mapping[Case, bool], limit: Rules | None
) -> Judgement:
    verdicts = b"".join(reply.fields)
    if len(verdicts) != len(batch.items) or not set(verdicts) <= {0, 1}:
        return failure("bad-output", "did not give a verdict of 0 or 1 for each item")
    for position, accepted in enumerate(verdicts):
        if batch.edge and position == batch.edge[0]:
            continue
        if accepted and position in batch.forged:
            return failure("wrong-accept", f"accepted the forged item {position}")
        if not accepted and position not in batch.forged:
            return failure("wrong-reject", f"rejected the valid item {position}")
    if (reply.status == Status.OK) != all(verdicts):
        return failure("bad-output", "the return value contradicts the items' verdicts")
    if batch.edge is None:
        return PASSED
    position, case = batch.edge
    return judge_in_batch(case, bool(verdicts[position]), alone[case], limit)


def check_batches(exam: Examination, planned: Sequence[Batch], alone: Mapping[Case, bool]) -> None:
    """`alone` has the implementation's single verdicts on the edge cases."""
    comparable = [batch for batch in planned if batch.edge is None or batch.edge[1] in alone]
    exam.skip(len(planned) - len(comparable))
    limit = declared_limit(exam.manifest)
    for batch, reply in exam.ask("batch", [(batch, batch.request()) for batch in comparable]):
        exam.record(batch, judge_batch(batch, reply, alone, limit))
