"""--impl NAME@BACKEND."""

import pytest

from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.progress import Progress
from edbench_harness.catalog.manifest import load_folder
from edbench_harness.session import Selection, prepare
from edbench_harness.session.preparation import prefetch
from folders import user_folder

TOP = """
#ifndef PATH
#define PATH 0
#endif
const char *edbench_backend(void) { return PATH == 1 ? "wide,4 lanes" : "plain"; }
"""
TABLES = """
[backends.wide]
defines = ["PATH=1"]
[backends.ignored]
defines = ["PATH=2"]
[backends.exotic]
defines = ["PATH=3"]
cpu_flags = ["no-such-flag"]
[backends.foreign]
defines = ["PATH=4"]
architectures = ["cortex-m4"]
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = user_folder(tmp_path_factory.mktemp("forced") / "me@home", top=TOP)
    with (made / "impl.toml").open("a") as manifest:
        manifest.write(TABLES)
    return made


def test_a_forced_back_end_is_a_row_of_its_own(folder):
    entries = prepare(Selection(impls=(str(folder), f"{folder}@wide"))).results.entries
    assert [(e.impl, e.build.backend) for e in entries] == [
        ("mine", "plain"),
        ("mine@wide", "wide,4 lanes"),
    ]


@pytest.mark.parametrize(
    ("backend", "reason"),
    [
        ("ignored", "says 'plain'"),
        ("exotic", "lacks no-such-flag"),
        ("foreign", "only for cortex-m4"),
        ("misspelt", "lists wide, ignored"),
    ],
)
def test_one_that_cannot_be_forced_is_never_run(folder, backend, reason):
    session = prepare(Selection(impls=(f"{folder}@{backend}",)))
    assert session.unmet
    assert not session.subjects
    assert reason in session.results.entries[0].reason


def test_a_back_end_may_be_for_some_variants_only(tmp_path):
    text = """name = "mine"
        backends.plain = { defines = ["A"] }
        backends.wide = { defines = ["B"], variants = ["fast"] }
        variants.fast = { description = "" }
        variants.slow = { description = "" }
        variants.own = { description = "", backends.odd.defines = ["C"] }"""
    (tmp_path / "impl.toml").write_text(text)
    found = [list(impl.manifest.backends) for impl in load_folder(tmp_path)]
    assert found == [["plain", "wide"], ["plain"], ["odd"]]
    (tmp_path / "impl.toml").write_text(text.replace('["fast"]', '["quick"]'))
    with pytest.raises(EdbenchError, match="there is no variant 'quick'"):
        load_folder(tmp_path)


@pytest.mark.parametrize(
    ("table", "problem"),
    [("cpu_flags = []", "defines or the rustflags"), ('rustflags = ["-O"]', "no .cargo.")],
)
def test_a_back_end_needs_a_way_to_force_it(tmp_path, table, problem):
    (tmp_path / "impl.toml").write_text(f'name = "mine"\nbackends.wide.{table}')
    with pytest.raises(EdbenchError, match=problem):
        load_folder(tmp_path)


def test_code_for_another_cpu_is_neither_fetched_nor_built(tmp_path):
    """There is no crate here, so building it would fail for another reason."""
    (tmp_path / "impl.toml").write_text('name = "mine"\ncpu_flags = ["no-such-flag"]\ncargo = {}')
    selection, reason = Selection(impls=(str(tmp_path),)), "this CPU lacks no-such-flag"
    session = prepare(selection)
    assert session.unmet
    assert [(e.status, e.reason) for e in session.results.entries] == [("skipped", reason)]
    assert str(prefetch(selection, Progress())["mine"]) == reason
