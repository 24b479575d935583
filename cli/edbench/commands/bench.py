from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from edbench import options
from edbench.console import say
from edbench.run import (
    Outcome,
    checked_timing,
    figures,
    run,
)
from edbench_harness.base.progress import Progress
from edbench_harness.measure.rounds import FULL, QUICK
from edbench_harness.measure.run import measure
from edbench_harness.results import Results, storage
from edbench_harness.session import Selection, Session
from edbench_harness.spec.operations import OPERATIONS
from edbench_harness.spec.workloads import CACHES, choose_workloads
from edbench_harness.supercop.measuring import PASSES, measure_lengths, save_data
from edbench_reports.render.document import Document
from edbench_reports.views.comparison import comparison_document
from edbench_reports.views.speed import DEFAULT_BASELINE, speed_document


def _document(results: Results, baseline: str) -> Document:
    """With several machines, it ends with the one table that has them all."""
    document = speed_document(results, baseline)
    together = comparison_document([results], baseline).tables
    several = [table for table in together if len(table.group_starts) > 1]
    return replace(document, tables=[*document.tables, *several])


def _export(session: Session, path: Path) -> None:
    save_data(session, path)
    say(f"SUPERCOP's records saved to {path}")


@click.command("bench")
@options.selection
@options.hosts
@options.serial
@options.rules
@click.option(
    "--op",
    "ops",
    multiple=True,
    type=click.Choice([*OPERATIONS, "all"]),
    help="Repeatable.  [default: the first five]",
)
@click.option(
    "--message-bytes",
    multiple=True,
    type=click.IntRange(0, 1 << 20),
    metavar="N",
    help="Repeatable.  [default: 59]",
)
@click.option(
    "--batch",
    "batches",
    multiple=True,
    type=click.IntRange(1, 100_000),
    metavar="N",
    help="Items in a batch or a bulk call. Repeatable.  [default: 64, 1024]",
)
@click.option(
    "--cache",
    type=click.Choice(list(CACHES)),
    default="warm",
    show_default=True,
    help="Cold evicts code, tables and inputs from the CPU's caches before each call.",
)
@click.option(
    "--unit",
    type=click.Choice(["cycles", "calibrated_cycles", "ticks", "ns"]),
    help="Insist on a timer.  [default: the first of these that works]",
)
@click.option("--quick", is_flag=True, help="Measure for a few seconds only.")
@click.option(
    "--seconds",
    type=click.IntRange(1, 86_400),
    metavar="N",
    help="When to stop starting rounds.  [default: up to 40, or 150 on a busy machine]",
)
@options.output_file(
    "--supercop-data", "Measure SUPERCOP's 48 lengths in its manner, and write its records here."
)
@options.baseline
@options.save
@options.table_format
def command(
    selection: Selection,
    ops: tuple[str, ...],
    message_bytes: tuple[int, ...],
    batches: tuple[int, ...],
    cache: str,
    unit: str | None,
    quick: bool,
    seconds: int | None,
    supercop_data: Path | None,
    baseline: str | None,
    save: Path | None,
    format_: str,
) -> int:
    """Check the implementations, time them, save the results and print the table."""
    if supercop_data and (ops or message_bytes or batches or seconds):
        raise click.UsageError(
            "--supercop-data sets the operations and lengths itself, and the passes"
        )
    if supercop_data and cache != "warm":
        raise click.UsageError("--supercop-data has no cold records; drop --cache")
    if supercop_data and save and supercop_data.resolve() == save.resolve():
        raise click.UsageError("--supercop-data and --save name the same file")
    workloads = choose_workloads(ops, message_bytes, batches, cache)
    effort = QUICK if quick else FULL
    effort = replace(effort, seconds=seconds, overtime=0) if seconds else effort

    def work(session: Session, progress: Progress) -> Outcome:
        if baseline and baseline not in (
            n for e in session.results.entries for n in (e.impl, e.shown)
        ):
            raise click.BadParameter(f"{baseline} is not in this run", param_hint="--baseline")
        with checked_timing(session, selection, progress):
            if supercop_data:
                measure_lengths(session, 1 if quick else PASSES, progress, unit)
            else:
                measure(session, workloads, effort, progress, unit)
        outcome = figures(
            session, partial(_document, session.results, baseline or DEFAULT_BASELINE)
        )
        if supercop_data and outcome.ran and not session.results.interrupted:
            return replace(outcome, exports=[partial(_export, session, supercop_data)])
        return outcome

    return run(selection, work, save or storage.default_path("bench"), format_)
