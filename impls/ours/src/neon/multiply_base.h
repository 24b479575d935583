/* The signed comb of curve/multiply_base.h, with a sum for each of its four offsets, in two pairs.
 * All four need the same block at the same time, so one scan serves them, and the only doublings
 * are the three that join them at the end. In constant time. */

_Static_assert(EDB_COMB_SPACING == 4 && EDB_COMB_TEETH <= 6, "a block's signs fit three bytes");

/* The table points that the four offsets take from a block, with a lane for each offset. */
enum { NEON_SUM, NEON_DIFFERENCE, NEON_PRODUCT, NEON_COORDINATES };
typedef struct {
    neon_words limb[NEON_COORDINATES][10];
} neon_entries;

/* clang-format off */

#define NEON_WORDS(constraint, c)                                                   \
    [w##c##0] constraint(words[c][0]), [w##c##1] constraint(words[c][1]),           \
    [w##c##2] constraint(words[c][2]), [w##c##3] constraint(words[c][3]),           \
    [w##c##4] constraint(words[c][4]), [w##c##5] constraint(words[c][5]),           \
    [w##c##6] constraint(words[c][6]), [w##c##7] constraint(words[c][7])

/* Lane i gets the 32-bit words of the block's entry indices[i]. Every entry is read. */
#if EDB_AARCH64

/* A register takes a word of four entries. tbx leaves a byte as it is if its index is past them,
 * and takes the same time for all. Each index is in range in exactly one turn. */
#define NEON_LOAD(low, high) "ld2 {v" #low ".4s, v" #high ".4s}, [%[from]], #32\n\t"
#define NEON_PICK(c, word, from) "tbx %[w" #c #word "].16b, {v" #from ".16b}, %[bytes].16b\n\t"
#define NEON_PICK_COORDINATE(c, ahead)                      \
    NEON_LOAD(2, 3) NEON_PICK(c, 0, 0) NEON_PICK(c, 1, 1)   \
    NEON_LOAD(0, 1) NEON_PICK(c, 2, 2) NEON_PICK(c, 3, 3)   \
    NEON_LOAD(2, 3) NEON_PICK(c, 4, 0) NEON_PICK(c, 5, 1)   \
    ahead           NEON_PICK(c, 6, 2) NEON_PICK(c, 7, 3)

EDB_INLINE void neon_scan(neon_words words[NEON_COORDINATES][8], unsigned block,
                          neon_words indices) {
    const void *from = edb_base_comb_by_fours[block];
    neon_words bytes = indices * 0x04040404 + 0x03020100;
    __asm__("1:\n\t"
            NEON_LOAD(0, 1)
            NEON_PICK_COORDINATE(0, NEON_LOAD(0, 1))
            NEON_PICK_COORDINATE(1, NEON_LOAD(0, 1))
            NEON_PICK_COORDINATE(2, "movi v0.16b, #16\n\t")
            "cmp %[from], %[end]\n\t"
            "sub %[bytes].16b, %[bytes].16b, v0.16b\n\t"
            "b.ne 1b"
            : NEON_WORDS("=&w", 0), NEON_WORDS("=&w", 1), NEON_WORDS("=&w", 2),
              [from] "+&r"(from), [bytes] "+&w"(bytes)
            : [end] "r"(edb_base_comb_by_fours + block + 1)
            : "cc", "memory", "v0", "v1", "v2", "v3");
}

#else

/* Each word goes to all lanes, and a mask keeps it in those whose index has counted down to 0. */
#define NEON_LOAD(low, high) "vld1.32 {d" #low "[], d" #high "[]}, [%[from]]!\n\t"
#define NEON_PICK(word, from) "vbit %q[w0" #word "], q" #from ", q3\n\t"

EDB_INLINE void neon_scan_coordinate(neon_words words[1][8], const void *from, neon_words indices) {
    const neon_words step = {1, 1, 1, 1};
    size_t turns = EDB_COMB_ENTRIES;
    EDB_UNROLL
    for (size_t i = 0; i < 8; i++) {
        words[0][i] = (neon_words){0};
    }
    __asm__("1:\n\t"
            NEON_LOAD(0, 1) "vceq.i32 q3, %q[indices], #0\n\t"
            NEON_LOAD(2, 3) "vsub.i32 %q[indices], %q[indices], %q[step]\n\t"
            NEON_LOAD(4, 5) NEON_PICK(0, 0)
            NEON_LOAD(0, 1) NEON_PICK(1, 1)
            NEON_LOAD(2, 3) NEON_PICK(2, 2)
            NEON_LOAD(4, 5) NEON_PICK(3, 0)
            NEON_LOAD(0, 1) NEON_PICK(4, 1)
            NEON_LOAD(2, 3) NEON_PICK(5, 2)
            "add %[from], %[from], #64\n\t"     NEON_PICK(6, 0)
            "subs %[turns], %[turns], #1\n\t"   NEON_PICK(7, 1)
            "bne 1b"
            : NEON_WORDS("+&w", 0), [from] "+&r"(from), [turns] "+&r"(turns),
              [indices] "+&w"(indices)
            : [step] "w"(step)
            : "cc", "memory", WIPE_NAMES_0_TO_7("d"));
}

EDB_INLINE void neon_scan(neon_words words[NEON_COORDINATES][8], unsigned block,
                          neon_words indices) {
    neon_scan_coordinate(words + NEON_SUM, &edb_base_comb[block]->sum, indices);
    neon_scan_coordinate(words + NEON_DIFFERENCE, &edb_base_comb[block]->difference, indices);
    neon_scan_coordinate(words + NEON_PRODUCT, &edb_base_comb[block]->product, indices);
}

#endif

/* clang-format on */

/* From the words of four residues below 2^255. */
EDB_INLINE void neon_unpack_four(neon_words limbs[10], const neon_words words[8]) {
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i++) {
        const unsigned index = portable32_offset(i) / 32;
        const unsigned shift = portable32_offset(i) % 32;
        neon_words limb = words[index] >> shift;
        if (shift + portable32_width(i) > 32) {
            limb += words[index + 1] << (32 - shift);
        }
        limbs[i] = limb & portable32_mask(i);
    }
}

/* Negates the lanes that are all ones in `negative`, from magnitude 1 to 2. */
EDB_INLINE void neon_negate_four(neon_words r[10], const neon_words a[10], neon_words negative) {
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i++) {
        r[i] = neon_select(a[i], neon_twice_p(i) - a[i], negative);
    }
}

/* Each lane gets the block's multiple of B for its offset. Bit 4t + offset of `signs` belongs to
 * tooth t. */
EDB_OUT_OF_LINE void neon_choose(neon_entries *r, unsigned block, uint32_t signs) {
    neon_words pattern = (neon_words){signs, signs >> 1, signs >> 2, signs >> 3} & 0x111111;
    pattern = (pattern | pattern >> 3) & 0x030303;
    pattern |= pattern >> 6 | pattern >> 12;

    /* The table holds the patterns that end in plus; the others negate their complements. */
    neon_words negative = (neon_words)((pattern & EDB_COMB_ENTRIES) == 0);
    __asm__("" : "+w"(negative));
    const neon_words indices = (pattern ^ negative) & (EDB_COMB_ENTRIES - 1);

    neon_words words[NEON_COORDINATES][8];
    neon_words product[10];
    neon_scan(words, block, indices);
    neon_unpack_four(product, words[NEON_PRODUCT]);
    neon_negate_four(r->limb[NEON_PRODUCT], product, negative);
    EDB_UNROLL
    for (size_t i = 0; i < 8; i++) {
        const neon_words sum = words[NEON_SUM][i];
        words[NEON_SUM][i] = neon_select(sum, words[NEON_DIFFERENCE][i], negative);
        words[NEON_DIFFERENCE][i] = neon_select(words[NEON_DIFFERENCE][i], sum, negative);
    }
    neon_unpack_four(r->limb[NEON_SUM], words[NEON_SUM]);
    neon_unpack_four(r->limb[NEON_DIFFERENCE], words[NEON_DIFFERENCE]);
}

/* x = sum - difference and y = sum + difference, all of magnitude 1. */
EDB_INLINE void neon_mix_four(neon_words x[10], neon_words y[10], const neon_words sum[10],
                              const neon_words difference[10]) {
    neon_words *const results[2] = {x, y};
    for (size_t k = 0; k < 2; k++) {
        neon_words limbs[10];
        EDB_UNROLL
        for (unsigned i = 0; i < 10; i++) {
            limbs[i] = k == 0 ? sum[i] + neon_twice_p(i) - difference[i] : sum[i] + difference[i];
        }
        neon_words carry = (limbs[9] >> 25) * 19;
        EDB_UNROLL
        for (unsigned i = 0; i < 10; i++) {
            results[k][i] = (limbs[i] & portable32_mask(i)) + carry;
            carry = limbs[i] >> portable32_width(i);
        }
    }
}

/* sums[i] is x, y, t and z for the offsets 2i and 2i + 1. */
EDB_OUT_OF_LINE void neon_start_sums(duo sums[2][4], const neon_entries *entries) {
    neon_words xy[2][10];
    neon_mix_four(xy[0], xy[1], entries->limb[NEON_SUM], entries->limb[NEON_DIFFERENCE]);
    for (size_t i = 0; i < 2; i++) {
        EDB_UNROLL
        for (size_t k = 0; k < 10; k++) {
            memcpy(sums[i][0].limb[k], (const uint32_t *)&xy[0][k] + 2 * i, sizeof(uint64_t));
            memcpy(sums[i][1].limb[k], (const uint32_t *)&xy[1][k] + 2 * i, sizeof(uint64_t));
        }
        duo_multiply(&sums[i][2], &sums[i][0], &sums[i][1]);
        sums[i][3] = duo_ones;
    }
}

EDB_OUT_OF_LINE void neon_add_entries(duo sums[2][4], const neon_entries *entries) {
    EDB_KEEP_ROLLED
    for (size_t i = 0; i < 2; i++) {
        neon_add_two(sums[i], sums[i], (const uint32_t *)entries + 2 * i);
    }
}

/* r = scalar B, for a scalar < L. The caller wipes the stack. */
EDB_OUT_OF_LINE void spread_multiply_base(spread_point *r, const uint8_t scalar[32]) {
    uint8_t signs[EDB_SIGN_DIGITS / 8 + 4] = {0};
    duo sums[2][4];
    neon_entries entries;
    edb_recode_signs(signs, EDB_SIGN_DIGITS, scalar);
    for (unsigned block = 0; block < EDB_COMB_BLOCKS; block++) {
        uint32_t bits;
        memcpy(&bits, signs + block * EDB_COMB_TEETH / 2, sizeof bits);
        neon_choose(&entries, block, bits >> block * EDB_COMB_TEETH % 2 * 4);
        if (block == 0) {
            neon_start_sums(sums, &entries);
        } else {
            neon_add_entries(sums, &entries);
        }
    }
    for (size_t offset = EDB_COMB_SPACING; offset-- > 0;) {
        const duo *from = sums[offset / 2];
        spread_point sum;
        spread_addend addend;
        duo_gather(&sum.xytz.half[0], &from[0], &from[1], offset % 2);
        duo_gather(&sum.xytz.half[1], &from[2], &from[3], offset % 2);
        if (offset == EDB_COMB_SPACING - 1) {
            *r = sum;
            continue;
        }
        spread_to_addend(&addend, &sum);
        spread_double(r, r);
        spread_add(r, r, &addend);
    }
}

void EDB_EXPORTED(base_multiple)(uint8_t out[32], const uint8_t scalar[32]) {
    spread_point multiple;
    spread_multiply_base(&multiple, scalar);
    spread_encode(out, &multiple, edb_residue_invert);
    NEON_WIPE_REGISTERS();
}
