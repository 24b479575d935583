"""IEEE 754 doubles whose values are integers, under every rounding mode at once."""

from .errors import ProofError
from .polynomial import Number, terms_of, trailing_zeros
from .words import Words

FRACTION_BITS = 52
UNIT_EXPONENT = 1023 + FRACTION_BITS  # that of the doubles whose last place is worth 1
INFINITE_EXPONENT = 2047
LEADING_ONE = 1 << FRACTION_BITS


class Doubles:
    """A double is passed around as its bits. They are a polynomial where its sign and exponent are
    known and it is at least 2^52, and otherwise an unknown that stands for its value."""

    def __init__(self, words: Words) -> None:
        self.words = words
        self._values: dict[Number, Number] = {}

    def subtract(self, a: Number, b: Number) -> Number:
        return self._round(self._value(a) - self._value(b))

    def multiply_add(self, a: Number, b: Number, c: Number) -> Number:
        return self._round(self.words.product(self._value(a), self._value(b)) + self._value(c))

    def _value(self, bits: Number) -> Number:
        if bits in self._values:
            return self._values[bits]
        fraction, exponent = self.words.split(self.words.unsigned(bits, 64), FRACTION_BITS)
        if not isinstance(exponent, int) or not UNIT_EXPONENT <= exponent < INFINITE_EXPONENT:
            raise ProofError(f"a double may be no integer in {self.words.place}")
        return (LEADING_ONE + fraction) * (1 << exponent - UNIT_EXPONENT)

    def _round(self, exact: Number) -> Number:
        low, high = (exact, exact) if isinstance(exact, int) else self.words.range(exact)
        dropped = max(-low, high).bit_length() - FRACTION_BITS - 1
        if UNIT_EXPONENT + dropped >= INFINITE_EXPONENT - 1:
            raise ProofError(f"a double may overflow in {self.words.place}")
        zeros = min((trailing_zeros(c) for c in terms_of(exact).values() if c), default=0)
        if low >= LEADING_ONE and low.bit_length() == high.bit_length():
            significand = self.words.split(exact, dropped)[1] if dropped else exact
            if dropped > zeros:
                # Rounding up to the next power of two carries into the exponent, as it should.
                significand += self.words.unknown(0, 1)
            return significand + ((UNIT_EXPONENT + dropped << FRACTION_BITS) - LEADING_ONE)
        if dropped > zeros:
            raise ProofError(f"a rounding may lose any number of bits in {self.words.place}")
        bits = self.words.anything(64)
        self._values[bits] = exact
        return bits
