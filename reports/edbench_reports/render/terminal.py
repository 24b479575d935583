"""Tables for a terminal."""

import io
import textwrap

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from edbench_reports.render.table import Table, Topic, one_line

_NOTE_WIDTH = 100


def to_terminal(table: Table, width: int | None = None) -> str:
    """With no `width`, rows are never wrapped, which suits a file or a pipe."""
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, column in enumerate(table.columns):
        is_text = index < table.text_columns
        grid.add_column(
            Text(one_line(column)), justify="left" if is_text else "right", overflow="fold"
        )
    for index, row in enumerate(table.rows, start=1):
        grid.add_row(*(Text(one_line(c)) for c in row), end_section=index in table.group_starts)
    drawn = io.StringIO()
    if table.rows:
        Console(file=drawn, width=width or 1000, color_system=None).print(grid)
    lines = [one_line(table.title), "", *drawn.getvalue().splitlines(), *[""] * bool(table.rows)]
    note_width = min(width or _NOTE_WIDTH, _NOTE_WIDTH) if width else 1 << 20
    for note in table.notes:
        if note.kind is Topic.WITNESS:  # whole, to be copied
            lines.append(f"  {one_line(note)}")
            continue
        lines += textwrap.wrap(
            one_line(note), note_width, subsequent_indent="  ", break_on_hyphens=False
        )
    return "\n".join(line.rstrip() for line in lines).rstrip() + "\n"
