/* Cycles of a Cortex-M3 or M4 whose memory has no wait states, from section 3.3 of their Technical
 * Reference Manuals (Arm DDI 0337I and 0439D). They differ only in the multiplier.
 * docs/method/emulation.md marks what is assumed. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../arm/decode.h"

/* The typical figure takes the middle of each range in the manual, every saving that "can" happen,
 * and no delay that only "might". The other two take every doubt one way. */
typedef struct {
    uint64_t low, typical, high;
} cycles;

static const cycles REFILL = {1, 2, 3};
static const cycles DIVISION = {2, 7, 12};
static const cycles FOLDED_IT = {0, 0, 1};
static const cycles PIPELINED_TRANSFER = {1, 1, 2};
static const cycles FETCH_CONTENTION = {0, 0, 1};
static const cycles FLOAT_TRANSFER_AFTER_LOAD = {1, 2, 2};
static const cycles M3_MULTIPLY_ADD = {2, 2, 2};
/* These end early only on small operands, and a limb fills both halves of its word. */
static const cycles M3_LONG_MULTIPLY = {3, 5, 5};
static const cycles M3_LONG_MULTIPLY_ADD = {4, 7, 7};
static const cycles BARRIER = {1, 1, 4}; /* it also waits for a buffered store */
enum { LOAD_TO_PC_CYCLES = 5, TABLE_BRANCH_CYCLES = 6, PC = 15 };

typedef enum {
    UNTIMED,
    PROCESSING,
    IF_THEN,
    RANGED,
    JUMP,
    FLOAT_MOVE,
    /* The rest reach memory. */
    SINGLE_LOAD,
    STORE_AT_CONSTANT,
    STORE_AT_REGISTER,
    FLOAT_SINGLE,
    SEVERAL_WORDS,
    LOAD_TO_PC,
} timing_class;

typedef struct {
    timing_class class;
    unsigned cost;               /* of a class that has several fixed costs */
    const cycles *range;         /* of RANGED */
    unsigned alignment;          /* of a single transfer, in bytes */
    uint32_t written, addresses; /* masks of integer registers */
    uint32_t word;
    bool narrow, may_jump, conditional, literal;
} timed;

typedef struct {
    uint64_t end;
    timed code[];
} timed_block;

static struct {
    cycles sum;
    uint64_t unknown;
    uint32_t unknown_word;
} totals;

static const timed NOTHING = {.class = UNTIMED};
static const timed *previous = &NOTHING; /* NOTHING after a refill or a failed condition */
static bool previous_is_narrow;
static bool is_m3;
static unsigned left_in_it_block; /* QEMU may end a block inside one */

static uint32_t registers(const operation *one, role use) {
    uint32_t mask = 0;
    for (unsigned i = 0; i < one->operand_count; i++) {
        if (one->operands[i].role == use && one->operands[i].number < PC) {
            mask |= 1U << one->operands[i].number;
        }
    }
    return mask;
}

static unsigned transfer_bytes(const operation *one) {
    static const uint8_t with_register_offset[] = {4, 2, 1, 1, 4, 2, 1, 2};
    if (one->size == 4) {
        return one->word >> 25 == 0x7c ? 1U << (one->word >> 21 & 3) : 1; /* exclusives align */
    }
    const unsigned group = one->word >> 12;
    return group == 5   ? with_register_offset[one->word >> 9 & 7]
           : group == 7 ? 1
           : group == 8 ? 2
                        : 4;
}

static void classify_transfer(const operation *one, timed *out) {
    const bool dual_or_exclusive = (one->word & 0xfe400000) == 0xe8400000;
    const bool has_register_offset =
        one->size == 2 ? one->word >> 12 == 5 : (one->word & 0xfe800fc0) == 0xf8000000;
    if (one->bytes > 0 || (dual_or_exclusive && (one->word & 0x01200000) != 0)) {
        out->class = SEVERAL_WORDS;
        out->cost = 1 + (one->bytes > 0 ? one->bytes / 4 : 2);
    } else if (out->may_jump) {
        out->class = LOAD_TO_PC;
        out->cost = dual_or_exclusive ? TABLE_BRANCH_CYCLES : LOAD_TO_PC_CYCLES;
    } else {
        out->class = one->kind == LOAD || dual_or_exclusive ? SINGLE_LOAD
                     : has_register_offset                  ? STORE_AT_REGISTER
                                                            : STORE_AT_CONSTANT;
        out->alignment = transfer_bytes(one);
        out->literal = out->addresses == 0;
    }
}

