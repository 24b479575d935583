"""Making inputs whose verdicts are known by construction, with no curve arithmetic to redo."""

import random
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from edbench_differential.fuzz.steps import Step
from edbench_differential.oracle import curve, model
from edbench_differential.oracle.curve import L, to_bytes
from edbench_differential.oracle.model import Analysis, Reason
from edbench_differential.steering import patterns
from edbench_harness.measure.inputs import answered
from edbench_harness.sites.process import Runner
from edbench_harness.spec import protocol
from edbench_harness.spec.protocol import SignedMessage

# For whatever was changed after signing: all rules reject it, whichever other flaws it has.
FORGED = Analysis(0, (Reason.EQUATION,))


class Known(NamedTuple):
    """The point [scalar]B + [torsion]T, where T has order 8."""

    scalar: int
    torsion: int
    encoded: bytes


def known(scalar: int, torsion: int = 0) -> Known:
    point = curve.add(curve.multiply_base(scalar), curve.torsion()[torsion])
    return Known(scalar % L, torsion, curve.encode(point))


@cache
def small_orders() -> tuple[Known, ...]:
    """All 14 encodings."""
    return tuple(
        Known(0, index, encoded)
        for index, point in enumerate(curve.torsion())
        for encoded in curve.encodings(point)
    )


def fitting_s(key: Known, nonce: Known, message: bytes) -> int:
    return (nonce.scalar + model.challenge(nonce.encoded, key.encoded, message) * key.scalar) % L


def crafted(what: str, key: Known, nonce: Known, message: bytes, s: int | None = None) -> Step:
    """Verification of this S, or else of the one that satisfies the cofactored equation."""
    k = model.challenge(nonce.encoded, key.encoded, message)
    fitting = (nonce.scalar + k * key.scalar) % L
    s = fitting if s is None else s
    residue = (nonce.torsion + k * key.torsion) % 8 if s % L == fitting else None
    found = {
        Reason.S_RANGE: s >= L,
        Reason.NONCANONICAL_A: not curve.is_canonical(key.encoded),
        Reason.NONCANONICAL_R: not curve.is_canonical(nonce.encoded),
        Reason.SMALL_ORDER_A: key.scalar == 0,
        Reason.SMALL_ORDER_R: nonce.scalar == 0,
        Reason.COFACTOR: bool(residue),
        Reason.EQUATION: s % L != fitting,
    }
    flaws = tuple(reason for reason, present in found.items() if present)
    a, r = (each.encoded if each.torsion or not each.scalar else b"" for each in (key, nonce))
    analysis = Analysis(s, flaws, a, r, residue=residue)
    item = SignedMessage(key.encoded, nonce.encoded + to_bytes(s), message)

    def remake(other: bytes) -> SignedMessage:
        moved = s if s % L != fitting else s - fitting + fitting_s(key, nonce, other)
        return SignedMessage(key.encoded, nonce.encoded + to_bytes(moved % 2**256), other)

    return Step("verify", what, (item,), (analysis,), remake=remake)


def forged(what: str, item: SignedMessage) -> Step:
    return Step("verify", what, (item,), (FORGED,))


def wrong_sizes(item: SignedMessage) -> list[Step]:
    """A valid item with its signature or key cut short, or drawn out."""
    others = (
        item._replace(**{name: other})
        for name, value in (("signature", item.signature), ("public_key", item.public_key))
        for other in (b"", value[:-1], value + b"\0", value * 2)
    )
    return [Step("verify", "", (other,), (model.analyse(other),)) for other in others]


def forged_for(what: str, make: Callable[[bytes], SignedMessage], message: bytes) -> Step:
    return Step("verify", what, (make(message),), (FORGED,), remake=make)


class Crafter:
    """A chunk's random choices, and a fast implementation that stands in for the model."""

    def __init__(self, stand_in: Runner, rng: random.Random) -> None:
        self._stand_in = stand_in
        self.rng = rng

    def seeds(self, count: int) -> list[bytes]:
        return [self.rng.randbytes(32) for _ in range(count)]

    def _public_keys(self, seeds: Sequence[bytes]) -> list[bytes]:
        return [
            call.expected[0] for call in answered(self._stand_in, list(map(protocol.keygen, seeds)))
        ]

    def points(self, count: int) -> list[Known]:
        """Random points of prime order: a public key is one whose logarithm its seed gives."""
        seeds = self.seeds(count)
        return [
            Known(model.expand(seed)[0] % L, 0, key)
            for seed, key in zip(seeds, self._public_keys(seeds), strict=True)
        ]

    def honest(self, what: str, seeds: Sequence[bytes], messages: Sequence[bytes]) -> list[Step]:
        """A signing step for each pair. replace() makes key generation or verification of it."""
        rows = list(zip(seeds, self._public_keys(seeds), messages, strict=True))
        signed = answered(self._stand_in, [protocol.sign(seed + key, m) for seed, key, m in rows])
        return [
            Step("sign", what, (SignedMessage(key, call.expected[0], message),), seed=seed)
            for (seed, key, message), call in zip(rows, signed, strict=True)
        ]

    def message(self, length: int | None = None) -> bytes:
        rng = self.rng
        length = rng.randrange(40) if length is None else length
        if rng.random() < 0.8:
            return rng.randbytes(length)
        filler = bytes([rng.choice(b"\x00\x00\xff\xff\x80\n\r a")])
        body = rng.randbytes(rng.randint(0, length) * rng.getrandbits(1))
        return rng.choice((body.ljust, body.rjust, body.center))(length, filler)

    def patterned(self, bits: int = 256) -> int:
        return patterns.extreme(self.rng, bits)
