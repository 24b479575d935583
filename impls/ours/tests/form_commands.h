/* The commands of api_server.c for forms, rules, pieces and prepared keys. */
#ifndef EDB_TESTS_FORM_COMMANDS_H
#define EDB_TESTS_FORM_COMMANDS_H

#include "../src/sha512.h"
#include "edb25519.h"
#include "line_server.h"
#include "secrecy.h"

/* seed, form, context, message, piece... -> status and signature of the whole message, then those
 * of Ed25519ph in pieces. A signature that was not written stays zero. */
COMMAND(sign_form) {
    const edb_domain domain = {(edb_form)*exactly(1, in[1]), in[2].bytes, in[2].length};
    uint8_t sig[2][64] = {{0}};
    edb_signing_key key;
    SECRET(in[0].bytes, 32);
    edb_signing_key_init(&key, in[0].bytes);
    const int whole = edb_signing_key_sign_with(sig[0], in[3].bytes, in[3].length, &key, &domain);

    uint8_t *memory = allocate(1 + sizeof(edb_ph_signer));
    edb_ph_signer *signer = (edb_ph_signer *)(memory + 1);
    edb_ph_signer_init(signer);
    for (size_t i = 4; i < count; i++) {
        edb_ph_signer_update(signer, in[i].bytes, in[i].length);
    }
    const int pieces = edb_ph_signer_final(sig[1], signer, &key, in[2].bytes, in[2].length);
    free(memory);
    PUBLIC(sig, sizeof sig);
    reply_byte(whole);
    reply(sig[0], 64);
    reply_byte(pieces);
    reply(sig[1], 64);
}

/* signature, public key, (form, rules), context, message, piece... -> status of the whole message,
 * status in pieces */
COMMAND(verify_form) {
    const uint8_t *choice = exactly(2, in[2]);
    const edb_domain domain = {(edb_form)choice[0], in[3].bytes, in[3].length};
    const edb_rules rules = (edb_rules)choice[1];
    reply_byte(
        edb_verify_with(in[0].bytes, in[4].bytes, in[4].length, in[1].bytes, &domain, rules));

    uint8_t *memory = allocate(1 + sizeof(edb_verifier));
    edb_verifier *verifier = (edb_verifier *)(memory + 1);
    edb_verifier_init(verifier, in[0].bytes, in[1].bytes, &domain, rules);
    for (size_t i = 5; i < count; i++) {
        edb_verifier_update(verifier, in[i].bytes, in[i].length);
    }
    reply_byte(edb_verifier_final(verifier));
    free(memory);
}

/* seed, context, digest -> status, signature */
COMMAND(sign_digest) {
    uint8_t sig[64] = {0};
    edb_signing_key key;
    edb_signing_key_init(&key, in[0].bytes);
    reply_byte(edb_signing_key_sign_digest(sig, in[2].length ? in[2].bytes : NULL, &key,
                                           in[1].bytes, in[1].length));
    reply(sig, sizeof sig);
}

/* signature, public key, rules, context, digest -> status. An empty digest stands for NULL. */
COMMAND(verify_digest) {
    reply_byte(edb_verify_digest(in[0].bytes, in[4].length ? in[4].bytes : NULL, in[1].bytes,
                                 in[3].bytes, in[3].length, (edb_rules)*exactly(1, in[2])));
}

/* public key, or nothing for NULL -> status */
COMMAND(check_public_key) {
    reply_byte(edb_check_public_key(in[0].length ? exactly(32, in[0]) : NULL));
}

/* public key, (form, rules, table size, offset, shortfall), context, then signatures and messages
 * in turn -> status of edb_prepare, whether it wrote, then each status with a moved copy */
COMMAND(prepared) {
    const uint8_t *choice = exactly(5, in[1]);
    const edb_domain domain = {(edb_form)choice[0], in[2].bytes, in[2].length};
    const edb_table_size size = (edb_table_size)choice[2];
    const size_t length = edb_prepared_bytes(size) - choice[4];
    uint8_t *memory = allocate(choice[3] + length);
    uint8_t *moved = allocate(1 + length);
    require(memory != NULL && moved != NULL, "some room");
    reply_byte(edb_prepare(memory + choice[3], length, in[0].bytes, size, (edb_rules)choice[1]));
    reply_byte(memcmp(memory + choice[3], moved + 1, length) != 0);
    memcpy(moved + 1, memory + choice[3], length);
    free(memory);
    for (size_t i = 3; i + 1 < count; i += 2) {
        reply_byte(edb_verify_prepared(in[i].bytes, in[i + 1].bytes, in[i + 1].length, moved + 1,
                                       &domain));
    }
    free(moved);
}

/* public key, table size -> the bytes of a prepared key */
COMMAND(prepared_bytes) {
    static uint8_t table[EDB_PREPARED_LARGE_BYTES];
    const edb_table_size size = (edb_table_size)*exactly(1, in[1]);
    require(edb_prepare(table, sizeof table, in[0].bytes, size, EDB_RULES_DEFAULT) == EDB_OK,
            "a key");
    reply(table, edb_prepared_bytes(size));
}

/* those bytes, signature, message -> status */
COMMAND(verify_prepared) {
    reply_byte(edb_verify_prepared(in[1].bytes, in[2].bytes, in[2].length, in[0].bytes, NULL));
}

/* status -> its text */
COMMAND(error_text) {
    const char *text = edb_error_text(-(int)*exactly(1, in[0]));
    reply(text, strlen(text));
}

/* length as a native uint64_t, tail, padded tail -> the digest of the tail if that many bytes had
 * left the state as it starts, then the native state after the padded tail alone */
