import gc
import importlib.util
from pathlib import Path

import click

from edbench import options
from edbench.console import emit, terminal_width
from edbench.outcome import status
from edbench_harness.base.errors import EdbenchError
from edbench_reports.render.document import FORMATS
from edbench_reports.views.profiles import Budget
from edbench_reports.views.registry import VIEWS

_FORMAT_OF_SUFFIX = {
    ".md": "markdown",
    ".csv": "csv",
    ".json": "json",
    ".tex": "latex",
    ".html": "html",
}


@click.command("report")
@click.argument("paths", metavar="RESULTS...", nargs=-1, required=True, type=Path)
@options.output_file("--output", "Write the report here, and not to standard output.")
@click.option(
    "--format",
    "format_",
    type=click.Choice([*FORMATS, "latex", "html"]),
    help="[default: by --output's suffix, or table]",
)
@click.option(
    "--view",
    type=click.Choice(list(VIEWS)),
    help="Only this part. The limits below choose the overview.",
)
@options.max_flash
@options.max_stack
@click.option("--safe", is_flag=True, help="Only what passed the vectors and the leak checks.")
@options.verify_only
@options.baseline
def command(
    paths: tuple[Path, ...],
    output: Path | None,
    format_: str | None,
    view: str | None,
    max_flash: int | None,
    max_stack: int | None,
    safe: bool,
    verify_only: bool,
    baseline: str | None,
) -> int:
    """Make tables, or a page with charts, from saved results files."""
    format_ = format_ or _FORMAT_OF_SUFFIX.get(output.suffix.lower() if output else "", "table")
    for package in ("pandas", *(("matplotlib", "jinja2") if format_ == "html" else ())):
        if importlib.util.find_spec(package) is None:
            raise EdbenchError(
                f"this report needs {package}; install it with: pip install {package}"
            )
    from edbench_reports.report import Report  # pandas takes half a second to import

    if output and output.resolve() in (path.resolve() for path in paths):
        raise EdbenchError(f"--output {output} would overwrite one of the results files")
    budget = Budget(max_flash, max_stack, safe, verify_only)
    view = view or ("overview" if budget != Budget() else None)
    gc.disable()  # millions of small objects and no cycles: collecting would double the time
    width = None if output else terminal_width()
    emit(Report(paths, baseline, budget).render(format_, view, width), output)
    return status()
