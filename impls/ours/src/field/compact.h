/* The field of ours-tiny: eight full 32-bit limbs, in two loops. It implements the contract of
 * curve/field.h. Every 256-bit value is allowed at every
 * magnitude, and 2^256 = 38 modulo p. */
#ifndef EDB_FIELD_COMPACT_H
#define EDB_FIELD_COMPACT_H

#include <stddef.h>

#include "../residue.h"
#include "../util/multiply.h"

enum { compact_limb_count = 8 };

static inline edb_word compact_limb_bound(unsigned index, unsigned magnitude) {
    (void)index;
    (void)magnitude;
    return UINT32_MAX;
}

/* (high, low) = a b + low + high, which always fits. A macro, so that -Os leaves it in registers.
 */
#if EDB_HALF_PRODUCTS
#define COMPACT_MULTIPLY_ADD(low, high, a, b) ((low) = word_multiply_add(a, b, low, &(high)))
#elif defined(__GNUC__) && defined(__arm__) && defined(__ARM_FEATURE_DSP) && __ARM_ARCH >= 6 && \
    (defined(__thumb2__) || !defined(__thumb__))
#define COMPACT_MULTIPLY_ADD(low, high, a, b) \
    __asm__("umaal %0, %1, %2, %3" : "+r"(low), "+r"(high) : "r"(a), "r"(b))
#else
#define COMPACT_MULTIPLY_ADD(low, high, a, b)                       \
    do {                                                            \
        const uint64_t wide = (uint64_t)(a) * (b) + (low) + (high); \
        (low) = (uint32_t)wide;                                     \
        (high) = (uint32_t)(wide >> 32);                            \
    } while (0)
#endif

/* The first keeps the compiler from moving loads out of a loop, only to spill them. The second
 * makes it load two words together, which saves a cycle on a Cortex-M. */
#ifdef __GNUC__
#define COMPACT_FORGET(pointer) __asm__("" : "+r"(pointer))
#define COMPACT_HOLD(x, y) __asm__("" : "+r"(x), "+r"(y))
#else
#define COMPACT_FORGET(pointer) ((void)0)
#define COMPACT_HOLD(x, y) ((void)0)
#endif

#define COMPACT_TWO_COLUMNS(t, i, factor, b)                              \
    do {                                                                  \
        uint32_t first = (b)[i], second = (b)[(i) + 1];                   \
        COMPACT_HOLD(first, second);                                      \
        COMPACT_MULTIPLY_ADD((t)[i], (t)[(i) + 1], factor, first);        \
        COMPACT_MULTIPLY_ADD((t)[(i) + 1], (t)[(i) + 2], factor, second); \
    } while (0)

/* r = a + factor b or, if `subtract` is all ones, a - factor b, for a factor below 2^20.
 *
 * The bits of the top limbs' sum from 255 up are folded in first, so one pass is enough. A
 * difference is the complement of ~a + factor b, as ~x is 2^256 - 1 - x. */
EDB_OUT_OF_LINE void compact_combine(uint32_t r[8], const uint32_t a[8], const uint32_t b[8],
                                     uint32_t factor, uint32_t subtract) {
    uint32_t top = a[7] ^ subtract;
    uint32_t carry = 0;
    COMPACT_MULTIPLY_ADD(top, carry, factor, b[7]);
    carry = 19 * (carry << 1 | top >> 31);
    const uint32_t *const last = a + 7;
    do {
        uint32_t limb = *a++ ^ subtract;
        COMPACT_MULTIPLY_ADD(limb, carry, factor, *b++);
        *r++ = limb ^ subtract;
    } while (a != last);
    *r = ((top & INT32_MAX) + carry) ^ subtract;
}

#if EDB_HALF_PRODUCTS /* each step is then too long to repeat */
EDB_OUT_OF_LINE void compact_multiply(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    uint32_t product[16] = {0};
    for (size_t i = 0; i < 8; i++) {
        uint32_t carry = 0;
        for (size_t j = 0; j < 8; j++) {
            COMPACT_MULTIPLY_ADD(product[i + j], carry, a[i], b[j]);
        }
        product[i + 8] = carry;
    }
    compact_combine(r, product, product + 8, 38, 0);
}
#else
/* Each row leaves its lowest limb in t[0] and the rest one place down, ready for the next. */
EDB_OUT_OF_LINE void compact_multiply(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    uint32_t product[16];
    uint32_t t[9] = {0};
    uint32_t *next = product;
    do {
        const uint32_t factor = *a++;
        t[0] = 0;
        COMPACT_FORGET(b);
        COMPACT_MULTIPLY_ADD(t[0], t[1], factor, b[0]);
        *next++ = t[0];
        COMPACT_FORGET(next);
        COMPACT_MULTIPLY_ADD(t[1], t[2], factor, b[1]);
        COMPACT_TWO_COLUMNS(t, 2, factor, b);
        COMPACT_TWO_COLUMNS(t, 4, factor, b);
        COMPACT_TWO_COLUMNS(t, 6, factor, b);
    } while (next != product + 8);
    next[0] = t[1], next[1] = t[2], next[2] = t[3], next[3] = t[4];
    next[4] = t[5], next[5] = t[6], next[6] = t[7], next[7] = t[8];
    compact_combine(r, product, next, 38, 0);
}
#endif

/* After a fold, adding 19 reaches bit 255 exactly if p is to be taken. If it does not, subtracting
 * 0 folds the complement, which takes the 19 back and sets that bit. */
static inline void compact_canonicalize(uint32_t r[8], const uint32_t one[8]) {
    compact_combine(r, r, one, 19, 0);
    compact_combine(r, r, one, 0, UINT32_MAX);
    r[7] &= INT32_MAX;
}

static inline void compact_unpack(uint32_t r[8], const edb_residue *x) {
    for (size_t i = 0; i < 8; i++) {
        r[i] = (uint32_t)(x->part[i / 2] >> i % 2 * 32);
    }
}

static inline void compact_pack(edb_residue *x, const uint32_t a[8]) {
    for (size_t i = 0; i < 4; i++) {
        x->part[i] = (uint64_t)a[2 * i + 1] << 32 | a[2 * i];
    }
}

static inline void compact_add(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    compact_combine(r, a, b, 1, 0);
}

static inline void compact_subtract(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    compact_combine(r, a, b, 1, UINT32_MAX);
}

static inline void compact_square(uint32_t r[8], const uint32_t a[8]) {
    compact_multiply(r, a, a);
}

static inline void compact_times_121666(uint32_t r[8], const uint32_t a[8]) {
    compact_combine(r, a, a, 121666 - 1, 0);
}

#endif
