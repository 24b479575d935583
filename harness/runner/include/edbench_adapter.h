/* What an implementation's adapter defines. Every call returns 0 for success or "valid". */
#ifndef EDBENCH_ADAPTER_H
#define EDBENCH_ADAPTER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Required when api = "detached", unless `operations` leaves one out.
 * sk is the seed followed by the public key. */
int edbench_keygen(uint8_t pk[32], uint8_t sk[64], const uint8_t seed[32]);
int edbench_sign(uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t sk[64]);
int edbench_verify(const uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t pk[32]);

/* The message always follows its signature, so `signature` is also a SUPERCOP signed message. */
typedef struct {
    const uint8_t *signature, *public_key, *message;
    size_t message_len;
} edbench_item;

/* Required by the "batch" capability. Stores 1 or 0 in `valid` for each item, and returns 0 if
 * all are 1. randombytes() gives a stream that is derived from `entropy`. `scratch` is 64-byte
 * aligned; an adapter that finds it too small returns EDBENCH_UNSUPPORTED. */
int edbench_verify_batch(const edbench_item *items, size_t count, uint8_t *valid,
                         const uint8_t entropy[32], void *scratch, size_t scratch_len);

/* Required by the "context" capability: Ed25519ph if `prehash` is 1, else Ed25519ctx. `m` is the
 * whole message either way. What the library cannot express gets EDBENCH_UNSUPPORTED. */
typedef struct {
    const uint8_t *context;
    size_t context_len;
    int prehash;
} edbench_domain;

int edbench_sign_context(uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t sk[64],
                         const edbench_domain *domain);
int edbench_verify_context(const uint8_t sig[64], const uint8_t *m, size_t mlen,
                           const uint8_t pk[32], const edbench_domain *domain);

/* Required by the "prepared" capability: verification in two halves, of which the first depends on
 * the key alone. `prepared` is 64-byte aligned and has `room` bytes. Failure rejects the key. */
int edbench_prepare(void *prepared, size_t room, const uint8_t pk[32]);
int edbench_verify_prepared(const uint8_t sig[64], const uint8_t *m, size_t mlen,
                            const void *prepared);

/* Required by the "x25519" capability (RFC 7748). Only an all-zero result may fail. */
int edbench_x25519_public(uint8_t public_key[32], const uint8_t secret[32]);
int edbench_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32]);

/* Each is required by the capability of its name, and must give what `count` single calls would,
 * with no exception that a manifest could declare. Keys and signatures are packed in their arrays.
 * `valid`, `scratch` and the result of edbench_verify_many are as in edbench_verify_batch. */
typedef struct {
    const uint8_t *secret_key, *message;
    size_t message_len;
} edbench_signing_item;

int edbench_keygen_many(uint8_t *pks, uint8_t *sks, const uint8_t *seeds, size_t count);
int edbench_sign_many(uint8_t *sigs, const edbench_signing_item *items, size_t count, void *scratch,
                      size_t scratch_len);
int edbench_verify_many(const edbench_item *items, size_t count, uint8_t *valid, void *scratch,
                        size_t scratch_len);

/* Any call may return this, as key generation and signing do in a library that only verifies. */
#define EDBENCH_UNSUPPORTED (-1000)

/* For an adapter's mutable state. `edbench throughput` calls from several threads, and runs
 * edbench_init() once in each. */
#ifdef EDBENCH_THREADS
#define EDBENCH_PER_THREAD __thread
#else
#define EDBENCH_PER_THREAD
#endif

/* Optional: run once before anything else; the library's own version; the code path in use. */
int edbench_init(void);
const char *edbench_version(void);
const char *edbench_backend(void);

#ifdef __cplusplus
}
#endif

#endif
