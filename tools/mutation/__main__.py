"""The command behind `make mutants`."""

import os
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

import click

from edbench_harness.base.errors import EdbenchError
from mutation import table, trials
from mutation.building import Peer
from mutation.equivalence import why_equivalent
from mutation.mutants import FILES, Mutant, mutants_of
from mutation.table import MISSED, Row

_PUBLISHED = Path("docs/results/mutants.csv")
_SECONDS, _SEED = 60, 1


class Bench(NamedTuple):
    """What the mutants of one peer are tried on."""

    peer: Peer
    wycheproof: trials.Script
    calls: int
    wanted: tuple[str, ...]
    random: Sequence[trials.Script] = ()  # slow to make, so only if a mutant is owed them

    def owed(self, row: Row) -> list[str]:
        """An equivalent mutant gets only the cheap trials, as a check on the argument."""
        if row.random == "killed":
            return []
        wanted = [t for t in self.wanted if t != "unsteered" or not row.equivalent]
        empty = [trial for trial in wanted if not getattr(row, trial)]
        return empty if row.survived(self.calls_for(row)) else ["random", *empty]

    def calls_for(self, row: Row) -> int:
        return min(self.calls, 10 * trials.CALLS_IN_A_SCRIPT) if row.equivalent else self.calls

    def measure(self, mutant: Mutant, row: Row) -> Row:
        row = replace(row)
        with tempfile.TemporaryDirectory(prefix="edbench-mutant-") as scratch:
            runner = self.peer.build(mutant, Path(scratch, "mutant"))
            if not row.random and mutant.file.endswith((".c", ".h")):
                unchanged = self.peer.build(self.peer.unchanged(mutant), Path(scratch, "same"))
                if self.peer.same_code(runner, unchanged):
                    row.equivalent = "same machine code"
            while owed := self.owed(row):
                self._try(owed[0], runner, row)
        return row

    def _try(self, trial: str, runner: Path, row: Row) -> None:
        if trial == "random":
            done = int(row.calls or 0) // trials.CALLS_IN_A_SCRIPT
            row.random = "killed" if self.random[done].is_failed_by(runner) else MISSED
            row.calls = str((done + 1) * trials.CALLS_IN_A_SCRIPT)
        elif trial == "wycheproof":
            row.wycheproof = "killed" if self.wycheproof.is_failed_by(runner) else MISSED
        else:
            seconds = _SECONDS / 12 if row.equivalent else _SECONDS
            kill = trials.fuzz(runner.parent, seconds, _SEED, steer=trial == "steered")
            setattr(row, trial, f"{kill.seconds:.1f}" if kill else MISSED)
            if trial == "steered":
                row.finding = kill.sentence.partition(". ")[0] if kill else ""


def _run(
    names: tuple[str, ...], wanted: tuple[str, ...], again: bool, calls: int, path: Path
) -> list[Row]:
    stored = table.load(path) if path.exists() else {}
    peers = {name: Peer(name) for name in FILES}
    mutants = {m.name: m for name, peer in peers.items() for m in mutants_of(name, peer.source)}
    rows = {name: stored.get(name) or Row(name, m.what) for name, m in mutants.items()}
    for peer_name, peer in peers.items():
        chosen = [
            mutant
            for name, mutant in mutants.items()
            if mutant.peer == peer_name and any(fnmatch(name, each) for each in names)
        ]
        if not chosen:
            continue
        with tempfile.TemporaryDirectory(prefix="edbench-mutants-") as scratch:
            folder = Path(scratch)
            correct = peer.build(peer.unchanged(chosen[0]), folder / "correct")
            bench = Bench(peer, trials.wycheproof_script(correct, folder), calls, wanted)
            for mutant in chosen:
                row = rows[mutant.name]
                if row.equivalent != "same machine code":
                    row.equivalent = why_equivalent(mutant)
                for trial in wanted if again else ():
                    setattr(row, trial, "")
            if any("random" in bench.owed(rows[mutant.name]) for mutant in chosen):
                bench = bench._replace(random=list(trials.random_scripts(correct, folder, calls)))
            pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
            owing = (m for m in chosen if bench.owed(rows[m.name]))
            try:
                for done in as_completed(
                    [pool.submit(bench.measure, m, rows[m.name]) for m in owing]
                ):
                    row = rows[done.result().mutant] = done.result()
                    table.save(path, rows.values())
                    if row.random == MISSED:
                        click.echo(f"{row.mutant}: {row.equivalent or row.steered}", err=True)
            finally:
                pool.shutdown(cancel_futures=True)
    table.save(path, rows.values())
    return list(rows.values())


@click.command()
@click.argument("names", nargs=-1)
@click.option("--trial", "wanted", type=click.Choice(table.TRIALS), multiple=True, help="Only it.")
@click.option("--again", is_flag=True, help="Repeat the trials that the table already has.")
@click.option("--calls", type=click.IntRange(1), default=table.CALLS, help="Random calls.")
@click.option("--table", "path", type=click.Path(path_type=Path), default=_PUBLISHED)
def main(
    names: tuple[str, ...], wanted: tuple[str, ...], again: bool, calls: int, path: Path
) -> None:
    """Fill the table's empty cells, for the mutants that match NAMES, such as 'ref10/sc_*'."""
    try:
        rows = _run(names or ("*",), wanted or table.TRIALS, again, calls, path)
    except EdbenchError as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(2)
    click.echo("\n".join(table.summary(rows, calls)))
    refuted = [row.mutant for row in rows if row.equivalent and row.is_killed]
    if refuted:
        raise click.ClickException(f"said to be equivalent, but killed: {', '.join(refuted)}")


if __name__ == "__main__":
    main()
