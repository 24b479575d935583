"""What Ed25519 should output, and what a verifier with given rules should accept."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import Literal, NamedTuple

from edbench_differential.oracle import curve
from edbench_differential.oracle.curve import L, to_bytes, to_int
from edbench_harness.spec.acceptance import Rules
from edbench_harness.spec.protocol import Domain, SignedMessage

S_LIMITS = {"L": L, "2^253": 2**253, "2^256": 2**256}


Role = Literal["seed", "nonce", "challenge"]


class Chosen(NamedTuple):
    """A digest that the fuzzer's programmable hash gives in place of the real one."""

    role: Role
    data: bytes
    digest: bytes


def _hash(data: bytes, chosen: Sequence[Chosen] = ()) -> bytes:
    return next((c.digest for c in chosen if c.data == data), None) or hashlib.sha512(data).digest()


class Digest(bytes):
    """A message that is its own PH(M), as some libraries take it for Ed25519ph."""


def _hash_in_domain(
    start: bytes, message: bytes, domain: Domain | None, chosen: Sequence[Chosen]
) -> int:
    """With dom2 and PH, as RFC 8032 defines them in sections 2 and 5.1."""
    if domain is None:
        return to_int(_hash(start + message, chosen)) % L
    length = len(domain.context) % 256  # as in code that forgets the limit, to forge for it
    dom2 = b"SigEd25519 no Ed25519 collisions" + bytes([domain.prehash, length])
    body = (
        hashlib.sha512(message).digest()
        if domain.prehash and not isinstance(message, Digest)
        else message
    )
    return to_int(_hash(dom2 + domain.context + start + body, chosen)) % L


def challenge(
    r: bytes,
    public_key: bytes,
    message: bytes,
    domain: Domain | None = None,
    chosen: Sequence[Chosen] = (),
) -> int:
    return _hash_in_domain(r + public_key, message, domain, chosen)


def nonce(
    prefix: bytes, message: bytes, domain: Domain | None = None, chosen: Sequence[Chosen] = ()
) -> int:
    return _hash_in_domain(prefix, message, domain, chosen)


def expand(seed: bytes, chosen: Sequence[Chosen] = ()) -> tuple[int, bytes]:
    """The secret scalar and the nonce prefix."""
    digest = _hash(seed, chosen)
    return curve.clamp(to_int(digest[:32])), digest[32:]


@lru_cache(maxsize=1024)
def public_key(seed: bytes, chosen: tuple[Chosen, ...] = ()) -> bytes:
    return curve.encode(curve.multiply_base(expand(seed, chosen)[0]))


def sign(
    seed: bytes, message: bytes, domain: Domain | None = None, chosen: tuple[Chosen, ...] = ()
) -> SignedMessage:
    secret, prefix = expand(seed, chosen)
    key = public_key(seed, chosen)
    blind = nonce(prefix, message, domain, chosen)
    r = curve.encode(curve.multiply_base(blind))
    s = (blind + challenge(r, key, message, domain, chosen) * secret) % L
    return SignedMessage(key, r + to_bytes(s), message)


class Reason(Enum):
    """Why a verifier may reject. The values double as kinds of deviation."""

    LENGTH = "length"
    LONG_CONTEXT = "long-context"
    S_RANGE = "s-range"
    A_OFF_CURVE = "a-off-curve"
    R_OFF_CURVE = "r-off-curve"
    NONCANONICAL_A = "noncanonical-a"
    NONCANONICAL_R = "noncanonical-r"
    SMALL_ORDER_A = "small-order-a"
    SMALL_ORDER_R = "small-order-r"
    MIXED_ORDER_A = "mixed-order-a"
    MIXED_ORDER_R = "mixed-order-r"
    COFACTOR = "cofactor"
    NEGATED = "negated-challenge"
    EQUATION = "equation"

    @property
    def text(self) -> str:
        return _REASON_TEXTS[self]


_REASON_TEXTS = {
    Reason.LENGTH: "the key or signature has the wrong length",
    Reason.LONG_CONTEXT: "the context is over 255 bytes",
    Reason.S_RANGE: "S is not below L",
    Reason.A_OFF_CURVE: "the key is not a point of the curve",
    Reason.R_OFF_CURVE: "R is not a point of the curve",
    Reason.NONCANONICAL_A: "the key's encoding is not canonical",
    Reason.NONCANONICAL_R: "R's encoding is not canonical",
    Reason.SMALL_ORDER_A: "the key has small order",
    Reason.SMALL_ORDER_R: "R has small order",
    Reason.MIXED_ORDER_A: "the key has a part of small order",
    Reason.MIXED_ORDER_R: "R has a part of small order",
    Reason.COFACTOR: "only the cofactored equation holds",
    Reason.NEGATED: "negating the challenge modulo L leaves a part of small order",
    Reason.EQUATION: "the equation does not hold",
}


@lru_cache(maxsize=8192)
def _has_mixed_order(encoded: bytes) -> bool:
    point = curve.decode(encoded) if encoded else None
    if point is None or curve.has_small_order(point):
        return False
    return not curve.is_identity(curve.multiply(L, point))


def _torsion_index(point: curve.Point) -> int:
    differences = (curve.add(point, curve.negate(each)) for each in curve.torsion())
    return list(map(curve.is_identity, differences)).index(True)


