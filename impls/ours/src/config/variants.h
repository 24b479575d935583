/* The variants: for each, its tables and its algorithms. */
#ifndef EDB_CONFIG_VARIANTS_H
#define EDB_CONFIG_VARIANTS_H

/* No value is 0, which is what the preprocessor makes of a misspelt name. */
#define EDB_VARIANT_FAST 1
#define EDB_VARIANT_COMB 2
#define EDB_VARIANT_NO_PRECOMP 3
#define EDB_VARIANT_OVEROPTIMIZED 4
#define EDB_VARIANT_SIGNED_COMB 5
#define EDB_VARIANT_BLINDED 6
#define EDB_VARIANT_BLINDED_129 7
#define EDB_VARIANT_FOLDING 8
#define EDB_VARIANT_FIAT 9
#define EDB_VARIANT_CUSTOM_COMB 10
#define EDB_VARIANT_TINY 11

/* Its own field, scalars and hashing loops, on every target and at every level of optimisation. */
#define EDB_TINY (EDB_VARIANT == EDB_VARIANT_TINY)

#include "optimize.h"

/* Ways to multiply the base point by a secret. */
#define EDB_FIXED_BASE_COMB 1
#define EDB_FIXED_BASE_WINDOW 2
#define EDB_FIXED_BASE_WNAF_VARTIME 3

/* Ways to blind that secret, in the calls of edb25519_blinding.h. */
#define EDB_BLINDING_OFFSET 1
#define EDB_BLINDING_ORDER_MULTIPLE 2

/* On a Cortex-M the small combs give up 3% of verification's speed for 512 bytes of stack. */
#define EDB_FRUGAL_HALF_WINDOW (EDB_CORTEX_M ? 2 : 3)

/* EDB_BASE_WINDOW = w keeps the odd multiples B, 3B, ..., (2^w - 1)B: 2^(w-1) points.
 * EDB_HALF_SCALARS verifies as in halves.h, and keeps as many multiples of 2^128 B. The stack then
 * holds 2^(EDB_HALF_WINDOW-1) multiples each of A and R.
 * A comb keeps EDB_COMB_BLOCKS * 2^(EDB_COMB_TEETH-1) points. A point is 96 bytes. */
