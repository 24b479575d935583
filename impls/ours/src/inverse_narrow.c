/* The division steps of inverse.c for 32-bit words, in any but the smallest build. A round is three
 * runs of 10 steps, in which the low bits of f or g share a word with its row of the matrix.
 *
 * The packed F and G are x + 2^10 a + 2^21 b. Each x starts as the low bits of f or g, in
 * [-2^9, 2^9), and stays there. At the end (a, b) is 2^10 times the row, whose entries lie in
 * (-1, 1]. After a step those of G are below 1 in size, so G fits in a signed word. */
#include <stdbool.h>

#include "residue.h"
#include "util/bytes.h"
#include "util/multiply.h"

#if EDB_WITH_NARROW_GCD

enum {
    NARROW_STEPS = 10,
    NARROW_LIMB_BITS = 3 * NARROW_STEPS,
    NARROW_ROUNDS = 600 / NARROW_LIMB_BITS,
    NARROW_TOP = 255 / NARROW_LIMB_BITS,       /* the limb that holds bit 255 */
    NARROW_TOP_SHIFT = 255 % NARROW_LIMB_BITS, /* and that bit's place in it */
};

#define NARROW_LIMB_MASK ((UINT32_C(1) << NARROW_LIMB_BITS) - 1)
#define NARROW_INVERSE_OF_19 UINT32_C(0x286bca1b)
_Static_assert((uint32_t)(NARROW_INVERSE_OF_19 * 19) == 1, "not the inverse of 19");

/* Two integers. Each limb is 4 times a signed digit of 30 bits, so that a sum of products splits
 * into a limb and a carry at the border of two words. */
typedef struct {
    int32_t limb[NARROW_TOP + 1][2];
} narrow_pair;

/* A round takes (f, g) to this times (f, g), over 2^30. A row's absolute sum is at most 2^30. */
typedef struct {
    int32_t row[2][2];
} narrow_matrix;

/* In this form a step adds no constant: (G +- F) / 2 is G >> 1, less not_f or its complement. */
typedef struct {
    int32_t zeta;  /* -delta - 1/2, so that it is negative when delta is positive */
    int32_t not_f; /* ~(F >> 1) */
    int32_t g;     /* G, which is unsigned before the first step */
} narrow_state;

#if EDB_ARM32_KERNELS
/* Shifted operands make the masks for nothing, where C needs a barrier for each. */
#define NARROW_STEP(halve)                                                                     \
    __asm__("sbfx %[mask], %[g], #0, #1\n\t"                                                   \
            "eor %[part], %[f], %[zeta], asr #31\n\t"                                          \
            "and %[part], %[part], %[mask]\n\t"                                                \
            "and %[mask], %[mask], %[zeta], asr #31\n\t"                                       \
            "rsb %[g], %[part], %[g], " halve " #1\n\t"                                        \
            "eor %[zeta], %[zeta], %[mask]\n\t"                                                \
            "and %[mask], %[mask], %[g]\n\t"                                                   \
            "sub %[zeta], %[zeta], #1\n\t"                                                     \
            "sub %[f], %[f], %[mask]"                                                          \
            : [zeta] "+&r"(s->zeta), [f] "+&r"(s->not_f), [g] "+&r"(s->g), [mask] "=&r"(mask), \
              [part] "=&r"(part))

EDB_KERNEL_INLINE void narrow_step(narrow_state *s, bool first) {
    int32_t mask, part;
    if (first) {
        NARROW_STEP("lsr");
    } else {
        NARROW_STEP("asr");
    }
}
#else
EDB_KERNEL_INLINE void narrow_step(narrow_state *s, bool first) {
    const int32_t positive = (int32_t)value_barrier((uint32_t)(s->zeta >> 31));
    const int32_t odd = (int32_t)mask_if_odd((uint32_t)s->g);
    const int32_t swap = positive & odd;
    s->g = (first ? (int32_t)((uint32_t)s->g >> 1) : s->g >> 1) - ((s->not_f ^ positive) & odd);
    s->not_f -= s->g & swap;
    s->zeta = (s->zeta ^ swap) - 1;
}
#endif

