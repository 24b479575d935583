/* Constant-time inversion modulo p by division steps ("safegcd"): Bernstein and Yang, "Fast
 * constant-time gcd computation and modular inversion", 2019.
 *
 *   divstep(delta, f, g) = (1 - delta, g, (g - f) / 2)             if delta > 0 and g is odd
 *                          (1 + delta, f, (g + (g mod 2) f) / 2)   otherwise
 *
 * Started from (1/2, p, x), it reaches g = 0 and f = +-1 within 590 steps. That is the theorem
 * hddivsteps590_inverse, proved in Coq for odd f <= 2^256 and coprime 0 <= g <= f: see
 * coq/README.md in github.com/sipa/safegcd-bounds. Further steps change neither f nor its cofactor
 * modulo p. */
#include "residue.h"
#include "util/bytes.h"
#include "util/multiply.h"

#if !EDB_WITH_NARROW_GCD

#define GCD_PACKED (EDB_WORD_BITS == 64 && EDB_FOR_SPEED)
#if GCD_PACKED
#include "inverse_packed.h"
#endif

enum {
    GCD_STEPS = 600,
    GCD_RUN_STEPS = 30, /* the most for which two matrix entries share 64 bits */
    GCD_LIMB_BITS = EDB_WORD_BITS / 32 * GCD_RUN_STEPS,
    GCD_TOP = 255 / GCD_LIMB_BITS,       /* the limb that holds bit 255 */
    GCD_TOP_SHIFT = 255 % GCD_LIMB_BITS, /* and that bit's place in it */
};

#define GCD_LIMB_MASK (((edb_word)1 << GCD_LIMB_BITS) - 1)
#define GCD_INVERSE_OF_19 ((edb_word)0x86bca1af286bca1b)
_Static_assert((edb_word)(GCD_INVERSE_OF_19 * 19) == 1, "not the inverse of 19");

/* A signed integer. The top limb carries the sign; the others lie in [0, 2^GCD_LIMB_BITS). */
typedef struct {
    edb_signed_word limb[GCD_TOP + 1];
} gcd_integer;

/* n steps take (f, g) to (ff f + fg g, gf f + gg g) / 2^n. A row's absolute sum is at most 2^n. */
typedef struct {
    edb_signed_word ff, fg, gf, gg;
} gcd_matrix;

#if EDB_WORD_BITS == 64
/* The matrix of a's steps, then b's. */
EDB_INLINE gcd_matrix gcd_compose(gcd_matrix a, gcd_matrix b) {
    return (gcd_matrix){b.ff * a.ff + b.fg * a.gf, b.ff * a.fg + b.fg * a.gg,
                        b.gf * a.ff + b.gg * a.gf, b.gf * a.fg + b.gg * a.gg};
}
#endif

EDB_INLINE edb_signed_wide gcd_product(edb_signed_word a, edb_signed_word b) {
#if GCD_PACKED && defined(__clang__)
    /* A factor that clang widens in another block costs it three multiplications. */
    __asm__ volatile("" : "+r"(a), "+r"(b));
#endif
    return word_signed_product(a, b);
}

/* (a x + b y + m p) / 2^GCD_LIMB_BITS, for the least m >= 0 that makes the division exact.
 * For f and g that m is 0. The cofactors grow by less than p each time, so they stay below 21p. */
EDB_INLINE gcd_integer gcd_combine(edb_signed_word a, const gcd_integer *x, edb_signed_word b,
                                   const gcd_integer *y) {
    gcd_integer result;
    edb_signed_wide sum = gcd_product(a, x->limb[0]) + gcd_product(b, y->limb[0]);
    const edb_signed_word m = (edb_signed_word)((edb_word)sum * GCD_INVERSE_OF_19 & GCD_LIMB_MASK);
    sum = (sum - word_signed_product(m, 19)) >> GCD_LIMB_BITS;
    EDB_UNROLL
    for (int i = 1; i <= GCD_TOP; i++) {
        sum += gcd_product(a, x->limb[i]) + gcd_product(b, y->limb[i]);
        if (i == GCD_TOP) {
            sum += (edb_signed_wide)m << GCD_TOP_SHIFT;
        }
        result.limb[i - 1] = (edb_signed_word)((edb_word)sum & GCD_LIMB_MASK);
        sum >>= GCD_LIMB_BITS;
    }
    result.limb[GCD_TOP] = (edb_signed_word)sum;
    return result;
}

