/* What the back ends with eight full 32-bit limbs share. Every 256-bit value is allowed at every
 * magnitude, and 2^256 = 38 modulo p. */
#ifndef EDB_FIELD_EIGHT_LIMBS_H
#define EDB_FIELD_EIGHT_LIMBS_H

#include "../residue.h"

#define EDB_EIGHT_LIMBS(name)                                                      \
    static inline edb_word name##_limb_bound(unsigned index, unsigned magnitude) { \
        (void)index;                                                               \
        (void)magnitude;                                                           \
        return UINT32_MAX;                                                         \
    }                                                                              \
    EDB_INLINE void name##_unpack(uint32_t r[8], const edb_residue *x) {           \
        EDB_KERNEL_UNROLL                                                          \
        for (unsigned i = 0; i < 8; i += 2) {                                      \
            r[i] = (uint32_t)x->part[i / 2];                                       \
            r[i + 1] = (uint32_t)(x->part[i / 2] >> 32);                           \
        }                                                                          \
    }                                                                              \
    EDB_INLINE void name##_pack(edb_residue *x, const uint32_t a[8]) {             \
        EDB_UNROLL                                                                 \
        for (unsigned i = 0; i < 8; i += 2) {                                      \
            x->part[i / 2] = a[i] | (uint64_t)a[i + 1] << 32;                      \
        }                                                                          \
    }                                                                              \
    enum { name##_limb_count = 8 }

#endif
