/* Tor's interface takes an expanded key, so each call expands the seed, as upstream's does. */
#include <string.h>

#include "ed25519_donna_tor.h"
#include "edbench_adapter.h"

/* The most that the library puts in one equation, so a longer list would gain nothing. */
enum { CHUNK = 64 };

/* donna reads points through word pointers. On 32-bit ARM, gcc -Os merges those reads into ldm,
 * which faults on a misaligned address, and a 32-bit RISC-V core may fault on any such read. There
 * it gets an aligned copy. */
typedef struct {
    _Alignas(8) uint8_t key[32], signature[64];
} aligned_copy;

static const uint8_t *aligned(const uint8_t *bytes, uint8_t *spare, size_t length) {
#if defined(__arm__) || (defined(__riscv) && __riscv_xlen == 32)
    return (uintptr_t)bytes % 4 == 0 ? bytes : memcpy(spare, bytes, length);
#else
    (void)spare;
    (void)length;
    return bytes;
#endif
}

int edbench_keygen(uint8_t pk[32], uint8_t sk[64], const uint8_t seed[32]) {
    uint8_t expanded[64];
    ed25519_donna_seckey_expand(expanded, seed);
    memmove(sk, seed, 32);
    ed25519_donna_pubkey(pk, expanded);
    memmove(sk + 32, pk, 32);
    return 0;
}

int edbench_sign(uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t sk[64]) {
    uint8_t expanded[64];
    ed25519_donna_seckey_expand(expanded, sk);
    return ed25519_donna_sign(sig, m, mlen, expanded, sk + 32);
}

int edbench_verify(const uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t pk[32]) {
    aligned_copy spare;
    return ed25519_donna_open(aligned(sig, spare.signature, 64), m, mlen,
                              aligned(pk, spare.key, 32));
}

int edbench_verify_batch(const edbench_item *items, size_t count, uint8_t *valid,
                         const uint8_t entropy[32], void *scratch, size_t scratch_len) {
    (void)entropy;
    (void)scratch;
    (void)scratch_len;
    int verdict = 0;
    for (size_t start = 0; start < count; start += CHUNK) {
        const size_t size = count - start < CHUNK ? count - start : CHUNK;
        const unsigned char *messages[CHUNK], *keys[CHUNK], *signatures[CHUNK];
        size_t lengths[CHUNK];
        int accepted[CHUNK];
        for (size_t i = 0; i < size; i++) {
            messages[i] = items[start + i].message;
            lengths[i] = items[start + i].message_len;
            keys[i] = items[start + i].public_key;
            signatures[i] = items[start + i].signature;
        }
        /* Its result is also nonzero when the equation fails but each signature then passes. */
        ed25519_sign_open_batch_donna(messages, lengths, keys, signatures, size, accepted);
        for (size_t i = 0; i < size; i++) {
            valid[start + i] = accepted[i] != 0;
            verdict |= accepted[i] ? 0 : -1;
        }
    }
    return verdict;
}