COMMAND(sha512_after) {
    edb_sha512_ctx hash;
    uint8_t digest[64];
    edb_sha512_init(&hash);
    memcpy(&hash.length, exactly(8, in[0]), 8);
    edb_sha512_update(&hash, in[1].bytes, in[1].length);
    edb_sha512_final(&hash, digest);
    reply(digest, sizeof digest);
    edb_sha512_init(&hash);
    edb_sha512_blocks(hash.state, in[2].bytes, in[2].length / EDB_SHA512_BLOCK_BYTES);
    reply(hash.state, sizeof hash.state);
}

static void misuse_signer(const edb_signing_key *key, uint8_t sig[64]) {
    const edb_signing_key wiped = {{0}};
    edb_ph_signer signer;
    reply_byte(edb_ph_signer_init(NULL));
    reply_byte(edb_ph_signer_update(NULL, sig, 1));
    reply_byte(edb_ph_signer_final(sig, NULL, key, NULL, 0));
    edb_ph_signer_init(&signer);
    reply_byte(edb_ph_signer_update(&signer, NULL, 1));
    reply_byte(edb_ph_signer_final(sig, &signer, key, NULL, 0));
    edb_ph_signer_init(&signer);
    reply_byte(edb_ph_signer_final(NULL, &signer, key, NULL, 0));
    reply_byte(edb_ph_signer_final(sig, &signer, NULL, NULL, 0));
    reply_byte(edb_ph_signer_final(sig, &signer, &wiped, NULL, 0));
    reply_byte(edb_ph_signer_final(sig, &signer, key, NULL, 1));
    require(edb_ph_signer_final(sig, &signer, key, NULL, 0) == EDB_OK, "an open signer");
    reply_byte(edb_ph_signer_update(&signer, sig, 1));
    reply_byte(edb_ph_signer_final(sig, &signer, key, NULL, 0));
    reply_byte(edb_signing_key_sign_with(sig, NULL, 0, &wiped, NULL));
}

/* `sig` is valid for the empty message, so a state that stayed open would give EDB_OK. */
static void misuse_verifier(const uint8_t sig[64], const uint8_t pk[32]) {
    edb_verifier verifier;
    reply_byte(edb_verifier_init(NULL, sig, pk, NULL, EDB_RULES_DEFAULT));
    reply_byte(edb_verifier_init(&verifier, sig, NULL, NULL, EDB_RULES_DEFAULT));
    reply_byte(edb_verifier_update(NULL, sig, 1));
    reply_byte(edb_verifier_final(NULL));
    edb_verifier_init(&verifier, sig, pk, NULL, EDB_RULES_DEFAULT);
    reply_byte(edb_verifier_init(&verifier, NULL, pk, NULL, EDB_RULES_DEFAULT));
    reply_byte(edb_verifier_final(&verifier));
    edb_verifier_init(&verifier, sig, pk, NULL, EDB_RULES_DEFAULT);
    reply_byte(edb_verifier_update(&verifier, NULL, 1));
    reply_byte(edb_verifier_final(&verifier));
    edb_verifier_init(&verifier, sig, pk, NULL, EDB_RULES_DEFAULT);
    require(edb_verifier_final(&verifier) == EDB_OK, "a valid signature");
    reply_byte(edb_verifier_update(&verifier, sig, 1));
    reply_byte(edb_verifier_final(&verifier));
}

/* seed -> the status of each misuse */
COMMAND(misuse_forms) {
    uint8_t pk[32];
    uint8_t sig[64];
    uint8_t table[EDB_PREPARED_SMALL_BYTES];
    edb_signing_key key;
    edb_signing_key_init(&key, in[0].bytes);
    edb_signing_key_public(pk, &key);
    misuse_signer(&key, sig);
    edb_signing_key_sign_with(sig, NULL, 0, &key, NULL);
    misuse_verifier(sig, pk);

    const edb_domain endless = {EDB_FORM_CTX, pk, SIZE_MAX};
    reply_byte(edb_signing_key_sign_with(sig, NULL, 0, &key, &endless));
    reply_byte(edb_signing_key_sign_with(NULL, NULL, 0, &key, NULL));
    reply_byte(edb_signing_key_sign_with(sig, NULL, 1, &key, NULL));
    reply_byte(edb_signing_key_sign_with(sig, NULL, 0, NULL, NULL));
    reply_byte(edb_verify_with(NULL, NULL, 0, pk, NULL, EDB_RULES_DEFAULT));
    reply_byte(edb_verify_with(sig, NULL, 1, pk, NULL, EDB_RULES_DEFAULT));
    reply_byte(edb_verify_with(sig, NULL, 0, NULL, NULL, EDB_RULES_DEFAULT));
    reply_byte(edb_prepare(NULL, sizeof table, pk, EDB_TABLE_SMALL, EDB_RULES_DEFAULT));
    reply_byte(edb_prepare(table, sizeof table, NULL, EDB_TABLE_SMALL, EDB_RULES_DEFAULT));
    edb_prepare(table, sizeof table, pk, EDB_TABLE_SMALL, EDB_RULES_DEFAULT);
    require(edb_verify_prepared(sig, NULL, 0, table, NULL) == EDB_OK, "a valid signature");
    reply_byte(edb_verify_prepared(NULL, NULL, 0, table, NULL));
    reply_byte(edb_verify_prepared(sig, NULL, 1, table, NULL));
    reply_byte(edb_verify_prepared(sig, NULL, 0, NULL, NULL));
}

#define FORM_ENTRIES                                                                               \
    ENTRY(sign_form), ENTRY(verify_form), ENTRY(prepared), ENTRY(error_text), ENTRY(sha512_after), \
        ENTRY(misuse_forms), ENTRY(prepared_bytes), ENTRY(verify_prepared), ENTRY(sign_digest),    \
        ENTRY(verify_digest), ENTRY(check_public_key)

#endif
