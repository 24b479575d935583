/* The assembly that tools/neon writes, and its contracts. All of it takes constant time.
 *
 * NEON multiplies two pairs of 32-bit words at once, so it works on duos: two field elements side
 * by side, written [lane 0, lane 1]. Each has the ten limbs of field/portable32.h, the twin of this
 * code. At magnitude m a limb of w bits is at most m (2^w + 2^16).
 *
 * A kernel takes arrays of duos, and r may be a. Magnitudes are 1 unless given in brackets.
 *
 * multiply     r = a (3) b (2), and r may be b too
 * square       r = a^2, and square_four_times r = a^16
 * double       r = 2a, for points as [x, y], [t, z]
 * add          r = a + b, for such points and an addend b (2): [y - x, 2 d t], [y + x, 2 z]
 * to_addend    r (1, 2) = the addend of the point a, given b = [1, -2d]
 * add_two      r = a + b in each lane, for points as x, y, t, z. b is the coordinates of table
 *              points (1, 1, 2), with four lanes to a limb, of which it reads the first two.
 * ladder_step  takes r = [x2, z3], [z2, x3], [1, u] a step on. The sum goes to (x3 : z3), and to
 *              (x2 : z2) the double of the one that b chooses. aarch64 overwrites the 1, unread. */

typedef struct {
    _Alignas(16) uint32_t limb[10][2];
} duo;

/* clang-format off */

#if EDB_AARCH64
#define NEON_PINNED(name, a64, a32) name __asm__(a64)
#define NEON_VECTORS WIPE_NAMES_0_TO_7("v"), WIPE_NAMES_8_TO_15("v"), WIPE_NAMES_16_TO_31("v")
#else
#define NEON_PINNED(name, a64, a32) name __asm__(a32)
#define NEON_VECTORS WIPE_NAMES_0_TO_7("d"), WIPE_NAMES_8_TO_15("d"), WIPE_NAMES_16_TO_31("d")
#endif

/* A kernel is inlined, so that a loop around it saves the caller's registers only once. One that
 * has no `a` may use its register. */
#define NEON_DEFINE(name, type_of_b, scratch_bytes, text, ...)                                \
    EDB_ALWAYS_INLINE void neon_##name(duo *r, const duo *a, type_of_b b) {                   \
        _Alignas(16) uint8_t room[scratch_bytes];                                             \
        register duo *NEON_PINNED(result, "x0", "r0") = r;                                    \
        register const duo *NEON_PINNED(first, "x1", "r1") = a;                               \
        register type_of_b NEON_PINNED(second, "x2", "r2") = b;                               \
        register const void *NEON_PINNED(constants, "x3", "r3") = neon_constants;             \
        register void *NEON_PINNED(scratch, "x4", "r12") = room;                              \
        __asm__ volatile(text : "+r"(first) : "r"(result), "r"(second), "r"(constants),       \
                         "r"(scratch) : __VA_ARGS__, "memory");                               \
    }
#define NEON_KERNEL(name, type_of_b, scratch_bytes, text) \
    NEON_DEFINE(name, type_of_b, scratch_bytes, text, NEON_VECTORS)
#define NEON_MIXED_KERNEL(name, type_of_b, scratch_bytes, text)                               \
    NEON_DEFINE(name, type_of_b, scratch_bytes, text, NEON_VECTORS, "x5", "x6", "x7",         \
                WIPE_NAMES_8_TO_15("x"), "x16", "x17", "x19", "x20", "x21", "x22", "x23",     \
                "x24", "x25", "x26", "x27", "x28", "x30")

/* clang-format on */

#if EDB_AARCH64
#include "kernels_aarch64.h"
#else
#include "kernels_arm32.h"
#endif

/* The ladder's b: (x3 : z3) if `mask` is all ones, and (x2 : z2) if it is 0. On aarch64 it is the
 * bytes of a lane within a pair of limbs. */
EDB_INLINE edb_word neon_choice(edb_word mask) {
#if EDB_AARCH64
    return 0x0b0a090803020100 + (mask & 0x0404040404040404);
#else
    return mask;
#endif
}
