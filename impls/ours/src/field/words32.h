/* Field back end: eight full 32-bit limbs, in C, for microcontrollers. It implements the contract
 * of curve/field.h. */
#ifndef EDB_FIELD_WORDS32_H
#define EDB_FIELD_WORDS32_H

#include <stddef.h>

#include "../util/multiply.h"
#include "eight_limbs.h"

EDB_EIGHT_LIMBS(words32);

/* r = a + factor b, for a factor below 2^20. The bits of the top limbs' sum from 255 up are folded
 * in first, so one pass is enough. */
EDB_KERNEL_INLINE void words32_combine(uint32_t r[8], const uint32_t a[8], const uint32_t b[8],
                                       uint32_t factor) {
    uint32_t carry = 0;
    const uint32_t top = word_multiply_add(factor, b[7], a[7], &carry);
    carry = 19 * (carry << 1 | top >> 31);
    EDB_KERNEL_UNROLL
    for (size_t i = 0; i < 7; i++) {
        r[i] = word_multiply_add(factor, b[i], a[i], &carry);
    }
    r[7] = (top & INT32_MAX) + carry;
}

/* The same for a + b or, if `subtract` is all ones, a - b: the complement of ~a + b. */
EDB_KERNEL_INLINE void words32_sum(uint32_t r[8], const uint32_t a[8], const uint32_t b[8],
                                   uint32_t subtract) {
    const uint64_t top = (uint64_t)(a[7] ^ subtract) + b[7];
    uint32_t carry = 19 * value_barrier((uint32_t)(top >> 31));
    EDB_KERNEL_UNROLL
    for (size_t i = 0; i < 7; i++) {
        const uint64_t sum = (uint64_t)(a[i] ^ subtract) + b[i] + carry;
        r[i] = (uint32_t)sum ^ subtract;
        carry = (uint32_t)(sum >> 32);
    }
    r[7] = (((uint32_t)top & INT32_MAX) + carry) ^ subtract;
}

EDB_OUT_OF_LINE void words32_add(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    words32_sum(r, a, b, 0);
}

EDB_OUT_OF_LINE void words32_subtract(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    words32_sum(r, a, b, UINT32_MAX);
}

/* r = -a if `mask` is all ones, and a if it is 0. The complement of x is 37 - x, so -a is that of
 * a + 37. Folding bit 255 makes room for it. */
EDB_OUT_OF_LINE void words32_negate_if(uint32_t r[8], const uint32_t a[8], uint32_t mask) {
    uint32_t carry = 19 * value_barrier(a[7] >> 31) + (mask & 37);
    EDB_KERNEL_UNROLL
    for (size_t i = 0; i < 8; i++) {
        const uint64_t sum = (uint64_t)(i < 7 ? a[i] : a[i] & INT32_MAX) + carry;
        r[i] = (uint32_t)sum ^ mask;
        carry = (uint32_t)(sum >> 32);
    }
}

EDB_OUT_OF_LINE void words32_reduce(uint32_t r[8], const uint32_t product[16]) {
    words32_combine(r, product, product + 8, 38);
}

/* One row for each limb of a. The upper words of the sum move down a place in each. */
EDB_OUT_OF_LINE void words32_multiply(uint32_t r[8], const uint32_t a[8], const uint32_t b[8]) {
    uint32_t product[16];
    uint32_t upper[8];
    uint32_t carry = 0;
    product[0] = word_multiply_add(a[0], b[0], 0, &carry);
    EDB_KERNEL_UNROLL
    for (size_t j = 1; j < 8; j++) {
        upper[j - 1] = word_multiply_add(a[0], b[j], 0, &carry);
    }
    upper[7] = carry;
    EDB_KEEP_ROLLED
    for (size_t i = 1; i < 8; i++) {
        const uint32_t factor = a[i];
        carry = 0;
        product[i] = word_multiply_add(factor, b[0], upper[0], &carry);
        EDB_KERNEL_UNROLL
        for (size_t j = 1; j < 8; j++) {
            upper[j - 1] = word_multiply_add(factor, b[j], upper[j], &carry);
        }
        upper[7] = carry;
    }
    EDB_KERNEL_UNROLL
    for (size_t j = 0; j < 8; j++) {
        product[8 + j] = upper[j];
    }
    words32_reduce(r, product);
}

#if EDB_KERNELS
/* Row i is a[i] times: a[i], then twice the limbs above it. Those are the limbs of 2a, less the bit
 * that comes up from a[i]. Bit 255 makes a ninth, which is 0 or 1. */
EDB_OUT_OF_LINE void words32_square(uint32_t r[8], const uint32_t a[8]) {
    uint32_t product[16];
    uint32_t twice[8];
    EDB_KERNEL_UNROLL
    for (size_t j = 0; j < 8; j++) {
        product[j] = 0;
        twice[j] = j < 2 ? 0 : a[j] << 1 | a[j - 1] >> 31;
    }
    const uint32_t ninth = mask_if_negative(a[7]);
    product[8] = 0;
    EDB_KERNEL_UNROLL
    for (size_t i = 0; i < 8; i++) {
        uint32_t carry = 0;
        EDB_KERNEL_UNROLL
        for (size_t j = i; j < 8; j++) {
            const uint32_t other = j == i ? a[j] : j == i + 1 ? a[j] << 1 : twice[j];
            product[i + j] = word_multiply_add(a[i], other, product[i + j], &carry);
        }
        if (i < 7) {
            const uint64_t sum = (uint64_t)product[i + 8] + carry + (a[i] & ninth);
            product[i + 8] = (uint32_t)sum;
            product[i + 9] = (uint32_t)(sum >> 32);
        } else {
            product[15] += carry;
        }
    }
    words32_reduce(r, product);
}
#else
static inline void words32_square(uint32_t r[8], const uint32_t a[8]) {
    words32_multiply(r, a, a);
}
#endif

static inline void words32_times_121666(uint32_t r[8], const uint32_t a[8]) {
    words32_combine(r, a, a, 121666 - 1);
}

#endif
