/* Where the set bits of a public word are. The word must not be 0. */
#ifndef EDB_BIT_SCAN_H
#define EDB_BIT_SCAN_H

#include "word.h"

/* Whether the target counts zeros in one instruction. Elsewhere the built-ins call a library. */
#ifndef EDB_HAS_BIT_SCAN
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__) ||              \
                          defined(__ARM_FEATURE_CLZ) || defined(__mips_isa_rev) || \
                          defined(__riscv_zbb) || defined(__powerpc__) || defined(__s390x__))
#define EDB_HAS_BIT_SCAN 1
#else
#define EDB_HAS_BIT_SCAN 0
#endif
#endif

EDB_INLINE unsigned word_leading_zeros_vartime(edb_word value) {
#if EDB_HAS_BIT_SCAN && EDB_WORD_BITS == 64
    return (unsigned)__builtin_clzll(value);
#elif EDB_HAS_BIT_SCAN
    return (unsigned)__builtin_clz(value);
#else
    unsigned count = 0;
    EDB_UNROLL
    for (unsigned step = EDB_WORD_BITS / 2; step > 0; step /= 2) {
        if (value >> (EDB_WORD_BITS - step) == 0) {
            value <<= step;
            count += step;
        }
    }
    return count;
#endif
}

EDB_INLINE unsigned word_trailing_zeros_vartime(edb_word value) {
#if EDB_HAS_BIT_SCAN && EDB_WORD_BITS == 64
    return (unsigned)__builtin_ctzll(value);
#elif EDB_HAS_BIT_SCAN
    return (unsigned)__builtin_ctz(value);
#else
    return EDB_WORD_BITS - 1 - word_leading_zeros_vartime(value & (0 - value));
#endif
}

#endif
