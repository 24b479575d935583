"""NEON on 32-bit Arm: sixteen registers, each half of which has a name."""

from functools import cache
from typing import ClassVar

from .field import BY_PAIRS, BY_PARTS, ONCE, TWICE, Factor, Limb, Scale
from .pipeline import (
    COMPLEX,
    LOGIC,
    LONG_PRODUCT,
    LONG_PRODUCT_ADD,
    PRODUCT,
    SIMPLE,
    TO_VECTOR,
    narrow,
    vector_transfer,
    wide,
)
from .program import CONSTANTS, SCRATCH, VECTOR, Place, Step, Value
from .vectors import Duo, Vectors

HALVES = "lh"


class Arm32(Vectors):
    name = "arm32"
    registers: ClassVar = {VECTOR: range(16)}
    bases: ClassVar = {"r": "r0", "a": "r1", "b": "r2", CONSTANTS: "r3", SCRATCH: "r12"}
    spellings: ClassVar = {
        "copy": "vmov {0}, {1}",
        "add": "vadd.i32 {0}, {1}, {2}",
        "subtract": "vsub.i32 {0}, {1}, {2}",
        "swap": "vrev64.32 {0}, {1}",
        "select": "vbit {0}, {2}, {3}",
        "carry": "vsra.u64 {0}, {2}",
        "and": "vand {0}, {1}, {2}",
        "clear": "vbic {0}, {1}, {2}",
    }
    product_plan = unhurried_plan = BY_PARTS
    square_plan = BY_PAIRS

    def spell(self, value: Value, number: int, form: str) -> str:
        return f"d{2 * number + HALVES.index(form)}" if form else f"q{number}"

    def _transfer(self, mnemonic: str, operand: int, place: Place) -> str:
        """The halves are the first and the last eight bytes of the place."""
        base = self.bases[place.base]
        return "\n".join(
            f"{mnemonic} {{{operand}:{half}}}, [{base}, #{place.offset + (place.size - 8) * i}]"
            for i, half in enumerate(HALVES)
        )

    def load_step(self, value: Value, place: Place) -> Step:
        return Step(self._transfer("vldr", 0, place), vector_transfer(2), value, place=place)

    def store_step(self, value: Value, place: Place) -> Step:
        return Step(
            self._transfer("vstr", 1, place), vector_transfer(2), None, (value,), place=place
        )

    def factor(self, duo: Duo, relieved: bool = False) -> Factor:
        @cache
        def multiple(pair: int, scale: Scale) -> Value:
            if scale == ONCE:
                value = self.get(duo, pair)
                return self._relieve(value) if relieved and pair > 0 else value
            plain = multiple(pair, ONCE)
            if scale == TWICE:
                return self.add(plain, plain)
            by = self.constant((scale[0], scale[0], scale[1], scale[1]))
            return self.emit("vmul.i32 {0}, {1}, {2}", wide(PRODUCT), plain, by)

        return Factor(lambda i, scale: Limb(multiple(i // 2, scale), i % 2), duo.magnitude)

    def _relieve(self, pair: Value) -> Value:
        pair = self.emit("vsra.u32 {0:h}, {1:l}, #26", narrow(COMPLEX), pair, tied=True)
        return self.emit("vbic.i32 {0:l}, #0xfc000000", narrow(LOGIC), pair, tied=True)

    def second_factor(self, duo: Duo) -> Factor:
        return self.factor(duo, relieved=True)

    def multiply_add(self, column: Value | None, a: Limb, b: Limb) -> Value:
        left, right = HALVES[a.half], HALVES[b.half]
        if column is None:
            text = f"vmull.u32 {{0}}, {{1:{left}}}, {{2:{right}}}"
            return self.emit(text, LONG_PRODUCT, a.value, b.value)
        text = f"vmlal.u32 {{0}}, {{2:{left}}}, {{3:{right}}}"
        return self.emit(text, LONG_PRODUCT_ADD, column, a.value, b.value, tied=True)

    def wrap(self, to: Value, source: Value, fits_a_word: bool) -> Value:
        if not fits_a_word:
            return self.wrap_by_shifts(to, source)
        excess = self.emit("vshrn.i64 {0:l}, {1}, #25", wide(SIMPLE), source)
        return self.multiply_add(to, Limb(excess), Limb(self.constant((19, 19, 19, 19))))

    def narrow(self, even: Value, odd: Value) -> Value:
        half = self.emit("vmovn.i64 {0:l}, {1}", wide(SIMPLE), even)
        return self.emit("vmovn.i64 {0:h}, {2}", wide(SIMPLE), half, odd, tied=True)

    def firsts(self, a: Value, b: Value) -> Value:
        return self.emit("vsli.64 {0}, {2}, #32", wide(SIMPLE), a, b, tied=True)

    def seconds(self, a: Value, b: Value) -> Value:
        return self.emit("vsri.64 {0}, {2}, #32", wide(SIMPLE), b, a, tied=True)

    def broadcast_argument(self) -> Value:
        return self.emit(f"vdup.32 {{0}}, {self.bases['b']}", TO_VECTOR)
