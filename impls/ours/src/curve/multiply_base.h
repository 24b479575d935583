/* multiply_base(r, s): r = s B for a secret s < L, by the method that the variant names. It may
 * leave r->t unset. */

#if EDB_FIXED_BASE == EDB_FIXED_BASE_WNAF_VARTIME

/* UNSAFE ON PURPOSE: the branches and addresses of the recoding and of the loop reveal s. */
static inline void multiply_base(point *r, const uint8_t scalar[32]) {
    multiply_sum_vartime(r, scalar, NULL, 0);
}

#else

/* The secret working values of a multiplication, together so that one wipe covers them. */
typedef struct {
    point_factors sum;
    union {
        struct {
            point_addend addend;
            edb_table_point entry;
            field negated;
        };
#if EDB_WITH_PAIRED_COMB
        struct {
            field current[3], waiting[EDB_COMB_BLOCKS][3];
            uint8_t choices[EDB_COMB_SPACING][EDB_COMB_BLOCKS];
        };
#endif
    };
    uint8_t signs[(EDB_SIGN_DIGITS + 7) / 8];
} base_state;

/* Gathers `teeth` signs, `spacing` apart from position `first` on, and selects their multiple of B
 * into state->addend. The table holds the patterns whose last sign is plus; the others are the
 * negatives of their complements. */
static inline void base_select(base_state *state, const edb_table_point *table, unsigned first,
                               unsigned teeth, unsigned spacing) {
    const unsigned entries = 1U << (teeth - 1);
    edb_word pattern = 0;
    EDB_UNROLL
    for (unsigned tooth = 0; tooth < teeth; tooth++) {
        const unsigned position = first + tooth * spacing;
        pattern |= ((edb_word)state->signs[position / 8] >> position % 8 & 1) << tooth;
    }
    const edb_word negative = mask_if_odd(~pattern >> (teeth - 1));
    edb_table_select(&state->entry, table, entries, (pattern ^ negative) & (entries - 1));

    point_load_affine(&state->addend, &state->entry);
    field_negate(&state->negated, &state->addend.product);
    field_swap_if(&state->addend.product, &state->negated, negative);
    field_swap_if(&state->addend.sum, &state->addend.difference, negative);
}

/* Takes state->sum from the identity to the multiple of B that state->signs stand for. `r` is
 * scratch space. */
#if EDB_WITH_PAIRED_COMB
#include "paired_comb.h"
#else
EDB_INLINE void base_accumulate(point *r, base_state *state) {
#if EDB_FIXED_BASE == EDB_FIXED_BASE_COMB
    /* Hamburg's signed comb: BLOCKS * SPACING additions and SPACING - 1 doublings. */
    for (unsigned offset = EDB_COMB_SPACING; offset-- > 0;) {
        for (unsigned block = 0; block < EDB_COMB_BLOCKS; block++) {
            base_select(state, edb_base_comb[block],
                        block * EDB_COMB_TEETH * EDB_COMB_SPACING + offset, EDB_COMB_TEETH,
                        EDB_COMB_SPACING);
#if EDB_FOR_SPEED && !defined(EDB_RANDOM_PROJECTIVE)
            if (offset == EDB_COMB_SPACING - 1 && block == 0) { /* f and g are 1 */
                field_add_and_subtract(&state->sum.h, &state->sum.e, &state->addend.sum,
                                       &state->addend.difference);
                continue;
            }
#endif
            point_finish(r, &state->sum);
            point_add_affine(&state->sum, r, &state->addend, false);
        }
        if (offset > 0) {
            point_finish_xyz(r, &state->sum);
            point_double(&state->sum, r);
        }
    }
#else
    /* Regular windows: adjacent signs sum to an odd digit, so verification's table serves. */
    for (unsigned window = EDB_SIGN_DIGITS / EDB_BASE_WINDOW; window-- > 0;) {
        base_select(state, edb_base_multiples, window * EDB_BASE_WINDOW, EDB_BASE_WINDOW, 1);
        point_finish(r, &state->sum);
        point_add_affine(&state->sum, r, &state->addend, false);
        for (unsigned i = 0; window > 0 && i < EDB_BASE_WINDOW; i++) {
            point_finish_xyz(r, &state->sum);
            point_double(&state->sum, r);
        }
    }
#endif
}
#endif

static inline void multiply_base(point *r, const uint8_t scalar[32]) {
    base_state state;
    edb_recode_signs(state.signs, EDB_SIGN_DIGITS, scalar);
    point_set_identity(&state.sum);
    base_accumulate(r, &state);
    point_finish_xyz(r, &state.sum);
    wipe(&state, sizeof state);
}

#endif
