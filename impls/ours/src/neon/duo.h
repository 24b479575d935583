/* Duos to and from residues, and the kernels as calls. As in lanes/, the files of this folder have
 * no include guards, and each needs those before it in backend_neon.c. */

/* A limb of four lanes, or a pair of limbs of a duo. */
typedef uint32_t neon_words __attribute__((vector_size(16), may_alias));

static const edb_residue neon_zero = {{0}};
static const edb_residue neon_one = {{1}};
static const duo duo_ones = {{{1, 1}}};

EDB_INLINE uint32_t neon_twice_p(unsigned index) {
    return 2 * (portable32_mask(index) - (index == 0 ? 18 : 0));
}

/* b where `mask` is all ones, and a where it is 0. */
EDB_INLINE neon_words neon_select(neon_words a, neon_words b, neon_words mask) {
    return (a & ~mask) | (b & mask);
}

/* From the bytes of two residues below 2^255, at any alignment. */
EDB_INLINE void duo_load_inline(duo *r, const void *first, const void *second) {
    edb_residue x[2];
    uint32_t limbs[2][10];
    memcpy(&x[0], first, sizeof *x);
    memcpy(&x[1], second, sizeof *x);
    portable32_unpack(limbs[0], &x[0]);
    portable32_unpack(limbs[1], &x[1]);
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i++) {
        r->limb[i][0] = limbs[0][i];
        r->limb[i][1] = limbs[1][i];
    }
}

EDB_OUT_OF_LINE void duo_load(duo *r, const void *first, const void *second) {
    duo_load_inline(r, first, second);
}

/* From magnitude 3 at most. The result is canonical. */
EDB_OUT_OF_LINE void duo_to_residue(edb_residue *x, const duo *a, size_t lane) {
    uint32_t limbs[10];
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i++) {
        limbs[i] = a->limb[i][lane];
    }
    portable32_pack(x, limbs);
    edb_residue_canonicalize(x);
}

/* r = [that lane of a, that lane of b]. */
EDB_OUT_OF_LINE void duo_gather(duo *r, const duo *a, const duo *b, size_t lane) {
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i++) {
        r->limb[i][0] = a->limb[i][lane];
        r->limb[i][1] = b->limb[i][lane];
    }
}

EDB_OUT_OF_LINE void duo_multiply(duo *r, const duo *a, const duo *b) {
    neon_multiply(r, a, b);
}

/* r = a^(2^times), for times > 0. */
EDB_OUT_OF_LINE void duo_square_repeatedly(duo *r, const duo *a, unsigned times) {
    for (; times % 4 != 0; times--, a = r) {
        neon_square(r, a, NULL);
    }
    for (; times > 0; times -= 4, a = r) {
        neon_square_four_times(r, a, NULL);
    }
}
