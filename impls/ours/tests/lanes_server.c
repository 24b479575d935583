/* Serves the arithmetic of one vector back end, in the checked build, to the tests. It takes the
 * place of that back end's source file. */
#ifndef EDB_CHECKED
#define EDB_CHECKED
#endif
#ifndef EDB_BACKEND
#define EDB_BACKEND EDB_BACKEND_AVX2
#endif
#include "../src/config.h"
#include "line_server.h"

/* NOLINTBEGIN(bugprone-suspicious-include): their functions are static */
#if EDB_BACKEND == EDB_BACKEND_IFMA
#include "../src/backend_ifma.c"
EDB_TARGET_BEGIN(EDB_IFMA_FEATURES)
#elif defined(SERVE_FMA)
#include "../src/backend_fma.c"
EDB_TARGET_BEGIN("avx2,fma")
#else
#include "../src/backend_avx2.c"
EDB_TARGET_BEGIN("avx2")
#endif
/* NOLINTEND(bugprone-suspicious-include) */
#include "../src/lanes/names.h"

/* Four elements are their vectors as they lie in memory, the magnitude, and 1 for an operand. */
static void read_lanes(lanes *r, argument raw) {
    const uint8_t *bytes = exactly(sizeof r->limb + 2, raw);
    memcpy(r->limb, bytes, sizeof r->limb);
    lanes_mark(r, bytes[sizeof r->limb], bytes[sizeof r->limb + 1]);
}

static void reply_lanes(const lanes *a) {
    reply(a->limb, sizeof a->limb);
}

static lane_vector read_mask(argument raw) {
    const uint8_t *bit = exactly(4, raw);
    return 0 - (lane_vector){bit[0], bit[1], bit[2], bit[3]};
}

static void read_quad(quad_point *r, const argument xytz[4]) {
    read_lanes(&r->x, xytz[0]);
    read_lanes(&r->y, xytz[1]);
    read_lanes(&r->t, xytz[2]);
    read_lanes(&r->z, xytz[3]);
}

static void reply_quad(const quad_point *p) {
    reply_lanes(&p->x);
    reply_lanes(&p->y);
    reply_lanes(&p->t);
    reply_lanes(&p->z);
}

/* -> the limbs' offsets, their bounds in an operand, then their bounds at each magnitude */
COMMAND(layout) {
    uint64_t row[EDB_LANE_LIMBS];
    (void)in;
    for (unsigned kind = 0; kind < 2 + EDB_LANES_MAX_MAGNITUDE; kind++) {
        for (unsigned i = 0; i < EDB_LANE_LIMBS; i++) {
            row[i] = kind == 0   ? EDB_LOCAL(offset)(i)
                     : kind == 1 ? EDB_LOCAL(operand_bound)(i)
                                 : EDB_LOCAL(limb_bound)(i, kind - 1);
        }
        reply(row, sizeof row);
    }
}

/* a, b, which of (a, b, a third) are the result and the two operands -> result */
#define BINARY(name)                                               \
    COMMAND(name) {                                                \
        lanes slots[3];                                            \
        const uint8_t *at = exactly(3, in[2]);                     \
        read_lanes(&slots[0], in[0]);                              \
        read_lanes(&slots[1], in[1]);                              \
        lanes_##name(&slots[at[0]], &slots[at[1]], &slots[at[2]]); \
        reply_lanes(&slots[at[0]]);                                \
    }

/* a -> the result apart, the result in place */
#define UNARY(name)            \
    COMMAND(name) {            \
        lanes a;               \
        lanes r;               \
        read_lanes(&a, in[0]); \
        lanes_##name(&r, &a);  \
        reply_lanes(&r);       \
        lanes_##name(&a, &a);  \
        reply_lanes(&a);       \
    }

BINARY(add)
BINARY(subtract)
BINARY(multiply)
BINARY(multiply_inline)
UNARY(square_inline)
UNARY(negate)
UNARY(carry)
UNARY(ready)
UNARY(canonicalize)

/* a -> four residues, the mask of the lanes that are zero */
COMMAND(inspect) {
    lanes a;
    edb_residue values[4];
    read_lanes(&a, in[0]);
    lanes_to_residues(values, &a);
    reply(values, sizeof values);
    const lane_vector zero = lanes_are_zero(&a);
    reply(&zero, sizeof zero);
}

/* four times 32 bytes -> those, the first in every lane */
COMMAND(load) {
    lanes r;
    edb_residue first;
    lanes_load(&r, exactly(32, in[0]), exactly(32, in[1]), exactly(32, in[2]), exactly(32, in[3]));
    reply_lanes(&r);
    memcpy(&first, in[0].bytes, sizeof first);
    lanes_broadcast(&r, &first);
    reply_lanes(&r);
}

