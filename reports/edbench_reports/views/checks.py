"""The verdicts of `check`, by suite, with a witness for each deviation and finding."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from edbench_harness.results import Entry, Observation, Results, SuiteCount
from edbench_harness.results.verdicts import check_verdict, has_only_known_faults
from edbench_harness.spec.operations import BASIC_OPERATIONS
from edbench_reports import notes
from edbench_reports.render.document import Document
from edbench_reports.render.table import Note, Record, Table, Topic
from edbench_reports.views.sweep import Sweep

COLUMNS = (
    *("arch", "impl", "suite", "passed", "deviations", "failed", "not_applicable"),
    *("verdict", "host", "reason", "compiler", "flags", "skipped", "note"),
)
_MOST_FINDINGS_SHOWN = 5


def _suites(entry: Entry) -> dict[str, SuiteCount]:
    return {count.suite: count for count in entry.check.suites} if entry.check else {}


def _cell(count: SuiteCount | None) -> str:
    if count is None:
        return "-"
    total = count.passed + count.deviations + count.failed
    if total == 0:
        return "n/a" if count.not_applicable else "not run"
    extras = ((count.deviations, notes.DEVIATION_MARK), (count.failed, " WRONG"))
    return " ".join([f"{count.passed}/{total}", *(f"{n}{mark}" for n, mark in extras if n)])


def finding_notes(impl: str, findings: Sequence[Observation]) -> list[Note]:
    """A file's mistake is the same for every implementation, and names none."""
    lines = []
    for seen in findings[:_MOST_FINDINGS_SHOWN]:
        heading = "KNOWN FAULT" if seen.declared else "FINDING"
        whose = "in" if seen.kind == "expectation" else f"{impl},"
        lines.append(Topic.FINDING.note(f"{heading} {whose} {seen.case}: {seen.text}."))
        lines += notes.witness_notes(seen.witness)
    if len(findings) > _MOST_FINDINGS_SHOWN:
        lines.append(
            Topic.FINDING.note(f"{impl} has more findings; --save keeps them with their inputs.")
        )
    return lines


def _observation_notes(entries: Sequence[Entry]) -> list[Note]:
    """Builds that have the same to show share its lines."""
    checks = [(entry.shown, entry.check) for entry in entries if entry.check]
    findings = dict.fromkeys(tuple(finding_notes(name, c.findings)) for name, c in checks)
    lines = [line for block in findings for line in block]
    alike: dict[tuple[str, str, tuple[Note, ...]], list[str]] = defaultdict(list)
    for name, check in checks:
        for kind in dict.fromkeys(seen.kind for seen in check.deviations):
            first, *rest = (seen for seen in check.deviations if seen.kind == kind)
            cases = ", ".join(seen.case for seen in (first, *rest))
            declared = "declared" if first.declared else "not declared"
            text = f"{kind} ({declared}), on {cases}: {first.text}."
            alike[kind, text, tuple(notes.witness_notes(first.witness))].append(name)
    for (kind, text, witness), names in alike.items():
        who = ", ".join(dict.fromkeys(names))
        lines += [Topic.DEVIATION.note(f"{notes.mark_of(kind)} {who}, {text}"), *witness]
    return lines


def _shown_verdict(entry: Entry, passes: Callable[[Entry], bool]) -> str:
    kinds = {seen.kind for seen in entry.check.findings} if entry.check else set()
    word = notes.VERDICT_WORDS[check_verdict(entry, passes)]
    if has_only_known_faults(entry):
        return f"{word} (known)"
    answered = entry.check.answered if entry.check else None
    present = [op for op in BASIC_OPERATIONS if answered is None or op in answered]
    if not kinds and len(present) < len(BASIC_OPERATIONS):
        return f"{word} ({', '.join(present) or 'optional calls'} only)"
    return f"{word} (the file)" if kinds == {"expectation"} else word


