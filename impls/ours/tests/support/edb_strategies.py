"""Inputs biased to the extremes, where carries are lost, and each back end's limb layout."""

from typing import NamedTuple

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

import edb_model as model
from edb_model import L, P


def examples(count):
    return settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


class Layout(NamedTuple):
    offsets: tuple[int, ...]
    saturated: bool = False

    def widths(self):
        ends = (*self.offsets[1:], 256 if self.saturated else 255)
        return [end - offset for offset, end in zip(self.offsets, ends, strict=True)]

    def bounds(self, magnitude):
        if self.saturated:
            return [2**width - 1 for width in self.widths()]
        return [magnitude * 17 * 2 ** (width - 4) for width in self.widths()]

    def split(self, value):
        pairs = zip(self.offsets, self.widths(), strict=True)
        return [(value >> offset) % 2**width for offset, width in pairs]

    def value(self, limbs):
        return sum(limb << offset for limb, offset in zip(limbs, self.offsets, strict=True))

    def extreme_limbs(self, rng, magnitude):
        """Each limb is near 0, near a full word or near its bound, or else random."""
        if rng.random() < 0.1:
            return self.bounds(magnitude)
        if rng.random() < 0.2:
            near = rng.choice([0, P, 2 * P]) + rng.randint(-40, 40)
            return self.split(near % 2 ** sum(self.widths()))
        limbs = []
        for width, bound in zip(self.widths(), self.bounds(magnitude), strict=True):
            centre = rng.choice([0, 2 ** (width - 1), 2**width - 1, bound, rng.randint(0, bound)])
            limbs.append(min(bound, max(0, centre + rng.choice([0, 0, rng.randint(-40, 40)]))))
        return limbs


LAYOUTS = {
    "portable32": Layout(tuple((51 * i + 1) // 2 for i in range(10))),
    "compact": Layout(tuple(range(0, 256, 32)), saturated=True),
    "portable64": Layout(tuple(range(0, 255, 51))),
    "umaal": Layout(tuple(range(0, 256, 32)), saturated=True),
    "words32": Layout(tuple(range(0, 256, 32)), saturated=True),
    "aarch64": Layout(tuple(range(0, 256, 64)), saturated=True),
    "adx": Layout(tuple(range(0, 256, 64)), saturated=True),
}


def element(limbs, magnitude=1):
    """A field element as arithmetic_server.c reads it."""
    return b"".join(model.to_bytes(limb, 8) for limb in limbs) + bytes([magnitude])


def integers(bits):
    """Integers of extreme 32-bit words, or next to a multiple of L or a power of two."""
    word = st.sampled_from([0, 1, 2**31, 2**32 - 1]) | st.integers(0, 2**32 - 1)
    words = st.lists(word, min_size=bits // 32, max_size=bits // 32)
    multiples = st.integers(0, 2**bits // L).map(lambda k: k * L)
    powers = st.integers(0, bits).map(lambda k: 2**k)
    return st.one_of(
        words.map(lambda ws: sum(w << 32 * i for i, w in enumerate(ws))),
        st.builds(lambda x, d: (x + d) % 2**bits, multiples | powers, st.integers(-2, 2)),
        st.binary(min_size=bits // 8, max_size=bits // 8).map(model.to_int),
    )


rngs = st.randoms(use_true_random=True)
seeds = st.binary(min_size=32, max_size=32)
scalars = integers(256).map(lambda value: value % L)
encodings = integers(256).map(model.to_bytes)
points = st.sampled_from(model.TORSION) | encodings.map(model.decode).filter(bool)
