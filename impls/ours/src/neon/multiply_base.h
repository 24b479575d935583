/* The signed comb of curve/multiply_base.h, with a sum for each of its four offsets, in two pairs.
 * All four need the same block at the same time, so one scan serves them, and the only doublings are
 * the three that join them at the end. In constant time. */

_Static_assert(EDB_COMB_SPACING == 4 && EDB_COMB_TEETH <= 6, "a block's signs fit three bytes");

enum { NEON_SUM, NEON_DIFFERENCE, NEON_PRODUCT, NEON_COORDINATES };

/* Lane i gets the 32-bit words of one coordinate of the block's entry indices[i]. Every entry is
 * read. */
#if EDB_AARCH64

/* A register holds a word of four entries. tbx leaves a byte as it is if its index is past them, and
 * takes the same time for all. Each index is in range for exactly one group. */
EDB_INLINE void neon_scan(neon_words words[8], unsigned block, size_t coordinate,
                          neon_words indices) {
    uint8x16_t bytes = (uint8x16_t)(indices * 0x04040404 + 0x03020100);
    EDB_UNROLL
    for (size_t group = 0; group < EDB_COMB_ENTRIES / 4; group++, bytes -= 16) {
        EDB_UNROLL
        for (size_t i = 0; i < 8; i += 2) {
            const uint32x4x2_t halves =
                vld2q_u32((const void *)edb_base_comb_by_fours[block][group][4 * coordinate + i / 2]);
            EDB_UNROLL
            for (size_t half = 0; half < 2; half++) {
                const uint8x16_t four = (uint8x16_t)halves.val[half];
                words[i + half] =
                    (neon_words)(group == 0 ? vqtbl1q_u8(four, bytes)
                                            : vqtbx1q_u8((uint8x16_t)words[i + half], four, bytes));
            }
        }
    }
}

#else

EDB_INLINE void neon_scan(neon_words words[8], unsigned block, size_t coordinate,
                          neon_words indices) {
    EDB_UNROLL
    for (size_t i = 0; i < 8; i++) {
        words[i] = (neon_words){0};
    }
    EDB_KEEP_ROLLED
    for (size_t entry = 0; entry < EDB_COMB_ENTRIES; entry++, indices -= 1) {
        const uint8_t *from = (const uint8_t *)&edb_base_comb[block][entry] + 32 * coordinate;
        neon_words here = (neon_words)(indices == 0);
        __asm__("" : "+w"(here));
        EDB_UNROLL
        for (size_t i = 0; i < 8; i++) {
            uint32_t word;
            memcpy(&word, from + 4 * i, sizeof word);
            words[i] = neon_select(words[i], (neon_words){word, word, word, word}, here);
        }
    }
}

#endif

/* From the words of four residues below 2^255. A lane is negated, to magnitude 2, if it is all ones
 * in `negative`. */
EDB_INLINE void neon_unpack_four(duo *low, duo *high, const neon_words words[8],
                                 const neon_words *negative) {
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i++) {
        const unsigned index = portable32_offset(i) / 32;
        const unsigned shift = portable32_offset(i) % 32;
        neon_words limb = words[index] >> shift;
        if (shift + portable32_width(i) > 32) {
            limb += words[index + 1] << (32 - shift);
        }
        limb &= portable32_mask(i);
        if (negative != NULL) {
            limb = neon_select(limb, neon_twice_p(i) - limb, *negative);
        }
        typedef uint64_t neon_halves __attribute__((vector_size(16)));
        const uint64_t halves[2] = {((neon_halves)limb)[0], ((neon_halves)limb)[1]};
        memcpy(low->limb[i], &halves[0], sizeof *halves);
        memcpy(high->limb[i], &halves[1], sizeof *halves);
    }
}

/* Lane j of r[i] gets the block's multiple of B for offset 2i + j. Bit 4t + offset of `signs` belongs
 * to tooth t. */
