/* Table lookups for the umaal back end. Each reads every entry, and multiplies it by a weight that
 * is 0 for all but the wanted ones: one instruction for each word, where masking takes two. */
#include "tables.h"

#if EDB_WITH_UMAAL
#include "arch/arm32/arm_assembly.h"

/* clang-format off */

/* Four passes over the table, from its last entry down. Each sums six words in r4 to r9. */
EDB_ARM_HIDDEN void edb_table_select_arm32(edb_table_point *out, const edb_table_point *last,
                                           const edb_table_point *first, edb_word from_last);
EDB_ARM_FUNCTION(edb_table_select_arm32,
    "push {r4-r11, lr}; add r4, r0, #96; push {r3, r4}; subs r2, #96;"
    "1: movs r4, #0; movs r5, #0; movs r6, #0; movs r7, #0; mov r8, r4; mov r9, r4;"
    "push {r1};"
    "2: clz lr, r3; subs r3, #1; lsr lr, lr, #5;"
    "ldm r1!, {r10-r12}; mla r4, r10, lr, r4; mla r5, r11, lr, r5; mla r6, r12, lr, r6;"
    "ldm r1, {r10-r12}; mla r7, r10, lr, r7; mla r8, r11, lr, r8; mla r9, r12, lr, r9;"
    "subs r1, #108; cmp r1, r2; bne 2b;"
    "stm r0!, {r4-r9};"
    "pop {r1}; adds r1, #24; adds r2, #24;"
    "ldm sp, {r3, r4}; cmp r0, r4; bne 1b;"
    "add sp, #8; pop {r4-r11, pc};");

/* clang-format on */

void edb_table_select(edb_table_point *out, const edb_table_point *table, unsigned count,
                      edb_word index) {
    edb_table_select_arm32(out, table + count - 1, table, count - 1 - index);
}

#endif