def _table(title: str, entries: Sequence[Entry], passes: Callable[[Entry], bool]) -> Table:
    ran = [entry for entry in entries if entry.check]
    suites = list(dict.fromkeys(suite for entry in ran for suite in _suites(entry)))
    inexpressible = {
        suite: most
        for suite in suites
        if (most := max(_suites(e).get(suite, SuiteCount(suite=suite)).not_applicable for e in ran))
    }
    sweep = Sweep(ran)
    table = Table(title, ["implementation", "verdict", *suites], text_columns=2)
    for entry in ran:
        cells = (_cell(_suites(entry).get(suite)) for suite in suites)
        name = notes.marked_name(entry)
        if sweep:
            name += f" {notes.short_build(entry)}"
        table.rows.append([name, _shown_verdict(entry, passes), *cells])
    table.notes += Topic.CAVEAT.notes(
        f"{suite}: {count.note.rstrip('.')}."
        for entry in ran
        for suite, count in _suites(entry).items()
        if count.note
    )
    if inexpressible:
        counts = ", ".join(f"{most} of {suite}" for suite, most in inexpressible.items())
        table.notes.append(
            Topic.CAVEAT.note(
                "Checks that an API cannot express, or that do not fit in the runner's memory, "
                f"are not counted: up to {counts}."
            )
        )
    table.notes += notes.absence_notes([entry for entry in entries if not entry.check])
    table.notes += [*notes.unsafe_notes(ran), *notes.inference_legend(ran)]
    table.notes += _observation_notes(ran)
    return table


def _lead(advice: Sequence[tuple[str, str, str]]) -> Iterator[Table]:
    alike = defaultdict(list)
    for name, cause, step in advice:
        alike[cause, step].append(name)
    lines = []
    for (cause, step), names in alike.items():
        lines.append(Topic.ANSWER.note(f"{', '.join(dict.fromkeys(names))}: {cause.rstrip('.')}."))
        lines.append(Topic.ANSWER.note(f"Next: {step}"))
    if lines:
        yield Table("What fails, and what to do", (), notes=lines)


def _disputes(entries: Sequence[Entry]) -> Iterator[Table]:
    sides: dict[tuple[str, str], dict[str, dict[str, None]]] = {}
    checks = [(entry.shown, entry.check) for entry in entries if entry.check]
    for name, check in checks:
        for seen in check.disputed:
            sides.setdefault((seen.case, seen.text), {"accept": {}, "reject": {}})
            sides[seen.case, seen.text][seen.kind][name] = None
    if sides:
        total = max(check.disputes for _, check in checks)
        title = f"Where they disagree: {total} of the cases that state no verdict"
        table = Table(title, ("case", "what is odd", "accepted by", "rejected by"), text_columns=4)
        table.rows = [[*key, *map(", ".join, side.values())] for key, side in sides.items()]
        if total > len(sides):
            table.notes.append(Topic.CAVEAT.note(f"These are the first {len(sides)}."))
        yield table


def checks_document(
    results: Results, passes: Callable[[Entry], bool], advice: Sequence[tuple[str, str, str]] = ()
) -> Document:
    """`advice` has the name, the cause and the next step of each that fails."""
    tables = [
        _table(
            f"{notes.place(host, arch, entries)}: cases as expected, of those run", entries, passes
        )
        for host, arch, entries in notes.by_machine(results)
    ]
    records: list[Record] = [
        {
            "arch": entry.arch,
            "impl": entry.impl,
            **count.model_dump(),
            "verdict": notes.VERDICT_WORDS[check_verdict(entry, passes)].lower(),
            "host": entry.host,
            "reason": entry.reason,
            "compiler": entry.build.compiler if entry.build else "",
            "flags": entry.build.flags if entry.build else "",
        }
        for entry in results.entries
        for count in _suites(entry).values() or [SuiteCount(suite="")]
    ]
    return Document([*_lead(advice), *tables, *_disputes(results.entries)], COLUMNS, records)
