"""Google Benchmark's JSON as a table of operations a second."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean, stdev

from pydantic import BaseModel, ValidationError

from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.records import describe_problems
from edbench_reports import notes
from edbench_reports.render.document import Document
from edbench_reports.render.table import Record, Table, Topic
from edbench_reports.selection import Filter

COLUMNS = (
    "impl",
    "op",
    "threads",
    "per_second",
    "deviation",
    "repetitions",
    "host",
    "build",
    "created",
)


class _Row(BaseModel):
    name: str
    run_name: str = ""
    aggregate_name: str = ""
    threads: int = 1
    repetitions: int = 1
    items_per_second: float | None = None
    label: str = ""


class _Context(BaseModel):
    host_name: str = "an unnamed host"
    date: str = ""
    num_cpus: int = 0
    library_build_type: str = ""


class _File(BaseModel):
    context: _Context
    benchmarks: list[_Row]


def is_google_benchmark(document: object) -> bool:
    return isinstance(document, dict) and {"context", "benchmarks"} <= document.keys()


def _record(context: _Context, rows: list[_Row]) -> Record:
    """From the repetitions or, if the file has only those, from their aggregates."""
    rates = [row.items_per_second or 0 for row in rows if not row.aggregate_name]
    given = {row.aggregate_name: row.items_per_second for row in rows}
    deviation = stdev(rates) if len(rates) > 1 else given.get("stddev")
    impl, _, rest = (rows[0].run_name or rows[0].name).partition("/")
    return {
        "impl": impl,
        "op": rest.partition("/")[0],
        "threads": rows[0].threads,
        "per_second": round(fmean(rates) if rates else given.get("mean") or 0, 1),
        "deviation": None if deviation is None else round(deviation, 1),
        "repetitions": len(rates) or rows[0].repetitions,
        "host": context.host_name,
        "build": rows[0].label,
        "created": context.date,
    }


def _cell(record: Record | None) -> str:
    if record is None:
        return "not run"
    spread = "" if record["deviation"] is None else f" ±{record['deviation']:,.0f}"
    return f"{record['per_second']:,.0f}{spread}"


def throughput_document(
    document: object, origin: Path | str, wanted: Filter | None = None
) -> Document:
    try:
        file = _File.model_validate(document)
    except ValidationError as error:
        raise EdbenchError(
            f"{origin}: damaged Google Benchmark file: {describe_problems(error)}"
        ) from error
    runs = defaultdict(list)
    for row in file.benchmarks:
        if row.items_per_second is not None:
            runs[row.run_name or row.name].append(row)
    if not runs:
        raise EdbenchError(f"{origin}: Google Benchmark gave no rate in items a second")
    records = [_record(file.context, rows) for rows in runs.values()]
    if wanted:  # such a file names no architecture, and has none of edbench's units
        records = [r for r in records if wanted.keeps(impl=r["impl"], op=r["op"], arch="", unit="")]
    found = {(r["impl"], r["op"], r["threads"]): r for r in records}
    builds = {str(r["impl"]): str(r["build"]) for r in records}
    columns = list(dict.fromkeys((r["op"], r["threads"]) for r in records))
    table = Table(
        f"Google Benchmark on {file.context.host_name}: operations a second",
        ["implementation", *(f"{op}, {n} thread{'' if n == 1 else 's'}" for op, n in columns)],
        has_figures=True,
    )
    for name, build in builds.items():
        marked = notes.flagged(name, build.endswith("; unsafe"))
        table.rows.append([marked, *(_cell(found.get((name, *column))) for column in columns)])
    table.notes = [
        Topic.METHOD.note(
            "Wall-clock rates of all threads together, with 59-byte messages. ± is the standard "
            "deviation over --benchmark_repetitions. Implementations run one after another, so use "
            "`edbench bench` for ratios.",
            "Wall-clock rates of all threads together. ± is the standard deviation.",
        ),
        Topic.MACHINE.note(f"Machine: {file.context.num_cpus} CPUs, {file.context.date}."),
        Topic.COMPILER.note(
            "Compiler: "
            f"{notes.grouped((n, b.removesuffix('; unsafe')) for n, b in builds.items())}."
        ),
    ]
    return Document([table], COLUMNS, records)
