"""A table as people read it, and its plain-text forms. Cells are always text, never markup."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from edbench_harness.base.tagged import Tagged
from edbench_harness.base.text import plain_text, without_controls

Value = str | int | float | None
Record = Mapping[str, Value]

_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
# Compiler flags start with "-", but a formula needs brackets, "|" or "!" to do any harm.
_FORMULA = re.compile(r"\s*[=+@]|[\t\r]|\s*-(?![\w=,.+/: -]*\Z)")


class Topic(Enum):
    """What a footnote is about."""

    ANSWER = auto()
    METHOD = auto()
    LEGEND = auto()
    CAVEAT = auto()
    BUSY = auto()
    ABSENCE = auto()
    EXCLUSION = auto()  # of what cannot exist on the target, which is no warning
    FINDING = auto()
    WITNESS = auto()
    DEVIATION = auto()
    SAFETY = auto()
    MACHINE = auto()
    COMPILER = auto()
    HASH = auto()
    SOURCE = auto()
    BACKEND = auto()
    CITATION = auto()

    def note(self, text: str, short: str | None = None) -> "Note":
        """`short` stands for it on a terminal. By default that is its first sentence."""
        made = Note(self, text)
        made.short = re.split(r"(?<=\.) ", text, maxsplit=1)[0] if short is None else short
        return made

    def notes(self, texts: Iterable[str]) -> list["Note"]:
        """Each once. One that only adds sentences to another comes after it, with just those."""
        distinct = [text for text in dict.fromkeys(texts) if text]
        pieces = []
        for text in distinct:
            opening = next((each for each in distinct if text.startswith(f"{each} ")), "")
            pieces += [opening, text.removeprefix(opening).lstrip()]
        return [self.note(piece) for piece in dict.fromkeys(pieces) if piece]


class Note(Tagged[Topic]):
    short: str = ""


@dataclass
class Table:
    title: str
    columns: Sequence[str]
    rows: list[Sequence[str]] = field(default_factory=list)
    text_columns: int = 1  # these come first; the rest hold figures
    notes: list[Note] = field(default_factory=list)
    has_figures: bool = False  # and not verdicts; a terminal then gets its notes in brief
    is_detail: bool = False  # another table has the same calls in a better unit
    group_starts: list[int] = field(default_factory=list)  # rows that a rule sets apart


def one_line(text: str) -> str:
    """Without line breaks, or characters that would command a terminal."""
    return plain_text(text)


def _markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def to_markdown(table: Table) -> str:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(_markdown_text, cells))} |"

    rule = [":--" if i < table.text_columns else "--:" for i in range(len(table.columns))]
    lines = [f"### {_markdown_text(table.title)}", ""]
    if table.rows:
        lines += [line(table.columns), line(rule), *map(line, table.rows), ""]
    lines += [f"- {_markdown_text(note)}" for note in table.notes]
    return "\n".join(lines).rstrip() + "\n"


def spreadsheet_text(value: Value) -> Value:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _inert(value: Value) -> Value:
    return without_controls(value) if isinstance(value, str) else value


def to_csv(columns: Sequence[str], records: Sequence[Record]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(
        [spreadsheet_text(_inert(record[key])) for key in columns] for record in records
    )
    return text.getvalue()


def to_json(records: Sequence[Record]) -> str:
    inert = [{key: _inert(value) for key, value in record.items()} for record in records]
    return json.dumps(inert, indent=1, allow_nan=False) + "\n"
