"""What a shared machine does to the tables."""

from edbench_harness.results import Results
from edbench_reports.render.table import Topic
from edbench_reports.views.speed import speed_document
from runs import entry, timing


def document(*entries):
    return speed_document(Results(entries=list(entries)))


def test_a_column_never_mixes_quiet_and_shared_figures():
    def timed(name, sign_probe):
        costs = {"keygen": 50, "sign": sign_probe, "verify": 90}
        return entry(name, *(timing(op, [4000] * 8, probe=probe) for op, probe in costs.items()))

    shown = document(timed("ref10", 50), timed("a", 90))
    assert shown.tables[0].rows == [
        ["ref10", "4.0  base", "4.0  base", "4.0 busy"],
        ["a", "4.0 ≈▲1.00", "busy", "4.0 busy"],
    ]
    for record in shown.records:
        assert bool(record["note"]) == (record["speedup"] is None)
    assert sum(record["note"] == "" for record in shown.records) == 3


def test_an_interval_too_wide_to_decide_is_not_called_noise():
    base = entry("ref10", timing("sign", [1000] * 7 + [2000]))
    shown = document(base, entry("a", timing("sign", [1590] * 8)))
    assert shown.tables[0].rows[1] == ["a", "1.6 not resolved"]
    assert (shown.records[1]["speedup"], shown.records[1]["note"]) == (
        None,
        "The ratio is not resolved.",
    )


def test_a_scattered_figure_gets_no_ratio_however_far_it_is_from_the_baseline():
    base = entry("ref10", timing("sign", [9000] * 8))
    shown = document(base, entry("a", timing("sign", [900, 1000, 1100] * 3)))
    assert shown.tables[0].rows[1] == ["a", "1.0 ?"]
    assert shown.records[1]["speedup"] is None
    assert any(note.startswith("?: Not resolved") for note in shown.tables[0].notes)


def test_a_footnote_that_extends_another_does_not_repeat_it():
    texts = ["A model. It lacks x.", "A model.", "A model. It lacks y.", "", "A model."]
    assert Topic.CAVEAT.notes(texts) == ["A model.", "It lacks x.", "It lacks y."]
