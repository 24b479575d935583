"""Results files as pandas DataFrames, with one figure a row. This module is public.

The columns are those of `edbench report --format csv`. Only this module needs pandas."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import pandas as pd

from edbench_reports.render.document import Document
from edbench_reports.report import Report
from edbench_reports.views import leaks as leak_view
from edbench_reports.views import sizes as size_view
from edbench_reports.views import speed

File = str | PathLike[str]


def _frame(document: Document, columns: Iterable[str]) -> pd.DataFrame:
    frame = pd.DataFrame(list(document.records), columns=list(columns))
    return frame.assign(created=pd.to_datetime(frame["created"], utc=True))


def _report(files: Iterable[File], baseline: str | None = None) -> Report:
    return Report([Path(file) for file in files], baseline)


def timings(*files: File, baseline: str | None = None) -> pd.DataFrame:
    """A row for each build, operation and unit of each run. A row with a warning has it in `note`,
    and no `speedup`."""
    return _frame(_report(files, baseline).parts["speed"], speed.COLUMNS)


def sizes(*files: File) -> pd.DataFrame:
    """Two rows for each build: all three operations, and verification alone."""
    return _frame(_report(files).parts["size"], size_view.COLUMNS)


def leaks(*files: File) -> pd.DataFrame:
    """A row for each place that leaks, or else for each check's verdict."""
    return _frame(_report(files).parts["leaks"], leak_view.COLUMNS)
