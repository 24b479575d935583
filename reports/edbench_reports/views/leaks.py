"""Side-channel verdicts as a table, the places that leak, and tidy records."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import PurePath

from edbench_harness.results import Entry, Host, LeakCheck, LeakSite, Results
from edbench_harness.results.verdicts import DIVISIONS
from edbench_reports import notes
from edbench_reports.render.document import Document
from edbench_reports.render.table import Note, Record, Table, Topic

COLUMNS = (
    *("arch", "impl", "check", "backend", "verdict", "declared"),
    *("op", "kind", "function", "file", "line", "text", "detail"),
    *("host", "compiler", "flags", "unsafe", "created"),
    *("covered", "unchecked", "secret_operands"),
)
_NO_SECRET = "no call of it takes a secret, so it has none to leak"
_NARROW = Topic.CAVEAT.note(
    "A clean verdict that lists no lengths is from an earlier edbench. It covers only key "
    "generation and plain signing, of messages up to 300 bytes."
)
_MEANINGS = {
    "taint": "taint: with the seed undefined, Valgrind reports secret branches and addresses.",
    "trace": "trace: under QEMU or single-stepped, many secrets must give the same instructions "
    "and addresses.",
    "timing": "timing: a t-test of one secret against random ones. It is advisory, and cannot "
    "show that code takes constant time.",
}
_MOST_SITES_SHOWN = 10


def _word(result: LeakCheck) -> str:
    if result.verdict == "leaks":
        return "leaks, as declared" if result.declared else "LEAKS"
    if result.verdict == "nothing_seen":
        return result.detail.partition(" (")[0] or "nothing seen"
    word = result.verdict.replace("_", " ")
    if set(result.unchecked) - {DIVISIONS}:
        word += f" in {', '.join(result.covered)} only"
    if DIVISIONS in result.unchecked:
        word += ", divisions not checked"
    divides = any(site.secret_operands for site in result.sites)
    return f"{word}, but DIVIDES SECRETS" if divides else word


def _cell(entry: Entry, check: str) -> str:
    backends = defaultdict(list)
    for result in entry.leaks:
        if result.check == check:
            backends[_word(result)].append(result.backend)
    parts = (
        f"{word} ({', '.join(sorted(filter(None, names)))})" if any(names) else word
        for word, names in backends.items()
    )
    return "; ".join(parts) or "-"


def _label(entry: Entry, swept: bool) -> str:
    return f"{entry.shown} {notes.short_build(entry)}" if swept else entry.shown


def _detail_notes(entries: Sequence[Entry], swept: bool) -> Iterator[Note]:
    """Whatever has the same to say shares a line."""
    who = defaultdict(list)
    for entry in entries:
        for result in entry.leaks:
            if result.detail and result.verdict != "nothing_seen":
                name = _label(entry, swept)
                if result.backend and result.verdict != "clean":
                    name += f" ({result.backend})"
                who[result.check, result.verdict, result.detail].append(name)
    for (check, verdict, detail), names in sorted(who.items()):
        listed = ", ".join(dict.fromkeys(names))
        yield Topic.SAFETY.note(
            f"{check}, {verdict.replace('_', ' ')}: {listed}: {detail.rstrip('.')}."
        )


def _verdict_table(results: Results, host: Host, arch: str, entries: Sequence[Entry]) -> Table:
    checked = [entry for entry in entries if entry.leaks]
    swept = len({entry.impl for entry in checked}) < len(checked)
    checks = [c for c in _MEANINGS if any(r.check == c for e in checked for r in e.leaks)]
    columns = ["implementation", *checks]
    title = f"{notes.place(host, arch, entries)}: leaks of secret keys"
    table = Table(title, columns, text_columns=len(columns))
    for entry in checked:
        name = notes.flagged(_label(entry, swept), entry.unsafe)
        table.rows.append([name, *(_cell(entry, check) for check in checks)])
    table.notes = [
        *Topic.METHOD.notes(_MEANINGS[check] for check in checks),
        *_detail_notes(checked, swept),
        *[_NARROW] * any(c.verdict == "clean" and not c.covered for e in checked for c in e.leaks),
        *Topic.SAFETY.notes(f"{e.shown}: {_NO_SECRET}." for e in entries if not e.takes_secrets),
        *notes.absence_notes(entries),
        *notes.unsafe_notes(checked),
        notes.machine_note(host, results),
        *notes.build_notes(checked),
    ]
    return table


def _place(site: LeakSite) -> str:
    return PurePath(site.file).name + (f":{site.line}" if site.line else "")


def _urgency(site: LeakSite) -> tuple[bool, bool]:
    return site.kind != "branch", site.kind == "latency" and not site.secret_operands


def _site_table(title: str, entries: Sequence[Entry]) -> Table:
    columns = ("implementation", "check", "kind", "function", "place", "in", "context")
    table = Table(f"{title}: places that leak, and divisions", columns, text_columns=len(columns))
    swept = len({entry.impl for entry in entries}) < len(entries)
    for entry, check in product(entries, _MEANINGS):
        alike = defaultdict(list)  # back ends share lines, under names of their own
        for site in (s for result in entry.leaks if result.check == check for s in result.sites):
            alike[site.kind, site.file, site.line or site.function].append(site)
        name = _label(entry, swept)
        branches_first = sorted(alike.values(), key=lambda sites: _urgency(sites[0]))
        for sites in branches_first[:_MOST_SITES_SHOWN]:
            site, ops = sites[0], ", ".join(dict.fromkeys(each.op for each in sites))
            table.rows.append([name, check, site.kind, site.function, _place(site), ops, site.text])
        if (more := len(alike) - _MOST_SITES_SHOWN) > 0:
            table.notes.append(
                Topic.FINDING.note(
                    f"{name} has {more} more by {check}; --format csv lists them all."
                )
            )
    return table


def _records(results: Results, entry: Entry) -> Iterator[Record]:
    """One for each site, or else for the verdict alone."""
    common: Record = {
        **dict.fromkeys(COLUMNS),
        "arch": entry.arch,
        "impl": entry.impl,
        "host": entry.host,
        "compiler": entry.build.compiler if entry.build else "",
        "flags": entry.build.flags if entry.build else "",
        "unsafe": entry.unsafe or "",
        "created": results.created.isoformat(timespec="seconds"),
    }
    if entry.status != "ok":
        verdict = "failed" if entry.status == "failed" else "not_run"
        yield {**common, "verdict": verdict, "detail": entry.reason}
    if not entry.takes_secrets:
        yield {**common, "verdict": "not_applicable", "detail": _NO_SECRET}
    for result in entry.leaks:
        facts = {**result.model_dump(exclude={"sites"}), "declared": int(result.declared)}
        facts |= {"covered": " ".join(result.covered), "unchecked": " ".join(result.unchecked)}
        sites = [s.model_dump() | {"secret_operands": int(s.secret_operands)} for s in result.sites]
        for site in sites or [{}]:
            yield {**common, **facts, **site}


def leak_document(results: Results) -> Document:
    tables = []
    for host, arch, entries in notes.by_machine(results):
        tables.append(_verdict_table(results, host, arch, entries))
        if (sites := _site_table(notes.place(host, arch, entries), entries)).rows:
            tables.append(sites)
    records = [record for entry in results.entries for record in _records(results, entry)]
    return Document(tables, COLUMNS, records)


def with_shared_verdicts(runs: Sequence[Results]) -> list[Results]:
    """Each run, with the verdicts that any of them reached for the very same builds."""

    def key(entry: Entry) -> object:
        return entry.host, entry.arch, entry.emulated, entry.build and entry.build.identity

    verdicts: dict[object, list[LeakCheck]] = defaultdict(list)
    for entry in (entry for other in runs for entry in other.entries if entry.build):
        verdicts[key(entry)] += entry.leaks

    def marked(run: Results) -> list[Entry]:
        return [e.model_copy(update={"leaks": verdicts.get(key(e), [])}) for e in run.entries]

    return [run.model_copy(update={"entries": marked(run)}) for run in runs]