/* Bits [start, start + width) of `word`, as a signed number. */
EDB_KERNEL_INLINE int32_t narrow_field(uint32_t word, int start, int width) {
    return (int32_t)(word << (32 - start - width)) >> (32 - width);
}

/* The a and b of x + 2^start a + 2^(start + 11) b. The constants repay the borrows of negative
 * lower fields. */
EDB_INLINE void narrow_unpack(int32_t row[2], int32_t word, int start) {
    word += 1 << (start - 1);
    row[0] = narrow_field((uint32_t)word, start, 11);
    row[1] = (word + (1 << (start + 10))) >> (start + 11);
}

/* Takes 10 steps from the low bits of f and g. The first row comes out negated. */
EDB_INLINE void narrow_run(int32_t rows[2][2], int32_t *zeta, uint32_t f, uint32_t g) {
    narrow_state s = {*zeta, narrow_field(~f, 1, NARROW_STEPS - 1) - (1 << 19),
                      narrow_field(g, 0, NARROW_STEPS) ^ INT32_MIN};
    narrow_step(&s, true);
    EDB_UNROLL
    for (int step = 1; step < NARROW_STEPS; step++) {
        narrow_step(&s, false);
    }
    *zeta = s.zeta;
    narrow_unpack(rows[0], s.not_f, NARROW_STEPS - 1);
    narrow_unpack(rows[1], s.g, NARROW_STEPS);
}

/* The matrix of the 30 steps that follow from the low bits of f and g. */
EDB_OUT_OF_LINE void narrow_round(narrow_matrix *matrix, int32_t *zeta, uint32_t f, uint32_t g) {
    int32_t ff = 1, fg = 0, gf = 0, gg = 1;
    int32_t own_zeta = *zeta;
    EDB_UNROLL
    for (int step = 0; step < NARROW_LIMB_BITS; step += NARROW_STEPS) {
        int32_t run[2][2];
        narrow_run(run, &own_zeta, ((uint32_t)ff * f + (uint32_t)fg * g) >> step,
                   ((uint32_t)gf * f + (uint32_t)gg * g) >> step);
        const int32_t next_ff = -run[0][0] * ff - run[0][1] * gf;
        const int32_t next_fg = -run[0][0] * fg - run[0][1] * gg;
        gf = run[1][0] * ff + run[1][1] * gf;
        gg = run[1][0] * fg + run[1][1] * gg;
        ff = next_ff;
        fg = next_fg;
    }
    *zeta = own_zeta;
    *matrix = (narrow_matrix){{{ff, fg}, {gf, gg}}};
}

/* sum + a b. Compilers would reorder a chain of these, and add the products separately. */
EDB_KERNEL_INLINE int64_t narrow_add_product(int64_t sum, int32_t a, int32_t b) {
#if EDB_UMAAL_KERNELS
    uint32_t low = (uint32_t)sum;
    uint32_t high = (uint32_t)(sum >> 32);
    __asm__ volatile("smlal %0, %1, %2, %3" : "+r"(low), "+r"(high) : "r"(a), "r"(b));
    return (int64_t)((uint64_t)high << 32 | low);
#else
    return sum + word_signed_product(a, b);
#endif
}

/* a x + b y, for a row (a, b) of the matrix. */
EDB_KERNEL_INLINE int64_t narrow_dot(const int32_t row[2], int32_t x, int32_t y) {
#if EDB_HALF_PRODUCTS
    /* As the row's absolute sum is at most 2^30, its upper halves' products share a word. */
    const uint32_t a = (uint32_t)row[0] & 0xffff, a_high = (uint32_t)(row[0] >> 16);
    const uint32_t b = (uint32_t)row[1] & 0xffff, b_high = (uint32_t)(row[1] >> 16);
    const uint32_t x_low = (uint32_t)x & 0xffff, x_high = (uint32_t)(x >> 16);
    const uint32_t y_low = (uint32_t)y & 0xffff, y_high = (uint32_t)(y >> 16);
    const uint32_t first = half_product(a, x_low);
    const uint32_t low = half_product(b, y_low) + (first & 0xffff);
    const uint32_t shared =
        half_product(a_high, x_low) + half_product(b_high, y_low) + (first >> 16) + (low >> 16);
    const uint32_t second = half_product(a, x_high) + (shared & 0xffff);
    const uint32_t third = half_product(b, y_high) + (second & 0xffff);
    const uint32_t high =
        half_product(a_high, x_high) + half_product(b_high, y_high) +
        (uint32_t)(((int32_t)shared >> 16) + ((int32_t)second >> 16) + ((int32_t)third >> 16));
    return (int64_t)((uint64_t)high << 32 | third << 16 | (low & 0xffff));
#else
    return narrow_add_product((int64_t)row[0] * x, row[1], y);
#endif
}

