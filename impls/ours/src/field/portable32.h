/* Field back end: ten unsigned limbs of 26 and 25 bits in turn, in C with 64-bit products. It
 * implements the contract of curve/field.h. At magnitude m a limb of w bits is at most
 * m (2^w + 2^(w-4)), so 19 times a limb of magnitude 3 still fits 32 bits. */
#ifndef EDB_FIELD_PORTABLE32_H
#define EDB_FIELD_PORTABLE32_H

#include "../residue.h"

enum { portable32_limb_count = 10 };

EDB_INLINE unsigned portable32_width(unsigned index) {
    return 26 - index % 2;
}

EDB_INLINE unsigned portable32_offset(unsigned index) {
    return (51 * index + 1) / 2;
}

EDB_INLINE uint32_t portable32_mask(unsigned index) {
    return ((uint32_t)1 << portable32_width(index)) - 1;
}

static inline edb_word portable32_limb_bound(unsigned index, unsigned magnitude) {
    return magnitude * ((uint32_t)17 << (portable32_width(index) - 4));
}

/* Moves each limb's excess to the next, all at once. Any limbs end at magnitude 1. */
EDB_INLINE void portable32_carry(uint32_t r[10], const uint32_t a[10]) {
    r[0] = (a[0] & portable32_mask(0)) + 19 * (a[9] >> 25);
    EDB_UNROLL
    for (unsigned i = 1; i < 10; i++) {
        r[i] = (a[i] & portable32_mask(i)) + (a[i - 1] >> portable32_width(i - 1));
    }
}

EDB_INLINE void portable32_unpack(uint32_t r[10], const edb_residue *x) {
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i++) {
        r[i] = (uint32_t)residue_get_bits(x, portable32_offset(i), portable32_width(i));
    }
}

static inline void portable32_pack(edb_residue *x, const uint32_t a[10]) {
    uint32_t limbs[10];
    uint32_t carry = 0;
    portable32_carry(limbs, a); /* the value is now below 2^256 */
    *x = (edb_residue){{0}};
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i++) {
        carry += limbs[i];
        residue_or_bits(x, portable32_offset(i), i < 9 ? carry & portable32_mask(i) : carry);
        carry >>= portable32_width(i);
    }
}

EDB_INLINE void portable32_add(uint32_t r[10], const uint32_t a[10], const uint32_t b[10]) {
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i++) {
        r[i] = a[i] + b[i];
    }
}

/* Adds 4p, each of whose limbs exceeds those of magnitude 3. */
EDB_INLINE void portable32_subtract(uint32_t r[10], const uint32_t a[10], const uint32_t b[10]) {
    uint32_t difference[10];
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i++) {
        difference[i] = a[i] + 4 * (portable32_mask(i) - (i == 0 ? 18 : 0)) - b[i];
    }
    portable32_carry(r, difference);
}

/* At magnitude 3 a column is below 125 * 2^55.4 < 2^63. */
EDB_INLINE void portable32_reduce_columns(uint32_t r[10], const uint64_t column[10]) {
    uint64_t carry = 0;
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i++) {
        carry += column[i];
        r[i] = (uint32_t)carry & portable32_mask(i);
        carry = i % 2 ? carry >> 25 : carry >> 26;
    }
    carry = 19 * carry + r[0];
    r[0] = (uint32_t)carry & portable32_mask(0);
    r[1] += (uint32_t)(carry >> 26); /* below 2^18 */
}

/* The product of limbs i and j, as it counts in column (i + j) mod 10. Two odd limbs each sit half
 * a bit high, which doubles it; passing 2^255 multiplies it by 19. */
EDB_INLINE uint64_t portable32_product(uint32_t a, unsigned i, uint32_t b, unsigned j) {
    const uint32_t left = a << (i & j & 1);
    const uint32_t right = i + j < 10 ? b : 19 * b;
    return (uint64_t)left * right;
}

/* Not forced inline: a hundred products are too long to repeat at every use. */
static inline void portable32_multiply(uint32_t r[10], const uint32_t a[10], const uint32_t b[10]) {
    uint64_t column[10];
    EDB_UNROLL
    for (unsigned k = 0; k < 10; k++) {
        column[k] = 0;
        EDB_UNROLL
        for (unsigned i = 0; i < 10; i++) {
            const unsigned j = i <= k ? k - i : k + 10 - i;
            column[k] += portable32_product(a[i], i, b[j], j);
        }
    }
    portable32_reduce_columns(r, column);
}

static inline void portable32_square(uint32_t r[10], const uint32_t a[10]) {
#if EDB_FOR_SIZE
    portable32_multiply(r, a, a);
#else
    uint64_t column[10];
    EDB_UNROLL
    for (unsigned k = 0; k < 10; k++) {
        column[k] = 0;
        EDB_UNROLL
        for (unsigned i = 0; i < 10; i++) {
            const unsigned j = i <= k ? k - i : k + 10 - i;
            if (i <= j) {
                column[k] += portable32_product(i < j ? 2 * a[i] : a[i], i, a[j], j);
            }
        }
    }
    portable32_reduce_columns(r, column);
#endif
}

EDB_INLINE void portable32_times_121666(uint32_t r[10], const uint32_t a[10]) {
    uint64_t column[10];
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i++) {
        column[i] = (uint64_t)a[i] * 121666;
    }
    portable32_reduce_columns(r, column);
}

#endif
