/* Chains of doublings and additions on four independent points. As in curve/point.h, a step stops
 * before its last products, so that a doubling after it can skip t. */

/* The points (e / g, h / f). All are operands. */
typedef struct {
    lanes e, f, g, h;
} quad_factors;

/* y + x, y - x, 2 d t and 2 z. All are operands. */
typedef struct {
    quad_affine affine;
    lanes twice_z;
} quad_addend;

static inline void quad_step_from_identity(quad_factors *r) {
    lanes_from_small(&r->e, vector_broadcast(0));
    lanes_from_small(&r->f, vector_broadcast(1));
    lanes_copy(&r->g, &r->f);
    lanes_copy(&r->h, &r->f);
}

/* Sets r->e and r->h, or r->f and r->g, from terms of magnitude 1. */
EDB_INLINE void quad_step_mix(lanes *difference, lanes *sum, const lanes *a, const lanes *b) {
    lanes_subtract(difference, a, b);
    lanes_ready(difference, difference);
    lanes_add(sum, a, b);
    lanes_ready(sum, sum);
}

/* Needs q->sum and q->difference of magnitude 1. */
static inline void quad_step_from_affine(quad_factors *r, const quad_affine *q) {
    quad_step_from_identity(r);
    quad_step_mix(&r->e, &r->h, &q->sum, &q->difference);
}

/* Leaves r->t unset. */
EDB_INLINE void quad_step_finish_xyz(quad_point *r, const quad_factors *p) {
    quad_multiply(&r->x, &p->e, &p->f);
    quad_multiply(&r->y, &p->g, &p->h);
    quad_multiply(&r->z, &p->f, &p->g);
}

/* r->t is an operand. */
EDB_OUT_OF_LINE void quad_step_finish(quad_point *r, const quad_factors *p) {
    quad_multiply(&r->t, &p->e, &p->h);
    lanes_ready(&r->t, &r->t);
    quad_step_finish_xyz(r, p);
}

/* r = 2p. */
EDB_OUT_OF_LINE void quad_step_double(quad_factors *r, const quad_factors *p) {
    quad_point squares; /* with (x + y)^2 for t */
    quad_step_finish_xyz(&squares, p);
    lanes_add(&squares.t, &squares.x, &squares.y);
    lanes_ready(&squares.x, &squares.x);
    lanes_square_inline(&squares.x, &squares.x);
    lanes_ready(&squares.y, &squares.y);
    lanes_square_inline(&squares.y, &squares.y);
    lanes_ready(&squares.t, &squares.t);
    lanes_square_inline(&squares.t, &squares.t);
    lanes_ready(&squares.z, &squares.z);
    lanes_square_inline(&squares.z, &squares.z);

    quad_step_mix(&r->g, &r->h, &squares.x, &squares.y);
    lanes_subtract(&r->e, &r->h, &squares.t);
    lanes_carry(&r->e, &r->e);
    lanes_add(&r->f, &squares.z, &squares.z);
    lanes_add(&r->f, &r->f, &r->g);
    lanes_carry(&r->f, &r->f);
}

/* r = p + q, where p->t is an operand. With no `twice_z`, q is scaled as in edb_table_point. */
EDB_OUT_OF_LINE void quad_step_add(quad_factors *r, const quad_point *p, const quad_affine *q,
                                   const lanes *twice_z) {
    lanes sums;
    lanes differences;
    lanes tt;
    lanes zz;
    quad_multiply(&tt, &p->t, &q->product);
    quad_step_mix(&differences, &sums, &p->y, &p->x);
    quad_multiply(&sums, &sums, &q->sum);
    quad_multiply(&differences, &differences, &q->difference);
    if (twice_z != NULL) {
        lanes_ready(&zz, &p->z);
        quad_multiply(&zz, &zz, twice_z);
    }
    quad_step_mix(&r->e, &r->h, &sums, &differences);
    quad_step_mix(&r->f, &r->g, twice_z != NULL ? &zz : &p->z, &tt);
}

/* p += q, with `twice_z` as above. */
static inline void quad_step_accumulate(quad_factors *p, const quad_affine *q,
                                        const lanes *twice_z) {
    quad_point finished;
    quad_step_finish(&finished, p);
    quad_step_add(p, &finished, q, twice_z);
}

/* p->t is an operand. The product has magnitude 1, so that it can be negated. */
EDB_OUT_OF_LINE void quad_to_addend(quad_addend *r, const quad_point *p) {
    lanes twice_d;
    lanes_broadcast(&twice_d, &edb_curve_d);
    lanes_add(&twice_d, &twice_d, &twice_d);
    lanes_ready(&twice_d, &twice_d);
    lanes_multiply(&r->affine.product, &p->t, &twice_d);
    quad_step_mix(&r->affine.difference, &r->affine.sum, &p->y, &p->x);
    lanes_add(&r->twice_z, &p->z, &p->z);
    lanes_ready(&r->twice_z, &r->twice_z);
}
