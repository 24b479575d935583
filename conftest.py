"""Sorts the tests into those of `make test` and the rest, and keeps CI from skipping any."""

import re

import pytest

# A test with one of these among its parameters needs more than gcc and the aarch64 target.
OTHER_TOOLS = re.compile(
    r"clang|c\+\+|fiat|armv7l|arm-linux|arm-none|cortex-m|i[36]86|mips|thumb|riscv|\b(go|x86)\b"
)
# The reason for a skip starts so if nothing that can be installed would help.
BEYOND_INSTALLING = "not on this machine:"


def pytest_addoption(parser):
    parser.addoption(
        "--require-tools", action="store_true", help="a skip for a missing tool or download fails"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if hasattr(item, "callspec") and OTHER_TOOLS.search(item.callspec.id):
            item.add_marker(pytest.mark.extended)


def _fail_if_avoidable(report, config):
    if report.skipped and config.getoption("--require-tools"):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        if not reason.startswith(BEYOND_INSTALLING):
            report.outcome, report.longrepr = "failed", f"--require-tools, but skipped: {reason}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _fail_if_avoidable((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _fail_if_avoidable((yield), collector.config)
