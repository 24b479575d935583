"""Which verdicts fail a run."""

from collections.abc import Sequence
from typing import Literal

from edbench_harness.results import Entry
from edbench_harness.session import Session

Check = Literal["taint", "trace", "timing"]
DECIDING: tuple[Check, ...] = ("taint", "trace")


def has_verdict(entry: Entry, checks: Sequence[Check]) -> bool:
    return any(each.check in checks and each.verdict != "not_run" for each in entry.leaks)


def findings(session: Session, with_failures: bool = True) -> list[str]:
    found = []
    for subject in session.subjects:
        entry, declared = subject.entry, subject.implementation.leaks
        who = f"{entry.impl} on {entry.arch}"
        leaks = any(each.check in DECIDING and each.verdict == "leaks" for each in entry.leaks)
        if entry.status == "failed":
            found += [f"{who}: {entry.reason}"] if with_failures else []
        elif leaks and (not declared or entry.impl in session.named):
            found.append(f"{who} leaks, as it declares: {declared}" if declared else f"{who} leaks")
        elif declared and not leaks and has_verdict(entry, DECIDING):
            found.append(f"{who} declares a leak that was not detected: {declared}")
    return list(dict.fromkeys(found))