/* Integer code uses the FPU's registers as storage. Its arithmetic is left untimed. */
static void classify_float(uint32_t word, timed *out) {
    const bool to_core = word >> 20 & 1;
    const bool is_double = word >> 8 & 1;
    const uint32_t first = 1U << (word >> 12 & 15);
    const uint32_t second = 1U << (word >> 16 & 15);
    *out = (timed){.word = word, .cost = 1};
    if ((word & 0xffe00e00) == 0xec400a00) { /* vmov of two integer registers */
        out->class = FLOAT_MOVE;
        out->cost = 2;
        out->written = to_core ? first | second : 0;
    } else if ((word & 0xff000e10) == 0xee000a10) { /* vmov of one, vmrs, vmsr */
        out->class = FLOAT_MOVE;
        out->written = to_core ? first : 0;
    } else if ((word & 0xffbf0fd0) == 0xeeb00a40) { /* vmov within the FPU */
        out->class = FLOAT_MOVE;
    } else if ((word & 0xfe000e00) == 0xec000a00) {
        const bool one_register = (word & 0x01200000) == 0x01000000;
        out->class = one_register && !is_double ? FLOAT_SINGLE : SEVERAL_WORDS;
        out->cost = 1 + (one_register ? 1U + is_double : word & 255);
        out->addresses = second & ~(1U << PC);
    }
}

static const cycles *range_of(const operation *one) {
    if (one->kind == DIVIDE) {
        return &DIVISION;
    }
    if ((one->word & 0xffffffe0) == 0xf3bf8f40) { /* dsb and dmb */
        return &BARRIER;
    }
    if (is_m3 && one->kind == MULTIPLY_LONG) {
        return one->word >> 22 & 1 ? &M3_LONG_MULTIPLY_ADD : &M3_LONG_MULTIPLY;
    }
    const bool accumulates = one->size == 4 && (one->word >> 12 & 15) != PC;
    return is_m3 && one->kind == MULTIPLY && accumulates ? &M3_MULTIPLY_ADD : NULL;
}

static timed classify(const operation *one) {
    timed out = {.class = PROCESSING,
                 .written = registers(one, WRITTEN),
                 .addresses = registers(one, ADDRESS),
                 .range = range_of(one),
                 .word = one->word,
                 .narrow = one->size == 2,
                 .may_jump = one->flow != STRAIGHT,
                 .conditional = one->conditional};
    if ((one->word & 0xec000000) == 0xec000000) {
        classify_float(one->word, &out);
    } else if (one->kind == LOAD || one->kind == STORE) {
        classify_transfer(one, &out);
    } else if (out.range != NULL) {
        out.class = RANGED;
    } else if (one->kind == UNKNOWN || one->kind == SYSTEM) {
        out.class = UNTIMED;
    } else if (out.may_jump) {
        out.class = JUMP;
    } else if (one->word >> 8 == 0xbf && (one->word & 15) != 0) {
        out.class = IF_THEN;
    }
    return out;
}

static timed_block *examine(const block *code) {
    timed_block *known = allocate(sizeof *known + code->length * sizeof(timed));
    operation *operations = allocate(code->length * sizeof *operations);
    decode(code, THUMB, operations);
    for (size_t i = 0; i < code->length; i++) {
        known->code[i] = classify(&operations[i]);
        known->end = code->code[i].address + operations[i].size;
    }
    free(operations);
    return known;
}

static cycles exactly(uint64_t count) {
    return (cycles){count, count, count};
}

