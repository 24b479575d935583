"""The operations that can be timed, checked and fuzzed. Each is one row of TABLE."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple, Protocol, get_args

from edbench_harness.spec import protocol
from edbench_harness.spec.protocol import Domain, Opcode, Request, SignedMessage

REFERENCE = "ours-fast"  # it makes the inputs, and their right answers


class Call(NamedTuple):
    request: Request
    expected: tuple[bytes, ...]  # the fields of an OK reply


class Supply(Protocol):
    """What a row makes its calls from. Counts under QEMU depend on the order of its draws."""

    @property
    def seeds(self) -> Sequence[bytes]:
        """One for each call, or for each signature of a batch."""

    @property
    def batch(self) -> int: ...

    def message(self) -> bytes: ...

    def random_bytes(self, length: int) -> bytes: ...

    def answered(self, requests: Sequence[Request]) -> list[Call]:
        """With the reference's answers."""


def _keygens(supply: Supply) -> list[Call]:
    return supply.answered(list(map(protocol.keygen, supply.seeds)))


def _preparations(supply: Supply) -> list[Call]:
    return [Call(protocol.prepare(key.expected[0]), ()) for key in _keygens(supply)]


def _signings(supply: Supply, domain: Domain | None = None) -> list[Call]:
    keys = (call.expected[1] for call in _keygens(supply))
    return supply.answered([protocol.sign(key, supply.message(), domain) for key in keys])


def _signed(supply: Supply, domain: Domain | None = None) -> list[SignedMessage]:
    return [
        SignedMessage(request.fields[0][32:], signature, request.fields[1])
        for request, (signature,) in _signings(supply, domain)
    ]


def _verifications(supply: Supply, domain: Domain | None = None) -> list[Call]:
    return [Call(protocol.verify(item, domain), ()) for item in _signed(supply, domain)]


def _prepared_verifications(supply: Supply) -> list[Call]:
    return [Call(protocol.verify_prepared(item), ()) for item in _signed(supply)]


def _batches(supply: Supply) -> list[Call]:
    items, size = _signed(supply), supply.batch
    batches = (items[start : start + size] for start in range(0, len(items), size))
    all_valid = (b"\1" * size,)
    return [Call(protocol.verify_batch(b, supply.random_bytes(32)), all_valid) for b in batches]


def _in_bulk(supply: Supply, opcode: Opcode, singles: Callable[[Supply], list[Call]]) -> list[Call]:
    """A bulk call has the fields of its single calls, and gives their outputs joined."""
    calls, size = singles(supply), supply.batch
    return [
        Call(
            Request(opcode, tuple(field for call in group for field in call.request.fields)),
            tuple(map(b"".join, zip(*(call.expected for call in group), strict=True)))
            or (b"\1" * size,),
        )
        for group in (calls[start : start + size] for start in range(0, len(calls), size))
    ]


def _x25519_keys(supply: Supply) -> list[Call]:
    return supply.answered(list(map(protocol.x25519, supply.seeds)))


def _exchanges(supply: Supply) -> list[Call]:
    peers = (call.expected[0] for call in _x25519_keys(supply))
    return supply.answered([protocol.x25519(supply.random_bytes(32), peer) for peer in peers])


@dataclass(frozen=True)
class Operation:
    name: str  # for --op, and in results files
    capability: str  # what a runner must announce for it
    make_calls: Callable[[Supply], list[Call]]
    default: bool = False  # `bench` times it unasked
    has_message: bool = True
    batched: bool = False
    verify_stands_in: bool = False  # one that lacks it would use plain verification for the job
    heading: str = ""  # in a table, if not its name
    fuzzed_as: str = ""  # its subject in a finding's sentence, if the fuzzer makes such calls


_CTX, _PH = Domain(False, b"edbench"), Domain(True)
TABLE = {
    row.name: row
    for row in (
        Operation(
            "keygen",
            "keygen",
            _keygens,
            default=True,
            has_message=False,
            fuzzed_as="Key generation",
        ),
        Operation("sign", "sign", _signings, default=True, fuzzed_as="Signing"),
        Operation("verify", "verify", _verifications, default=True, fuzzed_as="Verification"),
        Operation(
            "verify_batch",
            "batch",
            _batches,
            default=True,
            batched=True,
            verify_stands_in=True,
            heading="batch {batch}",
            fuzzed_as="Batch verification",
        ),
        Operation(
            "verify_prepared",
            "prepared",
            _prepared_verifications,
            default=True,
            verify_stands_in=True,
            heading="prepared",
            fuzzed_as="Verification with a prepared key",
        ),
        Operation("prepare_key", "prepared", _preparations, has_message=False),
        Operation("sign_ctx", "context", partial(_signings, domain=_CTX)),
        Operation("verify_ctx", "context", partial(_verifications, domain=_CTX)),
        Operation("sign_ph", "context", partial(_signings, domain=_PH)),
        Operation("verify_ph", "context", partial(_verifications, domain=_PH)),
        Operation("x25519_public", "x25519", _x25519_keys, has_message=False),
        Operation("x25519", "x25519", _exchanges, has_message=False, fuzzed_as="X25519"),
        Operation(
            "keygen_many",
            "keygen_many",
            partial(_in_bulk, opcode=Opcode.KEYGEN_MANY, singles=_keygens),
            has_message=False,
            batched=True,
            heading="keygen, {batch} at once",
            fuzzed_as="Bulk key generation",
        ),
        Operation(
            "sign_many",
            "sign_many",
            partial(_in_bulk, opcode=Opcode.SIGN_MANY, singles=_signings),
            batched=True,
            heading="sign, {batch} at once",
            fuzzed_as="Bulk signing",
        ),
        Operation(
            "verify_many",
            "verify_many",
            partial(_in_bulk, opcode=Opcode.VERIFY_MANY, singles=_verifications),
            batched=True,
            verify_stands_in=True,
            heading="verify, {batch} at once",
            fuzzed_as="Bulk verification",
        ),
    )
}

OPERATIONS = {row.name: row.capability for row in TABLE.values()}
DEFAULT_OPERATIONS = tuple(row.name for row in TABLE.values() if row.default)
WITHOUT_MESSAGE = tuple(row.name for row in TABLE.values() if not row.has_message)
STAND_IN_FOR_VERIFY = tuple(row.name for row in TABLE.values() if row.verify_stands_in)
# What a manifest may declare. Every runner that edbench links has the other three.
BasicOperation = Literal["keygen", "sign", "verify"]
BASIC_OPERATIONS: tuple[BasicOperation, ...] = get_args(BasicOperation)
OPTIONAL_CAPABILITIES = tuple(sorted({*OPERATIONS.values()} - {*BASIC_OPERATIONS}))
# The fuzzer, and its findings, call an operation by its capability.
FUZZED = {row.capability: row.fuzzed_as for row in TABLE.values() if row.fuzzed_as}
BULK_OPERATIONS = ("keygen_many", "sign_many", "verify_many")
CONTEXT_CALLS = "context"  # beside those, the count of calls in Ed25519ctx or Ed25519ph
