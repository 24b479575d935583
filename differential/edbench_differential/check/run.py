"""`edbench check`: run every suite on every implementation, and decide who passes."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from edbench_differential.check.batch import check_batches
from edbench_differential.check.examination import THREADS, AbandonedError, Examination, known_fault
from edbench_differential.check.optional import OPTIONAL_SUITES
from edbench_differential.check.plan import (
    Depth,
    Plan,
    UnrunSet,
    make_plan,
    plan_for_files,
    unrun_set,
)
from edbench_differential.check.single import (
    ask_verdicts,
    check_keygen,
    check_signing,
    check_suite,
    check_verification,
)
from edbench_differential.check.supercop import check_supercop
from edbench_differential.oracle.case import Case
from edbench_differential.oracle.edge_cases import edge_cases
from edbench_differential.oracle.inference import infer_rules
from edbench_differential.oracle.judge import (
    RFC_8032,
    doubts,
    explain,
    judge,
    no_rules_fit,
    rules_as_toml,
)
from edbench_differential.vectors.suites import Suite
from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.jobs import parallel_map
from edbench_harness.base.progress import Progress
from edbench_harness.results import CheckSummary, Observation
from edbench_harness.session.subject import Subject
from edbench_harness.sites.process import Runner, SiteLostError

_SECRET_REQUESTS = {"keygen", "sign", "sign_context", "x25519", "keygen_many", "sign_many"}
_MOST_DISPUTES_KEPT = 20


class _Candidate:
    """One implementation on its way through the suites."""

    def __init__(self, subject: Subject, plan: Plan, cancelled: threading.Event) -> None:
        self.subject = subject
        self.signatures: list[Case] = []  # its own, once the model has confirmed them
        self._plan = plan
        self._cancelled = cancelled
        self._manifest = subject.implementation.manifest
        self._summary = CheckSummary(depth=plan.depth, rules=self._manifest.rules)
        self._summary.answered = None if plan.depth == "files" else []
        self.unstated: dict[tuple[str, Case], bool] = {}  # its verdicts where a file gives none
        self._rules = self._manifest.rules or RFC_8032
        self._stopped = False
        self._obstacle = ""

    def _exam(self, suite: str, runner: Runner) -> Examination:
        return Examination(suite, runner, self._manifest, self._summary, self._cancelled)

    @contextmanager
    def _noting_a_stop(self) -> Iterator[None]:
        try:
            yield
        except AbandonedError:
            self._stopped = True
        except EdbenchError as error:
            self._stopped, self._obstacle = True, str(error)
            if isinstance(error, SiteLostError):
                self.subject.cut_off(self._obstacle)

    def check_alone(self) -> None:
        with self._noting_a_stop(), self.subject.start() as runner:
            self._require_declared_operations(runner)
            edge_exam = self._exam("edge case", runner)
            verdicts = ask_verdicts(edge_exam, edge_cases())
            self._settle_rules(verdicts)
            for suite in self._plan.suites:
                said = check_suite(self._exam(suite.title, runner), suite, self._rules)
                if self._plan.depth == "files":
                    self.unstated |= {(suite.title, c): said[c] for c in said if not c.expected}

            # Scored after the published sets, whose cases make the better-known witnesses.
            edge_exam.most_deviations = 1
            for case, accepted in verdicts.items():
                edge_exam.record(case, judge(case, accepted, self._rules))
            if self._plan.depth == "files":
                return

            exam = self._exam("SUPERCOP", runner)
            for size in self._plan.supercop_sizes:
                check_supercop(exam, size)

            exam = self._exam("batch", runner)
            exam.most_deviations = 1
            check_batches(exam, self._plan.batches, verdicts)

            for optional in OPTIONAL_SUITES:
                if optional.capability in runner.handshake.capabilities:
                    optional.run(self._exam(optional.title, runner), self._plan, verdicts)

            exam = self._exam("cross-check", runner)
            cases = self._plan.cases_to_sign(self.subject.name)
            check_keygen(exam, cases)
            self.signatures = check_signing(exam, cases)

    def check_signatures_of(self, signers: Sequence["_Candidate"]) -> None:
        if self._stopped or self._plan.depth == "files":
            return
        with self._noting_a_stop(), self.subject.start() as runner:
            # Only its neighbours': the model has confirmed them all, and emulators are slow.
            near = [each for each in signers if each.subject.toolchain == self.subject.toolchain]
            cases = [case for signer in near for case in signer.signatures]
            check_verification(self._exam("cross-check", runner), cases, self._rules)

    def _require_declared_operations(self, runner: Runner) -> None:
        declared = self._manifest.operations * ("operations" in self._manifest.model_fields_set)
        for op in (op for op in declared if op not in runner.handshake.capabilities):
            self._find(
                "not-observed", f"its manifest has the operation {op}, and its runner lacks it"
            )

    def _settle_rules(self, verdicts: dict[Case, bool]) -> None:
        observed = [(case.analysis, accepted) for case, accepted in verdicts.items()]
        declared = self._manifest.rules
        if not observed or (
            declared and all(each.accepted_by(declared) == seen for each, seen in observed)
        ):
            return
        fit = infer_rules(observed)
        if declared is None:
            self._rules = fit.rules
            if fit.exact:
                self._summary.rules, self._summary.rules_inferred = fit.rules, True
            else:
                self._find("rules", no_rules_fit(fit.rules, verdicts))
        elif fit.exact:
            self._summary.followed_rules = fit.rules
            text = f"the declared rules are not observed; it behaves as {rules_as_toml(fit.rules)}"
            self._find("rules", text)

    def _find(self, kind: str, text: str) -> None:
        known = bool(known_fault(self._manifest, kind, "rules", text))
        self._summary.findings.append(
            Observation(kind=kind, case="rules", text=text, declared=known)
        )

    def _check_declarations(self) -> None:
        declared: set[str] = {deviation.kind for deviation in self._manifest.deviations}
        if self._manifest.batch_rules not in (None, self._summary.rules):
            declared.add("batch-inconsistent")
        if self._plan.depth == "files":
            declared.discard("batch-inconsistent")  # no batch was run
        for kind in sorted(declared - {seen.kind for seen in self._summary.deviations}):
            self._find("not-observed", f"the declared deviation {kind} is not observed")

    def conclude(self) -> None:
        entry, summary = self.subject.entry, self._summary
        if not self._stopped:
            self._check_declarations()
            if summary.answered is not None:
                entry.takes_secrets = not _SECRET_REQUESTS.isdisjoint(summary.answered)
        # A crash explains most, and then a verdict on the rules, which was the first to be found.
        summary.findings.sort(
            key=lambda finding: (
                finding.declared,
                finding.kind not in ("crash", "hang"),
                finding.kind == "expectation",
            )
        )
        if summary.suites:
            entry.check = summary
        if summary.findings:
            first = summary.findings[0]
            reason = " ".join(f"{first.case}: {first.text}".split())
            if fault := known_fault(self._manifest, first.kind, first.case, first.text):
                reason = f"a known fault of this version. {fault.note} {reason}"
            self.subject.fail(reason)
        elif self._obstacle:
            self.subject.skip(self._obstacle)
        elif not any(count.passed for count in summary.suites):
            self.subject.skip("it supports none of the checked operations")


def _note_disputes(candidates: Sequence[_Candidate]) -> None:
    seen: dict[tuple[str, Case], set[bool]] = {}
    for key, accepted in (pair for each in candidates for pair in each.unstated.items()):
        seen.setdefault(key, set()).add(accepted)
    disputed = [key for key, verdicts in seen.items() if len(verdicts) > 1]
    for candidate in candidates:
        if summary := candidate.subject.entry.check:
            summary.disputes = len(disputed)
            summary.disputed = [
                Observation(
                    kind="accept" if candidate.unstated[title, case] else "reject",
                    case=f"{title} {case.name}",
                    text=explain(doubts(case.analysis)) or "the signature is valid",
                )
                for title, case in disputed[:_MOST_DISPUTES_KEPT]
                if (title, case) in candidate.unstated
            ]


def run_checks(
    subjects: Sequence[Subject],
    depth: Depth,
    progress: Progress,
    source_overrides: Mapping[str, Path] | None = None,
    files: Sequence[Suite] = (),
) -> list[UnrunSet]:
    """Fill in each subject's entry, and return warnings about sets that could not be run.

    With `files`, only they and the edge cases are run.
    """
    if not subjects:
        return []
    progress.stage("Checking", 1 + 2 * len(subjects))
    plan = plan_for_files(files) if files else make_plan(depth, source_overrides or {}, progress)
    progress.advance()
    cancelled = threading.Event()
    candidates = [_Candidate(subject, plan, cancelled) for subject in subjects]
    phases: list[Callable[[_Candidate], None]] = [
        _Candidate.check_alone,
        lambda candidate: candidate.check_signatures_of(candidates),
    ]
    for phase in phases:
        parallel_map(phase, candidates, progress, threads=THREADS, cancelled=cancelled)
    for candidate in candidates:
        candidate.conclude()
    _note_disputes(candidates)
    scored = {
        count.suite
        for subject in subjects
        for count in (subject.entry.check.suites if subject.entry.check else ())
        if count.passed + count.deviations + count.failed
    }
    return plan.warnings + [
        unrun_set(suite.title, "no implementation takes any of its cases")
        for suite in files
        if suite.title not in scored and all(each.entry.status != "failed" for each in subjects)
    ]
