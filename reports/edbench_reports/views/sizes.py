"""Flash, static RAM and peak stack as a table, and as tidy records."""

from collections.abc import Sequence

from edbench_harness.results import Entry, Host, Results, Size
from edbench_harness.results.schema import DISTRIBUTION_BUILD
from edbench_reports import notes
from edbench_reports.render.document import Document
from edbench_reports.render.table import Record, Table, Topic
from edbench_reports.views.columns import build_columns, origin_columns
from edbench_reports.views.sweep import name_cells, name_headings

COLUMNS = (
    *("arch", "impl", "ops", "flash_bytes", "ram_bytes", "stack_bytes"),
    *("host", "compiler", "flags", "backend"),
    *("code_bytes", "constant_bytes", "data_bytes"),
    *("keygen_stack_bytes", "sign_stack_bytes", "verify_stack_bytes"),
    *("imports", "sha512", "source", "unsafe", "created"),
)
_HEADINGS = ("flash", "RAM", "stack", "verify: flash", "RAM", "stack")
_ALLOCATORS = {"malloc", "calloc", "realloc", "aligned_alloc", "posix_memalign", "_Znwm", "_Znwj"}
_METHOD = Topic.METHOD.note(
    "The first three columns are for keygen, sign and verify together, and the rest for verify "
    "alone. Flash is the code, constants and initialised data that the calls reach, with SHA-512 "
    "and the compiler's helpers, and without the C library. RAM is static. Stack is the deepest "
    "write that was measured over fixed inputs, and not a proven bound.",
    "Flash is code and constants, RAM is static, and stack is the deepest write that was seen.",
)


def _sized(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.status == "ok" and entry.sizes]


def _cells(entry: Entry, ops: str) -> list[str]:
    size = next((size for size in entry.sizes if size.ops == ops), None)
    if size is None:
        return ["-"] * 3
    return [f"{figure:,}" for figure in (size.flash_bytes, size.ram_bytes, size.peak_stack_bytes)]


def _caveats(entries: Sequence[Entry]) -> list[str]:
    heap = [e.shown for e in entries if any(_ALLOCATORS & set(size.imports) for size in e.sizes)]
    prebuilt = [e.shown for e in entries if e.build and e.build.compiler == DISTRIBUTION_BUILD]
    partial = [
        e.shown for e in entries if any(len(s.stack_bytes) < 3 for s in e.sizes if s.ops == "all")
    ]
    caveats = {
        "Lacks one of the three calls, and is sized for those that it has": partial,
        "Can also allocate from the heap, which is not measured": heap,
        "The distribution's static library, which was not built for size and links in whole "
        "files": prebuilt,
    }
    return [f"{text}: {', '.join(dict.fromkeys(who))}." for text, who in caveats.items() if who]


def _table(results: Results, host: Host, arch: str, entries: Sequence[Entry]) -> Table:
    title = notes.place(host, arch, entries)
    sized = sorted(_sized(entries), key=lambda entry: (entry.sizes[0].flash_bytes, entry.impl))
    if not sized:
        return Table(f"{title}: nothing was measured", (), notes=notes.absence_notes(entries))
    swept = len({entry.impl for entry in sized}) < len(sized)
    labels = name_headings(swept)
    table = Table(
        f"{title}: bytes", [*labels, *_HEADINGS], text_columns=len(labels), has_figures=True
    )
    for entry in sized:
        names = name_cells(entry, swept)
        table.rows.append([*names, *_cells(entry, "all"), *_cells(entry, "verify")])
    table.notes = [
        _METHOD,
        *Topic.CAVEAT.notes(_caveats(sized)),
        *notes.absence_notes(entries),
        *notes.mark_notes(sized),
        notes.machine_note(host, results),
        *notes.build_notes(sized),
    ]
    return table


def _record(results: Results, entry: Entry, size: Size) -> Record:
    return {
        "arch": entry.arch,
        "impl": entry.impl,
        "ops": size.ops,
        "flash_bytes": size.flash_bytes,
        "ram_bytes": size.ram_bytes,
        "stack_bytes": size.peak_stack_bytes,
        **build_columns(entry),
        "code_bytes": size.code_bytes,
        "constant_bytes": size.constant_bytes,
        "data_bytes": size.data_bytes,
        **{f"{op}_stack_bytes": size.stack_bytes.get(op) for op in ("keygen", "sign", "verify")},
        "imports": " ".join(size.imports),
        **origin_columns(results, entry),
    }


def size_document(results: Results) -> Document:
    tables = [_table(results, *machine) for machine in notes.by_machine(results)]
    records = [
        _record(results, entry, size) for entry in _sized(results.entries) for size in entry.sizes
    ]
    return Document(tables, COLUMNS, records)
