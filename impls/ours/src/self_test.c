/* Known answers, through the public calls. Every input is a piece of the bytes 0, 1, 2 and so on,
 * and the answers come from the tests' model in Python's integers. */
#include <stdbool.h>
#include <string.h>

#include "config.h"
#include "edb25519_blinding.h"
#include "util/compiler.h"

/* The message is long enough for the hashing of two blocks at once. */
enum {
    KNOWN_MESSAGE_BYTES = 300,
    KNOWN_CONTEXT_BYTES = 9,
    KNOWN_PIECE_BYTES = 131,
    KNOWN_FORMS = 3
};
enum {
    KNOWN_BATCH_ITEMS = 5 /* the fewest that the search splits */,
    KNOWN_MEMORY_BYTES = EDB_WITH_AVX2 ? 40960 : EDB_PREPARED_LARGE_BYTES
};

/* The seed is bytes 0 to 31. The signatures are in the order of edb_form. */
static const uint8_t known_key[32] = {
    0x03, 0xa1, 0x07, 0xbf, 0xf3, 0xce, 0x10, 0xbe, 0x1d, 0x70, 0xdd, 0x18, 0xe7, 0x4b, 0xc0, 0x99,
    0x67, 0xe4, 0xd6, 0x30, 0x9b, 0xa5, 0x0d, 0x5f, 0x1d, 0xdc, 0x86, 0x64, 0x12, 0x55, 0x31, 0xb8};
static const uint8_t known_signatures[KNOWN_FORMS][64] = {
    {0x47, 0x39, 0x98, 0x87, 0xfe, 0x2c, 0x5b, 0x7d, 0x4e, 0xb2, 0xfa, 0x84, 0xb3,
     0x03, 0x7a, 0x44, 0x7e, 0x34, 0x71, 0x1e, 0xae, 0x0c, 0x99, 0x05, 0x52, 0xae,
     0xbf, 0x6f, 0x41, 0x35, 0x2a, 0x66, 0xa8, 0x1f, 0xea, 0x0c, 0x87, 0x7c, 0xfa,
     0x1c, 0x0a, 0x22, 0x69, 0x31, 0x48, 0xa4, 0xc2, 0x7e, 0x40, 0xfb, 0xc3, 0xed,
     0xf7, 0xa0, 0xaa, 0x44, 0x15, 0x52, 0xa9, 0x0c, 0x0f, 0xe4, 0x57, 0x05},
    {0x0e, 0xba, 0x76, 0xf0, 0xf9, 0xa0, 0x4c, 0x06, 0xd6, 0x4a, 0x15, 0x3f, 0x4e,
     0xdf, 0x43, 0xb5, 0xb0, 0x2b, 0x1c, 0x05, 0x4a, 0x04, 0xfb, 0x98, 0xd5, 0x1c,
     0xd9, 0x21, 0x43, 0x00, 0x36, 0xb0, 0xd4, 0x88, 0xbf, 0xc9, 0xc5, 0xfa, 0x07,
     0x5b, 0xd3, 0xcb, 0xd2, 0xbe, 0x84, 0x25, 0xfc, 0xe2, 0x05, 0x84, 0x24, 0x03,
     0x66, 0x61, 0xb6, 0xf1, 0x93, 0xc6, 0x9b, 0x95, 0x12, 0x1d, 0x52, 0x0a},
    {0x28, 0x10, 0xa1, 0xdf, 0x5c, 0xd6, 0x31, 0xd2, 0x90, 0xa1, 0x7a, 0xd9, 0x82,
     0x2c, 0x8d, 0x26, 0x28, 0x79, 0x97, 0xf7, 0xef, 0x59, 0x03, 0x0f, 0xe6, 0x2b,
     0x59, 0x14, 0xcc, 0x7b, 0xdf, 0x65, 0xa1, 0x2c, 0x87, 0x8d, 0x4f, 0x81, 0x19,
     0x83, 0xfd, 0xb2, 0x95, 0x8c, 0xaa, 0xfa, 0x40, 0x03, 0x91, 0x88, 0x31, 0x67,
     0xc2, 0xcb, 0xda, 0x41, 0x60, 0xd5, 0x58, 0x8d, 0x8b, 0x7b, 0x64, 0x0a},
};

