"""From a verifier's verdicts to the rules that it follows."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, get_args

from edbench_differential.oracle.model import Analysis, Reason
from edbench_harness.spec.acceptance import REQUIRED_KEYS, Rules

Verdicts = Sequence[tuple[Analysis, bool]]
_SMALL = {"a": Reason.SMALL_ORDER_A, "r": Reason.SMALL_ORDER_R}


@cache
def all_rules() -> list[Rules]:
    """Without the optional keys."""
    choices = (get_args(Rules.model_fields[key].annotation) for key in REQUIRED_KEYS)
    return [
        Rules.model_validate(dict(zip(REQUIRED_KEYS, row, strict=True)))
        for row in itertools.product(*choices)
    ]


def _refusals(rules: Rules, verdicts: Verdicts, point: str) -> tuple[str, ...]:
    """The small-order encodings that it never accepted, although these rules would."""
    seen = defaultdict(set)
    for analysis, accepted in verdicts:
        small = [name for name, flaw in _SMALL.items() if flaw in analysis.flaws]
        if point in small and (accepted or (small == [point] and analysis.accepted_by(rules))):
            seen[getattr(analysis, point).hex()].add(accepted)
    return tuple(sorted(encoded for encoded, answers in seen.items() if answers == {False}))


def _extended(verdicts: Verdicts) -> Iterator[Rules]:
    for plain, a, r in itertools.product(all_rules(), ("accept", "reject"), ("accept", "reject")):
        orders = {"mixed_order_a": a, "mixed_order_r": r}
        yield (rules := plain.model_copy(update=orders))
        lists = {f"refused_{point}": _refusals(rules, verdicts, point) for point in _SMALL}
        if any(lists.values()):
            yield rules.model_copy(update=lists)
    for plain in all_rules():
        yield plain.model_copy(update={"challenge": "negated"})


class Fit(NamedTuple):
    rules: Rules
    exact: bool


def infer_rules(verdicts: Verdicts) -> Fit:
    """The rules that mispredict the fewest verdicts, with as few optional keys as will do.

    A non-canonical point in a valid equation always has small order, so rejecting small orders
    hides the rule for encodings. Ties therefore go to "reject".
    """
    kinds = Counter(verdicts)

    def cost(rules: Rules) -> tuple[int, int, int]:
        misses = sum(n for (each, seen), n in kinds.items() if each.accepted_by(rules) != seen)
        extras = len(rules.optional_keys) + len(rules.refused_a) + len(rules.refused_r)
        return misses, extras, [getattr(rules, key) for key in REQUIRED_KEYS].count("accept")

    best = min(all_rules(), key=cost)
    if cost(best)[0]:
        best = min(_extended(list(kinds)), key=cost)
    return Fit(best, exact=cost(best)[0] == 0)
