/* Long sums of multiples by Pippenger's bucket method, on four windows at once: a band. Each lane
 * has one window.
 *
 * A bucket is a list of the terms whose signed digit has its absolute value. A lane adds the points
 * of all its lists to one running sum, from the highest bucket down, and notes that sum at the end
 * of each list. A point in bucket k is then in k notes, so the notes add up to the window's sum.
 * Whatever the digits, a band takes at most one addition for each term and one for each bucket. */

/* An entry of a list is twice the number of a link, plus 1 if the digit is negative. Link 0 stands
 * for the identity, and ends a list. */
typedef struct {
    uint16_t next[4]; /* for each lane */
    uint16_t term, slot;
} band_link;

typedef struct {
    const edb_term *terms;
    const edb_table_point *slots;
    quad_point *notes;    /* one for each bucket */
    uint16_t (*heads)[4]; /* for each bucket and the digit 0, and each lane */
    band_link *links;     /* after link 0, one for each term that reaches the band */
    size_t link_count;
} band_work;

_Static_assert(sizeof(quad_point) + 2 * (sizeof(uint16_t[4]) + sizeof(band_link)) <=
                   EDB_LANE_STRAUS_TERM_BYTES,
               "the workspace of one term must hold the narrowest band");

EDB_INLINE size_t band_buckets(unsigned width) {
    return (size_t)1 << (width - 1);
}

static inline size_t band_bytes(size_t count, unsigned width) {
    return band_buckets(width) * sizeof(quad_point) +
           (band_buckets(width) + 1) * sizeof(uint16_t[4]) + (count + 1) * sizeof(band_link);
}

/* Gives a link to each term whose scalar has at least `length` bits. */
static inline void band_link_terms_vartime(band_work *work, size_t count, unsigned length) {
    work->links[0] = (band_link){.slot = EDB_BASE_SLOT};
    work->link_count = 1;
    for (size_t i = 0; i < count; i++) {
        if (scalar_length_vartime(&work->terms[i].scalar) >= length) {
            work->links[work->link_count++] =
                (band_link){.term = (uint16_t)i, .slot = work->terms[i].slot};
        }
    }
}

/* Fills the lists with Booth's digits, as pippenger_digit defines them. */
EDB_OUT_OF_LINE void band_sort_vartime(const band_work *work, unsigned offset, unsigned width) {
    uint16_t(*heads)[4] = work->heads;
    band_link *links = work->links;
    const size_t mask = ((size_t)1 << width) - 1;
    memset(heads, 0, (band_buckets(width) + 1) * sizeof *heads);
    for (size_t i = 1; i < work->link_count; i++) {
        const edb_residue *scalar = &work->terms[links[i].term].scalar;
        uint64_t bits = offset == 0 ? scalar->part[0] << 1
                                    : residue_get_bits(scalar, offset - 1, 4 * width + 1);
        EDB_UNROLL
        for (size_t lane = 0; lane < 4; lane++) {
            const size_t negative = (size_t)(bits >> width & 1);
            const size_t bucket = ((((size_t)bits ^ (0 - negative)) & mask) + 1) / 2;
            links[i].next[lane] = heads[bucket][lane];
            heads[bucket][lane] = (uint16_t)(2 * i + negative);
            bits >>= width;
        }
    }
}

/* Where each lane is in its lists. At bucket 0 it has finished. */
typedef struct {
    size_t bucket[4], entry[4];
} band_cursor;

/* Takes each lane's next point, after noting `running` for the lists that have ended. A lane that
 * has finished takes the identity. Returns whether any has not. */
EDB_INLINE bool band_advance_vartime(quad_choice *next, band_cursor *at, const band_work *work,
                                     const quad_point *running) {
    size_t unfinished = 0;
    EDB_UNROLL
    for (size_t lane = 0; lane < 4; lane++) {
        size_t entry = at->entry[lane];
        while (entry == 0 && at->bucket[lane] > 0) {
            const size_t below = --at->bucket[lane];
            quad_copy_lane(&work->notes[below], running, lane);
            entry = below > 0 ? work->heads[below][lane] : 0;
        }
        const band_link *link = &work->links[entry / 2];
        next->slot[lane] = entry > 0 ? &work->slots[link->slot] : identity_slot();
        next->negative[lane] = 0 - (uint64_t)(entry % 2);
        at->entry[lane] = link->next[lane];
        const edb_table_point *later = &work->slots[work->links[link->next[lane] / 2].slot];
        __builtin_prefetch(&later->sum);
        __builtin_prefetch(&later->product);
        unfinished |= entry;
    }
    return unfinished != 0;
}

