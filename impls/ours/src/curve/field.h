/* The field contract: arithmetic modulo p = 2^255 - 19, in constant time.
 *
 * A back end NAME supplies NAME_limb_count, and NAME_unpack, _pack, _add, _subtract, _multiply,
 * _square, _times_121666 and _limb_bound over arrays of edb_word. An output may be the same array
 * as an input.
 *
 * An element has a magnitude, known when the code is written, that bounds its limbs. A sum has the
 * sum of its operands' magnitudes, and every other result has magnitude 1. No element may exceed
 * EDB_MAX_MAGNITUDE. With EDB_CHECKED, each element records its magnitude, and each operation
 * asserts that rule and the back end's limb bounds. */

typedef struct {
    edb_word limb[EDB_LOCAL(limb_count)];
#ifdef EDB_CHECKED
    unsigned magnitude;
#endif
} field;

#ifdef EDB_CHECKED
static inline void field_check(const field *a) {
    assert(a->magnitude >= 1 && a->magnitude <= EDB_MAX_MAGNITUDE);
    for (unsigned i = 0; i < EDB_LOCAL(limb_count); i++) {
        assert(a->limb[i] <= EDB_LOCAL(limb_bound)(i, a->magnitude));
    }
}
#endif

/* Needs x < 2^255. */
EDB_INLINE void field_from_residue(field *r, const edb_residue *x) {
    EDB_ASSERT(x->part[3] >> 63 == 0);
    EDB_LOCAL(unpack)(r->limb, x);
    EDB_FIELD_RESULT(r, 1);
}

/* The result is canonical. */
static inline void field_to_residue(edb_residue *x, const field *a) {
    EDB_FIELD_OPERAND(a);
    EDB_LOCAL(pack)(x, a->limb);
    edb_residue_canonicalize(x);
}

EDB_INLINE void field_from_small(field *r, uint8_t value) {
    *r = (field){.limb = {value}};
    EDB_FIELD_RESULT(r, 1);
}

EDB_KERNEL_INLINE void field_add(field *r, const field *a, const field *b) {
    EDB_FIELD_OPERAND(a);
    EDB_FIELD_OPERAND(b);
    EDB_LOCAL(add)(r->limb, a->limb, b->limb);
    EDB_FIELD_RESULT(r, a->magnitude + b->magnitude);
}

EDB_KERNEL_INLINE void field_subtract(field *r, const field *a, const field *b) {
    EDB_FIELD_OPERAND(a);
    EDB_FIELD_OPERAND(b);
    EDB_LOCAL(subtract)(r->limb, a->limb, b->limb);
    EDB_FIELD_RESULT(r, 1);
}

/* Neither result may be an operand. */
EDB_KERNEL_INLINE void field_add_and_subtract(field *sum, field *difference, const field *a,
                                              const field *b) {
#if EDB_WITH_UMAAL && EDB_KERNELS
    EDB_FIELD_OPERAND(a);
    EDB_FIELD_OPERAND(b);
    umaal_add_and_subtract(sum->limb, difference->limb, a->limb, b->limb);
    EDB_FIELD_RESULT(sum, a->magnitude + b->magnitude);
    EDB_FIELD_RESULT(difference, 1);
#else
    field_add(sum, a, b);
    field_subtract(difference, a, b);
#endif
}

/* The same from operands of magnitude 1, where the difference may have magnitude 3. */
EDB_KERNEL_INLINE void field_add_and_subtract_loosely(field *sum, field *difference, const field *a,
                                                      const field *b) {
    EDB_ASSERT(a->magnitude == 1 && b->magnitude == 1);
#if EDB_WITH_NORMAL_FORM
    field_add(sum, a, b);
    portable64_subtract_loosely(difference->limb, a->limb, b->limb);
#else
    field_add_and_subtract(sum, difference, a, b);
#endif
    EDB_FIELD_RESULT(difference, 3);
}

EDB_KERNEL_INLINE void field_multiply_inline(field *r, const field *a, const field *b) {
    EDB_FIELD_OPERAND(a);
    EDB_FIELD_OPERAND(b);
    EDB_LOCAL(multiply)(r->limb, a->limb, b->limb);
    EDB_FIELD_RESULT(r, 1);
}

