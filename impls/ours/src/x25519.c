/* Key agreement: RFC 7748, sections 5 and 6.1. */
#include "backend.h"
#include "edb25519.h"
#include "scalar.h"
#include "util/word.h"
#include "wipe.h"

EDB_NEVER_INLINED(void, x25519_wipe_stack, (void)) {
    WIPE_ALIGNED uint8_t frames[EDB_X25519_WIPE_BYTES];
    wipe_traces(frames, sizeof frames);
}

static void x25519_clamp(uint8_t scalar[32], const uint8_t secret[32]) {
    bind_memory_functions();
    memcpy(scalar, secret, EDB_X25519_BYTES);
    scalar[0] &= 0xf8;
    scalar[31] = (uint8_t)((scalar[31] & 0x7f) | 0x40);
}

EDB_NEVER_INLINED(void, x25519_derive, (uint8_t pk[32], const uint8_t secret[32])) {
    uint8_t scalar[64] = {0};
    x25519_clamp(scalar, secret);
    edb_scalar_reduce(scalar, scalar); /* the base point has order L; a peer's point need not */
    EDB_LANE_OPERATION(montgomery_base_multiple)(pk, scalar);
    wipe(scalar, sizeof scalar);
}

EDB_NEVER_INLINED(void, x25519_agree,
                  (uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32])) {
    uint8_t scalar[32];
    x25519_clamp(scalar, secret);
    EDB_LANE_OPERATION(montgomery_multiple)(shared, scalar, peer);
    wipe(scalar, sizeof scalar);
}

/* Reads every byte and does not branch, so that it reveals only whether all are 0. */
EDB_NEVER_INLINED(int, x25519_status, (const uint8_t shared[32])) {
    edb_word any = 0;
    for (size_t i = 0; i < EDB_X25519_BYTES; i++) {
        any |= shared[i];
    }
    return EDB_INVALID * (int)(mask_if_negative(value_barrier(any) - 1) & 1);
}

int edb_x25519_public(uint8_t pk[32], const uint8_t secret[32]) {
    if (pk == NULL || secret == NULL) {
        return EDB_BAD_ARGUMENT;
    }
    x25519_derive(pk, secret);
    x25519_wipe_stack();
    return EDB_OK;
}

int edb_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32]) {
    if (shared == NULL || secret == NULL || peer == NULL) {
        return EDB_BAD_ARGUMENT;
    }
    x25519_agree(shared, secret, peer);
    const int status = x25519_status(shared);
    x25519_wipe_stack();
    return status;
}