#if GCD_PACKED

/* Ends a run of 20 steps, or of 10. The matrix is 2^20 times theirs in either case, and negated,
 * which changes no later decision. */
EDB_INLINE gcd_matrix gcd_unpack(const packed_state *s) {
    return (gcd_matrix){packed_first_entry(2 * s->half_f), packed_second_entry(2 * s->half_f),
                        packed_first_entry(s->below_g), packed_second_entry(s->below_g)};
}

/* Starts the next run from the low bits of f and g, of which it uses up 20. */
EDB_INLINE void gcd_restart(packed_state *s, edb_word low[2], gcd_matrix m) {
    const edb_word f = ((edb_word)m.ff * low[0] + (edb_word)m.fg * low[1]) >> PACKED_STEPS;
    low[1] = ((edb_word)m.gf * low[0] + (edb_word)m.gg * low[1]) >> PACKED_STEPS;
    low[0] = f;
    packed_start(s, low[0], low[1]);
}

/* The low `count` limbs of (a x + b y) / 2^60, an exact division, from one more limb of each. */
EDB_INLINE void gcd_combine_low(gcd_integer *r, int count, edb_signed_word a, const gcd_integer *x,
                                edb_signed_word b, const gcd_integer *y) {
    edb_signed_wide sum = 0;
    EDB_UNROLL
    for (int i = 0; i <= GCD_TOP; i++) {
        sum += gcd_product(a, x->limb[i]) + gcd_product(b, y->limb[i]);
        if (i > 0) {
            r->limb[i - 1] = (edb_signed_word)((edb_word)sum & GCD_LIMB_MASK);
        }
        if (i == count) {
            return;
        }
        sum >>= GCD_LIMB_BITS;
    }
    r->limb[GCD_TOP] = (edb_signed_word)sum;
}

/* Takes 590 steps, and returns all ones if f ends negative. Each step waits for the one before it,
 * so the cofactors follow a round behind, in the processor's idle slots. */
static edb_word gcd_take_steps(gcd_integer value[2], gcd_integer cofactor[2]) {
    enum { LAST_ROUND = GCD_STEPS / GCD_LIMB_BITS - 1 };
    packed_state s = {.zeta = -1};
    gcd_matrix m = {0, 0, 0, 0};
    for (int round = 0;; round++) {
        edb_word low[2] = {(edb_word)value[0].limb[0], (edb_word)value[1].limb[0]};
        gcd_integer next = cofactor[0];
        packed_start(&s, low[0], low[1]);
        packed_half_run(&s);
        packed_half_run(&s);
        const gcd_matrix first = gcd_unpack(&s);
        gcd_restart(&s, low, first);
        packed_half_run(&s);
        if (round > 0) {
            next = gcd_combine(m.ff, &cofactor[0], m.fg, &cofactor[1]);
        }
        packed_half_run(&s);
        const gcd_matrix second = gcd_unpack(&s);
        gcd_restart(&s, low, second);
        packed_half_run(&s);
        if (round > 0) {
            cofactor[1] = gcd_combine(m.gf, &cofactor[0], m.gg, &cofactor[1]);
            cofactor[0] = next;
        }
        m = gcd_compose(first, second);
        if (round == LAST_ROUND) {
            break;
        }
        packed_half_run(&s);
        m = gcd_compose(m, gcd_unpack(&s));
        /* Each round to come reads one limb. */
        gcd_combine_low(&next, LAST_ROUND - round, m.ff, &value[0], m.fg, &value[1]);
        gcd_combine_low(&value[1], LAST_ROUND - round, m.gf, &value[0], m.gg, &value[1]);
        value[0] = next;
    }
    m = gcd_compose(m, gcd_unpack(&s));
    cofactor[0] = gcd_combine(m.ff, &cofactor[0], m.fg, &cofactor[1]);
    return mask_if_odd(~(edb_word)s.half_f); /* f is -F modulo 4 */
}

#else

/* What decides the next steps: delta - 1/2, and the low bits of f and g. */
typedef struct {
    edb_word delta, f, g;
} gcd_state;

