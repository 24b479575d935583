/* Serves the internal arithmetic of one back end, in the checked build, to the tests. It takes the
 * place of src/backend_*.c. */
#ifndef EDB_CHECKED
#define EDB_CHECKED
#endif
#include "../src/config.h"

#include "../src/util/compiler.h"

/* clang-format off */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a path */
#define SOURCE_OF(name) EDB_TEXT(../src/backend_##name.c)
#define EXPANDED_SOURCE_OF(name) SOURCE_OF(name)
/* NOLINTNEXTLINE(bugprone-suspicious-include): its functions are static */
#include EXPANDED_SOURCE_OF(EDB_FIELD)
#include "../src/curve/names.h"
#undef EDB_INSTANCE
#ifdef SERVED /* for a file with two back ends */
#define EDB_INSTANCE SERVED
#else
#define EDB_INSTANCE EDB_FIELD
#endif
/* clang-format on */

#include "line_server.h"

/* An element is its limbs, 8 little-endian bytes each, then its magnitude. */
static field read_field(argument raw) {
    field r;
    require(raw.length == 8 * EDB_LOCAL(limb_count) + 1, "an element");
    for (size_t i = 0; i < EDB_LOCAL(limb_count); i++) {
        r.limb[i] = (edb_word)load_le64(raw.bytes + 8 * i);
    }
    r.magnitude = raw.bytes[raw.length - 1];
    return r;
}

static void reply_field(const field *a) {
    edb_residue x;
    uint8_t bytes[32];
    field_to_residue(&x, a);
    edb_residue_to_bytes(bytes, &x);
    reply(bytes, sizeof bytes);
}

static point read_point(const argument coordinates[4]) {
    return (point){read_field(coordinates[0]), read_field(coordinates[1]),
                   read_field(coordinates[2]), read_field(coordinates[3])};
}

static void reply_point(const point *p) {
    reply_field(&p->x);
    reply_field(&p->y);
    reply_field(&p->z);
    reply_field(&p->t);
}

static void reply_factors(const point_factors *factors) {
    point p;
    point_finish(&p, factors);
    reply_point(&p);
}

/* a, b, which of (a, b, a third element) are the result and the two operands -> result */
static void run_binary(const argument *in,
                       void (*operation)(field *, const field *, const field *)) {
    field slots[3] = {read_field(in[0]), read_field(in[1])};
    const uint8_t *at = exactly(3, in[2]);
    operation(&slots[at[0]], &slots[at[1]], &slots[at[2]]);
    reply_field(&slots[at[0]]);
}

/* a -> the result apart, the result in place */
static void run_unary(const argument *in, void (*operation)(field *, const field *)) {
    field a = read_field(in[0]);
    field r;
    operation(&r, &a);
    reply_field(&r);
    operation(&a, &a);
    reply_field(&a);
}

COMMAND(add) {
    run_binary(in, field_add);
}
COMMAND(subtract) {
    run_binary(in, field_subtract);
}
/* a, b -> a + b, a - b */
COMMAND(add_and_subtract) {
    const field a = read_field(in[0]);
    const field b = read_field(in[1]);
    field results[2];
    field_add_and_subtract(&results[0], &results[1], &a, &b);
    reply_field(&results[0]);
    reply_field(&results[1]);
}
#if EDB_WITH_UMAAL && EDB_KERNELS
/* a, 0 or 1 -> a or -a */
COMMAND(negate_if) {
    field a = read_field(in[0]);
    umaal_negate_if(a.limb, a.limb, mask_if_odd(exactly(1, in[1])[0]));
    reply_field(&a);
}
#endif
COMMAND(multiply) {
    run_binary(in, field_multiply);
}
COMMAND(square) {
    run_unary(in, field_square);
}
COMMAND(times_121666) {
    run_unary(in, field_times_121666);
}
COMMAND(negate) {
    run_unary(in, field_negate);
}
COMMAND(invert) {
    run_unary(in, field_invert);
}

/* a -> canonical value, whether it is zero, parity */
COMMAND(inspect) {
    const field a = read_field(in[0]);
    reply_field(&a);
    reply_byte(field_is_zero(&a));
    reply_byte((int)field_parity(&a));
}

COMMAND(unpack) {
    edb_residue x;
    field a;
    edb_residue_from_bytes(&x, in[0].bytes);
    field_from_residue(&a, &x);
    reply_field(&a);
}

COMMAND(root_power) {
    const field a[2] = {read_field(in[0]), read_field(in[1])};
    field r[2];
    field_root_power_pair(r, a);
    reply_field(&r[0]);
    reply_field(&r[1]);
}

