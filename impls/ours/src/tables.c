#include "tables.h"

#include <string.h>

#include "tables/generated.h"

#if !EDB_WITH_UMAAL

/* The widest unit that the target can mask in one instruction. */
#if defined(__GNUC__) && defined(__AVX2__)
typedef edb_word table_chunk __attribute__((vector_size(32)));
#elif defined(__GNUC__) && (defined(__SSE2__) || defined(__ARM_NEON))
typedef edb_word table_chunk __attribute__((vector_size(16)));
#else
typedef edb_word table_chunk;
#endif

enum { TABLE_CHUNKS = sizeof(edb_table_point) / sizeof(table_chunk) };

#if (EDB_SMALL_CORE || EDB_RISCV64) && EDB_KERNELS && defined(__GNUC__)

/* In passes, each over as many words as the core has registers for. */
enum { TABLE_PASS = EDB_THUMB1 ? 4 : EDB_CORTEX_M ? 8 : 12 };
typedef edb_word __attribute__((may_alias)) table_word;

void edb_table_select(edb_table_point *out, const edb_table_point *table, unsigned count,
                      edb_word index) {
    EDB_KEEP_ROLLED
    for (size_t at = 0; at < TABLE_CHUNKS; at += TABLE_PASS) {
        edb_word chosen[TABLE_PASS];
        EDB_KERNEL_UNROLL
        for (size_t i = 0; i < TABLE_PASS; i++) {
            chosen[i] = 0;
        }
        for (size_t entry = 0; entry < count; entry++) {
            const edb_word mask = mask_if_negative(value_barrier(index ^ (edb_word)entry) - 1);
            EDB_KERNEL_UNROLL
            for (size_t i = 0; i < TABLE_PASS; i++) {
                chosen[i] |= ((const table_word *)&table[entry])[at + i] & mask;
                if (EDB_RISCV64) { /* or gcc loads all the words first, and then has to spill */
                    __asm__ volatile("" : "+r"(chosen[i]) : : "memory");
                }
            }
        }
        EDB_KERNEL_UNROLL
        for (size_t i = 0; i < TABLE_PASS; i++) {
            ((table_word *)out)[at + i] = chosen[i];
        }
    }
}

#else

void edb_table_select(edb_table_point *out, const edb_table_point *table, unsigned count,
                      edb_word index) {
    table_chunk chosen[TABLE_CHUNKS];
    memset(chosen, 0, sizeof chosen);
    for (unsigned entry = 0; entry < count; entry++) {
        const edb_word mask = mask_if_negative(value_barrier(index ^ entry) - 1);
        EDB_UNROLL
        for (size_t i = 0; i < TABLE_CHUNKS; i++) {
            table_chunk chunk;
            memcpy(&chunk, (const uint8_t *)&table[entry] + i * sizeof chunk, sizeof chunk);
            chosen[i] |= chunk & mask;
        }
    }
    EDB_UNROLL
    for (size_t i = 0; i < TABLE_CHUNKS; i++) {
        const table_chunk chunk = chosen[i];
        memcpy((uint8_t *)out + i * sizeof chunk, &chunk, sizeof chunk);
    }
}

#endif
#endif
