/* What batches ask of a back end: to decode many points once, and to sum multiples of any of them.
 * For public data only. */
#ifndef EDB_SUMS_H
#define EDB_SUMS_H

#include "backend.h"
#include "edb25519.h"
#include "tables.h"

/* Room for a field element of any back end. */
#ifdef EDB_CHECKED
#define EDB_MAX_FIELD_BYTES ((size_t)48)
#else
#define EDB_MAX_FIELD_BYTES ((size_t)40)
#endif

/* Decoded points are kept in numbered slots, as table points below p, which every back end reads.
 */
#define EDB_BASE_SLOT 0

static inline const edb_table_point *identity_slot(void) {
    static const edb_table_point halves_and_zero = {
        {{UINT64_MAX - 8, UINT64_MAX, UINT64_MAX, UINT64_MAX >> 2}},
        {{UINT64_MAX - 8, UINT64_MAX, UINT64_MAX, UINT64_MAX >> 2}},
        {{0}},
    };
    return &halves_and_zero;
}

/* A scalar below L times the point in a slot. At most one term of a sum has EDB_BASE_SLOT. */
typedef struct {
    edb_residue scalar;
    uint16_t slot;
} edb_term;

/* The algorithms are quickest when many scalars are no longer than a batch's weights. */
#define EDB_WEIGHT_BITS 128

/* A list of terms takes 16 bits for a term's number and its sign. */
#define EDB_MAX_TERMS (UINT16_MAX / 2)

/* A point in extended coordinates, each below p. */
typedef struct {
    edb_residue xytz[4];
} edb_sum;

/* Straus and Bos-Coster need memory for each term, so they take a long sum in passes. */
#define EDB_STRAUS_PASS_TERMS ((size_t)129)
#define EDB_STRAUS_TERM_BYTES \
    (EDB_WNAF_DIGITS + ((4 * EDB_MAX_FIELD_BYTES) << (EDB_TERM_WINDOW - 1)))
#define EDB_LANE_STRAUS_PASS_TERMS ((size_t)65)
#define EDB_LANE_STRAUS_TERM_BYTES \
    (EDB_WNAF_DIGITS + ((8 * EDB_MAX_FIELD_BYTES) << (EDB_TERM_WINDOW - 1)))
#define EDB_BOS_COSTER_PASS_TERMS ((size_t)2049)
#define EDB_BOS_COSTER_TERM_BYTES (4 * EDB_MAX_FIELD_BYTES + sizeof(edb_residue) + sizeof(uint64_t))
#define EDB_WORKSPACE_ALIGNMENT 32

/* The workspace that serves every algorithm for up to `terms` terms, at least one. It depends on
 * the back ends that are built, and not on the one in use. */
static inline size_t sum_workspace_bytes(size_t terms) {
    const size_t straus =
        (terms < EDB_STRAUS_PASS_TERMS ? terms : EDB_STRAUS_PASS_TERMS) * EDB_STRAUS_TERM_BYTES;
    const size_t lane_straus =
        (terms < EDB_LANE_STRAUS_PASS_TERMS ? terms : EDB_LANE_STRAUS_PASS_TERMS) *
        (EDB_WITH_AVX2 ? EDB_LANE_STRAUS_TERM_BYTES : 0);
    const size_t bos_coster =
        (terms < EDB_BOS_COSTER_PASS_TERMS ? terms | 1 : EDB_BOS_COSTER_PASS_TERMS) *
        EDB_BOS_COSTER_TERM_BYTES;
    const size_t either_straus = straus > lane_straus ? straus : lane_straus;
    return either_straus > bos_coster ? either_straus : bos_coster;
}

/* The first share when `count` > 0 things are split evenly into the fewest shares of at most
 * `limit`. No share is then left small, and so dear for its size. */
static inline size_t even_share(size_t count, size_t limit) {
    return (count - 1) / ((count - 1) / limit + 1) + 1;
}

/* The length in bits; 0 for 0. */
static inline unsigned scalar_length_vartime(const edb_residue *s) {
    for (unsigned i = 4; i-- > 0;) {
        if (s->part[i] != 0) {
#ifdef __GNUC__
            return 64 * i + 64 - (unsigned)__builtin_clzll(s->part[i]);
#else
            unsigned length = 64;
            while (s->part[i] >> (length - 1) == 0) {
                length--;
            }
            return 64 * i + length;
#endif
        }
    }
    return 0;
}

/* Straus's window for a term: a shorter scalar repays a smaller table. */
static inline unsigned term_window_vartime(const edb_residue *scalar) {
    const unsigned length = scalar_length_vartime(scalar);
    const unsigned short_window = length > 8 ? EDB_WEIGHT_WINDOW : 1;
    return length > EDB_WEIGHT_BITS ? EDB_TERM_WINDOW : short_window;
}

/* Booth's digit, at most 2^(width-1) in absolute value: the window as a two's complement number,
 * plus the bit below it. No carry passes between windows. */
static inline int32_t pippenger_digit(const edb_residue *scalar, unsigned offset, unsigned width) {
    const uint32_t bits = (uint32_t)(offset == 0 ? residue_get_bits(scalar, 0, width) << 1
                                                 : residue_get_bits(scalar, offset - 1, width + 1));
    return (int32_t)((bits + 1) >> 1) - (int32_t)(bits >> width << width);
}

/* fill_slots_vartime    puts B in EDB_BASE_SLOT, and minus the point encodings[i] in slot i + 1 if
 *                       on_curve[i], which it sets. It applies no rules.
 * sum_terms_vartime     sums up to EDB_MAX_TERMS by a named algorithm, not EDB_BATCH_AUTOMATIC.
 * sum_subtract_vartime  takes `part` from `sum`. The vector back ends leave it to the others.
 * The last two tell whether the result has small order. */
#define EDB_DECLARE_SUMS(name)                                                             \
    void edb_##name##_fill_slots_vartime(edb_table_point *slots, bool *on_curve,           \
                                         const uint8_t *const *encodings, size_t count);   \
    bool edb_##name##_sum_terms_vartime(edb_sum *sum, const edb_term *terms, size_t count, \
                                        const edb_table_point *slots,                      \
                                        edb_batch_algorithm algorithm, void *workspace);   \
    bool edb_##name##_sum_subtract_vartime(edb_sum *sum, const edb_sum *part);
EDB_BACKENDS(EDB_DECLARE_SUMS)

#endif
