"""NEON on aarch64, and the integer unit that works beside it."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import ClassVar

from . import field
from .field import BY_PAIRS, BY_ROWS, BY_ROWS_WITH_ONE_CHAIN, Factor, Limb, Plan, Unit, width
from .pipeline import (
    ALU,
    COMPLEX,
    FROM_VECTOR,
    LOAD,
    LOGIC,
    LONG_PRODUCT,
    LONG_PRODUCT_ADD,
    MULTIPLY,
    MULTIPLY_ADD,
    PRODUCT,
    SHIFT,
    SHIFTED_ALU,
    SIMPLE,
    STORE,
    TO_VECTOR,
    Timing,
    narrow,
    vector_transfer,
    wide,
)
from .program import CONSTANTS, INTEGER, SCRATCH, VECTOR, Place, Step, Value
from .vectors import Duo, Vectors


class AArch64(Vectors):
    name = "aarch64"
    # Some systems keep x18 for themselves, and x29 is the frame pointer. The one kernel that
    # multiplies integers has no operand `a`.
    registers: ClassVar = {VECTOR: range(32), INTEGER: (1, *range(5, 18), *range(19, 29), 30)}
    bases: ClassVar = {"r": "x0", "a": "x1", "b": "x2", CONSTANTS: "x3", SCRATCH: "x4"}
    spellings: ClassVar = {
        "copy": "mov {0}.16b, {1}.16b",
        "add": "add {0}.4s, {1}.4s, {2}.4s",
        "subtract": "sub {0}.4s, {1}.4s, {2}.4s",
        "swap": "rev64 {0}.4s, {1}.4s",
        "select": "bit {0}.16b, {2}.16b, {3}.16b",
        "carry": "usra {0}.2d, {2}.2d",
        "and": "and {0}.16b, {1}.16b, {2}.16b",
        "clear": "bic {0}.16b, {1}.16b, {2}.16b",
    }
    product_plan, unhurried_plan, square_plan = BY_ROWS, BY_ROWS_WITH_ONE_CHAIN, BY_PAIRS

    def spell(self, value: Value, number: int, form: str) -> str:
        return f"{form or ('v' if value.file == VECTOR else 'x')}{number}"

    def _transfer(self, value: Value, place: Place, loads: bool) -> Step:
        if value.file == VECTOR:
            form, timing = "dq"[place.size // 16], vector_transfer(place.size // 8 if loads else 1)
        else:
            form, timing = "wx"[place.size // 8], LOAD if loads else STORE
        address = f"[{self.bases[place.base]}, #{place.offset}]"
        if loads:
            return Step(f"ldr {{0:{form}}}, {address}", timing, value, place=place)
        return Step(f"str {{1:{form}}}, {address}", timing, None, (value,), place=place)

    def load_step(self, value: Value, place: Place) -> Step:
        return self._transfer(value, place, loads=True)

    def store_step(self, value: Value, place: Place) -> Step:
        return self._transfer(value, place, loads=False)

    def half(self, text: str, ready: int, *sources: Value, tied: bool = False) -> Value:
        return self.emit(text, narrow(ready), *sources, tied=tied, size=8)

    def limb(self, duo: Duo, index: int) -> Value:
        """In the low half of a register, where a product can meet any other."""
        if duo.base:
            return self.load(duo.place(index, 8))
        pair = duo.pairs[index // 2]
        return self.half("mov {0:d}, {1}.d[1]", SIMPLE, pair) if index % 2 else pair

    def small(self, number: int) -> Value:
        if number not in self._constants:
            self._constants[number] = self.half(f"movi {{0}}.2s, #{number}", LOGIC)
        return self._constants[number]

    def scaled(self, limb: Value, by: int) -> Value:
        if by == 2:
            return self.half("add {0}.2s, {1}.2s, {1}.2s", SIMPLE, limb)
        return self.half("mul {0}.2s, {1}.2s, {2}.2s", PRODUCT, limb, self.small(by))

    def factor(self, duo: Duo) -> Factor:
        return field.factor(lambda index: self.limb(duo, index), self.scaled, duo.magnitude)

    def second_factor(self, duo: Duo) -> Factor:
        @cache
        def relieved(pair: int) -> tuple[Value, Value]:
            even, odd = self.limb(duo, 2 * pair), self.limb(duo, 2 * pair + 1)
            if pair == 0:
                return even, odd
            odd = self.half("usra {0}.2s, {2}.2s, #26", COMPLEX, odd, even, tied=True)
            return self.half("bic {0}.2s, #0xfc, lsl #24", LOGIC, even, tied=True), odd

        return field.factor(lambda i: relieved(i // 2)[i % 2], self.scaled, duo.magnitude)

    def multiply_add(self, column: Value | None, a: Limb, b: Limb) -> Value:
        if column is None:
            return self.emit("umull {0}.2d, {1}.2s, {2}.2s", LONG_PRODUCT, a.value, b.value)
        text = "umlal {0}.2d, {2}.2s, {3}.2s"
        return self.emit(text, LONG_PRODUCT_ADD, column, a.value, b.value, tied=True)

    def wrap(self, to: Value, source: Value, fits_a_word: bool) -> Value:
        if not fits_a_word:
            return self.wrap_by_shifts(to, source)
        excess = self.emit("shrn {0}.2s, {1}.2d, #25", wide(SIMPLE), source, size=8)
        return self.multiply_add(to, Limb(excess), Limb(self.small(19)))

    def narrow(self, even: Value, odd: Value) -> Value:
        return self.emit("uzp1 {0}.4s, {1}.4s, {2}.4s", wide(SIMPLE), even, odd)

    def firsts(self, a: Value, b: Value) -> Value:
        return self.emit("trn1 {0}.4s, {1}.4s, {2}.4s", wide(SIMPLE), a, b)

    def seconds(self, a: Value, b: Value) -> Value:
        return self.emit("trn2 {0}.4s, {1}.4s, {2}.4s", wide(SIMPLE), a, b)

    def argument(self) -> Value:
        return self.emit(f"fmov {{0:d}}, {self.bases['b']}", TO_VECTOR, size=8)

    def pick(self, pair: Value, indices: Value) -> Value:
        """tbl takes the same time for all indices."""
        return self.half("tbl {0}.8b, {{{1}.16b}}, {2}.8b", SIMPLE, pair, indices)

    def with_second(self, limb: Value, source: Duo, index: int) -> Value:
        """Its lane 1 becomes lane 0 of that limb of `source`."""
        text = f"mov {{0}}.s[1], {{2}}.s[{index % 2 * 2}]"
        return self.half(text, SIMPLE, limb, source.pairs[index // 2], tied=True)


class Integers(Unit):
    """One field element, with a limb in the low word of each register."""

    product_plan = square_plan = BY_ROWS
    scaling_plan = Plan((range(10),), (9, *range(9)))

    def __init__(self, vectors: AArch64) -> None:
        self.vectors = vectors
        self._constants: dict[int, Value] = {}

    def emit(self, text: str, timing: Timing, *sources: Value) -> Value:
        result = Value(INTEGER, 8)
        self.vectors.steps.append(Step(text, timing, result, sources))
        return result

    def constant(self, number: int) -> Value:
        if number not in self._constants:
            place = self.vectors.table_place((number, 0, 0, 0))._replace(size=4)
            self._constants[number] = self.vectors.load(place, INTEGER)
        return self._constants[number]

    def scaled(self, limb: Value, by: int) -> Value:
        if by == 2:
            return self.emit("lsl {0:w}, {1:w}, #1", SHIFT, limb)
        return self.emit("mul {0:w}, {1:w}, {2:w}", MULTIPLY, limb, self.constant(by))

    def get(self, duo: Duo, index: int) -> Value:
        """From lane 0."""
        return self.vectors.load(duo.place(index, 4), INTEGER)

    def put(self, duo: Duo, index: int, limb: Value) -> None:
        self.vectors.store(limb, duo.place(index, 4))

    def factor(self, limb: Callable[[int], Value], magnitude: int) -> Factor:
        return field.factor(limb, self.scaled, magnitude)

    def factor_from(self, pairs: Sequence[Value], magnitude: int) -> Factor:
        """Each vector has two limbs in its low half."""

        @cache
        def limb(index: int) -> Value:
            if index % 2:
                return self.emit("lsr {0}, {1}, #32", SHIFT, limb(index - 1))
            return self.emit("fmov {0}, {1:d}", FROM_VECTOR, pairs[index // 2])

        return field.factor(limb, self.scaled, magnitude)

    def subtract(self, index: int, a: Value, b: Value) -> Value:
        biased = self.emit("add {0:w}, {1:w}, {2:w}", ALU, a, self.constant(field.TWICE_P[index]))
        return self.emit("sub {0:w}, {1:w}, {2:w}", ALU, biased, b)

    def multiply_add(self, column: Value | None, a: Limb, b: Limb) -> Value:
        if column is None:
            return self.emit("umull {0}, {1:w}, {2:w}", MULTIPLY, a.value, b.value)
        return self.emit("umaddl {0}, {2:w}, {3:w}, {1}", MULTIPLY_ADD, column, a.value, b.value)

    def carry(self, to: Value, source: Value, bits: int) -> Value:
        return self.emit(f"add {{0}}, {{1}}, {{2}}, lsr #{bits}", SHIFTED_ALU, to, source)

    def wrap(self, to: Value, source: Value, fits_a_word: bool) -> Value:
        if fits_a_word:
            excess = self.emit("lsr {0}, {1}, #25", SHIFT, source)
            return self.multiply_add(to, Limb(excess), Limb(self.constant(19)))
        excess = self.emit(f"and {{0}}, {{1}}, #{2**64 - 2**25:#x}", ALU, source)
        for bits in (25, 24, 21):
            to = self.carry(to, excess, bits)
        return to

    def low_bits(self, column: Value, bits: int) -> Value:
        return self.emit(f"and {{0}}, {{1}}, #{2**bits - 1:#x}", ALU, column)

    def sink(self, put: Callable[[int, Value], None]) -> field.Sink:
        def put_both(pair: int, columns: Sequence[Value], unmasked: Sequence[bool]) -> None:
            for i, column in enumerate(columns):
                put(2 * pair + i, self.low_bits(column, width(i)) if unmasked[i] else column)

        return put_both

    def multiply(self, a: Factor, b: Factor, put: Callable[[int, Value], None]) -> None:
        field.multiply(self, self.product_plan, a, b, self.sink(put))

    def square(self, a: Factor, put: Callable[[int, Value], None]) -> None:
        field.multiply(self, self.square_plan, a, a, self.sink(put))
