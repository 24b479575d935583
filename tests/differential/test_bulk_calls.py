"""Many keys, signatures or verdicts at once, through check, fuzz, leak and bench."""

import json
import shutil

import pytest

from edbench_differential.fuzz.finding import SavedCall, load_finding
from edbench_differential.oracle import model
from edbench_harness.measure.calls import reference_subject
from edbench_harness.measure.inputs import InputMaker
from edbench_harness.spec import protocol
from edbench_harness.spec.bulk import one_by_one
from edbench_harness.spec.operations import BULK_OPERATIONS
from edbench_harness.spec.protocol import Reply, Status
from edbench_harness.spec.workloads import Workload
from folders import edbench, user_folder

# Loops over libsodium, with the faults of code that has four lanes.
CALLS = """
#include <string.h>
static int planted(const char *name) { return strstr(PLANTED, name) != NULL; }
static volatile int sink;
static void spill(size_t at, const uint8_t *secret) {
    if (at == 18 && planted("leak")) if (secret[5] & 16) sink++;
}
int edbench_keygen_many(uint8_t *pks, uint8_t *sks, const uint8_t *seeds, size_t count) {
    for (size_t i = 0; i < count; i++) {
        spill(i, seeds + 32 * i);
        crypto_sign_seed_keypair(pks + 32 * i, sks + 64 * i, seeds + 32 * i);
    }
    if (count % 4 == 3 && planted("tail")) memcpy(sks + 64 * count - 32, pks, 32);
    if (count > 4 && planted("scribble")) memset((uint8_t *)seeds + 32 * 4, 0, 32);
    return 0;
}
int edbench_sign_many(uint8_t *sigs, const edbench_signing_item *items, size_t count, void *scratch,
                      size_t scratch_len) {
    for (size_t i = 0; i < count; i++) {
        const size_t length = items[i].message_len, first = items[i - i % 4].message_len;
        spill(i, items[i].secret_key);
        crypto_sign_detached(sigs + 64 * i, NULL, items[i].message,
                             planted("length") && first < length ? first : length,
                             items[i].secret_key);
    }
    return 0;
}
int edbench_verify_many(const edbench_item *items, size_t count, uint8_t *valid, void *scratch,
                        size_t scratch_len) {
    int status = 0;
    for (size_t i = 0; i < count; i++) {
        const edbench_item *item = &items[i % 4 == 3 && planted("lane") ? i - 1 : i];
        uint8_t sig[64], s[64] = {0};
        memcpy(sig, item->signature, 64);
        memcpy(s, sig + 32, 32);
        if (planted("range")) crypto_core_ed25519_scalar_reduce(sig + 32, s);
        valid[i] =
            !crypto_sign_verify_detached(sig, item->message, item->message_len, item->public_key);
        status = (planted("status") ? 0 : status) | !valid[i];
    }
    return -status;
}
"""


def with_faults(folder, planted):
    manifest = user_folder(folder, top=f"#define PLANTED {planted}\n{CALLS}") / "impl.toml"
    manifest.write_text(f"capabilities = {list(BULK_OPERATIONS)}\n{manifest.read_text()}")
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return with_faults(tmp_path_factory.mktemp("bulk"), 'getenv("PLANTED")')


@pytest.mark.parametrize(
    ("faults", "suites"),
    [
        ("none", []),
        ("tail length lane", ["many keys", "many signatures", "many verdicts"]),
        ("scribble range", ["many keys", "many verdicts"]),
        ("status", ["many verdicts"]),
    ],
)
def test_check_catches_each_fault_in_its_own_suite(folder, faults, suites):
    done = edbench("check", "--quick", "--impl", folder, "--format", "json", PLANTED=faults)
    records = json.loads(done.stdout)
    assert [record["suite"] for record in records if record["failed"]] == suites
    assert (
        sum(record["suite"].startswith("many") and record["passed"] > 0 for record in records) == 3
    )
    assert done.returncode == bool(suites)


