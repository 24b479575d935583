/* edb25519: Ed25519 signatures (RFC 8032).
 *
 * No call allocates, and every call is thread-safe. Buffers may have any alignment. A message
 * pointer may be NULL when its length is 0; any other NULL pointer gives EDB_BAD_ARGUMENT unless
 * the call allows it. Key generation and signing run in constant time. Verification does not, and
 * takes only public data. */
#ifndef EDB25519_H
#define EDB25519_H

#include <stddef.h>
#include <stdint.h>

/* The Makefile and CMake define EDB_BUILDING_DLL for the DLL itself. Its users need no macro. */
#if defined(EDB_BUILDING_DLL) && (defined(_WIN32) || defined(__CYGWIN__))
#define EDB_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32) && !defined(__CYGWIN__)
#define EDB_API __attribute__((visibility("default")))
#else
#define EDB_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define EDB_VERSION "0.1.0"

#define EDB_SEED_BYTES 32
#define EDB_PUBLIC_KEY_BYTES 32
#define EDB_SECRET_KEY_BYTES 64
#define EDB_SIGNATURE_BYTES 64
#define EDB_ENTROPY_BYTES 32
#define EDB_DIGEST_BYTES 64
#define EDB_SIGNING_KEY_BYTES 192
#define EDB_MAX_CONTEXT_BYTES 255
#define EDB_PH_SIGNER_BYTES 256
#define EDB_VERIFIER_BYTES 640
#define EDB_PREPARED_SMALL_BYTES 3232
#define EDB_PREPARED_LARGE_BYTES 24736

#define EDB_OK 0              /* success; for verification, every signature is valid */
#define EDB_INVALID (-1)      /* at least one signature is not valid */
#define EDB_BAD_ARGUMENT (-2) /* nothing was signed or verified */

/* A batch was asked for under cofactorless rules; nothing was verified. */
#define EDB_UNSUPPORTED_RULES (-3)

#define EDB_SELF_TEST_FAILED (-4) /* this build gives wrong answers */

/* A status in words. The text is static, and never NULL. */
EDB_API const char *edb_error_text(int status);

/* ---- Signing: the recommended calls ---- */

/* A secret key together with its public key. It is made from the seed alone, so it cannot be
 * paired with a wrong public key. The caller allocates it, and its size is the same in every
 * variant and release. The contents are private and not a storage format: store the seed. */
typedef struct {
    uint8_t opaque[EDB_SIGNING_KEY_BYTES];
} edb_signing_key;

/* Derives `key` from `seed`, which must be 32 secret, uniformly random bytes. */
EDB_API int edb_signing_key_init(edb_signing_key *key, const uint8_t seed[32]);

/* Copies out the public key. A wiped key gives EDB_BAD_ARGUMENT. */
EDB_API int edb_signing_key_public(uint8_t pk[32], const edb_signing_key *key);

/* Signs `m`, which is read twice and must not change during the call. `sig` may overlap `m` or
 * `key`. A wiped key gives EDB_BAD_ARGUMENT. */
EDB_API int edb_signing_key_sign(uint8_t sig[64], const uint8_t *m, size_t mlen,
                                 const edb_signing_key *key);

/* Erases `key` in a way that the compiler cannot remove. NULL is ignored. */
EDB_API void edb_signing_key_wipe(edb_signing_key *key);

/* ---- Signing with a 64-byte secret key: the seed, then the public key ---- */

/* Derives a key pair from `seed`, which may overlap either output. */
EDB_API int edb_seed_keypair(uint8_t pk[32], uint8_t sk[64], const uint8_t seed[32]);

/* Signs `m`, which is read twice and must not change during the call. `sig` may overlap `m` or
 * `sk`.
 *
 * WARNING: this call trusts the public half of `sk`. Two signatures of one message, made with one
 * seed and different public halves, reveal the secret. edb_signing_key_sign has no such hazard. */
EDB_API int edb_sign(uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t sk[64]);

/* ---- Verification ---- */

/* Returns EDB_OK if the signature (R, S) is valid under the public key A, else EDB_INVALID.
 * Valid means: S < L; A and R are canonical encodings of curve points; A is not of small order;
 * and [8][S]B = [8]R + [8][SHA-512(R, A, m)]A. */
EDB_API int edb_verify(const uint8_t sig[64], const uint8_t *m, size_t mlen, const uint8_t pk[32]);

