"""Google Benchmark's throughput, and the DNSSEC study."""

import base64
import json

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils

from edbench_differential.oracle import model
from edbench_harness.base.progress import Progress
from edbench_harness.session import Selection, prepare
from edbench_harness.spec import protocol
from edbench_harness.spec.studies.dnssec import IMPLEMENTATIONS, P256
from edbench_harness.studies import dnssec
from edbench_reports.views.studies.dnssec import dnssec_document
from folders import edbench, user_folder

pytestmark = pytest.mark.extended


def test_throughput_takes_benchmarks_flags_and_report_reads_its_json(tmp_path):
    flags = ("--benchmark_filter=/sign", "--benchmark_min_time=0.01", "--benchmark_repetitions=2")
    done = edbench(
        "throughput", "--impl", "openssl", *flags, "--save", tmp_path / "t.json", "--format", "json"
    )
    assert done.returncode == 0, done.stderr
    records = json.loads(done.stdout)
    assert {(r["impl"], r["op"], r["repetitions"]) for r in records} == {("openssl", "sign", 2)}
    assert records[0]["threads"] == 1
    assert json.loads(edbench("report", tmp_path / "t.json", "--format", "json").stdout) == records


def test_a_wrong_result_in_a_benchmark_gets_no_rate(tmp_path):
    folder = user_folder(tmp_path, sign='sig[0] ^= getenv("EDBENCH_CORES") != NULL;')
    done = edbench("throughput", "--impl", folder, "--benchmark_min_time=0.01", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert "did not verify" in done.stderr


def test_the_input_is_what_rfc_8080_signs():
    """The signature is the one of erratum 4935."""
    signature = model.sign(dnssec.EXAMPLE_SEED, dnssec.signed_data()).signature
    assert base64.b64encode(signature).startswith(b"oL9krJun7xfBOIWcGHi7mag5/hdZrKWw15jPGrHpjQeR")


@pytest.fixture(scope="module")
def study():
    session = prepare(Selection(impls=IMPLEMENTATIONS))
    dnssec.run_study(session, 2, 0.001, Progress())
    return session


def test_the_study_fills_every_cell(study):
    records = dnssec_document(study.results).records
    assert len(records) == 5 * 2 * 2 + 2
    assert {(r["impl"], r["keys"]) for r in records if r["op"] == "sign_many"} == {
        ("ours-fast", "cold"),
        ("ours-fast", "cached"),
    }
    assert {(record["unit"], record["runs"]) for record in records} == {("per_second", 2)}


def test_the_p256_rows_make_real_ecdsa_signatures(study):
    key = ec.derive_private_key(int.from_bytes(dnssec.EXAMPLE_SEED, "big"), ec.SECP256R1())
    rows = [subject for subject in study.subjects if subject.name.startswith(P256)]
    assert len(rows) == 2
    for subject in rows:
        with subject.start() as runner:
            _, secret = runner.call(protocol.keygen(dnssec.EXAMPLE_SEED)).fields
            (signature,) = runner.call(protocol.sign(secret, b"zone")).fields
        r, s = (int.from_bytes(half, "big") for half in (signature[:32], signature[32:]))
        key.public_key().verify(
            utils.encode_dss_signature(r, s), b"zone", ec.ECDSA(hashes.SHA256())
        )


@pytest.mark.parametrize("fault", [{"verify": "return 0;"}, {"sign": "sig[0] ^= 1;"}])
def test_a_wrong_row_of_the_study_gets_no_figure(tmp_path, fault):
    session = prepare(Selection(impls=(str(user_folder(tmp_path, **fault)),)))
    dnssec.run_study(session, 1, 0.001, Progress())
    assert [(entry.status, entry.series) for entry in session.results.entries] == [("failed", [])]


def test_so_does_one_that_is_wrong_only_in_bulk(tmp_path):
    top = """
    int edbench_sign_many(uint8_t *sigs, const edbench_signing_item *items, size_t count,
                          void *scratch, size_t scratch_len) {
        for (size_t i = 0; i + 1 < count; i++)
            crypto_sign_detached(sigs + 64 * i, NULL, items[i].message, items[i].message_len,
                                 items[i].secret_key);
        return 0;
    }"""
    manifest = user_folder(tmp_path, top=top) / "impl.toml"
    manifest.write_text('capabilities = ["sign_many"]\n' + manifest.read_text())
    session = prepare(Selection(impls=(str(tmp_path),)))
    dnssec.run_study(session, 1, 0.001, Progress())
    (entry,) = session.results.entries
    assert (entry.status, entry.series, "in bulk" in entry.reason) == ("failed", [], True)
