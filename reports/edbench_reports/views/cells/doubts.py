"""How tables show a timing that a shared machine left in doubt."""

from collections.abc import Iterable

from edbench_harness.results.statistics import RESOLUTION, Doubt
from edbench_reports.render.table import Note, Topic

DISTURBED_MARK = "busy"
DISTURBED_NOTE = "Too few calls had the core to themselves, so any figure is too high."
NOT_RESOLVED = "not resolved"
MARKS = {Doubt.BUSY: DISTURBED_MARK, Doubt.UNRESOLVED: "?"}
_IN_BRIEF = {Doubt.BUSY: "the core was shared", Doubt.UNRESOLVED: "too noisy"}
MEANINGS = {
    Doubt.BUSY: DISTURBED_NOTE,
    Doubt.UNRESOLVED: f"Not resolved: the figure is not known to within {RESOLUTION:.1%}, or "
    f"{2 * RESOLUTION:.0%} for a batch.",
}


def doubt_notes(doubts: Iterable[Doubt | None]) -> list[Note]:
    found = set(doubts)
    return [
        Topic.BUSY.note(
            f"{MARKS[each]}: {MEANINGS[each]} It gets no ratio. Measure for longer.",
            f"{MARKS[each]}: {_IN_BRIEF[each]}.",
        )
        for each in Doubt
        if each in found
    ]
