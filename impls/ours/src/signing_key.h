/* The contents of an edb_signing_key. */
#ifndef EDB_SIGNING_KEY_H
#define EDB_SIGNING_KEY_H

#include "edb25519.h"
#include "scalar.h"
#include "util/bytes.h"

/* Offsets in an expanded key, which is the start of an edb_signing_key. */
enum {
    KEY_SCALAR = 0,
    KEY_PREFIX = 32,
    KEY_PUBLIC = 64,
    KEY_EXPANDED_BYTES = 96,
    KEY_READY = KEY_EXPANDED_BYTES, /* in a signing key, 1 until it is wiped */
};

_Static_assert(KEY_READY < EDB_SIGNING_KEY_BYTES, "an expanded key must fit a signing key");

/* Sets the scalar and the prefix from the seed's digest, which it changes. */
EDB_ALWAYS_INLINE void key_from_digest(uint8_t key[KEY_PUBLIC], uint8_t digest[64]) {
    copy_bytes(key + KEY_PREFIX, digest + 32, 32);

    digest[0] &= 0xf8;
    digest[31] = (uint8_t)((digest[31] & 0x7f) | 0x40);
    memset(digest + 32, 0, 32);
    edb_scalar_reduce(key + KEY_SCALAR, digest);
}

/* Makes a signing key of an expanded one. */
EDB_ALWAYS_INLINE void key_mark_ready(edb_signing_key *key) {
    memset(key->opaque + KEY_EXPANDED_BYTES, 0, sizeof key->opaque - KEY_EXPANDED_BYTES);
    key->opaque[KEY_READY] = 1;
}

#endif
