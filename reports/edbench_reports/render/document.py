"""What a command prints: tables for people, and the same facts as tidy records for programs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from edbench_reports.render.brief import brief_notes
from edbench_reports.render.table import Record, Table, to_csv, to_json, to_markdown
from edbench_reports.render.terminal import to_terminal

FORMATS = ("table", "markdown", "csv", "json")


@dataclass(frozen=True)
class Document:
    tables: Sequence[Table]
    columns: Sequence[str]
    records: Sequence[Record]

    def in_brief(self) -> "Document":
        """For a terminal: without provenance, long footnotes, or a table in a second unit."""
        tables = [replace(t, notes=[*brief_notes(t)]) for t in self.tables if not t.is_detail]
        return replace(self, tables=tables)

    def render(self, format_: str, width: int | None = None) -> str:
        if format_ == "csv":
            return to_csv(self.columns, self.records)
        if format_ == "json":
            return to_json(self.records)
        if format_ == "markdown":
            return "\n".join(map(to_markdown, self.tables))
        return "\n".join(to_terminal(table, width) for table in self.tables)


def listing(title: str, columns: Sequence[str], records: Sequence[Record]) -> Document:
    """A document whose one table is just its records."""
    rows: list[Sequence[str]] = [[str(record[key]) for key in columns] for record in records]
    return Document([Table(title, columns, rows, text_columns=len(columns))], columns, records)
