"""The one table of every machine, the filters, and what a terminal shows."""

import csv
import io
import subprocess
import sys
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edbench_harness import results
from edbench_harness.base.paths import DATA_ROOT
from edbench_reports import frames
from edbench_reports.render.brief import WIDTH, brief_notes
from edbench_reports.render.table import Table, Topic
from edbench_reports.report import Report
from edbench_reports.views.cells.ratios import ratio_text
from folders import edbench
from runs import entry, profiled, saved, timing

COUNTED = ("instructions", "memory_accesses", "modelled_cycles")


def timed(name, cost, arch="x86_64", units=("cycles",)):
    made = profiled(name, 1000, cost)
    made.arch, made.emulated = arch, units == COUNTED
    made.series = [
        timing(op, [cost * scale * (index + 1)] * 8, unit)
        for op, scale in (("keygen", 1), ("sign", 2), ("verify", 6))
        for index, unit in enumerate(units)
    ]
    return made


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    absent = entry("amd64", status="not_applicable", reason="only for x86_64")
    broken = entry("wrong", timing("sign", [1] * 8), status="failed", reason="a wrong signature")
    absent.arch = "aarch64"
    return saved(
        tmp_path_factory.mktemp("run") / "run.json",
        *(timed("donna", 50_000), timed("ref10", 100_000), timed("amd64", 400_000), broken),
        *(timed("ref10", 200_000, "aarch64", COUNTED), timed("donna", 250_000, "aarch64", COUNTED)),
        absent,
    )


def test_each_architecture_has_its_rows_its_base_and_one_unit(run):
    (table,) = Report([run]).document("comparison").tables
    assert [list(row) for row in table.rows] == [
        ["x86_64", "ref10", "200.0  base", "600.0  base", "100.0  base"],
        ["(cycles)", "donna", "100.0 ▲2.00", "300.0 ▲2.00", "50.0 ▲2.00"],
        ["", "amd64", "800.0 ▽4.00", "2,400.0 ▽4.00", "400.0 ▽4.00"],
        ["", "wrong", "FAILED", "FAILED", "FAILED"],
        ["aarch64", "ref10", "1,200.0  base", "3,600.0  base", "600.0  base"],
        ["(modelled cycles)", "donna", "1,500.0 ▽1.25", "4,500.0 ▽1.25", "750.0 ▽1.25"],
    ]
    assert "aarch64: Left out: amd64: only for x86_64" in table.notes


def test_a_machine_has_its_newest_run_alone(run, tmp_path):
    newer = results.load(saved(tmp_path / "new.json", timed("donna", 1000)))
    newer.created += timedelta(days=1)
    results.save(newer, tmp_path / "new.json")
    records = Report([tmp_path / "new.json", run]).document("comparison").records
    assert {(r["impl"], r["baseline"]) for r in records if r["arch"] == "x86_64"} == {
        ("donna", "donna")
    }


def test_what_has_no_figure_is_explained(tmp_path):
    lost = entry("donna", status="skipped", reason="no cross compiler")
    lost.arch = "mips"
    path = saved(tmp_path / "run.json", timed("ref10", 1000), timed("go", 9, units=("ns",)), lost)
    (table,) = Report([path]).document("comparison").tables
    assert list(table.rows[1]) == ["(cycles)", "go", *["other unit"] * 3]
    assert "mips: Not run: donna: no cross compiler" in table.notes
    assert "mips: Not run: donna." in brief_notes(table)


def test_a_bench_of_several_targets_ends_with_the_comparison(tmp_path):
    options = ("--impl=ours-comb", "--op=sign", "--quick", "--save", tmp_path / "run.json")
    printed = edbench("bench", "--arch=native,aarch64", *options).stdout
    earlier, _, last = printed.partition("The cost of a call")
    assert "aarch64 under QEMU" in earlier and "under QEMU:" not in last
    assert last.count("ours-comb  ") == 2 and "(modelled cycles)" in last


def rows(*arguments):
    return list(csv.DictReader(io.StringIO(edbench("report", *arguments, "--format=csv").stdout)))


@pytest.mark.parametrize("view", ["comparison", "speed", "overview", "size", "leaks", "papers"])
def test_every_view_obeys_the_filters(run, view):
    found = rows(run, f"--view={view}", "--arch=aarch64", "--impl=ref10,donna")
    assert {row["arch"] for row in found} == {"aarch64"}
    assert "amd64" not in {row["impl"] for row in found}


