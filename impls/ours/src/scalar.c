/* Arithmetic modulo L = 2^252 + c, written once for both word sizes. As c is below 2^125, a long
 * number shrinks by 127 bits each time that its bits from 252 up are replaced by -c times them. */
#include "scalar.h"

#include "util/bytes.h"
#include "util/multiply.h"

#if !EDB_TINY

enum { SCALAR_WORDS = 256 / EDB_WORD_BITS, SCALAR_HALF = SCALAR_WORDS / 2 };

typedef struct {
    edb_word word[SCALAR_WORDS];
} scalar_words;

/* L = 2^252 + 27742317777372353535851937790883648493 */
static const scalar_words scalar_order = {{
    EDB_WORDS_OF(0x5812631a5cf5d3ed),
    EDB_WORDS_OF(0x14def9dea2f79cd6),
    EDB_WORDS_OF(0x0000000000000000),
    EDB_WORDS_OF(0x1000000000000000),
}};

/* A number below 2^512, and a word of zeros for scalar_fold to read. */
typedef struct {
    edb_word word[2 * SCALAR_WORDS + 1];
} scalar_wide;

EDB_INLINE void scalar_load_words(edb_word *r, const uint8_t *in, size_t count) {
    EDB_UNROLL
    for (size_t i = 0; i < count; i++) {
#if EDB_WORD_BITS == 32 && EDB_FOR_SIZE
        r[i] = load_le32(in + 4 * i);
#else
        const size_t bit = i * EDB_WORD_BITS;
        r[i] = (edb_word)(load_le64(in + bit / 64 * 8) >> bit % 64);
#endif
    }
}

EDB_INLINE void scalar_load(scalar_words *r, const uint8_t in[32]) {
    scalar_load_words(r->word, in, SCALAR_WORDS);
}

EDB_INLINE void scalar_store(uint8_t out[32], const scalar_words *a) {
    EDB_UNROLL
    for (size_t i = 0; i < 4; i++) {
#if EDB_WORD_BITS == 32
        store_le64(out + 8 * i, (uint64_t)a->word[2 * i + 1] << 32 | a->word[2 * i]);
#else
        store_le64(out + 8 * i, a->word[i]);
#endif
    }
}

/* r += a & mask, modulo 2^256. */
EDB_INLINE void scalar_add_masked(scalar_words *r, const scalar_words *a, edb_word mask) {
    edb_wide carry = 0;
    EDB_UNROLL
    for (size_t i = 0; i < SCALAR_WORDS; i++) {
        carry += (edb_wide)r->word[i] + (a->word[i] & mask);
        r->word[i] = (edb_word)carry;
        carry >>= EDB_WORD_BITS;
    }
}

/* r -= a, modulo 2^256. Returns all ones if r was below a, else 0. */
EDB_INLINE edb_word scalar_subtract(scalar_words *r, const edb_word a[SCALAR_WORDS]) {
    edb_wide carry = 1;
    EDB_UNROLL
    for (size_t i = 0; i < SCALAR_WORDS; i++) {
        carry += (edb_wide)r->word[i] + (edb_word)~a[i];
        r->word[i] = (edb_word)carry;
        carry >>= EDB_WORD_BITS;
    }
    return ~mask_if_odd((edb_word)carry);
}

static edb_word scalar_subtract_order(scalar_words *r) {
    return scalar_subtract(r, scalar_order.word);
}

/* r = r - a mod L, where -L <= r - a < L. */
EDB_INLINE void scalar_subtract_modular(scalar_words *r, const edb_word a[SCALAR_WORDS]) {
    scalar_add_masked(r, &scalar_order, scalar_subtract(r, a));
}

/* r[0..count] = r[0..count - 1] + factor * b[0..count - 1]. */
EDB_INLINE void scalar_add_row(edb_word *r, edb_word factor, const edb_word *b, size_t count) {
    edb_word carry = 0;
    EDB_UNROLL
    for (size_t i = 0; i < count; i++) {
        r[i] = word_multiply_add(factor, b[i], r[i], &carry);
    }
    r[count] = carry;
}

/* Splits x at bit 252. The lower part goes to `low`, and x becomes c times the upper part, which
 * must fit in `count` words. That sets x's first count + SCALAR_HALF words. */
EDB_INLINE void scalar_fold(scalar_words *low, scalar_wide *x, size_t count) {
    EDB_UNROLL
    for (size_t i = 0; i < SCALAR_WORDS; i++) {
        low->word[i] = x->word[i];
        if (i + 1 < SCALAR_WORDS) {
            x->word[i] = 0;
        }
    }
    low->word[SCALAR_WORDS - 1] &= ~(edb_word)0 >> 4;
    EDB_UNROLL
    for (size_t i = 0; i < count; i++) {
        edb_word *upper = &x->word[SCALAR_WORDS - 1 + i];
        const edb_word factor = upper[0] >> (EDB_WORD_BITS - 4) | upper[1] << 4;
        upper[0] = 0;
        scalar_add_row(&x->word[i], factor, scalar_order.word, SCALAR_HALF);
    }
}

