"""Charts as SVG. The only module that needs matplotlib."""

import io
import itertools
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter
from matplotlib.transforms import Bbox

from edbench_harness.results.statistics import Quartiles, is_disturbed, quartiles
from edbench_harness.results.verdicts import LeakVerdict, joint_leak_verdict
from edbench_harness.spec.workloads import DEFAULT_MESSAGE_BYTES
from edbench_reports.render.table import one_line
from edbench_reports.views.profiles import Profile, View

_STYLE: dict[Any, object] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "edbench",  # the same input then gives the same file
    "text.parse_math": False,  # a $ in a name stays a $
    "font.family": "sans-serif",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e6e6e6",
    "axes.axisbelow": True,
}
# Marks differ in shape as well as colour, for print and for colour-blind readers.
_CLEAN = ("no leak found", "o", "#1f6fb2")
_LEAKY = ("leaks or is unsafe", "X", "#c8371d")
_UNCHECKED = ("leaks not ruled out", "s", "#8a8a8a")
_LABEL_OFFSETS = [(x, y) for y in (0, 9, -9, 18, -18, 27, -27, 36, -36, 45, -45) for x in (7, -7)]
_ABOVE_LABELS = 4
_FEWEST_POINTS = 3


class Chart(NamedTuple):
    name: str
    title: str
    svg: str


