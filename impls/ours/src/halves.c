/* Finds a short t for which t k is short too, modulo M, where k is the challenge. This is Euclid's
 * algorithm on M and k, stopped halfway, with the steps found on the leading words and applied many
 * at a time (Lehmer, "Euclid's algorithm for large numbers", 1938).
 *
 * M is L if the equation is cofactored. Otherwise M is 8L, the order of the whole curve, and t is
 * odd, so that multiplying by t neither makes nor removes a component of small order. */
#include "halves.h"

#include "scalar.h"
#include "util/bit_scan.h"
#include "util/bytes.h"
#include "util/multiply.h"

#if EDB_HALF_SCALARS

/* Whether the target divides words in one instruction. Elsewhere `/` would call a library. */
#ifndef EDB_HAS_DIVISION
#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__) || defined(__mips__) || \
    defined(__ARM_FEATURE_IDIV) || defined(__riscv_div) || defined(__powerpc__) ||           \
    defined(__s390x__)
#define EDB_HAS_DIVISION 1
#else
#define EDB_HAS_DIVISION 0
#endif
#endif

enum { EUCLID_WORDS = 256 / EDB_WORD_BITS, EUCLID_FACTOR_WORDS = EUCLID_WORDS / 2 };

/* remainder = +-factor k modulo M. Of the two rows a and b, one has each sign, and always
 * a.remainder b.factor + b.remainder a.factor = M. So the factors are coprime. */
typedef struct {
    edb_word remainder[EUCLID_WORDS];
    edb_word factor[EUCLID_FACTOR_WORDS];
} euclid_row;

/* A row in the making: `own` times its old self, less `other` times the other old row. `leading` is
 * the same combination of the two leading words. */
typedef struct {
    edb_word leading, own, other;
} euclid_draft;

/* Needs y > 0. */
EDB_INLINE edb_word euclid_divide_vartime(edb_word *x, edb_word y) {
#if EDB_HAS_DIVISION
    const edb_word quotient = *x / y;
    *x %= y;
#else
    /* One pass for each bit that the quotient may have. */
    edb_word quotient = 0;
    for (unsigned bit = word_leading_zeros_vartime(y) - word_leading_zeros_vartime(*x | y) + 1;
         bit-- > 0;) {
        const edb_word fits = *x >= y << bit;
        *x -= (y << bit) & (0 - fits);
        quotient = 2 * quotient + fits;
    }
#endif
    return quotient;
}

/* Reduces x by y, unless y is below `goal` or the true remainder might turn negative: the bits
 * below the leading words take less than `other` from it, in units of the leading word. Nothing
 * overflows, since a coefficient times y->leading is at most one of the first leading words. */
EDB_INLINE bool euclid_step_vartime(euclid_draft *x, const euclid_draft *y, edb_word goal) {
    if (y->leading < goal) {
        return false;
    }
    edb_word leading = x->leading;
    const edb_word quotient = euclid_divide_vartime(&leading, y->leading);
    const edb_word other = x->other + quotient * y->own;
    if (leading < other) {
        return false;
    }
    *x = (euclid_draft){leading, x->own + quotient * y->other, other};
    return true;
}

/* r = what `draft` makes of the two rows. */
EDB_INLINE void euclid_combine(euclid_row *r, const euclid_draft *draft, const euclid_row *own,
                               const euclid_row *other) {
    /* -x is ~x + 1 modulo 2^256, which keeps every carry positive. */
#if EDB_UMAAL_KERNELS || EDB_THUMB1 /* whose long products are calls */
    const euclid_draft by = *draft;
    edb_word carry[2][2] = {{0, by.other}, {0, 0}};
    EDB_UNROLL
    for (size_t i = 0; i < EUCLID_WORDS; i++) {
        const edb_word part = word_multiply_add(by.own, own->remainder[i], 0, &carry[0][0]);
        r->remainder[i] = word_multiply_add(by.other, ~other->remainder[i], part, &carry[0][1]);
    }
    EDB_UNROLL
    for (size_t i = 0; i < EUCLID_FACTOR_WORDS; i++) {
        const edb_word part = word_multiply_add(by.own, own->factor[i], 0, &carry[1][0]);
        r->factor[i] = word_multiply_add(by.other, other->factor[i], part, &carry[1][1]);
    }
#else
    edb_wide first = 0;
    edb_wide second = (edb_wide)draft->other << EDB_WORD_BITS;
    EDB_UNROLL
    for (size_t i = 0; i < EUCLID_WORDS; i++) {
        first = (edb_wide)draft->own * own->remainder[i] + (first >> EDB_WORD_BITS);
        second = (edb_wide)draft->other * (edb_word)~other->remainder[i] + (edb_word)first +
                 (second >> EDB_WORD_BITS);
        r->remainder[i] = (edb_word)second;
    }
    first = 0;
    second = 0;
    EDB_UNROLL
    for (size_t i = 0; i < EUCLID_FACTOR_WORDS; i++) {
        first = (edb_wide)draft->own * own->factor[i] + (first >> EDB_WORD_BITS);
        second =
            (edb_wide)draft->other * other->factor[i] + (edb_word)first + (second >> EDB_WORD_BITS);
        r->factor[i] = (edb_word)second;
    }
#endif
}

/* The word that begins `zeros` bits below the top of remainder[top]. Needs top > 0. */
EDB_INLINE edb_word euclid_leading(const euclid_row *row, size_t top, unsigned zeros) {
    return row->remainder[top] << zeros |
           row->remainder[top - 1] >> 1 >> (EDB_WORD_BITS - 1 - zeros);
}

