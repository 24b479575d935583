"""From the places where traces part to a verdict, however the traces were taken."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from edbench_differential.leak import coverage
from edbench_differential.leak.coverage import Shape
from edbench_differential.leak.trace.symbols import Frame
from edbench_harness.base.errors import EdbenchError
from edbench_harness.results import LeakCheck, LeakSite
from edbench_harness.results.verdicts import DIVISIONS
from edbench_harness.session.subject import Subject

_MOST_SITES = 12  # of differences, for each operation
_PUBLIC_VALUES = (
    "The public key and signature differ with the secret, so code that depends only on them is "
    "reported too."
)
Locator = Callable[[Sequence[int], bool], dict[int, list[Frame]]]


class Place(NamedTuple):
    kind: Literal["branch", "address", "latency"]
    address: int
    text: str
    secret_operands: bool = False


def parting(kind: Literal["branch", "address"], address: int) -> Place:
    what = "the path" if kind == "branch" else "the address, or whether it is used,"
    return Place(kind, address, f"{what} depends on the secret")


def division(address: int, secret: bool | None, routine: str = "") -> Place:
    what = f"a call to the division routine {routine}" if routine else "a division"
    operands = {
        True: "with SECRET operands",
        False: "which was the same for every secret",
        None: "whose operands vary even for one secret",
    }
    return Place("latency", address, f"{what}, {operands[secret]}", bool(secret))


@dataclass
class Outcome:
    op: str
    shapes: Sequence[Shape]
    summary: str = ""  # empty if nothing leaks
    knows_divisions: bool = True
    places: list[Place] = field(default_factory=list)


def _site(op: str, place: Place, frames: Sequence[Frame]) -> LeakSite:
    inner, *outer = frames
    text = place.text + ("" if inner.line else f", at {place.address:#x}")
    text += "".join(f"; inlined into {f.function} ({Path(f.file).name}:{f.line})" for f in outer)
    return LeakSite(
        kind=place.kind,
        op=op,
        function=inner.function,
        file=inner.file,
        line=inner.line,
        text=text,
        secret_operands=place.secret_operands,
    )


def _sites(outcome: Outcome, located: dict[int, list[Frame]]) -> list[LeakSite]:
    """One for each line, but one for all the addresses of a function: a pointer has many uses."""
    distinct: dict[tuple[object, ...], LeakSite] = {}
    for place in sorted(outcome.places, key=lambda place: not place.secret_operands):
        frames = located[place.address]
        where = frames[0].function if place.kind == "address" else frames[0]
        distinct.setdefault((place.kind, where), _site(outcome.op, place, frames))
    latencies = [site for site in distinct.values() if site.kind == "latency"]
    differences = [site for site in distinct.values() if site.kind != "latency"]
    if differences:
        differences[0].text = f"first difference: {differences[0].text}"
    elif outcome.summary and not any(site.secret_operands for site in latencies):
        outcome.summary += " They part beyond the 128 MB of trace that is recorded."
    if len(differences) > _MOST_SITES:
        outcome.summary += f" The first {_MOST_SITES} of {len(differences)} places are listed."
    return differences[:_MOST_SITES] + latencies


def conclude(
    subject: Subject,
    offered: Sequence[Shape],
    outcomes: Sequence[Outcome],
    obstacles: Sequence[str],
    method: str,
    locate: Locator,
) -> LeakCheck:
    """A leak in one operation stands, whatever stopped another."""
    leaks = any(outcome.summary for outcome in outcomes)
    if not outcomes:
        raise EdbenchError(obstacles[0] if obstacles else coverage.NO_SECRET)
    addresses = [place.address for outcome in outcomes for place in outcome.places]
    # Only the adapter of a prebuilt library gains lines, which a division is not worth.
    located = locate(addresses, leaks or not subject.recipe.prebuilt)
    sites = [site for outcome in outcomes for site in _sites(outcome, located)]
    covered = [outcome.op for outcome in outcomes]
    if leaks:
        said = [*(each.summary for each in outcomes if each.summary), *obstacles, _PUBLIC_VALUES]
    else:
        tried = coverage.describe(shape for outcome in outcomes for shape in outcome.shapes)
        said = [f"{tried}: equal instructions and addresses, {method}.", *obstacles]
    unchecked = [op for op in coverage.by_op(offered) if op not in covered]
    if not all(outcome.knows_divisions for outcome in outcomes):
        said.append(
            f"Divisions are not checked: edbench cannot decode those of {subject.target.name}."
        )
        unchecked.append(DIVISIONS)
    return LeakCheck(
        check="trace",
        verdict="leaks" if leaks else "clean",
        detail=" ".join(said),
        sites=sites,
        covered=covered,
        unchecked=unchecked,
    )
