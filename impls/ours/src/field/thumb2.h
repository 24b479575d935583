/* Field back end for the Cortex-M3: eight full 32-bit limbs, in assembly that multiplies only
 * halves of words. Its twin thumb2_public, for public data, takes the long multiplications, whose
 * time depends on their operands. Both implement the contract of curve/field.h. This header defines
 * symbols, so only one file of a program may include it. */
#ifndef EDB_FIELD_THUMB2_H
#define EDB_FIELD_THUMB2_H

#include "../arch/arm32/routines.h"
#include "eight_limbs.h"
#include "thumb2_unrolled.h"

EDB_EIGHT_LIMBS(thumb2);
EDB_EIGHT_LIMBS(thumb2_public);

EDB_KERNEL_INLINE void thumb2_add(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    ARM32_CALL(add, r, a, b);
}

EDB_KERNEL_INLINE void thumb2_subtract(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    ARM32_CALL(subtract, r, a, b);
}

/* r = -a if `mask` is all ones, and a if it is 0. */
EDB_INLINE void thumb2_negate_if(uint32_t r[8], const uint32_t a[8], uint32_t mask) {
    ARM32_CALL(negate_if, r, a, mask);
}

/* The whole products are not to overlap their operands. */
EDB_ALWAYS_INLINE void thumb2_public_product(uint32_t r[16], const uint32_t a[8],
                                             const uint32_t b[8]) {
    ARM32_CALL(long_product, r, a, b);
}

EDB_ALWAYS_INLINE void thumb2_public_whole_square(uint32_t r[16], const uint32_t a[8]) {
    ARM32_CALL(long_square, r, a, 0);
}

EDB_ALWAYS_INLINE void thumb2_product(uint32_t r[16], const uint32_t a[8], const uint32_t b[8]) {
    ARM32_CALL(product, r, a, b);
}

/* r = the lower half of `wide` plus `factor` times the upper, for a factor below 2^10. */
EDB_ALWAYS_INLINE void thumb2_fold(uint32_t r[8], const uint32_t wide[16], uint32_t factor) {
    ARM32_CALL(fold, r, wide, factor);
}

EDB_KERNEL_INLINE void thumb2_multiply(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    uint32_t product[16];
    thumb2_product(product, a, b);
    thumb2_fold(r, product, 38);
}

EDB_INLINE void thumb2_square(uint32_t r[8], const uint32_t a[8]) {
    thumb2_multiply(r, a, a);
}

/* 121666 is 127 times 958. */
EDB_OUT_OF_LINE void thumb2_times_121666(uint32_t r[8], const uint32_t a[8]) {
    uint32_t wide[16];
    for (unsigned i = 0; i < 8; i++) {
        wide[i] = 0;
        wide[8 + i] = a[i];
    }
    thumb2_fold(wide + 8, wide, 127);
    thumb2_fold(r, wide, 958);
}

EDB_KERNEL_INLINE void thumb2_public_multiply(uint32_t r[8], const uint32_t a[8],
                                              const uint32_t b[8]) {
    uint32_t product[16];
    thumb2_public_product(product, a, b);
    thumb2_fold(r, product, 38);
}

EDB_KERNEL_INLINE void thumb2_public_square(uint32_t r[8], const uint32_t a[8]) {
    uint32_t product[16];
    thumb2_public_whole_square(product, a);
    thumb2_fold(r, product, 38);
}

EDB_KERNEL_INLINE void thumb2_public_add(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    thumb2_add(r, a, b);
}

EDB_KERNEL_INLINE void thumb2_public_subtract(uint32_t r[8], const uint32_t a[8],
                                              const uint32_t b[8]) {
    thumb2_subtract(r, a, b);
}

/* The curve's code asks for these too, but public data never reaches them. */
#define thumb2_public_negate_if thumb2_negate_if
static inline void thumb2_public_times_121666(uint32_t r[8], const uint32_t a[8]) {
    thumb2_times_121666(r, a);
}

#endif
