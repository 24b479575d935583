"""NEON's integer instructions, for both instruction sets. A register is one or two halves of 64
bits, and each half keeps the lanes that it was written with."""

import operator
import re
from collections.abc import Callable, Sequence
from functools import partial

from ..assembly import Processor, constant
from ..errors import UnsupportedError
from ..memory import Memory, Pointer, number
from ..polynomial import Number
from ..vectors import Vector, lanes_of
from ..words import known
from .aarch64 import AArch64
from .arm32 import Arm32

Halves = Sequence[Vector]
ONES = 2**32 - 1


def from_lanes(bits: int, lanes: Sequence[Number]) -> list[Vector]:
    each = 64 // bits
    return [Vector(bits, tuple(lanes[i : i + each])) for i in range(0, len(lanes), each)]


class Lanes:
    """The registers, and the operations under their aarch64 names."""

    def __init__(self, cpu: Processor) -> None:
        self.cpu, self.words = cpu, cpu.words
        self.halves: dict[int, Vector] = {}

    def get(self, first: int, count: int) -> Halves:
        for index in range(first, first + count):
            if index not in self.halves:
                self.halves[index] = Vector(64, (self.words.anything(64),))
        return [self.halves[index] for index in range(first, first + count)]

    def set(self, first: int, halves: Halves) -> None:
        self.halves.update(enumerate(halves, first))

    def lanes(self, halves: Halves, bits: int) -> list[Number]:
        return [lane for half in halves for lane in lanes_of(self.words, half, bits)]

    def load(self, at: Pointer, count: int) -> Halves:
        def half(place: Pointer) -> Vector:
            size = 8 if place.region.cells.get(place.offset, (0, 0))[1] == 8 else 4
            words = (self.cpu.memory.load(place.plus(i), size) for i in range(0, 8, size))
            return Vector(8 * size, tuple(map(number, words)))

        return [half(at.plus(8 * i)) for i in range(count)]

    def store(self, at: Pointer, halves: Halves) -> None:
        for i, half in enumerate(halves):
            for j, lane in enumerate(half.lanes):
                self.cpu.memory.store(at.plus(8 * i + j * half.bits // 8), half.bits // 8, lane)

    def low_words(self, halves: Halves) -> list[Number]:
        """A word is anything congruent to it, so a lane of 64 bits stands for its low word too."""
        return [half.lanes[0] for half in halves]

    def each(self, bits: int, rule: Callable[..., Number], *sources: Halves) -> Halves:
        rows = zip(*(self.lanes(source, bits) for source in sources), strict=True)
        return from_lanes(bits, [rule(*row) for row in rows])

    def shifted(self, x: Number, amount: int, bits: int) -> Number:
        return self.words.binary("lshr", x, amount, bits)

    def run(
        self, name: str, bits: int, old: Halves, sources: Sequence[Halves], amount: int
    ) -> Halves:
        """`bits` is the width of the result's lanes, and `amount` is any constant operand."""
        words = self.words
        if name in ("add", "sub"):
            return self.each(bits, getattr(operator, name), *sources)
        if name == "mul":
            return self.each(bits, lambda a, b: words.binary("mul", a, b, bits), *sources)
        if name in ("umull", "umlal"):
            rows = zip(*(self.lanes(source, 32) for source in sources), strict=True)
            products = from_lanes(64, [words.full_product(a, b, 32) for a, b in rows])
            return products if name == "umull" else self.each(64, operator.add, old, products)
        if (name, bits, amount) == ("usra", 64, 32):
            return [self._add_high_word(*both) for both in zip(old, sources[0], strict=True)]
        if name == "usra":
            return self.each(bits, lambda a, b: a + self.shifted(b, amount, bits), old, *sources)
        if name == "shrn":
            return from_lanes(32, [self.shifted(x, amount, 64) for x in self.lanes(sources[0], 64)])
        if name in ("and", "bic"):
            a, b = sources if len(sources) == 2 else (old, from_lanes(32, [amount] * 2 * len(old)))
            return self.each(a[0].bits, partial(self._mask, name, a[0].bits), a, b)
        if name == "bit":
            return self.each(32, self._choose, old, *sources)
        return self._move(name, sources)

    def _add_high_word(self, to: Vector, source: Vector) -> Vector:
        """Word by word, as one sum of 64 bits could not be taken apart again."""
        low, high, _, addend = self.lanes((to, source), 32)
        total, carry = self.words.add_with_carry(low, addend, 0, 32)
        return Vector(32, (total, high + carry))

    def _mask(self, name: str, bits: int, x: Number, mask: Number) -> Number:
        """Low bits come from one division, which a shift of the whole column then shares."""
        kept = known(mask, "a mask") ^ (0 if name == "and" else 2**bits - 1)
        if kept & (kept + 1) == 0:
            return self.words.unsigned(x, kept.bit_length())
        return self.words.binary("and", x, kept, bits)

    def _choose(self, old: Number, new: Number, mask: Number) -> Number:
        if mask not in (0, ONES):
            raise UnsupportedError(f"a mask within a lane, in {self.words.place}")
        return new if mask else old

    def _move(self, name: str, sources: Sequence[Halves]) -> Halves:
        if name == "mov":
            return sources[0]
        if name in ("xtn", "uzp1"):
            return from_lanes(32, [word for source in sources for word in self.low_words(source)])
        a, *rest = (self.lanes(source, 32) for source in sources)
        if name == "rev64":
            return from_lanes(32, [a[i ^ 1] for i in range(len(a))])
        if name in ("trn1", "trn2"):
            both = zip(a, rest[0], strict=True)
            return [Vector(32, pair) for pair in both][int(name == "trn2") :: 2]
        if name == "tbl":
            by_bytes = {0x03020100 + 0x04040404 * i: word for i, word in enumerate(a)}
            if all(index in by_bytes for index in rest[0]):
                return from_lanes(32, [by_bytes[known(index, "an index")] for index in rest[0]])
        raise self.cpu.unknown_instruction()


def address(cpu: Processor, operand: str) -> Pointer:
    base, offset = operand.strip("[]").split(",")
    return cpu.moved(cpu.get(base), constant(offset))


class AArch64Neon(AArch64):
    _VECTOR = re.compile(r"\{?(?:([qd])(\d+)|v(\d+)\.(\d*)([bsd])(?:\[(\d)\])?)\}?")

    def __init__(self, memory: Memory, functions: str = "") -> None:
        super().__init__(memory, functions)
        self.vectors = Lanes(self)

    def _shape(self, operand: str) -> tuple[int, int, int, int | None]:
        """Its first half, how many it has, the bits of a lane, and the lane if it names one."""
        found = self._VECTOR.fullmatch(operand)
        if not found:
            raise self.unknown_instruction()
        if found[1]:
            return 2 * int(found[2]), 2 if found[1] == "q" else 1, 64, None
        bits = {"b": 8, "s": 32, "d": 64}[found[5]]
        lane = int(found[6]) if found[6] else None
        return 2 * int(found[3]), int(found[4] or 0) * bits // 64 or 2, bits, lane

    def _source(self, operand: str) -> Halves:
        return self.vectors.get(*self._shape(operand)[:2])

    def execute(self, mnemonic: str, operands: list[str]) -> str | None:
        if not any(self._VECTOR.fullmatch(operand) for operand in operands):
            return super().execute(mnemonic, operands)
        vectors = self.vectors
        if mnemonic == "str":
            vectors.store(address(self, operands[1]), self._source(operands[0]))
        elif mnemonic == "fmov" and self.is_register(operands[0]):
            self.write(operands[0], *vectors.lanes(self._source(operands[1]), 64))
        else:
            first, count, _, _ = self._shape(operands[0])
            result = [*self._result(mnemonic, operands), Vector(32, (0, 0))]
            if len(result) <= count:
                raise self.unknown_instruction()
            vectors.set(first, result[:2])  # writing half a register clears the rest
        return None

    def _result(self, mnemonic: str, operands: list[str]) -> Halves:
        vectors = self.vectors
        _, count, bits, lane = self._shape(operands[0])
        if mnemonic == "ldr":
            return vectors.load(address(self, operands[1]), count)
        if mnemonic == "fmov":
            return [Vector(64, (self.read(operands[1]),))]
        if mnemonic == "movi" and bits == 32 and len(operands) == 2:
            return from_lanes(32, [constant(operands[1])] * 2 * count)
        old = self._source(operands[0])
        if mnemonic == "mov" and (source_lane := self._shape(operands[1])[3]) is not None:
            if lane is None:
                return [self._source(operands[1])[source_lane]]
            words = vectors.lanes(old, bits)
            words[lane] = vectors.lanes(self._source(operands[1]), bits)[source_lane]
            return from_lanes(bits, words)
        constants = [operand for operand in operands[1:] if "#" in operand]
        sources = [self._source(operand) for operand in operands[1:] if "#" not in operand]
        amount = constant(" << ".join(constants).replace("lsl", "").replace("#", "") or "0")
        return vectors.run(mnemonic, bits, old, sources, amount)


class Arm32Neon(Arm32):
    _NAMES = (
        ("vadd.i32", "add"),
        ("vsub.i32", "sub"),
        ("vmul.i32", "mul"),
        ("vmull.u32", "umull"),
        ("vmlal.u32", "umlal"),
        ("vsra.u32", "usra"),
        ("vsra.u64", "usra"),
        ("vshrn.i64", "shrn"),
        ("vmovn.i64", "xtn"),
        ("vrev64.32", "rev64"),
        ("vbic.i32", "bic"),
        *((f"v{name}", name) for name in ("and", "bic", "bit", "mov")),
    )

    def __init__(self, memory: Memory, functions: str = "") -> None:
        super().__init__(memory, functions)
        self.vectors = Lanes(self)

    def _shape(self, operand: str) -> tuple[int, int]:
        if not re.fullmatch(r"[dq]\d+", operand):
            raise self.unknown_instruction()
        count = 2 if operand[0] == "q" else 1
        return count * int(operand[1:]), count

    def execute(self, mnemonic: str, operands: list[str]) -> str | None:
        if not re.fullmatch(r"[dq]\d+", operands[0]):
            return super().execute(mnemonic, operands)
        first, count = self._shape(operands[0])
        if mnemonic == "vstr":
            self.vectors.store(address(self, operands[1]), self.vectors.get(first, count))
        elif len(result := self._result(mnemonic, operands)) == count:
            self.vectors.set(first, result)
        else:
            raise self.unknown_instruction()
        return None

    def _result(self, mnemonic: str, operands: list[str]) -> Halves:
        vectors = self.vectors
        if mnemonic == "vldr":
            return vectors.load(address(self, operands[1]), 1)
        if mnemonic == "vdup.32":
            return from_lanes(32, [self.words.unsigned(self.read(operands[1]), 32)] * 4)
        amount = constant(operands.pop()) if "#" in operands[-1] else 0
        old, *sources = (vectors.get(*self._shape(operand)) for operand in operands)
        if (mnemonic, amount) == ("vsli.64", 32):
            return vectors.run("trn1", 32, old, [old, *sources], 0)
        if (mnemonic, amount) == ("vsri.64", 32):
            return vectors.run("trn2", 32, old, [*sources, old], 0)
        bits = 64 if mnemonic.endswith("64") else 32
        return vectors.run(dict(self._NAMES).get(mnemonic, ""), bits, old, sources, amount)
