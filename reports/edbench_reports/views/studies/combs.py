"""A sweep of combs: the size of each table against its speed."""

from collections.abc import Mapping, Sequence

from edbench_harness.results import Entry, Results, Series
from edbench_harness.results.statistics import doubt, quartiles
from edbench_harness.spec.studies.combs import OPERATIONS, POINT_BYTES, Comb
from edbench_reports import notes
from edbench_reports.render.document import Document
from edbench_reports.render.table import Record, Table, Topic
from edbench_reports.views import speed
from edbench_reports.views.cells.doubts import MARKS, doubt_notes

PARETO_MARK = "*"
COLUMNS = (
    *("arch", "impl", "blocks", "teeth", "spacing", "points", "table_bytes"),
    *("op", "message_bytes", "unit", "median", "q1", "q3", "pareto"),
    *("host", "compiler", "flags", "backend", "rounds", "timer", "source", "created", "note"),
)
_LEGEND = (
    Topic.LEGEND.note(
        f"{PARETO_MARK} Pareto-optimal, by medians: every other comb here is larger or slower."
    ),
    Topic.LEGEND.note(
        f"Table bytes are the comb's alone, at {POINT_BYTES} a point; `edbench size` counts the "
        "rest."
    ),
)

# An implementation's name, an operation and a unit.
_Cell = tuple[str, str, str]


def pareto_optimal(costs: Mapping[str, tuple[int, float]]) -> set[str]:
    """The names whose (size, time) no other matches in both and beats in one."""
    return {
        name
        for name, own in costs.items()
        if not any(
            other != own and other[0] <= own[0] and other[1] <= own[1] for other in costs.values()
        )
    }


def _optimal_cells(entries: Sequence[Entry], combs: Mapping[str, Comb]) -> set[_Cell]:
    columns: dict[tuple[str, str], dict[str, tuple[int, float]]] = {}
    for entry in entries:
        for series in entry.series:
            cost = combs[entry.impl].table_bytes, quartiles(series).median
            columns.setdefault((series.op, series.unit), {})[entry.impl] = cost
    return {(name, *key) for key, costs in columns.items() for name in pareto_optimal(costs)}


def _figure(entry: Entry, series: Series | None, optimal: set[_Cell]) -> str:
    if series is None:
        return "-"
    figure = f"{quartiles(series).median / 1000:.1f}"
    mark = PARETO_MARK if (entry.impl, series.op, series.unit) in optimal else ""
    warning = MARKS[found] if (found := doubt(series, entry.series)) else ""
    return " ".join(filter(None, (warning, mark, figure)))


def _table(place: str, entries: Sequence[Entry], unit: str, combs: Mapping[str, Comb]) -> Table:
    optimal = _optimal_cells(entries, combs)
    title = f"{place}: thousands of {unit.replace('_', ' ')}"
    table = Table(title, ["blocks, teeth, spacing", "points", "table bytes", *OPERATIONS])
    for entry in sorted(entries, key=lambda entry: combs[entry.impl].table_bytes):
        comb = combs[entry.impl]
        by_op = {series.op: series for series in entry.series if series.unit == unit}
        figures = (_figure(entry, by_op.get(op), optimal) for op in OPERATIONS)
        table.rows.append([str(comb), str(comb.points), str(comb.table_bytes), *figures])
    shown = [series for entry in entries for series in entry.series if series.unit == unit]
    table.notes = [speed.method_note(shown), *Topic.CAVEAT.notes(s.note for s in shown)]
    table.notes += doubt_notes(
        doubt(s, e.series) for e in entries for s in e.series if s.unit == unit
    )
    return table


def comb_document(results: Results, swept: Sequence[Comb]) -> Document:
    """Each machine, unit and operation has a Pareto front of its own."""
    combs = {comb.name: comb for comb in swept}
    tables: list[Table] = []
    optimal: dict[tuple[object, object], set[_Cell]] = {}
    for host, arch, entries in notes.by_machine(results):
        place = notes.place(host, arch, entries)
        measured = [entry for entry in entries if entry.status == "ok" and entry.series]
        optimal[host.name, arch] = _optimal_cells(measured, combs)
        units = dict.fromkeys(series.unit for entry in measured for series in entry.series)
        tables += [_table(place, measured, unit, combs) for unit in units] or [
            Table(f"{place}: nothing was measured", ())
        ]
        tables[-1].notes += [
            *(_LEGEND if measured else ()),
            *([notes.INTERRUPTED] if results.interrupted else []),
            *notes.absence_notes(entries),
            notes.machine_note(host, results),
            *([] if entries[0].emulated else notes.warning_notes(host)),
            *notes.build_notes(measured),
        ]

    records: list[Record] = []
    for timing in speed.speed_document(results).records:
        comb = combs[str(timing["impl"])]
        cell = comb.name, str(timing["op"]), str(timing["unit"])
        facts = {**timing, **comb._asdict(), "points": comb.points, "table_bytes": comb.table_bytes}
        facts["pareto"] = int(cell in optimal[timing["host"], timing["arch"]])
        records.append({column: facts[column] for column in COLUMNS})
    return Document(tables, COLUMNS, records)
