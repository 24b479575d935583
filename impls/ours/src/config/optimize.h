/* How many bytes speed may cost.
 *
 * SIZE      loops wherever they are shorter
 * BALANCED  on RISC-V and 32-bit Arm, also the kernels that pay for their bytes; elsewhere as SIZE
 * SPEED     also inlining, unrolling and vector code */
#ifndef EDB_CONFIG_OPTIMIZE_H
#define EDB_CONFIG_OPTIMIZE_H

#define EDB_OPTIMIZE_SIZE 1
#define EDB_OPTIMIZE_BALANCED 2
#define EDB_OPTIMIZE_SPEED 3

/* On a small core SPEED would take several times the flash, and gain little. 64-bit RISC-V
 * has room for it, and the fast variant loses its lead there without it. */
#ifndef EDB_OPTIMIZE
#if defined(__OPTIMIZE_SIZE__) && EDB_TINY
#define EDB_OPTIMIZE EDB_OPTIMIZE_SIZE
#elif EDB_SMALL_CORE || \
    (defined(__OPTIMIZE_SIZE__) && !(EDB_RISCV64 && EDB_VARIANT == EDB_VARIANT_FAST))
#define EDB_OPTIMIZE EDB_OPTIMIZE_BALANCED
#else
#define EDB_OPTIMIZE EDB_OPTIMIZE_SPEED
#endif
#endif

#if EDB_OPTIMIZE < EDB_OPTIMIZE_SIZE || EDB_OPTIMIZE > EDB_OPTIMIZE_SPEED
#error "unknown EDB_OPTIMIZE"
#endif

#define EDB_FOR_SIZE (EDB_OPTIMIZE != EDB_OPTIMIZE_SPEED)

/* Some assembly needs constants that only an optimiser finds, so -O0 gets none of these. */
#if defined(__OPTIMIZE__) && !EDB_TINY
#define EDB_FOR_SPEED (!EDB_FOR_SIZE)
#define EDB_KERNELS   \
    (EDB_FOR_SPEED || \
     (EDB_OPTIMIZE == EDB_OPTIMIZE_BALANCED && (EDB_HAS_THUMB2 || EDB_SMALL_CORE || EDB_RISCV64)))
#else
#define EDB_FOR_SPEED 0
#define EDB_KERNELS 0
#endif

#define EDB_WORD_MOVES (EDB_UNALIGNED_WORDS && (EDB_KERNELS || !EDB_FOR_SIZE))

#endif