/* The message's SHA-512. */
static const uint8_t known_digest[64] = {
    0xf1, 0xdc, 0xa2, 0xeb, 0x67, 0x7b, 0x30, 0x32, 0x65, 0xb0, 0xb9, 0xba, 0xff, 0x0e, 0x06, 0x12,
    0x02, 0x81, 0x8f, 0x35, 0xc1, 0x47, 0x0a, 0x69, 0xbb, 0xaa, 0x9b, 0xb6, 0x60, 0x25, 0xe9, 0x48,
    0xd9, 0x0e, 0x56, 0x5e, 0x69, 0x64, 0x25, 0x06, 0xc6, 0x21, 0x3a, 0xef, 0x3c, 0xf9, 0xe9, 0x29,
    0x35, 0x7a, 0x59, 0xda, 0x26, 0x3d, 0xeb, 0x34, 0xd1, 0x23, 0x6d, 0xbd, 0xcd, 0xa2, 0x79, 0xb3};

/* The key plus the point of order 2. */
static const uint8_t known_mixed_order[32] = {
    0xea, 0x5e, 0xf8, 0x40, 0x0c, 0x31, 0xef, 0x41, 0xe2, 0x8f, 0x22, 0xe7, 0x18, 0xb4, 0x3f, 0x66,
    0x98, 0x1b, 0x29, 0xcf, 0x64, 0x5a, 0xf2, 0xa0, 0xe2, 0x23, 0x79, 0x9b, 0xed, 0xaa, 0xce, 0x47};

/* Of the empty message, by the seed 1 to 32. */
static const uint8_t known_other_key[32] = {
    0x79, 0xb5, 0x56, 0x2e, 0x8f, 0xe6, 0x54, 0xf9, 0x40, 0x78, 0xb1, 0x12, 0xe8, 0xa9, 0x8b, 0xa7,
    0x90, 0x1f, 0x85, 0x3a, 0xe6, 0x95, 0xbe, 0xd7, 0xe0, 0xe3, 0x91, 0x0b, 0xad, 0x04, 0x96, 0x64};
static const uint8_t known_other_signature[64] = {
    0xd9, 0x45, 0x2b, 0xd4, 0xcc, 0x80, 0xbc, 0xec, 0xf4, 0xa1, 0x88, 0x95, 0x09, 0x46, 0x46, 0xe9,
    0x1a, 0x5a, 0x9b, 0xbf, 0x1b, 0x27, 0x07, 0xe0, 0x53, 0x96, 0xb2, 0xcf, 0x67, 0xc9, 0xc2, 0xb7,
    0xd9, 0xb8, 0x47, 0xa0, 0xd5, 0x62, 0x42, 0x5c, 0xcb, 0xb7, 0x10, 0x38, 0xc7, 0x64, 0x9f, 0xdc,
    0xbf, 0xd7, 0x6e, 0xe0, 0xe8, 0x24, 0x7c, 0x8e, 0xc9, 0x32, 0x69, 0x99, 0xb6, 0x25, 0x6a, 0x0b};

/* That signature with L added to S. */
static const uint8_t known_malleated[64] = {
    0xd9, 0x45, 0x2b, 0xd4, 0xcc, 0x80, 0xbc, 0xec, 0xf4, 0xa1, 0x88, 0x95, 0x09, 0x46, 0x46, 0xe9,
    0x1a, 0x5a, 0x9b, 0xbf, 0x1b, 0x27, 0x07, 0xe0, 0x53, 0x96, 0xb2, 0xcf, 0x67, 0xc9, 0xc2, 0xb7,
    0xc6, 0x8c, 0x3d, 0xfd, 0xef, 0xc5, 0x54, 0xb4, 0xa1, 0x54, 0x08, 0xdb, 0xa5, 0x5e, 0x7e, 0xf1,
    0xbf, 0xd7, 0x6e, 0xe0, 0xe8, 0x24, 0x7c, 0x8e, 0xc9, 0x32, 0x69, 0x99, 0xb6, 0x25, 0x6a, 0x1b};

/* Points of small order: a key, a signature that fits it for any message, and a peer in X25519. */
static const uint8_t known_small_order[64] = {0};