def test_fuzz_catches_each_fault_shrinks_it_and_replays_it(folder, tmp_path):
    options = ("--cycles", 1, "--seed", 1, "--no-sanitize", "--findings", tmp_path)
    done = edbench("fuzz", "--impl", folder, *options, PLANTED="tail length range")
    assert done.returncode == 1
    found = {load_finding(path).calls[-1].op: path for path in tmp_path.iterdir()}
    sizes = {op: len(load_finding(path).calls[-1].items) for op, path in found.items()}
    assert (sizes["keygen_many"] in (3, 7), sizes["sign_many"], sizes["verify_many"]) == (
        True,
        2,
        1,
    )
    for op, fault in zip(BULK_OPERATIONS, ("tail", "length", "range"), strict=True):
        assert edbench("replay", found[op], PLANTED=fault).returncode == 1
        assert edbench("replay", found[op], PLANTED="none").returncode == 0


def test_a_saved_call_needs_a_seed_for_each_item():
    item = {"public_key": "", "signature": "", "message": ""}
    assert (
        SavedCall(op="sign_many", seed="00" * 64, items=[item] * 2).step().seeds == [bytes(32)] * 2
    )
    with pytest.raises(ValueError, match="for each item"):
        SavedCall(op="sign_many", seed="00" * 32, items=[item] * 2)


@pytest.mark.skipif(not shutil.which("valgrind"), reason="needs Valgrind")
@pytest.mark.parametrize("check", ["taint", pytest.param("trace", marks=pytest.mark.extended)])
def test_leak_finds_a_branch_on_the_last_of_many_secrets(tmp_path, check):
    folder = with_faults(tmp_path, '"leak"')  # a traced runner gets no environment
    done = edbench("leak", "--impl", folder, "--check", check, "--format", "json")
    branches = {row["op"] for row in json.loads(done.stdout) if row["kind"] == "branch"}
    assert (done.returncode, branches) == (1, {"keygen_many", "sign_many"})


def test_bench_gives_a_figure_for_each_item(folder, tmp_path):
    ops = (f"--op={op}" for op in BULK_OPERATIONS)
    options = ("--impl", folder, *ops, "--batch=8", "--quick", "--format=json")
    done = edbench("bench", *options, cwd=tmp_path, PLANTED="none")
    assert [(r["op"], r["batch"]) for r in json.loads(done.stdout)] == [
        (op, 8) for op in BULK_OPERATIONS
    ]


@pytest.mark.parametrize("op", BULK_OPERATIONS)
@pytest.mark.parametrize("deterministic", [True, False])
def test_a_timed_reply_with_its_last_item_wrong_is_refused(op, deterministic):
    with reference_subject().start() as runner:
        inputs = InputMaker(runner, 0)
        (call,) = inputs.calls(Workload(op, batch=5), 1)
        *rest, last = (reply := runner.call(call.request)).fields
        spoiled = Reply(Status.OK, (*rest, last[:-1] + bytes([last[-1] ^ 1])))
        cut = Reply(Status.OK, (*rest, last[:-1]))
        verdicts = [inputs.is_right(call, each, deterministic) for each in (reply, spoiled, cut)]
    assert verdicts == [True, False, False]


def test_a_reply_of_many_keys_fits_although_it_outgrows_its_request():
    request = protocol.keygen_many(n.to_bytes(32, "little") for n in range(300))
    tainted = protocol.Request(protocol.Opcode.TAINTED, (protocol.encode(*request),))
    with reference_subject().start() as runner:
        reply = runner.call(request)
        timed = protocol.measure_result(runner.call(protocol.measure([request] * 2)))
        assert runner.call(tainted).fields[:2] == reply.fields
    assert [each.reply for each in timed] == [reply] * 2
    for single, answer in one_by_one(request, reply)[::23]:
        key = model.public_key(seed := single.fields[0])
        assert answer.fields == (key, seed + key)
