/* X25519, by the method of curve/montgomery.h. The callers wipe the stack. */

/* Encodes numerator / denominator in one lane, or 0 for the point at infinity. */
static inline void neon_encode_ratio(uint8_t out[32], duo *numerator, const duo *denominator,
                                     size_t lane) {
    edb_residue x;
    duo_to_residue(&x, denominator, lane);
    duo_divide(numerator, numerator, &x, edb_residue_invert);
    duo_to_residue(&x, numerator, lane);
    edb_residue_to_bytes(out, &x);
    NEON_WIPE_REGISTERS();
}

/* From magnitude 1 to 2 and 3. */
EDB_INLINE void duo_add_and_subtract(duo *sum, duo *difference, const duo *a, const duo *b) {
    for (unsigned i = 0; i < 20; i++) {
        const uint32_t left = a->limb[i / 2][i % 2];
        const uint32_t right = b->limb[i / 2][i % 2];
        sum->limb[i / 2][i % 2] = left + right;
        difference->limb[i / 2][i % 2] = left + neon_twice_p(i / 2) - right;
    }
}

/* u = (z + y) / (z - y). Both are in lane 1. */
void EDB_EXPORTED(montgomery_base_multiple)(uint8_t out[32], const uint8_t scalar[32]) {
    spread_point multiple;
    duo sum;
    duo difference;
    spread_multiply_base(&multiple, scalar);
    duo_add_and_subtract(&sum, &difference, &multiple.xytz.half[1], &multiple.xytz.half[0]);
    neon_encode_ratio(out, &sum, &difference, 1);
}

EDB_OUT_OF_LINE void neon_ladder(duo state[3], const uint8_t scalar[32]) {
    edb_word previous = 0;
    EDB_KEEP_ROLLED
    for (unsigned position = 255; position-- > 0;) {
        const edb_word bit = (edb_word)scalar[position / 8] >> position % 8;
        neon_ladder_step(state, NULL, neon_choice(mask_if_odd(bit ^ previous)));
        previous = bit;
    }
}

void EDB_EXPORTED(montgomery_multiple)(uint8_t out[32], const uint8_t scalar[32],
                                       const uint8_t u[32]) {
    duo state[3];
    edb_residue decoded;
    edb_residue_from_bytes(&decoded, u);
    decoded.part[3] &= UINT64_MAX >> 1;
    state[0] = duo_ones;
    duo_load(&state[1], &neon_zero, &decoded);
    duo_load(&state[2], &neon_one, &decoded);
    neon_ladder(state, scalar);
    neon_encode_ratio(out, &state[0], &state[1], 0);
}