EDB_KERNEL_INLINE void field_square_inline(field *r, const field *a) {
    EDB_FIELD_OPERAND(a);
    EDB_LOCAL(square)(r->limb, a->limb);
    EDB_FIELD_RESULT(r, 1);
}

/* The constant of the Montgomery curve's doubling, (486662 + 2) / 4. */
EDB_INLINE void field_times_121666(field *r, const field *a) {
    EDB_FIELD_OPERAND(a);
    EDB_LOCAL(times_121666)(r->limb, a->limb);
    EDB_FIELD_RESULT(r, 1);
}

/* Outside the inner loops, a call is cheaper than another copy in the instruction cache. */
EDB_OUT_OF_LINE void field_multiply(field *r, const field *a, const field *b) {
    field_multiply_inline(r, a, b);
}

EDB_OUT_OF_LINE void field_square(field *r, const field *a) {
    field_square_inline(r, a);
}

EDB_INLINE void field_negate(field *r, const field *a) {
    field zero;
    field_from_small(&zero, 0);
    field_subtract(r, &zero, a);
}

/* Exchanges a and b if `mask` is all ones; leaves them if it is 0. Both take the larger magnitude.
 */
EDB_INLINE void field_swap_if(field *a, field *b, edb_word mask) {
    EDB_KERNEL_UNROLL
    for (unsigned i = 0; i < EDB_LOCAL(limb_count); i++) {
        const edb_word change = (a->limb[i] ^ b->limb[i]) & mask;
        a->limb[i] ^= change;
        b->limb[i] ^= change;
    }
    EDB_FIELD_RESULT(a, a->magnitude > b->magnitude ? a->magnitude : b->magnitude);
    EDB_FIELD_RESULT(b, a->magnitude);
}

static inline bool field_is_zero(const field *a) {
    edb_residue x;
    field_to_residue(&x, a);
    return (x.part[0] | x.part[1] | x.part[2] | x.part[3]) == 0;
}

/* The lowest bit of the canonical value: the "sign" of RFC 8032. */
static inline unsigned field_parity(const field *a) {
    edb_residue x;
    field_to_residue(&x, a);
    return (unsigned)(x.part[0] & 1);
}

/* The inverse of 0 is 0. */
static inline void field_invert(field *r, const field *a) {
    edb_residue x;
    field_to_residue(&x, a);
    edb_residue_invert(&x);
    edb_residue_canonicalize(&x);
    field_from_residue(r, &x);
    wipe(&x, sizeof x);
}

/* r[i] = a[i]^((p - 5) / 8), the core of a square root; r must not be a. Each squaring waits for
 * the one before it, so two chains together take little longer than one. NEON has a lane for each.
 */
static inline void field_root_power_pair(field r[2], const field a[2]) {
#if EDB_WITH_NEON
    if (edb_cpu_use_neon()) {
        edb_residue x[2];
        field_to_residue(&x[0], &a[0]);
        field_to_residue(&x[1], &a[1]);
        edb_neon_root_power_pair(x);
        field_from_residue(&r[0], &x[0]);
        field_from_residue(&r[1], &x[1]);
        return;
    }
#endif
    /* The exponent is 4 (2^250 - 1) + 1. Keep r = a^(2^ones - 1), and follow the bits of 250. */
    unsigned ones = 1;
    r[0] = a[0];
    r[1] = a[1];
    for (int bit = 6; bit >= 0; bit--) {
        field shifted[2] = {r[0], r[1]};
        for (unsigned i = 0; i < ones; i++) {
            field_square_inline(&shifted[0], &shifted[0]);
            field_square_inline(&shifted[1], &shifted[1]);
        }
        ones = 250U >> bit;
        for (size_t lane = 0; lane < 2; lane++) {
            field_multiply(&r[lane], &r[lane], &shifted[lane]);
            if (ones % 2 == 1) {
                field_square(&r[lane], &r[lane]);
                field_multiply(&r[lane], &r[lane], &a[lane]);
            }
        }
    }
    for (size_t lane = 0; lane < 2; lane++) {
        field_square(&r[lane], &r[lane]);
        field_square(&r[lane], &r[lane]);
        field_multiply(&r[lane], &r[lane], &a[lane]);
    }
}
