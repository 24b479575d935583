"""How a ratio is written: a mark for its direction, and then a factor of at least 1."""

from collections.abc import Sequence

from edbench_harness.results import COUNTED_UNITS, Series
from edbench_reports.render.table import Note, Topic


def ratio_text(speedup: float, within_noise: bool) -> str:
    factor = max(speedup, 1 / speedup)
    marks = "≈" * within_noise + ("▲" if speedup >= 1 else "▽")
    return f"{marks}{factor:,.{1 if factor >= 9.995 else 2}f}"


def legend(base: str, shown: Sequence[Series], more: str = "") -> Note:
    if all(series.unit in COUNTED_UNITS for series in shown):
        marks = f"▲ times fewer than {base}, ▽ times more"
    else:
        marks = f"▲ times as fast as {base}, ▽ times as slow, ≈ within the noise (95%)"
    return Topic.LEGEND.note(
        f"{marks}. A dash: it has no such operation.{more}", f"{marks}, - no such call."
    )
