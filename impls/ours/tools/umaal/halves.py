"""The same field for the Cortex-M3, whose only multiplication of constant time is `mul`.

The even halves of one number times the even halves of another lie a whole word apart. So one row
of such products is added in one chain of carries, at two instructions for each product."""

from collections.abc import Callable

from .kernels import by_flags, chain_mnemonic, negate_if, subtract
from .routine import FRAME, SCRATCH, Routine, Word

EVEN, ODD = 0, 1


def halves(code: Routine, at: int, parity: int) -> list[Word]:
    return [code.load_half(FRAME, 2 * (at + i) + parity) for i in range(4)]


def chain(code: Routine, mnemonic: str, words: list[Word], others: list[Word]) -> None:
    """Adds or subtracts in place, and leaves the carry in the flag."""
    for i, (word, other) in enumerate(zip(words, others, strict=True)):
        code.do(chain_mnemonic(mnemonic, i), word, word, other)


def add_row(code: Routine, words: list[Word], x: Word, y: list[Word]) -> None:
    for j, (word, factor) in enumerate(zip(words, y, strict=True)):
        code.do("adcs" if j else "adds", word, word, code.new("mul", x, factor))


def sparse_product(code: Routine, at: int, parity: int, y: list[Word]) -> list[Word]:
    """Four halves times four, in seven words. A product of halves has room for a carry."""
    x = code.load_half(FRAME, 2 * at + parity)
    words = [code.new("mul", x, factor) for factor in y]
    for i in range(1, 4):
        x = code.load_half(FRAME, 2 * (at + i) + parity)
        add_row(code, words[i:], x, y[:3])
        words.append(top := code.new("mul", x, y[3]))
        code.do("adc", top, top, "#0")
    return words


def add_sparse_product(
    code: Routine, words: list[Word], at: int, parity: int, y: list[Word]
) -> None:
    """The same, added to seven words. Each row's carry joins the top product of the next, and the
    last one is left in the flag."""
    for i in range(4):
        x = code.load_half(FRAME, 2 * (at + i) + parity)
        top = code.new("mul", x, y[3])
        if i:
            code.do("adc", top, top, "#0")
        add_row(code, words[i : i + 3], x, y[:3])
        code.do("adcs", words[i + 3], words[i + 3], top)


def onto_shifted(
    code: Routine, middle: list[Word], at: int, y: list[Word]
) -> tuple[int, list[Word]]:
    """Like add_sparse_product, of even halves, onto 2^16 times seven words. The first product to
    reach a word brings the two halves that belong there. Returns the lowest word parked."""

    def finish(k: int, term: Word) -> Word:
        code.do("adcs" if k else "adds", term, term, middle[k], "lsl #16")
        return term

    x = code.load_half(FRAME, 2 * at)
    first = code.park(finish(0, code.new("mul", x, y[0])))
    words = []
    for k in range(1, 4):
        term = code.new("mul", x, y[k])
        code.do("add", term, term, middle[k - 1], "lsr #16")
        words.append(finish(k, term))
    for i in range(1, 4):
        x = code.load_half(FRAME, 2 * (at + i))
        top = code.new("mul", x, y[3])
        code.do("adc", top, top, middle[i + 2], "lsr #16")
        add_row(code, words[-3:], x, y[:3])
        words.append(finish(i + 3, top))
    return first, words


def short_quarter(code: Routine, x: int, y: int) -> list[Word]:
    """The product of the four words at x and those at y, in the frame."""
    middle = sparse_product(code, x, EVEN, halves(code, y, ODD))
    even = halves(code, y, EVEN)
    add_sparse_product(code, middle, x, ODD, even)
    carry = code.new("adc", code.constant(0), "#0")
    last = code.park(code.new("orr", code.new("lsr", middle[6], "#16"), carry, "lsl #16"))
    first, words = onto_shifted(code, middle, x, even)
    words.append(code.new("adc", code.fetch(last), "#0"))
    add_sparse_product(code, words, x, ODD, halves(code, y, ODD))
    return [code.fetch(first), *words]


def long_product_of(code: Routine, x: Word, y: Word) -> list[Word]:
    code.do("umull", low := Word(), high := Word(), x, y)
    return [low, high]


def long_quarter(code: Routine, x: int, y: int) -> list[Word]:
    """The same by long multiplications. Every other product of a row makes one chain."""
    factors = [code.load(FRAME, y + j) for j in range(4)]
    window: list[Word] = []
    done = []
    for i in range(4):
        word = code.load(FRAME, x + i)
        for j in (0, 2):
            for k, part in enumerate(long_product_of(code, word, factors[j]), j):
                if i:
                    code.do("adcs" if k else "adds", window[k], window[k], part)
                else:
                    window.append(part)
        done.append(code.park(window.pop(0)))
        low, top = long_product_of(code, word, factors[3])
        if i:
            code.do("adc", top, top, "#0")
        chain(code, "add", window, [*long_product_of(code, word, factors[1]), low])
        code.do("adc", top, top, "#0")
        window.append(top)
    return [*map(code.fetch, done), *window]