/* Takes over a quarter from a's remainder, and perhaps some from b's. Needs a >= b >= 2^goal_bits.
 * Every divisor stands for at least 2^goal_bits, so no factor passes M / 2^goal_bits.
 *
 * Returns false, with nothing done, if a / b does not fit a word. That is too rare to be worth a
 * long division: the rows are right as they are, only longer. */
static inline bool euclid_round_vartime(euclid_row *a, euclid_row *b, unsigned goal_bits) {
    size_t top = EUCLID_WORDS - 1;
    while (a->remainder[top] == 0) { /* ends, as a >= 2^goal_bits */
        top--;
    }
    const unsigned zeros = word_leading_zeros_vartime(a->remainder[top]);
    const unsigned dropped = (unsigned)top * EDB_WORD_BITS - zeros;
    const edb_word goal = (edb_word)1 << (dropped < goal_bits ? goal_bits - dropped : 0);
    euclid_draft x = {euclid_leading(a, top, zeros), 1, 0};
    euclid_draft y = {euclid_leading(b, top, zeros), 1, 0};
    if (y.leading == 0) {
        return false;
    }
    /* Each step at least halves a leading word, and none divides by 0. */
    while (euclid_step_vartime(&x, &y, goal) && euclid_step_vartime(&y, &x, goal)) {
    }
    if (x.other == 0) {
        /* Even the first quotient was in doubt, so take one that cannot be too large. */
        x.other = x.leading == y.leading ? 1 : euclid_divide_vartime(&x.leading, y.leading + 1);
    }
    euclid_row reduced;
    euclid_combine(&reduced, &x, a, b);
    euclid_combine(b, &y, b, a);
    *a = reduced;
    return true;
}

static inline bool euclid_is_less_vartime(const euclid_row *a, const euclid_row *b) {
    size_t i = EUCLID_WORDS - 1;
    while (i > 0 && a->remainder[i] == b->remainder[i]) {
        i--;
    }
    return a->remainder[i] < b->remainder[i];
}

static inline bool euclid_reaches(const euclid_row *row, unsigned bits) {
    edb_word high = row->remainder[bits / EDB_WORD_BITS] >> bits % EDB_WORD_BITS;
    for (size_t i = bits / EDB_WORD_BITS + 1; i < EUCLID_WORDS; i++) {
        high |= row->remainder[i];
    }
    return high != 0;
}

EDB_INLINE void euclid_store(uint8_t *out, const edb_word *words, size_t count) {
    for (size_t i = 0; i < count * EDB_WORD_BITS / 64; i++) {
#if EDB_WORD_BITS == 32
        store_le64(out + 8 * i, (uint64_t)words[2 * i + 1] << 32 | words[2 * i]);
#else
        store_le64(out + 8 * i, words[i]);
#endif
    }
}

void edb_halves_split_vartime(edb_halves *r, const edb_claim *claim) {
    static const edb_word moduli[2][EUCLID_WORDS] = {
        {EDB_WORDS_OF(0x5812631a5cf5d3ed), EDB_WORDS_OF(0x14def9dea2f79cd6), EDB_WORDS_OF(0),
         EDB_WORDS_OF(0x1000000000000000)},
        {EDB_WORDS_OF(0xc09318d2e7ae9f68), EDB_WORDS_OF(0xa6f7cef517bce6b2), EDB_WORDS_OF(0),
         EDB_WORDS_OF(0x8000000000000000)},
    };
    const bool cofactorless = (claim->rules & EDB_COFACTORLESS) != 0;
    const unsigned goal_bits = cofactorless ? 128 : 126;

    /* The row that begins as M has the minus sign. */
    euclid_row rows[2] = {{{0}, {0}}, {{0}, {1}}};
    memcpy(rows[0].remainder, moduli[cofactorless], sizeof moduli[0]);
    EDB_UNROLL
    for (size_t i = 0; i < EUCLID_WORDS; i++) {
        const size_t bit = i * EDB_WORD_BITS;
        rows[1].remainder[i] = (edb_word)(load_le64(claim->challenge + bit / 64 * 8) >> bit % 64);
    }

    /* The product of the remainders starts below 2^508, loses over a quarter in each round, and is
     * at least 2^252 before one. That allows at most 617 rounds; about 256 / EDB_WORD_BITS + 1 are
     * usual. */
    size_t smaller = 1;
    while (euclid_reaches(&rows[smaller], goal_bits) &&
           euclid_round_vartime(&rows[1 - smaller], &rows[smaller], goal_bits)) {
        smaller = euclid_is_less_vartime(&rows[1], &rows[0]);
    }

    /* If the smaller row's factor is even, the other's is odd. Both remainders are then at most k:
     * the smaller row is no longer (k, 1), so it was reduced by the other or began as M. */
    const size_t chosen = cofactorless && rows[smaller].factor[0] % 2 == 0 ? 1 - smaller : smaller;
    memset(r, 0, sizeof *r);
    r->key_is_negative = chosen == 0;
    euclid_store(r->key, rows[chosen].remainder, EUCLID_WORDS);
    euclid_store(r->commitment, rows[chosen].factor, EUCLID_FACTOR_WORDS);
    edb_scalar_multiply_add(r->base, claim->signature + 32, r->commitment, r->base);
}

#endif
