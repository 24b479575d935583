/* X25519 across the lanes of AVX2, with curve/montgomery.h as its twin. The ladder's two multiples
 * are one element, (x0, z0, x1, z1), and a step is two products of four lanes, as in Hisil, Egrice
 * and Yassi, "Fast 4 way vectorized ladder for the complete set of Montgomery curves", 2020. The
 * ninth product, by u, would fill one lane of a third. It runs between the two instead, with its
 * columns across the lanes. */

enum { LADDER_COLUMN_VECTORS = 3 };

/* row[i] holds what limb i of a factor adds to each column of its product with u: a limb of u times
 * 1, 2, 19 or 38, as in avx2_columns. That is below 2^31. */
typedef struct {
    lane_vector row[10][LADDER_COLUMN_VECTORS];
} ladder_matrix;

EDB_INLINE uint64_t ladder_weight(unsigned i, unsigned column) {
    return column >= 10 ? 0 : (uint64_t)(i <= column ? 1 : 19) << (i & ~column & 1);
}

/* Needs u in every lane. Filling lanes one by one would let GCC use a form of vmovq that Valgrind
 * cannot run. */
static void ladder_prepare(ladder_matrix *matrix, const lanes *u) {
    EDB_EACH_LIMB(i) {
        EDB_UNROLL
        for (unsigned k = 0; k < 10; k += 4) {
            const unsigned j = k + 10 - i;
            const lane_vector even =
                VECTOR_BLEND(u->limb[j % 10], u->limb[(j + 2) % 10], 0, 0, 1, 1);
            const lane_vector odd =
                VECTOR_BLEND(u->limb[(j + 1) % 10], u->limb[(j + 3) % 10], 0, 0, 1, 1);
            const lane_vector weights = {ladder_weight(i, k), ladder_weight(i, k + 1),
                                         ladder_weight(i, k + 2), ladder_weight(i, k + 3)};
            matrix->row[i][k / 4] = vector_multiply(VECTOR_BLEND(even, odd, 0, 1, 0, 1), weights);
        }
    }
}

/* Controls for ladder_move: the lower or the upper lane of the same half, or zero. */
#define LADDER_LOWER UINT64_C(0x0706050403020100)
#define LADDER_UPPER UINT64_C(0x0f0e0d0c0b0a0908)
#define LADDER_ZERO UINT64_MAX

EDB_INLINE lane_vector ladder_move(lane_vector a, lane_vector controls) {
    return (lane_vector)_mm256_shuffle_epi8((__m256i)a, (__m256i)controls);
}

/* A copy of the product in the ladder's loop saves a tenth of its time. */
EDB_INLINE void ladder_multiply(lanes *r, const lanes *a, const lanes *b) {
    EDB_ASSERT(a->is_operand && b->is_operand);
    avx2_product(r->limb, a->limb, b->limb, AVX2_LADDER_PRODUCT);
    EDB_LANES_RESULT(r, 1, false);
}

/* r = (AA, BB, CB, DA), from a state whose halves change places if `second` is all ones. Two limbs
 * are mixed and moved in one vector, whose 32-bit words are limb i of x0 and z0, limb i + 1 of
 * them, and the same of x1 and z1. */
EDB_INLINE void ladder_first_products(lanes *r, const lanes *state, edb_word second) {
    typedef uint32_t words __attribute__((vector_size(32)));
    const lane_vector other_half = vector_broadcast(mask_to_64_bits(second) & 0x400000004);
    const lane_vector abcd = other_half ^ (lane_vector)(words){0, 2, 1, 3, 4, 6, 5, 7};
    const lane_vector abba = other_half ^ (lane_vector)(words){0, 2, 1, 3, 1, 3, 0, 2};
    const words of_z = {0, ~0U, 0, ~0U, 0, ~0U, 0, ~0U};
    lane_vector left[10];
    lane_vector right[10];
    EDB_ASSERT(state->magnitude == 1);
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i += 2) {
        /* The complement of z, plus these, is 2p - z. */
        const uint32_t even = 2 * ((uint32_t)lanes_mask(0) - (i == 0 ? 18 : 0)) + 1;
        const uint32_t odd = 2 * (uint32_t)lanes_mask(1) + 1;
        const __m256 both =
            _mm256_shuffle_ps((__m256)state->limb[i], (__m256)state->limb[i + 1], 0x88);
        const words partners = (words)_mm256_shuffle_epi32((__m256i)both, 0xb1);
        const words mixed =
            ((words)both ^ of_z) + (words){0, even, 0, odd, 0, even, 0, odd} + partners;
        left[i] = vector_choose((lane_vector)mixed, abcd);
        right[i] = vector_choose((lane_vector)mixed, abba);
        left[i + 1] = left[i] >> 32;
        right[i + 1] = right[i] >> 32;
    }
    avx2_product(r->limb, left, right, AVX2_LADDER_PRODUCT);
    EDB_LANES_RESULT(r, 1, false);
}

/* From (AA, BB, CB, DA) of magnitude 1, left = (AA, E, s, d) and right = (BB, BB + 121666 E, s,
 * u d). Before the carries, a limb of `right` is below 125 * 2^53.8 < 2^61. */
