/* Four independent points, one in each lane, with the formulas of curve/point.h. */

/* Every coordinate has magnitude 1. The order is that of a spread_point's lanes. */
typedef struct {
    lanes x, y, t, z;
} quad_point;

/* Operands. As in edb_table_point they are scaled so that 2z = 1. */
typedef struct {
    lanes sum, difference, product;
} quad_affine;

/* These formulas have up to nine products. So many copies of a long one would overflow the CPU's
 * cache of decoded instructions. */
#ifdef EDB_LANES_LONG_PRODUCT
EDB_OUT_OF_LINE
#else
EDB_INLINE
#endif
void quad_multiply(lanes *r, const lanes *a, const lanes *b) {
    lanes_multiply_inline(r, a, b);
}

/* r = the points (e / g, h / f), for factors up to EDB_LANES_READY_MAGNITUDE. It changes them. */
EDB_INLINE void quad_finish(quad_point *r, lanes *e, lanes *f, lanes *g, lanes *h) {
    lanes_ready(e, e);
    lanes_ready(f, f);
    quad_multiply(&r->x, e, f);
    lanes_ready(g, g);
    quad_multiply(&r->z, f, g);
    lanes_ready(h, h);
    quad_multiply(&r->y, g, h);
    quad_multiply(&r->t, e, h);
}

/* p += q. */
EDB_OUT_OF_LINE void quad_add_affine(quad_point *p, const quad_affine *q) {
    lanes sums;
    lanes differences;
    lanes_ready(&p->t, &p->t);
    quad_multiply(&p->t, &p->t, &q->product);
    lanes_add(&sums, &p->y, &p->x);
    lanes_subtract(&differences, &p->y, &p->x);
    lanes_ready(&sums, &sums);
    quad_multiply(&sums, &sums, &q->sum);
    lanes_ready(&differences, &differences);
    quad_multiply(&differences, &differences, &q->difference);

    lanes e;
    lanes f;
    lanes g;
    lanes h;
    lanes_subtract(&f, &p->z, &p->t);
    lanes_add(&g, &p->z, &p->t);
    lanes_subtract(&e, &sums, &differences);
    lanes_add(&h, &sums, &differences);
    quad_finish(p, &e, &f, &g, &h);
}

/* Needs q->sum and q->difference of magnitude 1. */
static inline void quad_from_affine(quad_point *r, const quad_affine *q) {
    lanes_subtract(&r->x, &q->sum, &q->difference);
    lanes_add(&r->y, &q->sum, &q->difference);
    lanes_carry(&r->x, &r->x);
    lanes_carry(&r->y, &r->y);
    lanes_multiply(&r->t, &r->x, &r->y);
    lanes_from_small(&r->z, vector_broadcast(1));
}

/* From the twelve parts of four edb_table_points, which it changes. The points are negated in the
 * lanes where `negative` is all ones. */
EDB_INLINE void quad_unpack_affine(quad_affine *r, lane_vector parts[12], lane_vector negative) {
    lanes negated;
    EDB_UNROLL
    for (size_t i = 0; i < 4; i++) {
        const lane_vector change = (parts[i] ^ parts[4 + i]) & negative;
        parts[i] ^= change;
        parts[4 + i] ^= change;
    }
    lanes_unpack(&r->sum, parts);
    lanes_unpack(&r->difference, parts + 4);
    lanes_unpack(&r->product, parts + 8);
    lanes_negate(&negated, &r->product);
    lanes_select(&r->product, &r->product, &negated, negative);
    lanes_ready(&r->product, &r->product);
}

/* r[i] becomes the point in lane i. */
static inline void quad_to_spread(spread_point r[4], const quad_point *p) {
    lanes coordinates[4] = {p->x, p->y, p->t, p->z};
    lanes_transpose(coordinates, coordinates);
    for (size_t i = 0; i < 4; i++) {
        lanes_copy(&r[i].xytz, &coordinates[i]);
    }
}

/* r = the sum of 2^i times the point in lane i. Lanes 0 to 2 become addends together. */
static inline void quad_weigh_lanes(spread_point *r, const quad_point *p) {
    const lanes *const coordinates[4] = {&p->x, &p->y, &p->t, &p->z};
    lanes factors[4];
    lanes_broadcast(&factors[0], &edb_curve_d);
    lanes_add(&factors[2], &p->t, &p->t);
    lanes_ready(&factors[2], &factors[2]);
    lanes_multiply(&factors[2], &factors[2], &factors[0]);
    lanes_subtract(&factors[0], &p->y, &p->x);
    lanes_add(&factors[1], &p->y, &p->x);
    lanes_add(&factors[3], &p->z, &p->z);
    for (size_t k = 0; k < 4; k++) {
        LANES_BLEND(&factors[k], &factors[k], coordinates[k], 0, 0, 0, 1);
        lanes_carry(&factors[k], &factors[k]);
    }
    lanes_transpose(factors, factors);
    lanes_copy(&r->xytz, &factors[3]);
    for (size_t i = 3; i-- > 0;) {
        spread_addend addend;
        lanes_copy(&addend.factors, &factors[i]);
        spread_double(r, r);
        spread_add(r, r, &addend);
    }
}
