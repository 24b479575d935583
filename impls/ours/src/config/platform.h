/* What the compiler says about the target. */
#ifndef EDB_CONFIG_PLATFORM_H
#define EDB_CONFIG_PLATFORM_H

#if defined(__x86_64__) && defined(__GNUC__)
#define EDB_X86_64 1
#else
#define EDB_X86_64 0
#endif
#if EDB_X86_64 || (defined(__i386__) && defined(__GNUC__))
#define EDB_X86 1
#else
#define EDB_X86 0
#endif

/* For 64-bit Windows, gcc spills AVX registers to a stack that it has not aligned: its bug 54412.
 */
#if (defined(_WIN64) || defined(__CYGWIN__)) && !defined(__clang__)
#define EDB_ALIGNS_VECTORS 0
#else
#define EDB_ALIGNS_VECTORS 1
#endif

#if defined(__aarch64__) && defined(__GNUC__) && defined(__SIZEOF_INT128__)
#define EDB_AARCH64 1
#else
#define EDB_AARCH64 0
#endif

/* ARMv7's instructions, with an assembler for them. */
#if defined(__ARMEL__) && defined(__GNUC__) && defined(__ELF__) && __ARM_ARCH >= 7 && \
    __ARM_ARCH_ISA_THUMB >= 2
#define EDB_HAS_THUMB2 1
#else
#define EDB_HAS_THUMB2 0
#endif

/* Whether assembly moves words in pairs. On a Cortex-M3 or M4 that takes a cycle more than two
 * single moves, and Arm state pairs only neighbouring registers. */
#if defined(__thumb2__) && (defined(__ARM_ARCH_7A__) || __ARM_ARCH >= 8)
#define EDB_WORD_PAIRS 1
#else
#define EDB_WORD_PAIRS 0
#endif

/* UMAAL comes with the DSP instructions, which the Cortex-M3 lacks. */
#if EDB_HAS_THUMB2 && defined(__ARM_FEATURE_DSP)
#define EDB_HAS_UMAAL 1
#else
#define EDB_HAS_UMAAL 0
#endif

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define EDB_CORTEX_M 1
#else
#define EDB_CORTEX_M 0
#endif

/* Whether functions can use NEON. On 32-bit Arm the rest of the build need not have it. */
#if (EDB_AARCH64 && defined(__AARCH64EL__) && defined(__ARM_NEON) && defined(__LP64__)) || \
    (EDB_HAS_UMAAL && defined(__ARM_FP) && __ARM_ARCH_PROFILE == 'A')
#define EDB_BUILDS_NEON 1
#else
#define EDB_BUILDS_NEON 0
#endif

/* Whether getauxval tells what the CPU has. */
#if defined(__linux__) && __STDC_HOSTED__ && defined(__has_include)
#if __has_include(<sys/auxv.h>)
#define EDB_HAS_AUXV 1
#endif
#endif
#ifndef EDB_HAS_AUXV
#define EDB_HAS_AUXV 0
#endif

/* Compilers do not always see that the loops of util/bytes.h are single moves, and may even
 * vectorise them. */
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__) || defined(__AARCH64EL__))
#define EDB_PLAIN_MOVES 1
#else
#define EDB_PLAIN_MOVES 0
#endif

/* 32-bit Arm may move single words at any alignment, but not pairs of them. */
#if defined(__GNUC__) && defined(__ARMEL__) && defined(__ARM_FEATURE_UNALIGNED)
#define EDB_UNALIGNED_WORDS 1
#else
#define EDB_UNALIGNED_WORDS 0
#endif

#if defined(__thumb__) && !defined(__thumb2__)
#define EDB_THUMB1 1
#else
#define EDB_THUMB1 0
#endif

#if defined(__riscv) && __riscv_xlen == 64
#define EDB_RISCV64 1
#else
#define EDB_RISCV64 0
#endif

/* A microcontroller that has no UMAAL. */
#if (EDB_CORTEX_M && !EDB_HAS_UMAAL) || EDB_THUMB1 || (defined(__riscv) && __riscv_xlen == 32)
#define EDB_SMALL_CORE 1
#else
#define EDB_SMALL_CORE 0
#endif

/* Whether secrets are multiplied only by halves of words. Thumb-1 has no long multiplication, and
 * libgcc's branches on its operands. The Cortex-M3's ends early for small ones, and code for
 * plain ARMv7 may run on one. */
#ifndef EDB_SHORT_MULTIPLY
#if EDB_THUMB1 || defined(__ARM_ARCH_7M__) || defined(__ARM_ARCH_7__)
#define EDB_SHORT_MULTIPLY 1
#else
#define EDB_SHORT_MULTIPLY 0
#endif
#endif

#endif