EDB_INLINE void ladder_second_factors(lanes *left, lanes *right, const lanes *products,
                                      const ladder_matrix *u) {
    const lane_vector partners = {LADDER_ZERO, LADDER_LOWER, LADDER_UPPER, LADDER_LOWER};
    const lane_vector bb_twice = {LADDER_UPPER, LADDER_UPPER, LADDER_ZERO, LADDER_ZERO};
    const lane_vector scale = vector_barrier((lane_vector){0, 121666, 1, 0});
    lane_vector columns[LADDER_COLUMN_VECTORS];
    EDB_EACH_LIMB(n) {
        const unsigned i =
            (n + AVX2_SPLIT + 2) % 10; /* the order in which the product finished them */
        const lane_vector limb = products->limb[i];
        left->limb[i] = ladder_negate_odd(limb, i) + ladder_move(limb, partners);
        const lane_vector d = VECTOR_PERMUTE(left->limb[i], 3, 3, 3, 3);
        EDB_UNROLL
        for (unsigned v = 0; v < LADDER_COLUMN_VECTORS; v++) {
            const lane_vector product = vector_multiply(d, u->row[i][v]);
            columns[v] = n == 0 ? product : vector_barrier(columns[v] + product);
        }
    }
    EDB_LANES_RESULT(left, 3, true);

    EDB_EACH_LIMB(i) {
        const lane_vector four = columns[i / 4];
        const lane_vector column = i % 4 == 0   ? VECTOR_PERMUTE(four, 0, 0, 0, 0)
                                   : i % 4 == 1 ? VECTOR_PERMUTE(four, 1, 1, 1, 1)
                                   : i % 4 == 2 ? vector_swap_pairs(four)
                                                : four;
        const lane_vector others =
            vector_multiply(left->limb[i], scale) + ladder_move(products->limb[i], bb_twice);
        right->limb[i] = VECTOR_BLEND(others, column, 0, 0, 0, 1);
    }
    /* Two chains of carries side by side. The last two add less than 2^15 to limbs 1 and 6. */
    EDB_UNROLL
    for (unsigned i = 0; i <= 5; i++) {
        avx2_carry_column(right->limb, i);
        avx2_carry_column(right->limb, (i + 5) % 10);
    }
    EDB_LANES_RESULT(right, 1, true);
}

/* Once clang has moved a constant factor out of a loop, it multiplies all 64 bits of it. */
#ifdef __clang__
#define LADDER_STEP_LINKAGE EDB_OUT_OF_LINE
#else
#define LADDER_STEP_LINKAGE EDB_INLINE
#endif

/* The step of curve/montgomery.h, on a state of magnitude 1. In the names of RFC 7748, with
 * s = CB + DA and d = CB - DA:
 *
 *   (A, B, C, D) (A, B, B, A) = (AA, BB, CB, DA)
 *   (AA, E, s, d) (BB, BB + 121666 E, s, u d) = (x0, z0, x1, z1) */
LADDER_STEP_LINKAGE void ladder_step_lanes(lanes *state, const ladder_matrix *u, edb_word second) {
    lanes left;
    lanes right;
    ladder_first_products(state, state, second);
    ladder_second_factors(&left, &right, state, u);
    ladder_multiply(state, &left, &right);
}

/* Encodes lane 0 over lane 1, or 0 for the point at infinity. */
static void ladder_encode(uint8_t out[32], lanes *fraction) {
    edb_residue values[4];
    lanes scale;
    lanes_to_residues(values, fraction);
    edb_residue_invert(&values[1]);
    edb_residue_canonicalize(&values[1]);
    lanes_broadcast(&scale, &values[1]);
    lanes_ready(fraction, fraction);
    lanes_multiply(fraction, fraction, &scale);
    lanes_to_residues(values, fraction);
    edb_residue_to_bytes(out, &values[0]);
    vector_wipe_registers();
}

/* u = (z + y) / (z - y). */
void EDB_EXPORTED(montgomery_base_multiple)(uint8_t out[32], const uint8_t scalar[32]) {
    spread_point multiple;
    lanes *fraction = &multiple.xytz;
    spread_multiply_base(&multiple, scalar);
    EDB_ASSERT(fraction->magnitude == 1);
    EDB_EACH_LIMB(i) {
        fraction->limb[i] = ladder_mix(VECTOR_PERMUTE(fraction->limb[i], 3, 1, 3, 1), i);
    }
    EDB_LANES_RESULT(fraction, 3, false);
    ladder_encode(out, fraction);
}

/* Lanes 0 and 1 of `r` become x and z of the multiple. */
EDB_OUT_OF_LINE void ladder_climb(lanes *r, const uint8_t scalar[32], const uint8_t u[32]) {
#if EDB_WITH_IFMA
    if (edb_cpu_use_ifma()) {
        edb_residue values[4];
        edb_ifma_ladder(values, scalar, u);
        lanes_load(r, &values[0], &values[1], &values[2], &values[3]);
        return;
    }
#endif
    ladder_matrix matrix;
    lanes state;
    lanes ones;
    lanes_load(&state, u, u, u, u);
    ladder_prepare(&matrix, &state);
    lanes_from_small(&ones, (lane_vector){1, 0, 0, 1});
    LANES_BLEND(&state, &ones, &state, 0, 0, 1, 0);

    edb_word previous = 0;
    for (unsigned position = 255; position-- > 0;) {
        const edb_word bit = (edb_word)scalar[position / 8] >> position % 8;
        ladder_step_lanes(&state, &matrix, mask_if_odd(bit ^ previous));
        previous = bit;
    }
    lanes_copy(r, &state);
}

void EDB_EXPORTED(montgomery_multiple)(uint8_t out[32], const uint8_t scalar[32],
                                       const uint8_t u[32]) {
    lanes fraction;
    ladder_climb(&fraction, scalar, u);
    ladder_encode(out, &fraction);
}
