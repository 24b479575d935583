"""The mutants build and differ, the trials tell them apart, and the proof can fail."""

from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest

from edbench_differential.oracle.curve import L
from edbench_harness.spec.targets import native_target
from mutation import table, trials
from mutation.building import Peer
from mutation.equivalence import ARGUMENTS
from mutation.intervals import reduces_rightly
from mutation.mutants import mutants_of


def test_intervals_prove_only_the_steps_that_can_be_spared():
    source = Peer("ref10").source
    for name in ("sc_reduce.c", "sc_muladd.c"):
        assert reduces_rightly(text := (source / name).read_text())
        assert not reduces_rightly(text.replace("s11 += s23 * 666643", "s11 += s23 << 40"))
        mutants = [each for each in mutants_of("ref10", source) if each.file == name]
        proved = [reduces_rightly(each.text) for each in mutants]
        assert any(proved) and not any(proved[-23:])  # the last two chains have no slack


def test_the_page_agrees_with_the_table_and_the_arguments():
    rows = table.load(Path(__file__).parents[2] / "docs/results/mutants.csv")
    assert {name: rows[name].equivalent for name in ARGUMENTS} == ARGUMENTS
    assert not [name for name, row in rows.items() if row.equivalent and row.is_killed]
    page = (Path(__file__).parents[2] / "docs/results/mutants.md").read_text()
    assert "\n".join(table.summary(rows.values())) in page
    assert all(f"| {row.equivalent} |" in page for row in rows.values() if row.equivalent)


@pytest.mark.parametrize(("shift", "dropped_bits"), [(192, 256 + 3), (248, 226)])
def test_barretts_quotient_is_at_most_one_short_before_a_carry_is_lost(shift, dropped_bits):
    """amd64-64-24k and donna cut bits from x, from 2^512 / L, and from their product."""
    cut = (
        Fraction(2**shift, L)
        + Fraction(2**512 % L, L)
        + Fraction(2**dropped_bits, 2 ** (512 - shift))
    )
    assert cut < 1 and 3 * L < 2**256


def test_the_cross_products_of_a_square_leave_the_top_word_empty():
    word = 2**64 - 1
    assert sum(word * word << 64 * (i + j) for i, j in combinations(range(4), 2)) < 2**448


@pytest.mark.extended
def test_a_common_carry_dies_at_random_and_a_rare_one_only_when_steered(tmp_path):
    if native_target().name != "x86_64":
        pytest.skip("not on this machine: the peer is x86_64 assembly")
    peer = Peer("amd64-64-24k")
    mutants = [m for m in mutants_of("amd64-64-24k", peer.source) if m.file == "fe25519_mul.s"]
    correct, common, rare = (
        peer.build(mutant, tmp_path / str(at))
        for at, mutant in enumerate((peer.unchanged(mutants[0]), mutants[0], mutants[-3]))
    )
    assert [peer.same_code(correct, each) for each in (correct, rare)] == [True, False]
    (script,) = trials.random_scripts(correct, tmp_path, 3000)
    assert [script.is_failed_by(each) for each in (correct, common, rare)] == [False, True, False]
    assert trials.wycheproof_script(correct, tmp_path).is_failed_by(common)
    assert trials.fuzz(correct.parent, 1, 1, steer=True) is None
    assert "chosen hash" in trials.fuzz(rare.parent, 600, 1, steer=True).sentence
