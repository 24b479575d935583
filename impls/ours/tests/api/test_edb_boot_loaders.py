"""Ed25519ph from a digest, a SHA-512 that the program supplies, and the check of a public key."""

import hashlib
import random

from hypothesis import given
from hypothesis import strategies as st

import edb_model as model
from edb_build import LIBRARY, Build, run
from edb_strategies import examples, seeds

OK, INVALID, BAD_ARGUMENT = b"\x00", b"\xff", b"\xfe"


@examples(20)
@given(seed=seeds, context=st.binary(max_size=255), message=st.binary())
def test_a_digest_gives_the_signature_of_ed25519ph(default_api, seed, context, message):
    digest = hashlib.sha512(message).digest()
    key, signature = model.sign(seed, digest, model.dom2(1, context))
    assert default_api("sign_digest", seed, context, digest) == [OK, signature]
    assert default_api("verify_digest", signature, key, [0], context, digest) == [OK]
    changed = digest[:-1] + bytes([digest[-1] ^ 1])
    assert default_api("verify_digest", signature, key, [0], context, changed) == [INVALID]


def test_bad_arguments(default_api):
    for context, digest in ((bytes(256), bytes(64)), (b"", b"")):
        assert default_api("sign_digest", bytes(32), context, digest) == [BAD_ARGUMENT, bytes(64)]
        assert default_api("verify_digest", bytes(64), bytes(32), [0], context, digest) == [
            BAD_ARGUMENT
        ]
    assert default_api("verify_digest", bytes(64), bytes(32), [9], b"", bytes(64)) == [BAD_ARGUMENT]
    assert default_api("check_public_key", b"") == [BAD_ARGUMENT]


def assert_only_keys_of_prime_order_pass(api):
    rng = random.Random(1)
    honest = model.multiply(rng.randrange(model.L), model.BASE)
    keys = [model.encode(model.add(honest, torsion)) for torsion in model.TORSION]
    keys += [
        *map(model.encode, model.TORSION),
        *model.NON_CANONICAL,
        *(rng.randbytes(32) for _ in range(24)),
    ]

    def is_valid(key):
        point = model.decode(key)
        return (
            point not in (None, model.IDENTITY)
            and model.encode(point) == key
            and model.multiply(model.L, point) == model.IDENTITY
        )

    assert 2 <= sum(map(is_valid, keys)) < 10
    assert [
        key for key in keys if api("check_public_key", key) != [OK if is_valid(key) else INVALID]
    ] == []


def test_only_keys_of_prime_order_pass(api):
    assert_only_keys_of_prime_order_pass(api)


def test_they_do_in_vector_lanes_too(lane_api):
    assert_only_keys_of_prime_order_pass(lane_api)


_ENGINE = """
#include <openssl/evp.h>
#include "edb25519.h"
void edb_external_sha512(uint8_t digest[64], const edb_piece *pieces, size_t count) {
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    EVP_DigestInit(hash, EVP_sha512());
    for (size_t i = 0; i < count; i++) EVP_DigestUpdate(hash, pieces[i].bytes, pieces[i].length);
    EVP_DigestFinal(hash, digest, NULL);
    EVP_MD_CTX_free(hash);
    digest[9] ^= FAULT;
}
int main(void) { return edb_self_test() != (FAULT ? EDB_SELF_TEST_FAILED : EDB_OK); }
"""


def test_a_programs_own_sha512_takes_the_place_of_ours(tmp_path):
    flags = ("-Os", "-DEDB_EXTERNAL_SHA512", "-ffunction-sections", "-fdata-sections")
    build = Build("signed-comb", flags=flags)
    objects, program = build.objects(tmp_path), tmp_path / "program"
    for fault in (0, 1):
        source = (f"-DFAULT={fault}", f"-I{LIBRARY / 'include'}", "-xc", "-")
        run("cc", *objects, *source, "-lcrypto", "-o", program, input=_ENGINE)
        run(program)
    calls = ("edb_seed_keypair", "edb_sign", "edb_verify_with", "edb_signing_key_sign_with")
    roots = (f"-Wl,--require-defined={name}" for name in calls)
    run("cc", "-nostdlib", "-r", "-Wl,--gc-sections", *roots, *objects, "-o", program)
    assert "edb_sha512" not in run("nm", "--defined-only", program)