EDB_OUT_OF_LINE void neon_choose(duo r[2][NEON_COORDINATES], unsigned block, uint32_t signs) {
    neon_words pattern = (neon_words){signs, signs >> 1, signs >> 2, signs >> 3} & 0x111111;
    pattern = (pattern | pattern >> 3) & 0x030303;
    pattern |= pattern >> 6 | pattern >> 12;

    /* The table holds the patterns that end in plus; the others negate their complements. */
    neon_words negative = (neon_words)((pattern & EDB_COMB_ENTRIES) == 0);
    __asm__("" : "+w"(negative));
    const neon_words indices = (pattern ^ negative) & (EDB_COMB_ENTRIES - 1);

    neon_words words[2][8];
    neon_scan(words[0], block, NEON_SUM, indices);
    neon_scan(words[1], block, NEON_DIFFERENCE, indices);
    EDB_UNROLL
    for (size_t i = 0; i < 8; i++) {
        const neon_words sum = words[0][i];
        words[0][i] = neon_select(sum, words[1][i], negative);
        words[1][i] = neon_select(words[1][i], sum, negative);
    }
    neon_unpack_four(&r[0][NEON_SUM], &r[1][NEON_SUM], words[0], NULL);
    neon_unpack_four(&r[0][NEON_DIFFERENCE], &r[1][NEON_DIFFERENCE], words[1], NULL);
    neon_scan(words[0], block, NEON_PRODUCT, indices);
    neon_unpack_four(&r[0][NEON_PRODUCT], &r[1][NEON_PRODUCT], words[0], &negative);
}

/* [x, y] = [a - b, a + b] at magnitude 1, from any one lane of duos of that magnitude. */
EDB_OUT_OF_LINE void duo_mix(duo *difference, duo *sum, const duo *a, const duo *b) {
    static const duo ones = {{{1, 1}}};
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i += 2) {
        const neon_words bias = {neon_twice_p(i), neon_twice_p(i), neon_twice_p(i + 1),
                                 neon_twice_p(i + 1)};
        const neon_words left = *(const neon_words *)a->limb[i];
        const neon_words right = *(const neon_words *)b->limb[i];
        *(neon_words *)difference->limb[i] = left + bias - right;
        *(neon_words *)sum->limb[i] = left + right;
    }
    duo_multiply(difference, difference, &ones);
    duo_multiply(sum, sum, &ones);
}

EDB_OUT_OF_LINE void neon_add_entries(duo sums[2][4], duo entries[2][NEON_COORDINATES]) {
    EDB_KEEP_ROLLED
    for (size_t i = 0; i < 2; i++) {
        neon_add_two(sums[i], sums[i], entries[i]);
    }
}

/* r = scalar B, for a scalar < L. The caller wipes the stack. */
EDB_OUT_OF_LINE void spread_multiply_base(spread_point *r, const uint8_t scalar[32]) {
    uint8_t signs[EDB_SIGN_DIGITS / 8 + 4] = {0};
    duo sums[2][4]; /* x, y, t and z */
    duo entries[2][NEON_COORDINATES];
    edb_recode_signs(signs, EDB_SIGN_DIGITS, scalar);
    for (unsigned block = 0; block < EDB_COMB_BLOCKS; block++) {
        uint32_t bits;
        memcpy(&bits, signs + block * EDB_COMB_TEETH / 2, sizeof bits);
        neon_choose(entries, block, bits >> block * EDB_COMB_TEETH % 2 * 4);
        if (block > 0) {
            neon_add_entries(sums, entries);
            continue;
        }
        for (size_t i = 0; i < 2; i++) {
            duo_mix(&sums[i][0], &sums[i][1], &entries[i][NEON_SUM], &entries[i][NEON_DIFFERENCE]);
            duo_multiply(&sums[i][2], &sums[i][0], &sums[i][1]);
            sums[i][3] = (duo){{{1, 1}}};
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
    neon_wipe_registers();
}
