/* Curve constants and multiples of the base point B, in one form for every back end. The values
 * are written by tools/generate_tables.py. */
#ifndef EDB_TABLES_H
#define EDB_TABLES_H

#include "residue.h"

/* The affine point (x, y) as (y + x) / 2, (y - x) / 2 and d x y. */
typedef struct {
    edb_residue sum, difference, product;
} edb_table_point;

extern const edb_residue edb_curve_d;
extern const edb_residue edb_sqrt_minus_one;

/* Entry i is (2i + 1) B. */
#define EDB_BASE_MULTIPLES (1 << (EDB_BASE_WINDOW - 1))
extern const edb_table_point edb_base_multiples[EDB_BASE_MULTIPLES];

#if EDB_HALF_SCALARS
/* Entry i is (2i + 1) 2^128 B. */
extern const edb_table_point edb_high_base_multiples[EDB_BASE_MULTIPLES];
#endif

#if EDB_FIXED_BASE == EDB_FIXED_BASE_COMB
/* Entry [b][i] is the sum over the teeth t of +-2^((b TEETH + t) SPACING) B. The last tooth has a
 * plus, and tooth t has one if bit t of i is set. */
#define EDB_COMB_ENTRIES (1 << (EDB_COMB_TEETH - 1))
extern const edb_table_point edb_base_comb[EDB_COMB_BLOCKS][EDB_COMB_ENTRIES];
#endif

#if EDB_WITH_COMB_BY_FOURS
/* The same comb for vector loads: [b][g][w][i] is 64-bit word w of entry [b][4g + i]. */
extern const uint64_t edb_base_comb_by_fours[EDB_COMB_BLOCKS][EDB_COMB_ENTRIES / 4][12][4];
#endif

#if EDB_WITH_NORMAL_FORM
/* The same comb again: word w of entry [b][i] is the XOR of [b][w][j] over each j within i's bits.
 */
extern const uint64_t edb_base_comb_normal_form[EDB_COMB_BLOCKS][12][EDB_COMB_ENTRIES];
#endif

#if EDB_WITH_AVX2
/* A comb of 4 blocks, 8 teeth and spacing 8, for byte shuffles: in the row [b][k], byte i is byte k
 * of entry i of block b. */
extern const uint64_t edb_wide_comb[4][sizeof(edb_table_point)][16];
#endif

#if EDB_BLINDING == EDB_BLINDING_OFFSET
/* One block of a comb that spans a whole scalar. */
extern const edb_table_point edb_refresh_comb[1 << (EDB_REFRESH_TEETH - 1)];
#endif

/* out = table[index], for a secret index: all `count` entries are read. */
void edb_table_select(edb_table_point *out, const edb_table_point *table, unsigned count,
                      edb_word index);

#endif
