/* Long sums of multiples by Pippenger's method with lists, as in lanes/pippenger_vartime.h, but one
 * window at a time on a spread point. */

/* An entry of a list is twice the number of a term, plus 1 if its digit is negative. */
enum { NEON_LIST_END = UINT16_MAX };

static inline size_t neon_lists_bytes(size_t count, unsigned width) {
    return (count + ((size_t)1 << (width - 1))) * sizeof(uint16_t);
}

_Static_assert(sizeof(spread_term) <= EDB_STRAUS_TERM_BYTES,
               "without AVX2, this is all the workspace that a term has");

/* The width that costs least for each bit, at 3 for each of the `active` terms and 4 for a bucket.
 * Its lists fit the workspace of `count` terms. */
static inline unsigned neon_window_width(size_t active, size_t count) {
    unsigned width = 1;
    while (width < 15 && neon_lists_bytes(count, width + 1) <= sum_workspace_bytes(count) &&
           ((size_t)2 << width) * (width - 1) < 3 * active) {
        width++;
    }
    return width;
}

/* total += the sum of each term's digit in the window times its point. */
static inline void neon_add_window_vartime(spread_point *total, const edb_term *terms, size_t count,
                                           const edb_table_point *slots, uint16_t *next,
                                           unsigned offset, unsigned width) {
    const size_t buckets = (size_t)1 << (width - 1);
    uint16_t *heads = next + count;
    memset(heads, 0xff, buckets * sizeof *heads);
    for (size_t i = 0; i < count; i++) {
        const int32_t digit = pippenger_digit(&terms[i].scalar, offset, width);
        if (digit != 0) {
            uint16_t *head = &heads[(digit < 0 ? -digit : digit) - 1];
            next[i] = *head;
            *head = (uint16_t)(2 * i + (digit < 0));
        }
    }

    spread_point running;
    spread_addend addend;
    bool started = false;
    spread_set_identity(&running);
    for (size_t bucket = buckets; bucket-- > 0;) {
        for (size_t entry = heads[bucket]; entry != NEON_LIST_END; entry = next[entry / 2]) {
            spread_load_addend(&addend, &slots[terms[entry / 2].slot]);
            if (entry % 2 == 1) {
                spread_negate_addend(&addend, &addend);
            }
            spread_add(&running, &running, &addend);
        }
        if (heads[bucket] != NEON_LIST_END) {
            spread_to_addend(&addend, &running);
            started = true;
        }
        if (started) {
            spread_add(total, total, &addend);
        }
    }
}

/* Needs count <= EDB_MAX_TERMS. The bits above a weight's length have fewer terms, and so their own
 * width. Each stretch of bits ends above its longest scalar, so that the top digit is not
 * negative. */
static inline void band_pippenger_vartime(spread_point *total, const edb_term *terms, size_t count,
                                          const edb_table_point *slots, void *workspace) {
    unsigned longest = 0;
    size_t long_terms = 0;
    for (size_t i = 0; i < count; i++) {
        const unsigned length = scalar_length_vartime(&terms[i].scalar);
        longest = length > longest ? length : longest;
        long_terms += length > EDB_WEIGHT_BITS;
    }
    spread_set_identity(total);
    for (unsigned top = longest + 1; top > 0;) {
        const unsigned bottom = top > EDB_WEIGHT_BITS + 1 ? EDB_WEIGHT_BITS + 1 : 0;
        const unsigned width = (unsigned)even_share(
            top - bottom, neon_window_width(bottom > 0 ? long_terms : count, count));
        top -= width;
        for (unsigned i = 0; i < width; i++) {
            spread_double(total, total);
        }
        neon_add_window_vartime(total, terms, count, slots, workspace, top, width);
    }
}
