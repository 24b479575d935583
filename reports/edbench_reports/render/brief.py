"""The few lines that follow a table on a terminal, in place of its footnotes."""

import textwrap
from collections.abc import Iterable, Sequence

from edbench_reports.render.table import Note, Table, Topic

WIDTH = 100
PROVENANCE = (
    *(Topic.MACHINE, Topic.COMPILER, Topic.HASH),
    *(Topic.SOURCE, Topic.BACKEND, Topic.CITATION),
)
_RESULTS = (Topic.ANSWER, Topic.FINDING, Topic.WITNESS)  # these are no footnotes, and stay whole
_LINES = (
    (Topic.METHOD,),
    (Topic.LEGEND,),
    (Topic.DEVIATION, Topic.BUSY),
    (Topic.ABSENCE, Topic.SAFETY, Topic.CAVEAT, Topic.EXCLUSION),
)


def _line(pieces: Iterable[str]) -> str:
    """What does not fit is counted, so that no warning vanishes without a word."""
    shown = list(dict.fromkeys(filter(None, pieces)))
    whole = " ".join(shown)
    if len(whole) <= WIDTH:
        return whole
    for kept in range(len(shown) - 1, 0, -1):
        line = f"{' '.join(shown[:kept])} ({len(shown) - kept} more: --verbose)"
        if len(line) <= WIDTH:
            return line
    more = f"{len(shown) - 1} more: " if shown[1:] else ""
    ending = f" ... ({more}--verbose)"
    return textwrap.shorten(shown[0], WIDTH - len(ending), placeholder="") + ending


def brief_notes(table: Table) -> Sequence[Note]:
    """Under figures, a line each for the unit, the ratios, the marks and the warnings. Under
    verdicts the notes say what was exercised, so only the provenance goes."""
    if not table.has_figures:
        return [note for note in table.notes if note.kind not in PROVENANCE]
    lines = [note for note in table.notes if note.kind in _RESULTS]
    for topics in _LINES:
        notes = (note for topic in topics for note in table.notes if note.kind is topic)
        if line := _line(note.short for note in notes):
            lines.append(topics[0].note(line))
    return lines
