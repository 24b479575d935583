/* Verification with a table for the key, as in curve/key_table.h, which also builds the table. A
 * comb with a spacing of 4 has a lane for each offset, as in multiply_base.h; any other is summed
 * on one spread point. */

/* Lane i gets the block's entry for offset i. */
EDB_OUT_OF_LINE void comb_load_lanes_vartime(quad_affine *r, const uint8_t *entries, unsigned teeth,
                                             const uint8_t *signs, unsigned block) {
    lane_vector negative;
    const lane_vector index = comb_lane_indices(&negative, signs, teeth, block);
    const uint8_t *first = entries + (sizeof(edb_table_point) * block << (teeth - 1));
    const uint8_t *from[4];
    lane_vector parts[12];
    EDB_UNROLL
    for (size_t part = 0; part < 3; part++) {
        EDB_UNROLL
        for (size_t i = 0; i < 4; i++) {
            from[i] = first + sizeof(edb_table_point) * (size_t)index[i] + 32 * part;
        }
        vector_load_transposed(parts + 4 * part, from);
    }
    quad_unpack_affine(r, parts, negative);
}

/* A key's table is seldom in the first cache, and its entries are known long before their turn. */
static inline void comb_prefetch_vartime(const uint8_t *entries, key_comb comb,
                                         const uint8_t *signs) {
    for (unsigned block = 0; block < comb.blocks; block++) {
        lane_vector negative;
        const lane_vector index = comb_lane_indices(&negative, signs, comb.teeth, block);
        EDB_UNROLL
        for (size_t i = 0; i < 4; i++) {
            const size_t entry = ((size_t)block << (comb.teeth - 1)) + (size_t)index[i];
            __builtin_prefetch(entries + sizeof(edb_table_point) * entry);
            __builtin_prefetch(entries + sizeof(edb_table_point) * (entry + 1) - 1);
        }
    }
}

static inline void comb_add_lanes_vartime(quad_point *sum, const uint8_t *entries, key_comb comb,
                                          const uint8_t *signs, unsigned first_block) {
    for (unsigned block = first_block; block < comb.blocks; block++) {
        quad_affine addend;
        comb_load_lanes_vartime(&addend, entries, comb.teeth, signs, block);
        quad_add_affine(sum, &addend);
    }
}

/* r = S B - challenge A. */
static inline void spread_key_table_sum_vartime(spread_point *r, const uint8_t *table,
                                                unsigned points_log2, const edb_claim *claim) {
    const key_comb base_comb = {EDB_COMB_BLOCKS, EDB_COMB_TEETH, EDB_COMB_SPACING};
    const uint8_t *base_entries = (const uint8_t *)edb_base_comb;
    uint8_t base_signs[EDB_COMB_SIGN_BYTES] = {0};
    edb_recode_signs(base_signs, EDB_SIGN_DIGITS, claim->signature + 32);
    comb_prefetch_vartime(base_entries, base_comb, base_signs);

    const key_comb comb = key_comb_of(points_log2);
    const uint8_t *entries = table + sizeof(edb_table_point);
    uint8_t signs[EDB_COMB_SIGN_BYTES] = {0};
    key_comb_recode(signs, comb, claim->challenge);
    if (comb.spacing == 4) {
        comb_prefetch_vartime(entries, comb, signs);
    }

    quad_affine first;
    quad_point sum;
    comb_load_lanes_vartime(&first, base_entries, base_comb.teeth, base_signs, 0);
    quad_from_affine(&sum, &first);
    comb_add_lanes_vartime(&sum, base_entries, base_comb, base_signs, 1);
    if (comb.spacing == 4) {
        comb_add_lanes_vartime(&sum, entries, comb, signs, 0);
    }
    quad_weigh_lanes(r, &sum);
    if (comb.spacing != 4) {
        comb_add_spread_vartime(r, entries, comb, signs);
    }
    if (claim->challenge[0] % 2 == 0) {
        spread_add_entry_vartime(r, table, 0, true);
    }
}
