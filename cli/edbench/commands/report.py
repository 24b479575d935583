import gc
import importlib.util
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from edbench import options
from edbench.console import emit, show
from edbench.outcome import status
from edbench_harness.base.errors import EdbenchError
from edbench_reports.render.document import FORMATS
from edbench_reports.render.latex import to_fragment
from edbench_reports.report import Report
from edbench_reports.selection import Filter
from edbench_reports.views.profiles import Budget
from edbench_reports.views.registry import VIEWS

_FORMAT_OF_SUFFIX = {
    ".md": "markdown",
    ".csv": "csv",
    ".json": "json",
    ".tex": "latex",
    ".html": "html",
}


def _only(name: str, noun: str) -> Callable[[options.Command], options.Command]:
    def names(_context: click.Context, _option: click.Parameter, given: Sequence[str]) -> list[str]:
        return [name.strip() for text in given for name in text.split(",") if name.strip()]

    help_ = f"Only this {noun}. Repeatable."
    return click.option(f"--{name}", multiple=True, callback=names, metavar="NAME", help=help_)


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
@click.option("--fragment", is_flag=True, help="LaTeX for \\input, which needs no package.")
@_only("arch", "architecture")
@_only("impl", "implementation")
@_only("op", "operation")
@_only("unit", "unit")
@options.max_flash
@options.max_stack
@click.option("--safe", is_flag=True, help="Only what passed the vectors and the leak checks.")
@options.verify_only
@options.baseline
@options.verbose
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
    fragment: bool = False,
    **chosen: Sequence[str],
) -> int:
    """Make tables, or a page with charts, from saved results files."""
    format_ = format_ or _FORMAT_OF_SUFFIX.get(output.suffix.lower() if output else "")
    if fragment and format_ not in (None, "latex"):
        raise click.UsageError(f"--fragment is LaTeX, and the format is {format_}")
    if format_ == "html" and importlib.util.find_spec("matplotlib") is None:
        raise EdbenchError("the page needs matplotlib; install it with: pip install matplotlib")
    if output and output.resolve() in (path.resolve() for path in paths):
        raise EdbenchError(f"--output {output} would overwrite one of the results files")
    budget = Budget(max_flash, max_stack, safe, verify_only)
    view = view or ("overview" if budget != Budget() else None)
    gc.disable()  # millions of small objects and no cycles: collecting would double the time
    wanted = Filter(**{key: tuple(names) for key, names in chosen.items()})
    report = Report(paths, baseline, budget, wanted)
    if fragment:
        emit(to_fragment(report.document(view).tables), output)
    elif output or format_ in ("latex", "html"):
        emit(report.render(format_ or "table", view), output)
    else:
        show(report.document(view), format_ or "table")
    return status()
