/* Reads two entries of a block of the comb in one pass, from its algebraic normal form. An entry is
 * a polynomial over GF(2) in the four bits of its index, so Horner's rule finds it with four masks,
 * which stay in registers, where a scan makes one for each entry. */
#ifndef EDB_SELECT_PAIR_XOR_H
#define EDB_SELECT_PAIR_XOR_H

#include "field/portable64.h"
#include "tables.h"

/* One word of both entries. partial[][k] sums 2^k terms, and waits for the next 2^k. */
EDB_INLINE void select_word(uint64_t *one, uint64_t *other, const uint64_t terms[16],
                            uint64_t masks[2][4]) {
    uint64_t partial[2][5];
    EDB_UNROLL
    for (unsigned at = 0; at < 16; at++) {
        uint64_t sum[2] = {terms[at], terms[at]};
        EDB_UNROLL
        for (unsigned bit = 0; bit < 5; bit++) {
            if ((at >> bit & 1) == 0) {
                partial[0][bit] = sum[0];
                partial[1][bit] = sum[1];
                break;
            }
            sum[0] = partial[0][bit] ^ (sum[0] & masks[0][bit]);
            sum[1] = partial[1][bit] ^ (sum[1] & masks[1][bit]);
            /* Or gcc loads all the terms first, and then has to spill. */
            __asm__ volatile("" : : "r"(sum[0]), "r"(sum[1]) : "memory");
        }
    }
    *one = partial[0][4];
    *other = partial[1][4];
}

/* `first` and `second` are twice the secret indices. Each result is three unpacked elements. */
EDB_OUT_OF_LINE void select_pair(void *one, void *other, const uint64_t block[12][16],
                                 uint64_t first, uint64_t second) {
    uint64_t masks[2][4];
    EDB_UNROLL
    for (unsigned bit = 0; bit < 4; bit++) {
        masks[0][bit] = mask_if_negative(first << (62 - bit));
        masks[1][bit] = mask_if_negative(second << (62 - bit));
    }
    EDB_KEEP_ROLLED
    for (size_t element = 0; element < 3; element++) {
        edb_residue chosen[2];
        EDB_UNROLL
        for (size_t i = 0; i < 4; i++) {
            select_word(&chosen[0].part[i], &chosen[1].part[i], block[4 * element + i], masks);
        }
        portable64_unpack((uint64_t *)one + 5 * element, &chosen[0]);
        portable64_unpack((uint64_t *)other + 5 * element, &chosen[1]);
    }
}

#endif