/* For the secret 0 to 31: its public key, and its product with the peer 32 to 63. */
static const uint8_t known_x25519[2][32] = {
    {0x8f, 0x40, 0xc5, 0xad, 0xb6, 0x8f, 0x25, 0x62, 0x4a, 0xe5, 0xb2,
     0x14, 0xea, 0x76, 0x7a, 0x6e, 0xc9, 0x4d, 0x82, 0x9d, 0x3d, 0x7b,
     0x5e, 0x1a, 0xd1, 0xba, 0x6f, 0x3e, 0x21, 0x38, 0x28, 0x5f},
    {0x6c, 0x23, 0x84, 0xf2, 0xc0, 0xf1, 0x3a, 0x8f, 0xf3, 0xce, 0xee,
     0x55, 0x07, 0x55, 0x40, 0x77, 0x8c, 0xd9, 0xf9, 0x43, 0x83, 0x17,
     0x88, 0x37, 0xae, 0x24, 0xf9, 0xf4, 0x19, 0xc1, 0x2d, 0x7b},
};

static void known_count(uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        bytes[i] = (uint8_t)i;
    }
}

static edb_domain known_domain(int form, const uint8_t *message) {
    return (edb_domain){(edb_form)form, message, form == EDB_FORM_PLAIN ? 0 : KNOWN_CONTEXT_BYTES};
}

/* It then spoils `out`, or a call that wrote nothing would pass on the answer before it. */
static bool known_output(int status, uint8_t *out, const uint8_t *expected, size_t length) {
    unsigned unlike = 0;
    for (size_t i = 0; i < length; i++) {
        unlike |= (unsigned)(out[i] ^ expected[i]);
        out[i] = 0;
    }
    return status == EDB_OK && unlike == 0;
}

static int known_status(bool right) {
    return right ? EDB_OK : EDB_SELF_TEST_FAILED;
}

int edb_self_test_sign(void) {
    uint8_t m[KNOWN_MESSAGE_BYTES];
    uint8_t sk[64] = {0};
    uint8_t out[64] = {0};
    edb_signing_key key = {{0}};
    edb_ph_signer signer = {{0}};
    const uint8_t *plain = known_signatures[EDB_FORM_PLAIN];
    known_count(m, sizeof m);

    bool right = known_output(edb_seed_keypair(out, sk, m), out, known_key, 32) &&
                 known_output(edb_sign(out, m, sizeof m, sk), out, plain, 64) &&
                 edb_signing_key_init(&key, m) == EDB_OK &&
                 known_output(edb_signing_key_public(out, &key), out, known_key, 32) &&
                 known_output(edb_signing_key_sign(out, m, sizeof m, &key), out, plain, 64);
    for (int form = 0; right && form < KNOWN_FORMS; form++) {
        const edb_domain domain = known_domain(form, m);
        const int status = edb_signing_key_sign_with(out, m, sizeof m, &key, &domain);
        right = known_output(status, out, known_signatures[form], 64);
    }
    edb_ph_signer_init(&signer);
    edb_ph_signer_update(&signer, m, KNOWN_PIECE_BYTES);
    edb_ph_signer_update(&signer, m + KNOWN_PIECE_BYTES, sizeof m - KNOWN_PIECE_BYTES);
    const int status = edb_ph_signer_final(out, &signer, &key, m, KNOWN_CONTEXT_BYTES);
    right =
        right && known_output(status, out, known_signatures[EDB_FORM_PH], 64) &&
        known_output(edb_signing_key_sign_digest(out, known_digest, &key, m, KNOWN_CONTEXT_BYTES),
                     out, known_signatures[EDB_FORM_PH], 64);
#if EDB_BLINDING
    edb_blinding blinding = {{0}};
    memset(sk, 0, sizeof sk);
    right = right && edb_blinding_init(&blinding, m + 32) == EDB_OK &&
            known_output(edb_blinded_seed_keypair(out, sk, m, &blinding), out, known_key, 32) &&
            known_output(edb_blinded_sign(out, m, sizeof m, sk, &blinding), out, plain, 64);
    edb_signing_key_wipe(&key);
    right = right && edb_blinded_signing_key_init(&key, m, &blinding) == EDB_OK &&
            known_output(edb_blinded_signing_key_sign(out, m, sizeof m, &key, &blinding), out,
                         plain, 64);
#endif
    return known_status(right);
}

/* Every verifier gets the whole message, and then all but its last byte. */
static int known_verdict(size_t length) {
    return length == KNOWN_MESSAGE_BYTES ? EDB_OK : EDB_INVALID;
}

