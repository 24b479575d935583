"""Fresh inputs for what is timed, and the answers that they must give."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from edbench_harness.base.errors import EdbenchError
from edbench_harness.sites.process import Runner
from edbench_harness.spec.bulk import one_by_one
from edbench_harness.spec.operations import TABLE, Call
from edbench_harness.spec.protocol import Opcode, Reply, Request, Status
from edbench_harness.spec.workloads import Workload

_VERIFIED_BY = {Opcode.SIGN: Opcode.VERIFY, Opcode.SIGN_CONTEXT: Opcode.VERIFY_CONTEXT}


def answered(reference: Runner, requests: Sequence[Request]) -> list[Call]:
    """The requests with a trusted runner's answers."""
    calls = []
    for request, reply in zip(requests, reference.exchange(requests, 1), strict=True):
        if reply.status != Status.OK:
            raise EdbenchError(f"cannot make inputs: {reply.detail or reply.status.name}")
        calls.append(Call(request, reply.fields))
    return calls


@dataclass(frozen=True)
class _Supply:
    reference: Runner
    source: random.Random
    workload: Workload
    seeds: Sequence[bytes]

    @property
    def batch(self) -> int:
        return self.workload.batch

    def message(self) -> bytes:
        return self.source.randbytes(self.workload.message_bytes)

    def random_bytes(self, length: int) -> bytes:
        return self.source.randbytes(length)

    def answered(self, requests: Sequence[Request]) -> list[Call]:
        return answered(self.reference, requests)


class InputMaker:
    """Makes a new key and message for every call, with a reference runner to sign them."""

    def __init__(self, reference: Runner, seed: int) -> None:
        self._reference = reference
        self._random = random.Random(seed)

    def calls(self, workload: Workload, count: int) -> list[Call]:
        seeds = [self._random.randbytes(32) for _ in range(count * workload.batch)]
        return TABLE[workload.op].make_calls(
            _Supply(self._reference, self._random, workload, seeds)
        )

    def is_right(self, call: Call, reply: Reply, deterministic: bool) -> bool:
        if reply.status != Status.OK:
            return False
        if call.request.opcode == Opcode.SIGN_MANY and not deterministic:
            singles = one_by_one(call.request, reply)
            return singles is not None and all(
                self.is_right(Call(request, ()), each, False) for request, each in singles
            )
        verification = _VERIFIED_BY.get(call.request.opcode)
        if verification and not deterministic and len(reply.fields) == 1:
            secret_key, *signed = call.request.fields
            request = Request(verification, (secret_key[32:], reply.fields[0], *signed))
            return self._reference.call(request).status == Status.OK
        return reply.fields == call.expected
