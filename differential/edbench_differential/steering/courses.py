"""From aims to a call that meets them, with its right answer and the digests that it needs."""

from collections.abc import Callable
from hashlib import sha512
from random import Random
from typing import NamedTuple

from edbench_differential.oracle import curve, model
from edbench_differential.oracle.curve import L, clamp, to_bytes, to_int
from edbench_differential.oracle.model import Analysis, Chosen, Role
from edbench_differential.oracle.x25519 import x25519
from edbench_differential.steering.places import Aim, Draft
from edbench_harness.spec.protocol import SignedMessage

# A library may assume that no hash is this close to a multiple of L: ladders and incomplete
# formulas fail there, and some signers refuse it. The chance is 2^-243.
_NEGLIGIBLE = 256
_SECRETS_TRIED = 6


class Steered(NamedTuple):
    course: "Course"
    item: SignedMessage  # for X25519, the peer's key and the result
    chosen: tuple[Chosen, ...] = ()
    seed: bytes | None = None
    analysis: Analysis = Analysis(0, ())
    degenerate: str = ""  # the value, if one is so special that a library may rule it out
    caveat: str = ""  # why the aims of a failing call may not be just what the fault needs


class Course(NamedTuple):
    """The aims of one call. Each may rely on the values that those before it have set."""

    make: Callable[["Course", Random], Steered | None]
    aims: tuple[Aim, ...] = ()

    def steer(self, rng: Random) -> Steered | None:
        return self.make(self, rng)

    def settle(self, draft: Draft, rng: Random) -> bool:
        return all(aim.take(draft, rng) for aim in self.aims)


S_IS_ZERO = "S is 0"


def _degenerate(s: int, **scalars: int) -> str:
    for name, scalar in scalars.items():
        if (distance := (scalar + _NEGLIGIBLE) % L - _NEGLIGIBLE) <= _NEGLIGIBLE:
            return f"the {name} is {distance} modulo L"
    return "" if s else S_IS_ZERO


def _chosen(role: Role, data: bytes, digest: int | None) -> tuple[Chosen, ...]:
    wanted = sha512(data).digest() if digest is None else digest.to_bytes(64, "little")
    return () if wanted == sha512(data).digest() else (Chosen(role, data, wanted),)


def signing(course: Course, rng: Random) -> Steered | None:
    """The seed is new each time, so no cache in a library sees two digests of one input."""
    for _ in range(_SECRETS_TRIED):
        seed = rng.randbytes(32)
        real_secret, prefix = model.expand(seed)
        draft = Draft(real_secret, to_int(sha512(prefix).digest()))
        if course.settle(draft, rng):
            break
    else:
        return None
    chosen = _chosen("nonce", prefix, draft.nonce_digest)
    if draft.secret != real_secret:
        chosen += (Chosen("seed", seed, to_bytes(draft.secret) + prefix),)
    key, r = (curve.encode(curve.multiply_base(n)) for n in (draft.secret, draft.nonce))
    chosen += _chosen("challenge", r + key, draft.challenge_digest)
    k = model.challenge(r, key, b"", chosen=chosen)
    s = (draft.nonce + k * draft.secret) % L
    degenerate = _degenerate(s, secret=draft.secret, nonce=draft.nonce, challenge=k)
    item = SignedMessage(key, r + to_bytes(s), b"")
    return Steered(course, item, chosen, seed, degenerate=degenerate)


def verification(course: Course, rng: Random) -> Steered | None:
    """Solves [S]B = R + [k]A for the point that was not steered. No logarithm is needed."""
    if not course.aims:
        return signing(course, rng)
    # An odd k has an inverse modulo 8 L.
    odd_k = rng.randrange(1, L, 2) + L * rng.getrandbits(259)
    draft = Draft(challenge_digest=odd_k, s=rng.randrange(L))
    if not course.settle(draft, rng):
        return None
    k, key, r = (draft.challenge_digest or 0) % L, draft.key, draft.r
    if key:
        r = curve.add(curve.multiply_base(draft.s), curve.negate(curve.multiply(k, key)))
    elif r and k % 2:
        rest = curve.add(curve.multiply_base(draft.s), curve.negate(r))
        key = curve.multiply(pow(k, -1, 8 * L), rest)
    elif r:
        return None
    else:
        secret = rng.randrange(L)
        key, r = curve.multiply_base(secret), curve.multiply_base(draft.s - k * secret)
    if curve.has_small_order(key) or curve.has_small_order(r):  # the rules decide those
        return None
    a, encoded_r = curve.encode(key), curve.encode(r)
    return Steered(
        course,
        SignedMessage(a, encoded_r + to_bytes(draft.s), b""),
        _chosen("challenge", encoded_r + a, draft.challenge_digest),
        analysis=Analysis(draft.s, (), a, encoded_r),
        degenerate=_degenerate(draft.s, challenge=k),
    )


def exchange(course: Course, rng: Random) -> Steered | None:
    draft = Draft(clamp(rng.getrandbits(256)), peer=rng.getrandbits(255))
    if not course.settle(draft, rng):
        return None
    secret, peer = to_bytes(draft.secret), to_bytes(draft.peer)
    return Steered(course, SignedMessage(peer, x25519(secret, peer), b""), seed=secret)
