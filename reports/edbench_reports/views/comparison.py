"""Every machine in one table, laid out as in "Size, Speed, and Security: An Ed25519 Case Study"."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from edbench_harness.results import EVERY_IMPLEMENTATION, Entry, Host, Results, Series
from edbench_harness.results.statistics import Doubt, doubt, quartiles
from edbench_harness.spec.workloads import DEFAULT_MESSAGE_BYTES
from edbench_reports import notes
from edbench_reports.render.document import Document
from edbench_reports.render.table import Note, Table, Topic
from edbench_reports.views import speed
from edbench_reports.views.cells import ratios
from edbench_reports.views.cells.doubts import doubt_notes
from edbench_reports.views.cells.units import main_unit, unit_name
from edbench_reports.views.sweep import Sweep

OPS = ("sign", "verify", "keygen")
_ABSENT = {"skipped": "not run", "failed": "FAILED"}
_OTHER_UNIT = "other unit"


class _Machine(NamedTuple):
    run: Results
    host: Host
    arch: str
    entries: Sequence[Entry]  # one for each implementation, with only the table's figures
    whole: Sequence[Entry]  # as the run has them

    @property
    def timed(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.series]

    @property
    def series(self) -> list[Series]:
        return [series for entry in self.entries for series in entry.series]


def _belongs(series: Series) -> bool:
    usual = series.op == "keygen" or series.message_bytes == DEFAULT_MESSAGE_BYTES
    return series.op in OPS and usual and (series.cache, series.method) == ("warm", "rounds")


def _rows_of(entries: Sequence[Entry]) -> list[Entry]:
    """Each implementation's best build, in the machine's main unit."""
    sound = [entry for entry in entries if entry.status == "ok"]
    unit = main_unit(series.unit for e in sound for series in e.series if _belongs(series))
    narrowed = [
        e.model_copy(update={"series": [s for s in e.series if _belongs(s) and s.unit == unit]})
        for e in sound
    ]
    rows = dict(Sweep(narrowed).best)
    for entry in entries:
        if entry.impl != EVERY_IMPLEMENTATION and entry.status != "not_applicable":
            rows.setdefault(entry.impl, entry.model_copy(update={"series": []}))
    return list(rows.values())


def _machines(runs: Sequence[Results]) -> list[_Machine]:
    """A ratio means something only within one run, so each machine has its newest alone."""
    newest = {}
    for run in sorted(runs, key=lambda run: run.created):
        for host, arch, entries in notes.by_machine(run):
            machine = _Machine(run, host, arch, _rows_of(entries), entries)
            is_lost = not any(entry.status == "ok" for entry in entries)
            if machine.timed or (is_lost and (host.name, arch) not in newest):
                newest[host.name, arch] = machine
    return list(newest.values())


def _label(machine: _Machine, everyone: Sequence[_Machine]) -> str:
    alone = sum(other.arch == machine.arch for other in everyone) == 1
    return machine.arch if alone else f"{machine.arch} on {machine.host.name}"


def _cells(machine: _Machine, baseline: Entry, ops: Sequence[str]) -> Iterator[list[str]]:
    def position(entry: Entry) -> tuple[bool, bool, list[float]]:
        costs = {series.op: quartiles(series).median for series in entry.series}
        return entry is not baseline, not costs, [costs.get(op, float("inf")) for op in ops]

    doubts = [(s.op, doubt(s)) for s in machine.series]
    measured = {(e.impl, s.op) for e in machine.whole for s in e.series if _belongs(s)}
    for entry in sorted(machine.entries, key=position):
        by_op = {series.op: series for series in entry.series}
        cells = []
        for op in ops:
            all_busy = {found for each, found in doubts if each == op} == {Doubt.BUSY}
            figure = speed.cell(entry, by_op.get(op), baseline, all_busy, with_range=False)
            if op not in by_op and (entry.impl, op) in measured:
                figure = _OTHER_UNIT
            cells.append(_ABSENT.get(entry.status, figure))
        yield [notes.marked_name(entry), *cells]


def _about(label: str, note: Note) -> Note:
    return note.kind.note(f"{label}: {note}", note.short and f"{label}: {note.short}")


def _notes(machines: Sequence[_Machine], baselines: Sequence[Entry]) -> list[Note]:
    labelled = [(_label(machine, machines), machine) for machine in machines]
    timed = [entry for machine in machines for entry in machine.timed]
    series = [each for machine in machines for each in machine.series]
    names = {baseline.shown for baseline in baselines}
    found = [
        Topic.METHOD.note(
            "Each architecture has its own unit, so compare figures only within one. Its rows are "
            "from its newest run.",
            "Each architecture has its own unit. Modelled cycles and instructions come from QEMU."
            if any(entry.emulated for entry in timed)
            else None,
        ),
        ratios.legend(names.pop() if len(names) == 1 else "the base", series),
        *notes.deviation_legend(timed),
        *notes.inference_legend(timed),
        *doubt_notes(map(doubt, series)),
        *notes.unsafe_notes(timed),
        *speed.caveat_notes(series),
    ]
    absent = defaultdict(list)
    for label, machine in labelled:
        for note in notes.absence_notes(machine.whole):
            absent[note, note.short].append(label)
    found += (_about(", ".join(labels), note) for (note, _), labels in absent.items())
    for label, machine in labelled:
        if not machine.timed:
            continue
        method = speed.method_note(machine.series)
        provenance = (
            Topic.MACHINE.note(method),
            notes.machine_note(machine.host, machine.run),
            *notes.build_notes(machine.timed),
        )
        found += (_about(label, note) for note in provenance)
        found += [notes.INTERRUPTED] * machine.run.interrupted
        found += [] if machine.timed[0].emulated else notes.warning_notes(machine.host)
    return list(dict.fromkeys(found))


def comparison_document(runs: Sequence[Results], baseline_name: str) -> Document:
    machines = _machines(runs)
    if not any(machine.timed for machine in machines):
        return Document([], speed.COLUMNS, [])
    ops = [op for op in OPS if any(s.op == op for machine in machines for s in machine.series)]
    table = Table(
        f"The cost of a call in thousands, with {DEFAULT_MESSAGE_BYTES}-byte messages",
        ["architecture", "implementation", *ops],
        text_columns=2,
        has_figures=True,
    )
    records, baselines = [], []
    for machine in machines:
        if (baseline := speed.choose_baseline(machine.timed, baseline_name)) is None:
            continue
        baselines.append(baseline)
        table.group_starts.append(len(table.rows))
        heading = (_label(machine, machines), f"({unit_name(machine.series[0].unit)})")
        for words, cells in zip_longest(heading, _cells(machine, baseline, ops)):
            table.rows.append([words or "", *(cells or [""] * (len(ops) + 1))])
        records += [
            speed.record(machine.run, entry, series, baseline, best=True)
            for entry in machine.timed
            for series in entry.series
        ]
    table.notes = _notes(machines, baselines)
    return Document([table], speed.COLUMNS, records)
