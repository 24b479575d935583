/* base_multiples of bulk.h without lanes. */

#if EDB_TINY
void EDB_EXPORTED(base_multiples)(uint8_t *out, const uint8_t *scalars, size_t count) {
    for (size_t i = 0; i < count; i++) {
        EDB_EXPORTED(base_multiple)(out + 32 * i, scalars + 32 * i);
    }
}
#else
/* With one inversion (Montgomery's trick). The place of t keeps the product of the earlier z. */
void EDB_EXPORTED(base_multiples)(uint8_t *out, const uint8_t *scalars, size_t count) {
    point multiples[EDB_BULK_GROUP];
    field product;
    field_from_small(&product, 1);
    for (size_t i = 0; i < count; i++) {
        multiply_base(&multiples[i], scalars + 32 * i);
        multiples[i].t = product;
        field_multiply(&product, &product, &multiples[i].z);
    }
    field_invert(&product, &product);
    for (size_t i = count; i-- > 0;) {
        field scale;
        field_multiply(&scale, &product, &multiples[i].t);
        field_multiply(&product, &product, &multiples[i].z);
        point_encode_scaled(out + 32 * i, &multiples[i], &scale);
    }
}
#endif
