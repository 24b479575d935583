/* The commands of api_server.c for the bulk calls. */
#ifndef EDB_TESTS_BULK_COMMANDS_H
#define EDB_TESTS_BULK_COMMANDS_H

#include "../src/bulk.h"
#include "line_server.h"
#include "secrecy.h"

static void reply_secret(void *bytes, size_t length) {
    PUBLIC(bytes, length);
    reply(bytes, length);
    free(bytes);
}

/* seeds, then a message for each -> public keys, secret keys and signatures, then the signatures
 * again from signing keys, which must be those of the single call */
COMMAND(sign_many) {
    const size_t size = count - 1;
    uint8_t *pks = allocate(32 * size);
    uint8_t *sks = allocate(64 * size);
    uint8_t *sigs[2] = {allocate(64 * size), allocate(64 * size)};
    edb_signing_key *keys = (void *)allocate(size * sizeof *keys);
    edb_signing_item *with_keys = (void *)allocate(size * sizeof *with_keys);
    edb_secret_key_item *with_bytes = (void *)allocate(size * sizeof *with_bytes);
    require(in[0].length == 32 * size, "a seed for each message");
    for (size_t i = 0; i < size; i++) {
        memset(&keys[i], 0xaa, sizeof *keys);
        with_keys[i] = (edb_signing_item){&keys[i], in[1 + i].bytes, in[1 + i].length};
        with_bytes[i] = (edb_secret_key_item){sks + 64 * i, in[1 + i].bytes, in[1 + i].length};
    }
    SECRET(in[0].bytes, in[0].length);
    require(edb_seed_keypair_many(pks, sks, in[0].bytes, size) == EDB_OK &&
                edb_sign_many(sigs[0], with_bytes, size) == EDB_OK &&
                edb_signing_key_init_many(keys, in[0].bytes, size) == EDB_OK &&
                edb_signing_key_sign_many(sigs[1], with_keys, size) == EDB_OK,
            "success");
    for (size_t i = 0; i < size; i++) {
        edb_signing_key alone;
        edb_signing_key_init(&alone, in[0].bytes + 32 * i);
        PUBLIC(&alone, sizeof alone);
        PUBLIC(&keys[i], sizeof alone);
        require(memcmp(&alone, &keys[i], sizeof alone) == 0, "the single call's key");
    }
    reply_secret(pks, 32 * size);
    reply_secret(sks, 64 * size);
    reply_secret(sigs[0], 64 * size);
    reply_secret(sigs[1], 64 * size);
    free(keys);
    free(with_keys);
    free(with_bytes);
}

/* rules, then signature, public key and message for each item -> status, verdicts, status when no
 * verdicts are asked for */
COMMAND(verify_many) {
    const size_t size = count / 3;
    const edb_rules rules = (edb_rules)*exactly(1, in[0]);
    uint8_t *valid = allocate(size);
    edb_item *items = (void *)allocate(size * sizeof *items);
    for (size_t i = 0; i < size; i++) {
        const argument *item = in + 1 + 3 * i;
        items[i] = (edb_item){item[0].bytes, item[1].bytes, item[2].bytes, item[2].length};
        valid[i] = 0xaa;
    }
    reply_byte(edb_verify_many(items, size, valid, rules));
    reply(valid, size);
    reply_byte(edb_verify_many(items, size, NULL, rules));
    free(items);
    free(valid);
}

/* scalars -> their multiples of B */
COMMAND(base_multiples) {
    uint8_t *points = allocate(in[0].length);
    for (size_t done = 0, left = in[0].length / 32; left > 0;) {
        const size_t size = left < EDB_BULK_GROUP ? left : EDB_BULK_GROUP;
        EDB_LANE_OPERATION(base_multiples)(points + 32 * done, in[0].bytes + 32 * done, size);
        done += size;
        left -= size;
    }
    reply_secret(points, in[0].length);
}

/* rules, then signature, public key and challenge for each claim -> a bit for each that holds */
COMMAND(claims) {
    edb_claim claims[EDB_BULK_CLAIMS] = {0};
    require(count / 3 <= EDB_BULK_CLAIMS, "fewer claims");
    for (size_t i = 0; i < count / 3; i++) {
        claims[i].signature = exactly(64, in[1 + 3 * i]);
        claims[i].public_key = exactly(32, in[2 + 3 * i]);
        memcpy(claims[i].challenge, exactly(32, in[3 + 3 * i]), 32);
        edb_rules_to_flags(&claims[i].rules, (edb_rules)*exactly(1, in[0]));
    }
    reply_byte((int)EDB_PUBLIC_LANE_OPERATION(claims_hold_vartime)(claims, count / 3));
}

/* -> the output after all the misuses, then the status of each. The bad item is the last. */
COMMAND(misuse_bulk) {
    enum { ITEMS = EDB_BULK_GROUP + 1 };
    static uint8_t out[ITEMS * 64];
    static const uint8_t bytes[ITEMS * 32];
    edb_signing_key key;
    edb_signing_key wiped = {{0}};
    edb_signing_item with_keys[ITEMS];
    edb_secret_key_item with_bytes[ITEMS];
    int statuses[32];
    size_t used = 0;
    (void)in;
    edb_signing_key_init(&key, bytes);
    for (size_t i = 0; i < ITEMS; i++) {
        with_keys[i] = (edb_signing_item){&key, NULL, 0};
        with_bytes[i] = (edb_secret_key_item){bytes, NULL, 0};
    }
    statuses[used++] = edb_signing_key_init_many(NULL, bytes, 1);
    statuses[used++] = edb_signing_key_init_many(&wiped, NULL, 1);
    statuses[used++] = edb_seed_keypair_many(NULL, out, bytes, ITEMS);
    statuses[used++] = edb_seed_keypair_many(out, NULL, bytes, ITEMS);
    statuses[used++] = edb_seed_keypair_many(out, out + 32, NULL, 1);
    statuses[used++] = edb_signing_key_sign_many(NULL, with_keys, ITEMS);
    statuses[used++] = edb_signing_key_sign_many(out, NULL, ITEMS);
    statuses[used++] = edb_sign_many(NULL, with_bytes, ITEMS);
    statuses[used++] = edb_sign_many(out, NULL, ITEMS);
    statuses[used++] = edb_verify_many(NULL, 1, NULL, EDB_RULES_DEFAULT);
    statuses[used++] =
        edb_verify_many(&(edb_item){bytes, bytes, NULL, 1}, 1, NULL, EDB_RULES_DEFAULT);
    const edb_signing_item bad_keys[] = {{NULL, NULL, 0}, {&wiped, NULL, 0}, {&key, NULL, 1}};
    const edb_secret_key_item bad_bytes[] = {{NULL, NULL, 0}, {bytes, NULL, 1}};
    for (size_t i = 0; i < 3; i++) {
        with_keys[ITEMS - 1] = bad_keys[i];
        statuses[used++] = edb_signing_key_sign_many(out, with_keys, ITEMS);
    }
    for (size_t i = 0; i < 2; i++) {
        with_bytes[ITEMS - 1] = bad_bytes[i];
        statuses[used++] = edb_sign_many(out, with_bytes, ITEMS);
    }
    reply(out, sizeof out);
    for (size_t i = 0; i < used; i++) {
        reply_byte(statuses[i]);
    }
}

#define BULK_ENTRIES \
    ENTRY(sign_many), ENTRY(verify_many), ENTRY(base_multiples), ENTRY(claims), ENTRY(misuse_bulk)

#endif
