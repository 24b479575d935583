/* SHA-512 for 32-bit Arm, in Thumb-2 or Arm state. A 64-bit word is a pair of registers. Rotating
 * it right by n < 32 rotates each half by n, then adds (low ^ high) << (32 - n) to both without
 * carries. So the halves share that term, and each sum of three rotations takes ten instructions.
 *
 * Sixteen rounds alternate with sixteen words of the schedule. Each loop stays under 1 KB, the size
 * of a microcontroller's usual flash cache. */
#include "sha512_kernels.h"

#if EDB_ARM32_KERNELS

/* Its pairs are neighbouring registers, so they serve in Arm state too. */
#if EDB_CORTEX_M && !EDB_WORD_PAIRS
#define SHA512_MOVE_PAIR(op) \
    op " \\x\\()_lo, [\\base, #\\at]\n" op " \\x\\()_hi, [\\base, #\\at + 4]\n"
#else
#define SHA512_MOVE_PAIR(op) op "d \\x\\()_lo, \\x\\()_hi, [\\base, #\\at]\n"
#endif

#ifdef __ARM_FEATURE_UNALIGNED
#define SHA512_READ_HALF "ldr \\x, [r1, #.Lsha_at]\n"
#else
#define SHA512_READ_HALF                      \
    "ldrb \\x, [r1, #.Lsha_at]\n"             \
    ".irp byte, 1, 2, 3\n"                    \
    "    ldrb r2, [r1, #.Lsha_at + \\byte]\n" \
    "    orr \\x, \\x, r2, lsl #8 * \\byte\n" \
    ".endr\n"
#endif

