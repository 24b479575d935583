"""The bulk calls give exactly what the single ones would."""

import functools
import itertools
import random

import pytest

import edb_model as model
from edb_build import FOR_SPEED, LANE_BACKENDS, Build
from edb_cases import rfc8032_vectors
from edb_model import BASE, TORSION, L, encode, to_bytes
from edb_rules import BAD_ARGUMENT, INVALID, OK, RULES, expected_status, items_by_key

RFC8032, OPENSSL = 1, 4  # edb_rules
# Around the lengths at which SHA-512 needs another block, after a prefix of 32 or 64 bytes.
LENGTHS = (0, 1, 47, 48, 63, 64, 79, 80, 95, 96, 97, 224, 700)
WITH_LANES = [FOR_SPEED, *(Build(backend=name) for name in LANE_BACKENDS)]


@pytest.fixture(params=[*WITH_LANES, Build()], ids=str)
def bulk(edb_server, request):
    """The last has no lanes."""
    return edb_server("api", request.param)


@functools.cache
def signed(number):
    """Seed, message, public key and signature."""
    rng = random.Random(number)
    seed, message = rng.randbytes(32), rng.randbytes(LENGTHS[number % len(LENGTHS)])
    return seed, message, *model.sign(seed, message)


def assert_signs(api, cases):
    seeds, messages, keys, signatures = ([case[i] for case in cases] for i in range(4))
    secrets = map(bytes.__add__, seeds, keys)
    expected = [b"".join(parts) for parts in (keys, secrets, signatures, signatures)]
    assert api("sign_many", b"".join(seeds), *messages) == expected


def assert_verdicts(api, items, rules):
    verdicts = [expected_status(item, rules) == OK for item in items]
    status = OK if all(verdicts) else INVALID
    answers = api("verify_many", [rules], *itertools.chain(*items))
    assert answers == [status, bytes(verdicts), status]


def valid_items(count):
    return [(sig, key, message) for _, message, key, sig in map(signed, range(count))]


def test_every_variant_follows_rfc8032(api):
    vectors = rfc8032_vectors() * 2
    assert_signs(api, [(seed, message, key, sig) for seed, key, message, sig in vectors])
    items = [(sig, key, message) for _, key, message, sig in vectors[:4]]
    assert_verdicts(api, [*items, (*items[0][:2], b"another message")], 0)


@pytest.mark.parametrize("count", [*range(10), 15, 16, 17, 18, 35])
def test_any_number_of_keys_and_messages_of_unequal_lengths(bulk, count):
    assert_signs(bulk, random.Random(count).sample(list(map(signed, range(40))), count))


@functools.cache
def comb_scalars():
    """Scalar n has the signs n, or nearly, at every offset of every block of eight teeth."""
    blocks = (bytes(255 * (n >> tooth & 1) for tooth in range(8)) for n in range(256))
    scalars = [(2 * model.to_int(block * 4) + 1) % 2**252 for block in blocks]
    scalars += [0, 1, 2, L - 2, L - 1, 2**252, 2**252 - 1]
    return scalars, b"".join(encode(model.multiply(scalar, BASE)) for scalar in scalars)


@pytest.mark.parametrize("build", WITH_LANES[:2], ids=str)
def test_every_entry_of_the_wide_comb_and_extreme_scalars(edb_server, build):
    scalars, points = comb_scalars()
    assert edb_server("api", build)("base_multiples", b"".join(map(to_bytes, scalars))) == [points]


@pytest.mark.parametrize("rules", RULES)
def test_edge_cases_get_their_single_verdicts(bulk, rules):
    items = [*itertools.chain(*items_by_key().values()), *valid_items(20)]
    assert_verdicts(bulk, random.Random(rules).sample(items, len(items)), rules)


@pytest.mark.parametrize("count", range(8))
def test_a_bad_item_in_any_lane_spoils_no_other(bulk, count):
    items = valid_items(count)
    assert_verdicts(bulk, items, 0)
    for at, (signature, key, message) in enumerate(items):
        bad = [
            (signature, key, message + b"!"),
            (signature, to_bytes(2), message),  # off the curve
            (signature[:32] + to_bytes(L), key, message),
        ][(at + count) % 3]
        assert_verdicts(bulk, [*items[:at], bad, *items[at + 1 :]], 0)


def test_no_item_on_the_curve(bulk):
    assert_verdicts(bulk, [(sig, to_bytes(2), m) for sig, _, m in valid_items(4)], 0)


@pytest.mark.parametrize("rules", [RFC8032, OPENSSL])
def test_challenges_whose_halves_are_long_or_short(bulk, rules):
    """No hash gives these. The key has a part of order 8, which only the right multiple cancels."""
    rng = random.Random(rules)
    secret, nonce = rng.randrange(L), rng.randrange(L)
    key = encode(model.add(model.multiply(secret, BASE), TORSION[1]))
    commitment = model.multiply(nonce, BASE)
    challenges = [0, 1, 8, 2**126, 2**128 - 1, 2**140, 2**180 + 1, 2**252, L - 1, L // 2, L // 3]
    challenges += [8 * L // 9, int("8" * 31, 16), int("7" * 31, 16), *rng.sample(range(2**60), 2)]
    for _ in range(2):
        rng.shuffle(challenges)
        for start in range(0, len(challenges), 4):
            claims, held = [], 0
            for lane, k in enumerate(challenges[start : start + 4]):
                error, torsion = rng.choice([(0, 0), (0, 0), (1, 0), (0, 4)])
                r = model.add(commitment, model.multiply((torsion - k) % 8, TORSION[1]))
                s = (nonce + k * secret + error) % L
                claims += encode(r) + to_bytes(s), key, to_bytes(k)
                held |= (not error and (not torsion or rules == RFC8032)) << lane
            assert bulk("claims", [rules], *claims) == [bytes([held])]


def test_bad_arguments_write_no_key_or_signature(default_api):
    output, *statuses = default_api("misuse_bulk")
    assert (any(output), statuses) == (False, [BAD_ARGUMENT] * 16)


def test_bad_arguments_zero_the_verdicts(default_api):
    good, (signature, key, message) = valid_items(2)
    for rules, last in ((len(RULES), good), (0, (b"", key, message)), (0, (signature, b"", b""))):
        answers = default_api("verify_many", [rules], *good, *last)
        assert answers == [BAD_ARGUMENT, bytes(2), BAD_ARGUMENT]
