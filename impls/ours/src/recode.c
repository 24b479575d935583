#include "recode.h"

#include <string.h>

#include "scalar.h"
#include "util/bit_scan.h"
#include "util/bytes.h"

void edb_recode_signs(uint8_t *signs, unsigned length, const uint8_t s[32]) {
    /* The signs d stand for 2d - (2^length - 1), so an odd k has d = (k >> 1) + 2^(length-1). */
    memset(signs, 0, (length + 7) / 8);
    edb_scalar_make_odd(signs, s);
#if EDB_WORD_MOVES
    EDB_UNROLL
    for (size_t i = 0; i < 32; i += 4) {
        store_le32(signs + i,
                   load_le32(signs + i) >> 1 | (i < 28 ? (uint32_t)signs[i + 4] << 31 : 0));
    }
#else
    for (size_t i = 0; i < 31; i++) {
        signs[i] = (uint8_t)(signs[i] >> 1 | signs[i + 1] << 7);
    }
    signs[31] >>= 1;
#endif
    signs[(length - 1) / 8] |= (uint8_t)(1U << (length - 1) % 8);
}

unsigned edb_recode_wnaf_vartime(int8_t digits[EDB_WNAF_DIGITS], unsigned window,
                                 const uint8_t s[32]) {
    /* A word holds a stretch of positions, one more byte for the last window, and a carry. */
#if EDB_FOR_SIZE
    enum { STRETCH = 8 };
#else
    enum { STRETCH = EDB_WORD_BITS - 16 };
#endif
    const int limit = 1 << window;
    unsigned used = 0;
    memset(digits, 0, EDB_WNAF_DIGITS);

    /* What remains of the bytes read so far, divided by 2^start. */
    edb_word rest = s[0];
    for (unsigned start = 0; start < EDB_WNAF_DIGITS; start += STRETCH, rest >>= STRETCH) {
        EDB_UNROLL
        for (unsigned i = 1; i <= STRETCH / 8; i++) {
            rest += start / 8 + i < 32 ? (edb_word)s[start / 8 + i] << 8 * i : 0;
        }
        /* Each pass clears the stretch's lowest set bit, and sets none below it. */
        while ((edb_word)(rest << (EDB_WORD_BITS - STRETCH)) != 0) {
            const unsigned zeros = word_trailing_zeros_vartime(rest);
            const edb_word half = (rest & (0 - rest)) << window;
            rest += half;
            digits[start + zeros] =
                (int8_t)((int)(rest >> zeros & (edb_word)(2 * limit - 1)) - limit);
            rest &= 0 - 2 * half;
            used = start + zeros + 1;
        }
    }
    return used;
}

#if EDB_HALF_SCALARS

/* At least 25 bits of the scalar, with bit `top` as the word's highest. Zeros lie on both sides. */
EDB_INLINE edb_word digits_peek_vartime(const edb_digit_reader *reader, unsigned top) {
    edb_word bits = 0;
#if EDB_WORD_MOVES
    if (top / 8 >= 3 && top / 8 < reader->length) {
        return load_le32(reader->scalar + top / 8 - 3) << (7 - top % 8);
    }
#endif
    EDB_UNROLL
    for (unsigned i = 0; i < 4; i++) {
        const unsigned index = top / 8 - i; /* wraps around below byte 0 */
        bits = bits << 8 | (index < reader->length ? reader->scalar[index] : 0U);
    }
    return bits << (EDB_WORD_BITS - 25 - top % 8);
}

/* The scalar is the sum of (bit[i - 1] - bit[i]) 2^i. A digit gathers window + 1 of these terms,
 * from the highest that is not 0. */
void edb_digits_next_vartime(edb_digit_reader *reader) {
    enum { STRIDE = 16 };
    const int window = reader->window;
    reader->position = -1;
    for (int top = reader->unread; top >= 0; top -= STRIDE) {
        const edb_word bits = digits_peek_vartime(reader, (unsigned)top);
        const edb_word changes = bits ^ bits << 1;
        if (changes >> (EDB_WORD_BITS - STRIDE) != 0) {
            const int skipped = (int)word_leading_zeros_vartime(changes);
            const edb_signed_word value =
                (((edb_signed_word)(bits << skipped) >> (EDB_WORD_BITS - 2 - window)) + 1) >> 1;
            const int zeros = (int)word_trailing_zeros_vartime((edb_word)value);
            reader->digit = (int8_t)(value >> zeros);
            reader->position = (int16_t)(top - skipped - window + zeros);
            reader->unread = (int16_t)(top - skipped - window - 1);
            return;
        }
    }
}

void edb_digits_start_vartime(edb_digit_reader *reader, unsigned window, const uint8_t *scalar,
                              unsigned length) {
    reader->scalar = scalar;
    reader->unread = (int16_t)(8 * length);
    reader->window = (uint8_t)window;
    reader->length = (uint8_t)length;
    edb_digits_next_vartime(reader);
}

#endif