/* Which signatures are valid. Every set demands S < L, and that A and R are curve points. An
 * encoding is non-canonical if y >= p, or if x = 0 has the sign bit. The cofactorless equation is
 * that of edb_verify without the factors of 8.
 *
 *                     non-canonical A, R   small-order A, R   equation
 *   DEFAULT           reject, reject       reject, accept     cofactored
 *   RFC8032           reject, reject       accept, accept     cofactored
 *   ZIP215            accept, accept       accept, accept     cofactored
 *   LIBSODIUM_1_0_18  reject, reject       reject, reject     cofactorless
 *   OPENSSL_3_0       accept, reject       accept, accept     cofactorless
 *
 * Anybody can sign for a key of small order. Any other value gives EDB_BAD_ARGUMENT. */
typedef enum {
    EDB_RULES_DEFAULT,
    EDB_RULES_RFC8032,
    EDB_RULES_ZIP215,
    EDB_RULES_LIBSODIUM_1_0_18,
    EDB_RULES_OPENSSL_3_0
} edb_rules;

/* One member of a batch: a 64-byte signature, a 32-byte public key and a message. */
typedef struct {
    const uint8_t *signature, *public_key, *message;
    size_t message_len;
} edb_item;

/* The scratch memory that a batch of `count` needs. It is 0 for an empty batch, never falls as
 * `count` rises, and is bounded: edb_batch_scratch_bytes(SIZE_MAX), under 2 MiB, serves every
 * batch. A batch of 64 needs under 220 KiB, and one of 1,024 under 800 KiB. */
EDB_API size_t edb_batch_scratch_bytes(size_t count);

/* Verifies `count` signatures. Returns EDB_OK if all are valid, else EDB_INVALID. Unless it is
 * NULL, `valid` receives `count` verdicts, 1 or 0. Each is the verdict of edb_verify, except with
 * a probability of about 2^-127 for each combined equation that a forger has checked.
 *
 * `entropy` should be fresh random bytes. The weights of each combined equation are derived from
 * it and from every item in that equation, so poor entropy does not allow a forgery.
 *
 * `scratch` holds at least edb_batch_scratch_bytes(count) bytes at any alignment. Neither it nor
 * `valid` may overlap another argument. A short `scratch`, or a NULL pointer here or in an item,
 * gives EDB_BAD_ARGUMENT with `valid` zeroed. An empty batch gives EDB_OK and uses no pointer. */
EDB_API int edb_verify_batch(const edb_item *items, size_t count, uint8_t *valid,
                             const uint8_t entropy[32], void *scratch, size_t scratch_len);

/* How a batch sums its points. The choice changes the time taken, and no verdict. */
typedef enum {
    EDB_BATCH_AUTOMATIC, /* by the number of distinct points */
    EDB_BATCH_STRAUS,
    EDB_BATCH_BOS_COSTER,
    EDB_BATCH_PIPPENGER
} edb_batch_algorithm;

/* edb_verify_batch under `rules`, by `algorithm`. The search for the bad signatures of a failed
 * batch always chooses its own algorithms.
 *
 * No combined equation agrees with cofactorless single verification, so EDB_RULES_LIBSODIUM_1_0_18
 * and EDB_RULES_OPENSSL_3_0 give EDB_UNSUPPORTED_RULES. A value outside either enumeration gives
 * EDB_BAD_ARGUMENT. Both errors zero `valid`, and apply to an empty batch too. */
EDB_API int edb_verify_batch_with(const edb_item *items, size_t count, uint8_t *valid,
                                  const uint8_t entropy[32], void *scratch, size_t scratch_len,
                                  edb_rules rules, edb_batch_algorithm algorithm);

/* ---- Bulk calls: many keys, signatures or verdicts at once ----
 *
 * Each gives exactly what `count` single calls would, for plain Ed25519. They are quicker where
 * the CPU has vector lanes, and take more stack: up to 80 KiB with the lanes of x86.
 *
 * Arrays of bytes are packed: entry i of `seeds` starts at byte 32 i, and of `sigs` at byte 64 i.
 * No output may overlap an input or another output. Inputs may overlap each other, so any number of
 * items may name one key or message. All arguments are checked before any work is done, and a count
 * of 0 uses no pointer. */

/* edb_signing_key_init and edb_seed_keypair for each seed. A failure writes nothing. */
EDB_API int edb_signing_key_init_many(edb_signing_key *keys, const uint8_t *seeds, size_t count);
EDB_API int edb_seed_keypair_many(uint8_t *pks, uint8_t *sks, const uint8_t *seeds, size_t count);

typedef struct {
    const edb_signing_key *key;
    const uint8_t *message;
    size_t message_len;
} edb_signing_item;

