/* The sum that lanes/spread_key_table_vartime.h asks for, from two combs on one spread point. */

static inline void spread_key_table_sum_vartime(spread_point *r, const uint8_t *table,
                                                unsigned points_log2, const edb_claim *claim) {
    const key_comb base_comb = {EDB_COMB_BLOCKS, EDB_COMB_TEETH, EDB_COMB_SPACING};
    const key_comb comb = key_comb_of(points_log2);
    uint8_t signs[EDB_KEY_SIGN_BYTES];
    _Static_assert(EDB_SIGN_DIGITS <= 8 * sizeof signs, "the signs of both combs must fit");
    spread_set_identity(r);
    if (claim->challenge[0] % 2 == 0) {
        spread_add_entry_vartime(r, table, 0, true);
    }
    edb_recode_signs(signs, EDB_SIGN_DIGITS, claim->signature + 32);
    comb_add_spread_vartime(r, (const uint8_t *)edb_base_comb, base_comb, signs);
    key_comb_recode(signs, comb, claim->challenge);
    comb_add_spread_vartime(r, table + sizeof(edb_table_point), comb, signs);
}
