/* Key generation and signing: RFC 8032, sections 5.1.5 and 5.1.6. */
#include "backend.h"
#include "blinding.h"
#include "challenge.h"
#include "domain.h"
#include "edb25519_blinding.h"
#include "scalar.h"
#include "sha512.h"
#include "signing_key.h"
#include "wipe.h"

#if EDB_VARIABLE_TIME_MULTIPLY
#pragma GCC warning \
    "this back end of edb25519 leaks secret keys through timing on this core: see EDB_ALLOW_VARIABLE_TIME_MULTIPLY in its manual"
#endif

/* Erases the spills and temporaries of the key_ functions, which no wipe of a variable reaches. */
EDB_NEVER_INLINED(void, wipe_stack, (void)) {
    WIPE_ALIGNED uint8_t frames[EDB_SIGN_WIPE_BYTES];
    wipe_traces(frames, sizeof frames);
}

/* Here and below, `blinding` is the contents of a context, or NULL for none. */
EDB_INLINE void key_multiply(uint8_t out[32], const uint8_t scalar[32], uint8_t *blinding) {
#if EDB_BLINDING
    if (blinding != NULL) {
        EDB_OPERATION(blinded_multiple)(out, scalar, blinding);
        return;
    }
#endif
    (void)blinding;
    EDB_LANE_OPERATION(base_multiple)(out, scalar);
}

/* Sets the scalar and the prefix. */
EDB_NEVER_INLINED(void, key_expand_secret, (uint8_t key[KEY_PUBLIC], const uint8_t seed[32])) {
    uint8_t digest[EDB_SHA512_BYTES];
    bind_memory_functions();
    hash_whole(digest, seed, EDB_SEED_BYTES);
    key_from_digest(key, digest);
    wipe(digest, sizeof digest);
}

EDB_NEVER_INLINED(void, key_expand,
                  (uint8_t key[KEY_EXPANDED_BYTES], const uint8_t seed[32], uint8_t *blinding)) {
    key_expand_secret(key, seed);
    key_multiply(key + KEY_PUBLIC, key + KEY_SCALAR, blinding);
}

/* `pair` ends with the public key. The seed goes by way of its start, since it may overlap `sk`. */
EDB_NEVER_INLINED(void, key_hand_over,
                  (uint8_t pair[64], const uint8_t seed[32], uint8_t sk[64], uint8_t pk[32])) {
    copy_bytes(pair, seed, EDB_SEED_BYTES);
    copy_bytes(sk, pair, EDB_SECRET_KEY_BYTES);
    copy_bytes(pk, pair + EDB_SEED_BYTES, EDB_PUBLIC_KEY_BYTES);
}

/* `dom2` is NULL for plain Ed25519. */
EDB_NEVER_INLINED(void, key_sign,
                  (uint8_t sig[64], const edb_dom2 *dom2, const uint8_t *m, size_t mlen,
                   const uint8_t key[KEY_PUBLIC], const uint8_t pk[32], uint8_t *blinding)) {
    uint8_t nonce[32];
    uint8_t signature[EDB_SIGNATURE_BYTES]; /* built aside, since `sig` may overlap the inputs */
    uint8_t *const challenge = signature + 32;
    edb_hash_to_scalar(nonce, dom2, key + KEY_PREFIX, NULL, m, mlen);
    key_multiply(signature, nonce, blinding);
    edb_hash_to_scalar(challenge, dom2, signature, pk, m, mlen);
    edb_scalar_multiply_add(signature + 32, challenge, key + KEY_SCALAR, nonce);
    copy_bytes(sig, signature, sizeof signature);
    wipe(nonce, sizeof nonce); /* the challenge's digest has overwritten the nonce's */
}

EDB_INLINE int call_signing_key_init(edb_signing_key *key, const uint8_t seed[32],
                                     uint8_t *blinding) {
    if (key == NULL || seed == NULL) {
        return EDB_BAD_ARGUMENT;
    }
    key_expand(key->opaque, seed, blinding);
    wipe_stack();
    key_mark_ready(key);
    return EDB_OK;
}

int edb_signing_key_public(uint8_t pk[32], const edb_signing_key *key) {
    if (pk == NULL || key == NULL || key->opaque[KEY_READY] != 1) {
        return EDB_BAD_ARGUMENT;
    }
    copy_bytes(pk, key->opaque + KEY_PUBLIC, EDB_PUBLIC_KEY_BYTES);
    return EDB_OK;
}

EDB_INLINE int call_signing_key_sign(uint8_t sig[64], const edb_dom2 *dom2, const uint8_t *m,
                                     size_t mlen, const edb_signing_key *key, uint8_t *blinding) {
    if (sig == NULL || (m == NULL && mlen > 0) || key == NULL || key->opaque[KEY_READY] != 1) {
        return EDB_BAD_ARGUMENT;
    }
    key_sign(sig, dom2, m, mlen, key->opaque, key->opaque + KEY_PUBLIC, blinding);
    wipe_stack();
    return EDB_OK;
}

