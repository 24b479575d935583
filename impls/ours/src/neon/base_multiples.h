/* base_multiples of bulk.h, with one inversion (Montgomery's trick). Each point becomes [x, y]
 * times the product of the earlier z, and [z, z]. */

void EDB_EXPORTED(base_multiples)(uint8_t *out, const uint8_t *scalars, size_t count) {
    spread_point multiples[EDB_BULK_GROUP];
    duo product = duo_ones;
    for (size_t i = 0; i < count; i++) {
        duo *half = multiples[i].xytz.half;
        spread_multiply_base(&multiples[i], scalars + 32 * i);
        duo_multiply(&half[0], &half[0], &product);
        duo_gather(&half[1], &half[1], &half[1], 1);
        duo_multiply(&product, &product, &half[1]);
    }
    edb_residue all_z;
    duo_to_residue(&all_z, &product, 0);
    duo_divide(&product, &duo_ones, &all_z, edb_residue_invert);
    for (size_t i = count; i-- > 0;) {
        duo *half = multiples[i].xytz.half;
        duo_multiply(&half[0], &half[0], &product);
        duo_multiply(&product, &product, &half[1]);
        duo_encode(out + 32 * i, &half[0]);
    }
    NEON_WIPE_REGISTERS();
}
