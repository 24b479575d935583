/* X25519, by the method of curve/montgomery.h. The callers wipe the stack. */

/* Encodes numerator / denominator in one lane, or 0 for the point at infinity. */
static inline void neon_encode_ratio(uint8_t out[32], duo *numerator, const duo *denominator,
                                     size_t lane) {
    edb_residue x;
    duo_to_residue(&x, denominator, lane);
    duo_divide(numerator, numerator, &x, edb_residue_invert);
    duo_to_residue(&x, numerator, lane);
    edb_residue_to_bytes(out, &x);
    neon_wipe_registers();
}

/* u = (z + y) / (z - y). Both are in lane 1. */
void EDB_EXPORTED(montgomery_base_multiple)(uint8_t out[32], const uint8_t scalar[32]) {
    spread_point multiple;
    duo *const halves = multiple.xytz.half;
    spread_multiply_base(&multiple, scalar);
    duo_mix(&halves[0], &halves[1], &halves[1], &halves[0]);
    neon_encode_ratio(out, &halves[1], &halves[0], 1);
}

EDB_OUT_OF_LINE void neon_ladder(duo state[3], const uint8_t scalar[32]) {
    edb_word previous = 0;
    EDB_KEEP_ROLLED
    for (unsigned position = 255; position-- > 0;) {
        const edb_word bit = (edb_word)scalar[position / 8] >> position % 8;
        neon_ladder_step(state, state, neon_choice(mask_if_odd(bit ^ previous)));
        previous = bit;
    }
}

void EDB_EXPORTED(montgomery_multiple)(uint8_t out[32], const uint8_t scalar[32],
                                       const uint8_t u[32]) {
    duo state[3];
    edb_residue decoded;
    edb_residue_from_bytes(&decoded, u);
    decoded.part[3] &= UINT64_MAX >> 1;
    duo_load(&state[0], &neon_one, &decoded);
    duo_load(&state[1], &neon_zero, &neon_one);
    state[2] = state[0];
    neon_ladder(state, scalar);
    neon_encode_ratio(out, &state[0], &state[1], 0);
}
