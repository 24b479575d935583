"""Timings as a table of implementations by operation, and as tidy records."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from edbench_harness.results import COUNTED_UNITS, Entry, Host, Results, Series
from edbench_harness.results.statistics import Doubt, Ratio, doubt, quartiles, quiet_rounds, speedup
from edbench_harness.spec.operations import OPERATIONS, STAND_IN_FOR_VERIFY, TABLE, WITHOUT_MESSAGE
from edbench_reports import notes
from edbench_reports.render.document import Document
from edbench_reports.render.table import Note, Record, Table, Topic
from edbench_reports.views.cells import ratios
from edbench_reports.views.cells.doubts import MARKS, MEANINGS, NOT_RESOLVED, doubt_notes
from edbench_reports.views.cells.units import UNIT_MEANINGS, main_unit, unit_name
from edbench_reports.views.columns import build_columns, origin_columns
from edbench_reports.views.lengths import lengths_table
from edbench_reports.views.sweep import BEST_MARK, Sweep, name_headings

DEFAULT_BASELINE = "ref10"
COLUMNS = (
    *("arch", "impl", "op", "message_bytes", "batch", "unit", "median", "q1", "q3"),
    *("host", "compiler", "flags", "backend", "cache"),
    *("baseline", "speedup", "speedup_low", "speedup_high", "rounds"),
    *("timer", "sha512", "source", "unsafe", "created", "best", "note"),
    *("modelled_low", "modelled_high"),
)
RANGE_NOTE = Topic.LEGEND.note(
    "In brackets: the lowest and highest that the manual allows, mainly by branch refill and load "
    "pipelining. It is no confidence interval.",
    "(a-b) the model's range.",
)


class _Column(NamedTuple):
    op: str
    message_bytes: int
    batch: int
    cache: str

    @classmethod
    def of(cls, series: Series) -> "_Column":
        return cls(series.op, series.message_bytes, series.batch, series.cache)


class _Kind(NamedTuple):
    """Figures of different kinds never share a table or a ratio."""

    unit: str
    cache: str

    @classmethod
    def of(cls, series: Series) -> "_Kind":
        return cls(series.unit, series.cache)


def _find(entry: Entry | None, column: _Column, unit: str) -> Series | None:
    candidates = entry.series if entry else ()
    return next((s for s in candidates if _Column.of(s) == column and s.unit == unit), None)


def _baseline_series(baseline: Entry | None, series: Series) -> Series | None:
    """A baseline that has no such operation would use its plain verification for the job."""
    column = _Column.of(series)
    plain = column._replace(op="verify", batch=1) if column.op in STAND_IN_FOR_VERIFY else column
    return _find(baseline, column, series.unit) or _find(baseline, plain, series.unit)


def _speedup(baseline: Entry | None, entry: Entry, series: Series) -> Ratio | None:
    base = _baseline_series(baseline, series)
    if not baseline or not base or doubt(base, baseline.series) or doubt(series, entry.series):
        return None
    return speedup(series, base)


def _ranked(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.status == "ok"]


def choose_baseline(entries: Sequence[Entry], name: str) -> Entry | None:
    measured = [entry for entry in Sweep(_ranked(entries)).best.values() if entry.series]
    whole = (e for e in measured if e.takes_secrets)  # a verifier is no base for signing
    return next(chain((e for e in measured if name in (e.impl, e.shown)), whole, measured), None)


def _measured_in(entries: Sequence[Entry], kind: _Kind) -> list[Entry]:
    """Leaves out those with only other kinds, whose dashes would claim missing operations."""
    return [e for e in entries if not e.series or kind in map(_Kind.of, e.series)]


def _heading(column: _Column, many_lengths: bool) -> str:
    known = TABLE.get(column.op)
    words = [known.heading.format(batch=column.batch) if known and known.heading else column.op]
    if many_lengths and column.op not in WITHOUT_MESSAGE:
        words.append(f"{column.message_bytes} B")
    return ", ".join(words)


def in_thousands(series: Series, with_range: bool = True) -> str:
    figure = f"{quartiles(series).median / 1000:,.1f}"
    if series.model_range is None or not with_range:
        return figure
    low, high = series.model_range
    return f"{figure} ({math.floor(low / 1000):,}-{math.ceil(high / 1000):,})"


def cell(
    entry: Entry,
    series: Series | None,
    baseline: Entry | None,
    all_busy: bool,
    with_range: bool = True,
) -> str:
    """A shared core's figure is shown only in a column of its like."""
    if series is None:
        return "-"
    figure = in_thousands(series, with_range)
    if found := doubt(series, entry.series):
        return MARKS[found] if found is Doubt.BUSY and not all_busy else f"{figure} {MARKS[found]}"
    if _baseline_series(baseline, series) is series:
        return f"{figure}  base"
    ratio = _speedup(baseline, entry, series)
    if ratio and not ratio.resolved:
        return f"{figure} {NOT_RESOLVED}"
    return f"{figure} {ratios.ratio_text(ratio.value, ratio.within_noise)}" if ratio else figure


