"""The parts of the reference run that are about ARM and microcontrollers, and their tables."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from edbench.publish.files import data_file
from edbench_harness import results
from edbench_harness.results import Entry, Series
from edbench_harness.results.statistics import Doubt, doubt, speedup
from edbench_reports import notes
from edbench_reports.render.table import Table, Topic
from edbench_reports.report import Report
from edbench_reports.views.cells.doubts import MARKS, doubt_notes
from edbench_reports.views.cells.units import UNITS
from edbench_reports.views.overview import view_table
from edbench_reports.views.papers import papers
from edbench_reports.views.profiles import OPS, View
from edbench_reports.views.speed import RANGE_NOTE, in_thousands

GROUP = "arm"
SAFE, UNSAFE = "ours-no-precomp", "ours-overoptimized"
_PAPERS_LEVEL = "-O3"
_LEVELS = (_PAPERS_LEVEL, "-Os")
# The unsafe one comes with the default set: if it were named, its leak would fail the run.
_ON_THE_M4 = (
    "--arch=cortex-m4",
    "--impl=default,ours-signed-comb,ours-blinded-129,ours-tiny,wolfssl-asm",
)
_SHORTCUT = ("--arch=all", f"--impl={SAFE},{UNSAFE}")
_EACH_OP = tuple(f"--op={op}" for op in OPS)
_STUDIES = {
    "m4": {
        "bench": (*_ON_THE_M4, *_EACH_OP),
        "size": _ON_THE_M4,
        "leak": (*_ON_THE_M4, "--check=trace"),
    },
    "shortcut": {"bench": (*_SHORTCUT, "--op=sign"), "size": _SHORTCUT},
}
_PEERS = f"{GROUP}-peers"


def _part(study: str, command: str, level: str) -> str:
    return f"{GROUP}-{study}-{command}{level}"


RUNS = {
    **{
        _part(study, command, level): (command, *arguments, f"--cflags={level}")
        for study, commands in _STUDIES.items()
        for level in _LEVELS
        for command, arguments in commands.items()
    },
    _PEERS: (
        "bench",
        "--arch=armv7l,aarch64",
        "--emulate",
        "--impl=ours-fast,aws-lc,lib25519,wolfssl-asm,ref10,donna,monocypher,libsodium,openssl",
        *_EACH_OP,
        "--op=verify_batch",
        "--batch=64",
        "--op=x25519",
    ),
}


def _measured(folder: Path, study: str, level: str) -> list[Path]:
    paths = (data_file(folder, _part(study, command, level)) for command in _STUDIES[study])
    return [path for path in paths if path.exists()]


def _beside_the_paper(view: View) -> Table:
    """The paper used the same core, so its cycles can stand beside ours, as well as ratios."""
    paper = papers().table("cortex-m4")
    table = Table(
        f"{view.arch} at {_PAPERS_LEVEL}: thousands of cycles, beside the paper's",
        ["design", "figures", *paper.ops],
        text_columns=2,
        notes=[
            Topic.CITATION.note(f"Measured: {paper.citation}; {paper.machine}."),
            Topic.CAVEAT.note("Ours are designs of the same kind, and not the paper's code."),
            *view.caveats,
            RANGE_NOTE,
        ],
    )
    costs = {profile.impl: profile.costs for profile in view.profiles}
    for design, figures in paper.figures.items():
        blanks = ["-"] * (len(paper.ops) - len(figures))
        table.rows.append([design, "measured", *(f"{each:.0f}" for each in figures), *blanks])
        if own := costs.get(name := papers().counterparts[design]):
            cells = (in_thousands(own[op]) if op in own else "-" for op in paper.ops)
            table.rows.append([name, "modelled", *cells])
    return table


def _m4_tables(folder: Path) -> Iterator[Table]:
    """One for each optimisation level, so that every cell of a row is about the same build."""
    for level in _LEVELS:
        if paths := _measured(folder, "m4", level):
            report = Report(paths)
            for view in report.views:
                yield view_table(replace(view, title=f"{view.title}, at {level}"), report.budget)
                if level == _PAPERS_LEVEL and view.unit == "modelled_cycles":
                    yield _beside_the_paper(view)
                    shares = report.document("fastest").tables
                    yield from (table for table in shares if "modelled" in table.title)


def _flash_cell(safe: list[Entry], unsafe: list[Entry]) -> str:
    above, below = (
        next((size.flash_bytes for e in entries for size in e.sizes if size.ops == "all"), None)
        for entries in (safe, unsafe)
    )
    return f"{above / below:.2f} ({above:,} / {below:,})" if above and below else "-"


def _signing(entries: list[Entry]) -> Series | None:
    """In the best unit that there is."""
    for unit in UNITS:
        for entry in entries:
            for series in entry.series:
                if (series.op, series.unit) == ("sign", unit):
                    return series
    return None


def _signing_cells(safe: list[Entry], unsafe: list[Entry]) -> tuple[str, str, Doubt | None]:
    """The unit, the ratio, and what withheld the ratio."""
    above, below = _signing(safe), _signing(unsafe)
    if not above or not below or not (ratio := speedup(below, above)):
        return "-", "-", None
    found = doubt(above) or doubt(below)
    return above.unit.replace("_", " "), MARKS[found] if found else f"{ratio.value:.2f}", found


def _shortcut_tables(folder: Path) -> Iterator[Table]:
    builds: dict[tuple[str, str], dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for path in (path for level in _LEVELS for path in _measured(folder, "shortcut", level)):
        for entry in results.load(path).entries:
            if entry.status == "ok":
                builds[entry.arch, notes.short_build(entry)][entry.impl].append(entry)
    table = Table(
        f"{SAFE} over {UNSAFE}",
        ("target", "build", "unit of signing", "signing", "flash (bytes)"),
        text_columns=3,
        notes=[
            Topic.LEGEND.note(
                "Both have the row's compiler and flags. Above 1, the safe one costs more. Flash "
                "is for all three operations. Modelled cycles are not measured."
            )
        ],
    )
    doubts = []
    for key, by_name in sorted(builds.items()):
        pair = by_name[SAFE], by_name[UNSAFE]
        unit, ratio, withheld = _signing_cells(*pair)
        doubts.append(withheld)
        table.rows.append([*key, unit, ratio, _flash_cell(*pair)])
    table.notes += doubt_notes(doubts)
    if table.rows:
        yield table


def arm_tables(folder: Path) -> list[Table]:
    """Of the parts that have been measured."""
    peers = data_file(folder, _PEERS)
    shares = Report([peers]).document("fastest").tables if peers.exists() else ()
    return [*_m4_tables(folder), *shares, *_shortcut_tables(folder)]
