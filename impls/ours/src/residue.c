#include "residue.h"

#include "util/bytes.h"

void edb_residue_from_bytes(edb_residue *x, const uint8_t in[32]) {
    for (size_t i = 0; i < 4; i++) {
        x->part[i] = load_le64(in + 8 * i);
    }
}

void edb_residue_to_bytes(uint8_t out[32], const edb_residue *x) {
    for (size_t i = 0; i < 4; i++) {
        store_le64(out + 8 * i, x->part[i]);
    }
}

#if EDB_ARM32_KERNELS

/* Adds `low` to the first of eight words, and `rest` to each of the others, with carries. */
#define RESIDUE_ADD(w, low, rest)                                                          \
    __asm__("adds %0, %0, %8\n\tadcs %1, %1, %9\n\tadcs %2, %2, %9\n\tadcs %3, %3, %9\n\t" \
            "adcs %4, %4, %9\n\tadcs %5, %5, %9\n\tadcs %6, %6, %9\n\tadcs %7, %7, %9"     \
            : "+&r"((w)[0]), "+&r"((w)[1]), "+&r"((w)[2]), "+&r"((w)[3]), "+&r"((w)[4]),   \
              "+&r"((w)[5]), "+&r"((w)[6]), "+&r"((w)[7])                                  \
            : "r"(low), "rI"(rest)                                                         \
            : "cc")

void edb_residue_canonicalize(edb_residue *x) {
    uint32_t w[8];
    EDB_KERNEL_UNROLL
    for (size_t i = 0; i < 8; i++) {
        w[i] = (uint32_t)(x->part[i / 2] >> i % 2 * 32);
    }
    /* With bit 255 folded x < 2p, and x >= p exactly when x + 19 reaches that bit. */
    const uint32_t folded = 19 & mask_if_negative(w[7]);
    w[7] &= UINT32_MAX >> 1;
    RESIDUE_ADD(w, folded + 19, 0);
    const uint32_t below_p = ~mask_if_negative(w[7]);
    RESIDUE_ADD(w, below_p & (uint32_t)-19, below_p);
    w[7] &= UINT32_MAX >> 1;
    EDB_KERNEL_UNROLL
    for (size_t i = 0; i < 4; i++) {
        x->part[i] = (uint64_t)w[2 * i + 1] << 32 | w[2 * i];
    }
}

#else

#if EDB_WORD_BITS == 64
EDB_INLINE void residue_add_small(edb_residue *x, uint64_t carry) {
    EDB_UNROLL
    for (size_t i = 0; i < 4; i++) {
        const edb_wide sum = (edb_wide)x->part[i] + carry;
        x->part[i] = value_barrier((uint64_t)sum); /* or GCC gathers the words in a vector */
        carry = (uint64_t)(sum >> 64);
    }
}
#else
/* Works in halves, as a carry found by comparing 64-bit values can branch on 32-bit targets. */
static void residue_add_small(edb_residue *x, uint64_t carry) {
    for (size_t i = 0; i < 4; i++) {
        const uint64_t low = (x->part[i] & UINT32_MAX) + carry;
        const uint64_t high = (x->part[i] >> 32) + (low >> 32);
        x->part[i] = high << 32 | (low & UINT32_MAX);
        carry = high >> 32;
    }
}
#endif

static edb_word residue_top_bit_times_19(const edb_residue *x) {
    return 19 & mask_if_odd((edb_word)(x->part[3] >> 63));
}

void edb_residue_canonicalize(edb_residue *x) {
    const edb_word folded = residue_top_bit_times_19(x);
    x->part[3] &= UINT64_MAX >> 1;
    residue_add_small(x, folded);

    /* Now x < 2p, and x >= p exactly when x + 19 reaches bit 255. */
    edb_residue probe = *x;
    residue_add_small(&probe, 19);
    residue_add_small(x, residue_top_bit_times_19(&probe));
    x->part[3] &= UINT64_MAX >> 1;
}

#endif
