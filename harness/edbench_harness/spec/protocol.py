"""The runner protocol's messages, as docs/reference/protocol.md defines them."""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

VERSION = 1
MAGIC = b"edbench"
LENGTH = struct.Struct("<I")
MAX_FRAME_BYTES = 1 << 28


class ProtocolError(ValueError):
    """Bytes from a runner that are not a message of the protocol."""


class Opcode(IntEnum):
    KEYGEN = 1
    SIGN = 2
    VERIFY = 3
    VERIFY_BATCH = 4
    PLACED = 5
    MEASURE = 6
    TAINTED = 7
    SIGN_CONTEXT = 8
    VERIFY_CONTEXT = 9
    PREPARE = 10
    VERIFY_PREPARED = 11
    X25519 = 12
    MEASURE_COLD = 13
    PACE = 14
    STEERED = 15
    KEYGEN_MANY = 16
    SIGN_MANY = 17
    VERIFY_MANY = 18


class Status(IntEnum):
    OK = 0
    REJECT = 1  # the call returned failure
    UNSUPPORTED = 2  # the API cannot express this request
    # The call changed the input that the reply's field names or, with no field, claimed success
    # with an impossible length or a changed message.
    BAD_OUTPUT = 3
    # The rest never travel: the client gives them to requests that got no answer.
    CRASH = 128
    TIMEOUT = 129
    NOT_RUN = 130


class Request(NamedTuple):
    opcode: Opcode
    fields: tuple[bytes, ...]


class Reply(NamedTuple):
    status: Status
    fields: tuple[bytes, ...] = ()
    detail: str = ""  # for CRASH, TIMEOUT and NOT_RUN: what happened

    @property
    def answered(self) -> bool:
        return self.status < Status.CRASH


class SignedMessage(NamedTuple):
    public_key: bytes
    signature: bytes
    message: bytes


def keygen(seed: bytes) -> Request:
    """Answered with the public key and the 64-byte secret key."""
    return Request(Opcode.KEYGEN, (seed,))


class Domain(NamedTuple):
    """What makes a signature Ed25519ph, or else Ed25519ctx."""

    prehash: bool
    context: bytes = b""

    @property
    def field(self) -> bytes:
        return bytes([self.prehash]) + self.context


def sign(secret_key: bytes, message: bytes, domain: Domain | None = None) -> Request:
    """Answered with the signature."""
    if domain:
        return Request(Opcode.SIGN_CONTEXT, (secret_key, message, domain.field))
    return Request(Opcode.SIGN, (secret_key, message))


def verify(item: SignedMessage, domain: Domain | None = None) -> Request:
    """Answered with OK or REJECT."""
    if domain:
        return Request(Opcode.VERIFY_CONTEXT, (*item, domain.field))
    return Request(Opcode.VERIFY, tuple(item))


def prepare(public_key: bytes) -> Request:
    return Request(Opcode.PREPARE, (public_key,))


def verify_prepared(item: SignedMessage) -> Request:
    """Prepares the key, and then verifies. Only the second half is timed."""
    return Request(Opcode.VERIFY_PREPARED, tuple(item))


def x25519(secret: bytes, peer: bytes = b"") -> Request:
    """Answered with the shared secret or, with no peer, the public key."""
    return Request(Opcode.X25519, (secret, peer) if peer else (secret,))


def verify_batch(items: Iterable[SignedMessage], entropy: bytes) -> Request:
    """Answered with OK (all valid) or REJECT, and either way one verdict byte for each item."""
    return Request(Opcode.VERIFY_BATCH, (entropy, *(field for item in items for field in item)))


def keygen_many(seeds: Iterable[bytes]) -> Request:
    """Answered with all the public keys in one field, and all the secret keys in another."""
    return Request(Opcode.KEYGEN_MANY, tuple(seeds))


def sign_many(pairs: Iterable[tuple[bytes, bytes]]) -> Request:
    """Each is a secret key and a message. Answered with all the signatures in one field."""
    return Request(Opcode.SIGN_MANY, tuple(field for pair in pairs for field in pair))


def verify_many(items: Iterable[SignedMessage]) -> Request:
    """Answered as a batch is."""
    return Request(Opcode.VERIFY_MANY, tuple(field for item in items for field in item))


def steered(request: Request, digests: Iterable[tuple[bytes, bytes]]) -> Request:
    """Run the request with a SHA-512 that gives the second of each pair in place of the first."""
    return Request(Opcode.STEERED, (b"".join(map(b"".join, digests)), encode(*request)))


