/* Lane field for AVX2 with FMA: five unsigned limbs of 51 bits, as in field/portable64.h, its twin.
 * It implements the contract of field.h, for public data only: no maker promises that floating
 * point takes constant time.
 *
 * Two fused multiply-adds give the upper and the lower part of a product, and leave each in the
 * fraction of a double, from where they are summed as integers: Emmart, Zheng and Weems, "Faster
 * modular exponentiation using double precision floating point arithmetic on the GPU", 2018. Here
 * the lower part has room for either sign, so the rounding mode does not matter. Every value is an
 * integer, so none is subnormal, and "inexact" is the only exception.
 *
 * As with IFMA, every operand has just been carried, and is at most 2^51 + 2^18 in each limb.
 * Products are left uncarried: at magnitude m a limb is at most 500 m 2^51. */
#ifndef EDB_LANES_FIELD_FMA_H
#define EDB_LANES_FIELD_FMA_H

#include "vector_x86.h"

EDB_TARGET_BEGIN("avx2,fma")

enum { fma_limb_count = 5, fma_operand_magnitude = 0, fma_bias_log2 = 9 };

#define FMA_MASK (((uint64_t)1 << 51) - 1)

/* The bits of doubles. From 2^52 on the last place is worth 1, and from 2^103 on it is worth 2^51.
 * A lower part is counted from 3 2^51, and an upper part from 2^103. */
#define FMA_2_52 ((uint64_t)(1023 + 52) << 52)
#define FMA_LOW_ZERO (FMA_2_52 + ((uint64_t)1 << 51))
#define FMA_HIGH_ZERO ((uint64_t)(1023 + 103) << 52)
#define FMA_BOTH_ZEROS (FMA_HIGH_ZERO + 3)

/* Takes those zeros out of limb k of a product, and adds 128 p, as lower parts may be negative. */
#define FMA_ZEROS(lows, highs) (FMA_LOW_ZERO * (lows) + FMA_HIGH_ZERO * (highs))
#define FMA_CORRECTION(k)                                             \
    (128 * (FMA_MASK - ((k) == 0 ? 18 : 0)) - FMA_ZEROS((k) + 1, k) - \
     19 * FMA_ZEROS(4 - (k), 5 - (k)))
#define FMA_LANES(x) \
    { x, x, x, x }

typedef struct {
    lane_vector mask, nineteen, two_52, high_zero, both_zeros, correction[5];
} fma_constants;

/* Hidden, or gcc builds each from an immediate in three instructions, and keeps it on the stack. */
EDB_INLINE const fma_constants *fma_constant(void) {
    static const fma_constants constants = {
        FMA_LANES(FMA_MASK),
        FMA_LANES(19),
        FMA_LANES(FMA_2_52),
        FMA_LANES(FMA_HIGH_ZERO),
        FMA_LANES(FMA_BOTH_ZEROS),
        {FMA_LANES(FMA_CORRECTION(0)), FMA_LANES(FMA_CORRECTION(1)), FMA_LANES(FMA_CORRECTION(2)),
         FMA_LANES(FMA_CORRECTION(3)), FMA_LANES(FMA_CORRECTION(4))},
    };
    const fma_constants *hidden = &constants;
    __asm__ volatile("" : "+r"(hidden));
    return hidden;
}

EDB_INLINE unsigned fma_offset(unsigned index) {
    return 51 * index;
}

static inline uint64_t fma_limb_bound(unsigned index, unsigned magnitude) {
    (void)index;
    return magnitude * ((uint64_t)500 << 51);
}

static inline uint64_t fma_operand_bound(unsigned index) {
    (void)index;
    return ((uint64_t)1 << 51) + (1 << 18);
}

/* These two take and give the bits of doubles. The barriers keep -ffast-math from regrouping. */
EDB_INLINE lane_vector fma_subtract(lane_vector a, lane_vector b) {
    return vector_barrier((lane_vector)_mm256_sub_pd((__m256d)a, (__m256d)b));
}