/* edb_signing_key_sign for each item. A NULL pointer or a wiped key in any item gives
 * EDB_BAD_ARGUMENT, which writes nothing. The time depends on the lengths, and on no secret. */
EDB_API int edb_signing_key_sign_many(uint8_t *sigs, const edb_signing_item *items, size_t count);

typedef struct {
    const uint8_t *secret_key, *message;
    size_t message_len;
} edb_secret_key_item;

/* The same with 64-byte secret keys. WARNING: as edb_sign does, it trusts their public halves. */
EDB_API int edb_sign_many(uint8_t *sigs, const edb_secret_key_item *items, size_t count);

/* edb_verify_with for each item. Returns EDB_OK if all are valid, else EDB_INVALID. Unless it is
 * NULL, `valid` receives `count` verdicts, 1 or 0; EDB_BAD_ARGUMENT zeroes it.
 *
 * Unlike a batch, it combines no equations. So it takes every rule set, needs neither entropy nor
 * scratch memory, and is no slower for bad signatures. A batch of valid ones is quicker. */
EDB_API int edb_verify_many(const edb_item *items, size_t count, uint8_t *valid, edb_rules rules);

/* ---- Key agreement: X25519 (RFC 7748), in constant time ---- */

#define EDB_X25519_BYTES 32

/* Derives the public key of `secret`, which must be 32 secret, uniformly random bytes that serve
 * no other purpose. `pk` may overlap `secret`. */
EDB_API int edb_x25519_public(uint8_t pk[32], const uint8_t secret[32]);

/* Computes the secret shared with the owner of the public key `peer`. Any 32 bytes are a public
 * key: the top bit is ignored, and the rest is taken modulo p. If `peer` has small order, `shared`
 * is all zeros and the status is EDB_INVALID. `shared` may overlap either input.
 *
 * `shared` is not uniformly random: derive keys by hashing it with both public keys. */
EDB_API int edb_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32]);

/* ---- Ed25519ctx, Ed25519ph and a choice of rules ---- */

/* The three forms of RFC 8032. A signature is valid only in the form and context it was made in. */
typedef enum {
    EDB_FORM_PLAIN, /* Ed25519: no context */
    EDB_FORM_CTX,   /* Ed25519ctx: 1 to 255 bytes of context, as the RFC advises against none */
    EDB_FORM_PH     /* Ed25519ph: 0 to 255 bytes of context, and the library hashes the message */
} edb_form;

/* Wherever a call takes a domain, NULL means plain Ed25519. An empty context may be NULL. An
 * unknown form, or a length that the form does not allow, gives EDB_BAD_ARGUMENT. */
typedef struct {
    edb_form form;
    const uint8_t *context;
    size_t context_len;
} edb_domain;

/* edb_signing_key_sign in any form. `sig` may overlap any input, and is written only on success. */
EDB_API int edb_signing_key_sign_with(uint8_t sig[64], const uint8_t *m, size_t mlen,
                                      const edb_signing_key *key, const edb_domain *domain);

/* edb_verify in any form and under any rules. */
EDB_API int edb_verify_with(const uint8_t sig[64], const uint8_t *m, size_t mlen,
                            const uint8_t pk[32], const edb_domain *domain, edb_rules rules);

/* ---- For boot loaders ---- */

/* Ed25519ph for a message whose SHA-512 digest the caller has already. The signatures are those of
 * EDB_FORM_PH. The context has 0 to 255 bytes, and may be NULL if it is empty. */
EDB_API int edb_signing_key_sign_digest(uint8_t sig[64], const uint8_t digest[64],
                                        const edb_signing_key *key, const uint8_t *context,
                                        size_t context_len);
EDB_API int edb_verify_digest(const uint8_t sig[64], const uint8_t digest[64], const uint8_t pk[32],
                              const uint8_t *context, size_t context_len, edb_rules rules);

/* Returns EDB_OK if `pk` is the canonical encoding of a point of prime order L, as every honestly
 * made key is, else EDB_INVALID. It takes up to twice as long as a verification. */
EDB_API int edb_check_public_key(const uint8_t pk[32]);

/* A build with EDB_EXTERNAL_SHA512 leaves hashing to this function, which the program defines, for
 * instance over a hardware engine. It writes the SHA-512 digest of the pieces, joined in order. A
 * piece may be empty, and then NULL, and has any alignment.
 *
 * It cannot report a failure, and must not return from one: signing with a wrong digest can reveal
 * the key. When signing, the pieces and the digest are secret, so it must take constant time and
 * erase its own state. Messages in pieces, batches, bulk calls and blinding still use the
 * library's SHA-512. */
typedef struct {
    const uint8_t *bytes;
    size_t length;
} edb_piece;

