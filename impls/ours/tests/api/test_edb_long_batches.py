"""Batches by each algorithm and rule set, and the work that they take, under the sanitizers.

The work is counted, not timed. The search for bad signatures would hide a combined equation that
always fails, so valid batches must also take no single check.
"""

import itertools
import random
import struct
from typing import NamedTuple

import pytest

import edb_model as model
from edb_build import SANITIZERS, Build, runnable_backends
from edb_cases import edge_cases
from edb_model import L, to_bytes, to_int

OK, INVALID, BAD_ARGUMENT, UNSUPPORTED_RULES = 0, 255, 254, 253
DEFAULT, RFC8032, ZIP215, LIBSODIUM, OPENSSL = range(5)
AUTOMATIC, STRAUS, BOS_COSTER, PIPPENGER = ALGORITHMS = range(4)
GOOD, SHARED_KEY, BAD = range(3)
GROUP = 4096


class Answer(NamedTuple):
    status: int
    verdicts: list[int]
    decoded: int
    singles: int
    terms: dict[int, int]  # in combined equations, by algorithm


def counting(build):
    names = ("fill_slots", "sum_terms", "claim_holds")
    summing = "fma" if build.backend == "avx2" else build.backend
    wraps = [f"-Wl,--wrap=edb_{summing}_{name}_vartime" for name in names]
    return build._replace(flags=(*build.flags, *wraps))


@pytest.fixture(scope="module")
def server(edb_server):
    build = Build("comb", runnable_backends()[:2][-1], flags=("-O1", *SANITIZERS))
    return edb_server("batch", counting(build))


@pytest.fixture(scope="module")
def lane_server(edb_server, lane_backend):
    return edb_server("batch", counting(Build(backend=lane_backend)))


def ask(server, command, *items, rules=DEFAULT, algorithm=AUTOMATIC, scratch=(1, 0)):
    """`scratch` is its offset from an aligned address, and how many bytes it lacks."""
    [status], verdicts, work = server(command, [rules, algorithm, *scratch], *items)
    decoded, singles, *terms = struct.unpack("6I", work)
    return Answer(status, [*verdicts], decoded, singles, {k: n for k, n in enumerate(terms) if n})


def judge(server, kinds, **settings):
    answer = ask(server, "generated", kinds, **settings)
    expected = [int(not kind & BAD) for kind in kinds]
    assert (answer.status, answer.verdicts) == (OK if all(expected) else INVALID, expected)
    return answer


@pytest.mark.parametrize("algorithm", [STRAUS, BOS_COSTER, PIPPENGER])
@pytest.mark.parametrize("count", [2, 3, 64, 65])
def test_a_chosen_algorithm_is_the_one_used(server, algorithm, count):
    answer = judge(server, [GOOD] * count, algorithm=algorithm)
    assert (answer.singles, answer.terms) == (0, {algorithm: 2 * count + 1})
    judge(server, [*[GOOD] * (count - 1), BAD], algorithm=algorithm)


@pytest.mark.parametrize(("count", "algorithm"), [(47, STRAUS), (48, PIPPENGER)])
def test_the_default_picks_by_size(server, count, algorithm):
    answer = judge(server, [GOOD] * count)
    assert (answer.singles, answer.terms) == (0, {algorithm: 2 * count + 1})


@pytest.mark.parametrize(("count", "algorithm"), [(2, STRAUS), (20, STRAUS), (21, PIPPENGER)])
def test_lanes_pick_by_size(lane_server, count, algorithm):
    answer = judge(lane_server, [GOOD] * count)
    assert (answer.singles, answer.terms) == (0, {algorithm: 2 * count + 1})


@pytest.mark.parametrize("algorithm", [STRAUS, BOS_COSTER, PIPPENGER])
def test_lanes_search_the_sum_of_any_algorithm(lane_server, algorithm):
    """A wrong sum would leave the verdicts right, and the good signatures to single checks."""
    kinds = [GOOD, SHARED_KEY] * 8 + [BAD]
    assert judge(lane_server, kinds, algorithm=algorithm, scratch=(9 * algorithm, 0)).singles <= 3


def test_lanes_judge_an_all_bad_batch(lane_server):
    assert judge(lane_server, [BAD, SHARED_KEY | BAD] * 3).singles == 6


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_no_signature_and_one(server, algorithm):
    for kinds in ([], [GOOD], [BAD]):
        answer = judge(server, kinds, algorithm=algorithm)
        assert (answer.decoded, answer.singles) == (0, len(kinds))


def test_a_full_group_and_one_more(server):
    assert judge(server, [SHARED_KEY] * GROUP).terms == {PIPPENGER: GROUP + 3 + 1}
    answer = judge(server, [*[SHARED_KEY] * GROUP, SHARED_KEY | BAD])
    assert answer.decoded == GROUP + 1 + 2 * 3


