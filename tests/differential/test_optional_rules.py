"""Verifiers that are stricter than any named rules, and faults that only look so."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edbench_differential.fuzz.crafting import crafted, known
from edbench_differential.oracle import curve, model
from edbench_differential.oracle.edge_cases import craft, edge_cases
from edbench_differential.oracle.inference import all_rules, infer_rules
from edbench_differential.oracle.judge import rules_as_toml
from edbench_harness.base.records import tomllib
from edbench_harness.spec.acceptance import NAMED_RULES, Rules
from folders import edbench, model_folder

SMALL = [encoded.hex() for point in curve.torsion() for encoded in curve.encodings(point)]
PRIME_ORDER = "if torsion(key) != IDENTITY or key == IDENTITY: return False"
STRICT = NAMED_RULES["edb25519"].model_copy(update={"mixed_order_a": "reject"})
NEGATED = NAMED_RULES["libsodium"].model_copy(update={"challenge": "negated"})
PRIME_KEYS = NAMED_RULES["libsodium"].model_copy(update={"mixed_order_a": "reject"})
lists = st.lists(st.sampled_from(SMALL), max_size=4, unique=True).map(tuple)
verdicts = st.sampled_from(["accept", "reject"])


@settings(max_examples=15)
@given(st.sampled_from(all_rules()), verdicts, verdicts, lists, lists)
def test_any_rules_are_inferred_and_can_be_declared(plain, mixed_a, mixed_r, a, r):
    keys = {"mixed_order_a": mixed_a, "mixed_order_r": mixed_r, "refused_a": a, "refused_r": r}
    rules = plain.model_copy(update=keys)
    fit = infer_rules([(case.analysis, case.analysis.accepted_by(rules)) for case in edge_cases()])
    assert fit.exact
    declared = tomllib.loads(rules_as_toml(fit.rules))["rules"]
    assert (NAMED_RULES[declared] if isinstance(declared, str) else Rules(**declared)) == fit.rules


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ("if key == IDENTITY: return False", f'"cofactored", refused_a = ["{SMALL[0]}"] }}'),
        (PRIME_ORDER, rules_as_toml(STRICT)),
    ],
    ids=["identity", "subgroup"],
)
def test_a_strict_verifier_passes_and_is_told_what_to_declare(tmp_path, change, advice):
    done = edbench("check", "--quick", "--impl", model_folder(tmp_path, change))
    assert (done.returncode, advice in done.stderr) == (0, True), done.stdout + done.stderr


@settings(max_examples=60, derandomize=True)
@given(st.integers(0, 7), st.integers(0, 7), st.binary(max_size=4))
def test_a_negated_challenge_is_judged_by_its_own_equation(a_torsion, r_torsion, message):
    step = crafted("", known(5, a_torsion), known(7, r_torsion), message)
    key, signature, _ = step.item
    k = model.challenge(signature[:32], key, message)
    total = curve.add(
        curve.multiply_base(curve.to_int(signature[32:])),
        curve.multiply(curve.L - k, curve.decode(key)),
    )
    holds = curve.encode(total) == signature[:32]
    assert model.verify(step.item, NEGATED) == step.analyses[0].accepted_by(NEGATED) == holds


@pytest.mark.parametrize("rules", [NEGATED, PRIME_KEYS], ids=["negated", "subgroup"])
def test_a_negated_challenge_is_told_from_a_subgroup_check(rules):
    fit = infer_rules([(case.analysis, case.analysis.accepted_by(rules)) for case in edge_cases()])
    assert fit == (rules, True)


def test_a_subgroup_check_that_misses_order_2_fits_no_rules(tmp_path):
    change = "if curve.decode(torsion(key))[0] or key == IDENTITY: return False"
    done = edbench("check", "--quick", "--impl", model_folder(tmp_path, change))
    first = next(line for line in done.stdout.splitlines() if line.startswith("FINDING"))
    assert done.returncode == 1
    assert "no rule set explains" in first and "a part of order 2" in first


@pytest.mark.parametrize(("change", "status"), [(PRIME_ORDER, 0), ("", 1)], ids=["kept", "broken"])
def test_a_file_may_expect_mixed_order_keys_to_fail(tmp_path, change, status):
    rows = (",".join(part.hex() for part in craft(5, 7, a_torsion=t)) + ",invalid" for t in (2, 4))
    (tmp_path / "keys.csv").write_text("\n".join(["pk,sig,msg,expected", *rows]))
    folder = model_folder(tmp_path / "mine", change, rules_as_toml(STRICT))
    done = edbench("check", "--impl", folder, "--vectors", tmp_path / "keys.csv")
    assert done.returncode == status
    assert "The file is wrong" not in done.stdout