def method_note(shown: Sequence[Series]) -> Note:
    unit = shown[0].unit
    if unit in COUNTED_UNITS:
        return Topic.METHOD.note(
            f"{UNIT_MEANINGS[unit]}. Medians over fixed inputs, the same on every run."
        )
    rounds = sorted(len(quiet_rounds(series)) for series in shown)
    kept = sum(rounds) / sum(len(series.readings) for series in shown)
    probed = {any(reading.contention for reading in series.readings) for series in shown}
    spreads = sorted((q.q3 - q.q1) / q.median for q in map(quartiles, shown) if q.median)
    method = f"{UNIT_MEANINGS.get(unit, unit)} ({shown[0].timer}). Medians of "
    if rounds[0] != rounds[-1]:
        method += f"{rounds[0]} to "
    method += f"{rounds[-1]} rounds"
    if kept < 1:
        method += f" (the {kept:.0%} with calls that had the core to themselves)"
    if spreads:
        method += (
            f"; the quartiles are typically {spreads[len(spreads) // 2]:.1%} apart, "
            f"and at most {spreads[-1]:.1%}"
        )
    if len(probed) > 1:
        method += ". A runner without a probe keeps its shared calls too, to its disadvantage"
    return Topic.METHOD.note(f"{method}.", f"{UNIT_MEANINGS.get(unit, unit)}.")


def _legend(shown: Sequence[Series], baseline: Entry) -> Note:
    more = " Batches are per signature." if any(series.batch > 1 for series in shown) else ""
    lacking = {series.op for series in shown} - {series.op for series in baseline.series}
    if lacking.intersection(STAND_IN_FOR_VERIFY):
        more += f" Where {baseline.shown} has no batch or prepared key, its verify is the base."
    return ratios.legend(baseline.shown, shown, more)


def caveat_notes(shown: Sequence[Series]) -> list[Note]:
    """In brief, the unit's line already says that cycles are modelled."""
    modelled = (series.note for series in shown if series.unit == "modelled_cycles")
    return [
        *(Topic.CAVEAT.note(note, "") for note in Topic.CAVEAT.notes(modelled)),
        *Topic.CAVEAT.notes(series.note for series in shown if series.unit != "modelled_cycles"),
    ]


def _table(title: str, entries: Sequence[Entry], kind: _Kind, baseline: Entry) -> Table:
    shown = [series for entry in entries for series in entry.series if _Kind.of(series) == kind]
    unit = kind.unit
    if all(series.method != "rounds" for series in shown):
        return lengths_table(title, entries, unit, UNIT_MEANINGS[unit])
    order = {op: index for index, op in enumerate(OPERATIONS)}
    columns = sorted(set(map(_Column.of, shown)), key=lambda c: (order.get(c.op, len(order)), c))
    lengths = {column.message_bytes for column in columns if column.op not in WITHOUT_MESSAGE}
    title += f": thousands of {unit_name(unit)}"
    if len(lengths) == 1:
        title += f", {min(lengths)}-byte messages"
    if kind.cache == "cold":
        title += ", cold caches"

    def cost(entry: Entry) -> list[float]:
        found = (_find(entry, column, unit) for column in columns)
        return [quartiles(series).median if series else math.inf for series in found]

    doubts = {
        column: [doubt(s, e.series) for e in entries if (s := _find(e, column, unit))]
        for column in columns
    }
    all_busy = {column: set(found) == {Doubt.BUSY} for column, found in doubts.items()}
    sweep = Sweep(entries)
    headings = [_heading(column, len(lengths) > 1) for column in columns]
    labels = name_headings(bool(sweep))
    table = Table(title, [*labels, *headings], text_columns=len(labels), has_figures=True)
    for entry in sorted(
        entries, key=lambda e: (e.impl != baseline.impl, cost(sweep.best[e.impl]), e.impl, cost(e))
    ):
        cells = (cell(entry, _find(entry, c, unit), baseline, all_busy[c]) for c in columns)
        build = [sweep.build_cell(entry)] if sweep else []
        table.rows.append([notes.marked_name(entry), *build, *cells])
    table.notes = [method_note(shown), *caveat_notes(shown), _legend(shown, baseline)]
    if any(series.model_range for series in shown):
        table.notes.append(RANGE_NOTE)
    table.notes += doubt_notes(each for found in doubts.values() for each in found)
    if any(
        doubt(series, baseline.series) for series in baseline.series if _Kind.of(series) == kind
    ):
        table.notes.append(
            Topic.BUSY.note(f"Nothing gets a ratio against such a figure of {baseline.shown}.", "")
        )
    if sweep:
        table.notes.append(
            Topic.LEGEND.note(
                f"{BEST_MARK} Its best build, by the geometric mean of its operations.",
                f"{BEST_MARK} best build.",
            )
        )
    return table


