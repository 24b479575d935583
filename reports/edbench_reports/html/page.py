"""The report as one HTML page that needs nothing else, not even a network."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2

from edbench_reports.html.charts import charts
from edbench_reports.html.terms import explained, terms_in
from edbench_reports.render.brief import PROVENANCE
from edbench_reports.render.table import Table, one_line
from edbench_reports.views.overview import view_table
from edbench_reports.views.profiles import Budget, View

# Drawing is slow, and nobody reads more. The tables cover every machine.
MOST_MACHINES_CHARTED = 10


def _data_address(svg: str) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode(errors="replace")).decode()


def to_html(
    shown: Sequence[View],
    budget: Budget,
    sections: Mapping[str, Sequence[Table]],
    comparison: Sequence[Table] = (),
    libraries: Table | None = None,
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "data_address": _data_address,
        "one_line": one_line,
        "explained": explained,
        "terms_in": terms_in,
    }
    environment.tests["provenance"] = lambda note: note.kind in PROVENANCE
    machines = [
        {
            "view": view,
            "table": view_table(view, budget),
            "profiles": [profile for profile in view.profiles if profile.fits(budget)],
            "charts": charts(view) if index < MOST_MACHINES_CHARTED else [],
        }
        for index, view in enumerate(shown)
    ]
    return environment.get_template("report.html").render(
        machines=machines, sections=sections, comparison=comparison, libraries=libraries
    )
