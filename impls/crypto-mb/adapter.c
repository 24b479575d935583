/* Every call has eight lanes, and skips those whose pointers are null. A single operation takes
 * the first lane, and so costs as much as eight. */
#include <string.h>

#include "edbench_adapter.h"

enum { LANES = 8 };

/* Its headers are in another package. Each call returns four bits for each lane, 0 for success. */
typedef uint8_t *const outputs[LANES];
typedef const uint8_t *const inputs[LANES];
uint32_t mbx_ed25519_public_key_mb8(outputs pk, inputs seed);
uint32_t mbx_ed25519_sign_mb8(outputs r, outputs s, inputs m, const uint32_t mlen[LANES],
                              inputs seed, inputs pk);
uint32_t mbx_ed25519_verify_mb8(inputs r, inputs s, inputs m, const uint32_t mlen[LANES],
                                inputs pk);
uint32_t mbx_x25519_public_key_mb8(outputs public_key, inputs secret);
uint32_t mbx_x25519_mb8(outputs shared, inputs secret, inputs peer);

static int status(uint32_t returned, size_t lane) {
    return (returned >> (4 * lane) & 15) == 0 ? 0 : -1;
}

/* An empty message may be null, which would pass for an unused lane. */
static const uint8_t *present(const uint8_t *m) {
    return m != NULL ? m : (const uint8_t *)"";
}

/* The library compares each word of S with L's, and is content if any is smaller. */
static int is_in_range(const uint8_t s[32]) {
#ifdef CHECKS_S
    static const uint64_t order[4] = {0x5812631a5cf5d3ed, 0x14def9dea2f79cd6, 0, 1ULL << 60};
    uint64_t words[4];
    memcpy(words, s, sizeof words);
    size_t top = 3;
    while (top > 0 && words[top] == order[top]) {
        top--;
    }
    return words[top] < order[top];
#else
    (void)s;
    return 1;
#endif
}

const char *edbench_backend(void) {
    return "avx512-ifma";
}

static size_t lanes_used(size_t left) {
    return left < LANES ? left : LANES;
}

int edbench_keygen_many(uint8_t *pks, uint8_t *sks, const uint8_t *seeds, size_t count) {
    int all = 0;
    for (size_t done = 0; done < count; done += LANES) {
        const size_t used = lanes_used(count - done);
        const uint8_t *seed[LANES] = {0};
        uint8_t *pk[LANES] = {0};
        for (size_t lane = 0; lane < used; lane++) {
            uint8_t *sk = sks + 64 * (done + lane);
            memmove(sk, seeds + 32 * (done + lane), 32);
            seed[lane] = sk;
            pk[lane] = sk + 32;
        }
        const uint32_t returned = mbx_ed25519_public_key_mb8(pk, seed);
        for (size_t lane = 0; lane < used; lane++) {
            memmove(pks + 32 * (done + lane), pk[lane], 32);
            all |= status(returned, lane);
        }
    }
    return all;
}

int edbench_keygen(uint8_t pk[32], uint8_t sk[64], const uint8_t seed[32]) {
    return edbench_keygen_many(pk, sk, seed, 1);
}

int edbench_sign_many(uint8_t *sigs, const edbench_signing_item *items, size_t count, void *scratch,
                      size_t scratch_len) {
    (void)scratch, (void)scratch_len;
    int all = 0;
    for (size_t done = 0; done < count; done += LANES) {
        const size_t used = lanes_used(count - done);
        const uint8_t *m[LANES] = {0}, *seed[LANES] = {0}, *pk[LANES] = {0};
        uint8_t *r[LANES] = {0}, *s[LANES] = {0};
        uint32_t lengths[LANES] = {0};
        for (size_t lane = 0; lane < used; lane++) {
            const edbench_signing_item *item = &items[done + lane];
            if (item->message_len > UINT32_MAX) {
                return EDBENCH_UNSUPPORTED;
            }
            r[lane] = sigs + 64 * (done + lane);
            s[lane] = r[lane] + 32;
            m[lane] = present(item->message);
            lengths[lane] = (uint32_t)item->message_len;
            seed[lane] = item->secret_key;
            pk[lane] = item->secret_key + 32;
        }
        const uint32_t returned = mbx_ed25519_sign_mb8(r, s, m, lengths, seed, pk);
        for (size_t lane = 0; lane < used; lane++) {
            all |= status(returned, lane);
        }
    }
    return all;
}

int edbench_sign(uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t sk[64]) {
    return edbench_sign_many(sig, &(edbench_signing_item){sk, m, mlen}, 1, NULL, 0);
}

static int verify(const edbench_item *items, size_t count, uint8_t *valid) {
    int all = 0;
    for (size_t done = 0; done < count; done += LANES) {
        const size_t used = lanes_used(count - done);
        const uint8_t *r[LANES] = {0}, *s[LANES] = {0}, *m[LANES] = {0}, *pk[LANES] = {0};
        uint32_t lengths[LANES] = {0};
        for (size_t lane = 0; lane < used; lane++) {
            const edbench_item *item = &items[done + lane];
            if (item->message_len > UINT32_MAX) {
                return EDBENCH_UNSUPPORTED;
            }
            r[lane] = item->signature;
            s[lane] = item->signature + 32;
            m[lane] = present(item->message);
            lengths[lane] = (uint32_t)item->message_len;
            pk[lane] = item->public_key;
        }
        const uint32_t returned = mbx_ed25519_verify_mb8(r, s, m, lengths, pk);
        for (size_t lane = 0; lane < used; lane++) {
            valid[done + lane] = status(returned, lane) == 0 && is_in_range(s[lane]);
            all = valid[done + lane] ? all : -1;
        }
    }
    return all;
}

int edbench_verify(const uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t pk[32]) {
    uint8_t valid;
    return verify(&(edbench_item){sig, pk, m, mlen}, 1, &valid);
}

int edbench_verify_batch(const edbench_item *items, size_t count, uint8_t *valid,
                         const uint8_t entropy[32], void *scratch, size_t scratch_len) {
    (void)entropy, (void)scratch, (void)scratch_len;
    return verify(items, count, valid);
}

int edbench_verify_many(const edbench_item *items, size_t count, uint8_t *valid, void *scratch,
                        size_t scratch_len) {
    return edbench_verify_batch(items, count, valid, NULL, scratch, scratch_len);
}

int edbench_x25519_public(uint8_t public_key[32], const uint8_t secret[32]) {
    return status(mbx_x25519_public_key_mb8((outputs){public_key}, (inputs){secret}), 0);
}

int edbench_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32]) {
    return status(mbx_x25519_mb8((outputs){shared}, (inputs){secret}, (inputs){peer}), 0);
}
