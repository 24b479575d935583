/* The back ends, and which of them a build has. A back end is the curve code, compiled over one
 * implementation of the field. */
#ifndef EDB_CONFIG_BACKENDS_H
#define EDB_CONFIG_BACKENDS_H

#define EDB_BACKEND_PORTABLE32 1
#define EDB_BACKEND_PORTABLE64 2
#define EDB_BACKEND_ADX 3
#define EDB_BACKEND_AVX2 4
#define EDB_BACKEND_IFMA 5
#define EDB_BACKEND_UMAAL 6
#define EDB_BACKEND_AARCH64 7
#define EDB_BACKEND_COMPACT 8
#define EDB_BACKEND_FIAT32 9
#define EDB_BACKEND_FIAT64 10
#define EDB_BACKEND_WORDS32 11
#define EDB_BACKEND_THUMB2 12
#define EDB_BACKEND_NEON 16

/* Each is in backend_NAME.c. */
/* clang-format off */
#define EDB_BACKENDS(X) \
    X(portable32) X(portable64) X(adx) X(avx2) X(fma) X(ifma) X(umaal) X(aarch64) X(compact) \
    X(fiat32) X(fiat64) X(words32) X(thumb2) X(thumb2_public) X(neon)
/* clang-format on */

#ifdef EDB_BACKEND
#define EDB_FORCED 1
#else
#define EDB_FORCED 0
#endif

/* EDB_DISPATCH: build several back ends, and choose between them at run time. The vector ones are
 * large, and quick only when unrolled, so they join only a build for speed. */
#if !EDB_FORCED && EDB_PREFER_NATIVE && (EDB_X86_64 || (EDB_X86 && EDB_FOR_SPEED))
#define EDB_DISPATCH 1
#else
#define EDB_DISPATCH 0
#endif

#if !EDB_FORCED
#if EDB_PREFER_NATIVE && EDB_AARCH64
#define EDB_BACKEND EDB_BACKEND_AARCH64
#elif EDB_HAS_UMAAL && !EDB_SHORT_MULTIPLY && !EDB_TINY && EDB_VARIANT != EDB_VARIANT_FIAT
#define EDB_BACKEND EDB_BACKEND_UMAAL
#elif EDB_SHORT_MULTIPLY && EDB_HAS_THUMB2 && EDB_KERNELS && EDB_VARIANT != EDB_VARIANT_FIAT
#define EDB_BACKEND EDB_BACKEND_THUMB2
#elif (EDB_SMALL_CORE || EDB_SHORT_MULTIPLY) && !EDB_TINY && EDB_VARIANT != EDB_VARIANT_FIAT
#define EDB_BACKEND EDB_BACKEND_WORDS32
#elif defined(__SIZEOF_INT128__) && !defined(__wasm__) /* which has no wide product */ && !EDB_TINY
#define EDB_BACKEND EDB_BACKEND_PORTABLE64
#else
#define EDB_BACKEND EDB_BACKEND_PORTABLE32
#endif
#endif

/* Two variants have fields of their own, for which a portable back end only names the word size. */
#if EDB_TINY && EDB_BACKEND == EDB_BACKEND_PORTABLE32
#undef EDB_BACKEND
#define EDB_BACKEND EDB_BACKEND_COMPACT
#elif EDB_VARIANT == EDB_VARIANT_FIAT && EDB_BACKEND == EDB_BACKEND_PORTABLE32
#undef EDB_BACKEND
#define EDB_BACKEND EDB_BACKEND_FIAT32
#elif EDB_VARIANT == EDB_VARIANT_FIAT && EDB_BACKEND == EDB_BACKEND_PORTABLE64
#undef EDB_BACKEND
#define EDB_BACKEND EDB_BACKEND_FIAT64
#endif

/* A vector back end leaves some work to the others: ifma key generation and signing to avx2, and
 * avx2 what has no four lanes to adx, or on 32-bit x86 to portable32. */
#define EDB_FORCED_LANES (EDB_BACKEND == EDB_BACKEND_AVX2 || EDB_BACKEND == EDB_BACKEND_IFMA)
#define EDB_DISPATCHED_LANES (EDB_DISPATCH && EDB_FOR_SPEED && EDB_ALIGNS_VECTORS)
#define EDB_WITH_AVX2 (EDB_FORCED_LANES || EDB_DISPATCHED_LANES)
#define EDB_WITH_IFMA (EDB_BACKEND == EDB_BACKEND_IFMA || EDB_DISPATCHED_LANES)
#define EDB_WITH_ADX \
    (EDB_BACKEND == EDB_BACKEND_ADX || (EDB_X86_64 && (EDB_DISPATCH || EDB_FORCED_LANES)))
#define EDB_WITH_PORTABLE32 \
    (EDB_BACKEND == EDB_BACKEND_PORTABLE32 || (EDB_FORCED_LANES && !EDB_X86_64))
