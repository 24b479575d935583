/* backend_binding.c for a vector back end. A field operation is judged in one lane, while the other
 * three work on other values, and points are spread over the lanes. */
#include "backends.h"

/* NOLINTNEXTLINE(bugprone-suspicious-include): its functions are static */
#include FUZZ_BACKEND_SOURCE

#include "lanes/names.h"

#if EDB_BACKEND == EDB_BACKEND_IFMA
EDB_TARGET_BEGIN(EDB_IFMA_FEATURES)
#else
EDB_TARGET_BEGIN("avx2,fma")
#endif

_Static_assert((int)EDB_LANE_LIMBS <= (int)MAX_LIMBS, "raise MAX_LIMBS");
_Static_assert(REGISTERS == 4, "a register for each lane");

/* Whatever lies within an operand's bounds is marked as one, so that products meet those limbs. */
static void fill_lanes(lanes *r, const element *const from[4]) {
    unsigned magnitude = 1;
    bool is_operand = true;
    for (unsigned lane = 0; lane < 4; lane++) {
        magnitude = from[lane]->magnitude > magnitude ? from[lane]->magnitude : magnitude;
        for (unsigned i = 0; i < EDB_LANE_LIMBS; i++) {
            r->limb[i][lane] = from[lane]->limb[i];
            is_operand &= from[lane]->limb[i] <= EDB_LOCAL(operand_bound)(i);
        }
    }
    lanes_mark(r, magnitude, is_operand);
}

static element in_lane(const lanes *a, unsigned lane) {
    element r = {.magnitude = a->magnitude};
    for (unsigned i = 0; i < EDB_LANE_LIMBS; i++) {
        r.limb[i] = a->limb[i][lane];
    }
    return r;
}

/* Puts one register in `lane`, and beside it those of no greater magnitude. */
static void gather(lanes *r, const element registers[REGISTERS], unsigned chosen, unsigned lane) {
    const element *from[4];
    for (unsigned i = 0; i < 4; i++) {
        const element *next = &registers[(chosen + i) % 4];
        from[(lane + i) % 4] =
            next->magnitude <= registers[chosen].magnitude ? next : &registers[chosen];
    }
    fill_lanes(r, from);
}

static lanes *at_most(unsigned magnitude, lanes *a) {
    if (a->magnitude > magnitude) {
        lanes_carry(a, a);
    }
    return a;
}

static lanes *as_operand(lanes *a) {
    if (!a->is_operand) {
        lanes_ready(a, at_most(EDB_LANES_READY_MAGNITUDE, a));
    }
    return a;
}

static uint64_t bound_of_limb(unsigned index, unsigned magnitude) {
    return EDB_LOCAL(limb_bound)(index, magnitude);
}

static element unpack_number(number value) {
    const number others = ORDER;
    const void *from[4] = {&others, &others, &others, &others};
    const unsigned lane = value.word[1] % 4;
    lanes r;
    from[lane] = &value;
    lanes_load(&r, from[0], from[1], from[2], from[3]);
    return in_lane(&r, lane);
}

static number inspect(const element *a, bool *is_zero, unsigned *parity) {
    const element registers[REGISTERS] = {*a, {{1}, 1}, {{0}, 1}, {{2}, 1}};
    const unsigned lane = (a->limb[0] ^ a->magnitude) % 4;
    edb_residue x[4];
    lanes all;
    gather(&all, registers, 0, lane);
    lanes_to_residues(x, &all);
    *is_zero = vector_top_bits(lanes_are_zero(&all)) >> lane & 1;
    *parity = x[lane].part[0] % 2;
    return (number){{x[lane].part[0], x[lane].part[1], x[lane].part[2], x[lane].part[3]}};
}

/* As spread_encode does it. */
static void invert_lane(lanes *a, unsigned lane) {
    edb_residue x[4];
    lanes_to_residues(x, a);
    edb_residue_invert(&x[lane]);
    edb_residue_canonicalize(&x[lane]);
    lanes_broadcast(a, &x[lane]);
}

