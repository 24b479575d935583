"""The README's two tables, from the part of the reference run that has every peer."""

import textwrap
from pathlib import Path

from edbench_harness import results
from edbench_harness.base.errors import EdbenchError
from edbench_harness.spec.operations import BASIC_OPERATIONS, REFERENCE
from edbench_reports.render.table import Table, Topic, to_markdown
from edbench_reports.render.terminal import to_terminal
from edbench_reports.selection import Filter
from edbench_reports.views.cells.doubts import MARKS, NOT_RESOLVED
from edbench_reports.views.fastest import fastest_document
from edbench_reports.views.speed import speed_document

_SAMPLED = (REFERENCE, "ref10", "donna", "libsodium")


def _without_warnings(table: Table) -> Table:
    for cell in (cell for row in table.rows for cell in row):
        if any(mark in cell for mark in (*MARKS.values(), NOT_RESOLVED)):
            raise EdbenchError(f"the README would show {cell!r}; measure again on a quiet machine")
    return table


def _sample(run: results.Results) -> str:
    sampled = Filter(impl=_SAMPLED, op=BASIC_OPERATIONS).narrowed(run)
    table = speed_document(sampled).in_brief().tables[0]
    table.notes = [note for note in table.notes if note.kind is not Topic.ABSENCE]
    return f"\n{textwrap.indent(to_terminal(_without_warnings(table)), '    ')}\n"


def blocks(path: Path) -> tuple[str, str]:
    """What a terminal shows, and ours against the fastest peers."""
    run = results.load(path)
    unforced = Filter(impl=[entry.impl for entry in run.entries if "@" not in entry.impl])
    table = _without_warnings(fastest_document([unforced.narrowed(run)]).tables[0])
    backend = next(e.build.backend for e in run.entries if e.impl == REFERENCE and e.build)
    table.title = f"{run.hosts[0].cpu}, back end {backend}"
    unit = run.entries[0].series[0].unit.replace("_", " ")
    table.notes = [
        Topic.LEGEND.note(
            f"▲ times as fast. Costs are thousands of {unit} with warm caches, ours in brackets. "
            "A batch's is for each signature."
        )
    ]
    return _sample(run), to_markdown(table)
