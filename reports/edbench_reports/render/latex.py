"""Tables as LaTeX for pdflatex: a whole document, or a fragment for a document of one's own."""

import unicodedata
from collections.abc import Sequence

from edbench_reports.render.brief import PROVENANCE
from edbench_reports.render.table import Table, one_line

_PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,landscape,margin=15mm]{geometry}
\usepackage{amssymb,booktabs,longtable}
\setlength{\parindent}{0pt}
\begin{document}
"""
# So that a fragment needs no package, and takes booktabs and amssymb where they are loaded.
_STAND_INS = {
    "toprule": "hline",
    "midrule": "hline",
    "bottomrule": "hline",
    "blacktriangle": "bigtriangleup",
    "triangledown": "bigtriangledown",
    "bigstar": "star",
}
_SMALLER_IF_WIDE = (
    r"\sbox0{\edbenchtable}\ifdim\wd0>\linewidth\scriptsize\setlength{\tabcolsep}{3pt}\fi"
    r"\edbenchtable"
)
_SPELLINGS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*-`'"},  # no option, star or ligature
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "▲": r"$\blacktriangle$",
    "▽": r"$\triangledown$",
    "≈": r"$\approx$",
    "±": r"$\pm$",
    "≥": r"$\geq$",
    "★": r"$\bigstar$",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    "§": r"\S{}",
}


def _spelled(character: str) -> str:
    if character in _SPELLINGS or character.isascii():
        return _SPELLINGS.get(character, character)
    base = unicodedata.normalize("NFD", character)[0]
    has_glyph = character <= "\xff" and base.isascii() and base.isalpha()
    return character if has_glyph else f"U+{ord(character):04X}"


def latex_text(text: str) -> str:
    return "".join(map(_spelled, one_line(text)))


def _line(cells: Sequence[str]) -> str:
    return " & ".join(map(latex_text, cells)) + r" \\"


def _alignment(table: Table) -> str:
    return "".join("l" if i < table.text_columns else "r" for i in range(len(table.columns)))


def _body(table: Table) -> list[str]:
    return [
        r"\midrule " * (index > 0 and index in table.group_starts) + _line(row)
        for index, row in enumerate(table.rows)
    ]


def _tabular(table: Table) -> list[str]:
    return [
        rf"\begin{{longtable}}[l]{{{_alignment(table)}}}",
        *(r"\toprule", _line(table.columns), r"\midrule", r"\endhead"),
        *_body(table),
        *(r"\bottomrule", r"\end{longtable}"),
    ]


def _sentence(note: str) -> str:
    """Notes share one paragraph, to leave a float's page room for the table."""
    return latex_text(note.removesuffix(".")) + "."


def to_fragment(tables: Sequence[Table]) -> str:
    """For \\input, in a float or outside one. The provenance stays in it, as comments."""
    lines = [r"\begingroup\footnotesize\setlength{\tabcolsep}{4pt}"]
    lines += [rf"\providecommand{{\{name}}}{{\{plain}}}" for name, plain in _STAND_INS.items()]
    for table in tables:
        lines.append(rf"{{\centering {latex_text(table.title)}\par\nobreak\smallskip")
        if table.rows:
            lines += [rf"\def\edbenchtable{{\begin{{tabular}}{{{_alignment(table)}}}", r"\toprule"]
            lines += [_line(table.columns), r"\midrule", *_body(table)]
            lines += [r"\bottomrule", r"\end{tabular}}", _SMALLER_IF_WIDE]
        lines.append(r"\par}\smallskip{\scriptsize\raggedright")
        lines += [
            f"% {latex_text(note)}" if note.kind in PROVENANCE else _sentence(note)
            for note in table.notes
        ]
        lines.append(r"\par}\medskip")
    return "\n".join([*lines, r"\endgroup", ""])


def to_latex(tables: Sequence[Table]) -> str:
    lines = [_PREAMBLE]
    for table in tables:
        lines.append(rf"\subsection*{{{latex_text(table.title)}}}")
        lines += _tabular(table) if table.rows else []
        lines += [rf"{{\footnotesize\raggedright {latex_text(note)}\par}}" for note in table.notes]
        lines.append("")
    return "\n".join([*lines, r"\end{document}", ""])
