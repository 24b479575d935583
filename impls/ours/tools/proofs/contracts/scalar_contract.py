"""The reduction and the products of src/scalar.h, modulo L, as claims."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ..backends import Backend
from ..claims import Claim, Element
from ..interpreter import Interpreter

L = 2**252 + 27742317777372353535851937790883648493


def source(backend: Backend) -> str:
    return f'#include "{backend.header}"'


def claims(backend: Backend, machine: Interpreter) -> Iterator[Claim]:
    def integer(bits: int) -> Element:
        offsets = tuple(range(0, bits, 8 * backend.word_bytes))
        most = 256**backend.word_bytes - 1
        return Element(offsets, (most,) * len(offsets), backend.word_bytes)

    scalar = integer(256)
    least = replace(scalar, canonical=True, modulus=L)
    case = f"in words of {8 * backend.word_bytes} bits ({backend.name})"
    products = ("scalar_add_row", "word_multiply_add", "half_product", "scalar_fold")
    claim = partial(Claim, outputs=(least,), case=case, opaque=products)
    yield claim("edb_scalar_reduce", inputs=(integer(512),), expected=lambda x: [x])
    for name, first in (("multiply_add", scalar), ("weigh_add", integer(128))):
        inputs = (first, scalar, scalar)
        yield claim(f"edb_scalar_{name}", inputs=inputs, expected=lambda a, b, c: [a * b + c])
