/* Four verifications, one in each lane: the sum of halves.h by Straus's method. All lanes must add
 * at the same positions, so the windows are fixed. Nothing passes from one lane to another, and so
 * a lane that holds no point spoils only its own sum. */

/* The digits of A and R have 4 bits, and run from -8 to 7. */
enum { EDB_LOCAL(digit_count) = 64, EDB_LOCAL(multiple_count) = 8 };

/* The multiples from 1 up of four points, and the digits of each lane's scalar. */
typedef struct {
    quad_addend multiples[EDB_LOCAL(multiple_count)];
    int8_t digits[EDB_LOCAL(digit_count)][4];
} quad_term;

/* Gives a lane the digits of a scalar below 2^253, or of minus it. Returns how many are in use. */
static inline unsigned quad_term_recode_vartime(quad_term *r, size_t lane, const uint8_t scalar[32],
                                                bool negative) {
    unsigned used = 0;
    int carry = 0;
    for (unsigned i = 0; i < EDB_LOCAL(digit_count); i++) {
        const int value = (scalar[i / 2] >> i % 2 * 4 & 15) + carry;
        carry = (value + 8) >> 4;
        const int digit = value - 16 * carry;
        r->digits[i][lane] = (int8_t)(negative ? -digit : digit);
        used = digit != 0 ? i + 1 : used;
    }
    return used;
}

/* For points with z = 1 whose coordinates are operands. An even multiple is a doubling. */
EDB_OUT_OF_LINE void quad_term_tabulate(quad_term *r, const quad_point *p) {
    quad_factors halves[EDB_LOCAL(multiple_count) / 2]; /* the multiples that are to be doubled */
    quad_point multiple;
    quad_step_from_identity(&halves[0]);
    lanes_copy(&halves[0].e, &p->x);
    lanes_copy(&halves[0].h, &p->y);
    quad_to_addend(&r->multiples[0], p);
    for (size_t n = 2; n <= EDB_LOCAL(multiple_count); n++) {
        quad_factors other;
        quad_factors *next = n <= EDB_LOCAL(multiple_count) / 2 ? &halves[n - 1] : &other;
        if (n % 2 == 0) {
            quad_step_double(next, &halves[n / 2 - 1]);
        } else {
            quad_step_add(next, &multiple, &r->multiples[0].affine, &r->multiples[0].twice_z);
        }
        quad_step_finish(&multiple, next);
        quad_to_addend(&r->multiples[n - 1], &multiple);
    }
}

/* Lane i of r becomes lane i of *from[i]. */
EDB_INLINE void lanes_merge(lanes *r, const lanes *const from[4]) {
    lanes low;
    lanes high;
    LANES_BLEND(&low, from[0], from[1], 0, 1, 0, 0);
    LANES_BLEND(&high, from[2], from[3], 0, 0, 0, 1);
    LANES_BLEND(r, &low, &high, 0, 0, 1, 1);
}

/* sum += each lane's multiple for its digit at `place`. */
EDB_OUT_OF_LINE void quad_add_digits_vartime(quad_factors *sum, const quad_term *term, size_t place,
                                             const quad_addend *identity) {
    const int8_t *digits = term->digits[place];
    if ((digits[0] | digits[1] | digits[2] | digits[3]) == 0) {
        return;
    }
    const lanes *from[4][4];
    uint64_t negative[4];
    EDB_UNROLL
    for (size_t lane = 0; lane < 4; lane++) {
        const int digit = (int)digits[lane];
        const quad_addend *const choices[2] = {
            identity, &term->multiples[(unsigned)((digit < 0 ? -digit : digit) - 1) %
                                       EDB_LOCAL(multiple_count)]};
        const quad_addend *entry = choices[digit != 0]; /* a branch here cannot be predicted */
        const lanes *const pair[2] = {&entry->affine.sum, &entry->affine.difference};
        from[0][lane] = pair[digit < 0];
        from[1][lane] = pair[digit >= 0];
        from[2][lane] = &entry->affine.product;
        from[3][lane] = &entry->twice_z;
        negative[lane] = 0 - (uint64_t)(digit < 0);
    }
    quad_addend addend;
    lanes negated;
    lanes_merge(&addend.affine.sum, from[0]);
    lanes_merge(&addend.affine.difference, from[1]);
    lanes_merge(&addend.affine.product, from[2]);
    lanes_merge(&addend.twice_z, from[3]);
    lanes_negate(&negated, &addend.affine.product);
    lanes_select(&addend.affine.product, &addend.affine.product, &negated,
                 (lane_vector){negative[0], negative[1], negative[2], negative[3]});
    lanes_ready(&addend.affine.product, &addend.affine.product);
    quad_step_accumulate(sum, &addend.affine, &addend.twice_z);
}

/* One half of each lane's multiple of B, in the signs of edb_recode_signs. Any few adjacent signs
 * sum to an odd digit, so the table of odd multiples serves. */
typedef struct {
    const edb_table_point *table;
    unsigned first, unread; /* the signs from `first` on that have not been added */
} quad_base_half;

