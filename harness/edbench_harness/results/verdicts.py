"""What entries amount to. Exit statuses, tables and `report --safe` all decide by these."""

from collections.abc import Callable, Sequence
from enum import Enum, auto

from edbench_harness.results.schema import Entry, LeakCheck

DIVISIONS = "divisions"  # among a leak check's unchecked operations, if it cannot see them


class Verdict(Enum):
    PASS = auto()
    FAIL = auto()
    NOT_RUN = auto()


class LeakVerdict(Enum):
    CLEAN = auto()
    PARTLY_CHECKED = auto()  # some back end or operation has no verdict
    NOT_CHECKED = auto()
    DIVIDES_SECRETS = auto()  # in a time that most CPUs let depend on the operands
    LEAKS = auto()
    NO_SECRET = auto()


def passes(entry: Entry) -> bool:
    """Whether `check` may exit with 0. Stricter than being ranked, which needs only status "ok"."""
    if entry.status != "ok" or entry.check is None or entry.check.findings:
        return False
    return all(seen.declared for seen in entry.check.deviations if seen.kind == "s-range")


def has_only_known_faults(entry: Entry) -> bool:
    known = [finding.declared for finding in entry.check.findings] if entry.check else []
    known += [finding.declared is not None for finding in entry.fuzz.findings] if entry.fuzz else []
    return bool(known) and all(known)


def check_verdict(entry: Entry, passes: Callable[[Entry], bool] = passes) -> Verdict:
    if entry.status in ("skipped", "not_applicable") or (entry.status == "ok" and not entry.check):
        return Verdict.NOT_RUN
    return Verdict.PASS if passes(entry) else Verdict.FAIL


def joint_check_verdict(entries: Sequence[Entry]) -> Verdict:
    verdicts = set(map(check_verdict, entries))
    return next(
        (each for each in (Verdict.FAIL, Verdict.PASS) if each in verdicts), Verdict.NOT_RUN
    )


def fuzz_verdict(entry: Entry) -> Verdict:
    if entry.fuzz and entry.fuzz.findings:
        return Verdict.FAIL
    whole = entry.fuzz and entry.fuzz.calls and not entry.fuzz.kinds_not_run
    return Verdict.PASS if whole else Verdict.NOT_RUN


def rules_verdict(entry: Entry) -> Verdict:
    if entry.rules is None:
        return Verdict.NOT_RUN
    return Verdict.FAIL if entry.rules.findings else Verdict.PASS


def unchecked_operations(checks: Sequence[LeakCheck], backend: str) -> set[str] | None:
    """Those that every verdict on the back end has left out. None if it has no verdict."""
    gaps = [
        set(check.unchecked)
        for check in checks
        if check.backend == backend and check.check != "timing" and check.verdict != "not_run"
    ]
    return set.intersection(*gaps) if gaps else None


def joint_leak_verdict(entries: Sequence[Entry]) -> LeakVerdict:
    """By taint and trace. Timing is only advisory."""
    checks = [check for entry in entries for check in entry.leaks if check.check != "timing"]
    if any(check.verdict == "leaks" for check in checks):
        return LeakVerdict.LEAKS
    if not all(entry.takes_secrets for entry in entries):
        return LeakVerdict.NO_SECRET
    clean = {check.backend for check in checks if check.verdict == "clean"}
    if not clean:
        return LeakVerdict.NOT_CHECKED
    if any(site.secret_operands for check in checks for site in check.sites):
        return LeakVerdict.DIVIDES_SECRETS
    named = {check.backend for check in checks if check.backend}
    whole = clean >= named and not any(unchecked_operations(checks, each) for each in clean)
    return LeakVerdict.CLEAN if whole else LeakVerdict.PARTLY_CHECKED


def verifies(entries: Sequence[Entry]) -> bool:
    answered = (entry.check.answered for entry in entries if entry.check)
    return all(each is None or "verify" in each for each in answered)


def is_safe(entries: Sequence[Entry], verify_only: bool = False) -> bool:
    """Of the entries of one build on one machine. Verification holds no secret to leak."""
    leakless = joint_leak_verdict(entries) in (LeakVerdict.CLEAN, LeakVerdict.NO_SECRET)
    return (
        joint_check_verdict(entries) is Verdict.PASS
        and (verifies(entries) if verify_only else leakless)
        and not any(entry.unsafe for entry in entries)
    )
