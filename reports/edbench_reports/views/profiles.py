"""Joins what several runs know of each build: its size, its speed and its verdicts."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from edbench_harness.results import (
    COUNTED_UNITS,
    DISTRIBUTION_BUILD,
    BuildInfo,
    Entry,
    Results,
    Series,
    Size,
)
from edbench_harness.results.statistics import (
    Doubt,
    doubt,
    median_interval,
    quartiles,
    round_values,
)
from edbench_harness.results.verdicts import (
    LeakVerdict,
    Verdict,
    is_safe,
    joint_check_verdict,
    joint_leak_verdict,
    verifies,
)
from edbench_harness.spec.acceptance import NAMED_RULES
from edbench_harness.spec.workloads import DEFAULT_MESSAGE_BYTES
from edbench_reports import notes
from edbench_reports.render.table import Note
from edbench_reports.views.cells.units import UNITS
from edbench_reports.views.speed import caveat_notes

OPS = ("keygen", "sign", "verify")

_LEAK_WORDS = {
    LeakVerdict.CLEAN: "clean",
    LeakVerdict.PARTLY_CHECKED: "partly checked",
    LeakVerdict.NOT_CHECKED: "not checked",
    LeakVerdict.DIVIDES_SECRETS: "divides secrets",
    LeakVerdict.LEAKS: "LEAKS",
    LeakVerdict.NO_SECRET: "no secret",
}
_CHECK_DOUBTS = {Verdict.FAIL: "it fails the check", Verdict.NOT_RUN: "this build was not checked"}
_LEAK_DOUBTS = {
    LeakVerdict.PARTLY_CHECKED: "`leak` checked only a part of it",
    LeakVerdict.NOT_CHECKED: "`leak` has no verdict on this build",
    LeakVerdict.DIVIDES_SECRETS: "it divides secrets",
    LeakVerdict.LEAKS: "it leaks",
}


def vectors_words(entries: Sequence[Entry]) -> str:
    full = any(entry.check and entry.check.depth == "full" for entry in entries)
    return {
        Verdict.PASS: "pass (full)" if full else "pass (quick)",
        Verdict.FAIL: "FAIL",
        Verdict.NOT_RUN: "not checked",
    }[joint_check_verdict(entries)]


@dataclass(frozen=True)
class Budget:
    flash: int | None = None
    stack: int | None = None
    safe: bool = False
    verify_only: bool = False


@dataclass(eq=False)
class Profile:
    """All that the runs know of one build of an implementation on one machine."""

    impl: str
    entries: list[Entry] = field(default_factory=list)  # oldest first
    size: Size | None = None
    size_flags: str = ""
    costs: dict[str, Series] = field(default_factory=dict)
    speed_flags: str = ""
    doubts: dict[str, Doubt] = field(default_factory=dict)  # of those timed, but not in `costs`
    version: str = ""  # if that tells it from a namesake
    distinction: str = ""  # what tells it from the implementation's other builds
    verify_only: bool = False  # it is judged as a verifier

    @property
    def label(self) -> str:
        return f"{self.shown} {self.distinction}".strip()

    @property
    def shown(self) -> str:
        return f"{self.impl.partition('#')[0]} {self.version}" if self.version else self.impl

    @property
    def build(self) -> BuildInfo | None:
        return self.entries[-1].build if self.entries else None

    def cost(self, op: str) -> float | None:
        return quartiles(self.costs[op]).median if op in self.costs else None

    def intervals(self) -> Iterator[tuple[str, float, float]]:
        """For each operation, the range that its true cost is likely to be in."""
        for op, series in self.costs.items():
            cost, low, high = median_interval(round_values(series))
            yield (op, cost, cost) if series.unit in COUNTED_UNITS else (op, low, min(high, 1e300))

    @property
    def unsafe(self) -> bool:
        return any(entry.unsafe for entry in self.entries)

    @property
    def wrong(self) -> bool:
        """Whether it gave a wrong result, so that its figures mean nothing."""
        return any(entry.status == "failed" for entry in self.entries)

    @property
    def deviates(self) -> bool:
        passed = joint_check_verdict(self.entries) is Verdict.PASS
        return passed and any(entry.check and entry.check.deviations for entry in self.entries)

    @property
    def leaks(self) -> str:
        return _LEAK_WORDS[joint_leak_verdict(self.entries)]

    @property
    def vectors(self) -> str:
        return " ".join([vectors_words(self.entries), *notes.deviation_marks(self.entries)])

    @property
    def rules(self) -> str:
        known = [entry.check.rules for entry in self.entries if entry.check and entry.check.rules]
        if not known:
            return "unknown"
        return next((name for name, rules in NAMED_RULES.items() if rules == known[-1]), "its own")

    @property
    def safe(self) -> bool:
        return is_safe(self.entries, self.verify_only)

    def safety_doubts(self) -> list[str]:
        """Why it is not known to be safe."""
        checked, leaks = joint_check_verdict(self.entries), joint_leak_verdict(self.entries)
        found = [
            _CHECK_DOUBTS.get(checked, ""),
            "" if self.verify_only else _LEAK_DOUBTS.get(leaks, ""),
        ]
        if checked is Verdict.FAIL and not self.wrong:
            found[0] += ", as it accepts S >= L without declaring it"
        found.append("it cannot verify" if self.verify_only and not verifies(self.entries) else "")
        found.append("its manifest warns against it" if self.unsafe else "")
        return list(filter(None, found))

    def size_doubts(self, budget: Budget) -> list[str]:
        """Why it is not known to fit. What was not measured is not assumed to."""
        if self.size is None:
            unlimited = budget.flash is None and budget.stack is None
            return [] if unlimited else ["this build was not sized"]
        needs = (
            ("flash", self.size.flash_bytes, budget.flash),
            ("stack", self.size.peak_stack_bytes, budget.stack),
        )
        return [
            f"it needs {used:,} bytes of {what}"
            for what, used, limit in needs
            if limit is not None and used > limit
        ]

    def fits(self, budget: Budget) -> bool:
        return not self.size_doubts(budget) and (self.safe or not budget.safe)


@dataclass
class View:
    arch: str
    host: str
    title: str
    unit: str
    profiles: list[Profile]
    everyone: list[Profile]  # also those with nothing for the table, such as only batch timings
    caveats: list[Note]
    op: str  # what the rows are sorted by


def _is_headline(series: Series, unit: str) -> bool:
    usual = series.op == "keygen" or series.message_bytes == DEFAULT_MESSAGE_BYTES
    return series.op in OPS and series.unit == unit and series.cache == "warm" and usual


def _fill(profile: Profile, unit: str, ops: str) -> None:
    sound = [entry for entry in profile.entries if entry.status == "ok"]
    for entry in sound:
        for size in (size for size in entry.sizes if size.ops == ops):
            profile.size, profile.size_flags = size, notes.short_build(entry)
    for entry in sound if not profile.wrong else ():
        for series in (series for series in entry.series if _is_headline(series, unit)):
            profile.speed_flags = notes.short_build(entry)
            if found := doubt(series, entry.series):
                profile.doubts[series.op] = found
            else:
                profile.costs[series.op] = series
    profile.doubts = {op: found for op, found in profile.doubts.items() if op not in profile.costs}


def _build_key(entry: Entry) -> tuple[str, ...]:
    """A distribution's library is the same code, whatever flags its adapter got."""
    if entry.build is None:
        return (entry.impl,)
    packaged = entry.build.compiler == DISTRIBUTION_BUILD
    return entry.impl, entry.build.flags, entry.build.source if packaged else entry.build.identity