def karatsuba(quarter: Callable[[Routine, int, int], list[Word]]) -> Routine:
    """All sixteen words, by one level of Karatsuba's method. The frame holds the lower half, the
    upper half and their sum, for a and then for b."""
    code = Routine(3)
    code.store(code.arguments[0], FRAME, result := 24)
    carried = []
    for at, operand in zip((0, 12), code.arguments[1:], strict=True):
        words = [code.load(operand, i) for i in range(8)]
        for i, word in enumerate(words):
            code.store(word, FRAME, at + i)
        chain(code, "add", words[:4], words[4:])
        for i, word in enumerate(words[:4]):
            code.store(word, FRAME, at + 8 + i)
        carried.append(code.park(code.new("adc", code.constant(0), "#0")))
    for half in (0, 1):
        words = quarter(code, 4 * half, 12 + 4 * half)
        out = code.load(FRAME, result)
        for i, word in enumerate(words):
            code.store(word, out, 8 * half + i)

    middle = quarter(code, 8, 20)
    bits = [code.fetch(ticket) for ticket in carried]
    ninth = code.new("mul", *bits)
    for bit, other in zip(bits, (20, 8), strict=True):
        for i in range(4):
            part = code.new("mul", code.load(FRAME, other + i), bit)
            code.do("adcs" if i else "adds", middle[4 + i], middle[4 + i], part)
        code.do("adc", ninth, ninth, "#0")
    out = code.load(FRAME, result)
    for first, rest, end, at in (
        ("subs", "sbcs", "sbc", 0),
        ("subs", "sbcs", "sbc", 8),
        ("adds", "adcs", "adc", 4),
    ):
        for i, word in enumerate(middle):
            code.do(rest if i else first, word, word, code.load(out, at + i))
        code.do(end, ninth, ninth, "#0")
    for i, word in enumerate(middle):
        code.store(word, out, 4 + i)
    # The ninth word is never negative. Extending its sign lets the proof do without that fact.
    sign = code.new("asr", ninth, "#31")
    for i in range(12, 16):
        word = code.load(out, i)
        code.do("adcs" if i > 12 else "adds", word, word, sign if i > 12 else ninth)
        code.store(word, out, i)
    return code


def product() -> Routine:
    return karatsuba(short_quarter)


def long_product() -> Routine:
    return karatsuba(long_quarter)


def long_square() -> Routine:
    """The products of unlike words by columns, then twice those plus the squares."""
    code = Routine(2)
    out = code.arguments[0]
    a = [code.load(code.arguments[1], i) for i in range(8)]
    total: list[Word] = []
    for k in range(1, 14):
        for i in range(max(k - 7, 0), (k + 1) // 2):
            parts = long_product_of(code, a[i], a[k - i])
            if len(total) == 2:  # the carry is the third word
                chain(code, "add", total, parts)
                total.append(code.new("adc", code.constant(0), "#0"))
            elif len(total) == 3:
                chain(code, "add", total[:2], parts)
                code.do("adc", total[2], total[2], "#0")
            else:
                if total:
                    code.do("adds", parts[0], parts[0], total[0])
                    code.do("adc", parts[1], parts[1], "#0")
                total = parts
        code.store(total.pop(0), out, k)
    code.store(total[0], out, 14)
    below = None
    for k in range(16):
        if k % 2 == 0:
            square = long_product_of(code, a[k // 2], a[k // 2])
        if k > 0:
            cross = code.load(out, k) if k < 15 else None
            twice = code.new("lsr", below, "#31") if below else code.constant(0)
            if cross:
                code.do("orr", twice, twice, cross, "lsl #1")
            code.do("adcs" if k > 1 else "adds", square[k % 2], square[k % 2], twice)
            below = cross
        code.store(square[k % 2], out, k)
    return code


def fold() -> Routine:
    """The lower of sixteen words plus a small factor times the upper. The top word goes first, and
    is cut at bit 255: what is above starts the carries, and what is below has room for the last."""
    code = Routine(3, SCRATCH)
    out, wide, factor = code.arguments

    def times(index: int, carry: Word | None) -> tuple[Word, Word]:
        """The low word, and 2^16 times the carry in the upper half of another."""
        low, high = (code.load_half(wide, 2 * (8 + index) + half) for half in (EVEN, ODD))
        code.do("mul", low, low, factor)
        code.do("mul", high, high, factor)
        if carry:
            code.do("add", low, low, carry, *(["lsr #16"] if index else []))
        code.do("add", high, high, low, "lsr #16")
        code.do("bfi", low, high, "#16", "#16")
        return low, high

    top, above = times(7, None)
    code.do("adds", top, top, code.load(wide, 7))
    code.do("lsr", above, above, "#16")
    code.do("adc", above, above, "#0")
    code.do("adds", top, top, top)
    code.do("adc", above, above, above)
    carry = code.new("mul", above, code.constant(19))
    for i in range(7):
        addend = code.load(wide, i)
        word, carry = times(i, carry)
        code.do("adcs" if i else "adds", word, word, addend)
        code.store(word, out, i)
    code.store(code.new("adc", code.new("lsr", top, "#1"), carry, "lsr #16"), out, 7)
    return code


def add() -> Routine:
    return by_flags("add")


KERNELS = (product, long_product, long_square, fold, add, subtract, negate_if)
