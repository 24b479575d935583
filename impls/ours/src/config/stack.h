/* How much stack a call with a secret may use, and so how much is wiped after it. */
#ifndef EDB_CONFIG_STACK_H
#define EDB_CONFIG_STACK_H

#if EDB_WITH_PAIRED_COMB
#define EDB_WAITING_BYTES ((EDB_WITH_PORTABLE64 ? 120 : 96) * EDB_COMB_BLOCKS)
#else
#define EDB_WAITING_BYTES 0
#endif

/* More stack than hashing or a multiplication by a secret takes, unless blinded or in AVX2. A
 * microcontroller has little to spare, and no vector code to deepen its frames. */
#if EDB_WITH_NEON /* enough for the back end without lanes too */
#define EDB_SECRET_STACK_BYTES 4352
#elif EDB_WITH_UMAAL && EDB_CORTEX_M && defined(__OPTIMIZE__)
#define EDB_SECRET_STACK_BYTES \
    (1536 + (EDB_WITH_PAIRED_COMB ? EDB_WAITING_BYTES : 256 * EDB_KERNELS))
#elif EDB_SMALL_CORE && (EDB_WITH_WORDS32 || EDB_WITH_THUMB2) && EDB_FOR_SIZE && \
    defined(__OPTIMIZE__)
#ifdef __OPTIMIZE_SIZE__
#define EDB_SECRET_STACK_BYTES (1792 + EDB_WAITING_BYTES)
#else /* at -O3, inlining across files merges frames that would not be live together */
#define EDB_SECRET_STACK_BYTES (2560 + EDB_WAITING_BYTES)
#endif
#elif defined(__OPTIMIZE_SIZE__) && EDB_FOR_SIZE && \
    !EDB_WITH_FIAT /* whose products spill at any level */
#define EDB_SECRET_STACK_BYTES (2048 + EDB_WAITING_BYTES)
#elif defined(__i386__) && !EDB_WITH_AVX2 /* with so few registers, nearly all is spilled */
#define EDB_SECRET_STACK_BYTES 4608
#else
#define EDB_SECRET_STACK_BYTES (3072 + EDB_WAITING_BYTES)
#endif

/* The depths here are those that `make compiler-matrix` finds. Any other compiler gets twice as
 * much, unless the build defines EDB_WIPE_BYTES. */
#if !defined(__GNUC__) || defined(__apple_build_version__)
#define EDB_WIPE_FACTOR 2
#elif defined(__clang__)
#define EDB_WIPE_FACTOR (__clang_major__ >= 13 && __clang_major__ <= 23 ? 1 : 2)
#else
#define EDB_WIPE_FACTOR (__GNUC__ >= 11 && __GNUC__ <= 16 ? 1 : 2)
#endif

/* How much stack is wiped after key generation or signing, and after X25519. */
#if defined(EDB_WIPE_BYTES)
#define EDB_SIGN_WIPE_BYTES EDB_WIPE_BYTES
#elif EDB_TINY && defined(__OPTIMIZE_SIZE__) && defined(__ARM_ARCH_7EM__) && __GNUC__ == 12 && \
    !defined(__clang__) && !defined(__SSP__) && !defined(__SSP_STRONG__) && !defined(__SSP_ALL__)
#define EDB_SIGN_WIPE_BYTES 880
#elif EDB_TINY && defined(__OPTIMIZE__)
#define EDB_SIGN_WIPE_BYTES (EDB_WIPE_FACTOR * 1280)
#else
#define EDB_SIGN_WIPE_BYTES \
    (EDB_WIPE_FACTOR *      \
     (EDB_SECRET_STACK_BYTES + (EDB_BLINDING ? 1024 : 0) + (EDB_WITH_AVX2 ? 9216 : 0)))
#endif
#ifdef EDB_WIPE_BYTES
#define EDB_X25519_WIPE_BYTES EDB_WIPE_BYTES
#else
#define EDB_X25519_WIPE_BYTES (EDB_WIPE_FACTOR * (EDB_WITH_AVX2 ? 12288 : EDB_SECRET_STACK_BYTES))
#endif

/* How many keys or signatures of a bulk call share an inversion, and the wipe after that call. */
#define EDB_BULK_GROUP (EDB_WITH_AVX2 ? 16 : EDB_SMALL_CORE || EDB_CORTEX_M || EDB_TINY ? 4 : 8)
#define EDB_BULK_WIPE_BYTES \
    (EDB_SIGN_WIPE_BYTES +  \
     EDB_WIPE_FACTOR * (512 * EDB_BULK_GROUP + 512 + (EDB_WITH_AVX2 ? 15360 : 0)))

#endif
