"""The builds that a campaign runs, and the standard that each is held to."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from edbench_differential.fuzz.steps import Standard, Step
from edbench_differential.oracle import curve, model
from edbench_differential.oracle.edge_cases import edge_cases
from edbench_differential.oracle.inference import infer_rules
from edbench_differential.oracle.judge import RFC_8032, declared_limit
from edbench_harness import catalog
from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.progress import Progress, WithoutWarnings
from edbench_harness.session import Selection, Session, prepare
from edbench_harness.session.session import Cause
from edbench_harness.session.subject import Subject
from edbench_harness.spec import protocol
from edbench_harness.spec.acceptance import Rules
from edbench_harness.spec.protocol import Status

# Not UBSan: well-tried code such as ref10 shifts negative numbers, and would always be a finding.
SANITIZER_FLAGS = "-O1 -g -fsanitize=address"
_STAND_INS = ("ours-fast", "libsodium", "ref10")


@dataclass(frozen=True)
class Lane:
    subject: Subject
    standard: Standard
    selection: Selection  # how it was built
    sanitized: bool = False
    steered_ops: frozenset[str] = frozenset()  # with any, it takes those steered calls alone
    backend: str | None = None  # if it was forced for this lane

    @property
    def is_plain(self) -> bool:
        return not self.sanitized and not self.steered_ops

    @property
    def impl_word(self) -> str:
        """What --impl takes to find it again, also in another checkout of the user's project."""
        impl = self.subject.implementation
        path = impl.executable or impl.folder
        if impl.is_built_in:
            return impl.name
        inside = path.is_relative_to(Path.cwd())
        return os.path.join(".", path.relative_to(Path.cwd())) if inside else str(path)

    def allows(self, step: Step) -> bool:
        """Whether the implementation promises anything for this call."""
        impl = self.subject.implementation
        if step.op in impl.manifest.absent_operations:
            return False
        if self.steered_ops:
            return step.op in self.steered_ops
        if not step.layout or step.layout.inside_output is None:
            return True
        if step.op != "sign":
            return impl.manifest.opens_in_place
        if impl.manifest.signs_in_place:
            return True
        # Signing a message in place is too common to leave untested for want of a line in api.h.
        return step.layout.inside_output == 1 and not impl.has_manifest


def _without_likely_faults(rules: Rules) -> Rules:
    """These have to be declared: malleability, a blocklist with most but not all of the eight
    points of small order, and refusing most but not all of their non-canonical encodings."""
    changes: dict[str, object] = {"s_below": "L"}
    points = {curve.encode(point).hex() for point in curve.torsion()}
    aliases = {each.hex() for point in curve.torsion() for each in curve.encodings(point)} - points
    for name, refused in (("a", rules.refused_a), ("r", rules.refused_r)):
        if len(points) / 2 < len(points & {*refused}) < len(points):
            changes |= {f"small_order_{name}": "reject", f"refused_{name}": ()}
        elif {*refused} < aliases and len(refused) > len(aliases) / 2:
            changes |= {f"noncanonical_{name}": "reject", f"refused_{name}": ()}
    return rules.model_copy(update=changes)


def standard_for(subject: Subject) -> Standard:
    manifest = subject.implementation.manifest
    rules = manifest.rules
    if rules is None:
        with subject.start() as runner:
            replies = runner.exchange([protocol.verify(case.item) for case in edge_cases()], 1)
        verdicts = [
            (model.analyse(case.item), reply.status == Status.OK)
            for case, reply in zip(edge_cases(), replies, strict=True)
            if reply.status in (Status.OK, Status.REJECT)
        ]
        rules = infer_rules(verdicts).rules if verdicts else RFC_8032
        rules = _without_likely_faults(rules)
    return Standard(rules, declared_limit(manifest), manifest.deterministic)


def make_lanes(
    session: Session, selection: Selection, sanitize: bool, progress: Progress
) -> list[Lane]:
    lanes = []
    for subject in session.subjects:
        toolchain = subject.toolchain
        built_by = replace(selection, cc=toolchain.cc, cflags=toolchain.cflags)
        try:
            lanes.append(Lane(subject, standard_for(subject), built_by))
        except EdbenchError as error:
            session.skip(subject.entry, error, progress)
            session.fall_short(Cause.NOT_RUN, subject.name)
    # AddressSanitizer needs a dynamic executable, and sees nothing inside a prebuilt library.
    native = {
        lane.subject.name: lane
        for lane in lanes
        if not lane.subject.site.static and not lane.subject.recipe.prebuilt
    }
    if sanitize and native:
        flags = f"{selection.cflags or ''} {SANITIZER_FLAGS}".strip()
        checked = replace(selection, archs=(), sweep=False, cflags=flags)
        sanitized = {
            subject.name: subject
            for subject in prepare(checked, WithoutWarnings(progress)).subjects
        }
        for name, lane in native.items():
            if name in sanitized:
                lanes.append(Lane(sanitized[name], lane.standard, checked, sanitized=True))
            else:
                progress.warn(
                    f"{name} does not run with {SANITIZER_FLAGS}, so it is fuzzed without"
                )
    return lanes


def choose_stand_in(lanes: list[Lane]) -> Subject:
    """A fast implementation to sign with. If possible, one that is not being fuzzed."""
    fuzzed = {lane.subject.implementation.folder for lane in lanes}
    reason = ""
    for name in sorted(_STAND_INS, key=lambda name: catalog.built_in()[name].folder in fuzzed):
        session = prepare(Selection(impls=(name,)))
        if session.subjects:
            return session.subjects[0]
        reason = reason or f"{name}: {session.results.entries[0].reason}"
    raise EdbenchError(f"no implementation could be built to make inputs with. {reason}")
