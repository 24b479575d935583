/* The two hashes of a signature: the nonce, and the challenge that binds it to key and message. */
#ifndef EDB_CHALLENGE_H
#define EDB_CHALLENGE_H

#include <stddef.h>
#include <stdint.h>

#include "domain.h"
#include "scalar.h"
#include "sha512.h"
#include "util/compiler.h"

/* out = SHA-512(dom2, first, second, m) mod L. `dom2` is NULL for plain Ed25519, and `second`, of
 * 32 bytes, is NULL for a nonce. Any prehashing is already done. The digest stays on the stack. */
void edb_hash_to_scalar(uint8_t out[32], const edb_dom2 *dom2, const uint8_t first[32],
                        const uint8_t *second, const uint8_t *m, size_t mlen);

/* The digest of one piece. */
EDB_ALWAYS_INLINE void hash_whole(uint8_t digest[64], const uint8_t *bytes, size_t length) {
#ifdef EDB_EXTERNAL_SHA512
    edb_external_sha512(digest, &(edb_piece){bytes, length}, 1);
#else
    edb_sha512_ctx hash;
    edb_sha512_init(&hash);
    edb_sha512_update(&hash, bytes, length);
    edb_sha512_final(&hash, digest);
#endif
}

/* edb_hash_to_scalar in two parts, for the caller to add the message between them. */
static inline void challenge_start(edb_sha512_ctx *hash, const edb_dom2 *dom2,
                                   const uint8_t first[32], const uint8_t *second) {
    edb_sha512_init(hash);
    if (dom2 != NULL) {
        edb_sha512_update(hash, dom2->bytes, dom2->length);
    }
    edb_sha512_update(hash, first, 32);
    if (second != NULL) {
        edb_sha512_update(hash, second, 32);
    }
}

static inline void challenge_finish(uint8_t out[32], edb_sha512_ctx *hash) {
    uint8_t digest[EDB_SHA512_BYTES];
    edb_sha512_final(hash, digest);
    edb_scalar_reduce(out, digest);
}

#endif
