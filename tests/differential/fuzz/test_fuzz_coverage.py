"""`fuzz` and `check` pass only what they have tried, and try what is easily forgotten."""

import random
import shutil

import pytest

from edbench_differential.fuzz import batches, optional_calls
from edbench_differential.fuzz.crafting import Crafter
from edbench_differential.fuzz.minimise import failures
from edbench_differential.fuzz.steps import Standard
from edbench_harness import results
from edbench_harness.base.paths import IMPLS_DIR
from edbench_harness.results.verdicts import Verdict, fuzz_verdict
from edbench_harness.spec.acceptance import NAMED_RULES
from folders import edbench, model_folder, user_folder

AT_ONCE = ("fuzz", "--seconds=0.001", "--seed=1", "--no-sanitize", "--save=r.json", "--impl")


def fuzzed(folder, tmp_path):
    done = edbench(*AT_ONCE, folder, cwd=tmp_path)
    return done, results.load(tmp_path / "r.json").entries[0]


def test_every_kind_of_case_runs_however_short_the_time(tmp_path):
    done, entry = fuzzed("libsodium", tmp_path)
    assert (done.returncode, entry.fuzz.kinds_not_run) == (0, [])
    assert entry.fuzz.calls.keys() == {"keygen", "sign", "verify", "context", "x25519"}
    lacking = "batch, prepared, keygen_many, sign_many, verify_many, a sanitized build"
    assert f"Not checked in libsodium: {lacking}." in done.stdout
    entry.fuzz.kinds_not_run = ["torsion"]
    assert fuzz_verdict(entry) is Verdict.NOT_RUN


def test_one_broken_operation_does_not_hide_another(tmp_path):
    folder = user_folder(tmp_path / "mine", verify="abort();", sign="sig[0] ^= mlen > 70000;")
    done, entry = fuzzed(folder, tmp_path)
    assert done.returncode == 1
    assert {found.kind for found in entry.fuzz.findings} == {"crash", "wrong-signature"}


@pytest.mark.parametrize(
    ("generator", "change", "said"),
    [
        (optional_calls._long_contexts, "", None),
        (
            optional_calls._long_contexts,
            "domain = domain._replace(context=domain.context[:255])",
            "the context is over 255 bytes",
        ),
        (batches.batches, "if batched: signature = signature[:64]", "-byte signature"),
    ],
    ids=["sound", "context", "batch"],
)
def test_long_contexts_and_wrong_lengths_in_batches(
    build_subject, tmp_path, generator, change, said
):
    subject = build_subject(model_folder(tmp_path, change, capabilities="verify context batch"))
    with build_subject("libsodium").start() as stand_in:
        steps = list(generator(Crafter(stand_in, random.Random(1)), 2))
    steps = [step for step in steps if step.domain or any(each.misfit for each in step.analyses)]
    found = failures(subject, Standard(NAMED_RULES["rfc8032"], None, True), steps)
    texts = [judgement.text for _, judgement in found]
    assert (texts == []) if said is None else (texts and all(said in text for text in texts))


def libsodium_with(folder, old, new, keys=""):
    folder.mkdir()
    shutil.copy(IMPLS_DIR / "libsodium/adapter.c", folder)
    text = (folder / "adapter.c").read_text()
    assert old in text
    (folder / "adapter.c").write_text(text.replace(old, new))
    (folder / "impl.toml").write_text(
        f'name = "mine"\nrules = "libsodium"\ncapabilities = ["context", "x25519"]\n{keys}\n'
        '[build]\nsources = ["adapter.c"]\nlibraries = ["sodium"]\n'
    )
    return folder


def test_signing_with_a_long_context_is_a_finding(tmp_path):
    folder = libsodium_with(tmp_path / "mine", "context_len == 0", "context_len % 256 == 0")
    _, entry = fuzzed(folder, tmp_path)
    (found,) = (each for each in entry.fuzz.findings if each.kind == "long-context")
    assert edbench("replay", found.file, cwd=tmp_path).returncode == 1


def test_a_changed_input_is_named(tmp_path):
    old = "return crypto_scalarmult_curve25519("
    folder = libsodium_with(tmp_path / "mine", old, f"*(uint8_t *)secret ^= 1; {old}")
    assert "changed its input, the secret" in edbench("check", "--quick", "--impl", folder).stdout


def test_a_verifier_passes_with_signing_and_contexts_not_applicable(tmp_path):
    glue = user_folder(tmp_path) / "glue.c"
    text = glue.read_text().replace("return result;", "return EDBENCH_UNSUPPORTED;")
    glue.write_text(text.replace("crypto_sign_seed_keypair(pk, sk, seed)", "EDBENCH_UNSUPPORTED"))
    done = edbench("check", "--quick", "--impl", tmp_path, "--save", tmp_path / "r.json")
    counts = {c.suite: c.passed for c in results.load(tmp_path / "r.json").entries[0].check.suites}
    assert (done.returncode, counts["RFC 8032"], counts["ctx, ph"]) == (0, 5, 0)


def test_keys_alone_do_not_pass_the_cases_of_other_forms(tmp_path):
    edbench("check", "--quick", "--impl", user_folder(tmp_path), "--save", tmp_path / "r.json")
    counts = {c.suite: c.passed for c in results.load(tmp_path / "r.json").entries[0].check.suites}
    assert (counts["RFC 8032"], counts["ctx, ph"]) == (15, 0)