/* sum + a 2^bits. */
EDB_KERNEL_INLINE int64_t narrow_add_shifted(int64_t sum, int32_t a, int bits) {
#if EDB_HALF_PRODUCTS
    return sum + (int64_t)((uint64_t)(int64_t)a << bits);
#else
    return narrow_add_product(sum, a, 1 << bits);
#endif
}

/* A row is applied limb by limb. With `modular`, the smallest multiple of p joins the sum that
 * makes the division exact. So the cofactors grow by at most p / 2 in a round, and stay below 11p.
 */
typedef struct {
    int32_t carry, multiple;
} narrow_sum;

EDB_KERNEL_INLINE narrow_sum narrow_lowest_limb(const int32_t row[2], const int32_t limb[2],
                                                bool modular) {
    int64_t sum = narrow_dot(row, limb[0], limb[1]);
    int32_t multiple = 0;
    if (modular) {
        multiple = (int32_t)((uint32_t)sum * NARROW_INVERSE_OF_19);
        sum = narrow_add_product(sum, multiple, -19);
    }
    return (narrow_sum){(int32_t)(sum >> 32), multiple};
}

/* Returns the result's limb below. */
EDB_KERNEL_INLINE int32_t narrow_next_limb(narrow_sum *s, const int32_t row[2], int32_t x,
                                           int32_t y, bool with_multiple) {
    int64_t sum = narrow_dot(row, x, y);
    if (with_multiple) {
        sum = narrow_add_shifted(sum, s->multiple, NARROW_TOP_SHIFT);
    }
    sum = narrow_add_shifted(sum, s->carry, 2);
    s->carry = (int32_t)(sum >> 32) + (int32_t)((uint32_t)sum >> 31);
    return (int32_t)sum;
}

#if EDB_FOR_SIZE

/* One row at a time fits the registers. Only the lowest `needed` limbs are written. */
EDB_OUT_OF_LINE void narrow_apply_row(narrow_pair *out, int j, const narrow_pair *in,
                                      const narrow_matrix *matrix, int needed) {
    const int32_t row[2] = {matrix->row[j][0], matrix->row[j][1]};
    narrow_sum sum = narrow_lowest_limb(row, in->limb[0], true);
    const int below_top = needed < NARROW_TOP ? needed : NARROW_TOP - 1;
    for (int i = 0; i < below_top; i++) {
        out->limb[i][j] =
            narrow_next_limb(&sum, row, in->limb[i + 1][0], in->limb[i + 1][1], false);
    }
    if (needed >= NARROW_TOP) {
        const int32_t *top = in->limb[NARROW_TOP];
        out->limb[NARROW_TOP - 1][j] = narrow_next_limb(&sum, row, top[0], top[1], true);
        out->limb[NARROW_TOP][j] = 4 * sum.carry;
    }
}

/* The rounds write to and fro, between each pair and the one after it. The values' multiple of p
 * is 0, so one function serves both. Each round to come reads one limb of them, as does the end. */
enum { NARROW_COPIES = 2 };
_Static_assert(NARROW_ROUNDS % NARROW_COPIES == 0, "the last round must write the first copy");

static void narrow_rounds(narrow_pair *values, narrow_pair *cofactors) {
    int32_t zeta = -1;
    for (int round = 0; round < NARROW_ROUNDS; round++) {
        const int from = round & 1;
        narrow_matrix matrix;
        narrow_round(&matrix, &zeta, (uint32_t)values[from].limb[0][0] >> 2,
                     (uint32_t)values[from].limb[0][1] >> 2);
        for (int j = 0; j < 2; j++) {
            narrow_apply_row(&values[1 - from], j, &values[from], &matrix, NARROW_ROUNDS - round);
            narrow_apply_row(&cofactors[1 - from], j, &cofactors[from], &matrix, NARROW_TOP + 1);
        }
    }
}

