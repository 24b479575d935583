"""The marks and footnotes that say what a table's rows are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from edbench_harness.results import EVERY_IMPLEMENTATION, Entry, Host, Results
from edbench_harness.results.schema import LONGEST_WITNESS
from edbench_harness.results.verdicts import Verdict
from edbench_reports.render.table import Note, Topic

UNSAFE_MARK = "(unsafe)"
LEAK_MARK = "(leaks)"
DEVIATION_MARK = "†"
MALLEABLE_MARK = "§"
INFERRED_MARK = "‡"
VERDICT_WORDS = {Verdict.PASS: "pass", Verdict.FAIL: "FAIL", Verdict.NOT_RUN: "not run"}
INTERRUPTED = Topic.CAVEAT.note("The run was interrupted, so it has fewer rounds.")
MILD_DEVIATION = Topic.DEVIATION.note(
    f"{DEVIATION_MARK} Accepts some signatures that RFC 8032 rejects.",
    f"{DEVIATION_MARK} departs from RFC 8032.",
)
MALLEABLE = Topic.DEVIATION.note(
    f"{MALLEABLE_MARK} Accepts S >= L, so anyone can turn a valid signature into another.",
    f"{MALLEABLE_MARK} malleable (S >= L).",
)
_INFERRED = Topic.DEVIATION.note(
    f"{INFERRED_MARK} Declares no acceptance rules; they were inferred.",
    f"{INFERRED_MARK} rules inferred.",
)
_HASHES = {"own": "its own", "": "not recorded"}


def by_machine(results: Results) -> Iterator[tuple[Host, str, list[Entry]]]:
    """The entries that belong in one table: those of one host and architecture."""
    hosts = {host.name: host for host in results.hosts}
    groups = defaultdict(list)
    for entry in results.entries:
        groups[entry.host, entry.arch].append(entry)
    for (name, arch), entries in groups.items():
        yield hosts.get(name, Host(name=name)), arch, entries


def place(host: Host, arch: str, entries: Sequence[Entry]) -> str:
    if any(entry.emulated for entry in entries):
        return f"{arch} under QEMU"
    return f"{arch} on {host.name}" if arch else host.name


def _checks_with(entry: Entry, verdict: str) -> list[str]:
    return list(dict.fromkeys(each.check for each in entry.leaks if each.verdict == verdict))


def _leak_summary(entry: Entry) -> str:
    if leaking := _checks_with(entry, "leaks"):
        summary = f"leaks by {' and '.join(leaking)}"
        return f"{summary} (advisory)" if leaking == ["timing"] else summary
    partial = {each.check for each in entry.leaks if each.verdict == "not_run" or each.unchecked}
    clean = [f"{c} (in part)" if c in partial else c for c in _checks_with(entry, "clean")]
    return f"clean by {' and '.join(clean)}" if clean else "no verdict"


def mark_of(deviation_kind: str) -> str:
    return MALLEABLE_MARK if deviation_kind == "s-range" else DEVIATION_MARK


def deviation_marks(entries: Sequence[Entry]) -> list[str]:
    found = {mark_of(seen.kind) for e in entries if e.check for seen in e.check.deviations}
    return [mark for mark in (DEVIATION_MARK, MALLEABLE_MARK) if mark in found]


def deviation_legend(entries: Sequence[Entry]) -> list[Note]:
    legend = {DEVIATION_MARK: MILD_DEVIATION, MALLEABLE_MARK: MALLEABLE}
    return [legend[mark] for mark in deviation_marks(entries)]


def inference_legend(entries: Sequence[Entry]) -> list[Note]:
    return [_INFERRED] * any(entry.check.rules_inferred for entry in entries if entry.check)


def marked_name(entry: Entry) -> str:
    words = [entry.shown, *deviation_marks([entry])]
    if entry.check and entry.check.rules_inferred:
        words.append(INFERRED_MARK)
    if entry.unsafe:
        words.append(UNSAFE_MARK)
    if set(_checks_with(entry, "leaks")) - {"timing"}:
        words.append(LEAK_MARK)
    return " ".join(words)


def flagged(name: str, unsafe: object) -> str:
    return f"{name} {UNSAFE_MARK}" if unsafe else name


def short_build(entry: Entry) -> str:
    """Enough to tell the builds of a sweep apart."""
    return " ".join([entry.build.compiler, *entry.build.flags.split()[:1]]) if entry.build else ""


def grouped(pairs: Iterable[tuple[str, str]]) -> str:
    """From (name, value) pairs, each value once with its names."""
    names = defaultdict(list)
    for name, value in dict.fromkeys(pairs):
        names[value].append(name)
    if len(names) == 1:
        return next(iter(names))
    return "; ".join(f"{value} for {', '.join(group)}" for value, group in names.items())


def machine_note(host: Host, results: Results) -> Note:
    facts = [host.cpu, "virtual machine" if host.virtual else "", host.system]
    facts += [f"governor {host.governor}" if host.governor else ""]
    when = f"edbench {results.edbench}, {results.created:%Y-%m-%d}"
    return Topic.MACHINE.note(f"Machine: {', '.join(filter(None, facts)) or 'unknown'}. {when}.")


def build_notes(entries: Sequence[Entry]) -> list[Note]:
    builds = [(entry.shown, entry.build) for entry in entries if entry.build]
    if not builds:
        return []
    compilers = grouped((n, f"{b.compiler} {b.flags}".strip()) for n, b in builds)
    hashes = grouped((n, _HASHES.get(b.sha512, f"{b.sha512}'s")) for n, b in builds)
    sources = grouped((n, b.source if b.pinned else f"{b.source} (unpinned)") for n, b in builds)
    notes = [
        Topic.COMPILER.note(f"Compiler: {compilers}."),
        Topic.HASH.note(f"SHA-512: {hashes}."),
        Topic.SOURCE.note(f"Source: {sources}."),
    ]
    if backends := dict.fromkeys(f"{name} {b.backend}" for name, b in builds if b.backend):
        notes.append(Topic.BACKEND.note(f"Back end: {', '.join(backends)}."))
    return notes


def witness_notes(witness: Mapping[str, str]) -> list[Note]:
    """Lines that paste into most languages."""
    return [
        Topic.WITNESS.note(
            f'{name} = "{value}"'
            if len(value) <= LONGEST_WITNESS
            else f"{name} is too long to print; it starts with {value[:32]}"
        )
        for name, value in witness.items()
    ]


def warning_notes(host: Host) -> list[Note]:
    return [Topic.CAVEAT.note(f"Warning: {warning}") for warning in host.warnings]


def unsafe_notes(entries: Sequence[Entry]) -> list[Note]:
    return Topic.SAFETY.notes(f"Never ship {e.shown}: it {e.unsafe}." for e in entries if e.unsafe)


def mark_notes(entries: Sequence[Entry]) -> list[Note]:
    checks = [(entry.shown, entry.check) for entry in entries if entry.check]
    deviations = [
        f"{name} ({', '.join(sorted(kinds))})"
        for name, check in checks
        if (kinds := {s.kind for s in check.deviations if mark_of(s.kind) == DEVIATION_MARK})
    ]
    notes = unsafe_notes(entries)
    if deviations:
        notes.append(
            Topic.DEVIATION.note(
                f"{DEVIATION_MARK} Departs from RFC 8032, as `edbench check` shows: "
                f"{', '.join(dict.fromkeys(deviations))}.",
                MILD_DEVIATION.short,
            )
        )
    if MALLEABLE_MARK in deviation_marks(entries):
        notes.append(MALLEABLE)
    notes += inference_legend(entries)
    if any(entry.leaks for entry in entries):
        swept = len({entry.impl for entry in entries}) < len(entries)
        verdicts = ((_build_name(e) if swept else e.shown, _leak_summary(e)) for e in entries)
        notes.append(
            Topic.SAFETY.note(f"Side channels, as `edbench leak` found: {grouped(verdicts)}.", "")
        )
    return notes


def absence_notes(entries: Sequence[Entry]) -> list[Note]:
    heading = {"failed": "FAILED, not ranked", "skipped": "Not run", "not_applicable": "Left out"}
    absent, for_any_reason = defaultdict(list), defaultdict(list)
    for entry in entries:
        if entry.status != "ok":
            absent[heading[entry.status], entry.reason].append(_build_name(entry))
            for_any_reason[heading[entry.status]].append(_build_name(entry))
    brief = {kind: ", ".join(dict.fromkeys(names)) for kind, names in for_any_reason.items()}
    listed = ((kind, ", ".join(dict.fromkeys(names)), why) for (kind, why), names in absent.items())
    topics = {heading["not_applicable"]: Topic.EXCLUSION}
    return [  # a failure comes first, so that a brief line has room for it
        topics.get(kind, Topic.ABSENCE).note(f"{kind}: {names}: {why}", f"{kind}: {brief[kind]}.")
        for kind, names, why in sorted(listed, key=lambda each: each[0] != heading["failed"])
    ]


def _build_name(entry: Entry) -> str:
    if entry.impl == EVERY_IMPLEMENTATION:
        return "everything"
    return f"{entry.shown} ({short_build(entry)})" if entry.build else entry.shown
