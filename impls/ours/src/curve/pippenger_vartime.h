/* Sums of multiples by Pippenger's bucket method. For each window of the scalars, every point is
 * added to the bucket of its signed digit, and running sums then weigh bucket k by k. */

typedef struct {
    point p;
    bool used;
} bucket;

/* The window that takes the fewest field multiplications: 7 for a digit, and in each window 18 to
 * weigh a bucket less 6 as its first point needs no addition. Its buckets fit the workspace. */
static inline unsigned pippenger_width(size_t count, size_t total_bits, unsigned longest) {
    unsigned best = 1;
    size_t best_cost = SIZE_MAX;
    for (unsigned width = 1; sizeof(bucket) << (width - 1) <= sum_workspace_bytes(count); width++) {
        const size_t cost = 7 * total_bits / width + ((size_t)(longest / width + 1) * 6 << width);
        if (cost < best_cost) {
            best = width;
            best_cost = cost;
        }
    }
    return best;
}

static inline void bucket_add_vartime(bucket *into, const edb_table_point *slot, bool subtract) {
    if (into->used) {
        slot_add_to(&into->p, slot, subtract);
        return;
    }
    into->used = true;
    slot_load(&into->p, slot);
    if (subtract) {
        point_negate(&into->p);
    }
}

/* total += the sum of (k + 1) buckets[k]. */
static inline void buckets_weigh_vartime(point *total, bucket *buckets, size_t count) {
    point_addend running; /* the buckets from k up */
    point_factors sum;
    bool started = false;
    for (size_t k = count; k-- > 0;) {
        if (buckets[k].used) {
            if (started) {
                point_add(&sum, &buckets[k].p, &running, false);
                point_finish(&buckets[k].p, &sum);
            }
            point_to_addend(&running, &buckets[k].p);
            started = true;
        }
        if (started) {
            point_add(&sum, total, &running, false);
            point_finish(total, &sum);
        }
    }
}

static inline void pippenger_vartime(point *total, const edb_term *terms, size_t count,
                                     const edb_table_point *slots, void *workspace) {
    size_t total_bits = 0;
    unsigned longest = 0;
    for (size_t i = 0; i < count; i++) {
        const unsigned length = scalar_length_vartime(&terms[i].scalar);
        total_bits += length;
        longest = length > longest ? length : longest;
    }
    const unsigned width = pippenger_width(count, total_bits, longest);
    const size_t bucket_count = (size_t)1 << (width - 1);
    bucket *buckets = workspace;

    /* The highest window ends above the longest scalar, so that its digit is not negative. */
    point_clear(total);
    for (unsigned window = longest / width + 1; window-- > 0;) {
        point_double_in_place(total, width);
        for (size_t k = 0; k < bucket_count; k++) {
            buckets[k].used = false;
        }
        for (size_t i = 0; i < count; i++) {
            const int32_t digit = pippenger_digit(&terms[i].scalar, window * width, width);
            if (digit != 0) {
                bucket_add_vartime(&buckets[(digit < 0 ? -digit : digit) - 1],
                                   &slots[terms[i].slot], digit < 0);
            }
        }
        buckets_weigh_vartime(total, buckets, bucket_count);
    }
}
