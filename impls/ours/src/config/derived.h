/* What follows from the variant, the platform and the back ends. */
#ifndef EDB_CONFIG_DERIVED_H
#define EDB_CONFIG_DERIVED_H

/* How many signed bits a secret scalar is spread over. */
#if EDB_FIXED_BASE == EDB_FIXED_BASE_COMB
#define EDB_SIGN_DIGITS (EDB_COMB_BLOCKS * EDB_COMB_TEETH * EDB_COMB_SPACING)
#else
#define EDB_SIGN_DIGITS ((254 + EDB_BASE_WINDOW - 1) / EDB_BASE_WINDOW * EDB_BASE_WINDOW)
#endif
#if EDB_SIGN_DIGITS < 254
#error "the comb must cover 254 bits"
#endif

/* The wNAF windows for points known only at run time: with a full scalar, and with a batch weight.
 */
#define EDB_TERM_WINDOW 4
#define EDB_WEIGHT_WINDOW 3

/* Whether hashing and the integer arithmetic use their assembly for 32-bit Arm. */
#if EDB_KERNELS && EDB_HAS_THUMB2 && (!EDB_FORCED || EDB_WITH_UMAAL || EDB_WITH_THUMB2)
#define EDB_ARM32_KERNELS 1
#else
#define EDB_ARM32_KERNELS 0
#endif
#define EDB_UMAAL_KERNELS (EDB_ARM32_KERNELS && EDB_HAS_UMAAL && !EDB_SHORT_MULTIPLY)

/* A build that only verifies gives up products of halves wherever there are longer ones. */
#if EDB_SHORT_MULTIPLY && EDB_WORD_BITS == 32 && \
    (EDB_THUMB1 || !defined(EDB_ALLOW_VARIABLE_TIME_MULTIPLY))
#define EDB_HALF_PRODUCTS 1
#else
#define EDB_HALF_PRODUCTS 0
#endif

/* Whether secrets meet a multiplication whose time depends on them. RISC-V without the M extension
 * multiplies in a loop. */
#if !defined(EDB_ALLOW_VARIABLE_TIME_MULTIPLY) &&                                          \
    ((EDB_SHORT_MULTIPLY && !EDB_WITH_WORDS32 && !EDB_WITH_THUMB2 && !EDB_WITH_COMPACT) || \
     (defined(__riscv) && !defined(__riscv_mul) && !defined(__riscv_zmmul)))
#define EDB_VARIABLE_TIME_MULTIPLY 1
#else
#define EDB_VARIABLE_TIME_MULTIPLY 0
#endif

/* Whether the comb is read through vector permutations, from a copy in another order. */
#define EDB_WITH_COMB_BY_FOURS (EDB_WITH_AVX2 || (EDB_WITH_NEON && EDB_AARCH64))

/* Whether the comb is read as in select_pair_xor.h, from a copy in another form. */
#if EDB_RISCV64 && EDB_WITH_PORTABLE64 && EDB_FOR_SPEED && defined(__GNUC__) && \
    (EDB_VARIANT == EDB_VARIANT_FAST || EDB_VARIANT == EDB_VARIANT_COMB)
#define EDB_WITH_NORMAL_FORM 1
#else
#define EDB_WITH_NORMAL_FORM 0
#endif

/* Whether one pass over the comb reads two entries. The tests show that the shipped combs allow it.
 */
#define EDB_PAIRED_TEETH                                                         \
    (EDB_WITH_THUMB2                                                         ? 6 \
     : EDB_WITH_NORMAL_FORM                                                  ? 5 \
     : EDB_WITH_UMAAL || (EDB_WITH_WORDS32 && EDB_SMALL_CORE && !EDB_THUMB1) ? 5 \
                                                                             : 0)
#if EDB_KERNELS && defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ &&   \
    EDB_FIXED_BASE == EDB_FIXED_BASE_COMB && EDB_VARIANT != EDB_VARIANT_CUSTOM_COMB && \
    EDB_COMB_TEETH <= EDB_PAIRED_TEETH
#define EDB_WITH_PAIRED_COMB 1
#else
#define EDB_WITH_PAIRED_COMB 0
#endif

/* Whether inversion is that of inverse_narrow.c. */
#define EDB_WITH_NARROW_GCD (EDB_KERNELS && EDB_WORD_BITS == 32)

/* Inverting a public value has code of its own only where that is quicker, and size no concern. */
#if EDB_FOR_SPEED && EDB_WORD_BITS == 64 && (EDB_X86_64 || defined(__aarch64__))
#define EDB_WITH_BINARY_GCD 1
#else
#define EDB_WITH_BINARY_GCD 0
#endif

#endif