static gcd_matrix gcd_run(gcd_state *state) {
    edb_word delta = state->delta;
    edb_word f = state->f;
    edb_word g = state->g;
    /* A row (a, b) is held as a + 2^32 b, so that one operation serves both entries. */
    uint64_t f_row = 1;
    uint64_t g_row = (uint64_t)1 << 32;
    for (int step = 0; step < GCD_RUN_STEPS; step++) {
        const edb_word positive = mask_if_negative(~delta);
        const edb_word odd = mask_if_odd(g);
        const edb_word swap = positive & odd;

        const edb_word addend = ((f ^ positive) - positive) & odd;
        f ^= (f ^ g) & swap;
        g = (g + addend) >> 1;
        delta = (delta ^ swap) + 1;

        const uint64_t negate = mask_to_64_bits(positive);
        const uint64_t row_addend = ((f_row ^ negate) - negate) & mask_to_64_bits(odd);
        f_row = (f_row ^ ((f_row ^ g_row) & mask_to_64_bits(swap))) << 1;
        g_row += row_addend;
    }
    *state = (gcd_state){delta, f, g};

    /* Adding 2^31 repays the borrow that a negative low entry took from the high one. */
    const uint64_t half = (uint64_t)1 << 31;
    return (gcd_matrix){(int32_t)f_row, (int32_t)((f_row + half) >> 32), (int32_t)g_row,
                        (int32_t)((g_row + half) >> 32)};
}

static void gcd_transform(gcd_integer pair[2], const gcd_matrix *matrix) {
    const gcd_integer first = gcd_combine(matrix->ff, &pair[0], matrix->fg, &pair[1]);
    pair[1] = gcd_combine(matrix->gf, &pair[0], matrix->gg, &pair[1]);
    pair[0] = first;
}

/* Returns all ones if f ends negative. */
static edb_word gcd_take_steps(gcd_integer value[2], gcd_integer cofactor[2]) {
    gcd_state state = {0, 0, 0};
    for (int step = 0; step < GCD_STEPS; step += GCD_LIMB_BITS) {
        state.f = (edb_word)value[0].limb[0];
        state.g = (edb_word)value[1].limb[0];
        gcd_matrix matrix = gcd_run(&state);
#if EDB_WORD_BITS == 64
        matrix = gcd_compose(matrix, gcd_run(&state));
#endif
        gcd_transform(value, &matrix);
        gcd_transform(cofactor, &matrix);
    }
    return mask_if_negative((edb_word)value[0].limb[GCD_TOP]);
}

#endif

/* x = sign * x + multiple * p, for a sign of +-1 and a small multiple. */
static void gcd_add_modulus(gcd_integer *x, edb_signed_word sign, edb_signed_word multiple) {
    edb_signed_word carry = -19 * multiple;
    for (int i = 0; i < GCD_TOP; i++) {
        carry += sign * x->limb[i];
        x->limb[i] = (edb_signed_word)((edb_word)carry & GCD_LIMB_MASK);
        carry >>= GCD_LIMB_BITS;
    }
    x->limb[GCD_TOP] =
        carry + sign * x->limb[GCD_TOP] + multiple * ((edb_signed_word)1 << GCD_TOP_SHIFT);
}

void edb_residue_invert(edb_residue *x) {
    /* Throughout, value[i] = cofactor[i] * x modulo p. The values are f and g. */
    gcd_integer value[2] = {{{0}}, {{0}}};
    gcd_integer cofactor[2] = {{{0}}, {{1}}};
    gcd_add_modulus(&value[0], 1, 1);
    for (unsigned i = 0; i <= GCD_TOP; i++) {
        value[1].limb[i] = (edb_signed_word)residue_get_bits(x, i * GCD_LIMB_BITS, GCD_LIMB_BITS);
    }

    const edb_word negative = gcd_take_steps(value, cofactor);

    /* Take the sign of f, make the result positive, then fold the bits from 255 up. */
    gcd_integer *inverse = &cofactor[0];
    gcd_add_modulus(inverse, (edb_signed_word)(negative | 1), 32);
    gcd_add_modulus(inverse, 1, -(inverse->limb[GCD_TOP] >> GCD_TOP_SHIFT));

    *x = (edb_residue){{0}};
    for (unsigned i = 0; i <= GCD_TOP; i++) {
        residue_or_bits(x, i * GCD_LIMB_BITS, (edb_word)inverse->limb[i]);
    }
    wipe(cofactor, sizeof cofactor);
}

#endif
