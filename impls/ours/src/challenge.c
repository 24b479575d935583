#include "challenge.h"

#include "util/compiler.h"

EDB_OWN_FRAME void edb_hash_to_scalar(uint8_t out[32], const edb_dom2 *dom2,
                                      const uint8_t first[32], const uint8_t *second,
                                      const uint8_t *m, size_t mlen) {
#ifdef EDB_EXTERNAL_SHA512
    const edb_piece pieces[] = {{dom2 ? dom2->bytes : NULL, dom2 ? dom2->length : 0U},
                                {first, 32},
                                {second, second ? 32U : 0U},
                                {m, mlen}};
    uint8_t digest[EDB_SHA512_BYTES];
    edb_external_sha512(digest, pieces, sizeof pieces / sizeof *pieces);
    edb_scalar_reduce(out, digest);
#else
    edb_sha512_ctx hash;
    challenge_start(&hash, dom2, first, second);
    edb_sha512_update(&hash, m, mlen);
    challenge_finish(out, &hash);
#endif
}
