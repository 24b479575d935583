/* Integers modulo p = 2^255 - 19, packed into 256 bits: the form that every field back end reads
 * and writes, and the form of the tables. */
#ifndef EDB_RESIDUE_H
#define EDB_RESIDUE_H

#include "util/word.h"

typedef struct {
    uint64_t part[4]; /* least significant first */
} edb_residue;

/* Bits [offset, offset + width) of `x`. Needs offset < 256 and width < 64, both public. */
EDB_KERNEL_INLINE uint64_t residue_get_bits(const edb_residue *x, unsigned offset, unsigned width) {
    const unsigned index = offset / 64;
    const unsigned shift = offset % 64;
    uint64_t bits = x->part[index] >> shift;
    if (shift + width > 64 && index < 3) {
        bits |= x->part[index + 1] << (64 - shift);
    }
    return bits & (((uint64_t)1 << width) - 1);
}

/* ORs bits * 2^offset into `x`. Needs a public offset < 256. */
EDB_INLINE void residue_or_bits(edb_residue *x, unsigned offset, uint64_t bits) {
    const unsigned index = offset / 64;
    const unsigned shift = offset % 64;
    x->part[index] |= bits << shift;
    if (shift > 0 && index < 3) {
        x->part[index + 1] |= bits >> (64 - shift);
    }
}

void edb_residue_from_bytes(edb_residue *x, const uint8_t in[32]);
void edb_residue_to_bytes(uint8_t out[32], const edb_residue *x);

/* Brings any 256-bit value below p. */
void edb_residue_canonicalize(edb_residue *x);

/* Replaces x < p with its inverse, which need not be canonical. The inverse of 0 is 0. */
void edb_residue_invert(edb_residue *x);

/* The same for a public x. */
#if EDB_WITH_BINARY_GCD
void edb_residue_invert_vartime(edb_residue *x);
#else
static inline void edb_residue_invert_vartime(edb_residue *x) {
    edb_residue_invert(x);
}
#endif

#endif
