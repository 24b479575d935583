/* Serves the public calls and SHA-512 to the tests. */
#include "../src/backend.h"
#include "../src/sha512.h"
#include "bulk_commands.h"
#include "edb25519.h"
#include "form_commands.h"
#include "line_server.h"
#include "secrecy.h"

COMMAND(backend) {
    (void)in;
    reply(edb_backend_name(), strlen(edb_backend_name()));
}

/* piece... -> digest */
COMMAND(sha512) {
    edb_sha512_ctx hash;
    uint8_t digest[64];
    edb_sha512_init(&hash);
    for (size_t i = 0; i < count; i++) {
        edb_sha512_update(&hash, in[i].bytes, in[i].length);
    }
    edb_sha512_final(&hash, digest);
    reply(digest, sizeof digest);
}

/* seed, message -> pk, sk, signature, then pk and signature again from a signing key */
COMMAND(sign) {
    uint8_t pk[2][32];
    uint8_t sk[64];
    uint8_t sig[2][64];
    edb_signing_key key;
    SECRET(in[0].bytes, 32);
    require(edb_seed_keypair(pk[0], sk, in[0].bytes) == EDB_OK &&
                edb_sign(sig[0], in[1].bytes, in[1].length, sk) == EDB_OK &&
                edb_signing_key_init(&key, in[0].bytes) == EDB_OK &&
                edb_signing_key_public(pk[1], &key) == EDB_OK &&
                edb_signing_key_sign(sig[1], in[1].bytes, in[1].length, &key) == EDB_OK,
            "success");
    PUBLIC(pk, sizeof pk);
    PUBLIC(sk, sizeof sk);
    PUBLIC(sig, sizeof sig);
    reply(pk[0], 32);
    reply(sk, 64);
    reply(sig[0], 64);
    reply(pk[1], 32);
    reply(sig[1], 64);
}

/* secret, peer -> public key, shared secret, status. Each is also computed over its inputs. */
COMMAND(x25519) {
    uint8_t out[5][32];
    SECRET(exactly(32, in[0]), 32);
    memcpy(out[2], in[0].bytes, 32);
    memcpy(out[3], in[0].bytes, 32);
    memcpy(out[4], exactly(32, in[1]), 32);
    int statuses[] = {
        edb_x25519_public(out[0], in[0].bytes),  edb_x25519(out[1], in[0].bytes, in[1].bytes),
        edb_x25519_public(out[2], out[2]),       edb_x25519(out[3], out[3], in[1].bytes),
        edb_x25519(out[4], in[0].bytes, out[4]),
    };
    PUBLIC(out, sizeof out);
    PUBLIC(statuses, sizeof statuses);
    require(statuses[0] == EDB_OK && statuses[2] == EDB_OK, "success");
    require(memcmp(out[0], out[2], 32) == 0 && memcmp(out[1], out[3], 32) == 0 &&
                memcmp(out[1], out[4], 32) == 0,
            "the same results in place");
    reply(out[0], 32);
    reply(out[1], 32);
    reply_byte(statuses[1]);
}

/* secret, peer -> shared secret */
COMMAND(x25519_shared) {
    uint8_t shared[32];
    require(edb_x25519(shared, in[0].bytes, in[1].bytes) == EDB_OK, "success");
    reply(shared, sizeof shared);
}

/* buffer, offsets of (pk, sk, seed) in it -> buffer */
COMMAND(keypair_within) {
    uint8_t *base = in[0].bytes;
    const uint8_t *at = exactly(3, in[1]);
    require(edb_seed_keypair(base + at[0], base + at[1], base + at[2]) == EDB_OK, "success");
    reply(base, in[0].length);
}

/* buffer, (offset of sig, offset of message, its length, offset of sk) -> buffer */
COMMAND(sign_within) {
    uint8_t *base = in[0].bytes;
    const uint8_t *at = exactly(4, in[1]);
    require(edb_sign(base + at[0], base + at[1], at[2], base + at[3]) == EDB_OK, "success");
    reply(base, in[0].length);
}

/* signature, public key, message -> status */
COMMAND(verify) {
    reply_byte(edb_verify(in[0].bytes, in[2].bytes, in[2].length, in[1].bytes));
}

