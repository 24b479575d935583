/* Products of words, in constant time on every supported core.
 *
 * word_multiply_add returns the low word of a b + c + *carry, which always fits two, and leaves the
 * high one in *carry. */
#ifndef EDB_MULTIPLY_H
#define EDB_MULTIPLY_H

#include "word.h"

#if EDB_HALF_PRODUCTS

/* The barrier keeps a compiler from joining four of these into a long multiplication again. */
EDB_ALWAYS_INLINE uint32_t half_product(uint32_t a, uint32_t b) {
    uint32_t product = a * b;
#ifdef __GNUC__
    __asm__("" : "+r"(product));
#endif
    return product;
}

/* Each sum is one product of halves and at most two more halves, so it fits a word. */
EDB_FORCE_INLINE uint32_t word_multiply_add(uint32_t a, uint32_t b, uint32_t c, uint32_t *carry) {
    const uint32_t low = half_product(a & 0xffff, b & 0xffff) + (c & 0xffff) + (*carry & 0xffff);
    const uint32_t first = half_product(a >> 16, b & 0xffff) + (low >> 16) + (c >> 16);
    const uint32_t second = half_product(a & 0xffff, b >> 16) + (first & 0xffff) + (*carry >> 16);
    *carry = half_product(a >> 16, b >> 16) + (first >> 16) + (second >> 16);
    return second << 16 | (low & 0xffff);
}

/* The upper halves are signed. A signed half times an unsigned one, plus a half, fits 31 bits. */
EDB_KERNEL_INLINE int64_t word_signed_product(int32_t a, int32_t b) {
    const uint32_t a_low = (uint32_t)a & 0xffff, a_high = (uint32_t)(a >> 16);
    const uint32_t b_low = (uint32_t)b & 0xffff, b_high = (uint32_t)(b >> 16);
    const uint32_t low = half_product(a_low, b_low);
    const uint32_t first = half_product(a_high, b_low) + (low >> 16);
    const uint32_t second = half_product(a_low, b_high) + (first & 0xffff);
    const uint32_t high = half_product(a_high, b_high) + (uint32_t)((int32_t)first >> 16) +
                          (uint32_t)((int32_t)second >> 16);
    return (int64_t)((uint64_t)high << 32 | half_product((uint32_t)a, (uint32_t)b));
}

#else

EDB_KERNEL_INLINE edb_word word_multiply_add(edb_word a, edb_word b, edb_word c, edb_word *carry) {
#if EDB_UMAAL_KERNELS /* gcc does not find this instruction */
    uint32_t high = *carry;
    __asm__("umaal %0, %1, %2, %3" : "+r"(c), "+r"(high) : "r"(a), "r"(b));
    *carry = high;
    return c;
#else
    const edb_wide sum = (edb_wide)a * b + c + *carry;
    *carry = (edb_word)(sum >> EDB_WORD_BITS);
    return (edb_word)sum;
#endif
}

EDB_KERNEL_INLINE edb_signed_wide word_signed_product(edb_signed_word a, edb_signed_word b) {
    return (edb_signed_wide)a * b;
}

#endif

#endif
