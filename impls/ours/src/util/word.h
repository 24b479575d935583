/* The machine word of the arithmetic, and the masks that stand in for branches on secrets. */
#ifndef EDB_WORD_H
#define EDB_WORD_H

#include <stdint.h>

#include "../config.h"
#include "compiler.h"

/* EDB_WORDS_OF spells a 64-bit constant as words, least significant first. */
#if EDB_WORD_BITS == 32
#define EDB_WORDS_OF(x) (uint32_t)(x), (uint32_t)((uint64_t)(x) >> 32)
typedef uint32_t edb_word;
typedef int32_t edb_signed_word;
typedef uint64_t edb_wide;
typedef int64_t edb_signed_wide;
#else
#define EDB_WORDS_OF(x) (x)
typedef uint64_t edb_word;
typedef int64_t edb_signed_word;
__extension__ typedef unsigned __int128 edb_wide;
__extension__ typedef __int128 edb_signed_wide;
#endif

_Static_assert((edb_signed_word)-3 >> 1 == -2, "right shifts must be arithmetic");

/* Hides a value from the optimiser, which would otherwise turn masking back into a branch. */
EDB_KERNEL_INLINE edb_word value_barrier(edb_word value) {
#ifdef __GNUC__
    __asm__("" : "+r"(value));
    return value;
#else
    volatile edb_word hidden = value;
    return hidden;
#endif
}

/* All ones if the lowest bit of `value` is set, else 0. */
EDB_KERNEL_INLINE edb_word mask_if_odd(edb_word value) {
    return value_barrier(0 - (value & 1));
}

/* All ones if the highest bit of `value` is set, else 0. */
EDB_KERNEL_INLINE edb_word mask_if_negative(edb_word value) {
    return value_barrier(0 - (value >> (EDB_WORD_BITS - 1)));
}

EDB_INLINE uint64_t mask_to_64_bits(edb_word mask) {
    return (uint64_t)(int64_t)(edb_signed_word)mask;
}

#endif
