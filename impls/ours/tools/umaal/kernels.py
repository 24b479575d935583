"""Arithmetic modulo p = 2^255 - 19 on eight 32-bit words. Any 256-bit value may go in or come out.

`umaal low, high, x, y` sets the pair to x y + low + high, which always fits. So it takes two words
of one column, and leaves one there and one in the next, with no flag and no further addition."""

from collections.abc import Callable

from .routine import SCRATCH, Routine, Word

Source = Callable[[int], Word]


def column(code: Routine, words: list[Word], products: list[tuple[Word, Word]]) -> list[Word]:
    """Sums a column down to one word. Returns that, followed by the carries to the next."""
    words, carries = list(words), []
    for done, (x, y) in enumerate(products):
        if len(words) < len(products) - done:
            low, high = Word(), Word()
            code.do("umull", low, high, x, y)
        else:
            low = words.pop()
            high = words.pop() if words else code.constant(0)
            code.do("umaal", low, high, x, y)
        words.append(low)
        carries.append(high)
    (total,) = words
    return [total, *carries]


def block_by_columns(code: Routine, x: list[Word], y: Source) -> tuple[list[int], list[Word]]:
    """Four words times four, with nothing added. Returns the lower half parked, and the upper."""
    loaded: list[Word] = []
    lower, upper = [], []
    carries: list[Word] = []
    for k in range(7):
        loaded += [y(k)] if k < 4 else []
        pairs = [(x[k - j], loaded[j]) for j in range(4) if 0 <= k - j < 4]
        total, *carries = column(code, carries, pairs)
        if k < 4:
            lower.append(code.park(total))
        else:
            upper.append(total)
    return lower, upper + carries


def row(code: Routine, window: list[Word], addend: Word, x: list[Word], y: Word) -> Word:
    """Adds x y + addend to a window of four words, which then moves up. Returns the word left."""
    for word, factor in zip(window, x, strict=True):
        code.do("umaal", word, addend, factor, y)
    window.append(addend)
    return window.pop(0)


def fold_top(code: Routine, low: Word, high: Word, factor: Word) -> tuple[Word, Word]:
    """Cuts low + high factor / 2, the top column of a sum, at bit 255. Returns twice what is below,
    and 19 times what is above. Folding that first leaves room for the carry from the other words.
    """
    above = code.new("mov", low)
    code.do("umaal", low, above, high, factor)
    code.do("mul", above, above, code.constant(19))
    return low, above


def reduce(code: Routine, result: int, lower: list[int], upper: list[Word]) -> None:
    """Stores lower + 38 upper, as 2^256 = 38 modulo p."""
    top, carry = fold_top(code, code.fetch(lower[7]), upper[7], code.constant(76))
    factor, out = code.constant(38), code.fetch(result)
    for i in range(7):
        code.do("umaal", word := code.fetch(lower[i]), carry, upper[i], factor)
        code.store(word, out, i)
    code.store(code.new("add", carry, top, "lsr #1"), out, 7)


def multiply() -> Routine:
    """Four blocks, in an order that changes only one half of one operand from each to the next."""
    code = Routine(3)
    out, a, b = code.arguments
    result, a_again = code.park(out), code.park(a)
    a_low = [code.load(a, i) for i in range(4)]
    middle, upper = block_by_columns(code, a_low, lambda j: code.load(b, 4 + j))
    middle += map(code.park, upper)

    b_low: list[Word] = []

    def load_and_keep(j: int) -> Word:
        b_low.append(code.load(b, j))
        return b_low[j]

    lower, window = block_by_columns(code, a_low, load_and_keep)

    a = code.fetch(a_again)
    a_high = [code.load(a, 4 + i) for i in range(4)]
    for j in range(4):
        lower.append(code.park(row(code, window, code.fetch(middle[j]), a_high, b_low[j])))
    upper = []
    for j in range(4, 8):
        factor = code.load(b, j)
        upper.append(row(code, window, code.fetch(middle[j]), a_high, factor))
    reduce(code, result, lower, upper + window)
    return code


