/* Signs all the records of a zone in one call, and verifies them as OpenSSL 3.0 would. */
#include <edb25519.h>
#include <stdio.h>
#include <sys/random.h>

enum { COUNT = 100, DAMAGED = 42, RECORD_BYTES = 74 };

int main(void) {
    static uint8_t records[COUNT][RECORD_BYTES], signatures[COUNT * EDB_SIGNATURE_BYTES];
    uint8_t seed[EDB_SEED_BYTES];
    uint8_t public_key[EDB_PUBLIC_KEY_BYTES];
    edb_signing_key key;
    if (getentropy(seed, sizeof seed) != 0 || edb_signing_key_init(&key, seed) != EDB_OK ||
        edb_signing_key_public(public_key, &key) != EDB_OK) {
        return 1;
    }

    edb_signing_item to_sign[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        records[i][0] = (uint8_t)i;
        to_sign[i] = (edb_signing_item){&key, records[i], RECORD_BYTES};
    }
    const int signing = edb_signing_key_sign_many(signatures, to_sign, COUNT);
    edb_signing_key_wipe(&key);
    if (signing != EDB_OK) {
        return 1;
    }
    records[DAMAGED][1] ^= 1;

    edb_item to_verify[COUNT];
    uint8_t valid[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        to_verify[i] =
            (edb_item){signatures + EDB_SIGNATURE_BYTES * i, public_key, records[i], RECORD_BYTES};
    }
    if (edb_verify_many(to_verify, COUNT, valid, EDB_RULES_OPENSSL_3_0) == EDB_BAD_ARGUMENT) {
        return 1;
    }
    for (size_t i = 0; i < COUNT; i++) {
        if (!valid[i]) {
            printf("record %zu is not valid\n", i);
        }
    }
    return 0;
}