/* a, b, c, d, a mask -> six moves of a and b, then the four transposed */
COMMAND(move) {
    lanes a[4];
    lanes r[6];
    for (size_t i = 0; i < 4; i++) {
        read_lanes(&a[i], in[i]);
    }
    lanes_swap_pairs(&r[0], &a[0]);
    lanes_odd_to_even(&r[1], &a[0]);
    LANES_PERMUTE(&r[2], &a[0], 2, 0, 3, 1);
    LANES_KEEP(&r[3], &a[0], 0, 1, 1, 0);
    LANES_BLEND(&r[4], &a[0], &a[1], 1, 0, 0, 1);
    lanes_select(&r[5], &a[0], &a[1], read_mask(in[4]));
    lanes_transpose(a, a);
    for (size_t i = 0; i < 10; i++) {
        reply_lanes(i < 6 ? &r[i] : &a[i - 6]);
    }
}

/* the control word of floating point, for the commands that follow -> the one before */
COMMAND(set_mxcsr) {
    const unsigned before = _mm_getcsr();
    _mm_setcsr(load_le32(exactly(4, in[0])));
    reply(&before, sizeof before);
}

COMMAND(root_power) {
    lanes a;
    lanes r;
    read_lanes(&a, in[0]);
    lanes_root_power(&r, &a);
    reply_lanes(&r);
}

/* p, q, q as a table point -> p + q and p - q from each form of q, then 2p */
COMMAND(spread_law) {
    spread_point p;
    spread_point q;
    spread_addend addends[4];
    read_lanes(&p.xytz, in[0]);
    read_lanes(&q.xytz, in[1]);
    spread_to_addend(&addends[0], &q);
    spread_negate_addend(&addends[1], &addends[0]);
    spread_load_addend(&addends[2], exactly(sizeof(edb_table_point), in[2]));
    addends[3] = addends[2];
    spread_negate_addend(&addends[3], &addends[3]);
    for (size_t i = 0; i < 4; i++) {
        spread_add(&q, &p, &addends[i]);
        reply_lanes(&q.xytz);
    }
    spread_double(&p, &p);
    reply_lanes(&p.xytz);
}

/* p -> encoding, whether its order is small, whether it is the identity */
COMMAND(spread_facts) {
    spread_point p;
    uint8_t encoding[32];
    read_lanes(&p.xytz, in[0]);
    spread_encode(encoding, &p, edb_residue_invert);
    reply(encoding, sizeof encoding);
    reply_byte(spread_has_small_order(&p));
    reply_byte(spread_is_identity(&p));
}

/* the coordinates of p, four table points q, which of them to negate -> p + q, q */
COMMAND(quad_law) {
    quad_point p;
    quad_affine q;
    lane_vector parts[12];
    const uint8_t *table = exactly(4 * sizeof(edb_table_point), in[4]);
    read_quad(&p, in);
    for (size_t i = 0; i < 48; i++) {
        parts[i % 12][i / 12] = load_le64(table + 8 * i);
    }
    quad_unpack_affine(&q, parts, read_mask(in[5]));
    quad_add_affine(&p, &q);
    reply_quad(&p);
    quad_from_affine(&p, &q);
    reply_quad(&p);
}

/* the coordinates of p -> the sum of 2^i times lane i */
COMMAND(weigh) {
    quad_point p;
    spread_point sum;
    read_quad(&p, in);
    quad_weigh_lanes(&sum, &p);
    reply_lanes(&sum.xytz);
}

/* four encodings -> a bit for each that is on the curve, the coordinates of minus the points */
COMMAND(decode_four) {
    const uint8_t *const encodings[4] = {exactly(32, in[0]), exactly(32, in[1]), exactly(32, in[2]),
                                         exactly(32, in[3])};
    quad_decoding decoding;
    quad_point p;
    lanes power;
    quad_decode_start(&decoding, encodings);
    lanes_root_power(&power, &decoding.uv);
    reply_byte((int)quad_decode_finish(&p, &decoding, &power));
    reply_quad(&p);
}

/* two encodings -> minus the two points, or nothing */
COMMAND(decode_pair) {
    spread_point p[4];
    if (spread_decode_pair_vartime(p, exactly(32, in[0]), exactly(32, in[1]))) {
        reply_lanes(&p[0].xytz);
        reply_lanes(&p[1].xytz);
    }
}

COMMAND(base_multiple) {
    spread_point p;
    spread_multiply_base(&p, exactly(32, in[0]));
    reply_lanes(&p.xytz);
}

EDB_TARGET_END

int main(void) {
    static const command commands[] = {
        ENTRY(layout),
        ENTRY(add),
        ENTRY(subtract),
        ENTRY(multiply),
        ENTRY(multiply_inline),
        ENTRY(square_inline),
        ENTRY(negate),
        ENTRY(carry),
        ENTRY(ready),
        ENTRY(canonicalize),
        ENTRY(inspect),
        ENTRY(load),
        ENTRY(move),
        ENTRY(set_mxcsr),
        ENTRY(root_power),
        ENTRY(spread_law),
        ENTRY(spread_facts),
        ENTRY(quad_law),
        ENTRY(weigh),
        ENTRY(decode_four),
        ENTRY(decode_pair),
        ENTRY(base_multiple),
        {NULL, NULL},
    };
    return serve(commands);
}