def _distinguish(profiles: Sequence[Profile]) -> None:
    """By version, and then the least that will do: the level, the compiler, or the identity too."""
    versions = {profile: profile.build.version for profile in profiles if profile.build}
    for profile, version in versions.items():
        name = profile.impl.partition("#")[0]
        others = {v for other, v in versions.items() if other.impl.partition("#")[0] == name}
        profile.version = version if len(others) > 1 else ""
    for name in {profile.shown for profile in profiles}:
        alike = [profile for profile in profiles if profile.shown == name]
        builds = [notes.short_build(profile.entries[-1]) for profile in alike]
        identities = [profile.build.identity[:6] if profile.build else "" for profile in alike]
        choices = (
            [""] * len(alike),
            [build.rpartition(" ")[2] for build in builds],
            builds,
            [f"{build} #{identity}" for build, identity in zip(builds, identities, strict=True)],
        )
        words = next((each for each in choices if len(set(each)) == len(alike)), choices[-1])
        for profile, word in zip(alike, words, strict=True):
            profile.distinction = word


def views(runs: Sequence[Results], budget: Budget) -> list[View]:
    groups: dict[tuple[str, str], dict[tuple[str, ...], Profile]] = defaultdict(dict)
    for run in sorted(runs, key=lambda run: run.created):
        for entry in run.entries:
            if entry.status in ("ok", "failed"):
                profiles = groups[entry.arch, entry.host]
                profiles.setdefault(_build_key(entry), Profile(entry.impl)).entries.append(entry)
    made = []
    op = "verify" if budget.verify_only else "sign"
    for (arch, host), by_build in groups.items():
        series = [s for p in by_build.values() for entry in p.entries for s in entry.series]
        unit = next((unit for unit in UNITS if any(s.unit == unit for s in series)), "")
        for profile in by_build.values():
            profile.verify_only = budget.verify_only
            _fill(profile, unit, "verify" if budget.verify_only else "all")
        shown = [p for p in by_build.values() if p.costs or p.doubts or p.size or p.wrong]
        _distinguish(
            [p for p in by_build.values() if p in shown or any(e.series for e in p.entries)]
        )
        shown.sort(key=lambda profile: (profile.cost(op) or math.inf, profile.label))
        emulated = unit in ("modelled_cycles", "instructions")
        title = f"{arch} under QEMU" if emulated else f"{arch} on {host}"
        caveats = caveat_notes([s for p in shown for s in p.costs.values()])
        if shown:
            made.append(View(arch, host, title, unit, shown, [*by_build.values()], caveats, op))
    return made
