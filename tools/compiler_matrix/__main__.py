"""The command behind `make compiler-matrix`."""

import csv
import itertools
import multiprocessing
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from typing import TextIO

import click

from compiler_matrix import cells, suites
from edbench_harness.base import system_packages
from edbench_harness.base.errors import EdbenchError
from edbench_harness.spec.targets import TARGETS

FLAGS = {
    "O1": "-O1",
    "O2": "-O2",
    "O3": "-O3",
    "Os": "-Os",
    "lto": "-O2 -flto",
    "lto3": "-O3 -flto",
}
# Debian 12's ld for 32-bit Arm crashes on any bitcode that calls into another file.
_MORE_FLAGS = {("oldest", "clang", lto, "armv7l"): " -fuse-ld=lld" for lto in ("lto", "lto3")}
COLUMNS = ("compiler", "flags", "arch", "impl", "faults", "clean", "call", "stack_bytes")
_CELLS_AT_ONCE = 2  # each uses every core, but not all the time

Command = Callable[..., None]


def _axis(name: str, values: Iterable[str], *default: str) -> Callable[[Command], Command]:
    choices = tuple(values)
    return click.option(
        f"--{name}",
        type=click.Choice(choices),
        multiple=True,
        default=default or choices,
        show_default=True,
        help="Repeatable.",
    )


def _run(cell: cells.Cell) -> tuple[cells.Cell, list[cells.Outcome]]:
    return cell, cells.run(cell)


def _run_all(wanted: list[cells.Cell], details: TextIO | None) -> Counter[str]:
    tally = Counter(passed=0, failed=0)
    rows: list[tuple[object, ...]] = [COLUMNS]
    with multiprocessing.Pool(_CELLS_AT_ONCE, maxtasksperchild=1) as pool:
        for cell, outcomes in pool.imap_unordered(_run, wanted):
            compiler = next((each.compiler for each in outcomes if each.compiler), cell.cc)
            failed = [each for each in outcomes if each.faults]
            passed = len(outcomes) - len(failed)
            tally.update(passed=passed, failed=len(failed))
            click.echo(f"{compiler:14}{cell.flags:10} {cell.arch:15}{passed} of {len(outcomes)}")
            for each in failed:
                click.echo(f"    FAILED {each.impl}: {'; '.join(each.faults)}")
            for each in outcomes:
                build = compiler, cell.flags, cell.arch, each.impl
                verdicts = "; ".join(each.faults), "; ".join(each.clean)
                calls = each.stack_bytes.items() or [("", "")]
                rows += [(*build, *verdicts, *call) for call in calls]
            if details:
                csv.writer(details).writerows(rows)
                details.flush()
            rows = []
    return tally


@click.command()
@_axis("suite", suites.SUITES, "oldest", "newest")
@_axis("cc", ["gcc", "clang"])
@_axis("flags", FLAGS)
@_axis("arch", TARGETS)
@_axis("variant", cells.installable_variants())
@click.option("--csv", "details", type=click.File("w"), help="Write a row for each build and call.")
def main(
    suite: tuple[str, ...],
    cc: tuple[str, ...],
    flags: tuple[str, ...],
    arch: tuple[str, ...],
    variant: tuple[str, ...],
    details: TextIO | None,
) -> None:
    """Check edb25519 under the oldest and the newest compilers of Debian 12, 13 and sid."""
    targets = [TARGETS[name] for name in arch]
    cross = (name for t in targets if not t.is_native for name in t.cross_packages)
    emulators = (TARGETS[name].emulator_package for name in arch)
    if system_packages.ensure([*suites.SYSTEM_PACKAGES, "valgrind", *cross, *emulators]):
        sys.exit(2)
    try:
        tools = {
            name: suites.install(suites.SUITES[name], "clang" in cc, targets) for name in suite
        }
    except EdbenchError as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(2)
    wanted = []
    for level, name, compiler, target in itertools.product(flags, suite, cc, arch):
        cflags = FLAGS[level] + _MORE_FLAGS.get((name, compiler, level, target), "")
        if impls := cells.builds(variant, target):
            wanted.append(cells.Cell(tools[name], compiler, cflags, target, impls))
    tally = _run_all(wanted, details)
    click.echo(f"builds: {tally['passed']} passed, {tally['failed']} failed")
    sys.exit(1 if tally["failed"] else 0)


if __name__ == "__main__":
    main()
