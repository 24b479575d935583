/* Signing and verification of a whole message in any of the three forms, or of its digest. */
#include "backend.h"
#include "challenge.h"
#include "domain.h"
#include "sha512.h"

int edb_signing_key_sign_with(uint8_t sig[64], const uint8_t *m, size_t mlen,
                              const edb_signing_key *key, const edb_domain *domain) {
    edb_dom2 dom2;
    uint8_t digest[EDB_SHA512_BYTES];
    if ((m == NULL && mlen > 0) || !edb_dom2_init(&dom2, domain)) {
        return EDB_BAD_ARGUMENT;
    }
    edb_dom2_prehash(&dom2, digest, &m, &mlen);
    return edb_dom2_sign(sig, &dom2, m, mlen, key);
}

int edb_signing_key_sign_digest(uint8_t sig[64], const uint8_t digest[64],
                                const edb_signing_key *key, const uint8_t *context,
                                size_t context_len) {
    const edb_domain domain = {EDB_FORM_PH, context, context_len};
    edb_dom2 dom2;
    return edb_dom2_init(&dom2, &domain) ? edb_dom2_sign(sig, &dom2, digest, EDB_DIGEST_BYTES, key)
                                         : EDB_BAD_ARGUMENT;
}

int edb_verify_digest(const uint8_t sig[64], const uint8_t digest[64], const uint8_t pk[32],
                      const uint8_t *context, size_t context_len, edb_rules rules) {
    const edb_domain domain = {EDB_FORM_PH, context, context_len};
    edb_claim claim = {.signature = sig, .public_key = pk};
    edb_dom2 dom2;
    if (sig == NULL || digest == NULL || pk == NULL || !edb_dom2_init(&dom2, &domain) ||
        !edb_rules_to_flags(&claim.rules, rules)) {
        return EDB_BAD_ARGUMENT;
    }
    edb_hash_to_scalar(claim.challenge, &dom2, sig, pk, digest, EDB_DIGEST_BYTES);
    return EDB_PUBLIC_LANE_OPERATION(claim_holds_vartime)(&claim) ? EDB_OK : EDB_INVALID;
}

int edb_verify_with(const uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t pk[32],
                    const edb_domain *domain, edb_rules rules) {
    edb_claim claim = {.signature = sig, .public_key = pk};
    edb_dom2 dom2;
    uint8_t digest[EDB_SHA512_BYTES];
    if (sig == NULL || (m == NULL && mlen > 0) || pk == NULL || !edb_dom2_init(&dom2, domain) ||
        !edb_rules_to_flags(&claim.rules, rules)) {
        return EDB_BAD_ARGUMENT;
    }
    edb_dom2_prehash(&dom2, digest, &m, &mlen);
    edb_hash_to_scalar(claim.challenge, &dom2, sig, pk, m, mlen);
    return EDB_PUBLIC_LANE_OPERATION(claim_holds_vartime)(&claim) ? EDB_OK : EDB_INVALID;
}