void edb_signing_key_wipe(edb_signing_key *key) {
    if (key != NULL) {
        wipe(key, sizeof *key);
    }
}

EDB_INLINE int call_seed_keypair(uint8_t pk[32], uint8_t sk[64], const uint8_t seed[32],
                                 uint8_t *blinding) {
    if (pk == NULL || sk == NULL || seed == NULL) {
        return EDB_BAD_ARGUMENT;
    }
    uint8_t key[KEY_EXPANDED_BYTES];
    key_expand(key, seed, blinding);
    key_hand_over(key + KEY_PUBLIC - EDB_SEED_BYTES, seed, sk, pk);
    wipe_stack();
    wipe(key, sizeof key);
    return EDB_OK;
}

EDB_INLINE int call_sign(uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t sk[64],
                         uint8_t *blinding) {
    if (sig == NULL || (m == NULL && mlen > 0) || sk == NULL) {
        return EDB_BAD_ARGUMENT;
    }
    uint8_t key[KEY_PUBLIC];
    key_expand_secret(key, sk);
    key_sign(sig, NULL, m, mlen, key, sk + EDB_SEED_BYTES, blinding);
    wipe_stack();
    wipe(key, sizeof key);
    return EDB_OK;
}

int edb_signing_key_init(edb_signing_key *key, const uint8_t seed[32]) {
    return call_signing_key_init(key, seed, NULL);
}

int edb_signing_key_sign(uint8_t sig[64], const uint8_t *m, size_t mlen,
                         const edb_signing_key *key) {
    return call_signing_key_sign(sig, NULL, m, mlen, key, NULL);
}

int edb_dom2_sign(uint8_t sig[64], const edb_dom2 *dom2, const uint8_t *m, size_t mlen,
                  const edb_signing_key *key) {
    return call_signing_key_sign(sig, dom2, m, mlen, key, NULL);
}

int edb_seed_keypair(uint8_t pk[32], uint8_t sk[64], const uint8_t seed[32]) {
    return call_seed_keypair(pk, sk, seed, NULL);
}

int edb_sign(uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t sk[64]) {
    return call_sign(sig, m, mlen, sk, NULL);
}

#if EDB_BLINDING

_Static_assert(BLINDING_READY < EDB_BLINDING_BYTES, "the contents must fit a context");

EDB_NEVER_INLINED(void, key_start_blinding, (uint8_t * blinding, const uint8_t randomness[32])) {
    bind_memory_functions();
    copy_bytes(blinding + BLINDING_SEED, randomness, 32);
    memset(blinding + BLINDING_OFFSET, 0, EDB_BLINDING_BYTES - BLINDING_OFFSET);
#if EDB_BLINDING == EDB_BLINDING_OFFSET
    EDB_OPERATION(draw_offset)(blinding);
#endif
    blinding[BLINDING_READY] = 1;
}

static bool blinding_is_ready(const edb_blinding *blinding) {
    return blinding != NULL && blinding->opaque[BLINDING_READY] == 1;
}

int edb_blinding_init(edb_blinding *blinding, const uint8_t randomness[32]) {
    if (blinding == NULL || randomness == NULL) {
        return EDB_BAD_ARGUMENT;
    }
    key_start_blinding(blinding->opaque, randomness);
    wipe_stack();
    return EDB_OK;
}

void edb_blinding_wipe(edb_blinding *blinding) {
    if (blinding != NULL) {
        wipe(blinding, sizeof *blinding);
    }
}

int edb_blinded_signing_key_init(edb_signing_key *key, const uint8_t seed[32],
                                 edb_blinding *blinding) {
    return blinding_is_ready(blinding) ? call_signing_key_init(key, seed, blinding->opaque)
                                       : EDB_BAD_ARGUMENT;
}

int edb_blinded_signing_key_sign(uint8_t sig[64], const uint8_t *m, size_t mlen,
                                 const edb_signing_key *key, edb_blinding *blinding) {
    return blinding_is_ready(blinding)
               ? call_signing_key_sign(sig, NULL, m, mlen, key, blinding->opaque)
               : EDB_BAD_ARGUMENT;
}

int edb_blinded_seed_keypair(uint8_t pk[32], uint8_t sk[64], const uint8_t seed[32],
                             edb_blinding *blinding) {
    return blinding_is_ready(blinding) ? call_seed_keypair(pk, sk, seed, blinding->opaque)
                                       : EDB_BAD_ARGUMENT;
}

int edb_blinded_sign(uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t sk[64],
                     edb_blinding *blinding) {
    return blinding_is_ready(blinding) ? call_sign(sig, m, mlen, sk, blinding->opaque)
                                       : EDB_BAD_ARGUMENT;
}

#endif
