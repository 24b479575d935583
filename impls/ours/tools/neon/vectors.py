"""Two field elements side by side, a duo, and what both instruction sets do with one.

A limb of a duo is two words, one for each lane. A 128-bit register holds a pair of limbs."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar

from .field import PAIRS, TWICE_P, Factor, Plan, Unit, multiply, width
from .pipeline import COMPLEX, LOGIC, SIMPLE, Timing, wide
from .program import CONSTANTS, SCRATCH, VECTOR, Moves, Place, Step, Value

DUO_BYTES = 80
Words = tuple[int, int, int, int]


@dataclass
class Duo:
    """It is in memory if it has a base, and otherwise in the registers of `pairs`."""

    magnitude: int
    base: str = ""
    offset: int = 0
    stride: int = 8  # bytes from a limb to the next
    pairs: dict[int, Value] = field(default_factory=dict)

    def place(self, limb: int, size: int) -> Place:
        return Place(self.base, self.offset + limb * self.stride, size)


class Vectors(Unit):
    """Records the steps of one kernel."""

    name: str
    registers: ClassVar[Mapping[str, Sequence[int]]]
    bases: ClassVar[Mapping[str, str]]  # the register of each pointer
    spellings: ClassVar[Mapping[str, str]]
    product_plan: Plan
    unhurried_plan: Plan  # for a product that the next one does not wait for
    square_plan: Plan

    def __init__(self, table: list[Words]) -> None:
        self.steps: list[Step] = []
        self.table = table  # of constants, which the kernels share
        self.moves = Moves(self.load_step, self.store_step, self.copy_step)
        self._constants: dict[object, Value] = {}
        self._parked = 0

    @abstractmethod
    def spell(self, value: Value, number: int, form: str) -> str: ...

    @abstractmethod
    def load_step(self, value: Value, place: Place) -> Step: ...

    @abstractmethod
    def store_step(self, value: Value, place: Place) -> Step: ...

    @abstractmethod
    def factor(self, duo: Duo) -> Factor: ...

    @abstractmethod
    def second_factor(self, duo: Duo) -> Factor:
        """For magnitude 4, which only an odd limb has room for. Even ones pass their excess on."""

    @abstractmethod
    def narrow(self, even: Value, odd: Value) -> Value:
        """The low words of two columns, as a pair of limbs."""

    @abstractmethod
    def firsts(self, a: Value, b: Value) -> Value:
        """Lane 0 of a, and lane 0 of b."""

    @abstractmethod
    def seconds(self, a: Value, b: Value) -> Value:
        """Lane 1 of a, and lane 1 of b."""

    def emit(
        self, text: str, timing: Timing, *sources: Value, tied: bool = False, size: int = 16
    ) -> Value:
        result = Value(VECTOR, size)
        self.steps.append(Step(text, timing, result, sources, tied))
        return result

    def copy_step(self, to: Value, source: Value) -> Step:
        return Step(self.spellings["copy"], wide(LOGIC), to, (source,))

    def load(self, place: Place, file: str = VECTOR) -> Value:
        value = Value(file, min(place.size, 16))
        self.steps.append(self.load_step(value, place))
        return value

    def store(self, value: Value, place: Place) -> None:
        self.steps.append(self.store_step(value, place))

    def table_place(self, words: Words) -> Place:
        if words not in self.table:
            self.table.append(words)
        return Place(CONSTANTS, 16 * self.table.index(words), 16)

    def constant(self, words: Words) -> Value:
        if words not in self._constants:
            self._constants[words] = self.load(self.table_place(words))
        return self._constants[words]

    def parked(self, magnitude: int) -> Duo:
        """A duo that waits in memory."""
        self._parked += DUO_BYTES
        return Duo(magnitude, SCRATCH, self._parked - DUO_BYTES)

    def get(self, duo: Duo, pair: int) -> Value:
        return self.load(duo.place(2 * pair, duo.stride + 8)) if duo.base else duo.pairs[pair]

    def put(self, duo: Duo, pair: int, value: Value) -> None:
        if duo.base:
            self.store(value, duo.place(2 * pair, 16))
        else:
            duo.pairs[pair] = value

    def add(self, a: Value, b: Value) -> Value:
        return self.emit(self.spellings["add"], wide(SIMPLE), a, b)

    def negate(self, pair: int, a: Value) -> Value:
        """From magnitude 1 to 2."""
        even, odd = TWICE_P[2 * pair : 2 * pair + 2]
        bias = self.constant((even, even, odd, odd))
        return self.emit(self.spellings["subtract"], wide(SIMPLE), bias, a)

    def subtract(self, pair: int, a: Value, b: Value) -> Value:
        return self.add(a, self.negate(pair, b))

    def swap(self, a: Value) -> Value:
        return self.emit(self.spellings["swap"], wide(SIMPLE), a)

    def add_across(self, a: Value, b: Value) -> Value:
        """a, with lane 1 of b added to its lane 0."""
        return self.carry(a, b, 32)

    def select(self, a: Value, b: Value, mask: Value) -> Value:
        """b where the mask is set, and a elsewhere."""
        return self.emit(self.spellings["select"], wide(SIMPLE), a, b, mask, tied=True)

    def blend(self, a: Value, b: Value) -> Value:
        """Lane 0 of a, and lane 1 of b."""
        return self.select(b, a, self.constant((2**32 - 1, 0, 2**32 - 1, 0)))

    def carry(self, to: Value, source: Value, bits: int) -> Value:
        return self.emit(
            f"{self.spellings['carry']}, #{bits}", wide(COMPLEX), to, source, tied=True
        )

    def _mask(self, name: str, a: Value, words: Words) -> Value:
        return self.emit(self.spellings[name], wide(LOGIC), a, self.constant(words))

    def low_bits(self, column: Value, bits: int) -> Value:
        return self._mask("and", column, (2**bits - 1, 0, 2**bits - 1, 0))

    def wrap_by_shifts(self, to: Value, source: Value) -> Value:
        excess = self._mask("clear", source, (2**25 - 1, 0, 2**25 - 1, 0))
        for bits in (25, 24, 21):
            to = self.carry(to, excess, bits)
        return to

    def put_columns(
        self, duo: Duo, pair: int, columns: Sequence[Value], unmasked: Sequence[bool]
    ) -> None:
        if all(unmasked):
            masks = (2**26 - 1, 2**26 - 1, 2**25 - 1, 2**25 - 1)
            self.put(duo, pair, self._mask("and", self.narrow(*columns), masks))
        else:
            masked = [
                self.low_bits(c, width(i)) if unmasked[i] else c for i, c in enumerate(columns)
            ]
            self.put(duo, pair, self.narrow(*masked))

    def multiply(
        self, a: Duo | Factor, b: Duo | Factor, into: Duo | None = None, awaited: bool = True
    ) -> Duo:
        result = into or Duo(1)
        left, right = (self.factor(each) if isinstance(each, Duo) else each for each in (a, b))
        plan = self.product_plan if awaited else self.unhurried_plan
        multiply(self, plan, left, right, partial(self.put_columns, result))
        return result

    def square(self, a: Duo, into: Duo | None = None) -> Duo:
        result, factor = into or Duo(1), self.factor(a)
        multiply(self, self.square_plan, factor, factor, partial(self.put_columns, result))
        return result

    def waiting(self) -> Duo:
        """For a product that has to wait while one more is made."""
        return Duo(1) if len(self.registers[VECTOR]) > 16 else self.parked(1)

    def copy(self, to: Duo, source: Duo) -> None:
        for pair in PAIRS:
            self.put(to, pair, self.get(source, pair))
