/* Field back end: eight full 32-bit limbs, for 32-bit Arm with UMAAL, in Thumb-2 or Arm state. It
 * implements the contract of curve/field.h.
 *
 * EDB_OPTIMIZE_SIZE takes the loops below, and any other build the unrolled routines that
 * tools/umaal writes. This header defines symbols, so only one file of a program may include it. */
#ifndef EDB_FIELD_UMAAL_H
#define EDB_FIELD_UMAAL_H

#include "../arch/arm32/arm_assembly.h"
#include "eight_limbs.h"

EDB_EIGHT_LIMBS(umaal);

/* clang-format off */

/* r = a + k b for k < 2^24, where k is `factor`. With factor = -1, r = a - b, as ~(~a + b). The top
 * column goes first, and is cut at bit 255: what is above starts the carry chain, times 19, and
 * what is below has room for the chain's last carry. */
EDB_ARM_HIDDEN void edb_umaal_combine(uint32_t r[8], const uint32_t a[8], const uint32_t b[8],
                                      int32_t factor);
EDB_ARM_FUNCTION(edb_umaal_combine,
    "push {r4-r7, lr};"
    "asrs r7, r3, #31; eors r3, r7; subs r3, r3, r7;" /* r7 complements a and r; r3 = |factor| */
    "ldr r6, [r1, #28]; ldr r5, [r2, #28]; eors r6, r7;"
    "movs r4, #0; umaal r6, r4, r5, r3;"
    "adds r6, r6, r6; adcs r4, r4; movs r5, #19; muls r4, r5, r4;"
    "add lr, r1, #28;"
    "1: ldr r12, [r2], #4; ldm r1!, {r5}; eors r5, r7;"
    "umaal r5, r4, r12, r3; eors r5, r7; stm r0!, {r5};"
    "cmp r1, lr; bne 1b;"
    "add r4, r4, r6, lsr #1; eors r4, r7; str r4, [r0];"
    "pop {r4-r7, pc};");

#if EDB_KERNELS

#include "../arch/arm32/routines.h"
#if EDB_WORD_PAIRS
#include "umaal_paired.h"
#else
#include "umaal_unrolled.h"
#endif

EDB_INLINE void umaal_add(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    ARM32_CALL(add, r, a, b);
}

EDB_INLINE void umaal_subtract(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    ARM32_CALL(subtract, r, a, b);
}

EDB_INLINE void umaal_multiply(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    ARM32_CALL(multiply, r, a, b);
}

EDB_INLINE void umaal_square(uint32_t r[8], const uint32_t a[8]) {
    register uint32_t *r0 __asm__("r0") = r;
    register const uint32_t *r1 __asm__("r1") = a;
    __asm__ volatile("bl edb_arm32_square" : "+r"(r0), "+r"(r1) : : "r2", "r3", ARM32_CHANGED);
}

EDB_INLINE void umaal_add_and_subtract(uint32_t sum[8], uint32_t difference[8], const uint32_t a[8],
                                       const uint32_t b[8]) {
    register uint32_t *r0 __asm__("r0") = sum;
    register uint32_t *r1 __asm__("r1") = difference;
    register const uint32_t *r2 __asm__("r2") = a;
    register const uint32_t *r3 __asm__("r3") = b;
    __asm__ volatile("bl edb_arm32_add_and_subtract"
                     : "+r"(r0), "+r"(r1), "+r"(r2), "+r"(r3) : : ARM32_CHANGED);
}

/* r = -a if `mask` is all ones, and a if it is 0. */
EDB_INLINE void umaal_negate_if(uint32_t r[8], const uint32_t a[8], uint32_t mask) {
    ARM32_CALL(negate_if, r, a, mask);
}

#else

/* One row for each limb of a. The upper words of the sum stay in r4 to r11: each umaal leaves its
 * low half in the register before, which moves them down for the next row. */
EDB_ARM_HIDDEN void edb_umaal_product(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]);
EDB_ARM_FUNCTION(edb_umaal_product,
    "push {r0, r4-r11, lr}; sub sp, #64; mov lr, sp;"
    "movs r4, #0; movs r5, #0; movs r6, #0; movs r7, #0;"
    "mov r8, r4; mov r9, r4; mov r10, r4; mov r11, r4;"
    "1: ldm r1!, {r3}; ldr r12, [r2]; movs r0, #0;"
    "umaal r0, r4, r3, r12; str r0, [lr], #4;"
    "ldr r0, [r2, #4]; umaal r4, r5, r3, r0;"
    "ldr r0, [r2, #8]; ldr r12, [r2, #12]; umaal r5, r6, r3, r0; umaal r6, r7, r3, r12;"
    "ldr r0, [r2, #16]; ldr r12, [r2, #20]; umaal r7, r8, r3, r0; umaal r8, r9, r3, r12;"
    "ldr r0, [r2, #24]; ldr r12, [r2, #28]; umaal r9, r10, r3, r0; umaal r10, r11, r3, r12;"
    "add r0, sp, #32; cmp r0, lr; bne 1b;"
    "stm r0, {r4-r11}; mov r2, r0; mov r1, sp; ldr r0, [sp, #64]; movs r3, #38;"
    "bl edb_umaal_combine;"
    "add sp, #68; pop {r4-r11, pc};");

static inline void umaal_add(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    edb_umaal_combine(r, a, b, 1);
}

static inline void umaal_subtract(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    edb_umaal_combine(r, a, b, -1);
}

static inline void umaal_multiply(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    edb_umaal_product(r, a, b);
}

static inline void umaal_square(uint32_t r[8], const uint32_t a[8]) {
    edb_umaal_product(r, a, a);
}

#endif

/* clang-format on */

EDB_INLINE void umaal_times_121666(uint32_t r[8], const uint32_t a[8]) {
    edb_umaal_combine(r, a, a, 121665);
}

#endif