EDB_INLINE lane_vector fma_fused(lane_vector a, lane_vector b, lane_vector c) {
    return vector_barrier((lane_vector)_mm256_fmadd_pd((__m256d)a, (__m256d)b, (__m256d)c));
}

/* Moves each limb's excess to the next, all at once. Any limbs become an operand. */
EDB_INLINE void fma_carry(lane_vector r[5], const lane_vector a[5]) {
    const fma_constants *constant = fma_constant();
    lane_vector carry = vector_multiply(a[4] >> 51, constant->nineteen);
    EDB_UNROLL
    for (unsigned i = 0; i < 5; i++) {
        const lane_vector limb = a[i];
        r[i] = (limb & constant->mask) + carry;
        carry = limb >> 51;
    }
}

EDB_INLINE void fma_to_doubles(lane_vector r[5], const lane_vector a[5],
                               const fma_constants *constant) {
    EDB_UNROLL
    for (unsigned i = 0; i < 5; i++) {
        r[i] = fma_subtract(a[i] | constant->two_52, constant->two_52);
    }
}

/* Adds a b to two neighbouring columns. The first result rounds it to a multiple of 2^51, up or
 * down. The second is exact: what that rounding left out. */
EDB_INLINE void fma_accumulate(lane_vector column[2], lane_vector a, lane_vector b,
                               const fma_constants *constant) {
    const lane_vector high = fma_fused(a, b, constant->high_zero);
    const lane_vector low = fma_fused(a, b, fma_subtract(constant->both_zeros, high));
    column[1] = vector_barrier(column[1] + high);
    column[0] = vector_barrier(column[0] + low);
}

/* Limb k of the product. Column 5 is the largest that wraps, from -4 2^51 to about 9 2^51. */
EDB_INLINE lane_vector fma_fold(const lane_vector column[10], unsigned k,
                                const fma_constants *constant) {
    const lane_vector wrapped = column[k + 5];
    return (column[k] + constant->correction[k] + (wrapped << 4)) +
           (vector_barrier(wrapped + wrapped) + wrapped);
}

/* From the top, so that each column is folded as soon as it is whole. The loops count down until
 * they wrap, since at -O2 gcc does not unroll a test of `k-- > 0`. */
EDB_INLINE void fma_multiply(lane_vector r[5], const lane_vector a[5], const lane_vector b[5]) {
    const fma_constants *constant = fma_constant();
    lane_vector x[5];
    lane_vector y[5];
    lane_vector column[10] = {{0}};
    fma_to_doubles(x, a, constant);
    fma_to_doubles(y, b, constant);
    EDB_UNROLL
    for (unsigned k = 8; k < 9; k--) {
        EDB_UNROLL
        for (unsigned i = 0; i < 5; i++) {
            if (k - i < 5) {
                fma_accumulate(&column[k], x[i], y[k - i], constant);
            }
        }
        if (k < 4) {
            r[k + 1] = fma_fold(column, k + 1, constant);
        }
    }
    r[0] = fma_fold(column, 0, constant);
}

/* Twice a product of limbs could pass 2^103, so the columns are doubled instead. */
EDB_INLINE void fma_square(lane_vector r[5], const lane_vector a[5]) {
    const fma_constants *constant = fma_constant();
    lane_vector x[5];
    lane_vector column[10] = {{0}};
    fma_to_doubles(x, a, constant);
    EDB_UNROLL
    for (unsigned k = 7; k > 0; k--) {
        EDB_UNROLL
        for (unsigned i = 0; i < 4; i++) {
            if (k - i < 5 && i < k - i) {
                fma_accumulate(&column[k], x[i], x[k - i], constant);
            }
        }
    }
    EDB_UNROLL
    for (unsigned k = 1; k < 9; k++) {
        column[k] += column[k];
    }
    EDB_UNROLL
    for (size_t i = 4; i < 5; i--) {
        fma_accumulate(&column[2 * i], x[i], x[i], constant);
    }
    EDB_UNROLL
    for (unsigned k = 4; k < 5; k--) {
        r[k] = fma_fold(column, k, constant);
    }
}

EDB_TARGET_END

#endif
