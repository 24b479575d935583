"""How much each implementation was fuzzed, and what was found."""

import shlex
from collections.abc import Iterator

from edbench_harness.results import FuzzSummary, Results
from edbench_harness.results.verdicts import fuzz_verdict
from edbench_harness.spec.operations import BULK_OPERATIONS, CONTEXT_CALLS, FUZZED
from edbench_reports import notes
from edbench_reports.render.document import Document
from edbench_reports.render.table import Record, Table, Topic

_OPS = tuple(op for op in FUZZED if op not in BULK_OPERATIONS)
_COUNTS = ("findings", *_OPS, "sanitized")
COLUMNS = (
    *("arch", "impl", "verdict", *_COUNTS, "seed", "host", "reason", "not_checked", "steered"),
    *BULK_OPERATIONS,
)


def _counts(summary: FuzzSummary | None) -> list[int]:
    if summary is None:
        return [0] * len(_COUNTS)
    return [
        len(summary.findings),
        *(summary.calls.get(op, 0) for op in _OPS),
        summary.sanitized_calls,
    ]


def _steered(summary: FuzzSummary | None) -> int:
    return sum(summary.steered_calls.values()) if summary else 0


def _bulk(summary: FuzzSummary | None) -> dict[str, int]:
    return {op: summary.calls.get(op, 0) if summary else 0 for op in BULK_OPERATIONS}


def _steering_notes(name: str, summary: FuzzSummary) -> Iterator[str]:
    if summary.steered_backends:
        yield f"Steered calls of {name} also ran on {', '.join(sorted(summary.steered_backends))}."
    for text in summary.assumptions:
        yield f"No finding in {name}, since a real hash never gives this: {text}."


def _not_checked(summary: FuzzSummary | None) -> str:
    if summary is None:
        return ""
    names = {**{op: op for op in FUZZED}, CONTEXT_CALLS: "ctx and ph"}
    absent = [name for op, name in names.items() if not summary.calls.get(op)]
    absent += [] if summary.sanitized_calls else ["a sanitized build"]
    unsteered = [op for op in FUZZED if summary.calls.get(op) and op not in summary.steered_calls]
    if unsteered:
        absent.append(
            f"steered {'/'.join(unsteered)}" if summary.steered_calls else "steered cases"
        )
    return ", ".join([*absent, *(f"cases of {kind}" for kind in summary.kinds_not_run)])


def fuzz_document(results: Results) -> Document:
    tables = []
    for host, arch, entries in notes.by_machine(results):
        title = f"{notes.place(host, arch, entries)}: calls judged"
        bulk = [op for op in BULK_OPERATIONS if any(_bulk(entry.fuzz)[op] for entry in entries)]
        headings = ["implementation", "verdict", *_COUNTS, "steered", *bulk]
        table = Table(title, headings, text_columns=2)
        table.notes += notes.absence_notes([entry for entry in entries if not entry.fuzz])
        for entry in entries:
            if entry.fuzz:
                numbers = [*_counts(entry.fuzz), _steered(entry.fuzz)]
                counts = (f"{n:,}" for n in (*numbers, *(_bulk(entry.fuzz)[op] for op in bulk)))
                table.rows.append(
                    [notes.marked_name(entry), notes.VERDICT_WORDS[fuzz_verdict(entry)], *counts]
                )
                table.notes += Topic.CAVEAT.notes(_steering_notes(entry.shown, entry.fuzz))
                for found in entry.fuzz.findings:
                    table.notes.append(Topic.FINDING.note(f"FINDING {entry.shown}: {found.text}"))
                    if found.declared is not None:
                        table.notes.append(Topic.FINDING.note(f"A known fault. {found.declared}"))
                    table.notes += notes.witness_notes(found.witness)
                    table.notes.append(
                        Topic.FINDING.note(
                            f"Replay it with: edbench replay {shlex.quote(found.file)}"
                        )
                    )
        if gaps := [(e.shown, text) for e in entries if (text := _not_checked(e.fuzz))]:
            alike: dict[str, list[str]] = {}
            for name, text in gaps:
                alike.setdefault(text, []).append(name)
            table.notes += Topic.ABSENCE.notes(
                f"Not checked in {', '.join(names)}: {text}." for text, names in alike.items()
            )
        table.notes += [*notes.deviation_legend(entries), *notes.inference_legend(entries)]
        tables.append(table)
    records: list[Record] = [
        {
            "arch": entry.arch,
            "impl": entry.impl,
            "verdict": notes.VERDICT_WORDS[fuzz_verdict(entry)].lower(),
            **dict(zip(_COUNTS, _counts(entry.fuzz), strict=True)),
            "seed": entry.fuzz.seed if entry.fuzz else None,
            "host": entry.host,
            "reason": entry.reason,
            "not_checked": _not_checked(entry.fuzz),
            "steered": _steered(entry.fuzz),
            **_bulk(entry.fuzz),
        }
        for entry in results.entries
    ]
    return Document(tables, COLUMNS, records)
