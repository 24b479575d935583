/* Field back end for the Cortex-M3: eight full 32-bit limbs, in assembly that multiplies only halves
 * of words. It implements the contract of curve/field.h. This header defines symbols, so only one
 * file of a program may include it. */
#ifndef EDB_FIELD_THUMB2_H
#define EDB_FIELD_THUMB2_H

#include "../arch/arm32/routines.h"
#include "eight_limbs.h"
#include "thumb2_unrolled.h"

EDB_EIGHT_LIMBS(thumb2);

EDB_INLINE void thumb2_add(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    ARM32_CALL(add, r, a, b);
}

EDB_INLINE void thumb2_subtract(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    ARM32_CALL(subtract, r, a, b);
}

EDB_ALWAYS_INLINE void thumb2_product(uint32_t r[16], const uint32_t a[8], const uint32_t b[8]) {
    ARM32_CALL(product, r, a, b);
}

/* r = the lower half of `wide` plus `factor` times the upper, for a factor below 2^10. */
EDB_ALWAYS_INLINE void thumb2_fold(uint32_t r[8], const uint32_t wide[16], uint32_t factor) {
    ARM32_CALL(fold, r, wide, factor);
}

EDB_OUT_OF_LINE void thumb2_multiply(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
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

#endif
