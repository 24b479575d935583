"""The part of the reference run that sets the bulk calls against the single ones."""

from collections.abc import Iterator
from pathlib import Path

from edbench.publish.files import data_file
from edbench_harness import results
from edbench_harness.results import Entry, Series
from edbench_harness.results.statistics import doubt, speedup
from edbench_harness.spec.operations import BULK_OPERATIONS, REFERENCE
from edbench_reports import notes
from edbench_reports.render.table import Table, Topic
from edbench_reports.views.cells.doubts import MARKS, doubt_notes
from edbench_reports.views.speed import in_thousands, method_note

PART = "bulk"
_SINGLES = {op.removesuffix("_many"): op for op in BULK_OPERATIONS}
_SIZES = (8, 11, 64)  # the least that is advised, the worst for verification, and many
RUNS = {
    PART: (
        "bench",
        f"--impl={REFERENCE}",
        *(f"--op={op}" for pair in _SINGLES.items() for op in pair),
        *(f"--batch={size}" for size in _SIZES),
    )
}


def _share(entry: Entry, single: Series, many: Series) -> str:
    if found := doubt(single, entry.series) or doubt(many, entry.series):
        return MARKS[found]
    ratio = speedup(single, many)
    return f"{ratio.value:.2f} ({in_thousands(many)})" if ratio else "-"


def tables(folder: Path) -> Iterator[Table]:
    if not (path := data_file(folder, PART)).exists():
        return
    run = results.load(path)
    for host, arch, (entry,) in notes.by_machine(run):
        by_work = {(series.op, series.batch): series for series in entry.series}
        unit = entry.series[0].unit.replace("_", " ")
        yield Table(
            f"{notes.place(host, arch, [entry])}: an item of a bulk call as a share of the single "
            f"call (thousands of {unit})",
            ["operation", "alone", *(f"{size} at once" for size in _SIZES)],
            [
                [
                    single,
                    in_thousands(by_work[single, 1]),
                    *(_share(entry, by_work[single, 1], by_work[many, size]) for size in _SIZES),
                ]
                for single, many in _SINGLES.items()
            ],
            notes=[
                method_note(entry.series),
                *doubt_notes(doubt(series, entry.series) for series in entry.series),
                *(note for note in notes.build_notes([entry]) if note.kind is Topic.BACKEND),
                notes.machine_note(host, run),
            ],
        )
