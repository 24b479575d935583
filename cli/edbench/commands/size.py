from functools import partial
from pathlib import Path

import click

from edbench import options
from edbench.run import Outcome, check_first, figures, run
from edbench_harness.base.progress import Progress
from edbench_harness.measure.size import DEFAULT_FLAGS, for_sizing, measure_sizes
from edbench_harness.session import Selection, Session
from edbench_reports.views.sizes import size_document


@click.command("size")
@options.selection
@options.save
@options.table_format
def command(selection: Selection, save: Path | None, format_: str) -> int:
    """Measure flash, static RAM and peak stack, for all operations and for verify only."""

    def work(session: Session, progress: Progress) -> Outcome:
        check_first(session, selection, progress)
        measure_sizes(session, selection, progress)
        return figures(session, partial(size_document, session.results), "sized")

    return run(for_sizing(selection), work, save, format_)


options.show_default_flags(command, DEFAULT_FLAGS)
