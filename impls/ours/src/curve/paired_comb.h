/* base_accumulate for cores without vectors, where reading the comb costs as much as adding from
 * it. One pass over a block serves two offsets, and the later one's entry waits in state->waiting.
 *
 * No entry is negated. As P - Q = -(-P + Q), the sum is kept with the sign of the entry last added
 * to it, and a change of sign negates its one factor e. */

_Static_assert(EDB_COMB_SPACING <= 25, "a tooth's signs must lie within four bytes");

#if EDB_WITH_NORMAL_FORM
#include "../select_pair_xor.h"
#define COMB_TABLE edb_base_comb_normal_form
#elif EDB_WITH_WORDS32
#include "../select_pair.h"
#define COMB_TABLE edb_base_comb
#else
#include "../arch/arm32/select_pair.h"
#define COMB_TABLE edb_base_comb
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
_Static_assert(sizeof(field) == sizeof(edb_word[EDB_LOCAL(limb_count)]),
               "the lookup leaves no gaps");
#endif

/* A choice is twice the index of an entry, plus 1 if the signs stand for its negative. */
#if EDB_WITH_NORMAL_FORM
EDB_INLINE void comb_choose(base_state *state, unsigned block) {
    const uint8_t *bytes = &state->signs[block * 5 / 2];
    const edb_word signs = (edb_word)(bytes[0] | bytes[1] << 8 | bytes[2] << 16) >> block % 2 * 4;
    /* Each tooth is now a group of four bits, and the fifth is complemented. The product
     * gathers bits 0, 4, 8 and 12. */
    const edb_word teeth = signs ^ 0xfffff ^ (signs >> 16 & 15) * 0x1111;
    EDB_UNROLL
    for (unsigned offset = 0; offset < 4; offset++) {
        const edb_word spread = teeth >> offset;
        state->choices[offset][block] =
            (uint8_t)(((spread & 0x1111) * value_barrier(0x2490) >> 12 & 30) | (spread >> 16 & 1));
    }
}
#else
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
#endif

/* From magnitude 1 to magnitude 2. */
EDB_KERNEL_INLINE void comb_negate_if(field *a, edb_word mask) {
    EDB_ASSERT(a->magnitude == 1);
    EDB_LOCAL(negate_if)(a->limb, a->limb, mask);
    EDB_FIELD_RESULT(a, 2);
}

/* Makes the compiler work out each address where it is needed, and not fetch it from the stack.
 * RISC-V has the registers to keep them. */
#if EDB_WITH_NORMAL_FORM
#define COMB_STEP(call) call
#else
#define COMB_STEP(call)                                         \
    do {                                                        \
        __asm__ volatile("" : "+r"(sum), "+r"(p), "+r"(entry)); \
        call;                                                   \
    } while (0)
#endif

/* point_finish and point_add_affine, in place. `p` is scratch space. */
EDB_KERNEL_INLINE void comb_add(point_factors *sum, point *p, const field entry[3]) {
    COMB_STEP(field_multiply_inline(&p->x, &sum->e, &sum->f));
    COMB_STEP(field_multiply_inline(&p->y, &sum->g, &sum->h));
    COMB_STEP(field_multiply_inline(&p->z, &sum->f, &sum->g));
    COMB_STEP(field_multiply_inline(&p->t, &sum->e, &sum->h));
    COMB_STEP(field_add_and_subtract_loosely(&sum->h, &sum->e, &p->y, &p->x));
    COMB_STEP(field_multiply_inline(&p->y, &sum->h, &entry[0]));
    COMB_STEP(field_multiply_inline(&p->x, &sum->e, &entry[1]));
    COMB_STEP(field_multiply_inline(&p->t, &p->t, &entry[2]));
    COMB_STEP(field_add_and_subtract(&sum->h, &sum->e, &p->y, &p->x));
    COMB_STEP(field_add_and_subtract_loosely(&sum->g, &sum->f, &p->z, &p->t));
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
                select_pair(state->current, state->waiting[block], COMB_TABLE[block], choice & ~1U,
                            next & ~1U);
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
            comb_negate_if(&state->sum.e, turn);
            comb_add(&state->sum, r, entry);
        }
        if (offset > 0) {
            point_finish_xyz(r, &state->sum);
            point_double(&state->sum, r);
        }
    }
    comb_negate_if(&state->sum.e, mask_if_odd(last));
}
