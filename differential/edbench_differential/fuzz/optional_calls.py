"""Generators for what only some implementations have: contexts, prepared keys, X25519, bulk."""

from collections.abc import Iterator
from dataclasses import replace

from edbench_differential.fuzz import signatures
from edbench_differential.fuzz.bulk import bulk_calls
from edbench_differential.fuzz.crafting import FORGED, Crafter, crafted, small_orders
from edbench_differential.fuzz.steps import Step
from edbench_differential.oracle import curve, model
from edbench_differential.oracle.curve import P, to_bytes, to_int
from edbench_differential.oracle.edge_cases import flip_bit
from edbench_harness.spec.protocol import Domain, SignedMessage

_BLANK = SignedMessage(b"", b"", b"")


def _contexts(craft: Crafter, turn: int) -> Iterator[Step]:
    rng = craft.rng
    for index, seed in enumerate(craft.seeds(8)):
        prehash = index % 2 == 0
        length = rng.choice((1, 255)) if index >= 6 else (turn * 3 + index // 2) % 256
        domain = Domain(
            prehash, rng.randbytes(length if index else 0) or (b"" if prehash else b"c")
        )
        blank = _BLANK._replace(message=craft.message(rng.randrange(300)))
        signing = Step("sign", "with a context", (blank,), seed=seed, domain=domain).exact()
        valid = replace(signing, op="verify")
        yield from (signing, valid)
        context = domain.context or b"\0"
        for other in (
            None,
            Domain(not prehash, context),
            Domain(prehash, flip_bit(context, rng.randrange(8 * len(context)))),
        ):
            yield replace(
                valid, what="under another context", analyses=(FORGED,), seed=None, domain=other
            )


def _long_contexts(craft: Crafter, turn: int) -> Iterator[Step]:
    """Each signature is what code would accept that wraps the length, or cuts the context."""
    rng = craft.rng
    for length in (256, 257 + turn % 255, rng.choice((511, 512, 65_536, 65_537))):
        for prehash in (False, True):
            seed, message, context = rng.randbytes(32), craft.message(), rng.randbytes(length)
            domain, what = Domain(prehash, context), "a context that is too long"
            for used in (context, context[: length % 256], context[:255]):
                item = model.sign(seed, message, Domain(prehash, used))
                yield Step("verify", what, (item,), domain=domain).exact()
            yield Step("sign", what, (item,), seed=seed, domain=domain)


def _prepared(craft: Crafter, turn: int) -> Iterator[Step]:
    source = signatures.DOUBTFUL[turn % len(signatures.DOUBTFUL)]
    steps = craft.rng.sample(list(source(craft, turn // len(signatures.DOUBTFUL))), 60)
    for key, nonce in zip(craft.points(30), craft.points(30), strict=True):
        steps.append(crafted("a random key", key, nonce, craft.message()))
    return (replace(step, op="prepared") for step in steps)


def _exchanges(craft: Crafter) -> Iterator[Step]:
    rng = craft.rng
    y = to_int(rng.choice(small_orders()).encoded) % curve.SIGN_BIT
    small = (1 + y) * pow(1 - y, P - 2, P) % P
    near_p = P + rng.randrange(-3, 19)
    peers = [small, near_p, rng.randrange(10), *(craft.patterned(255) for _ in range(5))]
    encoded = [to_bytes(u | rng.getrandbits(1) << 255) for u in peers]
    for peer in (*encoded, rng.randbytes(32), b"", b"", b""):
        secret = to_bytes(rng.choice((craft.patterned(), rng.getrandbits(256))))
        what = "an extreme point" if peer else "a public key"
        yield Step("x25519", what, (_BLANK._replace(public_key=peer),), seed=secret).exact()


def optional_calls(craft: Crafter, turn: int) -> Iterator[Step]:
    yield from _contexts(craft, turn)
    yield from _long_contexts(craft, turn)
    yield from _prepared(craft, turn)
    yield from _exchanges(craft)
    yield from bulk_calls(craft, turn)
