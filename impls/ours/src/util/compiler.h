/* Compiler hints. None of them changes a result. */
#ifndef EDB_COMPILER_H
#define EDB_COMPILER_H

#include "../config.h"

#ifdef __has_feature
#define EDB_HAS_FEATURE(name) __has_feature(name)
#else
#define EDB_HAS_FEATURE(name) 0
#endif

/* Under a sanitizer, inlining and unrolling would make the vector code take minutes to compile. */
#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && \
    !EDB_HAS_FEATURE(address_sanitizer) && !EDB_HAS_FEATURE(memory_sanitizer) &&    \
    !EDB_HAS_FEATURE(undefined_behavior_sanitizer)
#define EDB_FORCE_INLINE static inline __attribute__((always_inline))
#ifdef __clang__
#define EDB_FORCE_UNROLL _Pragma("unroll")
#else
#define EDB_FORCE_UNROLL _Pragma("GCC unroll 16")
#endif
#else
#define EDB_FORCE_INLINE static inline
#define EDB_FORCE_UNROLL
#endif

/* These trade size for speed: the first two only for EDB_OPTIMIZE_SPEED, and the others for
 * EDB_OPTIMIZE_BALANCED too. */
#if EDB_FOR_SIZE
#define EDB_INLINE static inline
#define EDB_UNROLL
#else
#define EDB_INLINE EDB_FORCE_INLINE
#define EDB_UNROLL EDB_FORCE_UNROLL
#endif
#if EDB_KERNELS
#define EDB_KERNEL_INLINE EDB_FORCE_INLINE
#define EDB_KERNEL_UNROLL EDB_FORCE_UNROLL
#else
#define EDB_KERNEL_INLINE EDB_INLINE
#define EDB_KERNEL_UNROLL EDB_UNROLL
#endif

#if defined(__clang__)
#define EDB_KEEP_ROLLED _Pragma("nounroll")
#elif defined(__GNUC__)
#define EDB_KEEP_ROLLED _Pragma("GCC unroll 1")
#else
#define EDB_KEEP_ROLLED
#endif

/* EDB_OWN_FRAME is for an external function with large variables. Inlined, as in the amalgamation
 * or by LTO, they would lie above its caller's other calls, and push those past a wipe of the
 * stack. */
#ifdef __GNUC__
#define EDB_OWN_FRAME __attribute__((noinline))
#define EDB_OUT_OF_LINE static __attribute__((noinline, unused))
#define EDB_ALWAYS_INLINE static inline __attribute__((always_inline))
#else
#define EDB_OWN_FRAME
#define EDB_ALWAYS_INLINE static inline
#define EDB_OUT_OF_LINE static
#endif

/* The functions between these two may use the CPU features that are named. Needs gcc or clang. */
#define EDB_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define EDB_TARGET_BEGIN(features) \
    EDB_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define EDB_TARGET_END _Pragma("clang attribute pop")
#else
#define EDB_TARGET_BEGIN(features) _Pragma("GCC push_options") EDB_PRAGMA(GCC target(features))
#define EDB_TARGET_END _Pragma("GCC pop_options")
#endif

#define EDB_TEXT_EXPANDED(x) #x
#define EDB_TEXT(x) EDB_TEXT_EXPANDED(x)
#define EDB_JOIN_EXPANDED(a, b) a##_##b
#define EDB_JOIN(a, b) EDB_JOIN_EXPANDED(a, b)

/* In code that is compiled once for each back end: its private names, and those of backend.h. */
#define EDB_LOCAL(name) EDB_JOIN(EDB_INSTANCE, name)
#define EDB_EXPORTED(name) EDB_JOIN(EDB_JOIN(edb, EDB_INSTANCE), name)

#endif
