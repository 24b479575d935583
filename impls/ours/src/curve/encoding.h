/* Points as 32 bytes: RFC 8032, sections 5.1.2 and 5.1.3. */

/* `scale` is 1 / z. Like the next, it does not read p->t. */
EDB_ALWAYS_INLINE void point_encode_scaled(uint8_t out[32], const point *p, const field *scale) {
    field coordinate;
    edb_residue encoded;
    field_multiply(&coordinate, &p->y, scale);
    field_to_residue(&encoded, &coordinate);
    field_multiply(&coordinate, &p->x, scale);
    encoded.part[3] |= (uint64_t)field_parity(&coordinate) << 63;
    edb_residue_to_bytes(out, &encoded);
}

static inline void point_encode(uint8_t out[32], const point *p) {
    field scale;
    field_invert(&scale, &p->z);
    point_encode_scaled(out, p, &scale);
    wipe(&scale, sizeof scale);
}

/* Sets y and z, and x^2 = u / v. */
static inline void point_decode_y_vartime(point *r, field *u, field *v, const uint8_t in[32]) {
    edb_residue y;
    edb_residue_from_bytes(&y, in);
    y.part[3] &= UINT64_MAX >> 1;
    field_from_residue(&r->y, &y);
    field_from_small(&r->z, 1);

    field_square(u, &r->y);
    field_from_residue(v, &edb_curve_d);
    field_multiply(v, v, u);
    field_add(v, v, &r->z);
    field_subtract(u, u, &r->z);
}

/* Sets x and t from power = (u v)^((p - 5) / 8). The candidate x = u power has v x^2 = +-u if
 * u / v is a square. Returns false if it is not. */
static inline bool point_decode_x_vartime(point *r, const field *u, const field *v,
                                          const field *power, unsigned sign) {
    field vxx;
    field scratch;
    field_multiply(&r->x, u, power);
    field_square(&vxx, &r->x);
    field_multiply(&vxx, &vxx, v);
    field_subtract(&scratch, &vxx, u);
    if (!field_is_zero(&scratch)) {
        field_add(&scratch, &vxx, u);
        if (!field_is_zero(&scratch)) {
            return false;
        }
        field_from_residue(&scratch, &edb_sqrt_minus_one);
        field_multiply(&r->x, &r->x, &scratch);
    }
    if (field_parity(&r->x) != sign) {
        field_negate(&r->x, &r->x);
    }
    field_multiply(&r->t, &r->x, &r->y);
    return true;
}

/* Decodes two points, with their square roots interleaved. Bit i of the result tells whether r[i]
 * is on the curve. Non-canonical encodings are decoded too: rules.h screens them. */
static inline unsigned point_decode_each_vartime(point r[2], const uint8_t first[32],
                                                 const uint8_t second[32]) {
    const uint8_t *const in[2] = {first, second};
    field u[2];
    field v[2];
    field product[2];
    field power[2];
    for (size_t i = 0; i < 2; i++) {
        point_decode_y_vartime(&r[i], &u[i], &v[i], in[i]);
        field_multiply(&product[i], &u[i], &v[i]);
    }
    field_root_power_pair(power, product);
    unsigned on_curve = 0;
    for (unsigned i = 0; i < 2; i++) {
        if (point_decode_x_vartime(&r[i], &u[i], &v[i], &power[i], in[i][31] >> 7)) {
            on_curve |= 1U << i;
        }
    }
    return on_curve;
}

/* Returns whether both are on the curve. */
static inline bool point_decode_pair_vartime(point r[2], const uint8_t first[32],
                                             const uint8_t second[32]) {
    return point_decode_each_vartime(r, first, second) == 3;
}
