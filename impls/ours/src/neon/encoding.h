/* Points as 32 bytes. The back end without lanes decodes them, and comes here for its roots. */

/* r = a / z in both lanes, or 0 if z is. It overwrites z, which is canonical. `invert` is
 * edb_residue_invert or, for a public value, its variable-time form. */
static inline void duo_divide(duo *r, const duo *a, edb_residue *z, void (*invert)(edb_residue *)) {
    duo scale;
    invert(z);
    edb_residue_canonicalize(z);
    duo_load(&scale, z, z);
    duo_multiply(r, a, &scale);
}

/* From [x, y]. */
static inline void duo_encode(uint8_t out[32], const duo *affine) {
    edb_residue x;
    edb_residue y;
    duo_to_residue(&x, affine, 0);
    duo_to_residue(&y, affine, 1);
    y.part[3] |= x.part[0] << 63;
    edb_residue_to_bytes(out, &y);
}

static inline void spread_encode(uint8_t out[32], const spread_point *p,
                                 void (*invert)(edb_residue *)) {
    duo affine;
    edb_residue z;
    duo_to_residue(&z, &p->xytz.half[1], 1);
    duo_divide(&affine, &p->xytz.half[0], &z, invert);
    duo_encode(out, &affine);
}

/* By the chain of field_root_power_pair. */
void edb_neon_root_power_pair(edb_residue x[2]) {
    duo base;
    duo shifted;
    duo_load(&base, &x[0], &x[1]);
    duo power = base;
    for (unsigned bit = 7; bit-- > 0;) {
        duo_square_repeatedly(&shifted, &power, 250U >> (bit + 1));
        duo_multiply(&power, &power, &shifted);
        if ((250U >> bit) % 2 == 1) {
            duo_square_repeatedly(&power, &power, 1);
            duo_multiply(&power, &power, &base);
        }
    }
    duo_square_repeatedly(&power, &power, 2);
    duo_multiply(&power, &power, &base);
    duo_to_residue(&x[0], &power, 0);
    duo_to_residue(&x[1], &power, 1);
}

void EDB_EXPORTED(fill_slots_vartime)(edb_table_point *slots, bool *on_curve,
                                      const uint8_t *const *encodings, size_t count) {
    EDB_OPERATION(fill_slots_vartime)(slots, on_curve, encodings, count);
}

/* r[0] and r[1] become minus the two points. Returns whether both are on the curve. */
static inline bool spread_decode_pair_vartime(spread_point r[2], const uint8_t first[32],
                                              const uint8_t second[32]) {
    const uint8_t *const encodings[2] = {first, second};
    edb_table_point slots[3];
    bool on_curve[2];
    EDB_OPERATION(fill_slots_vartime)(slots, on_curve, encodings, 2);
    if (!on_curve[0] || !on_curve[1]) {
        return false;
    }
    for (size_t i = 0; i < 2; i++) {
        spread_addend addend;
        spread_load_addend(&addend, &slots[1 + i]);
        spread_set_identity(&r[i]);
        spread_add(&r[i], &r[i], &addend);
    }
    return true;
}
