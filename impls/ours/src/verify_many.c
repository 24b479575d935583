/* Many verifications in one call, each with its own equation. */
#include <string.h>

#include "bulk.h"
#include "hash_many.h"
#include "items.h"
#include "scalar.h"

/* Judges the `count` items whose numbers are in `chosen`. Returns how many are valid. */
static size_t bulk_judge_vartime(uint8_t *valid, const edb_item *items, const size_t *chosen,
                                 size_t count, edb_rule_flags rules) {
    edb_hash_input inputs[EDB_BULK_CLAIMS] = {0};
    uint8_t digests[EDB_BULK_CLAIMS * EDB_SHA512_BYTES];
    edb_claim claims[EDB_BULK_CLAIMS] = {0};
    for (size_t i = 0; i < count; i++) {
        const edb_item *item = &items[chosen[i]];
        inputs[i] =
            (edb_hash_input){item->signature, item->public_key, item->message, item->message_len};
        claims[i].signature = item->signature;
        claims[i].public_key = item->public_key;
        claims[i].rules = rules;
    }
    edb_hash_many_vartime(digests, inputs, count);
    for (size_t i = 0; i < count; i++) {
        edb_scalar_reduce(claims[i].challenge, digests + EDB_SHA512_BYTES * i);
    }
    const unsigned held = EDB_PUBLIC_LANE_OPERATION(claims_hold_vartime)(claims, count);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found += held >> i & 1;
        if (valid != NULL) {
            valid[chosen[i]] = held >> i & 1;
        }
    }
    return found;
}

int edb_verify_many(const edb_item *items, size_t count, uint8_t *valid, edb_rules rules) {
    if (valid != NULL && count > 0) {
        memset(valid, 0, count);
    }
    edb_rule_flags flags;
    if (!edb_rules_to_flags(&flags, rules) ||
        (count > 0 && (items == NULL || !items_are_usable(items, count)))) {
        return EDB_BAD_ARGUMENT;
    }
    size_t found = 0;
    for (size_t next = 0; next < count && (valid != NULL || found == next);) {
        /* An item that the rules reject on its bytes takes no lane. */
        size_t chosen[EDB_BULK_CLAIMS];
        size_t admitted = 0;
        for (; next < count && admitted < EDB_BULK_CLAIMS; next++) {
            if (edb_rules_admit_vartime(flags, items[next].signature, items[next].public_key)) {
                chosen[admitted++] = next;
            }
        }
        if (admitted > 0) {
            found += bulk_judge_vartime(valid, items, chosen, admitted, flags);
        }
    }
    return found == count ? EDB_OK : EDB_INVALID;
}
