/* Reads two entries of a block of the comb in one pass, in C. */
#ifndef EDB_SELECT_PAIR_H
#define EDB_SELECT_PAIR_H

#include "tables.h"

/* `first` and `second` are twice the secret indices. Each pass keeps its words in registers. */
EDB_OUT_OF_LINE void select_pair(void *one, void *other, const edb_table_point *block,
                                 uint32_t first, uint32_t second) {
    enum { PASS = EDB_CORTEX_M ? 4 : 8 };
    typedef uint32_t __attribute__((may_alias)) word;
    const uint32_t wanted[2] = {1U << 31 >> first / 2, 1U << 31 >> second / 2};
    EDB_KEEP_ROLLED
    for (size_t at = 0; at < sizeof *block / sizeof(word); at += PASS) {
        uint32_t chosen[2][PASS];
        EDB_KERNEL_UNROLL
        for (size_t i = 0; i < PASS; i++) {
            chosen[0][i] = chosen[1][i] = 0;
        }
        EDB_KEEP_ROLLED
        for (unsigned entry = 0; entry < EDB_COMB_ENTRIES; entry++) {
            const uint32_t mask[2] = {mask_if_negative(wanted[0] << entry),
                                      mask_if_negative(wanted[1] << entry)};
            EDB_KERNEL_UNROLL
            for (size_t i = 0; i < PASS; i++) {
                const uint32_t limb = ((const word *)&block[entry])[at + i];
                chosen[0][i] |= limb & mask[0];
                chosen[1][i] |= limb & mask[1];
                /* Or gcc loads all the words first, and then has to spill. */
                __asm__ volatile("" : "+r"(chosen[0][i]), "+r"(chosen[1][i]));
            }
        }
        EDB_KERNEL_UNROLL
        for (size_t i = 0; i < PASS; i++) {
            ((word *)one)[at + i] = chosen[0][i];
            ((word *)other)[at + i] = chosen[1][i];
        }
    }
}

#endif