static bool known_boot_loader_calls(const uint8_t *m) {
    const uint8_t *sig = known_signatures[EDB_FORM_PH];
    return edb_check_public_key(known_key) == EDB_OK &&
           edb_check_public_key(known_mixed_order) == EDB_INVALID &&
           edb_verify_digest(sig, known_digest, known_key, m, KNOWN_CONTEXT_BYTES,
                             EDB_RULES_DEFAULT) == EDB_OK &&
           edb_verify_digest(sig, m, known_key, m, KNOWN_CONTEXT_BYTES, EDB_RULES_DEFAULT) ==
               EDB_INVALID;
}

int edb_self_test_verify(void) {
    uint8_t m[KNOWN_MESSAGE_BYTES];
    edb_verifier verifier = {{0}};
    bool right = edb_verify(known_malleated, NULL, 0, known_other_key) == EDB_INVALID &&
                 edb_verify(known_small_order, NULL, 0, known_small_order) == EDB_INVALID;
    known_count(m, sizeof m);
    for (size_t length = sizeof m; length >= sizeof m - 1; length--) {
        const int verdict = known_verdict(length);
        right =
            right && edb_verify(known_signatures[EDB_FORM_PLAIN], m, length, known_key) == verdict;
        for (int form = 0; right && form < KNOWN_FORMS; form++) {
            const uint8_t *sig = known_signatures[form];
            const edb_domain domain = known_domain(form, m);
            /* One set of rules for each equation. */
            edb_verifier_init(&verifier, sig, known_key, &domain, EDB_RULES_DEFAULT);
            edb_verifier_update(&verifier, m, KNOWN_PIECE_BYTES);
            edb_verifier_update(&verifier, m + KNOWN_PIECE_BYTES, length - KNOWN_PIECE_BYTES);
            right = edb_verifier_final(&verifier) == verdict &&
                    edb_verify_with(sig, m, length, known_key, &domain, EDB_RULES_OPENSSL_3_0) ==
                        verdict;
        }
    }
    return known_status(right && known_boot_loader_calls(m));
}

int edb_self_test_x25519(void) {
    uint8_t in[64];
    uint8_t out[32] = {0};
    known_count(in, sizeof in);
    return known_status(known_output(edb_x25519_public(out, in), out, known_x25519[0], 32) &&
                        known_output(edb_x25519(out, in, in + 32), out, known_x25519[1], 32) &&
                        edb_x25519(out, in, known_small_order) == EDB_INVALID);
}

/* The forms have challenges of both parities, which a key's comb treats differently. */
static bool known_prepared(uint8_t *memory, const uint8_t *m, edb_table_size size) {
    memset(memory, 0, KNOWN_MEMORY_BYTES);
    bool right =
        edb_prepare(memory, KNOWN_MEMORY_BYTES, known_key, size, EDB_RULES_DEFAULT) == EDB_OK;
    for (int form = 0; right && form < KNOWN_FORMS; form++) {
        const uint8_t *sig = known_signatures[form];
        const edb_domain domain = known_domain(form, m);
        right =
            edb_verify_prepared(sig, m, KNOWN_MESSAGE_BYTES, memory, &domain) == EDB_OK &&
            edb_verify_prepared(sig, m, KNOWN_MESSAGE_BYTES - 1, memory, &domain) == EDB_INVALID;
    }
    return right;
}

static bool known_batch(uint8_t *memory, const uint8_t *m, size_t length) {
    const edb_item other = {known_other_signature, known_other_key, NULL, 0};
    const edb_item first = {known_signatures[EDB_FORM_PLAIN], known_key, m, KNOWN_MESSAGE_BYTES};
    /* Its key sorts last, so the search reaches it by subtracting one sum from another. */
    const edb_item doubtful = {known_other_signature, known_other_key, m,
                               KNOWN_MESSAGE_BYTES - length};
    const edb_item items[KNOWN_BATCH_ITEMS] = {other, first, doubtful, first, other};
    const int verdict = known_verdict(length);
    const uint8_t expected[KNOWN_BATCH_ITEMS] = {1, 1, verdict == EDB_OK, 1, 1};
    uint8_t valid[KNOWN_BATCH_ITEMS] = {0};
    bool right = edb_verify_batch(items, KNOWN_BATCH_ITEMS, valid, m, memory, KNOWN_MEMORY_BYTES) ==
                     verdict &&
                 known_output(EDB_OK, valid, expected, sizeof valid);
    for (int algorithm = EDB_BATCH_STRAUS; right && algorithm <= EDB_BATCH_PIPPENGER; algorithm++) {
        right = edb_verify_batch_with(items, KNOWN_BATCH_ITEMS, NULL, m, memory, KNOWN_MEMORY_BYTES,
                                      EDB_RULES_DEFAULT, (edb_batch_algorithm)algorithm) == verdict;
    }
    return right;
}