static void run_field(field_operation operation, element registers[REGISTERS], unsigned result,
                      unsigned a, unsigned b) {
    const unsigned lane = (result + b) % 4;
    const lane_vector swap = vector_broadcast(0 - (uint64_t)(result % 2));
    lanes x;
    lanes y;
    lanes apart;
    lanes *r = result == a ? &x : result == b ? &y : &apart;
    gather(&x, registers, a, lane);
    gather(&y, registers, b, lane);
    switch (operation) {
    case ADD:
        lanes_add(r, &x, &y);
        break;
    case SUBTRACT:
        lanes_subtract(r, at_most(EDB_LANES_MAX_MAGNITUDE - 2, &x), at_most(1, &y));
        break;
    case MULTIPLY:
        lanes_multiply_inline(r, as_operand(&x), as_operand(&y));
        break;
    case SQUARE:
        lanes_square_inline(r, as_operand(&x));
        break;
    case NEGATE:
        lanes_negate(r, at_most(1, &x));
        break;
    case INVERT:
        r = &x;
        invert_lane(r, lane);
        break;
    case ROOT_POWER:
        r = &apart;
        lanes_root_power(r, as_operand(result % 2 ? &y : &x));
        break;
    case SWAP:
        lanes_select(&apart, &x, &y, swap);
        lanes_select(&y, &y, &x, swap);
        registers[a] = in_lane(&apart, lane);
        registers[b] = in_lane(&y, lane);
        return;
    }
    registers[result] = in_lane(r, lane);
}

static void to_spread(spread_point *r, const extended_point *p) {
    const element *c = p->coordinate;
    const element *const xytz[4] = {&c[0], &c[1], &c[3], &c[2]};
    fill_lanes(&r->xytz, xytz);
}

static extended_point to_extended(const spread_point *p) {
    const lanes *c = &p->xytz;
    return (extended_point){{in_lane(c, 0), in_lane(c, 1), in_lane(c, 3), in_lane(c, 2)}};
}

static void add_point(spread_point *sum, const spread_point *p, bool negated) {
    spread_addend addend;
    spread_to_addend(&addend, p);
    if (negated) {
        spread_negate_addend(&addend, &addend);
    }
    spread_add(sum, sum, &addend);
}

static extended_point run_group(group_operation operation, const extended_point operands[2]) {
    spread_point p;
    spread_point q;
    to_spread(&p, &operands[0]);
    to_spread(&q, &operands[1]);
    if (operation == DOUBLE) {
        spread_double(&p, &p);
    } else {
        add_point(&p, &q, operation == DIFFERENCE);
    }
    return to_extended(&p);
}

static bool encode(uint8_t out[32], const extended_point *p) {
    spread_point operand;
    to_spread(&operand, p);
    spread_encode(out, &operand, edb_residue_invert);
    return spread_has_small_order(&operand);
}

static bool decode_pair(extended_point out[2], const uint8_t *first, const uint8_t *second) {
    spread_point negated[4];
    const unsigned flaws = edb_encoding_flaws_vartime(first) | edb_encoding_flaws_vartime(second);
    if ((flaws & EDB_FLAW_NONCANONICAL) || !spread_decode_pair_vartime(negated, first, second)) {
        return false;
    }
    for (size_t i = 0; i < 2; i++) {
        spread_point p;
        spread_set_identity(&p);
        add_point(&p, &negated[i], true);
        out[i] = to_extended(&p);
    }
    return true;
}

static void multiple_of_base(uint8_t *out, const uint8_t *scalar) {
    spread_point p;
    spread_multiply_base(&p, scalar);
    spread_encode(out, &p, edb_residue_invert);
}

/* The back end has no sum of arbitrary multiples, so this feeds its group law with its own results,
 * by doubling and adding. */
static extended_point sum_of_multiples(const number *scalars, const extended_point *points,
                                       size_t count, unsigned window) {
    spread_point sum;
    spread_point p;
    uint8_t scalar[32];
    (void)window;
    spread_set_identity(&sum);
    for (unsigned bit = count > 0 ? 253 : 0; bit-- > 0;) {
        spread_double(&sum, &sum);
        for (size_t i = 0; i < count; i++) {
            if (scalars[i + 1].word[bit / 64] >> bit % 64 & 1) {
                to_spread(&p, &points[i]);
                add_point(&sum, &p, false);
            }
        }
    }
    to_bytes(scalar, scalars[0]);
    spread_multiply_base(&p, scalar);
    add_point(&sum, &p, false);
    return to_extended(&sum);
}

EDB_TARGET_END

__attribute__((constructor)) static void announce(void) {
    static arithmetic backend = {
        .name = FUZZ_NAME,
        .cpu_flags = FUZZ_CPU_FLAGS,
        .limbs = EDB_LANE_LIMBS,
        .word_bits = 64,
        .max_magnitude = EDB_LANES_MAX_MAGNITUDE,
        .max_window = 1,
        .limb_bound = bound_of_limb,
        .unpack = unpack_number,
        .inspect = inspect,
        .run_field = run_field,
        .run_group = run_group,
        .encode = encode,
        .decode_pair = decode_pair,
        .base_multiple = multiple_of_base,
        .multiply_sum = sum_of_multiples,
    };
    register_backend(&backend);
}
