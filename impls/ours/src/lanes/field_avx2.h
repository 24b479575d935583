/* Lane field for AVX2: ten unsigned limbs of 26 and 25 bits in turn, as in field/portable32.h, its
 * twin. It implements the contract of field.h. At magnitude m a limb of w bits is at most
 * m (2^w + 2^(w-4)). An operand may have magnitude 3, as 19 times its limbs still fit 32 bits. */
#ifndef EDB_LANES_FIELD_AVX2_H
#define EDB_LANES_FIELD_AVX2_H

#include "vector_x86.h"

EDB_TARGET_BEGIN("avx2")

enum { avx2_limb_count = 10, avx2_operand_magnitude = 3, avx2_bias_log2 = 1 };

EDB_INLINE unsigned avx2_offset(unsigned index) {
    return (51 * index + 1) / 2;
}

EDB_INLINE unsigned avx2_width(unsigned index) {
    return 26 - index % 2;
}

static inline uint64_t avx2_limb_bound(unsigned index, unsigned magnitude) {
    return magnitude * ((uint64_t)17 << (avx2_width(index) - 4));
}

static inline uint64_t avx2_operand_bound(unsigned index) {
    return avx2_limb_bound(index, avx2_operand_magnitude);
}

EDB_INLINE lane_vector avx2_low_bits(lane_vector limb, unsigned index) {
    return limb & (((uint64_t)1 << avx2_width(index)) - 1);
}

/* Of the lower 32 bits of each lane. */
EDB_INLINE lane_vector avx2_times_19(lane_vector a) {
    return vector_multiply(a, vector_barrier(vector_broadcast(19)));
}

/* Moves each limb's excess to the next, all at once. */
EDB_INLINE void avx2_carry(lane_vector r[10], const lane_vector a[10]) {
    lane_vector carry = avx2_times_19(a[9] >> 25);
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i++) {
        const lane_vector limb = a[i];
        r[i] = avx2_low_bits(limb, i) + carry;
        carry = limb >> avx2_width(i);
    }
}

EDB_INLINE void avx2_carry_column(lane_vector column[10], unsigned i) {
    const lane_vector carry = column[i] >> avx2_width(i);
    column[i] = avx2_low_bits(column[i], i);
    column[(i + 1) % 10] += i < 9 ? carry : carry + (carry << 1) + (carry << 4);
}

/* In the ladder's loop, gcc on x86_64 gains by keeping limbs in registers. Anywhere else they would
 * be spilled, and loading them again is cheaper. */
#if EDB_X86_64 && !defined(__clang__)
#define AVX2_LADDER_KEEPS_LIMBS 1
#else
#define AVX2_LADDER_KEEPS_LIMBS 0
#endif

typedef enum { AVX2_PRODUCT, AVX2_SQUARE, AVX2_LADDER_PRODUCT } avx2_product_kind;

/* The first of the upper columns. 32-bit x86 has registers for five sums at most. */
enum { AVX2_SPLIT = EDB_X86_64 ? 4 : 5 };

/* Columns first to end - 1 of a b, each below 125 * 2^55.4 < 2^63. All ten would not fit the
 * registers. Two odd limbs each sit half a bit high, which doubles their product; passing 2^255
 * multiplies it by 19. A square takes each pair of limbs once. */
EDB_INLINE void avx2_columns(lane_vector column[10], unsigned first, unsigned end,
                             const lane_vector a[10], const lane_vector b[10],
                             const lane_vector b_19[10], avx2_product_kind kind) {
    const bool square = kind == AVX2_SQUARE;
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i++) {
        if (kind != AVX2_LADDER_PRODUCT || !AVX2_LADDER_KEEPS_LIMBS) {
            __asm__("" : "+r"(a), "+r"(b), "+r"(b_19));
        }
        const lane_vector twice = a[i] + a[i];
        const lane_vector left[3] = {a[i], twice, twice + twice};
        EDB_UNROLL
        for (unsigned k = 0; k < 10; k++) { /* clang unrolls only a count that it already knows */
            const unsigned j = (k + 10 - i) % 10;
            if (k >= first && k < end && (!square || i <= j)) {
                const lane_vector product =
                    vector_multiply(left[(i & j & 1) + (square && i < j)], i <= k ? b[j] : b_19[j]);
                column[k] = i == 0 ? product : vector_barrier(column[k] + product);
            }
        }
    }
}

/* The upper columns come first, so that their carries run beside the products of the lower. Only
 * the lower 32 bits of each limb are read. */
EDB_INLINE void avx2_product(lane_vector r[10], const lane_vector a[10], const lane_vector b[10],
                             avx2_product_kind kind) {
    lane_vector b_19[10];
    lane_vector column[10];
    EDB_UNROLL
    for (unsigned j = kind == AVX2_SQUARE ? 5 : 1; j < 10; j++) {
        b_19[j] = avx2_times_19(b[j]);
    }
    avx2_columns(column, AVX2_SPLIT, 10, a, b, b_19, kind);
    EDB_UNROLL
    for (unsigned i = AVX2_SPLIT; i < 9; i++) {
        avx2_carry_column(column, i);
    }
    avx2_columns(column, 0, AVX2_SPLIT, a, b, b_19, kind);
    EDB_UNROLL
    for (unsigned i = 9; i <= 10 + AVX2_SPLIT; i++) {
        avx2_carry_column(column, i % 10); /* the last adds less than 2^14 to the next limb */
    }
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i++) {
        r[i] = column[i];
    }
}

/* Out of line: the operands do not fit the registers anyway. */
EDB_OUT_OF_LINE void avx2_multiply(lane_vector r[10], const lane_vector a[10],
                                   const lane_vector b[10]) {
    avx2_product(r, a, b, AVX2_PRODUCT);
}

EDB_OUT_OF_LINE void avx2_square(lane_vector r[10], const lane_vector a[10]) {
    avx2_product(r, a, a, AVX2_SQUARE);
}

EDB_TARGET_END

#endif