def test_an_operation_and_a_unit_can_be_chosen(run):
    found = rows(run, "--view=comparison", "--op=verify", "--unit=instructions")
    assert [(row["op"], row["median"]) for row in found] == [
        ("verify", "1200000.0"),
        ("verify", "1500000.0"),
    ]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--arch=arm"], "--arch arm: not in these files, which have aarch64, x86_64"),
        (["--impl=dona"], "--impl dona: not in these files"),
        (["--arch=x86_64", "--unit=instructions", "--view=speed"], "have nothing for it"),
        (["--fragment", "--format=csv"], "--fragment is LaTeX"),
    ],
)
def test_what_matches_nothing_is_an_error(run, options, complaint):
    done = edbench("report", run, *options)
    assert (done.returncode, done.stdout) == (2, "") and complaint in done.stderr


def test_a_terminal_gets_one_table_for_an_emulated_target_and_no_provenance(run, tmp_path):
    command = ("report", run, "--view=speed", "--arch=aarch64")
    brief, verbose = (edbench(*command, *more).stdout for more in ((), ["--verbose"]))
    edbench(*command, "--output", tmp_path / "table.txt")
    assert (brief.count("under QEMU:"), verbose.count("under QEMU:")) == (1, 3)
    assert "modelled cycles" in brief and "Compiler" not in brief and "Compiler" in verbose
    assert (tmp_path / "table.txt").read_text() == verbose


def test_a_failure_is_still_named_in_brief(run):
    assert "FAILED, not ranked: wrong." in edbench("report", run, "--view=speed").stdout


def test_in_brief_one_sentence_names_all_that_were_not_run(tmp_path):
    lost = (entry(name, status="skipped", reason=f"no {name}") for name in ("donna", "nettle"))
    path = saved(tmp_path / "run.json", timed("ref10", 1000), *lost)
    assert "\nNot run: donna, nettle.\n" in edbench("report", path, "--view=speed").stdout


@given(st.lists(st.tuples(st.sampled_from(Topic), st.text("ab. ", min_size=1, max_size=150))))
def test_figures_get_at_most_four_short_lines(notes):
    whole = (Topic.ANSWER, Topic.FINDING, Topic.WITNESS)
    table = Table("t", [], notes=[kind.note(text) for kind, text in notes], has_figures=True)
    lines = [note for note in brief_notes(table) if note.kind not in whole]
    assert len(lines) <= 4 and all(len(line) <= WIDTH for line in lines)


def test_warnings_that_do_not_fit_are_counted():
    notes = [Topic.CAVEAT.note(f"{letter * 35}.") for letter in "abcde"]
    (line,) = brief_notes(Table("t", [], notes=notes, has_figures=True))
    assert line.endswith("bbb. (3 more: --verbose)")


def test_a_ratio_is_never_below_one():
    shown = [ratio_text(*each) for each in ((0.63, True), (0.069, False), (1.02, True))]
    assert shown == ["≈▽1.59", "▽14.5", "≈▲1.02"]


def test_the_frames_have_a_figure_a_row(run):
    timings = frames.timings(run, baseline="donna")
    native = timings.query("arch == 'x86_64' and op == 'sign'").set_index("impl")
    assert native["speedup"].to_dict() == {"donna": 1, "ref10": 0.5, "amd64": 0.125}
    assert frames.sizes(str(run))["flash_bytes"].tolist() == [1000] * 5
    assert set(frames.leaks(run)["verdict"]) >= {"clean", "failed"}


@pytest.mark.parametrize("format_", ["table", "csv", "latex"])
def test_the_plain_formats_need_no_pandas(run, format_):
    code = "import sys; sys.modules['pandas'] = None; from edbench.main import main; main()"
    command = [sys.executable, "-c", code, "report", run, "--format", format_]
    assert "donna" in subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_the_example_makes_its_table_and_its_chart(run, tmp_path):
    command = [sys.executable, DATA_ROOT / "examples/custom_table.py", run, tmp_path / "chart.svg"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert ["donna", "4500.0", "300.0"] in [line.split() for line in printed.splitlines()]
    assert "<svg" in (tmp_path / "chart.svg").read_text()
