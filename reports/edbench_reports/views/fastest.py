"""ours-fast against the fastest peer, for each operation and within one run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from edbench_harness.results import COUNTED_UNITS, Entry, Host, Results, Series
from edbench_harness.results.statistics import (
    Doubt,
    Ratio,
    doubt,
    median_interval,
    quartiles,
    round_values,
    speedup,
)
from edbench_harness.spec.operations import (
    OPERATIONS,
    REFERENCE,
    STAND_IN_FOR_VERIFY,
    WITHOUT_MESSAGE,
)
from edbench_harness.spec.workloads import DEFAULT_MESSAGE_BYTES, Workload
from edbench_reports import notes
from edbench_reports.render.document import Document
from edbench_reports.render.table import Note, Record, Table, Topic
from edbench_reports.views.cells.doubts import MARKS, NOT_RESOLVED, doubt_notes
from edbench_reports.views.cells.ratios import ratio_text
from edbench_reports.views.cells.units import main_unit, unit_name
from edbench_reports.views.speed import caveat_notes, method_note

COLUMNS = (
    *("arch", "impl", "op", "message_bytes", "batch", "unit", "median", "host", "backend", "cache"),
    *("peer", "peer_op", "peer_median", "share", "share_low", "share_high"),
)
_LEGEND = Topic.LEGEND.note(
    "▲ times as fast as the fastest peer in the same run, ▽ times as slow, ≈ within the noise "
    "(95%). Costs are in brackets. Batches are per signature. For a batch or a prepared key, every "
    "peer's plain verify competes too.",
    "▲ times as fast as that peer, ▽ times as slow, ≈ within the noise (95%); cost in brackets.",
)


class _Figure(NamedTuple):
    entry: Entry
    series: Series

    @property
    def cost(self) -> float:
        return quartiles(self.series).median

    @property
    def doubt(self) -> Doubt | None:
        return doubt(self.series, self.entry.series)


class _Contest(NamedTuple):
    """One workload of one run."""

    ours: dict[str, _Figure]
    peers: list[_Figure]  # the fastest first
    run: Results
    host: Host
    entries: Sequence[Entry]
    held_to: str  # the back end that peers were forced to as ours was, if any

    def doubt(self, figure: _Figure) -> Doubt | None:
        """That of ours, or of a peer whose true figure might be the lowest."""
        rivals = (peer for peer in self.peers if peer.doubt and self._may_lead(peer))
        return figure.doubt or next((peer.doubt for peer in rivals), None)

    def share(self, figure: _Figure) -> Ratio | None:
        return None if self.doubt(figure) else speedup(self.peers[0].series, figure.series)

    def _may_lead(self, peer: _Figure) -> bool:
        if peer.doubt is Doubt.BUSY:
            return peer.cost < 2 * self.peers[0].cost  # sharing a core at worst halves the speed
        return median_interval(round_values(peer.series)).low <= self.peers[0].cost


def is_peer(name: str) -> bool:
    return not name.startswith("ours-")


def _workload(series: Series) -> Workload:
    return Workload(series.op, series.message_bytes, series.batch, series.cache)


def _forced_to(entry: Entry) -> str:
    return entry.impl.partition("@")[2]


def _cpu_flags(entry: Entry) -> set[str]:
    return set(entry.build.cpu_flags if entry.build else ())


def _held_alike(ours: Entry, peers: list[_Figure]) -> list[_Figure]:
    """An unforced peer stays, unless its forced build is there or it needs more of the CPU."""
    timed = {peer.entry.impl for peer in peers}
    return [
        peer
        for peer in peers
        if _forced_to(peer.entry) == _forced_to(ours)
        or (
            f"{peer.entry.impl}@{_forced_to(ours)}" not in timed
            and _cpu_flags(peer.entry) <= _cpu_flags(ours)
        )
    ]


def _contests(
    run: Results, host: Host, entries: Sequence[Entry]
) -> Iterator[tuple[str, Workload, _Contest]]:
    figures = defaultdict(list)
    shared = {_forced_to(entry) for entry in entries if is_peer(entry.impl) and entry.series}
    for entry in entries:
        for series in entry.series if entry.status == "ok" else ():
            if series.method == "rounds" and series.unit != "memory_accesses":
                figures[series.unit, _workload(series)].append(_Figure(entry, series))
    for (unit, work), found in figures.items():
        plain = Workload("verify", work.message_bytes, 1, work.cache)
        stand_ins = figures.get((unit, plain), []) if work.op in STAND_IN_FOR_VERIFY else []
        ranked = sorted([*found, *stand_ins], key=lambda figure: figure.cost)
        peers = [f for f in ranked if is_peer(f.entry.impl) and not f.entry.unsafe]
        classes: dict[str, dict[str, _Figure]] = defaultdict(dict)
        for figure in ranked:  # of a sweep, the best build, as for the peers
            if figure.entry.impl.partition("@")[0] == REFERENCE and figure.series.op == work.op:
                held_to = _forced_to(figure.entry) if _forced_to(figure.entry) in shared else ""
                classes[held_to].setdefault(figure.entry.impl, figure)
        for held_to, ours in classes.items():
            rivals = _held_alike(next(iter(ours.values())).entry, peers) if held_to else peers
            if rivals:
                yield unit, work, _Contest(ours, rivals, run, host, entries, held_to)


def _label(work: Workload) -> str:
    words = [work.op]
    if work.batch > 1:
        words.append(str(work.batch))
    if work.op not in WITHOUT_MESSAGE and work.message_bytes != DEFAULT_MESSAGE_BYTES:
        words.append(f"{work.message_bytes:,} B")
    return ", ".join(words)


def _cell(contest: _Contest, name: str) -> str:
    if (figure := contest.ours.get(name)) is None:
        return "-"
    share = contest.share(figure)
    if figure.doubt:
        return MARKS[figure.doubt]
    if share and share.resolved:
        shown = ratio_text(1 / share.value, share.within_noise)
    else:
        shown = MARKS[found] if (found := contest.doubt(figure)) else NOT_RESOLVED
    return f"{shown} ({figure.cost / 1000:,.1f})"


def _notes(contests: Sequence[_Contest]) -> list[Note]:
    figures = [f for each in contests for f in (*each.ours.values(), *each.peers)]
    named = [f.entry for each in contests for f in (*each.ours.values(), each.peers[0])]
    backends = dict.fromkeys(
        f"{e.impl} {e.build.backend}" for e in named if e.build and e.build.backend
    )
    peers = sorted({f.entry.impl for each in contests for f in each.peers})
    lines = [
        _LEGEND,
        Topic.LEGEND.note(
            f"Messages are {DEFAULT_MESSAGE_BYTES} bytes unless a row says otherwise.", ""
        ),
        Topic.LEGEND.note(f"Peers: {', '.join(peers)}.", ""),
        *([Topic.BACKEND.note(f"Back end: {', '.join(backends)}.")] if backends else []),
        method_note([figure.series for figure in figures]),
        *caveat_notes([figure.series for figure in figures]),
        *(note for each in contests for note in notes.absence_notes(each.entries)),
        *(notes.machine_note(each.host, each.run) for each in contests),
    ]
    if doubts := doubt_notes(c.doubt(figure) for c in contests for figure in c.ours.values()):
        lines += [*doubts, Topic.BUSY.note("A mark is that of ours, or of a peer that may lead.")]
    return list(dict.fromkeys(lines))


def _table(
    place: str, unit: str, cache: str, held_to: str, contests: dict[Workload, _Contest]
) -> Table:
    timed = {name for each in contests.values() for name in each.ours}
    chosen = (entry.impl for each in contests.values() for entry in each.entries)
    names = [name for name in dict.fromkeys(chosen) if name in timed]
    table = Table(
        f"{place}: against the fastest peer (thousands of {unit_name(unit)}), "
        f"{cache} caches{held_to and f', peers held to {held_to}'}",
        ["operation", "fastest peer", "its cost", *names],
        text_columns=2,
        has_figures=True,
        notes=_notes(list(contests.values())),
    )
    for work, contest in contests.items():
        peer = contest.peers[0]
        name = peer.entry.shown
        if peer.series.op != work.op:
            name += f" ({peer.series.op})"
        cells = (_cell(contest, each) for each in names)
        cost = MARKS[peer.doubt] if peer.doubt else f"{peer.cost / 1000:,.1f}"
        table.rows.append([_label(work), name, cost, *cells])
    return table


def _record(contest: _Contest, figure: _Figure) -> Record:
    entry, peer, share = figure.entry, contest.peers[0], contest.share(figure)
    share = share if share and share.resolved else None
    bounded = share if share and share.high < float("inf") else None
    return {
        "arch": entry.arch,
        "impl": entry.impl,
        **vars(_workload(figure.series)),
        "unit": figure.series.unit,
        "median": round(figure.cost, 1),
        "host": entry.host,
        "backend": entry.build.backend if entry.build else "",
        "peer": peer.entry.impl,
        "peer_op": peer.series.op,
        "peer_median": round(peer.cost, 1),
        "share": round(share.value, 4) if share else None,
        "share_low": round(bounded.low, 4) if bounded else None,
        "share_high": round(bounded.high, 4) if bounded else None,
    }


def _position(work: Workload) -> tuple[int, int, int]:
    ops = [*OPERATIONS, work.op]
    return max(work.message_bytes, DEFAULT_MESSAGE_BYTES), ops.index(work.op), work.batch


def fastest_document(runs: Sequence[Results]) -> Document:
    """A row never joins two runs. Where several have it, the newest gives it."""
    groups: dict[tuple[str, str, str, str], dict[Workload, _Contest]] = defaultdict(dict)
    for run in sorted(runs, key=lambda run: run.created):
        for host, arch, entries in notes.by_machine(run):
            for unit, work, contest in _contests(run, host, entries):
                place = notes.place(host, arch, entries)
                groups[place, unit, work.cache, contest.held_to][work] = contest
    tables: list[Table] = []
    records: list[Record] = []
    for key in sorted(groups, key=lambda key: (key[0], key[1], key[2] == "cold", key[3])):
        contests = {work: groups[key][work] for work in sorted(groups[key], key=_position)}
        tables.append(_table(*key, contests))
        if key[1] in COUNTED_UNITS:
            tables[-1].is_detail = key[1] != main_unit(k[1] for k in groups if k[0] == key[0])
        records += [_record(each, f) for each in contests.values() for f in each.ours.values()]
    return Document(tables, COLUMNS, records)
