"""Size, speed and security in one table, with a row for each build."""

import math
from collections import defaultdict
from collections.abc import Sequence

from edbench_harness.results.statistics import (
    speedup,
)
from edbench_reports import notes
from edbench_reports.render.document import Document
from edbench_reports.render.table import Note, Record, Table, Topic
from edbench_reports.views.cells.doubts import MARKS, doubt_notes
from edbench_reports.views.cells.units import UNIT_MEANINGS
from edbench_reports.views.profiles import OPS, Budget, Profile, View, vectors_words
from edbench_reports.views.speed import RANGE_NOTE, in_thousands

COLUMNS = (
    *("arch", "impl", "host", "flash_bytes", "ram_bytes", "stack_bytes", "unit", *OPS),
    *("leaks", "vectors", "rules", "safe", "size_flags", "speed_flags", "backend", "build"),
    "why_not_safe",
)
_UNMEASURED = ("not sized", "not timed")
_SAFE_MEANS = Topic.SAFETY.note(
    "Safe: it passed the vectors, its manifest does not warn against it and, unless it only "
    "verifies, taint or trace found no leak. A row is one build, and has only that build's figures "
    "and verdicts.",
    "",
)


def fastest_safe(view: View, budget: Budget) -> str:
    fitting = [p for p in view.profiles if p.fits(budget) and p.safe and view.op in p.costs]
    if not fitting and any(p.fits(budget) and p.safe and p.costs for p in view.profiles):
        return (
            f"None of the safe ones has a figure for {view.op}; for verifiers, use --verify-only."
        )
    if not fitting:
        return "No implementation is known to be safe and to fit."
    best = fitting[0].costs[view.op]
    ratios = [(p.label, speedup(best, p.costs[view.op])) for p in fitting[1:]]
    tied = [name for name, ratio in ratios if ratio and ratio.within_noise and ratio.resolved]
    undecided = [name for name, ratio in ratios if ratio and not ratio.resolved]
    undecided += [
        p.label for p in view.profiles if p.fits(budget) and p.safe and view.op in p.doubts
    ]
    answer = f"The fastest safe one that fits, at {view.op}: {fitting[0].label}"
    answer += f", within the noise of {', '.join(tied)}." if tied else "."
    return answer + (f" Not resolved against {', '.join(undecided)}." if undecided else "")


def _build_cell(profile: Profile) -> str:
    if profile.build is None:
        return ""
    build = (
        profile.distinction
        if "#" in profile.distinction
        else notes.short_build(profile.entries[-1])
    )
    return ", ".join(filter(None, (build, profile.build.backend)))


def _milliseconds(profile: Profile, op: str, megahertz: float | None) -> float | None:
    cost = profile.cost(op)
    if cost and megahertz and profile.costs[op].unit.endswith("cycles"):
        return cost / megahertz / 1000
    return None


def _clock_note(view: View, megahertz: float) -> Note:
    if view.unit.endswith("cycles"):
        return Topic.CAVEAT.note(f"Milliseconds are those cycles at {megahertz:g} MHz.")
    return Topic.CAVEAT.note(f"There are no milliseconds, as {view.arch} has no figures in cycles.")


def _cost_cell(profile: Profile, op: str, megahertz: float | None) -> str:
    if time := _milliseconds(profile, op, megahertz):
        decimals = max(2 - math.floor(math.log10(time)), 0)
        return f"{in_thousands(profile.costs[op])}, {time:,.{decimals}f} ms"
    if profile.cost(op):
        return in_thousands(profile.costs[op])
    return MARKS[profile.doubts[op]] if op in profile.doubts else "not timed"


def _row(profile: Profile, ops: Sequence[str], megahertz: float | None) -> list[str]:
    size = profile.size
    figures = (size.flash_bytes, size.ram_bytes, size.peak_stack_bytes) if size else ()
    return [
        notes.flagged(profile.shown, profile.unsafe),
        *(_build_cell(profile), profile.leaks, profile.vectors, profile.rules),
        *([f"{figure:,}" for figure in figures] or ["not sized"] * 3),
        *(_cost_cell(profile, op, megahertz) for op in ops),
    ]


