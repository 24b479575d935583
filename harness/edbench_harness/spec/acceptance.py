"""The vocabulary in which a manifest says which signatures an implementation accepts."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, StringConstraints, model_serializer

from edbench_harness.base.records import Record

Verdict = Literal["accept", "reject"]
Encoding = Annotated[str, StringConstraints(pattern=r"^[0-9a-fA-F]{64}$", to_lower=True)]


class Rules(Record):
    s_below: Literal["L", "2^253", "2^256"]
    noncanonical_a: Verdict
    noncanonical_r: Verdict
    small_order_a: Verdict
    small_order_r: Verdict
    equation: Literal["cofactored", "cofactorless"]
    # The rest are optional. A point of mixed order has a part of small order and one of order L.
    mixed_order_a: Verdict = "accept"
    mixed_order_r: Verdict = "accept"
    refused_a: tuple[Encoding, ...] = ()  # of small order, and rejected though the others are not
    refused_r: tuple[Encoding, ...] = ()
    # With "negated", a cofactorless verifier adds [-k mod L]A where RFC 8032 subtracts [k]A.
    challenge: Literal["subtracted", "negated"] = "subtracted"

    @property
    def optional_keys(self) -> dict[str, object]:
        """Those that are set."""
        return {
            key: value
            for key, value in self
            if key not in REQUIRED_KEYS and value != Rules.model_fields[key].default
        }

    @model_serializer
    def _as_it_is_declared(self) -> dict[str, object]:
        return {key: getattr(self, key) for key in REQUIRED_KEYS} | self.optional_keys


REQUIRED_KEYS = tuple(key for key, field in Rules.model_fields.items() if field.is_required())


def _rules(row: str) -> Rules:
    return Rules.model_validate(dict(zip(REQUIRED_KEYS, row.split(), strict=True)))


NAMED_RULES = {
    "edb25519": _rules("L reject reject reject accept cofactored"),
    "rfc8032": _rules("L reject reject accept accept cofactored"),
    "zip215": _rules("L accept accept accept accept cofactored"),
    "ref10": _rules("2^253 accept reject accept accept cofactorless"),
    "tweetnacl": _rules("2^256 accept reject accept accept cofactorless"),
    "openssl": _rules("L accept reject accept accept cofactorless"),
    "rfc8032-cofactorless": _rules("L reject reject accept accept cofactorless"),
    "libsodium": _rules("L reject reject reject reject cofactorless"),
}


def named_rules(name: str) -> Rules:
    if name not in NAMED_RULES:
        raise ValueError(f"unknown rule set {name!r}; choose from {', '.join(NAMED_RULES)}")
    return NAMED_RULES[name]


# In a manifest, rules are either the name of a set or a table of all the keys.
DeclaredRules = Annotated[
    Rules, BeforeValidator(lambda value: named_rules(value) if isinstance(value, str) else value)
]

DeviationKind = Literal["s-range", "noncanonical-a", "noncanonical-r", "batch-inconsistent"]


class Deviation(Record):
    """A known way in which an implementation accepts what RFC 8032 rejects."""

    kind: DeviationKind
    note: str


class KnownFault(Record):
    """A finding that is expected. The implementation still fails, but the run need not."""

    kind: str
    matching: re.Pattern[str]  # is searched for in "case: text"
    note: str


_DOTTED = r"[0-9]{1,9}(\.[0-9]{1,9})*"
Version = Annotated[str, StringConstraints(pattern=f"^{_DOTTED}$")]


def _numbers(version: str) -> tuple[int, ...]:
    """Of the first dotted number in it, without final zeros."""
    found = re.search(_DOTTED, version)
    return tuple(map(int, re.sub(r"(\.0+)+$", "", found[0]).split("."))) if found else ()


class VersionRange(Record):
    """What holds for some versions of a library, in place of all four keys of the manifest."""

    since: Version | None = None
    before: Version | None = None
    rules: DeclaredRules | None = None
    batch_rules: DeclaredRules | None = None
    deviations: tuple[Deviation, ...] = ()
    faults: tuple[KnownFault, ...] = ()

    def __contains__(self, version: str) -> bool:
        if not (numbers := _numbers(version)):
            return False
        is_too_new = self.before is not None and numbers >= _numbers(self.before)
        return numbers >= _numbers(self.since or "") and not is_too_new
