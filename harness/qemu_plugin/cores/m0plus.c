/* Cycles of a Cortex-M0+ with the single-cycle multiplier and memory without wait states, from
 * table 3-1 of its Technical Reference Manual (Arm DDI 0484C). No instruction overlaps another. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../arm/decode.h"

typedef struct {
    uint64_t cycles, unknown;
    uint32_t unknown_word;
} cost;

typedef struct {
    cost untaken;
    uint64_t after_condition; /* where a conditional branch at its end falls through to, or 0 */
} timed_block;

static cost totals;

/* A conditional branch counts as not taken. 0 stands for unknown. */
static unsigned cycles_of(const operation *one) {
    const bool jumps = one->flow != STRAIGHT && !one->conditional;
    if (one->size == 4) { /* bl and the barriers; msr and mrs are left unknown */
        return one->calls || one->kind == SYSTEM ? 3 : 0;
    }
    if (one->kind == LOAD || one->kind == STORE) {
        const bool is_single = one->word < 0xa000;
        const uint32_t list = one->word & (one->word >> 12 == 0xb ? 0x1ff : 0xff);
        /* The manual's 3 + N for a pop that returns is read as counting the pc in N. */
        return is_single ? 2 : 1 + (unsigned)__builtin_popcount(list) + 2 * jumps;
    }
    return one->kind == UNKNOWN ? 0 : 1U + jumps;
}

static timed_block *examine(const block *code) {
    timed_block *known = allocate(sizeof *known);
    operation *operations = allocate(code->length * sizeof *operations);
    decode(code, THUMB, operations);
    for (size_t i = 0; i < code->length; i++) {
        const unsigned cycles = cycles_of(&operations[i]);
        known->untaken.cycles += cycles > 0 ? cycles : 1;
        if (cycles == 0) {
            known->untaken.unknown++;
            known->untaken.unknown_word = operations[i].word;
        }
        known->after_condition = operations[i].conditional ? code->code[i].address + 2 : 0;
    }
    free(operations);
    return known;
}

static void take(const step *done, void **note) {
    if (*note == NULL) {
        *note = examine(done->code);
    }
    const timed_block *known = *note;
    const bool is_taken = known->after_condition != 0 && done->next != known->after_condition;
    totals.cycles += known->untaken.cycles + is_taken;
    if (known->untaken.unknown > 0) {
        totals.unknown += known->untaken.unknown;
        totals.unknown_word = known->untaken.unknown_word;
    }
}

static void report(FILE *out) {
    (void)fprintf(out, " modelled_cycles=%" PRIu64 " unknown=%" PRIu64 " unknown_encoding=%" PRIu32,
                  totals.cycles, totals.unknown, totals.unknown_word);
    totals = (cost){0};
}

static const consumer *cortex_m0plus(const char *target, const char *program) {
    (void)program;
    static const consumer model = {take, report};
    return strcmp(target, "arm") == 0 ? &model : NULL;
}

CORE_MODEL("cortex-m0plus", cortex_m0plus)
