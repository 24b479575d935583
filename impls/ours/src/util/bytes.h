/* Byte strings: integers in either byte order at any alignment, and erasure. */
#ifndef EDB_BYTES_H
#define EDB_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "compiler.h"

#if EDB_WORD_MOVES
typedef struct __attribute__((packed, may_alias)) {
    uint32_t value;
} bytes_word;

EDB_KERNEL_INLINE uint32_t load_le32(const uint8_t in[4]) {
    return ((const bytes_word *)in)->value;
}

EDB_KERNEL_INLINE void store_le32(uint8_t out[4], uint32_t value) {
    ((bytes_word *)out)->value = value;
}
#else
EDB_KERNEL_INLINE uint32_t load_le32(const uint8_t in[4]) {
    return (uint32_t)in[3] << 24 | (uint32_t)in[2] << 16 | (uint32_t)in[1] << 8 | in[0];
}
#endif

EDB_INLINE uint64_t load_le64(const uint8_t in[8]) {
    uint64_t value = 0;
#if EDB_PLAIN_MOVES
    __builtin_memcpy(&value, in, sizeof value);
#elif EDB_WORD_MOVES
    value = (uint64_t)load_le32(in + 4) << 32 | load_le32(in);
#else
    EDB_UNROLL
    for (int i = 7; i >= 0; i--) {
        value = value << 8 | in[i];
    }
#endif
    return value;
}

EDB_INLINE uint64_t load_be64(const uint8_t in[8]) {
    uint64_t value = 0;
    EDB_UNROLL
    for (int i = 0; i < 8; i++) {
        value = value << 8 | in[i];
    }
    return value;
}

EDB_INLINE void store_le64(uint8_t out[8], uint64_t value) {
#if EDB_PLAIN_MOVES
    __builtin_memcpy(out, &value, sizeof value);
#elif EDB_WORD_MOVES
    store_le32(out, (uint32_t)value);
    store_le32(out + 4, (uint32_t)(value >> 32));
#else
    EDB_UNROLL
    for (int i = 0; i < 8; i++) {
        out[i] = (uint8_t)value;
        value >>= 8;
    }
#endif
}

EDB_INLINE void store_be64(uint8_t out[8], uint64_t value) {
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__))
    value = __builtin_bswap64(value); /* gcc does not always find this in the loop */
    __builtin_memcpy(out, &value, sizeof value);
#elif EDB_WORD_MOVES
    store_le64(out, __builtin_bswap64(value));
#else
    EDB_UNROLL
    for (int i = 7; i >= 0; i--) {
        out[i] = (uint8_t)value;
        value >>= 8;
    }
#endif
}

/* Returns `length`, unknown to the compiler if `hide`. A memcpy or memset of it is then a call. */
EDB_ALWAYS_INLINE size_t opaque_length(size_t length, bool hide) {
#ifdef __GNUC__
    if (hide && EDB_FOR_SIZE) { /* config/stack.h's tight bounds were found with this form */
        __asm__ volatile("" : "+r"(length));
    } else if (hide) {
        __asm__("" : "+r"(length));
    }
#else
    (void)hide;
#endif
    return length;
}

/* memcpy. In a build for size it is always a call, which is shorter than gcc's own copy. */
EDB_ALWAYS_INLINE void copy_bytes(void *to, const void *from, size_t length) {
    memcpy(to, from, opaque_length(length, EDB_FOR_SIZE));
}

/* Zeroes memory even if it is never read again. A frame of its own could save a scratch register,
 * and with it a secret, where nothing wipes it. */
EDB_ALWAYS_INLINE void wipe(void *secret, size_t length) {
#ifdef __GNUC__
    memset(secret, 0, length);
    __asm__ volatile("" : : "r"(secret) : "memory");
#else
    volatile uint8_t *bytes = secret;
    for (size_t i = 0; i < length; i++) {
        bytes[i] = 0;
    }
#endif
}

#endif
