/* What verification with a table for the key does on one spread point. */

EDB_OUT_OF_LINE void spread_add_entry_vartime(spread_point *sum, const uint8_t *entries,
                                              size_t index, bool subtract) {
    spread_addend addend;
    spread_load_addend(&addend, entries + index * sizeof(edb_table_point));
    if (subtract) {
        spread_negate_addend(&addend, &addend);
    }
    spread_add(sum, sum, &addend);
}

static inline void comb_add_spread_vartime(spread_point *total, const uint8_t *entries,
                                           key_comb comb, const uint8_t *signs) {
    spread_point sum;
    spread_addend addend;
    spread_set_identity(&sum);
    for (unsigned offset = comb.spacing; offset-- > 0;) {
        for (unsigned block = 0; block < comb.blocks; block++) {
            bool subtract;
            const size_t index = key_comb_entry_vartime(&subtract, comb, signs, block, offset);
            spread_add_entry_vartime(&sum, entries, index, subtract);
        }
        if (offset > 0) {
            spread_double(&sum, &sum);
        }
    }
    spread_to_addend(&addend, &sum);
    spread_add(total, total, &addend);
}

/* r = S B - challenge A. The next file defines it. */
static inline void spread_key_table_sum_vartime(spread_point *r, const uint8_t *table,
                                                unsigned points_log2, const edb_claim *claim);

bool EDB_EXPORTED(key_table_holds_vartime)(const uint8_t *table, unsigned points_log2,
                                           const edb_claim *claim) {
    spread_point sum;
    uint8_t encoded[32];
    spread_key_table_sum_vartime(&sum, table, points_log2, claim);

    /* For an honest signature the sum is R itself, and encoding it is cheaper than decoding R. */
    spread_encode(encoded, &sum, edb_residue_invert_vartime);
    if (encodings_are_equal(encoded, claim->signature)) {
        return true;
    }
    spread_point negated[4];
    spread_addend commitment;
    if (!spread_decode_pair_vartime(negated, claim->signature, claim->signature)) {
        return false;
    }
    spread_to_addend(&commitment, &negated[0]);
    spread_add(&sum, &sum, &commitment);
    return spread_vanishes(&sum, claim->rules);
}
