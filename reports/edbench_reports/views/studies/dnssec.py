"""The DNSSEC study's tables: rates or counts, and each Ed25519's speed-up over P-256."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from statistics import fmean, stdev
from typing import NamedTuple

from edbench_harness.results import Entry, Host, Results
from edbench_harness.spec.studies.dnssec import (
    BULK_OP,
    BULK_SIZE,
    IMPLEMENTATIONS,
    KEPT_ROWS,
    OPS,
    P256,
)
from edbench_reports import notes
from edbench_reports.render.document import Document
from edbench_reports.render.table import Record, Table, Topic
from edbench_reports.selection import Filter
from edbench_reports.views.cells.ratios import ratio_text
from edbench_reports.views.papers import papers

COLUMNS = (
    *("arch", "impl", "op", "keys", "unit", "mean", "deviation", "runs", "speedup_over_p256"),
    *("public_key_bytes", "signature_bytes", "host", "created"),
)
_CELLS = [(op, keys) for op in OPS for keys in ("cold", "cached")]
_BULK_CELLS = [(BULK_OP, keys) for keys in ("cold", "cached")]
_KEYS = Topic.LEGEND.note(
    "Cold: each call starts from another key's bytes. Cached: one key, with whatever the library "
    "can derive from it made once. libsodium can keep nothing, so its cached cells repeat its cold "
    "ones. The input is the 74 bytes that RFC 8080's example signs.",
    "Cold: another key's bytes for each call. Cached: one key, made ready once.",
)


class _Figure(NamedTuple):
    mean: float
    deviation: float
    runs: int
    counted: bool

    @property
    def relative_error(self) -> float:
        return self.deviation / self.mean / math.sqrt(self.runs) if self.runs > 1 else math.inf


def is_study(results: Results) -> bool:
    return any(entry.impl in KEPT_ROWS.values() for entry in results.entries)


def _figure(entries: Sequence[Entry], impl: str, op: str, keys: str) -> _Figure | None:
    name = KEPT_ROWS.get(impl, impl) if keys == "cached" else impl
    for series in (s for e in entries if e.impl == name for s in e.series if s.op == op):
        counted = series.unit == "instructions"
        values = [r.cost if counted else 1e9 / r.cost for r in series.readings]
        return _Figure(fmean(values), stdev(values) if len(values) > 1 else 0, len(values), counted)
    return None


def _speedup(own: _Figure, p256: _Figure) -> float:
    return p256.mean / own.mean if own.counted else own.mean / p256.mean


def _speedup_cell(own: _Figure | None, p256: _Figure | None) -> str:
    if own is None or p256 is None:
        return "not run"
    ratio = _speedup(own, p256)
    # Three standard errors, which is past Student's 95% point from four runs on.
    noise = 3 * math.hypot(own.relative_error, p256.relative_error)
    within_noise = not own.counted and abs(math.log(ratio)) <= noise
    return ratio_text(ratio, within_noise)


def _published(arch: str, impl: str, ops: Sequence[str]) -> list[str]:
    table = next((each for each in papers().tables if each.key == f"dnssec/{arch}"), None)
    if table is None or impl not in table.figures:
        return ["not in it"] * len(ops)
    return [ratio_text(table.speedup(impl, op) / table.speedup("P-256", op), False) for op in ops]


def _p256(entries: Sequence[Entry], op: str, keys: str) -> _Figure | None:
    """It has no bulk call, and would sign one record at a time."""
    return _figure(entries, P256, "sign" if op == BULK_OP else op, keys)


def _bulk_table(title: str, what: str, entries: Sequence[Entry]) -> Iterator[Table]:
    table = Table(
        f"{title}: signing {BULK_SIZE} records at once",
        ["implementation", "keys", what, "speed-up over one at a time", "over P-256"],
        text_columns=2,
    )
    for impl, (op, keys) in product(IMPLEMENTATIONS, _BULK_CELLS):
        if own := _figure(entries, impl, op, keys):
            bases = _figure(entries, impl, "sign", keys), _p256(entries, op, keys)
            speedups = (_speedup_cell(own, base) for base in bases)
            table.rows.append([impl, keys, f"{own.mean:,.0f} ±{own.deviation:,.0f}", *speedups])
    if table.rows:
        table.notes = [Topic.LEGEND.note("For each signature. The others have no such call.")]
        yield table


def _tables(results: Results, host: Host, arch: str, entries: Sequence[Entry]) -> list[Table]:
    title = f"DNSSEC, {notes.place(host, arch, entries)}"
    counted = any(entry.emulated for entry in entries)
    ops = [op for op in OPS if any(s.op == op for entry in entries for s in entry.series)]
    shown = [cell for cell in _CELLS if cell[0] in ops]
    headings = [f"{op}, {keys}" for op, keys in shown]
    rates = Table(
        f"{title}: {'instructions for one operation' if counted else 'operations a second'}",
        ["implementation", *headings, "key bytes", "signature bytes"],
        has_figures=True,
    )
    matrix = Table(
        f"{title}: Ed25519's speed-up over OpenSSL's P-256{', in instructions' if counted else ''}",
        ["implementation", *headings, *(f"{op}, paper" for op in ops)],
    )
    p256 = [_figure(entries, P256, *cell) for cell in shown]
    present = {entry.impl for entry in entries}
    for impl in (name for name in (*IMPLEMENTATIONS, P256) if name in present):
        figures = [_figure(entries, impl, *cell) for cell in shown]
        cells = (f"{f.mean:,.0f} ±{f.deviation:,.0f}" if f else "not run" for f in figures)
        rates.rows.append([impl, *cells, "64" if impl == P256 else "32", "64"])
        if impl != P256:
            matrix.rows.append(
                [impl, *map(_speedup_cell, figures, p256), *_published(arch, impl, ops)]
            )
    runs = max((len(s.readings) for entry in entries for s in entry.series), default=0)
    what = "inputs; counts are not time" if counted else "runs on one core"
    rates.notes = [
        Topic.METHOD.note(f"Mean and standard deviation over {runs} {what}."),
        _KEYS,
        *notes.absence_notes(entries),
        notes.machine_note(host, results),
        *notes.build_notes([entry for entry in entries if entry.impl in IMPLEMENTATIONS]),
    ]
    legend = "▲ times as fast as P-256, ▽ times as slow."
    matrix.notes = [Topic.LEGEND.note(legend if counted else f"{legend} ≈ is within the noise.")]
    matrix.notes += [
        Topic.CITATION.note(f"Paper: {each.citation}; {each.machine}; in time.")
        for each in papers().tables
        if each.key == f"dnssec/{arch}"
    ]
    what = "instructions" if counted else "a second"
    return [rates, matrix, *_bulk_table(title, what, entries)]


def dnssec_document(results: Results, wanted: Filter | None = None) -> Document:
    """P-256 is the base of every ratio, so no filter removes it."""
    if wanted:
        names = [*wanted.impl, P256] if wanted.impl else []
        names += [KEPT_ROWS[name] for name in names if name in KEPT_ROWS]
        results = replace(wanted, impl=names).narrowed(results)
    tables: list[Table] = []
    records: list[Record] = []
    for host, arch, entries in notes.by_machine(results):
        tables += _tables(results, host, arch, entries)
        for impl in (*IMPLEMENTATIONS, P256):
            for op, keys in (*_CELLS, *_BULK_CELLS):
                if own := _figure(entries, impl, op, keys):
                    p256 = _p256(entries, op, keys)
                    values = (
                        *(arch, impl, op, keys, "instructions" if own.counted else "per_second"),
                        *(round(own.mean, 1), round(own.deviation, 1), own.runs),
                        round(_speedup(own, p256), 3) if p256 else None,
                        *(64 if impl == P256 else 32, 64, host.name),
                        results.created.isoformat(timespec="seconds"),
                    )
                    records.append(dict(zip(COLUMNS, values, strict=True)))
    return Document(tables, COLUMNS, records)
