#include "edb25519.h"
#include "kept_key.h"

int edbench_keygen(uint8_t pk[32], uint8_t sk[64], const uint8_t seed[32]) {
    return edb_seed_keypair(pk, sk, seed);
}

static const edb_signing_key *signing_key(const uint8_t sk[64]) {
    static kept_key kept;
    static edb_signing_key key;
    if (is_new(&kept, sk)) {
        edb_signing_key_init(&key, sk);
    }
    return &key;
}

int edbench_sign(uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t sk[64]) {
    return edb_signing_key_sign(sig, m, mlen, signing_key(sk));
}

/* Only one key is kept, so all the items must have it. */
int edbench_sign_many(uint8_t *sigs, const edbench_signing_item *items, size_t count, void *scratch,
                      size_t scratch_len) {
    if (scratch_len < count * sizeof(edb_signing_item)) {
        return EDBENCH_UNSUPPORTED;
    }
    edb_signing_item *converted = scratch;
    for (size_t i = 0; i < count; i++) {
        if (memcmp(items[i].secret_key, items[0].secret_key, 64) != 0) {
            return EDBENCH_UNSUPPORTED;
        }
        converted[i] = (edb_signing_item){signing_key(items[i].secret_key), items[i].message,
                                          items[i].message_len};
    }
    return edb_signing_key_sign_many(sigs, converted, count);
}

int edbench_verify(const uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t pk[32]) {
    static kept_key kept;
    static _Alignas(64) uint8_t prepared[1 << 15];
    static int status;
    if (is_new(&kept, pk)) {
        status = edb_prepare(prepared, sizeof prepared, pk, EDB_TABLE_LARGE, EDB_RULES_DEFAULT);
    }
    return status != 0 ? status : edb_verify_prepared(sig, m, mlen, prepared, NULL);
}
