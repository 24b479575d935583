"""The report as one HTML page that needs nothing else, not even a network."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import jinja2

from edbench_reports.html.charts import charts
from edbench_reports.html.terms import explained, terms_in
from edbench_reports.render.brief import PROVENANCE
from edbench_reports.render.table import Table, Topic, one_line
from edbench_reports.views.overview import view_table
from edbench_reports.views.profiles import Budget, Profile, View

# Drawing is slow, and nobody reads more. The tables cover every machine.
MOST_MACHINES_CHARTED = 10


def _data_address(svg: str) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode(errors="replace")).decode()


def _is_spare(profile: Profile, view: View) -> bool:
    """It was only sized, and its implementation has a whole row too."""
    has_more = profile.costs or profile.doubts or profile.wrong
    was_traced = any(entry.leaks for entry in profile.entries)
    whole = {other.impl for other in view.profiles if other.costs and other.size}
    return not has_more and not was_traced and profile.impl in whole


def _machine(view: View, budget: Budget, is_charted: bool) -> dict[str, object]:
    spare = [profile for profile in view.profiles if _is_spare(profile, view)]
    view = replace(view, profiles=[each for each in view.profiles if each not in spare])
    table = view_table(view, budget)
    if spare:
        labels = ", ".join(profile.label for profile in spare)
        table.notes.append(Topic.ABSENCE.note(f"Only sized, so just in the size tables: {labels}."))
    return {
        "view": view,
        "table": table,
        "profiles": [profile for profile in view.profiles if profile.fits(budget)],
        "charts": charts(view) if is_charted else [],
    }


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
    machines = [_machine(view, budget, n < MOST_MACHINES_CHARTED) for n, view in enumerate(shown)]
    return environment.get_template("report.html").render(
        machines=machines, sections=sections, comparison=comparison, libraries=libraries
    )
