/* base_accumulate for eight limbs of 32 bits, where reading the comb costs as much as adding from
 * it. One pass over a block serves two offsets, and the later one's entry waits in state->waiting.
 *
 * No entry is negated. As P - Q = -(-P + Q), the sum is kept with the sign of the entry last added
 * to it, and a change of sign negates its one factor e. */

_Static_assert(EDB_COMB_SPACING <= 25, "a tooth's signs must lie within four bytes");

#if EDB_WITH_WORDS32
#include "../select_pair.h"
#else
#include "../arch/arm32/select_pair.h"
#endif

#ifdef EDB_CHECKED
/* The lookup writes three elements with no gaps, and a checked element has a magnitude too. */
static void comb_spread(field entry[3]) {
    for (size_t i = 3; i-- > 0;) {
        memmove(entry[i].limb, (uint8_t *)entry + i * sizeof entry->limb, sizeof entry->limb);
        EDB_FIELD_RESULT(&entry[i], 1);
    }
}
#else
_Static_assert(sizeof(field[3]) == sizeof(edb_table_point), "an entry must be three elements");
#endif

/* A choice is twice the index of an entry, plus 1 if the signs stand for its negative. */
EDB_OUT_OF_LINE void comb_choose(base_state *state, unsigned block) {
    edb_word teeth[EDB_COMB_TEETH];
    EDB_UNROLL
    for (unsigned tooth = 0; tooth < EDB_COMB_TEETH; tooth++) {
        const unsigned first = (block * EDB_COMB_TEETH + tooth) * EDB_COMB_SPACING;
        teeth[tooth] = 0;
        EDB_KERNEL_UNROLL
        for (unsigned i = 0; i < (EDB_COMB_SPACING + 14) / 8; i++) {
            const unsigned byte = first / 8 + i;
            teeth[tooth] |= (byte < sizeof state->signs ? state->signs[byte] : 0U) << 8 * i;
        }
        teeth[tooth] >>= first % 8;
    }
    /* The table holds the patterns that end in plus; the others negate their complements. */
    const edb_word negative = ~teeth[EDB_COMB_TEETH - 1];
    for (unsigned offset = 0; offset < EDB_COMB_SPACING; offset++) {
        edb_word choice = negative >> offset & 1;
        EDB_KERNEL_UNROLL
        for (unsigned tooth = 0; tooth < EDB_COMB_TEETH - 1; tooth++) {
            choice |= ((teeth[tooth] ^ negative) >> offset & 1) << (tooth + 1);
        }
        state->choices[offset][block] = (uint8_t)choice;
    }
}

/* Makes the compiler work out each address where it is needed, and not fetch it from the stack. */
#define COMB_STEP(call)                                         \
    do {                                                        \
        __asm__ volatile("" : "+r"(sum), "+r"(p), "+r"(entry)); \
        call;                                                   \
    } while (0)

/* point_finish and point_add_affine, in place. `p` is scratch space. */
EDB_KERNEL_INLINE void comb_add(point_factors *sum, point *p, const field entry[3]) {
    COMB_STEP(field_multiply_inline(&p->x, &sum->e, &sum->f));
    COMB_STEP(field_multiply_inline(&p->y, &sum->g, &sum->h));
    COMB_STEP(field_multiply_inline(&p->z, &sum->f, &sum->g));
    COMB_STEP(field_multiply_inline(&p->t, &sum->e, &sum->h));
    COMB_STEP(field_add_and_subtract(&sum->h, &sum->e, &p->y, &p->x));
    COMB_STEP(field_multiply_inline(&p->y, &sum->h, &entry[0]));
    COMB_STEP(field_multiply_inline(&p->x, &sum->e, &entry[1]));
    COMB_STEP(field_multiply_inline(&p->t, &p->t, &entry[2]));
    COMB_STEP(field_add_and_subtract(&sum->h, &sum->e, &p->y, &p->x));
    COMB_STEP(field_add_and_subtract(&sum->g, &sum->f, &p->z, &p->t));
}

EDB_OUT_OF_LINE void base_accumulate(point *r, base_state *state) {
    for (unsigned block = 0; block < EDB_COMB_BLOCKS; block++) {
        comb_choose(state, block);
    }
    edb_word last = 0;
    for (unsigned offset = EDB_COMB_SPACING; offset-- > 0;) {
        for (unsigned block = 0; block < EDB_COMB_BLOCKS; block++) {
            const edb_word choice = state->choices[offset][block];
            const field *entry = state->waiting[block];
            if ((EDB_COMB_SPACING - offset) % 2 == 1) {
                const edb_word next = state->choices[offset - (offset > 0)][block];
                select_pair(state->current, state->waiting[block], edb_base_comb[block],
                            choice & ~1U, next & ~1U);
#ifdef EDB_CHECKED
                comb_spread(state->current);
                comb_spread(state->waiting[block]);
#endif
                entry = state->current;
            }
            const edb_word turn = mask_if_odd(choice ^ last);
            last = choice;
#ifndef EDB_RANDOM_PROJECTIVE
            if (offset == EDB_COMB_SPACING - 1 && block == 0) { /* f and g are 1 */
                field_add_and_subtract(&state->sum.h, &state->sum.e, &entry[0], &entry[1]);
                continue;
            }
#endif
            EDB_LOCAL(negate_if)(state->sum.e.limb, state->sum.e.limb, turn);
            comb_add(&state->sum, r, entry);
        }
        if (offset > 0) {
            point_finish_xyz(r, &state->sum);
            point_double(&state->sum, r);
        }
    }
    EDB_LOCAL(negate_if)(state->sum.e.limb, state->sum.e.limb, mask_if_odd(last));
}
