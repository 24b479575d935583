/* What the bulk calls ask of a back end. */
#ifndef EDB_BULK_H
#define EDB_BULK_H

#include "backend.h"

enum { EDB_BULK_CLAIMS = 4 };

/* base_multiples       is base_multiple for 1 to EDB_BULK_GROUP scalars, 32 bytes apart, as are
 *                      the results. The two must not overlap. The caller wipes the stack.
 * claims_hold_vartime  is claim_holds_vartime for 1 to EDB_BULK_CLAIMS claims with the same rules,
 *                      which edb_rules_admit_vartime has passed. Bit i answers for claims[i]. */
#define EDB_DECLARE_BULK(name)                                                            \
    void edb_##name##_base_multiples(uint8_t *out, const uint8_t *scalars, size_t count); \
    unsigned edb_##name##_claims_hold_vartime(const edb_claim *claims, size_t count);
EDB_BACKENDS(EDB_DECLARE_BULK)

#endif
