/* claims_hold_vartime of bulk.h, for a back end that has no lane for each claim. */

unsigned EDB_EXPORTED(claims_hold_vartime)(const edb_claim *claims, size_t count) {
    unsigned held = 0;
    for (size_t i = 0; i < count; i++) {
        held |= (unsigned)EDB_EXPORTED(claim_holds_vartime)(&claims[i]) << i;
    }
    return held;
}
