import secrets
from functools import partial
from pathlib import Path

import click

from edbench import options
from edbench.run import Outcome, run
from edbench_differential.fuzz.campaign import Settings, fuzz
from edbench_differential.fuzz.lanes import make_lanes
from edbench_differential.fuzz.schedule import Shard
from edbench_differential.fuzz.steered_lanes import steered_lanes
from edbench_differential.oracle.judge import rules_as_toml
from edbench_harness.base.files import write_atomically
from edbench_harness.base.progress import Progress
from edbench_harness.results.storage import require_writable
from edbench_harness.results.verdicts import Verdict, fuzz_verdict
from edbench_harness.session import Cause, Selection, Session
from edbench_reports.render.junit import fuzz_junit
from edbench_reports.views.fuzzing import fuzz_document


@click.command("fuzz")
@options.selection
@options.rules
@click.option(
    "--seconds",
    type=options.NumberRange(0, 10**7, min_open=True),
    default=60,
    metavar="N",
    help="How long to fuzz, not counting the builds. Every kind of case runs once even so.  "
    "[default: 60]",
)
@click.option(
    "--cycles",
    type=click.IntRange(1),
    metavar="N",
    help="Run exactly this many cycles of the generators, in place of a time.",
)
@click.option("--seed", type=int, metavar="N", help="[default: a random one, which is printed]")
@click.option(
    "--shard", default="1/1", metavar="I/N", help="Run one of N parts of the seed's cases."
)
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="[default: every core]")
@click.option("--sanitize/--no-sanitize", default=True, help="Also run a build with ASan.")
@click.option(
    "--steer/--no-steer", default=True, help="Also choose digests, to put patterns in the limbs."
)
@click.option("--findings", type=Path, default="findings", metavar="DIR", show_default=True)
@options.junit
@options.save
@options.table_format
def command(
    selection: Selection,
    seconds: float,
    cycles: int | None,
    seed: int | None,
    shard: str,
    jobs: int | None,
    sanitize: bool,
    steer: bool,
    findings: Path,
    junit: Path | None,
    save: Path | None,
    format_: str,
) -> int:
    """Craft inputs that one rule or byte decides, and hold each implementation to the model."""
    seed = secrets.randbelow(10**9) if seed is None else seed
    settings = Settings(seed, findings, seconds, cycles, Shard.parse(shard), jobs)
    require_writable(findings / "finding.json")

    def work(session: Session, progress: Progress) -> Outcome:
        lanes = make_lanes(session, selection, sanitize, progress)
        lanes += steered_lanes(lanes, progress) if steer else []
        totals = fuzz(lanes, settings, progress)
        session.results.interrupted = totals.interrupted
        summaries = [(entry.shown, entry.fuzz) for entry in session.results.entries if entry.fuzz]
        remarks = []
        for name, summary in summaries:
            if summary.rules_inferred:
                rules = rules_as_toml(summary.rules)
                remarks.append(f"{name} declares no rules, and was held to: {rules}")
            if not summary.calls:
                session.fall_short(Cause.NO_TIME, f"{name}, which took none of the calls")
        if totals.cases:
            rate = totals.cases / totals.seconds / totals.jobs
            remarks.append(
                f"Seed {seed}: {totals.cases:,} cases in {totals.seconds:.0f} s, "
                f"{rate:,.0f} a second on each of {totals.jobs} cores."
            )
        verdicts = [fuzz_verdict(s.entry) for s in session.subjects if not session.excuses(s)]
        return Outcome(
            ran=totals.cases > 0,
            found=Verdict.FAIL in verdicts,
            document=partial(fuzz_document, session.results),
            remarks=remarks,
            exports=[partial(write_atomically, junit, fuzz_junit(session))] if junit else [],
        )

    return run(selection, work, save, format_)
