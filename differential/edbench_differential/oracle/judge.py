"""Judging a verifier's answer against its rules, RFC 8032 and what a vector file expects."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from edbench_differential.oracle import model
from edbench_differential.oracle.case import Case
from edbench_differential.oracle.model import Analysis, Reason
from edbench_harness.catalog.manifest import Manifest
from edbench_harness.spec.acceptance import NAMED_RULES, Rules
from edbench_harness.spec.bulk import one_by_one
from edbench_harness.spec.protocol import Domain, Opcode, Reply, Request, SignedMessage, Status

RFC_8032 = NAMED_RULES["rfc8032"]
MOST_LENIENT = NAMED_RULES["zip215"].model_copy(update={"s_below": "2^256"})
_MOST_EXCEPTIONS = 5
_STRICTEST = RFC_8032.model_copy(update={"mixed_order_a": "reject", "mixed_order_r": "reject"})


class Judgement(NamedTuple):
    outcome: Literal["passed", "deviation", "failed", "not_applicable"]
    kind: str = ""
    text: str = ""


PASSED = Judgement("passed")
NOT_APPLICABLE = Judgement("not_applicable")


def failure(kind: str, text: str) -> Judgement:
    return Judgement("failed", kind, text)


def bad_output(reply: Reply, otherwise: str) -> Judgement:
    if not reply.fields:
        return failure("bad-output", otherwise)
    name = reply.fields[0][:40].decode(errors="replace")
    return failure("stray-write", f"changed its input, the {name}")


def _cause(reply: Reply) -> str:
    """A runner may give one with a rejection, such as an exception."""
    cause = b"".join(reply.fields)[:200].decode(errors="replace")
    return f" ({cause})" if cause and reply.status == Status.REJECT else ""


def failure_text(reply: Reply) -> str:
    return f"returned failure{_cause(reply)}"


def with_cause(judgement: Judgement, reply: Reply) -> Judgement:
    is_wrong = judgement.kind == "wrong-reject"
    return judgement._replace(text=judgement.text + _cause(reply)) if is_wrong else judgement


def file_mistake(text: str) -> Judgement:
    return failure("expectation", f"{text}. The file is wrong here, and not the implementation")


def explain(reasons: Iterable[Reason]) -> str:
    return " and ".join(reason.text for reason in reasons)


def doubts(analysis: Analysis) -> tuple[Reason, ...]:
    """All that some verifier objects to."""
    return tuple(dict.fromkeys((*analysis.flaws, *analysis.objections(_STRICTEST))))


class Wording(NamedTuple):
    """How a command words a verdict that breaks the rules. {} stands for the signature's flaws."""

    wrong_accept: str
    wrong_reject: str


_IN_A_CHECK = Wording("accepted, although {}", "rejected, but its rules allow that {}")


def judge_verdict(analysis: Analysis, accepted: bool, rules: Rules, wording: Wording) -> Judgement:
    """Whether a verifier kept to its rules. `check`, `rules` and `fuzz` all ask this."""
    objections = analysis.objections(rules)
    if accepted and analysis.misfit:
        return failure("wrong-accept", f"accepted {analysis.misfit}")
    if accepted and objections:
        return failure("wrong-accept", wording.wrong_accept.format(explain(objections)))
    if accepted or objections:
        return PASSED
    if analysis.flaws:
        return failure("wrong-reject", wording.wrong_reject.format(explain(analysis.flaws)))
    return failure("wrong-reject", "rejected a valid signature")


def judge(case: Case, accepted: bool, rules: Rules) -> Judgement:
    if accepted and case.seed is not None and case.expected == "valid":
        return PASSED  # made by honest signing, which all rules accept: spare the arithmetic
    analysis = case.analysis
    if (breach := judge_verdict(analysis, accepted, rules, _IN_A_CHECK)) != PASSED:
        return breach

    if accepted and (beyond_rfc := analysis.objections(RFC_8032)):
        return Judgement("deviation", beyond_rfc[0].value, f"accepted; {explain(beyond_rfc)}")
    if case.expected != ("invalid" if accepted else "valid"):
        return PASSED
    verdict = f"{'accepted' if accepted else 'rejected'} what the set calls {case.expected}"
    deciding = analysis.objections(rules) or analysis.flaws or analysis.objections(_STRICTEST)
    if deciding and analysis.accepted_by(MOST_LENIENT):
        return Judgement("deviation", deciding[0].value, f"{verdict}; {explain(deciding)}")
    why = explain(analysis.objections(MOST_LENIENT)) or "the signature is valid"
    return file_mistake(f"{verdict}, as all rules would, since {why}")