void edb_external_sha512(uint8_t digest[64], const edb_piece *pieces, size_t count);

/* ---- Messages in pieces ----
 *
 * The pieces may have any lengths, up to 2^63 bytes in all, even where size_t has 32 bits. The
 * caller allocates the state, which holds no pointer and no secret key: it may be copied, or just
 * abandoned. Its size is the same in every variant and release, and it is not a storage format.
 * One thread at a time may use it. Once a state is closed, every call but init gives
 * EDB_BAD_ARGUMENT. A failed update closes it, so it is enough to check the status of final. */

/* Signs with Ed25519ph. The other forms read the message twice, so they cannot sign in pieces. */
typedef struct {
    uint8_t opaque[EDB_PH_SIGNER_BYTES];
} edb_ph_signer;

EDB_API int edb_ph_signer_init(edb_ph_signer *signer);
EDB_API int edb_ph_signer_update(edb_ph_signer *signer, const uint8_t *piece, size_t length);

/* Writes `sig`, which must not overlap `signer`, and closes the state. On failure it changes
 * neither, so the call can be repeated with a better key or context. */
EDB_API int edb_ph_signer_final(uint8_t sig[64], edb_ph_signer *signer, const edb_signing_key *key,
                                const uint8_t *context, size_t context_len);

/* Verifies any form. Act on no piece before edb_verifier_final has returned EDB_OK. */
typedef struct {
    uint8_t opaque[EDB_VERIFIER_BYTES];
} edb_verifier;

/* Copies what it needs of its inputs, and judges nothing yet. A failure closes the state. */
EDB_API int edb_verifier_init(edb_verifier *verifier, const uint8_t sig[64], const uint8_t pk[32],
                              const edb_domain *domain, edb_rules rules);
EDB_API int edb_verifier_update(edb_verifier *verifier, const uint8_t *piece, size_t length);

/* Returns what edb_verify_with would for the whole message, and closes the state. */
EDB_API int edb_verifier_final(edb_verifier *verifier);

/* ---- Prepared keys: many signatures under one public key ---- */

/* The large table verifies faster, and takes longer to prepare. */
typedef enum { EDB_TABLE_SMALL, EDB_TABLE_LARGE } edb_table_size;

/* EDB_PREPARED_SMALL_BYTES or EDB_PREPARED_LARGE_BYTES, in every variant; 0 for any other size. */
EDB_API size_t edb_prepared_bytes(edb_table_size size);

/* Does the part of verification that depends on `pk` alone. `prepared` has any alignment, and the
 * first edb_prepared_bytes(size) of its `prepared_len` bytes are used. If there are fewer, the
 * status is EDB_BAD_ARGUMENT, which writes nothing. EDB_INVALID means that the rules reject the
 * key; every signature checked against `prepared` is then invalid too.
 *
 * The result holds no pointer, so it may be copied, and shared between threads. It is not a storage
 * format, and it is trusted: whoever can change it can have any signature accepted. */
EDB_API int edb_prepare(void *prepared, size_t prepared_len, const uint8_t pk[32],
                        edb_table_size size, edb_rules rules);

/* Returns what edb_verify_with would for the key and rules given to edb_prepare. Zeroed memory in
 * place of a prepared key gives EDB_BAD_ARGUMENT, and so does a key from a build of the library
 * that lays its table out differently. */
EDB_API int edb_verify_prepared(const uint8_t sig[64], const uint8_t *m, size_t mlen,
                                const void *prepared, const edb_domain *domain);

/* ---- Build information ---- */

/* Tries every operation on known answers, with the back end that this CPU gets, to catch a build
 * that the compiler got wrong. Returns EDB_OK or EDB_SELF_TEST_FAILED. It needs up to 60 KiB of
 * stack, most of it for a prepared key and a batch. */
EDB_API int edb_self_test(void);

/* Parts of that test, for firmware. Each links only the calls that it tries, and needs about 1.5
 * KiB of stack more than they do. */
EDB_API int edb_self_test_sign(void);   /* key generation, and signing in every form */
EDB_API int edb_self_test_verify(void); /* single signatures in every form, whole and in pieces */
EDB_API int edb_self_test_x25519(void);

/* The field arithmetic in use on this CPU: "portable32", "portable64", "umaal", "aarch64", "adx",
 * "avx2", "ifma", "neon", "words32", "thumb2", "compact", "fiat32" or "fiat64". With "ifma", key
 * generation and signing use the code of "avx2". */
EDB_API const char *edb_backend_name(void);

#ifdef __cplusplus
}
#endif

#endif
