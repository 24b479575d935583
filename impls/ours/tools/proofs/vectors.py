"""Vectors of words, and the x86 intrinsics on them that are not plain IR."""

import re
from dataclasses import dataclass

from .errors import UnsupportedError
from .memory import number
from .polynomial import Number
from .words import Words, known


@dataclass(frozen=True)
class Vector:
    """Keeps the lanes that it was made with, so a cast there and back cuts nothing up."""

    bits: int
    lanes: tuple[Number, ...]


def lanes_of(words: Words, x: object, bits: int) -> tuple[Number, ...]:
    if not isinstance(x, Vector):
        return (number(x),)
    if bits == x.bits:
        return x.lanes
    if bits < x.bits:
        starts = range(0, x.bits, bits)
        return tuple(words.bit_field(lane, start, bits) for lane in x.lanes for start in starts)
    each = bits // x.bits
    parts = [
        words.unsigned(lane, x.bits) * 2 ** (i % each * x.bits) for i, lane in enumerate(x.lanes)
    ]
    return tuple(sum(parts[i : i + each]) for i in range(0, len(parts), each))


def multiply_add_52(words: Words, high: bool, total: object, a: object, b: object) -> Vector:
    rows = zip(*(lanes_of(words, x, 64) for x in (total, a, b)), strict=True)
    return Vector(
        64, tuple(t + words.split(words.full_product(x, y, 52), 52)[high] for t, x, y in rows)
    )


def shuffle_bytes(words: Words, x: object, controls: object) -> Vector:
    """vpshufb, where it moves or clears whole 64-bit lanes."""
    lanes = lanes_of(words, x, 64)
    moved: list[Number] = []
    for i, control in enumerate(lanes_of(words, controls, 64)):
        choices = {
            0x0706050403020100: lanes[i & ~1],
            0x0F0E0D0C0B0A0908: lanes[i | 1],
            2**64 - 1: 0,
        }
        order = known(words.unsigned(control, 64), "a shuffle")
        if order not in choices:
            raise UnsupportedError(f"a shuffle within a lane, in {words.place}")
        moved.append(choices[order])
    return Vector(64, tuple(moved))


def x86_intrinsic(words: Words, name: str, arguments: list[object]) -> Vector:
    if found := re.search(r"\.vpmadd52([lh])\.", name):
        return multiply_add_52(words, found[1] == "h", *arguments)
    if name.endswith(".avx2.permd"):
        lanes, picks = (lanes_of(words, argument, 32) for argument in arguments)
        return Vector(32, tuple(lanes[known(pick, "a permutation") % 8] for pick in picks))
    if name.endswith(".avx2.pshuf.b"):
        return shuffle_bytes(words, *arguments)
    if found := re.search(r"\.ps(ll|rl)([iv])\.([dq])\b", name):
        bits = 32 if found[3] == "d" else 64
        opcode = "shl" if found[1] == "ll" else "lshr"
        lanes = lanes_of(words, arguments[0], bits)
        counts = lanes_of(words, arguments[1], bits) * (len(lanes) if found[2] == "i" else 1)
        shifted = (
            words.binary(opcode, lane, count, bits) if known(count, "a shift") < bits else 0
            for lane, count in zip(lanes, counts, strict=True)
        )
        return Vector(bits, tuple(shifted))
    raise UnsupportedError(f"the intrinsic {name}")