COMMAND(scalar_reduce) {
    edb_scalar_reduce(in[0].bytes, in[0].bytes);
    reply(in[0].bytes, 32);
}

/* a, b, c, which of them takes the result -> result */
COMMAND(scalar_multiply_add) {
    uint8_t *out = in[*exactly(1, in[3])].bytes;
    edb_scalar_multiply_add(out, in[0].bytes, in[1].bytes, in[2].bytes);
    reply(out, 32);
}

COMMAND(scalar_is_canonical) {
    reply_byte(edb_scalar_is_canonical(in[0].bytes));
}

/* scalar, length - 254 -> signs */
COMMAND(recode_signs) {
    const unsigned length = 254U + *exactly(1, in[1]);
    uint8_t *signs = allocate((length + 7) / 8);
    edb_recode_signs(signs, length, in[0].bytes);
    reply(signs, (length + 7) / 8);
    free(signs);
}

/* scalar, window -> digits, how many are in use */
COMMAND(recode_wnaf) {
    int8_t digits[EDB_WNAF_DIGITS];
    const unsigned used = edb_recode_wnaf_vartime(digits, *exactly(1, in[1]), in[0].bytes);
    reply(digits, sizeof digits);
    reply_byte((int)used);
}

/* p, q -> p + q, p - q, 2p */
COMMAND(group_law) {
    const point p = read_point(in);
    const point q = read_point(in + 4);
    point_addend addend;
    point_factors result;
    point_to_addend(&addend, &q);
    point_add(&result, &p, &addend, false);
    reply_factors(&result);
    point_add(&result, &p, &addend, true);
    reply_factors(&result);
    point_double(&result, &p);
    reply_factors(&result);
}

/* p -> encoding, whether its order is small */
COMMAND(encode) {
    const point p = read_point(in);
    uint8_t encoding[32];
    point_encode(encoding, &p);
    reply(encoding, sizeof encoding);
    reply_byte(point_has_small_order(&p));
}

/* two encodings -> two points, or nothing */
COMMAND(decode) {
    point p[2];
    const unsigned flaws =
        edb_encoding_flaws_vartime(in[0].bytes) | edb_encoding_flaws_vartime(in[1].bytes);
    if (!(flaws & EDB_FLAW_NONCANONICAL) &&
        point_decode_pair_vartime(p, in[0].bytes, in[1].bytes)) {
        reply_point(&p[0]);
        reply_point(&p[1]);
    }
}

COMMAND(base_multiple) {
    uint8_t encoding[32];
    EDB_EXPORTED(base_multiple)(encoding, in[0].bytes);
    reply(encoding, sizeof encoding);
}

/* the base point's scalar, then a scalar, a window and a point for each term -> sum */
COMMAND(multiply_sum) {
    const size_t size = (count - 1) / 6;
    term *terms = (void *)allocate(size * sizeof *terms);
    require(terms != NULL || size == 0, "fewer terms");
    for (size_t i = 0; i < size; i++) {
        const argument *next = in + 1 + 6 * i;
        const point p = read_point(next + 2);
        term_prepare_vartime(&terms[i], next[0].bytes, &p, next[1].bytes[0]);
    }
    point sum;
    multiply_sum_vartime(&sum, in[0].bytes, terms, size);
    reply_point(&sum);
    free(terms);
}

/* signature, key, any challenge, whether the rules are cofactorless -> whether the claim holds */
COMMAND(claim_holds) {
    edb_claim claim = {.signature = exactly(64, in[0]),
                       .public_key = exactly(32, in[1]),
                       .rules = *exactly(1, in[3]) ? EDB_COFACTORLESS : 0};
    memcpy(claim.challenge, exactly(32, in[2]), sizeof claim.challenge);
    reply_byte(EDB_EXPORTED(claim_holds_vartime)(&claim));
}

int main(void) {
    static const command commands[] = {
        ENTRY(add),
        ENTRY(subtract),
        ENTRY(add_and_subtract),
#if EDB_WITH_UMAAL && EDB_KERNELS
        ENTRY(negate_if),
#endif
        ENTRY(multiply),
        ENTRY(square),
        ENTRY(times_121666),
        ENTRY(negate),
        ENTRY(invert),
        ENTRY(inspect),
        ENTRY(unpack),
        ENTRY(root_power),
        ENTRY(scalar_reduce),
        ENTRY(scalar_multiply_add),
        ENTRY(scalar_is_canonical),
        ENTRY(recode_signs),
        ENTRY(recode_wnaf),
        ENTRY(group_law),
        ENTRY(encode),
        ENTRY(decode),
        ENTRY(base_multiple),
        ENTRY(multiply_sum),
        ENTRY(claim_holds),
        {NULL, NULL},
    };
    return serve(commands);
}
