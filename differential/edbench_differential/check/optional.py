"""The suites of the calls that only some implementations have."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from edbench_differential.check import bulk
from edbench_differential.check.examination import Examination
from edbench_differential.check.plan import Plan
from edbench_differential.oracle.case import Case
from edbench_differential.oracle.judge import (
    PASSED,
    failure,
    judge_exchange,
)
from edbench_differential.vectors.exchanges import Exchange
from edbench_harness.spec import protocol
from edbench_harness.spec.protocol import Status


def check_prepared(exam: Examination, alone: Mapping[Case, bool]) -> None:
    """`alone` has its verdicts without preparation, which have been judged already."""
    for case, reply in exam.ask("prepared", [(c, protocol.verify_prepared(c.item)) for c in alone]):
        accepted = reply.status == Status.OK
        text = f"{'accepted' if accepted else 'rejected'} with a prepared key only"
        exam.record(case, PASSED if accepted == alone[case] else failure("prepared", text))


def check_exchanges(exam: Examination, cases: Sequence[Exchange]) -> None:
    questions = [(case, protocol.x25519(case.secret, case.peer)) for case in cases]
    for case, reply in exam.ask("x25519", questions):
        exam.record(case, judge_exchange(case.result, reply))


class OptionalSuite(NamedTuple):
    title: str
    capability: str
    # It also gets the implementation's single verdicts on the edge cases.
    run: Callable[[Examination, Plan, Mapping[Case, bool]], None]


OPTIONAL_SUITES = (
    OptionalSuite("prepared", "prepared", lambda exam, _, alone: check_prepared(exam, alone)),
    OptionalSuite("X25519", "x25519", lambda exam, plan, _: check_exchanges(exam, plan.exchanges)),
    OptionalSuite("many keys", "keygen_many", lambda e, plan, _: bulk.check_many_keys(e, plan)),
    OptionalSuite(
        "many signatures", "sign_many", lambda e, plan, _: bulk.check_many_signatures(e, plan)
    ),
    OptionalSuite("many verdicts", "verify_many", bulk.check_many_verdicts),
)