#else

enum { NARROW_COPIES = 1 };

EDB_INLINE void narrow_transform(narrow_pair *pair, narrow_matrix m, bool modular) {
    narrow_sum sum[2] = {narrow_lowest_limb(m.row[0], pair->limb[0], modular),
                         narrow_lowest_limb(m.row[1], pair->limb[0], modular)};
    EDB_UNROLL
    for (int i = 1; i <= NARROW_TOP; i++) {
        const int32_t x = pair->limb[i][0];
        const int32_t y = pair->limb[i][1];
        EDB_UNROLL
        for (int j = 0; j < 2; j++) {
            pair->limb[i - 1][j] =
                narrow_next_limb(&sum[j], m.row[j], x, y, modular && i == NARROW_TOP);
        }
    }
    pair->limb[NARROW_TOP][0] = 4 * sum[0].carry;
    pair->limb[NARROW_TOP][1] = 4 * sum[1].carry;
}

EDB_OUT_OF_LINE void narrow_transform_values(narrow_pair *pair, const narrow_matrix *matrix) {
    narrow_transform(pair, *matrix, false);
}

EDB_OUT_OF_LINE void narrow_transform_cofactors(narrow_pair *pair, const narrow_matrix *matrix) {
    narrow_transform(pair, *matrix, true);
}

EDB_INLINE void narrow_rounds(narrow_pair *values, narrow_pair *cofactors) {
    int32_t zeta = -1;
    for (int round = 0; round < NARROW_ROUNDS; round++) {
        narrow_matrix matrix;
        narrow_round(&matrix, &zeta, (uint32_t)values->limb[0][0] >> 2,
                     (uint32_t)values->limb[0][1] >> 2);
        narrow_transform_values(values, &matrix);
        narrow_transform_cofactors(cofactors, &matrix);
    }
}

#endif

/* x = sign times the first of the pair, plus the multiple of p that brings it nearest to 2^255. */
EDB_INLINE void narrow_finish(edb_residue *x, const narrow_pair *pair, int32_t sign) {
    const int32_t top = sign * (pair->limb[NARROW_TOP][0] >> 2);
    const int32_t multiple = 1 - ((top + (1 << (NARROW_TOP_SHIFT - 1))) >> NARROW_TOP_SHIFT);
    edb_residue sum = {{0}};
    int32_t carry = -19 * multiple;
    EDB_UNROLL
    for (unsigned i = 0; i < NARROW_TOP; i++) {
        carry += sign * (pair->limb[i][0] >> 2);
        residue_or_bits(&sum, i * NARROW_LIMB_BITS, (uint32_t)carry & NARROW_LIMB_MASK);
        carry >>= NARROW_LIMB_BITS;
    }
    carry += top + multiple * (1 << NARROW_TOP_SHIFT);
    residue_or_bits(&sum, NARROW_TOP * NARROW_LIMB_BITS, (uint32_t)carry);
    *x = sum;
}

void edb_residue_invert(edb_residue *x) {
    /* Throughout, each value is its cofactor times x modulo p. The values are f and g. */
    narrow_pair values[NARROW_COPIES];
    narrow_pair cofactors[NARROW_COPIES] = {{{{0, 4}}}};
    uint32_t carry = 0;
    EDB_UNROLL
    for (unsigned i = 0; i <= NARROW_TOP; i++) {
        carry += (uint32_t)residue_get_bits(x, i * NARROW_LIMB_BITS, NARROW_LIMB_BITS);
        values->limb[i][0] = i == 0 ? 4 * -19 : i == NARROW_TOP ? 4 << NARROW_TOP_SHIFT : 0;
        values->limb[i][1] = (int32_t)(4 * carry);
        carry = (carry + (1 << (NARROW_LIMB_BITS - 1))) >> NARROW_LIMB_BITS;
    }
    narrow_rounds(values, cofactors);

    /* Now f is +-1, unless x and its cofactor are 0. */
    narrow_finish(x, cofactors, (int32_t)(mask_if_negative((uint32_t)values->limb[0][0]) | 1));
    wipe(cofactors, sizeof cofactors);
}

#endif
