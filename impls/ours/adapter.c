/* Connects edb25519 to edbench. It is no part of the library. */
#include "edb25519_blinding.h"
#include "edbench_adapter.h"
#include "src/config.h"

#ifndef ADAPTER_RULES
#define ADAPTER_RULES EDB_RULES_DEFAULT
#define ADAPTER_DEFAULT_RULES
#endif
#ifndef ADAPTER_TABLE
#define ADAPTER_TABLE EDB_TABLE_LARGE
#endif

const char *edbench_backend(void) {
    return edb_backend_name();
}

#if EDB_BLINDING

static EDBENCH_PER_THREAD edb_blinding blinding;

int edbench_init(void) {
    /* Fixed, so that runs repeat. A real program must pass fresh, secret bytes. */
    static const uint8_t randomness[32] = {1};
    return edb_blinding_init(&blinding, randomness);
}

int edbench_keygen(uint8_t pk[32], uint8_t sk[64], const uint8_t seed[32]) {
    return edb_blinded_seed_keypair(pk, sk, seed, &blinding);
}

int edbench_sign(uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t sk[64]) {
    return edb_blinded_sign(sig, m, mlen, sk, &blinding);
}

#else

int edbench_keygen(uint8_t pk[32], uint8_t sk[64], const uint8_t seed[32]) {
    return edb_seed_keypair(pk, sk, seed);
}

int edbench_sign(uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t sk[64]) {
    return edb_sign(sig, m, mlen, sk);
}

int edbench_keygen_many(uint8_t *pks, uint8_t *sks, const uint8_t *seeds, size_t count) {
    return edb_seed_keypair_many(pks, sks, seeds, count);
}

int edbench_sign_many(uint8_t *sigs, const edbench_signing_item *items, size_t count, void *scratch,
                      size_t scratch_len) {
    if (scratch_len < count * sizeof(edb_secret_key_item)) {
        return EDBENCH_UNSUPPORTED;
    }
    edb_secret_key_item *converted = scratch;
    for (size_t i = 0; i < count; i++) {
        converted[i] =
            (edb_secret_key_item){items[i].secret_key, items[i].message, items[i].message_len};
    }
    return edb_sign_many(sigs, converted, count);
}

#endif

int edbench_verify(const uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t pk[32]) {
#ifdef ADAPTER_DEFAULT_RULES
    return edb_verify(sig, m, mlen, pk); /* what most users call, and less to link */
#else
    return edb_verify_with(sig, m, mlen, pk, NULL, ADAPTER_RULES);
#endif
}

/* Returns 0 for Ed25519ctx with an empty context, which the library refuses. */
static int convert_domain(edb_domain *converted, const edbench_domain *domain) {
    *converted = (edb_domain){domain->prehash ? EDB_FORM_PH : EDB_FORM_CTX, domain->context,
                              domain->context_len};
    return domain->prehash || domain->context_len > 0;
}

int edbench_sign_context(uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t sk[64],
                         const edbench_domain *domain) {
    edb_domain converted;
    if (!convert_domain(&converted, domain)) {
        return EDBENCH_UNSUPPORTED;
    }
    edb_signing_key key;
    edb_signing_key_init(&key, sk);
    const int status = edb_signing_key_sign_with(sig, m, mlen, &key, &converted);
    edb_signing_key_wipe(&key);
    return status;
}

int edbench_verify_context(const uint8_t sig[64], const uint8_t *m, size_t mlen,
                           const uint8_t pk[32], const edbench_domain *domain) {
    edb_domain converted;
    if (!convert_domain(&converted, domain)) {
        return EDBENCH_UNSUPPORTED;
    }
    return edb_verify_with(sig, m, mlen, pk, &converted, ADAPTER_RULES);
}

int edbench_prepare(void *prepared, size_t room, const uint8_t pk[32]) {
    if (room < edb_prepared_bytes(ADAPTER_TABLE)) {
        return EDBENCH_UNSUPPORTED;
    }
    return edb_prepare(prepared, room, pk, ADAPTER_TABLE, ADAPTER_RULES);
}

int edbench_verify_prepared(const uint8_t sig[64], const uint8_t *m, size_t mlen,
                            const void *prepared) {
    return edb_verify_prepared(sig, m, mlen, prepared, NULL);
}

int edbench_x25519_public(uint8_t public_key[32], const uint8_t secret[32]) {
    return edb_x25519_public(public_key, secret);
}

int edbench_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32]) {
    return edb_x25519(shared, secret, peer);
}

static edb_item *convert_items(const edbench_item *items, size_t count, void *scratch) {
    edb_item *converted = scratch;
    for (size_t i = 0; i < count; i++) {
        converted[i] = (edb_item){items[i].signature, items[i].public_key, items[i].message,
                                  items[i].message_len};
    }
    return converted;
}

int edbench_verify_many(const edbench_item *items, size_t count, uint8_t *valid, void *scratch,
                        size_t scratch_len) {
    if (scratch_len < count * sizeof(edb_item)) {
        return EDBENCH_UNSUPPORTED;
    }
    return edb_verify_many(convert_items(items, count, scratch), count, valid, ADAPTER_RULES);
}

#ifndef ADAPTER_BATCH_ALGORITHM
#define ADAPTER_BATCH_ALGORITHM EDB_BATCH_AUTOMATIC
#endif

int edbench_verify_batch(const edbench_item *items, size_t count, uint8_t *valid,
                         const uint8_t entropy[32], void *scratch, size_t scratch_len) {
    const size_t item_bytes = count * sizeof(edb_item);
    if (scratch_len < item_bytes + edb_batch_scratch_bytes(count)) {
        return EDBENCH_UNSUPPORTED;
    }
    edb_item *converted = convert_items(items, count, scratch);
    return edb_verify_batch_with(converted, count, valid, entropy, converted + count,
                                 scratch_len - item_bytes, ADAPTER_RULES, ADAPTER_BATCH_ALGORITHM);
}
