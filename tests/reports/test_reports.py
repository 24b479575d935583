import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edbench_harness import results
from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.paths import DATA_ROOT
from edbench_harness.results import BuildInfo, Results
from edbench_reports.render.document import FORMATS
from edbench_reports.render.table import Table, spreadsheet_text, to_markdown
from edbench_reports.report import Report
from edbench_reports.views.speed import speed_document
from runs import entry, timing

SAMPLES = sorted(DATA_ROOT.glob("tests/samples/results-v*.json"))


def test_the_table_shows_wins_losses_noise_and_absences():
    run = Results(
        entries=[
            entry("slow", timing("verify", [300_000] * 8)),
            entry("ref10", timing("verify", [100_000] * 8)),
            entry("same", timing("verify", [99_500, 101_000] * 4)),
            entry(
                "fast",
                timing("verify", [50_000] * 8),
                timing("verify_batch", [25_000] * 8, batch=64),
            ),
            entry("wrong", timing("verify", [1] * 8), status="failed", reason="accepts anything"),
        ]
    )
    (table,) = speed_document(run).tables
    assert table.rows == [
        ["ref10", "100.0  base", "-"],
        ["fast", "50.0 ▲2.00", "25.0 ▲4.00"],
        ["same", "100.2 ≈▽1.00", "-"],
        ["slow", "300.0 ▽3.00", "-"],
    ]
    assert "FAILED, not ranked: wrong: accepts anything" in table.notes
    assert "wrong" not in speed_document(run).render("csv")


def test_a_figure_with_no_quiet_round_is_marked_and_gets_no_ratio():
    calm, shared = timing("sign", [1000] * 8), timing("verify", [9000] * 8)
    for series, probe in ((calm, 50), (shared, 100)):
        for round_ in series.rounds:
            round_.probes = [probe]
    document = speed_document(Results(entries=[entry("a", calm, shared)]))
    assert document.tables[0].rows == [["a", "1.0  base", "9.0 busy"]]
    assert [bool(record["note"]) for record in document.records] == [False, True]


def test_units_never_share_a_table():
    run = Results(
        entries=[entry("a", timing("sign", [5] * 6)), entry("b", timing("sign", [9] * 6, "ns"))]
    )
    document = speed_document(run)
    assert [table.title.split("thousands of ")[1][:2] for table in document.tables] == ["cy", "ns"]
    assert [record["speedup"] for record in document.records] == [1, 1]
    assert all(record["baseline"] == record["impl"] for record in document.records)


def test_a_sweep_marks_each_best_build_and_compares_with_the_baselines():
    def built(name, flags, keygen, sign):
        build = BuildInfo(identity="", compiler="gcc", flags=flags, source="", sha512="own")
        return entry(name, timing("keygen", [keygen] * 6), timing("sign", [sign] * 6), build=build)

    rows = [("ref10", "-Os", 900, 9000), ("ref10", "-O2", 2000, 2000), ("x", "-Os", 1000, 1000)]
    document = speed_document(
        Results(entries=[built(*row) for row in [*rows, ("x", "-O2", 4000, 4000)]])
    )
    assert [(row[0], row[1], row[3]) for row in document.tables[0].rows] == [
        ("ref10", "gcc -Os", "9.0 ▽4.50"),
        ("ref10", "gcc -O2 ★", "2.0  base"),
        ("x", "gcc -Os ★", "1.0 ▲2.00"),
        ("x", "gcc -O2", "4.0 ▽2.00"),
    ]
    assert [record["best"] for record in document.records[::2]] == [0, 1, 1, 0]


def test_modelled_cycles_carry_their_caveat_in_every_format():
    modelled = timing("sign", [5000], "modelled_cycles").model_copy(update={"note": "off by 20%"})
    document = speed_document(Results(entries=[entry("a", modelled, emulated=True)]))
    assert document.tables[0].title.startswith("x86_64 under QEMU: thousands of modelled cycles")
    assert all("off by 20%" in document.render(format_) for format_ in FORMATS)


def test_users_text_stays_text():
    name = "=a|<script>_x_[red]\x1b[2J"
    document = speed_document(Results(entries=[entry(name, timing("sign", [1000]))]))
    assert r"| =a\|\<script\>\_x\_\[red\] \[2J |" in document.render("markdown")
    plain = "=a|<script>_x_[red] [2J"
    assert plain in document.render("table")
    assert next(csv.DictReader(io.StringIO(document.render("csv"))))["impl"] == f"'{plain}"
    assert json.loads(document.render("json"))[0]["impl"] == plain
    assert spreadsheet_text("-O3 -march=native") == "-O3 -march=native"
    assert spreadsheet_text("-2+SUM(A1)") == "'-2+SUM(A1)"


@given(st.text())
def test_no_cell_changes_the_shape_of_a_markdown_table(text):
    lines = to_markdown(Table("t", ["a", "b"], [[text, "1"]])).split("\n")
    assert len(lines) == 6
    assert lines[4].replace("\\\\", "").replace("\\|", "").count("|") == 3


def test_there_is_a_sample_of_every_format_version():
    assert len(SAMPLES) == results.FORMAT_VERSION


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_stored_results_open_whole(sample):
    loaded = results.load(sample)
    assert json.loads(loaded.model_dump_json(exclude_unset=True)) == json.loads(sample.read_text())
    assert {record["impl"] for record in Report([sample]).document().records} == {
        "ours-fast",
        "ref10",
    }


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:-50], "truncated"),
        (lambda text: "[]", "not an edbench results file"),
        (lambda text: text.replace('"version":1', '"version":99'), "version 99"),
        (lambda text: text.replace('"samples"', '"other"'), "damaged.*samples"),
    ],
)
def test_a_bad_results_file_is_refused_by_name_and_cause(tmp_path, change, cause):
    (tmp_path / "bad.json").write_text(change(SAMPLES[0].read_text()))
    with pytest.raises(EdbenchError, match=f"bad.json: .*{cause}"):
        results.load(tmp_path / "bad.json")


def test_an_interrupted_save_leaves_the_old_file(tmp_path, monkeypatch):
    def interrupt(_descriptor):
        raise KeyboardInterrupt

    (tmp_path / "r.json").write_text("earlier")
    monkeypatch.setattr("os.fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        results.save(Results(), tmp_path / "r.json")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_no_ratio_is_taken_against_a_busy_baseline():
    def signer(name, cost, probe):
        return entry(
            name, timing("keygen", [9000] * 8, probe=50), timing("sign", [cost] * 8, probe=probe)
        )

    document = speed_document(Results(entries=[signer("ref10", 4000, 90), signer("a", 1000, 50)]))
    assert [row[2] for row in document.tables[0].rows] == ["busy", "1.0"]
    assert [r["speedup"] for r in document.records if r["op"] == "sign"] == [None, None]
