"""The prover's model of doubles, against this machine's own."""

import math
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edb_strategies import examples
from proofs.doubles import Doubles
from proofs.errors import ProofError
from proofs.words import Words


def bits(value):
    return struct.unpack("<Q", struct.pack("<d", value))[0]


@examples(100)
@given(a=st.integers(2**52, 2**70), b=st.integers(2**52, 2**70), c=st.integers(2**52, 2**150))
def test_both_neighbours_of_the_exact_result_are_allowed_and_no_other(a, b, c):
    a, b, c = map(float, (a, b, c))
    exact, words = int(a) * int(b) + int(c), Words()
    nearest = float(exact)
    below = nearest if nearest <= exact else math.nextafter(nearest, 0)
    above = nearest if nearest >= exact else math.nextafter(nearest, math.inf)
    result = Doubles(words).multiply_add(bits(a), bits(b), bits(c))
    assert words.range(result) == (bits(below), bits(above))


@pytest.mark.parametrize(
    ("factor", "complaint"), [(2.0**600, "overflow"), (0.5, "no integer"), (-(2.0**60), "integer")]
)
def test_what_it_cannot_follow_is_refused(factor, complaint):
    with pytest.raises(ProofError, match=complaint):
        Doubles(Words()).multiply_add(bits(factor), bits(factor), bits(2.0**52))