#if EDB_VARIANT == EDB_VARIANT_FAST
#define EDB_FIXED_BASE EDB_FIXED_BASE_COMB
/* Without vectors, a longer scan costs more than the additions that it saves. */
#if EDB_HAS_UMAAL || EDB_RISCV64 || (EDB_SMALL_CORE && !EDB_SHORT_MULTIPLY)
#define EDB_COMB_BLOCKS 13
#define EDB_COMB_TEETH 5
#define EDB_COMB_SPACING 4
#else
#define EDB_COMB_BLOCKS 11
#define EDB_COMB_TEETH 6
#define EDB_COMB_SPACING 4
#endif
#define EDB_BASE_WINDOW 7
#define EDB_HALF_SCALARS 1
#define EDB_HALF_WINDOW 3
#define EDB_PREFER_NATIVE 1
#elif EDB_VARIANT == EDB_VARIANT_COMB || EDB_VARIANT == EDB_VARIANT_FIAT
#define EDB_FIXED_BASE EDB_FIXED_BASE_COMB
#define EDB_COMB_BLOCKS 13
#define EDB_COMB_TEETH 5
#define EDB_COMB_SPACING 4
#define EDB_BASE_WINDOW 6
#define EDB_HALF_SCALARS 1
#define EDB_HALF_WINDOW 3
#define EDB_PREFER_NATIVE 0
#elif EDB_VARIANT == EDB_VARIANT_SIGNED_COMB
#define EDB_FIXED_BASE EDB_FIXED_BASE_COMB
#define EDB_COMB_BLOCKS 3
#define EDB_COMB_TEETH 5
#define EDB_COMB_SPACING 17
#if EDB_CORTEX_M && EDB_FOR_SIZE /* 2% of verification's speed for 1.5 KB */
#define EDB_BASE_WINDOW 4
#else
#define EDB_BASE_WINDOW 5
#endif
#define EDB_HALF_SCALARS 1
#define EDB_HALF_WINDOW EDB_FRUGAL_HALF_WINDOW
#define EDB_PREFER_NATIVE 0
#elif EDB_VARIANT == EDB_VARIANT_FOLDING
#define EDB_FIXED_BASE EDB_FIXED_BASE_COMB
#define EDB_COMB_BLOCKS 1
#define EDB_COMB_TEETH 8
#define EDB_COMB_SPACING 32
#define EDB_BASE_WINDOW 5
#define EDB_PREFER_NATIVE 0
#elif EDB_VARIANT == EDB_VARIANT_CUSTOM_COMB
/* The build defines the three EDB_COMB_ macros, and puts custom_comb.h on the include path. */
#define EDB_FIXED_BASE EDB_FIXED_BASE_COMB
#define EDB_BASE_WINDOW 5
#define EDB_PREFER_NATIVE 0
#elif EDB_VARIANT == EDB_VARIANT_BLINDED
#define EDB_FIXED_BASE EDB_FIXED_BASE_COMB
#define EDB_COMB_BLOCKS 3
#define EDB_COMB_TEETH 5
#define EDB_COMB_SPACING 17
#define EDB_BASE_WINDOW 5
#define EDB_HALF_SCALARS 1
#define EDB_HALF_WINDOW EDB_FRUGAL_HALF_WINDOW
#define EDB_PREFER_NATIVE 0
#define EDB_BLINDING EDB_BLINDING_OFFSET
#define EDB_REFRESH_TEETH 5
#define EDB_REFRESH_SPACING 51
#elif EDB_VARIANT == EDB_VARIANT_BLINDED_129
#define EDB_FIXED_BASE EDB_FIXED_BASE_COMB
#define EDB_COMB_BLOCKS 4
#define EDB_COMB_TEETH 4
#define EDB_COMB_SPACING 24
#define EDB_BASE_WINDOW 5
#define EDB_HALF_SCALARS 1
#define EDB_HALF_WINDOW EDB_FRUGAL_HALF_WINDOW
#define EDB_PREFER_NATIVE 0
#define EDB_BLINDING EDB_BLINDING_ORDER_MULTIPLE
#elif EDB_VARIANT == EDB_VARIANT_NO_PRECOMP
#define EDB_FIXED_BASE EDB_FIXED_BASE_WINDOW
#define EDB_BASE_WINDOW 5
#define EDB_PREFER_NATIVE 0
#elif EDB_VARIANT == EDB_VARIANT_TINY
/* Key generation, signing and verification have a comb of their own, of one block. */
#define EDB_TINY_TEETH 3
#define EDB_TINY_SPACING 85
#define EDB_FIXED_BASE EDB_FIXED_BASE_WINDOW
#define EDB_BASE_WINDOW 5
#define EDB_PREFER_NATIVE 0
#elif EDB_VARIANT == EDB_VARIANT_OVEROPTIMIZED
#define EDB_FIXED_BASE EDB_FIXED_BASE_WNAF_VARTIME
#define EDB_BASE_WINDOW 5
#define EDB_PREFER_NATIVE 0
#else
#error "unknown EDB_VARIANT"
#endif

#if EDB_FIXED_BASE == EDB_FIXED_BASE_WNAF_VARTIME && !defined(EDB_ALLOW_SECRET_LEAKS)
#error "this variant leaks the secret key on purpose; it needs -DEDB_ALLOW_SECRET_LEAKS"
#endif

#ifndef EDB_HALF_SCALARS
#define EDB_HALF_SCALARS 0
#endif

#ifndef EDB_BLINDING
#define EDB_BLINDING 0
#endif
#if defined(EDB_RANDOM_PROJECTIVE) && !EDB_BLINDING
#error "EDB_RANDOM_PROJECTIVE needs a blinded variant"
#endif

#endif