/* sum += the half's highest window, if that starts at `position`. signs[i] is for lane i. */
static inline void quad_add_window_vartime(quad_factors *sum, quad_base_half *half,
                                           uint8_t signs[4][33], unsigned position) {
    const unsigned width = half->unread < EDB_BASE_WINDOW ? half->unread : EDB_BASE_WINDOW;
    if (width == 0 || position + width != half->unread) {
        return;
    }
    half->unread = position;
    const unsigned start = half->first + position;
    const edb_table_point *entries[4];
    uint64_t negative[4];
    for (size_t lane = 0; lane < 4; lane++) {
        const uint8_t *at = signs[lane] + start / 8;
        const unsigned pattern = (at[0] | (unsigned)at[1] << 8) >> start % 8;
        negative[lane] = (uint64_t)(pattern >> (width - 1) & 1) - 1;
        entries[lane] = half->table + ((pattern ^ negative[lane]) & ((1U << (width - 1)) - 1));
    }
    lane_vector parts[12];
    EDB_UNROLL
    for (size_t part = 0; part < 3; part++) {
        const uint8_t *from[4];
        EDB_UNROLL
        for (size_t lane = 0; lane < 4; lane++) {
            from[lane] = (const uint8_t *)entries[lane] + sizeof(edb_residue) * part;
        }
        vector_load_transposed(parts + 4 * part, from);
    }
    quad_affine addend;
    quad_unpack_affine(&addend, parts,
                       (lane_vector){negative[0], negative[1], negative[2], negative[3]});
    quad_step_accumulate(sum, &addend, NULL);
}

/* r[0] and r[1] become -A and -R. Bit i of the result tells whether lane i has both on the curve.
 */
EDB_OUT_OF_LINE unsigned quad_decode_claims(quad_point r[2], const edb_claim *const claims[4]) {
    quad_decoding decodings[2];
    lanes bases[2];
    lanes powers[2];
    for (size_t i = 0; i < 2; i++) {
        const uint8_t *in[4];
        for (size_t lane = 0; lane < 4; lane++) {
            in[lane] = i == 0 ? claims[lane]->public_key : claims[lane]->signature;
        }
        quad_decode_start(&decodings[i], in);
        lanes_copy(&bases[i], &decodings[i].uv);
    }
    lanes_root_power_pair(powers, bases);
    return quad_decode_finish(&r[0], &decodings[0], &powers[0]) &
           quad_decode_finish(&r[1], &decodings[1], &powers[1]);
}

/* Bit i tells whether lane i of `rest`, which it changes, vanishes under the rules. */
static inline unsigned quad_vanishes(quad_factors *rest, edb_rule_flags rules) {
    if (rules & EDB_COFACTORLESS) { /* only the identity has y = 1 */
        lanes_carry(&rest->f, &rest->f);
        lanes_subtract(&rest->h, &rest->h, &rest->f);
        return vector_top_bits(lanes_are_zero(&rest->h));
    }
    quad_step_double(rest, rest); /* 8p is the identity exactly when 4p has x = 0 */
    quad_step_double(rest, rest);
    return vector_top_bits(lanes_are_zero(&rest->e));
}

/* `points` are -A and -R, and the sum is that of halves.h. */
EDB_OUT_OF_LINE unsigned quad_equations_hold_vartime(const quad_point points[2],
                                                     const edb_claim *const claims[4]) {
    enum { SIGNS = 254, LOW_SIGNS = 128 };
    quad_term terms[2];
    uint8_t signs[4][33] = {{0}};
    unsigned places = (LOW_SIGNS - EDB_BASE_WINDOW) / 4 + 2; /* so that B's first window is met */
    for (size_t lane = 0; lane < 4; lane++) {
        edb_halves halves;
        edb_halves_split_vartime(&halves, claims[lane]);
        edb_recode_signs(signs[lane], SIGNS, halves.base);
        for (size_t i = 0; i < 2; i++) {
            const unsigned used =
                quad_term_recode_vartime(&terms[i], lane, i == 0 ? halves.key : halves.commitment,
                                         i == 0 && halves.key_is_negative);
            places = used > places ? used : places;
        }
    }
    quad_term_tabulate(&terms[0], &points[0]);
    quad_term_tabulate(&terms[1], &points[1]);

    quad_addend identity;
    lanes_from_small(&identity.affine.sum, vector_broadcast(1));
    lanes_from_small(&identity.affine.difference, vector_broadcast(1));
    lanes_from_small(&identity.affine.product, vector_broadcast(0));
    lanes_from_small(&identity.twice_z, vector_broadcast(2));
    quad_base_half base[2] = {{edb_base_multiples, 0, LOW_SIGNS},
                              {edb_high_base_multiples, LOW_SIGNS, SIGNS - LOW_SIGNS}};
    quad_factors sum;
    quad_step_from_identity(&sum);
    for (unsigned position = 4 * (places - 1);; position--) {
        for (size_t i = 0; i < 2; i++) {
            if (position % 4 == 0) {
                quad_add_digits_vartime(&sum, &terms[i], position / 4, &identity);
            }
            quad_add_window_vartime(&sum, &base[i], signs, position);
        }
        if (position == 0) {
            return quad_vanishes(&sum, claims[0]->rules);
        }
        quad_step_double(&sum, &sum);
    }
}

unsigned EDB_EXPORTED(claims_hold_vartime)(const edb_claim *claims, size_t count) {
    if (count <= 2) { /* four lanes cost as much as three single verifications */
        return (unsigned)EDB_EXPORTED(claim_holds_vartime)(&claims[0]) |
               (unsigned)(count == 2 && EDB_EXPORTED(claim_holds_vartime)(&claims[1])) << 1;
    }
    const edb_claim *const four[4] = {&claims[0], &claims[1], &claims[2], &claims[count - 1]};
    quad_point negated[2];
    const unsigned on_curve = quad_decode_claims(negated, four) & ((1U << count) - 1);
    return on_curve == 0 ? 0 : on_curve & quad_equations_hold_vartime(negated, four);
}
