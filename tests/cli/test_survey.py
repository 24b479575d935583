"""`edbench survey`: one command gives whole rows, and recommends only what is safe and fits."""

import csv
import io

import pytest

from folders import edbench

pytestmark = pytest.mark.extended


def test_a_leak_is_not_recommended_and_the_saved_file_says_the_same(tmp_path):
    impls = "--impl=ours-overoptimized,ours-tiny"
    saved = tmp_path / "survey.json"
    done = edbench(
        "survey", "--arch=cortex-m4", impls, "--cflags=-Os", "--clock=64", "--save", saved
    )
    assert done.returncode == 1 and "FINDING: ours-overoptimized on cortex-m4 leaks" in done.stderr
    answer = "The fastest safe one that fits, at sign: ours-tiny."
    assert answer in done.stdout and " ms" in done.stdout
    assert answer in edbench("report", saved, "--view=overview").stdout


def test_a_verifier_is_built_twice_and_held_to_the_budget(tmp_path):
    options = ("--verify-only", "--max-flash=4000", "--clock=50", "--format=csv")
    done = edbench("survey", "--arch=cortex-m4", "--impl=ours-tiny", *options, cwd=tmp_path)
    (row,) = csv.DictReader(io.StringIO(done.stdout))
    assert (done.returncode, row["safe"], row["sign"]) == (0, "1", "")
    assert row["size_flags"] == row["speed_flags"] and row["size_flags"].endswith("-Os")
    assert float(row["verify_ms"]) == pytest.approx(float(row["verify"]) / 50_000, abs=1e-3)
    (saved,) = tmp_path.glob("results/*.json")
    assert "-O3" in edbench("report", saved, "--verify-only").stdout


def test_instructions_are_never_made_milliseconds(tmp_path):
    options = ("--impl=ours-tiny", "--cflags=-Os", "--verify-only", "--clock=100")
    done = edbench("survey", "--arch=riscv32", *options, cwd=tmp_path)
    assert "There are no milliseconds" in done.stdout and " ms" not in done.stdout