def judge_in_batch(case: Case, accepted: bool, alone: bool, limit: Rules | None) -> Judgement:
    """Compare a batch's verdict with the single one.

    `limit` is None if they must agree, else the most that the batch is declared to accept.
    """
    if accepted == alone:
        return PASSED
    analysis = case.analysis
    text = (
        "accepted in a batch, rejected alone" if accepted else "rejected in a batch, accepted alone"
    )
    if analysis.flaws:
        text += f"; {explain(analysis.flaws)}"
    if limit is None:
        return failure("batch-inconsistent", text)
    # Random weights cancel a torsion residue now and then, whichever equation is declared.
    beyond_limit = set(analysis.objections(limit)) - {Reason.COFACTOR}
    if accepted and beyond_limit:
        return failure("wrong-accept", text)
    if not accepted and not analysis.flaws and analysis.accepted_by(limit):
        return failure("wrong-reject", text)
    return Judgement("deviation", "batch-inconsistent", text)


def rules_name(rules: Rules) -> str | None:
    return next((name for name, named in NAMED_RULES.items() if named == rules), None)


def rules_as_toml(rules: Rules) -> str:
    """One line for the top of impl.toml. It opens no table, so the keys after it stay put."""
    if name := rules_name(rules):
        return f'rules = "{name}"'
    pairs = ", ".join(f"{key} = {json.dumps(value)}" for key, value in rules.model_dump().items())
    return f"rules = {{ {pairs} }}"


def no_rules_fit(nearest: Rules, verdicts: Mapping[Case, bool]) -> str:
    exceptions = [
        f'{"accepts" if accepted else "rejects"} "{case.name}"'
        for case, accepted in verdicts.items()
        if case.analysis.accepted_by(nearest) != accepted
    ]
    rest = len(exceptions) - _MOST_EXCEPTIONS
    return (
        f"no rule set explains its verdicts. The nearest is {rules_as_toml(nearest)}, but it "
        + ", ".join(exceptions[:_MOST_EXCEPTIONS])
        + (f" and differs on {rest} more" if rest > 0 else "")
    )


def rules_advice(name: str, rules: Rules) -> str:
    return f"\n{name} declares no rules. For its impl.toml, it behaves as:\n{rules_as_toml(rules)}"


def judge_signature(
    expected: SignedMessage, signature: bytes, deterministic: bool, domain: Domain | None = None
) -> Judgement:
    if signature == expected.signature:
        return PASSED
    analysis = model.analyse(expected._replace(signature=signature), domain)
    if signature.lower() == expected.signature.hex().encode():
        return failure("wrong-signature", "signing gave hexadecimal text, and not its 64 bytes")
    if analysis.misfit:
        return failure("wrong-signature", f"signing gave {analysis.misfit}")
    flaws = analysis.flaws
    if not flaws and not deterministic:
        return PASSED
    problem = explain(flaws) or "valid, but not the deterministic signature"
    return failure("wrong-signature", f"signing gave {signature.hex()}: {problem}")


def judge_many(
    request: Request, items: Sequence[SignedMessage], reply: Reply, deterministic: bool
) -> Judgement:
    """For a call that makes many keys or signatures. `items` has the right ones."""
    if reply.status != Status.OK:
        return failure("refused", failure_text(reply))
    if (singles := one_by_one(request, reply)) is None:
        return failure("bad-output", "did not give an output for each item")
    for at, (item, (single, answer)) in enumerate(zip(items, singles, strict=True)):
        if single.opcode == Opcode.KEYGEN:
            if answer.fields != (item.public_key, single.fields[0] + item.public_key):
                return failure("wrong-key", f"gave the wrong key pair for item {at}")
        elif judge_signature(item, answer.fields[0], deterministic) != PASSED:
            return failure("wrong-signature", f"gave the wrong signature for item {at}")
    return PASSED


def judge_exchange(expected: bytes, reply: Reply) -> Judgement:
    """RFC 7748 lets an implementation refuse an all-zero result."""
    if reply.status == Status.REJECT:
        return failure("refused", "returned failure") if any(expected) else PASSED
    return (
        PASSED if reply.fields == (expected,) else failure("wrong-result", "gave the wrong result")
    )


def declared_limit(manifest: Manifest) -> Rules | None:
    if any(deviation.kind == "batch-inconsistent" for deviation in manifest.deviations):
        return manifest.batch_rules or MOST_LENIENT
    return manifest.batch_rules if manifest.batch_rules != manifest.rules else None