/* The frame, from sp up:
 *
 *     0  a, b, c and d, as a ring in which each new a takes the place of d
 *    32  e, f, g and h, likewise
 *    64  sixteen words of the schedule, then a copy of them, so that no index wraps around
 *   320  the arguments: state, in, block_count and constants
 *
 * The code saves the registers itself, as it needs those that a compiler may reserve. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverlength-strings"
// clang-format off
__attribute__((noinline))
void edb_sha512_blocks_arm32(uint64_t state[8], const uint8_t *in, size_t block_count,
                             const uint64_t constants[80]) {
    register uint64_t *first __asm__("r0") = state;
    register const uint8_t *second __asm__("r1") = in;
    register size_t third __asm__("r2") = block_count;
    register const uint64_t *fourth __asm__("r3") = constants;
    __asm__ volatile(
        ".syntax unified\n"
        "t_lo .req r0\n t_hi .req r1\n e_lo .req r2\n e_hi .req r3\n"
        "r_lo .req r4\n r_hi .req r5\n s_lo .req r6\n s_hi .req r7\n"
        "p_lo .req r8\n p_hi .req r9\n q_lo .req r10\n q_hi .req r11\n"
        "k_next .req r12\n w_next .req lr\n"

        ".macro sha_load x, base, at\n" SHA512_MOVE_PAIR("ldr") ".endm\n"
        ".macro sha_store x, base, at\n" SHA512_MOVE_PAIR("str") ".endm\n"
        ".macro sha_both op, out, x, y\n"
        "    \\op \\out\\()_lo, \\x\\()_lo, \\y\\()_lo\n"
        "    \\op \\out\\()_hi, \\x\\()_hi, \\y\\()_hi\n"
        ".endm\n"
        ".macro sha_add out, x, y\n"
        "    adds \\out\\()_lo, \\x\\()_lo, \\y\\()_lo\n"
        "    adcs \\out\\()_hi, \\x\\()_hi, \\y\\()_hi\n"
        ".endm\n"

        /* out = the word (lo, hi) rotated by i, by j and by 32 + k. */
        ".macro sha_big_sigma out, lo, hi, i, j, k\n"
        "    eor \\out\\()_lo, \\lo, \\hi\n"
        "    lsls \\out\\()_hi, \\out\\()_lo, #32 - \\i\n"
        "    eor \\out\\()_hi, \\out\\()_hi, \\out\\()_lo, lsl #32 - \\j\n"
        "    eor \\out\\()_hi, \\out\\()_hi, \\out\\()_lo, lsl #32 - \\k\n"
        "    eor \\out\\()_lo, \\out\\()_hi, \\lo, ror #\\i\n"
        "    eor \\out\\()_hi, \\out\\()_hi, \\hi, ror #\\i\n"
        "    eor \\out\\()_lo, \\out\\()_lo, \\lo, ror #\\j\n"
        "    eor \\out\\()_hi, \\out\\()_hi, \\hi, ror #\\j\n"
        "    eor \\out\\()_lo, \\out\\()_lo, \\hi, ror #\\k\n"
        "    eor \\out\\()_hi, \\out\\()_hi, \\lo, ror #\\k\n"
        ".endm\n"

        /* Round i, modulo 4. It leaves the new a in `b`, and a ^ b in `ab`. `bc` comes as b ^ c. */
        ".macro sha_round i, a, b, bc, ab\n"
        "    sha_both eor, \\ab, \\a, \\b\n"
        "    sha_both bic, \\b, \\ab, \\bc\n"
        "    sha_both eor, \\b, \\b, \\a\n" /* the majority */
        "    sha_big_sigma t, \\a\\()_hi, \\a\\()_lo, 2, 7, 28\n"
        "    sha_add \\b, \\b, t\n"
        "    sha_load t, sp, (32+8*((5-\\i)&3))\n"
        "    sha_load \\bc, sp, (32+8*((6-\\i)&3))\n"
        "    sha_both eors, t, t, \\bc\n"
        "    sha_both ands, t, t, e\n"
        "    sha_both eors, t, t, \\bc\n" /* the choice */
        "    sha_big_sigma \\bc, e_lo, e_hi, 14, 18, 9\n"
        "    sha_add t, t, \\bc\n"
        "    sha_load \\bc, sp, (32+8*(3-\\i))\n"
        "    sha_load e, k_next, (8*\\i)\n"
        "    sha_add t, t, \\bc\n"
        "    sha_add t, t, e\n"
        "    sha_load \\bc, w_next, (8*\\i)\n"
        "    sha_load e, sp, (8*(3-\\i))\n"
        "    sha_add t, t, \\bc\n"
        "    sha_add e, e, t\n"
        "    sha_add \\b, \\b, t\n"
        "    sha_store e, sp, (32+8*(3-\\i))\n"
        "    sha_store \\b, sp, (8*(3-\\i))\n"
        ".endm\n"

        /* Word n of the schedule replaces word n - 2 in `recent`. `oldest` comes as word n - 16,
         * and `old` leaves as word n - 15. */
        ".macro sha_extend i, oldest, old, recent\n"
        "    sha_load t, w_next, (8*\\i+72)\n"
        "    sha_load \\old, w_next, (8*\\i+8)\n"
        "    sha_add \\oldest, \\oldest, t\n"
        "    eor t_lo, \\recent\\()_lo, \\recent\\()_hi\n" /* rotated by 19 and 61, shifted by 6 */
        "    lsls t_hi, t_lo, #3\n"
        "    eor t_hi, t_hi, t_lo, lsl #13\n"
        "    eor t_lo, t_hi, \\recent\\()_lo, ror #19\n"
        "    eor t_hi, t_hi, \\recent\\()_hi, ror #19\n"
        "    eor t_lo, t_lo, \\recent\\()_hi, ror #29\n"
        "    eor t_hi, t_hi, \\recent\\()_lo, ror #29\n"
        "    eor t_lo, t_lo, \\recent\\()_lo, lsr #6\n"
        "    eor t_hi, t_hi, \\recent\\()_hi, lsr #6\n"
        "    eor t_lo, t_lo, \\recent\\()_hi, lsl #26\n"
        "    sha_add \\oldest, \\oldest, t\n"
        "    lsrs t_hi, \\old\\()_hi, #1\n" /* t is rotated by 1, so t ^ old is to move by 7 */
        "    rrx t_lo, \\old\\()_lo\n"
        "    orr t_hi, t_hi, \\old\\()_lo, lsl #31\n"
        "    sha_both eor, e, t, \\old\n"
        "    eor t_hi, t_hi, t_lo, lsl #25\n"
        "    eor t_lo, t_lo, e_lo, lsr #7\n"
        "    eor t_hi, t_hi, e_hi, lsr #7\n"
        "    eor t_lo, t_lo, e_hi, lsl #25\n"
        "    sha_add \\recent, \\oldest, t\n"
        "    sha_store \\recent, w_next, (8*\\i)\n"
        "    sha_store \\recent, w_next, (8*\\i+128)\n"
        ".endm\n"

        "push {r0-r11, lr}\n"
        "sub sp, sp, #320\n"
        "mov w_next, sp\n"
        "ldm r0!, {r4-r11}\n stm w_next!, {r4-r11}\n"
        "ldm r0, {r4-r11}\n stm w_next!, {r4-r11}\n"

        "1:\n" /* a block, at r1, which may be unaligned */
        "add r0, r1, #128\n"
        "str r0, [sp, #324]\n"
        "2:\n"
        ".set .Lsha_at, 0\n"
        ".irp x, r5, r4, r7, r6, r9, r8, r11, r10\n"
        SHA512_READ_HALF
        "    .set .Lsha_at, .Lsha_at + 4\n"
        ".endr\n"
        ".irp x, r4, r5, r6, r7, r8, r9, r10, r11\n rev \\x, \\x\n .endr\n"
        "adds r1, r1, #32\n"
        "stm w_next!, {r4-r11}\n"
        "cmp r1, r0\n"
        "bne 2b\n"
        "ldr k_next, [sp, #332]\n"
        "b 5f\n"

        "3:\n" /* sixteen words */
        "add w_next, sp, #64\n"
        "sha_load r, sp, 64\n"
        "sha_load p, sp, 176\n"
        "sha_load q, sp, 184\n"
        "4:\n"
        "sha_extend 0, r, s, p\n sha_extend 1, s, r, q\n"
        "sha_extend 2, r, s, p\n sha_extend 3, s, r, q\n"
        "add w_next, w_next, #32\n"
        "add r0, sp, #192\n"
        "cmp w_next, r0\n"
        "bne 4b\n"

        "5:\n" /* sixteen rounds */
        "add w_next, sp, #64\n"
        "sha_load p, sp, 0\n"
        "sha_load q, sp, 8\n"
        "sha_load r, sp, 16\n"
        "sha_load e, sp, 32\n"
        "sha_both eor, r, r, q\n"
        "6:\n"
        "sha_round 0, p, q, r, s\n sha_round 1, q, p, s, r\n"
        "sha_round 2, p, q, r, s\n sha_round 3, q, p, s, r\n"
        "add k_next, k_next, #32\n"
        "add w_next, w_next, #32\n"
        "add r0, sp, #192\n"
        "cmp w_next, r0\n"
        "bne 6b\n"
        "ldr r0, [sp, #332]\n"
        "add r0, r0, #640\n"
        "cmp k_next, r0\n"
        "bne 3b\n"

        "ldr r0, [sp, #320]\n" /* the sums go to the state and to the rings */
        "mov w_next, sp\n"
        ".rept 4\n"
        "    ldm r0, {r4-r7}\n"
        "    ldm w_next, {r8-r11}\n"
        "    sha_add r, r, p\n"
        "    sha_add s, s, q\n"
        "    stm r0!, {r4-r7}\n"
        "    stm w_next!, {r4-r7}\n"
        ".endr\n"
        "ldr r1, [sp, #324]\n"
        "ldr r2, [sp, #328]\n"
        "subs r2, r2, #1\n"
        "str r2, [sp, #328]\n"
        "bne 1b\n"

        "mov r0, sp\n" /* the schedule can be run backwards to the block */
        ".irp x, r3, r4, r5, r6, r7, r8, r9, r10, r11\n mov \\x, r2\n .endr\n"
        ".rept 8\n stm r0!, {r2-r11}\n .endr\n"
        "add sp, sp, #336\n"
        "pop {r4-r11, lr}\n"

        ".irp x, load, store, both, add, big_sigma, round, extend\n .purgem sha_\\x\n .endr\n"
        ".irp x, t, e, r, s, p, q\n .unreq \\x\\()_lo\n .unreq \\x\\()_hi\n .endr\n"
        ".unreq k_next\n .unreq w_next\n"
        : "+r"(first), "+r"(second), "+r"(third), "+r"(fourth)
        :
        : "r12", "cc", "memory");
}
// clang-format on
#pragma GCC diagnostic pop

#endif
