"""What `make test-claims` and `make test-firmware` share."""

from edbench_differential.check.run import run_checks
from edbench_harness import catalog
from edbench_harness.base.progress import Progress
from edbench_harness.results.verdicts import passes
from edbench_harness.session import Selection, prepare

OURS = tuple(impl.name for impl in catalog.builds_of_ours())
# CI has no time for every build on these, so `make test-firmware` has them.
LATER = ("cortex-m0plus", "cortex-m3", "cortex-m33", "riscv32", "riscv64")


def assert_all_pass(arch, *impls):
    session = prepare(Selection(impls=impls, archs=(arch,)))
    assert (session.unmet, run_checks(session.subjects, "quick", Progress())) == ([], [])
    entries = [entry for entry in session.results.entries if entry.status != "not_applicable"]
    expected = {"ref10" if name == "default" else name for name in impls}
    assert expected <= {entry.impl for entry in entries}
    assert [(entry.impl, entry.reason) for entry in entries if not passes(entry)] == []