def square() -> Routine:
    """By columns. Word j is doubled in place after column 2j, from where on it meets only higher
    words. The bit that this shifts out is missing from the product with word j + 1 alone, and is
    made up for in column 2j + 2."""
    code = Routine(2)
    result = code.park(code.arguments[0])
    a = [code.load(code.arguments[1], i) for i in range(8)]
    lower, upper = [], []
    carries: list[Word] = []
    missing: list[Word] = []
    for k in range(15):
        pairs = [(a[i], a[k - i]) for i in range(8) if i <= k - i < 8]
        total, *carries = column(code, carries + (missing if k % 2 == 0 else []), pairs)
        if k < 8:
            lower.append(code.park(total))
        else:
            upper.append(total)
        if k % 2 == 0 and (j := k // 2) < 7:
            missing = [code.new("and", a[j + 1], a[j], "asr #31")]
            code.do("adcs" if j else "adds", a[j], a[j], a[j])
    reduce(code, result, lower, upper + carries)
    return code


def add() -> Routine:
    code = Routine(3, SCRATCH)
    out, a, b = code.arguments
    top, carry = fold_top(code, code.load(a, 7), code.load(b, 7), code.constant(2))
    parked, one = code.park(top), code.constant(1)
    for i in range(7):
        code.do("umaal", word := code.load(a, i), carry, code.load(b, i), one)
        code.store(word, out, i)
    code.store(code.new("add", carry, code.fetch(parked), "lsr #1"), out, 7)
    return code


def chain_mnemonic(operation: str, index: int) -> str:
    """For word `index` of a chain of "add" or "sub" that passes its carry on in the flag."""
    return {"add": "adcs", "sub": "sbcs"}[operation] if index else f"{operation}s"


def settle(code: Routine, operation: str, out: Word, words: list[Word]) -> None:
    """Stores a sum plus 38 if it carried, or a difference less 38 if it borrowed. That can wrap
    once more, but then the lowest word is within 38 of its end, and takes the second 38 alone."""

    def wrapped() -> Word:
        if operation == "add":
            return code.new("bic", code.constant(38), code.new("sbc", words[0], words[0]))
        return code.new("and", code.new("sbc", words[0], words[0]), "#38")

    code.do(chain_mnemonic(operation, 0), words[0], words[0], wrapped())
    for i in range(1, 8):
        code.do(chain_mnemonic(operation, i), words[i], words[i], "#0")
        code.store(words[i], out, i)
    code.store(code.new(operation, words[0], wrapped()), out, 0)


def by_flags(operation: str) -> Routine:
    code = Routine(3)
    out, a, b = code.arguments
    words = [code.load(a, i) for i in range(8)]
    for i, word in enumerate(words):
        code.do(chain_mnemonic(operation, i), word, word, code.load(b, i))
    settle(code, operation, out, words)
    return code


def subtract() -> Routine:
    return by_flags("sub")


def add_and_subtract() -> Routine:
    """Both at once, with each operand loaded once."""
    code = Routine(4)
    total, difference, a, b = code.arguments
    result = code.park(difference)
    top, carry = fold_top(code, code.load(a, 7), code.load(b, 7), code.constant(2))
    parked, one, words = code.park(top), code.constant(1), []
    for i in range(8):
        x, y = code.load(a, i), code.load(b, i)
        words.append(code.new("sbcs" if i else "subs", x, y))
        if i < 7:
            code.do("umaal", x, carry, y, one)
        code.store(x if i < 7 else code.new("add", carry, code.fetch(parked), "lsr #1"), total, i)
    settle(code, "sub", code.fetch(result), words)
    return code


def negate_if() -> Routine:
    """The complement of x is 37 - x, so -a is that of a + 37. Folding bit 255 makes room for it."""
    code = Routine(3, SCRATCH)
    out, a, mask = code.arguments
    top = code.load(a, 7)
    bit, nineteen = code.new("lsr", top, "#31"), code.constant(19)
    small = code.new("mla", bit, nineteen, code.new("and", mask, "#37"))
    code.do("bic", top, top, "#0x80000000")
    for i in range(8):
        word = code.load(a, i) if i < 7 else top
        code.do("adcs" if i else "adds", word, word, "#0" if i else small)
        code.store(code.new("eor", word, mask), out, i)
    return code


KERNELS = (multiply, square, add, subtract, add_and_subtract, negate_if)
