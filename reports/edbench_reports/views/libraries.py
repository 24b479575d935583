"""Which version of each library was measured, and under what licence it comes."""

from collections.abc import Sequence

from edbench_harness.results import Results
from edbench_reports.render.table import Table

_UNKNOWN = "not recorded"


def libraries(runs: Sequence[Results]) -> Table:
    rows = {
        (
            entry.impl.partition("@")[0],
            build.version or build.source or _UNKNOWN,
            build.licence or _UNKNOWN,
        )
        for run in runs
        for entry in run.entries
        if (build := entry.build) and entry.status == "ok"
    }
    columns = ("implementation", "version or source", "licence")
    return Table("Versions and licences", columns, [*sorted(rows)], text_columns=len(columns))