def _why_not(profile: Profile, budget: Budget) -> str:
    return "; ".join([*profile.size_doubts(budget), *profile.safety_doubts()])


def view_table(view: View, budget: Budget, megahertz: float | None = None) -> Table:
    kept = [profile for profile in view.profiles if profile.fits(budget)]
    what = "verification alone" if budget.verify_only else "all three operations"
    cost = f", and thousands of {view.unit.replace('_', ' ')}" if view.unit else ""
    timed = {op for profile in view.profiles for op in (*profile.costs, *profile.doubts)}
    ops = ("verify",) if budget.verify_only and timed == {"verify"} else OPS
    columns = (
        "implementation",
        "build",
        "leaks",
        "vectors",
        "rules",
        "flash",
        "RAM",
        "stack",
        *ops,
    )
    rows = [_row(profile, ops, megahertz) for profile in kept]
    filled = [i for i in range(len(columns)) if any(row[i] not in _UNMEASURED for row in rows)]
    table = Table(
        f"{view.title}: bytes for {what}{cost}",
        [columns[i] for i in filled],
        [[row[i] for i in filled] for row in rows],
        text_columns=5,
        has_figures=True,
    )
    table.notes = [Topic.ANSWER.note(fastest_safe(view, budget)), _SAFE_MEANS, *view.caveats]
    if view.unit:
        table.notes.append(Topic.METHOD.note(f"{UNIT_MEANINGS[view.unit]}."))
    table.notes += [_clock_note(view, megahertz)] if megahertz else []
    if any(s.model_range for p in kept for s in p.costs.values()):
        table.notes.append(RANGE_NOTE)
    table.notes += doubt_notes(found for p in kept for found in p.doubts.values())
    sized = {p.impl for p in view.profiles if p.size and not p.speed_flags}
    if any(p.impl in sized and p.speed_flags and not p.size for p in view.profiles):
        table.notes.append(
            Topic.CAVEAT.note(
                "Some builds were only sized, and others only timed. For whole rows, give `bench`, "
                "`size` and `leak` the same flags, such as `--cflags=-Os`."
            )
        )
    table.notes += notes.deviation_legend([entry for p in kept for entry in p.entries])
    alike = defaultdict(list)
    for profile in view.profiles:
        if reasons := _why_not(profile, budget):
            alike[profile in kept, reasons].append(profile.label)
    for (is_shown, reasons), labels in alike.items():
        heading = "Not known to be safe" if is_shown else "Left out"
        table.notes.append(
            Topic.ABSENCE.note(
                f"{heading}: {', '.join(labels)}: {reasons}.", f"{heading}: {', '.join(labels)}."
            )
        )
    return table


def _record(view: View, profile: Profile) -> Record:
    size = profile.size
    return {
        "arch": view.arch,
        "impl": profile.impl,
        "host": view.host,
        "flash_bytes": size.flash_bytes if size else None,
        "ram_bytes": size.ram_bytes if size else None,
        "stack_bytes": size.peak_stack_bytes if size else None,
        "unit": view.unit,
        **{op: (cost := profile.cost(op)) and round(cost, 1) for op in OPS},
        "leaks": profile.leaks.lower(),
        "vectors": vectors_words(profile.entries).lower(),
        "rules": profile.rules,
        "safe": int(profile.safe),
        "size_flags": profile.size_flags,
        "speed_flags": profile.speed_flags,
        "backend": profile.build.backend if profile.build else "",
        "build": profile.build.identity if profile.build else "",
        "why_not_safe": "; ".join(profile.safety_doubts()),
    }


def overview_document(
    shown: Sequence[View], budget: Budget, megahertz: float | None = None
) -> Document:
    times = {f"{op}_ms": op for op in OPS if megahertz}
    records = [
        dict(_record(view, p))
        | {
            key: (ms := _milliseconds(p, op, megahertz)) and round(ms, 4)
            for key, op in times.items()
        }
        for view in shown
        for p in view.profiles
        if p.fits(budget)
    ]
    tables = [view_table(view, budget, megahertz) for view in shown]
    return Document(tables, (*COLUMNS, *times), records)
