"""A table for timings in SUPERCOP's manner, which have many lengths and few passes."""

import math
from collections.abc import Sequence

from edbench_harness.results import Entry, Series
from edbench_harness.results.statistics import is_disturbed, quartiles
from edbench_reports.render.table import Table, Topic
from edbench_reports.views.sweep import Sweep, name_cells, name_headings

_SHOWN_LENGTHS = (59, 1387, 96397)  # the usual one, a packet, and the longest
_CENTRAL_VALUES = {
    "stabilized": "stabilized medians (StQ2)",
    "plain": "medians, as SUPERCOP took them before release 20260214,",
}


def _cell(entry: Entry, series: Series | None) -> str:
    if series is None:
        return "-"
    figure = f"{quartiles(series).median:,.0f}"
    return f"{figure} busy" if is_disturbed(series, entry.series) else figure


def _method(shown: Sequence[Series], meaning: str) -> str:
    timers = ", ".join(dict.fromkeys(series.timer for series in shown))
    values = " or ".join(dict.fromkeys(_CENTRAL_VALUES[series.method] for series in shown))
    counts = sorted({sum(len(round_.samples) for round_ in series.rounds) for series in shown})
    count = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else str(counts[0])
    return f"{meaning} ({timers}). The figures are {values} of the {count} timings of all passes."


def lengths_table(title: str, entries: Sequence[Entry], unit: str, meaning: str) -> Table:
    """It has no ratios, since three passes are too few for an interval."""
    found = [{(s.op, s.message_bytes): s for s in e.series if s.unit == unit} for e in entries]
    shown = [series for row in found for series in row.values()]
    lengths = {series.message_bytes for series in shown if series.op != "keygen"}
    chosen = lengths
    if len(lengths) > len(_SHOWN_LENGTHS):
        chosen = {min(lengths, key=lambda n: abs(n - wanted)) for wanted in _SHOWN_LENGTHS}
    columns = [("keygen", 0), *((op, n) for n in sorted(chosen) for op in ("sign", "verify"))]
    columns = [column for column in columns if any(column in row for row in found)]
    headings = [op if op == "keygen" else f"{op}, {length} B" for op, length in columns]
    sweep = Sweep(entries)
    labels = name_headings(bool(sweep))
    table = Table(
        f"{title}: {unit.replace('_', ' ')}",
        [*labels, *headings],
        text_columns=len(labels),
        has_figures=True,
    )
    for entry, row in sorted(
        zip(entries, found, strict=True),
        key=lambda pair: [
            quartiles(pair[1][c]).median if c in pair[1] else math.inf for c in columns
        ],
    ):
        names = name_cells(entry, bool(sweep))
        table.rows.append([*names, *(_cell(entry, row.get(column)) for column in columns)])
    table.notes = [Topic.METHOD.note(_method(shown, meaning))]
    if chosen != lengths:
        table.notes.append(
            Topic.LEGEND.note(
                f"--format csv has all {len(lengths)} message lengths, with quartiles."
            )
        )
    if any(
        is_disturbed(row[column], entry.series)
        for entry, row in zip(entries, found, strict=True)
        for column in columns
        if column in row
    ):
        table.notes.append(
            Topic.BUSY.note("busy: The core was shared in most passes, so the figure is too high.")
        )
    return table
