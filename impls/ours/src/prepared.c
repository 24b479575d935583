/* Prepared keys: the layout of the caller's memory, and the calls. curve/key_table.h has the
 * arithmetic. */
#include <string.h>

#include "backend.h"
#include "challenge.h"
#include "domain.h"
#include "key_comb.h"
#include "sha512.h"

/* The table follows. At 64 bytes, the head keeps each point of an aligned table in two lines of
 * the cache. */
typedef struct {
    uint8_t public_key[EDB_PUBLIC_KEY_BYTES];
    uint32_t tag;
    uint32_t layout; /* variants share a soname, but not their tables */
    edb_rule_flags rules;
    uint8_t points_log2;
    uint8_t key_is_valid;
    uint8_t unused[21];
} prepared_head;

enum { PREPARED_TAG = 0x6564624b, PREPARED_SMALL_LOG2 = 5, PREPARED_LARGE_LOG2 = 8 };

#define PREPARED_BYTES(log2) (sizeof(prepared_head) + sizeof(edb_table_point) * (1 + (1 << (log2))))
_Static_assert(PREPARED_BYTES(PREPARED_SMALL_LOG2) == EDB_PREPARED_SMALL_BYTES, "see the header");
_Static_assert(PREPARED_BYTES(PREPARED_LARGE_LOG2) == EDB_PREPARED_LARGE_BYTES, "see the header");

size_t edb_prepared_bytes(edb_table_size size) {
    if (size == EDB_TABLE_SMALL) {
        return EDB_PREPARED_SMALL_BYTES;
    }
    return size == EDB_TABLE_LARGE ? EDB_PREPARED_LARGE_BYTES : 0;
}

int edb_prepare(void *prepared, size_t prepared_len, const uint8_t pk[32], edb_table_size size,
                edb_rules rules) {
    const size_t needed = edb_prepared_bytes(size);
    prepared_head head = {
        .tag = PREPARED_TAG,
        .points_log2 = size == EDB_TABLE_LARGE ? PREPARED_LARGE_LOG2 : PREPARED_SMALL_LOG2,
    };
    if (prepared == NULL || pk == NULL || needed == 0 || prepared_len < needed ||
        !edb_rules_to_flags(&head.rules, rules)) {
        return EDB_BAD_ARGUMENT;
    }
    head.layout = key_table_layout(head.points_log2);
    memcpy(head.public_key, pk, sizeof head.public_key);
    head.key_is_valid = edb_rules_admit_key_vartime(head.rules, head.public_key) &&
                        EDB_PUBLIC_OPERATION(key_table_build_vartime)(
                            (uint8_t *)prepared + sizeof head, head.points_log2, head.public_key);
    memcpy(prepared, &head, sizeof head);
    return head.key_is_valid ? EDB_OK : EDB_INVALID;
}

int edb_verify_prepared(const uint8_t sig[64], const uint8_t *m, size_t mlen, const void *prepared,
                        const edb_domain *domain) {
    edb_dom2 dom2;
    if (sig == NULL || (m == NULL && mlen > 0) || prepared == NULL ||
        !edb_dom2_init(&dom2, domain)) {
        return EDB_BAD_ARGUMENT;
    }
    prepared_head head;
    memcpy(&head, prepared, sizeof head);
    if (head.tag != PREPARED_TAG ||
        (head.points_log2 != PREPARED_SMALL_LOG2 && head.points_log2 != PREPARED_LARGE_LOG2) ||
        head.layout != key_table_layout(head.points_log2)) {
        return EDB_BAD_ARGUMENT;
    }
    if (!head.key_is_valid || !edb_rules_admit_vartime(head.rules, sig, head.public_key)) {
        return EDB_INVALID;
    }
    edb_claim claim = {.signature = sig, .public_key = head.public_key, .rules = head.rules};
    uint8_t digest[EDB_SHA512_BYTES];
    edb_dom2_prehash(&dom2, digest, &m, &mlen);
    edb_hash_to_scalar(claim.challenge, &dom2, sig, head.public_key, m, mlen);
    const uint8_t *table = (const uint8_t *)prepared + sizeof head;
    return EDB_PUBLIC_LANE_OPERATION(key_table_holds_vartime)(table, head.points_log2, &claim)
               ? EDB_OK
               : EDB_INVALID;
}
