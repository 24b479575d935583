/* Field back end: five unsigned limbs of 51 bits, in C with 128-bit products. It implements the
 * contract of curve/field.h. At magnitude m every limb is at most m (2^51 + 2^47). */
#ifndef EDB_FIELD_PORTABLE64_H
#define EDB_FIELD_PORTABLE64_H

#include "../residue.h"

enum { portable64_limb_count = 5 };

#define PORTABLE64_MASK (((uint64_t)1 << 51) - 1)

static inline edb_word portable64_limb_bound(unsigned index, unsigned magnitude) {
    (void)index;
    return magnitude * ((uint64_t)17 << 47);
}

/* On RISC-V it is hidden, or gcc spells one multiplication as four shifts and additions. */
EDB_KERNEL_INLINE uint64_t portable64_factor(uint64_t constant) {
    return EDB_RISCV64 ? value_barrier(constant) : constant;
}

/* Moves each limb's excess to the next, all at once. Any limbs end at magnitude 1. */
EDB_KERNEL_INLINE void portable64_carry(uint64_t r[5], const uint64_t a[5]) {
    r[0] = (a[0] & PORTABLE64_MASK) + portable64_factor(19) * (a[4] >> 51);
    EDB_KERNEL_UNROLL
    for (unsigned i = 1; i < 5; i++) {
        r[i] = (a[i] & PORTABLE64_MASK) + (a[i - 1] >> 51);
    }
}

EDB_INLINE void portable64_unpack(uint64_t r[5], const edb_residue *x) {
    EDB_KERNEL_UNROLL
    for (unsigned i = 0; i < 5; i++) {
        r[i] = residue_get_bits(x, 51 * i, 51);
    }
}

static inline void portable64_pack(edb_residue *x, const uint64_t a[5]) {
    uint64_t limbs[5];
    uint64_t carry = 0;
    portable64_carry(limbs, a); /* the value is now below 2^256 */
    *x = (edb_residue){{0}};
    EDB_KERNEL_UNROLL
    for (unsigned i = 0; i < 5; i++) {
        carry += limbs[i];
        residue_or_bits(x, 51 * i, i < 4 ? carry & PORTABLE64_MASK : carry);
        carry >>= 51;
    }
}

EDB_KERNEL_INLINE void portable64_add(uint64_t r[5], const uint64_t a[5], const uint64_t b[5]) {
    EDB_KERNEL_UNROLL
    for (unsigned i = 0; i < 5; i++) {
        r[i] = a[i] + b[i];
    }
}

EDB_ALWAYS_INLINE uint64_t portable64_prime_limb(unsigned index, uint64_t multiple) {
    return multiple * (PORTABLE64_MASK - (index == 0 ? 18 : 0));
}

/* Adds 4p, each of whose limbs exceeds those of magnitude 3. */
EDB_INLINE void portable64_subtract(uint64_t r[5], const uint64_t a[5], const uint64_t b[5]) {
    uint64_t difference[5];
    EDB_KERNEL_UNROLL
    for (unsigned i = 0; i < 5; i++) {
        difference[i] = a[i] + portable64_prime_limb(i, 4) - b[i];
    }
    portable64_carry(r, difference);
}

/* Adds 2p and does not carry: from magnitudes 1 to magnitude 3. */
EDB_INLINE void portable64_subtract_loosely(uint64_t r[5], const uint64_t a[5],
                                            const uint64_t b[5]) {
    EDB_KERNEL_UNROLL
    for (unsigned i = 0; i < 5; i++) {
        r[i] = a[i] + portable64_prime_limb(i, 2) - b[i];
    }
}

/* r = 2p - a, of magnitude 2, if `mask` is all ones, and a if it is 0. Needs magnitude 1. */
EDB_INLINE void portable64_negate_if(uint64_t r[5], const uint64_t a[5], uint64_t mask) {
    EDB_KERNEL_UNROLL
    for (unsigned i = 0; i < 5; i++) {
        r[i] = (a[i] ^ mask) + (mask & (portable64_prime_limb(i, 2) + 1));
    }
}

/* At magnitude 3 a column is below 77 * 2^105.4 < 2^112. The last, which has no factor 19, is
 * below 2^108, so 19 times its carry fits 64 bits too. */
EDB_INLINE void portable64_reduce_columns(uint64_t r[5], const edb_wide column[5]) {
    uint64_t limbs[5];
    limbs[0] = ((uint64_t)column[0] & PORTABLE64_MASK) + 19 * (uint64_t)(column[4] >> 51);
    EDB_KERNEL_UNROLL
    for (unsigned i = 1; i < 5; i++) {
        limbs[i] = ((uint64_t)column[i] & PORTABLE64_MASK) + (uint64_t)(column[i - 1] >> 51);
    }
    portable64_carry(r, limbs);
}

