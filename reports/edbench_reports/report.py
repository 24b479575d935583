"""One report from many results files."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from edbench_harness import results
from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.records import load_json
from edbench_harness.results import Results
from edbench_reports.render.document import Document
from edbench_reports.render.latex import to_latex
from edbench_reports.render.table import Table
from edbench_reports.selection import Filter
from edbench_reports.views.libraries import libraries
from edbench_reports.views.profiles import Budget
from edbench_reports.views.registry import VIEWS, Material, Measurements, Summary
from edbench_reports.views.speed import DEFAULT_BASELINE
from edbench_reports.views.studies.throughput import is_google_benchmark, throughput_document

COMPARISON_TITLE = VIEWS["comparison"].title
FASTEST_TITLE = VIEWS["fastest"].title


def _joined(documents: Sequence[Document]) -> Document:
    """Kinds of row share one header, and each leaves the others' columns empty."""
    filled = [document for document in documents if document.records]
    columns = list(dict.fromkeys(column for each in filled for column in each.columns))
    blank = dict.fromkeys(columns)
    rows = [{**blank, **record} for each in filled for record in each.records]
    # By machine and then by date, so that the order of the files does not matter.
    rows.sort(key=lambda row: [str(row.get(key) or "") for key in ("arch", "host", "created")])
    return Document([table for each in filled for table in each.tables], columns, rows)


def _load(paths: Sequence[Path], wanted: Filter) -> tuple[list[Results], list[Document]]:
    """The results files, and the tables of the files that are Google Benchmark's."""
    runs, benchmarks = [], []
    for path in {path.resolve(): path for path in paths}.values():
        document = load_json(path, results.SIZE_LIMIT)
        if is_google_benchmark(document):
            benchmarks.append((document, path))
            continue
        runs.append(results.parse(path, document))
        for entry in runs[-1].entries:
            for series in entry.series:
                series.forget_samples()
    wanted.require_present(runs, (r for b in benchmarks for r in throughput_document(*b).records))
    return runs, [throughput_document(*each, wanted) for each in benchmarks]


class Report:
    """Each run keeps its own speed tables, since a ratio means something only within one run."""

    def __init__(
        self,
        paths: Sequence[Path],
        baseline: str | None = None,
        budget: Budget | None = None,
        wanted: Filter | None = None,
    ) -> None:
        self.budget = budget or Budget()
        wanted = wanted or Filter()
        self._material = Material(
            *_load(paths, wanted), baseline or DEFAULT_BASELINE, self.budget, wanted
        )
        self.views = self._material.machines
        self.parts = {
            name: self._build(view)
            for name, view in VIEWS.items()
            if not (isinstance(view, Summary) and view.only_on_request)
        }
        self._measured = [
            self.parts[name] for name, view in VIEWS.items() if isinstance(view, Measurements)
        ]
        if not any(part.records for part in self._measured):
            listed = ", ".join(map(str, paths)) + " that pass every filter" * (wanted != Filter())
            raise EdbenchError(f"no timings or sizes, and no leak verdicts, in {listed}")
        names = sorted({str(record["impl"]) for part in self._measured for record in part.records})
        if baseline is not None and baseline not in names:
            raise EdbenchError(f"--baseline {baseline}: not measured; there are {', '.join(names)}")

    def _build(self, view: Measurements | Summary) -> Document:
        if isinstance(view, Summary):
            return view.document(self._material)
        return _joined(view.documents(self._material))

    def document(self, view: str | None = None) -> Document:
        """By default the measurements, led by the overview if there is more than one kind."""
        if view is not None:
            part = self.parts.get(view) or self._build(VIEWS[view])
            if not part.tables:
                raise EdbenchError(f"--view {view}: these files have nothing for it")
            return part
        whole = _joined(self._measured)
        several = sum(bool(part.records) for part in self._measured) > 1
        lead: Sequence[Table] = self.parts["overview"].tables if several else ()
        return Document([*lead, *whole.tables], whole.columns, whole.records)

    def render(self, format_: str, view: str | None = None, width: int | None = None) -> str:
        if format_ == "latex":
            return to_latex(self.document(view).tables)
        if format_ != "html":
            return self.document(view).render(format_, width)
        if view is not None and view not in self.parts:
            return self.page(view, {VIEWS[view].title: self.document(view).tables})
        return self.page(view, {})

    def page(
        self,
        view: str | None,
        leading: Mapping[str, Sequence[Table]],
        leading_runs: Sequence[Results] = (),
    ) -> str:
        """The HTML page. Further sections come before its own, and replace any of their title."""
        from edbench_reports.html.page import to_html  # matplotlib is slow to import

        own = {
            VIEWS[name].title: part.tables
            for name, part in self.parts.items()
            # The page draws the overview itself, with its charts.
            if name != "overview" and part.tables and view in (None, name)
        }
        sections = {**leading, **own, **leading}
        comparison = sections.pop(COMPARISON_TITLE, ())
        shown = self.views if view in (None, "overview") else ()
        credits = libraries([*self._material.runs, *leading_runs])
        return to_html(shown, self.budget, sections, comparison, credits)
