"""Signatures made with the secret in hand, so that as few rules as possible decide each."""

import hashlib
import itertools
from collections.abc import Iterator
from functools import cache

from edbench_differential.oracle import curve, model
from edbench_differential.oracle.case import Case
from edbench_differential.oracle.curve import L, P, to_bytes, to_int
from edbench_harness.spec.protocol import SignedMessage

_SEED = hashlib.sha256(b"edbench edge cases").digest()
_SECRET = model.expand(_SEED)[0]
_NONCE = to_int(hashlib.sha512(_SEED + b"nonce").digest()) % L


def craft(
    secret: int,
    nonce: int,
    *,
    a_torsion: int = 0,
    r_torsion: int = 0,
    a_encoding: int = 0,
    r_encoding: int = 0,
    cofactorless: bool = True,
) -> SignedMessage:
    """Sign with A = [secret]B + [a_torsion]T and R = [nonce]B + [r_torsion]T, for T of order 8.

    The cofactored equation holds. The message is chosen so that the other holds or not, as asked.
    """
    torsion = curve.torsion()
    a = curve.encodings(curve.add(curve.multiply_base(secret), torsion[a_torsion]))[a_encoding]
    r = curve.encodings(curve.add(curve.multiply_base(nonce), torsion[r_torsion]))[r_encoding]
    for attempt in range(1000):  # where it is possible at all, one in 8 succeeds or better
        message = f"edge case {attempt}".encode()
        k = model.challenge(r, a, message)
        if ((r_torsion + k * a_torsion) % 8 == 0) == cofactorless:
            return SignedMessage(a, r + to_bytes((nonce + k * secret) % L), message)
    raise ValueError("no message gives that equation for these torsion parts")


def with_s(item: SignedMessage, s: int) -> SignedMessage:
    return item._replace(signature=item.signature[:32] + to_bytes(s))


def flip_bit(data: bytes, bit: int) -> bytes:
    return (to_int(data) ^ 1 << bit).to_bytes(len(data), "little")


def _s_range() -> Iterator[Case]:
    honest = craft(_SECRET, _NONCE)
    yield Case("honest signature", honest)
    for multiple in (1, 2, 4, 8, 15):
        s = to_int(honest.signature[32:]) + multiple * L
        yield Case(f"S + {multiple}L", with_s(honest, s))
    # Only a key of small order leaves the choice of S free.
    bounds = {"L - 1": L - 1, "L": L, "L + 1": L + 1, "2^253 - 1": 2**253 - 1, "2^253": 2**253}
    for name, s in bounds.items():
        yield Case(f"S = {name}, identity key", with_s(craft(0, s), s))


def _abbreviate(encoded: bytes) -> str:
    return f"{encoded[:2].hex()}..{encoded[-1:].hex()}"


def _small_orders() -> Iterator[Case]:
    for index, point in enumerate(curve.torsion()):
        for number, encoded in enumerate(curve.encodings(point)):
            name = _abbreviate(encoded)
            yield Case(
                f"small-order A {name}", craft(0, _NONCE, a_torsion=index, a_encoding=number)
            )
            yield Case(
                f"small-order R {name}",
                craft(_SECRET, 0, a_torsion=1, r_torsion=index, r_encoding=number),
            )
    # With no torsion anywhere, these hold in a batch whatever its weights.
    for number, encoded in enumerate(curve.encodings(curve.IDENTITY)):
        yield Case(f"identity R {_abbreviate(encoded)}", craft(_SECRET, 0, r_encoding=number))
    yield Case("small-order A and R", craft(0, 0, a_torsion=1, r_torsion=3))


def _mixed_orders() -> Iterator[Case]:
    yield Case("mixed-order A", craft(_SECRET, _NONCE, a_torsion=1))
    # A check of the subgroup may miss just some parts, as libsodium's did that of order 2.
    for part, order in ((4, 2), (2, 4)):
        name = f"mixed-order A, with a part of order {order}"
        yield Case(name, craft(_SECRET, _NONCE, a_torsion=part))
        yield Case(f"{name}, and R too", craft(_SECRET, _NONCE, a_torsion=part, r_torsion=part))
    yield Case("mixed-order A and R", craft(_SECRET, _NONCE, a_torsion=1, r_torsion=5))
    for a_torsion, r_torsion in ((1, 0), (0, 1), (0, 2), (0, 4)):
        yield Case(
            f"torsion residue, A + {a_torsion}T and R + {r_torsion}T",
            craft(_SECRET, _NONCE, a_torsion=a_torsion, r_torsion=r_torsion, cofactorless=False),
        )
    # With parts of order 2, the residue is 0 or else [L]A, which a negated challenge takes away.
    negated = craft(_SECRET, _NONCE, a_torsion=4, cofactorless=False)
    yield Case("torsion residue that a negated challenge cancels", negated)


def _signed_with_r(r: bytes) -> SignedMessage:
    """S fits the hash of `r`, so only the comparison with the true R can reject it."""
    key, message = model.public_key(_SEED), b"another R"
    s = (_NONCE + model.challenge(r, key, message) * _SECRET) % L
    return SignedMessage(key, r + to_bytes(s), message)


def _forgeries() -> Iterator[Case]:
    honest = craft(_SECRET, _NONCE)
    key, signature, message = honest
    for bit in (0, 127, 254, 255):
        yield Case(f"R wrong in bit {bit}", _signed_with_r(flip_bit(signature[:32], bit)))
    yield Case("altered S", honest._replace(signature=flip_bit(signature, 256)))
    yield Case("negated key", honest._replace(public_key=flip_bit(key, 255)))
    yield Case("longer message", honest._replace(message=message + b"\0"))
    yield Case("all-zero signature", honest._replace(signature=bytes(64)))
    yield Case("key with y = p + 3", honest._replace(public_key=to_bytes(P + 3)))
    off_curve = next(y for y in map(to_bytes, itertools.count()) if curve.decode(y) is None)
    yield Case("R off the curve", _signed_with_r(off_curve))
    # [S]B = R, so this passes if a failed decoding leaves the identity behind.
    yield Case("key off the curve", craft(0, _NONCE)._replace(public_key=off_curve))


@cache
def zip215_cases() -> tuple[Case, ...]:
    """ZIP 215's 196 cases: every pair of the 14 small-order encodings, with S = 0."""
    points = [encoded for point in curve.torsion() for encoded in curve.encodings(point)]
    return tuple(
        Case(f"A {_abbreviate(a)}, R {_abbreviate(r)}", SignedMessage(a, r + bytes(32), b"Zcash"))
        for a, r in itertools.product(points, repeat=2)
    )


@cache
def edge_cases() -> tuple[Case, ...]:
    """The same cases every time. They tell apart all rules that any signature can."""
    return (*_s_range(), *_small_orders(), *_mixed_orders(), *_forgeries())
