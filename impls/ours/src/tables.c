#include "tables.h"

#include <string.h>

#include "tables/generated.h"

#if EDB_WITH_WORDS32 && !EDB_WITH_THUMB2

/* As many words at a time as the core has registers for. */
enum { TABLE_PARTS = EDB_THUMB1 || !EDB_KERNELS ? 2 : 4 };

void edb_table_select(edb_table_point *out, const edb_table_point *table, unsigned count, edb_word index) {
    for (size_t at = 0; at < sizeof *out; at += TABLE_PARTS * sizeof(uint64_t)) {
        uint64_t chosen[TABLE_PARTS] = {0};
        for (unsigned entry = 0; entry < count; entry++) {
            const uint64_t *part = (const void *)((const uint8_t *)&table[entry] + at);
            const uint64_t mask = mask_if_negative(value_barrier(index ^ entry) - 1);
            EDB_KERNEL_UNROLL
            for (size_t i = 0; i < TABLE_PARTS; i++) {
                chosen[i] |= part[i] & (mask << 32 | mask);
            }
        }
        EDB_KERNEL_UNROLL
        for (size_t i = 0; i < TABLE_PARTS; i++) {
            ((uint64_t *)(void *)((uint8_t *)out + at))[i] = chosen[i];
        }
    }
}

#elif !EDB_WITH_UMAAL && !EDB_WITH_THUMB2

/* The widest unit that the target can mask in one instruction. */
#if defined(__GNUC__) && defined(__AVX2__)
typedef edb_word table_chunk __attribute__((vector_size(32)));
#elif defined(__GNUC__) && (defined(__SSE2__) || defined(__ARM_NEON))
typedef edb_word table_chunk __attribute__((vector_size(16)));
#else
typedef edb_word table_chunk;
#endif

enum { TABLE_CHUNKS = sizeof(edb_table_point) / sizeof(table_chunk) };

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
