/* The sums of sums.h. */

_Static_assert(sizeof(spread_term) <= EDB_LANE_STRAUS_TERM_BYTES &&
                   _Alignof(spread_term) <= EDB_WORKSPACE_ALIGNMENT,
               "the sizes of sums.h must hold this back end's types");

bool EDB_EXPORTED(sum_terms_vartime)(edb_sum *sum, const edb_term *terms, size_t count,
                                     const edb_table_point *slots, edb_batch_algorithm algorithm,
                                     void *workspace) {
    if (algorithm == EDB_BATCH_BOS_COSTER) {
        /* Each of its steps depends on the last, which leaves nothing for other lanes. */
        return EDB_OPERATION(sum_terms_vartime)(sum, terms, count, slots, algorithm, workspace);
    }
    spread_point total;
    if (algorithm == EDB_BATCH_PIPPENGER) {
        band_pippenger_vartime(&total, terms, count, slots, workspace);
    } else {
        spread_set_identity(&total);
        for (size_t done = 0; done < count;) {
            const size_t size = even_share(count - done, EDB_LANE_STRAUS_PASS_TERMS);
            spread_point part;
            spread_straus_vartime(&part, terms + done, size, slots, workspace);
            spread_add_point(&total, &part);
            done += size;
        }
    }
    lanes_to_residues(sum->xytz, &total.xytz);
    return spread_has_small_order(&total);
}
