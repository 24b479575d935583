"""What the words and marks in a table's cells mean, for the page to say beside each table."""

from edbench_harness.spec.acceptance import NAMED_RULES, Rules
from edbench_reports import notes
from edbench_reports.render.table import Table
from edbench_reports.views.cells.doubts import MARKS, MEANINGS

_MARKS = {
    "▲": "Times as fast as the base.",
    "▽": "Times as slow as the base.",
    "≈": "The difference is within the noise.",
    notes.DEVIATION_MARK: notes.MILD_DEVIATION.removeprefix(f"{notes.DEVIATION_MARK} "),
    notes.MALLEABLE_MARK: notes.MALLEABLE.removeprefix(f"{notes.MALLEABLE_MARK} "),
    notes.INFERRED_MARK: "It declares no acceptance rules, so they were inferred.",
    notes.UNSAFE_MARK: "Its manifest warns against using it.",
    **{mark: MEANINGS[doubt] for doubt, mark in MARKS.items()},
}


def _rules_in_words(rules: Rules) -> str:
    kinds = {
        "a non-canonical key": rules.noncanonical_a,
        "a non-canonical R": rules.noncanonical_r,
        "a key of small order": rules.small_order_a,
        "an R of small order": rules.small_order_r,
    }
    accepted = ", ".join(kind for kind, verdict in kinds.items() if verdict == "accept")
    doubtful = f"accepts {accepted}" if accepted else "rejects non-canonical and small-order points"
    return f"Needs S below {rules.s_below}, uses the {rules.equation} equation, and {doubtful}."


_WORDS = {
    "rules": {name: _rules_in_words(rules) for name, rules in NAMED_RULES.items()}
    | {"its own": "It follows no named set of rules. `edbench rules` shows them."},
    "leaks": {
        "clean": "No branch or address depended on the secret key.",
        "LEAKS": "A branch, an address or an instruction's time depends on the secret key.",
        "partly checked": "Some of its operations or back ends have no verdict.",
        "not checked": "`edbench leak` has no verdict on this build.",
    },
    "vectors": {
        "pass (quick)": "It passed the short check that comes before any measurement.",
        "pass (full)": "It passed `edbench check`, with all the published vectors.",
    },
}


def _word_in(column: str, cell: str) -> dict[str, str]:
    word = cell.rstrip(f" {notes.DEVIATION_MARK}{notes.MALLEABLE_MARK}")
    return {word: _WORDS[column][word]} if word in _WORDS.get(column, ()) else {}


def explained(cell: str, column: str) -> str:
    """For the cell's tooltip."""
    marks = {mark: meaning for mark, meaning in _MARKS.items() if mark in cell}
    return " ".join(f"{term}: {text}" for term, text in (_word_in(column, cell) | marks).items())


def terms_in(table: Table) -> dict[str, str]:
    """The words that appear in it. Its footnotes already explain its marks."""
    return {
        f"{column}: {word}": meaning
        for index, column in enumerate(table.columns)
        for row in table.rows
        for word, meaning in _word_in(column, row[index]).items()
    }
