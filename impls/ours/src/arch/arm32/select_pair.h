/* Reads two entries of a block of the comb in one pass. It stands beside its caller, as gcc's LTO
 * does not index an archive's assembly. */
#ifndef EDB_ARM32_SELECT_PAIR_H
#define EDB_ARM32_SELECT_PAIR_H

#include "../../tables.h"
#include "arm_assembly.h"

/* Copies entries i and j, for the secret weights = 4^i + 2 * 4^j. All entries are read. */
#if EDB_WITH_UMAAL

/* No entry may hold a 32-bit word below 4. */
EDB_ARM_HIDDEN void edb_table_select_pair(void *entry_i, void *entry_j,
                                          const edb_table_point *block, uint32_t weights);

/* clang-format off */

#define PAIR_LOAD(word, entry, at) "ldr " #word ", [r2, #96 * (" entry ") + " #at "];"
#if EDB_CORTEX_M && EDB_WORD_PAIRS /* ldrd cannot reach across a block, so r2 moves */
#define PAIR_LOAD_ALL(entry) "ldr r12, [r2, #8]; ldrd r10, r11, [r2], #96;"
#define PAIR_NEXT_PASS "subw r2, r2, #96 * " EDB_TEXT(EDB_COMB_ENTRIES) " - 12;"
#else
#define PAIR_LOAD_ALL(entry) \
    PAIR_LOAD(r10, entry, 0) PAIR_LOAD(r11, entry, 4) PAIR_LOAD(r12, entry, 8)
#define PAIR_NEXT_PASS "adds r2, #12;"
#endif

/* Adds one entry's three words, and loads the next one's. A Cortex-M overlaps adjacent loads; a
 * Cortex-A issues a load together with a multiplication. */
#if EDB_CORTEX_M
#define PAIR_STEP(multiply, next) \
    multiply " r4, r7, r10, lr;" multiply " r5, r8, r11, lr;" multiply " r6, r9, r12, lr;" \
    PAIR_LOAD_ALL(next) "sbfx lr, r3, #2 * (" next "), #2;"
#else
#define PAIR_STEP(multiply, next)                            \
    multiply " r4, r7, r10, lr;" PAIR_LOAD(r10, next, 0)     \
    multiply " r5, r8, r11, lr;" PAIR_LOAD(r11, next, 4)     \
    multiply " r6, r9, r12, lr;" PAIR_LOAD(r12, next, 8) "sbfx lr, r3, #2 * (" next "), #2;"
#endif

/* The sum is x + (2^32 - 2) y, so high = y - k and low = x - 2y + 2^32 k, for some k <= 2. Then
 * low + 2 high = (x - 2k) + 2^32 k, whose upper word is k because x >= 4. */
#define PAIR_SEPARATE(low, high)                                     \
    "mov r10, #0; umaal " #low ", r10, " #high ", lr;"               \
    "add " #low ", " #low ", r10, lsl #1; add " #high ", r10;"

/* Eight passes, each over three words. An entry's weight is its two bits of r3, sign-extended. */
EDB_ARM_FUNCTION(edb_table_select_pair,
    "push {r4-r11, lr}; add r4, r0, #96; push {r4};"
    "1:" PAIR_LOAD_ALL("0") "sbfx lr, r3, #0, #2;"
    PAIR_STEP("umull", "1")
    ".set .Ledb_entry, 2; .rept " EDB_TEXT(EDB_COMB_ENTRIES) " - 2;"
    PAIR_STEP("umlal", ".Ledb_entry")
    ".set .Ledb_entry, .Ledb_entry + 1; .endr;"
    "umlal r4, r7, r10, lr; umlal r5, r8, r11, lr; umlal r6, r9, r12, lr;"
    "mov lr, #2;" PAIR_SEPARATE(r4, r7) PAIR_SEPARATE(r5, r8) PAIR_SEPARATE(r6, r9)
    "ldr r10, [sp];" PAIR_NEXT_PASS "stm r0!, {r4-r6}; stm r1!, {r7-r9};"
    "cmp r0, r10; bne 1b;"
    "add sp, #4; pop {r4-r11, pc};");

/* clang-format on */

/* `first` and `second` are twice the secret indices. */
EDB_KERNEL_INLINE void select_pair(void *one, void *other, const edb_table_point *block,
                                   uint32_t first, uint32_t second) {
    edb_table_select_pair(one, other, block, 1U << first | 2U << second);
}

#else

/* Here each word of the weights serves sixteen entries, and entry 0 has the highest two bits. */
EDB_ARM_HIDDEN void edb_table_select_pair(void *entry_i, void *entry_j,
                                          const edb_table_point *block, const uint32_t weights[2]);

/* clang-format off */

/* A move takes one cycle, whether or not its condition holds. */
#define PAIR_MOVE(when, a, b, c, d)                                  \
    "itttt " when "; mov" when " " #a ", r0; mov" when " " #b ", r1;" \
    "mov" when " " #c ", r12; mov" when " " #d ", lr;"

/* Six passes, each over four words. A shift puts an entry's two bits into the flags C and N. */
EDB_ARM_FUNCTION(edb_table_select_pair,
    "push {r4-r11, lr}; add r4, r0, #96; ldm r3, {r5, r6}; push {r0, r1, r4-r6};"
    "1: .set .Ledb_entry, 0; .rept " EDB_TEXT(EDB_COMB_ENTRIES) ";"
    "ldr r0, [r2, #96 * .Ledb_entry]; ldr r1, [r2, #96 * .Ledb_entry + 4];"
    "ldr r12, [r2, #96 * .Ledb_entry + 8]; ldr lr, [r2, #96 * .Ledb_entry + 12];"
    ".if .Ledb_entry % 16; lsls r3, r3, #2;"
    ".else; ldr r3, [sp, #12 + .Ledb_entry / 4]; lsls r3, r3, #1; .endif;"
    PAIR_MOVE("cs", r4, r5, r6, r7) PAIR_MOVE("mi", r8, r9, r10, r11)
    ".set .Ledb_entry, .Ledb_entry + 1; .endr;"
    "ldm sp, {r0, r1, r3}; adds r2, #16; stm r0!, {r4-r7}; stm r1!, {r8-r11};"
    "stm sp, {r0, r1}; cmp r0, r3; bne 1b;"
    "add sp, #20; pop {r4-r11, pc};");

/* clang-format on */

EDB_KERNEL_INLINE void select_pair(void *one, void *other, const edb_table_point *block,
                                   uint32_t first, uint32_t second) {
    const uint32_t bit[2] = {UINT32_C(1) << 31 >> first % 32, UINT32_C(1) << 30 >> second % 32};
    const uint32_t later = (bit[0] & mask_if_odd(first >> 5)) | (bit[1] & mask_if_odd(second >> 5));
    const uint32_t weights[2] = {(bit[0] | bit[1]) ^ later, later};
    edb_table_select_pair(one, other, block, weights);
}

#endif

#endif