#define EDB_WITH_PORTABLE64 (EDB_BACKEND == EDB_BACKEND_PORTABLE64)
#define EDB_WITH_UMAAL (EDB_BACKEND == EDB_BACKEND_UMAAL || (EDB_FORCED_NEON && !EDB_AARCH64))
#define EDB_WITH_THUMB2 (EDB_BACKEND == EDB_BACKEND_THUMB2)
#define EDB_WITH_WORDS32 (EDB_BACKEND == EDB_BACKEND_WORDS32)
#define EDB_WITH_AARCH64 (EDB_BACKEND == EDB_BACKEND_AARCH64 || (EDB_FORCED_NEON && EDB_AARCH64))
#define EDB_WITH_COMPACT (EDB_BACKEND == EDB_BACKEND_COMPACT)
#define EDB_WITH_FIAT32 (EDB_BACKEND == EDB_BACKEND_FIAT32)
#define EDB_WITH_FIAT64 (EDB_BACKEND == EDB_BACKEND_FIAT64)
#define EDB_WITH_FIAT (EDB_WITH_FIAT32 || EDB_WITH_FIAT64)

/* neon leaves what has no two lanes to aarch64 or umaal. Where the compiler does not promise NEON,
 * a build that forces no back end asks the system. */
#define EDB_FORCED_NEON (EDB_BACKEND == EDB_BACKEND_NEON)
#if !EDB_FORCED && EDB_PREFER_NATIVE && EDB_FOR_SPEED && EDB_BUILDS_NEON && !EDB_SHORT_MULTIPLY && \
    (defined(__ARM_NEON) || EDB_HAS_AUXV)
#define EDB_WITH_NEON 1
#else
#define EDB_WITH_NEON EDB_FORCED_NEON
#endif
#if EDB_WITH_NEON && !EDB_FORCED && !defined(__ARM_NEON)
#define EDB_PROBES_NEON 1
#else
#define EDB_PROBES_NEON 0
#endif

/* EDB_FIELD is the back end without lanes or, with EDB_DISPATCH, the one that any CPU runs. */
#if EDB_WITH_PORTABLE32
#define EDB_FIELD portable32
#define EDB_WORD_BITS 32
#elif EDB_WITH_PORTABLE64
#define EDB_FIELD portable64
#define EDB_WORD_BITS 64
#elif EDB_WITH_ADX
#define EDB_FIELD adx
#define EDB_WORD_BITS 64
#elif EDB_WITH_UMAAL
#define EDB_FIELD umaal
#define EDB_WORD_BITS 32
#elif EDB_WITH_THUMB2
#define EDB_FIELD thumb2
#define EDB_WORD_BITS 32
#elif EDB_WITH_WORDS32
#define EDB_FIELD words32
#define EDB_WORD_BITS 32
#elif EDB_WITH_AARCH64
#define EDB_FIELD aarch64
#define EDB_WORD_BITS 64
#elif EDB_WITH_COMPACT
#define EDB_FIELD compact
#define EDB_WORD_BITS 32
#elif EDB_WITH_FIAT32
#define EDB_FIELD fiat32
#define EDB_WORD_BITS 32
#elif EDB_WITH_FIAT64
#define EDB_FIELD fiat64
#define EDB_WORD_BITS 64
#else
#error "unknown EDB_BACKEND"
#endif

#if EDB_TINY != EDB_WITH_COMPACT
#error "EDB_VARIANT_TINY has one field, EDB_BACKEND_COMPACT, which no other variant has"
#elif (EDB_VARIANT == EDB_VARIANT_FIAT) != EDB_WITH_FIAT
#error "EDB_VARIANT_FIAT has the back ends FIAT32 and FIAT64 alone, and no other variant has them"
#elif (EDB_WITH_PORTABLE64 || EDB_WITH_FIAT64) && !defined(__SIZEOF_INT128__)
#error "EDB_BACKEND_PORTABLE64 and FIAT64 need a compiler and target with __int128"
#elif EDB_FORCED_NEON && !(EDB_BUILDS_NEON && EDB_PREFER_NATIVE)
#error \
    "EDB_BACKEND_NEON needs EDB_VARIANT_FAST, little-endian aarch64 or ARMv7-A, and GNU extensions"
#elif EDB_WITH_ADX && !EDB_X86_64
#error "EDB_BACKEND_ADX needs x86_64 and GNU inline assembly"
#elif EDB_WITH_AARCH64 && !EDB_AARCH64
#error "EDB_BACKEND_AARCH64 needs aarch64 and GNU inline assembly"
#elif EDB_WITH_UMAAL && !EDB_HAS_UMAAL
#error "EDB_BACKEND_UMAAL needs ARMv7 with DSP, and GNU assembly"
#elif EDB_WITH_THUMB2 && !EDB_HAS_THUMB2
#error "EDB_BACKEND_THUMB2 needs ARMv7, and GNU assembly"
#elif EDB_FORCED_LANES && !(EDB_X86 && EDB_PREFER_NATIVE)
#error "EDB_BACKEND_AVX2 and EDB_BACKEND_IFMA need EDB_VARIANT_FAST, x86 and GNU extensions"
#endif

#endif