class Function(IntEnum):
    """What a placed call runs. The comments give the order of its buffers."""

    CRYPTO_SIGN_KEYPAIR = 1  # pk, sk, seed (handed out by randombytes)
    CRYPTO_SIGN = 2  # sm, m, sk
    CRYPTO_SIGN_OPEN = 3  # m, sm, pk
    KEYGEN = 4  # pk, sk, seed
    SIGN = 5  # sig, m, sk
    VERIFY = 6  # sig, m, pk


class Span(NamedTuple):
    offset: int
    length: int


def placed(
    function: Function, image: bytes, buffers: Sequence[Span], fenced: bool = False
) -> Request:
    """Call a function on three buffers inside `image`, which starts on a 64-byte boundary.

    The caller thus chooses alignment, overlap and what surrounds each buffer. A fenced image is
    not aligned, and ends where readable memory does.
    """
    numbers = (function, *(number for span in buffers for number in span))
    fields = (struct.pack("<7I", *numbers), image)
    return Request(Opcode.PLACED, (*fields, b"\1") if fenced else fields)


@dataclass(frozen=True)
class PlacedResult:
    returned: int
    length: int  # what the call stored in smlen or mlen
    random_bytes: int  # how many it took from randombytes
    image: bytes


def placed_result(reply: Reply) -> PlacedResult:
    """Decode the OK reply to a placed call."""
    numbers, image = reply.fields
    returned, length, random_bytes = struct.unpack("<qQQ", numbers)
    return PlacedResult(returned, length, random_bytes, image)


def measure(requests: Iterable[Request], cold: bool = False) -> Request:
    """Run the requests back to back, timing the implementation's call in each.

    If `cold`, the runner empties the caches before each call.
    """
    opcode = Opcode.MEASURE_COLD if cold else Opcode.MEASURE
    return Request(opcode, tuple(encode(*request) for request in requests))


def pace(quiet_load: float, tries: int, watch: bool) -> Request:
    """The next measure request first waits for this load, for at most so many probes.

    With `watch`, it also probes during its calls. The reply's one byte says whether it will.
    """
    return Request(Opcode.PACE, (struct.pack("<QII", int(quiet_load * 65536), tries, watch),))


class Timed(NamedTuple):
    reply: Reply
    elapsed: int
    chain: int  # the calibration chain's time beside this call, or 0
    probe: int  # the slower of the contention probes before and after it, or 0


def measure_result(reply: Reply) -> list[Timed]:
    """Decode the OK reply to a measure request."""
    replies, samples = reply.fields[0::2], reply.fields[1::2]
    if len(replies) != len(samples) or any(len(sample) != 24 for sample in samples):
        raise ProtocolError("a measured call lacks its 24-byte sample")
    return [
        Timed(decode_reply(body), *struct.unpack("<QQQ", sample))
        for body, sample in zip(replies, samples, strict=True)
    ]


def encode(code: int, fields: Iterable[bytes]) -> bytes:
    parts = [bytes([code])]
    for field in fields:
        parts += (LENGTH.pack(len(field)), field)
    return b"".join(parts)


def frame(body: bytes) -> bytes:
    return LENGTH.pack(len(body)) + body


def decode(body: bytes) -> tuple[int, tuple[bytes, ...]]:
    if not body:
        raise ProtocolError("an empty message")
    fields = []
    position = 1
    while position < len(body):
        start = position + LENGTH.size
        position = start + int.from_bytes(body[position:start], "little")
        if position > len(body):
            raise ProtocolError("a field runs past the end of its message")
        fields.append(body[start:position])
    return body[0], tuple(fields)


def decode_reply(body: bytes) -> Reply:
    code, fields = decode(body)
    if code > Status.BAD_OUTPUT:
        raise ProtocolError(f"unknown status {code}")
    return Reply(Status(code), fields)


@dataclass(frozen=True)
class Handshake:
    properties: dict[str, str]

    @property
    def capabilities(self) -> frozenset[str]:
        return frozenset(self.get("capabilities").split())

    def get(self, key: str) -> str:
        return self.properties.get(key, "")

    def without(self, capabilities: Sequence[str]) -> "Handshake":
        kept = (word for word in self.get("capabilities").split() if word not in capabilities)
        return Handshake(self.properties | {"capabilities": " ".join(kept)})


def decode_handshake(reply: Reply) -> Handshake:
    if reply.fields[:1] != (MAGIC,):
        raise ProtocolError("the first message is not a handshake")
    pairs = (field.decode(errors="replace").partition("=") for field in reply.fields[1:])
    handshake = Handshake({key: value for key, _, value in pairs})
    if handshake.get("protocol") != str(VERSION):
        raise ProtocolError(f"protocol version {handshake.get('protocol')!r}, not {VERSION}")
    return handshake