def pareto_front(points: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    """Those that no other point beats in one coordinate without losing in the other."""
    front: list[tuple[float, float]] = []
    for point in sorted(points):
        if not front or point[1] < front[-1][1]:
            front.append(point)
    return front


def _axes(x_label: str, y_label: str, x_base: int = 10) -> Axes:
    figure = Figure(figsize=(8.4, 6.4), layout="constrained")
    FigureCanvasAgg(figure)
    axes = figure.add_subplot(xlabel=x_label, ylabel=y_label, xscale="log", yscale="log")
    for axis, base in ((axes.xaxis, x_base), (axes.yaxis, 10)):
        axis.set_major_locator(
            LogLocator(base, subs=(1, 2, 5) if base == 10 else (1,), numticks=20)
        )
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
        axis.set_minor_formatter(NullFormatter())
    return axes


def _svg(axes: Axes) -> str:
    text = io.StringIO()
    assert isinstance(axes.figure, Figure)
    axes.figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


def _label_points(axes: Axes, points: dict[str, tuple[float, float]]) -> None:
    """Each label takes the first place beside its point that is still free."""
    assert isinstance(axes.figure, Figure)
    axes.figure.draw_without_rendering()
    frame = axes.get_window_extent()
    centres = (axes.transData.transform(point) for point in points.values())
    taken = [Bbox.from_bounds(x - 5, y - 5, 10, 10) for x, y in centres]
    for name, point in points.items():
        label = axes.annotate(
            one_line(name), point, (0, 0), textcoords="offset points", size=8.5, va="center"
        )
        label.set_in_layout(False)
        label.set_bbox({"facecolor": "white", "edgecolor": "none", "pad": 0.6})
        for offset in (*_LABEL_OFFSETS, _LABEL_OFFSETS[0]):
            label.set(position=offset, horizontalalignment="left" if offset[0] > 0 else "right")
            box = label.get_window_extent()
            if frame.x0 <= box.x0 and box.x1 <= frame.x1 and not box.count_overlaps(taken):
                break
        taken.append(box)
        if offset[1]:  # no longer level with its point, so a line says whose it is
            leader = {"arrowstyle": "-", "color": "#8a8a8a", "linewidth": 0.6, "shrinkA": 0}
            axes.annotate("", point, offset, textcoords="offset points", arrowprops=leader)


def _mark(profile: Profile) -> tuple[str, str, str]:
    verdict = joint_leak_verdict(profile.entries)
    if profile.unsafe or verdict is LeakVerdict.LEAKS:
        return _LEAKY
    return _CLEAN if verdict is LeakVerdict.CLEAN else _UNCHECKED


def _cost_label(view: View) -> str:
    return f"thousands of {view.unit.replace('_', ' ')}"


def _point_label(profile: Profile) -> str:
    """With the back end, where one word names it."""
    backend = profile.build.backend if profile.build else ""
    return f"{profile.label} ({backend})" if backend.isalnum() else profile.label


def _size_against_speed(view: View) -> Iterator[Chart]:
    placed = [
        (profile, (profile.size.flash_bytes / 1024, cost / 1000))
        for profile in view.profiles
        if profile.size and profile.size.flash_bytes and (cost := profile.cost(view.op))
    ]
    if len(placed) < 2:
        return
    axes = _axes("flash, KiB", f"{view.op}, {_cost_label(view)}", x_base=2)
    if front := pareto_front([point for p, point in placed if _mark(p) is not _LEAKY]):
        label = "Pareto front, without the leaky"
        axes.step(*zip(*front, strict=True), where="post", color="#9cc3e4", label=label)
    for mark in (_CLEAN, _LEAKY, _UNCHECKED):
        name, marker, colour = mark
        if points := [point for profile, point in placed if _mark(profile) is mark]:
            (marks,) = axes.plot(*zip(*points, strict=True), marker, color=colour, label=name)
            marks.set(markersize=7, zorder=_ABOVE_LABELS)
    ranges = [
        (point[0], span[0] / 1000, span[1] / 1000)
        for profile, point in placed
        if (span := profile.costs[view.op].model_range)
    ]
    if ranges:
        xs, lows, highs = zip(*ranges, strict=True)
        axes.vlines(xs, lows, highs, color="#333333", linewidth=1, zorder=3, label="model's range")
    axes.margins(0.12)
    assert isinstance(axes.figure, Figure)
    axes.figure.legend(loc="outside upper center", ncols=4, frameon=False, fontsize=8.5)
    _label_points(axes, {_point_label(profile): point for profile, point in placed})
    yield Chart("size-speed", f"{view.title}: size against speed", _svg(axes))


def _curves(view: View, op: str) -> dict[str, dict[int, Quartiles]]:
    """Cost by batch size for verify_batch, and otherwise by message length."""
    curves: dict[str, dict[int, Quartiles]] = defaultdict(dict)
    for profile in view.everyone:
        for entry in (entry for entry in profile.entries if entry.status == "ok"):
            for series in entry.series:
                by_batch = op == "verify_batch"
                wanted = (series.op, series.unit, series.cache) == (op, view.unit, "warm")
                usual = series.message_bytes == DEFAULT_MESSAGE_BYTES or not by_batch
                x = series.batch if by_batch else series.message_bytes
                if wanted and usual and x and not is_disturbed(series, entry.series):
                    curves[_point_label(profile)][x] = Quartiles(
                        *(q / 1000 for q in quartiles(series))
                    )
    return {name: points for name, points in curves.items() if len(points) >= _FEWEST_POINTS}


def _line_chart(view: View, op: str, x_label: str, title: str) -> Iterator[Chart]:
    if len(curves := _curves(view, op)) < 2:  # one line compares nothing
        return
    axes = _axes(x_label, f"{_cost_label(view)}, with quartiles", x_base=4)
    lines = []
    for points, marker in zip(curves.values(), itertools.cycle("os^Dv<>")):
        xs = sorted(points)
        lows, medians, highs = zip(*(points[x] for x in xs), strict=True)
        lines += axes.plot(xs, medians, marker=marker, markersize=4)
        axes.fill_between(xs, lows, highs, color=lines[-1].get_color(), alpha=0.15, linewidth=0)
    assert isinstance(axes.figure, Figure)
    names = list(map(one_line, curves))
    axes.figure.legend(lines, names, loc="outside right upper", frameon=False, fontsize=8.5)
    yield Chart(op.replace("_", "-"), f"{view.title}: {title}", _svg(axes))


def charts(view: View) -> list[Chart]:
    """Only those that the runs have the figures for."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the reader's browser supplies the font
        return [
            *_size_against_speed(view),
            *_line_chart(view, "sign", "message, bytes", "signing by message length"),
            *_line_chart(view, "verify", "message, bytes", "verification by message length"),
            *_line_chart(
                view, "verify_batch", "signatures in the batch", "cost of a signature by batch size"
            ),
        ]
