"""Which calls an implementation takes, and whether its answers are right."""

import hashlib
from collections.abc import Callable, Sequence
from functools import lru_cache

from edbench_differential.leak.coverage import BOUNDARY_LENGTHS, SHAPES, USUAL_LENGTH, Shape
from edbench_differential.oracle import model
from edbench_differential.oracle.x25519 import x25519
from edbench_harness.base.errors import EdbenchError
from edbench_harness.session.subject import Subject
from edbench_harness.spec import bulk, protocol
from edbench_harness.spec.acceptance import NAMED_RULES
from edbench_harness.spec.operations import OPERATIONS
from edbench_harness.spec.protocol import Domain, Opcode, Reply, Request, SignedMessage, Status

OPS = ("keygen", "sign")  # those that are timed
SAMPLE_SEED = hashlib.sha256(b"edbench leak").digest()


class WrongAnswerError(Exception):
    """A wrong result, crash or hang, after which no verdict of "clean" would mean anything."""


def sign_request(seed: bytes, message: bytes) -> Request:
    return protocol.sign(seed + model.public_key(seed), message)


def sample_calls(op: str) -> list[Request]:
    shapes = (Shape(op, message_bytes=length) for length in (59, 0, 300))
    return [shape.request(SAMPLE_SEED) for shape in shapes]


@lru_cache(maxsize=4096)
def is_right_reply(request: Request, reply: Reply, deterministic: bool) -> bool:
    """Cached, since every right implementation gives the same."""
    secret, *rest = request.fields
    if reply.status != Status.OK:
        return False
    if request.opcode in bulk.WITH_SECRETS:
        singles = bulk.one_by_one(request, reply)
        return singles is not None and all(is_right_reply(*s, deterministic) for s in singles)
    if request.opcode == Opcode.X25519:
        return reply.fields == (x25519(secret, *rest),)
    seed = secret[:32]
    key = model.public_key(seed)
    if request.opcode == Opcode.KEYGEN:
        return reply.fields == (key, seed + key)
    domain = Domain(bool(rest[1][0]), rest[1][1:]) if rest[1:] else None
    if deterministic:
        return reply.fields == (model.sign(seed, rest[0], domain).signature,)
    item = SignedMessage(key, b"".join(reply.fields), rest[0])
    return model.analyse(item, domain).accepted_by(NAMED_RULES["rfc8032"])


def require_right(subject: Subject, request: Request, reply: Reply) -> None:
    op = request.opcode.name.lower()
    if reply.status != Status.OK:
        raise WrongAnswerError(f"{op}: {reply.detail or reply.status.name.lower()}")
    if not is_right_reply(request, reply, subject.implementation.manifest.deterministic):
        seed = request.fields[0][:32]
        raise WrongAnswerError(f"{op} gave a wrong result for the seed {seed.hex()}")


def accepted_shapes(subject: Subject, shapes: Sequence[Shape]) -> list[Shape]:
    """Those that it does not decline."""
    with subject.start() as runner:
        declared = [s for s in shapes if OPERATIONS[s.op] in runner.handshake.capabilities]
        replies = runner.exchange([shape.request(SAMPLE_SEED) for shape in declared], 1)
    return [s for s, r in zip(declared, replies, strict=True) if r.status != Status.UNSUPPORTED]


def offered_shapes(subject: Subject) -> list[Shape]:
    """Of SHAPES, each at the usual length or else at the first that it takes."""
    accepted = accepted_shapes(subject, SHAPES)
    declined = [shape for shape in SHAPES if shape.signs and shape not in accepted]
    others = [s._replace(message_bytes=n) for s in declined for n in BOUNDARY_LENGTHS]
    found = {
        s._replace(message_bytes=USUAL_LENGTH): s
        for s in reversed(accepted + accepted_shapes(subject, others))
    }
    return [found[shape] for shape in SHAPES if shape in found]


def confirm(subject: Subject, calls: Callable[[str], list[Request]] = sample_calls) -> None:
    """Makes the calls with no tool watching, so that a failure under one is the tool's."""
    shapes = offered_shapes(subject)
    requests = [request for op in OPS if Shape(op) in shapes for request in calls(op)]
    confirm_calls(subject, requests + [shape.request(SAMPLE_SEED) for shape in shapes])


def confirm_calls(subject: Subject, requests: list[Request]) -> None:
    with subject.start() as runner:
        for request in requests:
            reply = runner.call(request)
            if "SIGILL" in reply.detail:
                raise EdbenchError("it uses an instruction that this CPU does not have")
            if reply.status != Status.UNSUPPORTED:
                require_right(subject, request, reply)