/* entropy, (scratch offset, scratch shortfall), then signature, public key and message for each
 * item -> status, verdicts, status when no verdicts are asked for */
COMMAND(batch) {
    const size_t size = (count - 2) / 3;
    const size_t offset = exactly(2, in[1])[0];
    const size_t length = edb_batch_scratch_bytes(size) - in[1].bytes[1];
    uint8_t *memory = allocate(offset + length);
    uint8_t *scratch = memory == NULL ? NULL : memory + offset;
    uint8_t *valid = allocate(size);
    edb_item *items = (void *)allocate(size * sizeof *items);
    for (size_t i = 0; i < size; i++) {
        const argument *item = in + 2 + 3 * i;
        items[i] = (edb_item){item[0].bytes, item[1].bytes, item[2].bytes, item[2].length};
        valid[i] = 0xaa;
    }
    reply_byte(edb_verify_batch(items, size, valid, in[0].bytes, scratch, length));
    reply(valid, size);
    reply_byte(edb_verify_batch(items, size, NULL, in[0].bytes, scratch, length));
    free(items);
    free(valid);
    free(memory);
}

/* count as a native size_t -> bytes as one */
COMMAND(scratch_bytes) {
    size_t size;
    memcpy(&size, exactly(sizeof size, in[0]), sizeof size);
    size = edb_batch_scratch_bytes(size);
    reply(&size, sizeof size);
}

/* seed -> a signing key after its wipe, then the status of each misuse */
COMMAND(misuse) {
    uint8_t out[64] = {0};
    const uint8_t *seed = in[0].bytes;
    edb_signing_key key;
    edb_signing_key wiped;
    edb_signing_key_init(&key, seed);
    wiped = key;
    edb_signing_key_wipe(&wiped);
    edb_signing_key_wipe(NULL);
    reply(&wiped, sizeof wiped);

    const edb_item whole = {out, out, NULL, 0};
    const edb_item no_message = {out, out, NULL, 1};
    const size_t length = edb_batch_scratch_bytes(1);
    uint8_t *scratch = allocate(length);
    const int statuses[] = {
        edb_signing_key_init(NULL, seed),
        edb_signing_key_init(&key, NULL),
        edb_signing_key_public(NULL, &key),
        edb_signing_key_public(out, NULL),
        edb_signing_key_public(out, &wiped),
        edb_signing_key_sign(NULL, seed, 1, &key),
        edb_signing_key_sign(out, NULL, 1, &key),
        edb_signing_key_sign(out, seed, 1, NULL),
        edb_signing_key_sign(out, seed, 1, &wiped),
        edb_seed_keypair(NULL, out, seed),
        edb_seed_keypair(out, NULL, seed),
        edb_seed_keypair(out, out, NULL),
        edb_sign(NULL, seed, 1, out),
        edb_sign(out, NULL, 1, out),
        edb_sign(out, seed, 1, NULL),
        edb_x25519_public(NULL, seed),
        edb_x25519_public(out, NULL),
        edb_x25519(NULL, seed, seed),
        edb_x25519(out, NULL, seed),
        edb_x25519(out, seed, NULL),
        edb_verify(NULL, seed, 1, out),
        edb_verify(out, NULL, 1, out),
        edb_verify(out, seed, 1, NULL),
        edb_verify_batch(NULL, 1, NULL, seed, scratch, length),
        edb_verify_batch(&whole, 1, NULL, NULL, scratch, length),
        edb_verify_batch(&whole, 1, NULL, seed, NULL, length),
        edb_verify_batch(&no_message, 1, NULL, seed, scratch, length),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++) {
        reply_byte(statuses[i]);
    }
    free(scratch);
}

int main(void) {
    static const command commands[] = {
        ENTRY(backend),     ENTRY(sha512), ENTRY(sign),          ENTRY(keypair_within),
        ENTRY(sign_within), ENTRY(verify), ENTRY(batch),         ENTRY(scratch_bytes),
        ENTRY(misuse),      ENTRY(x25519), ENTRY(x25519_shared), FORM_ENTRIES,
        BULK_ENTRIES,       {NULL, NULL},
    };
    return serve(commands);
}
