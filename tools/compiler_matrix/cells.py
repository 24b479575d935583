"""One cell of the matrix: every variant on one target, with one compiler and one set of flags."""

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from edbench_differential.check.run import run_checks
from edbench_differential.leak.run import check_leaks
from edbench_differential.leak.verdicts import Check
from edbench_harness import catalog
from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.progress import Progress
from edbench_harness.build.ninja_plan import Plan, build
from edbench_harness.build.recipe import Recipe
from edbench_harness.catalog.manifest import Implementation
from edbench_harness.results import Entry
from edbench_harness.results.verdicts import passes
from edbench_harness.session import Selection, prepare
from edbench_harness.session.subject import Subject
from edbench_harness.spec.targets import TARGETS
from edbench_harness.supercop.export import LIBRARY

PROBE_SECONDS = 300
# fiat-crypto's code needs long multiplications, as the library's manual warns.
_KNOWN_TO_LEAK = {("fiat", "cortex-m0plus"), ("fiat", "cortex-m3")}


@dataclass(frozen=True)
class Cell:
    tools: Path  # goes first on PATH
    cc: str
    flags: str
    arch: str
    impls: tuple[Implementation, ...]


@dataclass
class Outcome:
    """Of one build. It has passed if it has no faults."""

    impl: str
    compiler: str = ""
    faults: list[str] = field(default_factory=list)
    clean: list[str] = field(default_factory=list)  # leak checks, each with its back end
    stack_bytes: dict[str, int] = field(default_factory=dict)  # by call


def installable_variants() -> list[str]:
    return re.findall(r"^variant_(\S+) :=", (LIBRARY / "Makefile").read_text(), re.M)


def builds(variants: Sequence[str], arch: str) -> tuple[Implementation, ...]:
    """Each as `make install` builds it, so with no back end forced. The exception is adx, which the
    default variant signs with only on a CPU that lacks AVX2, and which Valgrind hides."""
    found = [
        catalog.built_in()[f"ours-{variant}"]
        for variant in variants
        if (variant, arch) not in _KNOWN_TO_LEAK
    ]
    forced = [
        impl.with_backend("adx") for impl in found if impl.name == "ours-fast" and arch == "x86_64"
    ]
    return (*(impl.with_keys({"backends": {}}) for impl in found), *forced)


class _ProbePlan(Plan):
    """Links the stack probe with the very objects that were checked."""

    @property
    def kind(self) -> str:
        return Plan.__name__

    def add(self, recipe: Recipe) -> list[str]:
        source = LIBRARY / "tools" / "stack_probe.c"
        main = self.compile(f"{recipe.slot}/probe", [source], recipe.cflags)
        self.compile_implementation(recipe)
        flags = []
        if (target := self.toolchain.target).bare_metal:
            places = f"-Wl,--defsym=flash={target.image.flash},--defsym=ram={target.image.ram}"
            flags = ["-nostartfiles", places, "-T", str(source.with_suffix(".ld"))]
        return [self.link(f"{recipe.slot}/stack_probe", [*main, f"{recipe.slot}/impl.a"], flags)]


def _probe(subject: Subject, program: Path, outcome: Outcome) -> None:
    try:
        said = subprocess.run(
            subject.site.install(program),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,  # where semihosting prints
            text=True,
            timeout=PROBE_SECONDS,
        ).stdout
    except subprocess.TimeoutExpired:
        said = ""
    rows = re.findall(r"^(\w+) (\d+)(.*)$", said, re.M)
    outcome.stack_bytes = {call: int(depth) for call, depth, _ in rows}
    if not said.endswith("\nclean\n"):
        faults = ", ".join(f"{call}{fault}" for call, _, fault in rows if fault)
        outcome.faults.append(f"stack probe: {faults or 'it did not finish'}")


def _judge(entry: Entry) -> Outcome:
    outcome = Outcome(entry.impl, entry.build.compiler if entry.build else "")
    if not passes(entry):
        outcome.faults.append(entry.reason or "it fails the quick check")
        return outcome
    for leak in entry.leaks:
        if leak.verdict == "clean":
            outcome.clean.append(f"{leak.check} of {leak.backend}")
        elif leak.verdict == "leaks":
            places = dict.fromkeys(f"{site.function}:{site.line}" for site in leak.sites)
            outcome.faults.append(f"{leak.check} finds a leak: {', '.join(places)}")
    if not (outcome.clean or outcome.faults):
        reasons = "; ".join(leak.detail for leak in entry.leaks)
        outcome.faults.append(f"not checked for leaks: {reasons}")
    return outcome


def _leak_checks(arch: str) -> list[Check]:
    """Valgrind runs the native build itself, so that needs no second build for QEMU."""
    return ["taint"] if TARGETS[arch].is_native else ["taint", "trace"]


def run(cell: Cell) -> list[Outcome]:
    """It changes the environment, so give it a process of its own."""
    os.environ["PATH"] = f"{cell.tools}{os.pathsep}{os.environ['PATH']}"
    selection = Selection(archs=(cell.arch,), cc=cell.cc, cflags=cell.flags, derived=cell.impls)
    with prepare(selection) as session:
        warnings = run_checks(session.subjects, "quick", Progress())
        check_leaks(session, selection, _leak_checks(cell.arch), Progress())
    outcomes = {entry.impl: _judge(entry) for entry in session.results.entries}
    if subjects := session.subjects:
        probes = build(_ProbePlan(subjects[0].toolchain), [s.recipe for s in subjects], Progress())
        for subject, built in zip(subjects, probes, strict=True):
            outcome = outcomes[subject.name]
            outcome.faults += warnings
            if isinstance(built, EdbenchError):
                outcome.faults.append(f"the stack probe {built}")
            else:
                _probe(subject, built[0], outcome)
    return list(outcomes.values())
