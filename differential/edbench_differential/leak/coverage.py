"""The calls that take a secret, in every shape that the checks try."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import NamedTuple

from edbench_differential.oracle import model, rare_values
from edbench_differential.oracle.x25519 import x25519
from edbench_harness.spec import protocol
from edbench_harness.spec.protocol import Domain, Request

NO_SECRET = "it has no operation that takes a secret"
USUAL_LENGTH = len(rare_values.MESSAGE)
_PEER = x25519(bytes(range(32)))
# The sizes of digests; where SHA-512 needs another block, after a prefix of 32 or 64 bytes; and
# either side of the powers of two, up to four pages.
BOUNDARY_LENGTHS = (
    *(0, 1, 16, 20, 28, 31, 32, 33, 47, 48, 63, 64, 65, 79, 80, 95, 96, 111, 112),
    *(2**power + offset for power in (7, 8, 9, 10, 12) for offset in (-1, 0, 1)),
    *(1500, 2048, 8192, 16_385),
)
# Every remainder of a block, and then the boundaries in some later blocks.
MANY_LENGTHS = (
    *range(130),
    *(start + offset for start in (128, 512, 4096) for offset in (47, 48, 63, 64, 79, 80, 95, 96)),
    *BOUNDARY_LENGTHS,
    *(200, 1000, 3 * 4096, 16_384),
)
FEW_LENGTHS = (0, 32, 64, 1025)  # for what is too slow for more
_LENGTHS_IN_BULK = (80, 0, 300, 47, 48, 79, 64, 1025, 96)  # so that lanes end at different times


class Shape(NamedTuple):
    """All that is public about a call."""

    op: str
    domain: Domain | None = None
    message_bytes: int = USUAL_LENGTH
    at_once: int = 0  # how many items a bulk call has

    @property
    def signs(self) -> bool:
        return self.op.startswith("sign")

    @property
    def message(self) -> bytes:
        """The rare nonces are rare for the usual one alone."""
        repeats = self.message_bytes // USUAL_LENGTH + 1
        return (rare_values.MESSAGE * repeats)[: self.message_bytes]

    def _bulk_request(self, secret: bytes) -> Request:
        """Every other item has the secret itself. Between them are other keys and lengths."""
        seeds = [
            hashlib.sha256(secret + bytes([at])).digest() if at % 2 else secret
            for at in range(self.at_once)
        ]
        if not self.signs:
            return protocol.keygen_many(seeds)
        lengths = (n for other in cycle(_LENGTHS_IN_BULK) for n in (self.message_bytes, other))
        return protocol.sign_many(
            (seed + model.public_key(seed), self._replace(message_bytes=length).message)
            for seed, length in zip(seeds, lengths, strict=False)
        )

    def request(self, secret: bytes) -> Request:
        if self.at_once:
            return self._bulk_request(secret)
        if self.op == "keygen":
            return protocol.keygen(secret)
        if not self.signs:
            return protocol.x25519(secret, _PEER if self.op == "x25519" else b"")
        return protocol.sign(secret + model.public_key(secret), self.message, self.domain)

    def describe(self) -> str:
        if self.at_once:
            return f"{self.op} of {self.at_once}"
        is_usual = not self.signs or self.message_bytes == USUAL_LENGTH
        return self.op if is_usual else f"{self.op} of {self.message_bytes:,} bytes"


SHAPES = (
    Shape("keygen"),
    Shape("sign"),
    *(Shape("sign_ctx", Domain(False, b"c" * length)) for length in (7, 1, 255)),
    *(Shape("sign_ph", Domain(True, b"c" * length)) for length in (0, 7, 255)),
    Shape("x25519_public"),
    Shape("x25519"),
    # Four lanes and one item over; then more than one group, and lanes that stay empty.
    *(Shape(op, at_once=count) for op in ("keygen_many", "sign_many") for count in (5, 19)),
)


def by_op(shapes: Iterable[Shape]) -> dict[str, list[Shape]]:
    found: dict[str, list[Shape]] = {}
    for shape in shapes:
        found.setdefault(shape.op, []).append(shape)
    return found


def with_lengths(shapes: Sequence[Shape], lengths: Sequence[int]) -> list[Shape]:
    """The shapes, and the first of each way of signing one message at each of the lengths."""
    firsts = (s for s, *_ in by_op(shapes).values() if s.signs and not s.at_once)
    others = (first._replace(message_bytes=n) for first in firsts for n in sorted(lengths))
    return list(dict.fromkeys([*shapes, *others]))


def describe(shapes: Iterable[Shape]) -> str:
    """Such as "keygen, sign (39 lengths, 0 to 16,385 bytes)"."""
    parts = []
    for op, alike in by_op(shapes).items():
        lengths = {shape.message_bytes for shape in alike}
        span = f" ({len(lengths)} lengths, {min(lengths)} to {max(lengths):,} bytes)"
        if alike[0].at_once:
            parts.append(f"{op} ({' and '.join(str(shape.at_once) for shape in alike)} at once)")
        else:
            parts.append(op + span if len(lengths) > 1 else op)
    return ", ".join(parts)