@lru_cache(maxsize=8192)
def _times_order(encoded: bytes) -> int:
    """[L]A, as a multiple of T."""
    point = curve.decode(encoded) if encoded else None
    return _torsion_index(curve.multiply(L, point)) if point else 0


@dataclass(frozen=True, slots=True)
class Analysis:
    """All that any rules ask about a signed message, so that the arithmetic is done once."""

    s: int
    flaws: tuple[Reason, ...]  # what the strictest verifier would object to, mixed orders aside
    # The encodings, which the optional rules ask about. Empty ones stand for points of order L.
    a: bytes = b""
    r: bytes = b""
    misfit: str = ""  # what has the wrong length, in words
    # R + [k]A - [S]B as a multiple of T, of order 8. None if it is no such multiple, or if k is 0.
    residue: int | None = 0

    def objections(self, rules: Rules) -> tuple[Reason, ...]:
        """The rules that reject it. With exactly one, that rule alone decides the case."""
        tolerated = {
            Reason.S_RANGE: self.s < S_LIMITS[rules.s_below],
            Reason.NONCANONICAL_A: rules.noncanonical_a == "accept",
            Reason.NONCANONICAL_R: rules.noncanonical_r == "accept",
            Reason.SMALL_ORDER_A: rules.small_order_a == "accept"
            and self.a.hex() not in rules.refused_a,
            Reason.SMALL_ORDER_R: rules.small_order_r == "accept"
            and self.r.hex() not in rules.refused_r,
            Reason.COFACTOR: rules.equation == "cofactored",
        }
        found = [flaw for flaw in self.flaws if not tolerated.get(flaw)]
        # Each takes a multiplication, which few rules need.
        is_negated = (rules.equation, rules.challenge) == ("cofactorless", "negated")
        if is_negated and self.residue is not None:
            if self.residue == _times_order(self.a):  # [L - k]A is [L]A - [k]A
                found = [flaw for flaw in found if flaw is not Reason.COFACTOR]
            elif Reason.COFACTOR not in found:
                found.append(Reason.NEGATED)
        if rules.mixed_order_a == "reject" and _has_mixed_order(self.a):
            found.append(Reason.MIXED_ORDER_A)
        if rules.mixed_order_r == "reject" and _has_mixed_order(self.r):
            found.append(Reason.MIXED_ORDER_R)
        return tuple(found)

    def accepted_by(self, rules: Rules) -> bool:
        return not self.objections(rules)


def _misfit(name: str, value: bytes, size: int) -> str:
    if len(value) == size:
        return ""
    if not value:
        return f"an empty {name}"
    excess = len(value) - size
    amount = "a byte" if abs(excess) == 1 else f"{abs(excess)} bytes"
    how = f"{amount} short" if excess < 0 else f"{amount} appended"
    article = "an" if re.fullmatch(r"8\d*|11|18", str(len(value))) else "a"
    is_zero = value[size:] == b"\0"
    return f"{article} {len(value)}-byte {name} ({'a zero appended' if is_zero else how})"


def analyse(
    item: SignedMessage, domain: Domain | None = None, chosen: Sequence[Chosen] = ()
) -> Analysis:
    if len(item.public_key) != 32 or len(item.signature) != 64:
        misfits = _misfit("key", item.public_key, 32), _misfit("signature", item.signature, 64)
        return Analysis(0, (Reason.LENGTH,), misfit=" and ".join(filter(None, misfits)))
    if domain is not None and len(domain.context) > 255:
        return Analysis(0, (Reason.LONG_CONTEXT,))
    r = item.signature[:32]
    k = challenge(r, item.public_key, item.message, domain, chosen)
    return _analyse(item.public_key, r, to_int(item.signature[32:]), k)


# Keyed by the challenge and not the message, so that long messages do not stay in memory.
@lru_cache(maxsize=8192)
def _analyse(encoded_a: bytes, encoded_r: bytes, s: int, k: int) -> Analysis:
    a, r = curve.decode(encoded_a), curve.decode(encoded_r)
    found = {
        Reason.S_RANGE: s >= L,
        Reason.A_OFF_CURVE: a is None,
        Reason.R_OFF_CURVE: r is None,
        Reason.NONCANONICAL_A: not curve.is_canonical(encoded_a),
        Reason.NONCANONICAL_R: not curve.is_canonical(encoded_r),
        Reason.SMALL_ORDER_A: a is not None and curve.has_small_order(a),
        Reason.SMALL_ORDER_R: r is not None and curve.has_small_order(r),
    }
    index = None
    if a is not None and r is not None:
        residue = curve.add(curve.add(r, curve.multiply(k, a)), curve.multiply_base(-s))
        if curve.is_identity(residue):
            index = 0
        elif curve.has_small_order(residue):
            index, found[Reason.COFACTOR] = _torsion_index(residue), True
        else:
            found[Reason.EQUATION] = True
    flaws = tuple(reason for reason, present in found.items() if present)
    return Analysis(s, flaws, encoded_a, encoded_r, residue=index if k else None)


def verify(item: SignedMessage, rules: Rules) -> bool:
    return analyse(item).accepted_by(rules)