/* Out of line, so that its memory does not lie above the other parts' stack. */
EDB_OUT_OF_LINE bool known_calls_with_memory(void) {
    uint8_t memory[KNOWN_MEMORY_BYTES];
    uint8_t m[KNOWN_MESSAGE_BYTES];
    known_count(m, sizeof m);
    return known_prepared(memory, m, EDB_TABLE_SMALL) &&
           known_prepared(memory, m, EDB_TABLE_LARGE) && known_batch(memory, m, sizeof m) &&
           known_batch(memory, m, sizeof m - 1);
}

/* Five fill the lanes and leave one over. Every other one is the second key's. */
enum { KNOWN_BULK_ITEMS = 5 };

EDB_OUT_OF_LINE bool known_bulk_signing(void) {
    uint8_t m[KNOWN_MESSAGE_BYTES];
    uint8_t seeds[KNOWN_BULK_ITEMS * 32];
    uint8_t pks[KNOWN_BULK_ITEMS * 32] = {0};
    uint8_t sks[KNOWN_BULK_ITEMS * 64] = {0};
    uint8_t sigs[2][KNOWN_BULK_ITEMS * 64] = {{0}};
    edb_signing_key keys[KNOWN_BULK_ITEMS] = {{{0}}};
    edb_signing_item with_keys[KNOWN_BULK_ITEMS];
    edb_secret_key_item with_bytes[KNOWN_BULK_ITEMS];
    known_count(m, sizeof m);
    for (size_t i = 0; i < KNOWN_BULK_ITEMS; i++) {
        memcpy(seeds + 32 * i, m + i % 2, 32);
        with_keys[i] = (edb_signing_item){&keys[i], m, i % 2 ? 0 : sizeof m};
        with_bytes[i] = (edb_secret_key_item){sks + 64 * i, m, i % 2 ? 0 : sizeof m};
    }
    bool right = edb_seed_keypair_many(pks, sks, seeds, KNOWN_BULK_ITEMS) == EDB_OK &&
                 edb_signing_key_init_many(keys, seeds, KNOWN_BULK_ITEMS) == EDB_OK &&
                 edb_sign_many(sigs[0], with_bytes, KNOWN_BULK_ITEMS) == EDB_OK &&
                 edb_signing_key_sign_many(sigs[1], with_keys, KNOWN_BULK_ITEMS) == EDB_OK;
    for (size_t i = 0; right && i < KNOWN_BULK_ITEMS; i++) {
        const uint8_t *sig = i % 2 ? known_other_signature : known_signatures[EDB_FORM_PLAIN];
        right = known_output(EDB_OK, pks + 32 * i, i % 2 ? known_other_key : known_key, 32) &&
                known_output(EDB_OK, sigs[0] + 64 * i, sig, 64) &&
                known_output(EDB_OK, sigs[1] + 64 * i, sig, 64);
    }
    return right;
}

EDB_OUT_OF_LINE bool known_bulk_verdicts(edb_rules rules) {
    uint8_t m[KNOWN_MESSAGE_BYTES];
    known_count(m, sizeof m);
    const edb_item first = {known_signatures[EDB_FORM_PLAIN], known_key, m, sizeof m};
    const edb_item other = {known_other_signature, known_other_key, NULL, 0};
    const edb_item bad = {known_other_signature, known_other_key, m, 1};
    const edb_item items[KNOWN_BULK_ITEMS] = {first, other, bad, other, first};
    static const uint8_t expected[KNOWN_BULK_ITEMS] = {1, 1, 0, 1, 1};
    uint8_t valid[KNOWN_BULK_ITEMS] = {0};
    return edb_verify_many(items, KNOWN_BULK_ITEMS, valid, rules) == EDB_INVALID &&
           known_output(EDB_OK, valid, expected, sizeof valid);
}

int edb_self_test(void) {
    return known_status(edb_self_test_sign() == EDB_OK && edb_self_test_verify() == EDB_OK &&
                        edb_self_test_x25519() == EDB_OK && known_calls_with_memory() &&
                        known_bulk_signing() && known_bulk_verdicts(EDB_RULES_DEFAULT) &&
                        known_bulk_verdicts(EDB_RULES_OPENSSL_3_0));
}
