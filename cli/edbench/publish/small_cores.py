"""The parts of the reference run that are about the small cores, and their tables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from edbench.publish.files import data_file
from edbench_harness import results
from edbench_reports.render.table import Table, Topic
from edbench_reports.views.fastest import is_peer
from edbench_reports.views.profiles import Budget, Profile, View, views
from edbench_reports.views.speed import RANGE_NOTE, in_thousands

GROUP = "cores"
_EVERYWHERE = "ours-fast,ours-signed-comb,ours-tiny,donna,ref10,monocypher"
_MORE_PEERS = {
    "cortex-m0plus": "",
    "cortex-m3": ",wolfssl-asm",
    "cortex-m33": ",wolfssl-asm",
    "riscv32": "",
    "riscv64": "",
}
RUNS = {
    f"{GROUP}-{arch}": ("survey", f"--arch={arch}", f"--impl={_EVERYWHERE}{peers}")
    for arch, peers in _MORE_PEERS.items()
}
_OPS = ("sign", "verify")


def _fastest_peer(profiles: Sequence[Profile], op: str) -> Profile | None:
    peers = (each for each in profiles if is_peer(each.impl) and op in each.costs)
    return min(peers, key=lambda each: each.cost(op) or 0, default=None)


def _rows(profiles: Sequence[Profile]) -> Iterator[list[str]]:
    """For builds with the same flags."""
    rivals = {op: _fastest_peer(profiles, op) for op in _OPS}
    for each in profiles:
        if is_peer(each.impl) and each not in rivals.values():
            continue
        size = each.size
        cells = [f"{size.flash_bytes:,}", f"{size.peak_stack_bytes:,}"] if size else ["-", "-"]
        for op, rival in rivals.items():
            own, other = each.cost(op), rival.cost(op) if rival else None
            cells.append(in_thousands(each.costs[op]) if own else "-")
            cells.append(f"{own / other:.2f}" if own and other else "-")
        yield [each.impl, each.speed_flags, each.leaks, each.vectors.split()[0], *cells]


def _table(view: View) -> Table:
    by_flags = defaultdict(list)
    for profile in view.profiles:
        by_flags[profile.speed_flags].append(profile)
    peers = ", ".join(sorted({each.impl for each in view.profiles if is_peer(each.impl)}))
    has_ranges = any(s.model_range for each in view.profiles for s in each.costs.values())
    figures = ("flash", "stack", "sign", "share", "verify", "share")
    return Table(
        f"{view.arch}: bytes, and thousands of {view.unit.replace('_', ' ')}",
        ("implementation", "build", "leaks", "vectors", *figures),
        [row for _, profiles in sorted(by_flags.items()) for row in _rows(profiles)],
        text_columns=4,
        notes=[
            Topic.LEGEND.note(f"The peers were {peers}. Only the fastest are shown."),
            *view.caveats,
            *([RANGE_NOTE] if has_ranges else []),
        ],
    )


def tables(folder: Path) -> list[Table]:
    """Of the parts that have been measured."""
    paths = (path for part in RUNS if (path := data_file(folder, part)).exists())
    return [_table(view) for path in paths for view in views([results.load(path)], Budget())]