def test_a_repeated_key_is_decoded_once_and_makes_one_term(server):
    answer = judge(server, [GOOD, SHARED_KEY] * 20)
    points = 40 + 20 + 3
    assert (answer.decoded, answer.singles, sum(answer.terms.values())) == (points, 0, points + 1)


def test_keys_that_differ_only_in_their_sign_are_not_merged(server):
    signature, key, message = edge_cases()[0].item
    secret, nonce = 3**150 % L, 5**100 % L
    opposite = to_bytes(to_int(key) ^ 2**255)
    other = model.respond(-secret, opposite, nonce, signature[:32], message)
    answer = ask(server, "given", signature, key, message, other, opposite, message)
    assert (answer.status, answer.singles) == (OK, 0)


def test_every_pattern_of_bad_signatures_in_a_short_batch(server):
    for kinds in itertools.product([GOOD, BAD], repeat=6):
        judge(server, kinds)


@pytest.mark.parametrize("share", [0.02, 0.1, 0.5, 0.9])
def test_bad_signatures_anywhere(server, share):
    rng = random.Random(share)
    for count in (9, 33, 127):
        judge(server, [rng.randrange(2) | BAD * (rng.random() < share) for _ in range(count)])


def test_one_bad_signature_costs_about_one_more_sum(server):
    answer = judge(server, [*[GOOD] * 511, BAD])
    assert answer.decoded == 1024
    assert answer.singles <= 3
    assert sum(answer.terms.values()) <= 2 * 1025 + 9


@pytest.mark.parametrize("count", [2, 4, 8, 64, 200])
def test_an_all_bad_batch_costs_at_most_two_sums_and_its_single_checks(server, count):
    answer = judge(server, [BAD] * count)
    assert (answer.decoded, answer.singles) == (2 * count, count)
    assert sum(answer.terms.values()) <= 2 * (2 * count + 1)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_scratch_of_the_exact_size_at_odd_alignments(server, algorithm):
    for offset in (*range(0, 64, 7), 1, 17, 33, 49):
        judge(server, [GOOD, BAD, GOOD, GOOD], algorithm=algorithm, scratch=(offset, 0))


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ({"scratch": (0, 1)}, BAD_ARGUMENT),
        ({"algorithm": 4}, BAD_ARGUMENT),
        ({"rules": 5}, BAD_ARGUMENT),
        ({"rules": LIBSODIUM}, UNSUPPORTED_RULES),
        ({"rules": OPENSSL}, UNSUPPORTED_RULES),
    ],
)
def test_a_refusal_zeroes_the_verdicts_and_writes_nothing_else(server, settings, status):
    assert ask(server, "generated", [GOOD] * 3, **settings) == (status, [0] * 3, 0, 0, {})


def test_scratch_stays_within_the_header_s_bounds(server):
    sizes = struct.unpack("3N", *server("bounds"))
    assert all(size < kib * 1024 for size, kib in zip(sizes, (220, 800, 2048), strict=True)), sizes


def is_valid(case, rules):
    """In the edge cases, an equation with a point of small order is true."""
    if case.name.startswith(("small-order A", "identities", "all zero")):
        return rules != DEFAULT
    if rules == ZIP215 and case.name.startswith("non-canonical"):
        y = to_int(bytes.fromhex(case.name.split()[-1])) % 2**255 % model.P
        return y in {point[1] for point in model.TORSION}
    return case.valid


def assert_judges_edge_cases(server, rules, algorithm):
    def verify(cases):
        items = itertools.chain(*(case.item for case in cases))
        return ask(server, "given", *items, rules=rules, algorithm=algorithm)

    assert verify(edge_cases()).verdicts == [is_valid(case, rules) for case in edge_cases()]
    answer = verify([case for case in edge_cases() if is_valid(case, rules)])
    assert (answer.status, answer.singles) == (OK, 0)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("rules", [DEFAULT, RFC8032, ZIP215])
def test_edge_cases_under_each_cofactored_rule_set(server, rules, algorithm):
    assert_judges_edge_cases(server, rules, algorithm)


@pytest.mark.parametrize(("rules", "algorithm"), [(DEFAULT, STRAUS), (ZIP215, PIPPENGER)])
def test_edge_cases_in_lanes(lane_server, rules, algorithm):
    assert_judges_edge_cases(lane_server, rules, algorithm)


def test_each_weight_depends_on_the_entropy_and_on_every_part_of_every_item(server):
    def weights(entropy, *parts):
        """The parts are R, S, the key and the message of two items."""
        first, second = ((r + s, *rest) for r, s, *rest in (parts[:4], parts[4:]))
        return server("weights", entropy, *first, *second)

    # As encodings, 3 to 5 are points and so stay in the equation.
    parts = [to_bytes(3)] * 5 + [to_bytes(4)] * 4
    found = weights(*parts)
    for index in range(len(parts)):
        found += weights(*parts[:index], to_bytes(5), *parts[index + 1 :])
    assert len(set(found)) == len(found) == 20
    assert all(weight[0] & 1 for weight in found)
    assert max(to_int(weight).bit_length() for weight in found) == 128
