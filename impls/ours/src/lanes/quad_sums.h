/* The additions of long sums, on four independent points. */

/* A slot for each lane, and all ones in the lanes that subtract theirs. */
typedef struct {
    const edb_table_point *slot[4];
    uint64_t negative[4];
} quad_choice;

/* Loads the same residue of each lane's slot. Lanes that subtract take the one at `if_negative`. */
EDB_INLINE void quad_gather(lanes *r, const quad_choice *from, size_t offset, size_t if_negative) {
    const uint8_t *at[4];
    EDB_UNROLL
    for (size_t lane = 0; lane < 4; lane++) {
        at[lane] = (const uint8_t *)from->slot[lane] +
                   (offset ^ ((offset ^ if_negative) & (size_t)from->negative[lane]));
    }
    lanes_load(r, at[0], at[1], at[2], at[3]);
}

/* r = a b, where a need not be an operand. It changes a. */
EDB_INLINE void lanes_ready_and_multiply(lanes *r, lanes *a, const lanes *b) {
    lanes_ready(a, a);
    quad_multiply(r, a, b);
}

/* The end of an addition, from its products of sums, of differences, of t and of z. */
EDB_INLINE void quad_combine(quad_point *r, const lanes *sums, const lanes *differences,
                             const lanes *tt, const lanes *zz) {
    lanes e;
    lanes f;
    lanes g;
    lanes h;
    lanes_subtract(&f, zz, tt);
    lanes_add(&g, zz, tt);
    lanes_subtract(&e, sums, differences);
    lanes_add(&h, sums, differences);
    quad_finish(r, &e, &f, &g, &h);
}

/* p += the chosen points. */
EDB_OUT_OF_LINE void quad_add_slots(quad_point *p, const quad_choice *choice) {
    lanes factor;
    lanes sums;
    lanes differences;
    lanes tt;
    quad_gather(&factor, choice, offsetof(edb_table_point, product),
                offsetof(edb_table_point, product));
    lanes_negate(&tt, &p->t);
    lanes_select(&tt, &p->t, &tt,
                 (lane_vector){choice->negative[0], choice->negative[1], choice->negative[2],
                               choice->negative[3]});
    lanes_ready_and_multiply(&tt, &tt, &factor);

    quad_gather(&factor, choice, offsetof(edb_table_point, sum),
                offsetof(edb_table_point, difference));
    lanes_add(&sums, &p->y, &p->x);
    lanes_ready_and_multiply(&sums, &sums, &factor);

    quad_gather(&factor, choice, offsetof(edb_table_point, difference),
                offsetof(edb_table_point, sum));
    lanes_subtract(&differences, &p->y, &p->x);
    lanes_ready_and_multiply(&differences, &differences, &factor);
    quad_combine(p, &sums, &differences, &tt, &p->z);
}

/* r = the chosen points. */
static inline void quad_from_slots(quad_point *r, const quad_choice *choice) {
    quad_affine affine;
    quad_gather(&affine.sum, choice, offsetof(edb_table_point, sum),
                offsetof(edb_table_point, difference));
    quad_gather(&affine.difference, choice, offsetof(edb_table_point, difference),
                offsetof(edb_table_point, sum));
    quad_from_affine(r, &affine);
}

/* p += q, given 2d as an operand. */
EDB_OUT_OF_LINE void quad_add(quad_point *p, const quad_point *q, const lanes *twice_d) {
    lanes factor;
    lanes sums;
    lanes differences;
    lanes tt;
    lanes zz;
    lanes_ready(&factor, &q->t);
    quad_multiply(&tt, &factor, twice_d);

    lanes_add(&factor, &q->z, &q->z);
    lanes_ready(&factor, &factor);
    lanes_ready_and_multiply(&zz, &p->z, &factor);

    lanes_ready(&tt, &tt);
    lanes_ready_and_multiply(&tt, &p->t, &tt);

    lanes_add(&factor, &q->y, &q->x);
    lanes_ready(&factor, &factor);
    lanes_add(&sums, &p->y, &p->x);
    lanes_ready_and_multiply(&sums, &sums, &factor);

    lanes_subtract(&factor, &q->y, &q->x);
    lanes_ready(&factor, &factor);
    lanes_subtract(&differences, &p->y, &p->x);
    lanes_ready_and_multiply(&differences, &differences, &factor);
    quad_combine(p, &sums, &differences, &tt, &zz);
}

/* Word by word, which leaves the vector units to the additions. For a subscript, clang would pass
 * each whole vector through the stack. */
EDB_INLINE void lanes_copy_lane(lanes *r, const lanes *a, size_t lane) {
    EDB_EACH_LIMB(i) {
        memcpy((uint64_t *)&r->limb[i] + lane, (const uint64_t *)&a->limb[i] + lane,
               sizeof(uint64_t));
    }
#ifdef EDB_CHECKED
    r->magnitude = a->magnitude; /* the other lanes may not be set yet */
    r->is_operand = false;
#endif
}

EDB_OUT_OF_LINE void quad_copy_lane(quad_point *r, const quad_point *p, size_t lane) {
    lanes_copy_lane(&r->x, &p->x, lane);
    lanes_copy_lane(&r->y, &p->y, lane);
    lanes_copy_lane(&r->t, &p->t, lane);
    lanes_copy_lane(&r->z, &p->z, lane);
}
