"""The views of a report. `--view`, the page's sections and the default report all read this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from edbench_harness.results import Results
from edbench_reports.render.document import Document
from edbench_reports.selection import Filter
from edbench_reports.views import overview
from edbench_reports.views.comparison import comparison_document
from edbench_reports.views.fastest import fastest_document
from edbench_reports.views.leaks import leak_document, with_shared_verdicts
from edbench_reports.views.papers import papers_document
from edbench_reports.views.profiles import Budget, View, views
from edbench_reports.views.sizes import size_document
from edbench_reports.views.speed import speed_document
from edbench_reports.views.studies.dnssec import dnssec_document, is_study


@dataclass(frozen=True)
class Material:
    """What the user's files hold, and what was asked of them."""

    results: Sequence[Results]
    rates: Sequence[Document]  # from Google Benchmark's files
    baseline: str
    budget: Budget
    wanted: Filter

    @cached_property
    def runs(self) -> list[Results]:
        return [self.wanted.narrowed(run) for run in self.results if not is_study(run)]

    @cached_property
    def studies(self) -> list[Results]:
        return [run for run in self.results if is_study(run)]

    @cached_property
    def marked(self) -> list[Results]:
        return with_shared_verdicts(self.runs)

    @cached_property
    def machines(self) -> list[View]:
        return views(self.runs, self.budget)


@dataclass(frozen=True)
class Measurements:
    """A view that lists what each run measured. The default report is all of these."""

    title: str
    documents: Callable[[Material], Sequence[Document]]


@dataclass(frozen=True)
class Summary:
    """A view that is worked out from all the runs."""

    title: str
    document: Callable[[Material], Document]
    only_on_request: bool = False  # the page leaves it out


VIEWS: dict[str, Measurements | Summary] = {
    "comparison": Summary("Comparison", lambda m: comparison_document(m.marked, m.baseline)),
    "overview": Summary("Overview", lambda m: overview.overview_document(m.machines, m.budget)),
    "speed": Measurements("Speed", lambda m: [speed_document(r, m.baseline) for r in m.marked]),
    "fastest": Summary(
        "Against the fastest peer", lambda m: fastest_document(m.runs), only_on_request=True
    ),
    "size": Measurements("Size", lambda m: [size_document(run) for run in m.marked]),
    "leaks": Measurements(
        "Side channels",
        lambda m: [leak_document(r) for r in m.runs if any(e.leaks for e in r.entries)],
    ),
    "throughput": Measurements("Throughput", lambda m: m.rates),
    "dnssec": Measurements(
        "DNSSEC", lambda m: [dnssec_document(run, m.wanted) for run in m.studies]
    ),
    "papers": Summary("Beside the papers", lambda m: papers_document(m.machines)),
}