def _machine_tables(
    results: Results, host: Host, arch: str, entries: Sequence[Entry], baseline_name: str
) -> list[Table]:
    title = notes.place(host, arch, entries)
    ranked = _ranked(entries)
    baseline = choose_baseline(entries, baseline_name)
    if baseline is None:
        return [Table(f"{title}: nothing was measured", (), notes=notes.absence_notes(entries))]
    kinds = dict.fromkeys(_Kind.of(series) for entry in ranked for series in entry.series)
    tables = []
    counted = [kind.unit for kind in kinds if kind.unit in COUNTED_UNITS]
    details = set(counted) - {main_unit(counted)}
    for kind in sorted(kinds, key=lambda kind: (kind.cache == "cold", kind.unit not in details)):
        rows = _measured_in(ranked, kind)
        tables.append(_table(title, rows, kind, choose_baseline(rows, baseline_name) or baseline))
        tables[-1].is_detail = kind.unit in details
    if any(kind.cache == "cold" for kind in kinds):
        warm = [e.shown for e in ranked if {series.cache for series in e.series} == {"warm"}]
        if names := ", ".join(dict.fromkeys(warm)):
            tables[-1].notes.append(
                Topic.ABSENCE.note(f"No cold figure, as its runner cannot evict: {names}.")
            )
    tables[-1].notes += [
        *([notes.INTERRUPTED] if results.interrupted else []),
        *notes.absence_notes(entries),
        *notes.mark_notes(ranked),
        notes.machine_note(host, results),
        *([] if baseline.emulated else notes.warning_notes(host)),
        *notes.build_notes(ranked),
    ]
    return tables


def record(
    results: Results, entry: Entry, series: Series, baseline: Entry | None, best: bool
) -> Record:
    figures = quartiles(series)
    ratio = _speedup(baseline, entry, series)
    warning = MEANINGS[found] if (found := doubt(series, entry.series)) else ""
    if ratio and not ratio.resolved and series.method == "rounds":
        ratio, warning = None, f"The ratio is {NOT_RESOLVED}."
    bounded = ratio if ratio and math.isfinite(ratio.high) else None
    return {
        "arch": entry.arch,
        "impl": entry.impl,
        "op": series.op,
        "message_bytes": series.message_bytes,
        "batch": series.batch,
        "unit": series.unit,
        "median": round(figures.median, 1),
        "q1": round(figures.q1, 1),
        "q3": round(figures.q3, 1),
        **build_columns(entry),
        "cache": series.cache,
        "baseline": baseline.impl if baseline and ratio else "",
        "speedup": round(ratio.value, 4) if ratio else None,
        "speedup_low": round(bounded.low, 4) if bounded else None,
        "speedup_high": round(bounded.high, 4) if bounded else None,
        "rounds": len(quiet_rounds(series)),
        "timer": series.timer,
        **origin_columns(results, entry),
        "best": int(best),
        "note": warning or series.note,
        "modelled_low": round(series.model_range[0], 1) if series.model_range else None,
        "modelled_high": round(series.model_range[1], 1) if series.model_range else None,
    }


def speed_document(results: Results, baseline_name: str = DEFAULT_BASELINE) -> Document:
    """Where the named baseline was not measured, the first implementation takes its place."""
    tables: list[Table] = []
    records: list[Record] = []
    for host, arch, entries in notes.by_machine(results):
        tables += _machine_tables(results, host, arch, entries, baseline_name)
        baselines = {
            kind: choose_baseline(_measured_in(entries, kind), baseline_name)
            for kind in {_Kind.of(series) for entry in entries for series in entry.series}
        }
        sweep = Sweep(_ranked(entries))
        records += [
            record(results, entry, series, baselines[_Kind.of(series)], sweep.is_best(entry))
            for entry in _ranked(entries)
            for series in entry.series
        ]
    return Document(tables, COLUMNS, records)