static void spend(cycles cost) {
    totals.sum.low += cost.low;
    totals.sum.typical += cost.typical;
    totals.sum.high += cost.high;
}

static void spend_on_transfer(const timed *one, uint64_t address) {
    const bool awaits_address = (previous->written & one->addresses) != 0;
    const bool pipelined = previous->class == SINGLE_LOAD && !awaits_address;
    if (awaits_address && previous->class < SINGLE_LOAD) {
        spend(exactly(1));
    }
    if (one->class == SINGLE_LOAD || one->class == STORE_AT_REGISTER) {
        spend(pipelined ? PIPELINED_TRANSFER : exactly(2));
    } else if (one->class == FLOAT_SINGLE) {
        const bool neighbour = pipelined || previous->class == FLOAT_SINGLE;
        spend(neighbour ? FLOAT_TRANSFER_AFTER_LOAD : exactly(2));
    } else {
        spend(exactly(one->class == STORE_AT_CONSTANT ? 1 : one->cost));
    }
    if (one->literal) {
        spend(FETCH_CONTENTION);
    }
    if (one->alignment > 1 && address % one->alignment != 0) {
        const unsigned extra = one->alignment == 4 && address % 2 != 0 ? 2 : 1;
        /* The write buffer may hide the further pieces of a store. */
        spend((cycles){one->class == SINGLE_LOAD ? extra : 0, extra, extra});
    }
}

static void spend_in_core(const timed *one) {
    if (one->class == UNTIMED) {
        totals.unknown++;
        totals.unknown_word = one->word;
    }
    if (one->class == IF_THEN) {
        left_in_it_block = 4 - (unsigned)__builtin_ctz(one->word);
    }
    spend(one->class == IF_THEN && previous_is_narrow ? FOLDED_IT
          : one->class == RANGED                      ? *one->range
          : one->class == FLOAT_MOVE                  ? exactly(one->cost)
                                                      : exactly(1));
}

static void take(const step *done, void **note) {
    if (*note == NULL) {
        *note = examine(done->code);
    }
    const timed_block *known = *note;
    size_t next_access = 0;
    for (size_t i = 0; i < done->code->length; i++) {
        const timed *one = &known->code[i];
        const bool conditional = one->conditional || left_in_it_block > 0;
        left_in_it_block -= left_in_it_block > 0;
        const size_t first_access = next_access;
        while (next_access < done->access_count &&
               done->accesses[next_access].by == &done->code->code[i]) {
            next_access++;
        }
        const bool skipped = one->class >= SINGLE_LOAD && next_access == first_access;
        const bool jumps = one->may_jump && (!conditional || done->next != known->end);
        if (skipped) {
            spend(exactly(1));
        } else if (one->class >= SINGLE_LOAD) {
            spend_on_transfer(one, done->accesses[first_access].address);
        } else {
            spend_in_core(one);
        }
        if (jumps && one->class != LOAD_TO_PC) {
            spend(REFILL);
        }
        previous = skipped || jumps ? &NOTHING : one;
        previous_is_narrow = one->narrow && !jumps;
    }
}

static void report(FILE *out) {
    (void)fprintf(out,
                  " modelled_cycles=%" PRIu64 " modelled_low=%" PRIu64 " modelled_high=%" PRIu64
                  " unknown=%" PRIu64 " unknown_encoding=%" PRIu32,
                  totals.sum.typical, totals.sum.low, totals.sum.high, totals.unknown,
                  totals.unknown_word);
    memset(&totals, 0, sizeof totals);
    previous = &NOTHING;
    previous_is_narrow = false;
}

static const consumer *cortex_m4(const char *target, const char *program) {
    (void)program;
    static const consumer model = {take, report};
    return strcmp(target, "arm") == 0 ? &model : NULL;
}

static const consumer *cortex_m3(const char *target, const char *program) {
    is_m3 = true;
    return cortex_m4(target, program);
}

CORE_MODEL("cortex-m3", cortex_m3)
CORE_MODEL("cortex-m4", cortex_m4)