/* out = x mod L. The folds take x from below 2^512 to below 2^385, 2^258 and 2^131, and one that
 * starts below 2^385 may skip the first. Each fold's product is to be subtracted. */
EDB_INLINE void scalar_finish(uint8_t out[32], scalar_wide *x, size_t first_fold) {
    enum { FOLDS = 3 };
    scalar_words low[FOLDS];
    EDB_UNROLL
    for (size_t i = first_fold; i < FOLDS; i++) {
        scalar_fold(&low[i], x, (FOLDS - 1 - i) * SCALAR_HALF + 1);
    }
    const edb_word *rest = x->word;
    EDB_UNROLL
    for (size_t i = FOLDS; i-- > first_fold;) {
        scalar_subtract_modular(&low[i], rest);
        rest = low[i].word;
    }
    scalar_store(out, &low[first_fold]);
}

/* out = a b + c mod L, for an a of `count` words: all or half of a scalar's. */
EDB_INLINE void scalar_product(uint8_t out[32], const uint8_t *a, size_t count, const uint8_t b[32],
                               const uint8_t c[32]) {
    scalar_words factor[2];
    scalar_wide x = {{0}};
    scalar_load_words(factor[0].word, a, count);
    scalar_load(&factor[1], b);
    scalar_load_words(x.word, c, SCALAR_WORDS);
    EDB_UNROLL
    for (size_t i = 0; i < count; i++) {
        scalar_add_row(&x.word[i], factor[0].word[i], factor[1].word, SCALAR_WORDS);
    }
    scalar_finish(out, &x, count == SCALAR_HALF);
}

void edb_scalar_reduce(uint8_t out[32], const uint8_t in[64]) {
    scalar_wide x = {{0}};
    scalar_load_words(x.word, in, 2 * (size_t)SCALAR_WORDS);
    scalar_finish(out, &x, 0);
}

void edb_scalar_multiply_add(uint8_t out[32], const uint8_t a[32], const uint8_t b[32],
                             const uint8_t c[32]) {
    scalar_product(out, a, SCALAR_WORDS, b, c);
}

void edb_scalar_weigh_add(uint8_t out[32], const uint8_t weight[16], const uint8_t b[32],
                          const uint8_t c[32]) {
    scalar_product(out, weight, SCALAR_HALF, b, c);
}

bool edb_scalar_is_canonical(const uint8_t s[32]) {
    scalar_words value;
    scalar_load(&value, s);
    return scalar_subtract_order(&value) != 0;
}

void edb_scalar_make_odd(uint8_t out[32], const uint8_t s[32]) {
    scalar_words value;
    scalar_load(&value, s);
    scalar_add_masked(&value, &scalar_order, ~mask_if_odd(value.word[0]));
    scalar_store(out, &value);
    wipe(&value, sizeof value);
}

#if EDB_BLINDING == EDB_BLINDING_OFFSET

void edb_scalar_add(uint8_t out[32], const uint8_t a[32], const uint8_t b[32]) {
    scalar_words value[2];
    scalar_load(&value[0], a);
    scalar_load(&value[1], b);
    scalar_add_masked(&value[0], &value[1], ~(edb_word)0);
    scalar_subtract_modular(&value[0], scalar_order.word);
    scalar_store(out, &value[0]);
    wipe(value, sizeof value);
}

void edb_scalar_subtract(uint8_t out[32], const uint8_t a[32], const uint8_t b[32]) {
    scalar_words value[2];
    scalar_load(&value[0], a);
    scalar_load(&value[1], b);
    scalar_subtract_modular(&value[0], value[1].word);
    scalar_store(out, &value[0]);
    wipe(value, sizeof value);
}

#elif EDB_BLINDING == EDB_BLINDING_ORDER_MULTIPLE

void edb_scalar_add_order_multiple(uint8_t out[48], const uint8_t s[32], const uint8_t r[32]) {
    enum { FACTOR_WORDS = 128 / EDB_WORD_BITS + 1 };
    scalar_words factor;
    edb_word sum[FACTOR_WORDS + SCALAR_WORDS];
    scalar_load(&factor, r);
    scalar_load_words(sum, s, SCALAR_WORDS);
    for (size_t i = 0; i < FACTOR_WORDS; i++) {
        scalar_add_row(&sum[i], factor.word[i], scalar_order.word, SCALAR_WORDS);
    }
    EDB_UNROLL
    for (size_t i = 0; i < 6; i++) {
#if EDB_WORD_BITS == 32
        store_le64(out + 8 * i, (uint64_t)sum[2 * i + 1] << 32 | sum[2 * i]);
#else
        store_le64(out + 8 * i, sum[i]);
#endif
    }
    wipe(&factor, sizeof factor);
    wipe(sum, sizeof sum);
}

#endif

#endif