#if EDB_RISCV64 && EDB_KERNELS

/* RISC-V has no carry flag, so a column is summed in two words that never carry into each other:
 * its products modulo 2^64, and their parts from bit 53 up. */
typedef struct {
    uint64_t wrapped, high;
} portable64_column;

/* Needs a < 2^53. */
EDB_KERNEL_INLINE void portable64_accumulate(portable64_column *sum, uint64_t a, uint64_t b) {
    sum->wrapped += a * b;
    sum->high += (uint64_t)((edb_wide)(a << 11) * b >> 64);
}

/* Adds column k to the limbs, once those below it are in. Its parts below bit 53 sum to less than
 * 2^56, so the difference gives them exactly. */
EDB_KERNEL_INLINE void portable64_join(uint64_t limbs[5], unsigned k, portable64_column column) {
    limbs[k] = (k == 0 ? 0 : limbs[k]) + column.wrapped - (column.high << 53);
    if (k < 4) {
        limbs[k + 1] = 4 * column.high;
    } else {
        limbs[0] += portable64_factor(4 * 19) * column.high;
    }
    /* Or gcc begins all the columns at once, and then has to spill. */
    __asm__ volatile("" : : "r"(limbs[k]), "r"(limbs[(k + 1) % 5]));
}

EDB_INLINE void portable64_multiply(uint64_t r[5], const uint64_t a[5], const uint64_t b[5]) {
    uint64_t limbs[5];
    EDB_KERNEL_UNROLL
    for (unsigned k = 0; k < 5; k++) {
        portable64_column column = {0, 0};
        EDB_KERNEL_UNROLL
        for (unsigned i = 0; i < 5; i++) {
            portable64_accumulate(&column, a[i],
                                  i <= k ? b[k - i] : portable64_factor(19) * b[k + 5 - i]);
        }
        portable64_join(limbs, k, column);
    }
    portable64_carry(r, limbs);
}

EDB_INLINE void portable64_square(uint64_t r[5], const uint64_t a[5]) {
    uint64_t limbs[5];
    EDB_KERNEL_UNROLL
    for (unsigned k = 0; k < 5; k++) {
        portable64_column column = {0, 0};
        EDB_KERNEL_UNROLL
        for (unsigned i = 0; i < 5; i++) {
            const unsigned j = (k + 5 - i) % 5;
            if (i <= j) {
                portable64_accumulate(&column, a[i],
                                      a[j] * (i <= k ? 1 : portable64_factor(19)) << (i < j));
            }
        }
        portable64_join(limbs, k, column);
    }
    portable64_carry(r, limbs);
}

#else

EDB_INLINE void portable64_multiply(uint64_t r[5], const uint64_t a[5], const uint64_t b[5]) {
    edb_wide column[5];
    EDB_KERNEL_UNROLL
    for (unsigned k = 0; k < 5; k++) {
        column[k] = 0;
        EDB_KERNEL_UNROLL
        for (unsigned i = 0; i < 5; i++) {
            column[k] += (edb_wide)a[i] * (i <= k ? b[k - i] : 19 * b[k + 5 - i]);
        }
    }
    portable64_reduce_columns(r, column);
}

EDB_INLINE void portable64_square(uint64_t r[5], const uint64_t a[5]) {
#if EDB_FOR_SIZE
    portable64_multiply(r, a, a);
#else
    edb_wide column[5];
    EDB_KERNEL_UNROLL
    for (unsigned k = 0; k < 5; k++) {
        column[k] = 0;
        EDB_KERNEL_UNROLL
        for (unsigned i = 0; i < 5; i++) {
            const unsigned j = (k + 5 - i) % 5;
            if (i <= j) {
                column[k] += (edb_wide)(i < j ? 2 * a[i] : a[i]) * (i <= k ? a[j] : 19 * a[j]);
            }
        }
    }
    portable64_reduce_columns(r, column);
#endif
}

#endif

EDB_INLINE void portable64_times_121666(uint64_t r[5], const uint64_t a[5]) {
    edb_wide column[5];
    EDB_KERNEL_UNROLL
    for (unsigned i = 0; i < 5; i++) {
        column[i] = (edb_wide)a[i] * 121666;
    }
    portable64_reduce_columns(r, column);
}

#endif
