from dataclasses import replace
from pathlib import Path

import click

from edbench import options
from edbench.run import Outcome, checked_timing, figures, run
from edbench_differential.leak.run import check_leaks
from edbench_differential.leak.verdicts import DECIDING, findings
from edbench_harness.base.progress import Progress
from edbench_harness.build import toolchain
from edbench_harness.measure import size
from edbench_harness.measure.rounds import QUICK
from edbench_harness.measure.run import measure
from edbench_harness.results import storage
from edbench_harness.session import Selection, Session, rebuilding
from edbench_harness.spec.operations import BASIC_OPERATIONS
from edbench_harness.spec.workloads import choose_workloads
from edbench_reports.render.document import Document
from edbench_reports.views.overview import overview_document
from edbench_reports.views.profiles import Budget, views

_LEVELS = (size.DEFAULT_FLAGS, toolchain.DEFAULT_FLAGS)


@click.command("survey")
@options.selection
@options.rules
@options.verify_only
@options.max_flash
@options.max_stack
@click.option(
    "--clock",
    type=options.NumberRange(0.001, 100_000),
    metavar="MHZ",
    help="Also give cycles as milliseconds, at this rate.",
)
@options.save
@options.table_format
def command(
    selection: Selection,
    verify_only: bool,
    max_flash: int | None,
    max_stack: int | None,
    clock: float | None,
    save: Path | None,
    format_: str,
) -> int:
    """Check, size, time and leak-check each build, and recommend one."""
    selection = replace(selection, levels=_LEVELS)
    budget = Budget(max_flash, max_stack, verify_only=verify_only)
    workloads = choose_workloads(["verify"] if verify_only else BASIC_OPERATIONS)

    def work(session: Session, progress: Progress) -> Outcome:
        def document() -> Document:
            return overview_document(views([session.results], budget), budget, clock)

        with checked_timing(session, selection, progress):
            size.measure_sizes(session, selection, progress)
            measure(session, workloads, QUICK, progress)
            if not verify_only:
                for subject in session.subjects:
                    rebuilding.without_other_backends(subject)
                check_leaks(session, selection, (), progress, DECIDING)
        outcome = figures(session, document)
        leaks = findings(session, with_failures=False)
        return replace(
            outcome,
            found=outcome.found or bool(leaks),
            remarks=[f"FINDING: {leak}" for leak in leaks],
        )

    return run(selection, work, save or storage.default_path("survey"), format_)


options.show_default_flags(command, " and ".join(_LEVELS))
