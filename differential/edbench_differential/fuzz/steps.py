"""One call that the fuzzer makes, and how its answer is judged."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from edbench_differential.oracle import model
from edbench_differential.oracle.case import Case
from edbench_differential.oracle.judge import (
    NOT_APPLICABLE,
    PASSED,
    Judgement,
    Wording,
    bad_output,
    explain,
    failure,
    failure_text,
    judge_exchange,
    judge_in_batch,
    judge_many,
    judge_signature,
    judge_verdict,
    with_cause,
)
from edbench_differential.oracle.model import Analysis, Chosen
from edbench_differential.oracle.placement import Buffer, Layout, Placement, given
from edbench_differential.oracle.x25519 import x25519
from edbench_differential.steering.courses import S_IS_ZERO, Steered
from edbench_harness.spec import protocol
from edbench_harness.spec.acceptance import Rules
from edbench_harness.spec.operations import BULK_OPERATIONS, FUZZED
from edbench_harness.spec.protocol import Domain, Function, Reply, Request, SignedMessage, Status

if TYPE_CHECKING:  # a type checker cannot read a Literal from a table
    Operation = str
else:
    Operation = Literal[tuple(FUZZED)]
Api = Literal["supercop", "detached"]
LISTS = ("batch", *BULK_OPERATIONS)  # the operations that take any number of items
MANY_SEEDS = ("keygen_many", "sign_many")
FLAWLESS = Analysis(0, ())
_IN_A_FINDING = Wording(
    "accepted a signature although {}", "rejected a signature that its rules accept ({})"
)


class Standard(NamedTuple):
    """What an implementation is held to."""

    rules: Rules
    batch_limit: Rules | None  # as judge_in_batch() takes it
    deterministic: bool


@dataclass(frozen=True)
class Step:
    """The expected outputs in `items`, and `analyses`, are claims until exact() confirms them.

    For X25519, `seed` is the secret, and the item holds the peer's key and then the result.
    For MANY_SEEDS, it is the seeds of all the items, joined.
    """

    op: Operation
    what: str
    items: tuple[SignedMessage, ...]  # one, except in LISTS
    analyses: tuple[Analysis, ...] = (FLAWLESS,)
    seed: bytes | None = None  # the signer's if the item is honest; for a batch, its entropy
    layout: Layout | None = None  # with one, the call is placed
    api: Api = "supercop"
    length: int | None = None  # what crypto_sign_open is told, if that is less than there is
    domain: Domain | None = None
    # Crafts the same case around another message, so that a finding can shrink.
    remake: Callable[[bytes], SignedMessage] | None = field(default=None, compare=False)
    chosen: tuple[Chosen, ...] = ()  # with any, only a runner with a programmable hash takes it
    steered: tuple[Steered, ...] = field(default=(), compare=False)  # how each item was made
    remark: str = ""  # sentences that end its finding

    @property
    def item(self) -> SignedMessage:
        return self.items[0]

    @property
    def seeds(self) -> list[bytes]:
        joined = self.seed or b""
        return [joined[at : at + 32] for at in range(0, len(joined), 32)]

    def keeping(self, indices: Sequence[int]) -> "Step":
        """One of LISTS, with only these items."""
        seeds = self.seeds
        return replace(
            self,
            items=tuple(self.items[at] for at in indices),
            analyses=tuple(self.analyses[at] for at in indices),
            seed=b"".join(seeds[at] for at in indices) if self.op in MANY_SEEDS else self.seed,
        )

    @property
    def capability(self) -> str:
        return "placed" if self.layout else "context" if self.domain else self.op

    @property
    def degenerate(self) -> str:
        return self.steered[0].degenerate if self.steered else ""

    def exact(self) -> "Step":
        """The same call, with everything about it worked out by the model."""
        if self.op in ("verify", "batch", "prepared", "verify_many"):
            analyses = (model.analyse(item, self.domain, self.chosen) for item in self.items)
            return replace(self, analyses=tuple(analyses))
        if self.op in MANY_SEEDS:
            pairs = zip(self.seeds, self.items, strict=True)
            items = tuple(model.sign(seed, item.message, None, self.chosen) for seed, item in pairs)
            return replace(self, items=items, analyses=(FLAWLESS,) * len(items))
        assert self.seed is not None
        if self.op == "x25519":
            result = x25519(self.seed, self.item.public_key)
            return replace(self, items=(self.item._replace(signature=result),))
        signed = model.sign(self.seed, self.item.message, self.domain, self.chosen)
        return replace(self, items=(signed,))

    def _buffers(self) -> tuple[Function, tuple[Buffer, ...]]:
        key, signature, message = self.item
        seed, nacl = self.seed or b"", self.api == "supercop"
        if self.op == "keygen":
            function = Function.CRYPTO_SIGN_KEYPAIR if nacl else Function.KEYGEN
            return function, (Buffer("pk", 32), Buffer("sk", 64), given("seed", seed))
        if self.op == "sign":
            inputs = given("m", message), given("sk", seed + key)
            if nacl:
                return Function.CRYPTO_SIGN, (Buffer("sm", 64 + len(message)), *inputs)
            return Function.SIGN, (Buffer("sig", 64), *inputs)
        if not nacl:
            return Function.VERIFY, (given("sig", signature), given("m", message), given("pk", key))
        length = 64 + len(message) if self.length is None else self.length
        sm = Buffer("sm", length, signature + message)
        return Function.CRYPTO_SIGN_OPEN, (Buffer("m", length), sm, given("pk", key))

    @cached_property
    def placement(self) -> Placement:
        assert self.layout
        return Placement(*self._buffers(), self.layout)

    @cached_property
    def request(self) -> Request:
        digests = [(hashlib.sha512(each.data).digest(), each.digest) for each in self.chosen]
        return protocol.steered(self.plain_request, digests) if digests else self.plain_request

    @property
    def plain_request(self) -> Request:
        if self.layout:
            return self.placement.request()
        seed = self.seed or b""
        if self.op == "keygen":
            return protocol.keygen(seed)
        if self.op == "sign":
            return protocol.sign(seed + self.item.public_key, self.item.message, self.domain)
        if self.op == "verify":
            return protocol.verify(self.item, self.domain)
        if self.op == "prepared":
            return protocol.verify_prepared(self.item)
        if self.op == "x25519":
            return protocol.x25519(seed, self.item.public_key)
        if self.op == "keygen_many":
            return protocol.keygen_many(self.seeds)
        if self.op == "sign_many":
            pairs = zip(self.seeds, self.items, strict=True)
            return protocol.sign_many((own + item.public_key, item.message) for own, item in pairs)
        if self.op == "verify_many":
            return protocol.verify_many(self.items)
        return protocol.verify_batch(self.items, seed)

    def describe_layout(self) -> str:
        if self.layout is None:
            return ""
        names = [buffer.name for buffer in self._buffers()[1]]
        misalignments, inside, offset, last = self.layout
        facts = [
            f"{name} at {misalignment} past a 64-byte boundary"
            for index, (name, misalignment) in enumerate(zip(names, misalignments, strict=True))
            if misalignment and index != inside and last is None
        ]
        if inside is not None:
            place = f"{names[0]} + {offset}" if offset else names[0]
            facts.append(f"{names[inside]} = {place}")
        if last is not None:
            facts.append(f"{names[last]} at the end of readable memory")
        if self.length is not None:
            facts.append(f"smlen = {self.length}")
        return ", ".join(facts)


def _judge_verdict(step: Step, accepted: bool, rules: Rules) -> Judgement:
    if step.length is not None:
        return failure("wrong-accept", "accepted fewer than 64 bytes") if accepted else PASSED
    return judge_verdict(step.analyses[0], accepted, rules, _IN_A_FINDING)


def _judge_batch(step: Step, reply: Reply, standard: Standard) -> Judgement:
    verdicts = b"".join(reply.fields)
    if len(verdicts) != len(step.items) or not set(verdicts) <= {0, 1}:
        return failure("bad-output", "did not give a verdict of 0 or 1 for each item")
    for item, analysis, accepted in zip(step.items, step.analyses, verdicts, strict=True):
        alone = analysis.accepted_by(standard.rules)
        if accepted != alone:
            case = Case("", item).knowing(model.analyse(item, chosen=step.chosen))
            judgement = judge_in_batch(case, bool(accepted), alone, standard.batch_limit)
            if judgement.outcome == "failed":
                text = "rejected an item that is valid alone"
                if accepted and analysis.misfit:
                    text = f"accepted an item with {analysis.misfit}"
                elif accepted:
                    objections = explain(analysis.objections(standard.rules))
                    text = f"accepted an item that is invalid alone, since {objections}"
                return judgement._replace(text=text)
    if (reply.status == Status.OK) != all(verdicts):
        return failure("bad-output", "returned a value that contradicts the items' verdicts")
    return PASSED


def _judge_outputs(step: Step, outputs: tuple[bytes, ...], standard: Standard) -> Judgement:
    key = step.item.public_key
    if step.op == "keygen":
        right = outputs == (key, (step.seed or b"") + key)
        return PASSED if right else failure("wrong-key", "gave the wrong key pair")
    if judge_signature(step.item, b"".join(outputs), standard.deterministic, step.domain) == PASSED:
        return PASSED
    return failure("wrong-signature", "gave the wrong signature")


def _judge_placed(step: Step, reply: Reply, standard: Standard) -> Judgement:
    placement = step.placement
    result = placement.decode(reply)
    if result is None:
        return failure("bad-output", "gave a malformed reply")
    if stray := placement.stray_write(result):
        return failure("stray-write", stray)
    output, message = placement.output(result), step.item.message
    if step.op == "verify":
        verdict = _judge_verdict(step, result.returned == 0, standard.rules)
        if verdict != PASSED or result.returned != 0 or step.api == "detached":
            return verdict
        if result.length != len(message) or not output.startswith(message):
            return failure("bad-output", "accepted, but gave back the wrong message or length")
        return PASSED
    if result.returned != 0:
        return failure("refused", "returned failure")
    if step.op == "keygen":
        return _judge_outputs(step, (output, placement.output(result, 1)), standard)
    if step.api == "supercop" and (result.length, output[64:]) != (64 + len(message), message):
        return failure("bad-output", "gave back the wrong message or length")
    return _judge_outputs(step, (output[:64],), standard)


def judge(step: Step, reply: Reply, standard: Standard) -> Judgement:
    """A failure's text continues a sentence that starts with the operation's name.

    A deviation is a failure on a value that a library may assume no hash to give."""
    judgement = _judge(step, reply, standard)
    if judgement.outcome != "failed" or not step.degenerate or judgement.kind == "stray-write":
        return judgement
    # A signer may avoid that S. But if it goes on with the same R, its last reduction is wrong.
    same_r = b"".join(reply.fields).startswith(step.item.signature[:32])
    if step.degenerate == S_IS_ZERO and judgement.kind == "wrong-signature" and same_r:
        return judgement
    return Judgement("deviation", judgement.kind, f"{judgement.text} when {step.degenerate}")


def _judge(step: Step, reply: Reply, standard: Standard) -> Judgement:
    status = reply.status
    if status in (Status.UNSUPPORTED, Status.NOT_RUN):
        return NOT_APPLICABLE
    if status == Status.TIMEOUT:
        return failure("hang", f"hung ({reply.detail})")
    if status == Status.CRASH:
        # The runner poisons what surrounds placed buffers, which ASan's own words do not convey.
        if place := reply.detail.partition("AddressSanitizer: use-after-poison ")[2]:
            where = place.rpartition("/")[2]
            return failure("crash", f"went outside its buffers (AddressSanitizer, at {where})")
        return failure("crash", f"crashed ({reply.detail})")
    if status == Status.BAD_OUTPUT:
        return bad_output(reply, "gave back the wrong message or length")
    if step.layout:
        return _judge_placed(step, reply, standard)
    if step.op == "x25519":
        return judge_exchange(step.item.signature, reply)
    if step.op in ("verify", "prepared"):
        return with_cause(_judge_verdict(step, status == Status.OK, standard.rules), reply)
    if step.op == "batch":
        return _judge_batch(step, reply, standard)
    if step.op == "verify_many":  # what is declared of batches excuses nothing here
        return _judge_batch(step, reply, standard._replace(batch_limit=None))
    if step.op in MANY_SEEDS:
        return judge_many(step.plain_request, step.items, reply, standard.deterministic)
    if step.domain and len(step.domain.context) > 255:
        text = f"succeeded, although {model.Reason.LONG_CONTEXT.text}"
        return PASSED if status == Status.REJECT else failure("long-context", text)
    if status == Status.REJECT:
        return failure("refused", failure_text(reply))
    return _judge_outputs(step, reply.fields, standard)