/* The sum of each of four windows. Every step shortens a list, so the loop ends. */
EDB_OUT_OF_LINE void band_sum_vartime(spread_point windows[4], const band_work *work,
                                      unsigned width) {
    const size_t buckets = band_buckets(width);
    band_cursor at;
    for (size_t lane = 0; lane < 4; lane++) {
        at.bucket[lane] = buckets;
        at.entry[lane] = work->heads[buckets][lane];
    }
    quad_point running;
    quad_choice next;
    lanes_from_small(&running.x, vector_broadcast(0));
    lanes_from_small(&running.y, vector_broadcast(1));
    lanes_copy(&running.t, &running.x);
    lanes_copy(&running.z, &running.y);
    for (bool first = true; band_advance_vartime(&next, &at, work, &running); first = false) {
        if (first) {
            quad_from_slots(&running, &next);
        } else {
            quad_add_slots(&running, &next);
        }
    }

    lanes twice_d;
    lanes_broadcast(&twice_d, &edb_curve_d);
    lanes_add(&twice_d, &twice_d, &twice_d);
    lanes_ready(&twice_d, &twice_d);
    for (size_t k = 1; k < buckets; k++) {
        quad_add(&work->notes[0], &work->notes[k], &twice_d);
    }
    quad_to_spread(windows, &work->notes[0]);
}

/* How many bands span 4 `breadth` bits of `active` terms at the least cost. A band of width w takes
 * w of the breadth. Costs are in products of lanes: 7 for a term, and 12 for a bucket. */
static inline unsigned band_count(unsigned breadth, size_t active, unsigned widest) {
    enum { BAND_OVERHEAD = 10 };
    unsigned best = breadth;
    size_t best_cost = SIZE_MAX;
    for (unsigned bands = breadth; bands > 0 && bands * widest >= breadth; bands--) {
        const size_t buckets = (bands + breadth % bands) * band_buckets(breadth / bands);
        const size_t cost = bands * (7 * active + BAND_OVERHEAD) + 12 * buckets;
        if (cost < best_cost) {
            best = bands;
            best_cost = cost;
        }
    }
    return best;
}

/* total = 2^(4 width) total + the sum of 2^(i width) windows[i]. */
EDB_OUT_OF_LINE void band_append(spread_point *total, const spread_point windows[4],
                                 unsigned width) {
    spread_point sum;
    lanes_copy(&sum.xytz, &total->xytz);
    for (size_t lane = 4; lane-- > 0;) {
        spread_addend addend;
        spread_to_addend(&addend, &windows[lane]);
        for (unsigned i = 0; i < width; i++) {
            spread_double_inline(&sum, &sum);
        }
        spread_add_inline(&sum, &sum, &addend);
    }
    lanes_copy(&total->xytz, &sum.xytz);
}

/* Needs count <= EDB_MAX_TERMS. The bits above a weight's length have fewer terms, and so their own
 * widths. Each stretch of bits ends above its longest scalar, so that the top digit is not
 * negative.
 */
static inline void band_pippenger_vartime(spread_point *total, const edb_term *terms, size_t count,
                                          const edb_table_point *slots, void *workspace) {
    enum { WIDEST = 12, SHORT_BREADTH = EDB_WEIGHT_BITS / 4 + 1 };
    unsigned longest = 0;
    for (size_t i = 0; i < count; i++) {
        const unsigned length = scalar_length_vartime(&terms[i].scalar);
        longest = length > longest ? length : longest;
    }
    unsigned widest = 1;
    while (widest < WIDEST && band_bytes(count, widest + 1) <= sum_workspace_bytes(count)) {
        widest++;
    }
    band_work work = {.terms = terms, .slots = slots, .notes = workspace};
    work.heads = (void *)(work.notes + band_buckets(widest));
    work.links = (void *)(work.heads + band_buckets(widest) + 1);

    spread_set_identity(total);
    for (unsigned top = longest / 4 + 1; top > 0;) {
        const unsigned bottom = top > SHORT_BREADTH ? SHORT_BREADTH : 0;
        band_link_terms_vartime(&work, count, 4 * bottom);
        for (unsigned bands = band_count(top - bottom, work.link_count - 1, widest); bands > 0;
             bands--) {
            const unsigned width = (top - bottom) / bands;
            spread_point windows[4];
            top -= width;
            band_sort_vartime(&work, 4 * top, width);
            band_sum_vartime(windows, &work, width);
            band_append(total, windows, width);
        }
    }
}
