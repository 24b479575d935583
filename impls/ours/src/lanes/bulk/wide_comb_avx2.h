/* Multiples of B for many secret scalars, one in each lane, in constant time. Only the avx2 back
 * end has them.
 *
 * A signed comb of 4 blocks, 8 teeth and spacing 8 takes 32 additions, where the usual one takes
 * 44. Its blocks of 128 entries would be too long to scan for each addition. But four scalars need
 * 32 entries of each block, and a byte shuffle makes 32 look-ups at once, so one scan serves all.
 */

/* The twelve words of an edb_table_point for each lane, and all ones where it is to be negated. */
typedef struct {
    lane_vector parts[12], negative;
} wide_entry;

/* From a block's 64 signs in each lane. Byte o of the result has the signs o, o + 8, o + 16... This
 * transposes a matrix of bits, by exchanging ever larger squares across its diagonal. */
EDB_INLINE lane_vector wide_patterns(lane_vector signs) {
    static const uint64_t corners[3] = {0x00aa00aa00aa00aa, 0x0000cccc0000cccc, 0xf0f0f0f0};
    EDB_UNROLL
    for (unsigned i = 0; i < 3; i++) {
        const lane_vector change = (signs ^ signs >> (7U << i)) & corners[i];
        signs ^= change ^ change << (7U << i);
    }
    return signs;
}

/* Transposes the bytes within each half of the registers. Before, byte 2o + i of a half of v[b] is
 * byte b of a word. After, that word is lane i of the same half of v[o]. */
EDB_INLINE void wide_bytes_to_words(__m256i v[8]) {
    __m256i pairs[8];
    __m256i fours[8];
    EDB_UNROLL
    for (size_t i = 0; i < 4; i++) {
        pairs[i] = _mm256_unpacklo_epi8(v[2 * i], v[2 * i + 1]);
        pairs[4 + i] = _mm256_unpackhi_epi8(v[2 * i], v[2 * i + 1]);
    }
    EDB_UNROLL
    for (size_t i = 0; i < 4; i++) {
        fours[i / 2 * 4 + i % 2] = _mm256_unpacklo_epi16(pairs[2 * i], pairs[2 * i + 1]);
        fours[i / 2 * 4 + i % 2 + 2] = _mm256_unpackhi_epi16(pairs[2 * i], pairs[2 * i + 1]);
    }
    EDB_UNROLL
    for (size_t i = 0; i < 4; i++) {
        v[2 * i] = _mm256_unpacklo_epi32(fours[2 * i], fours[2 * i + 1]);
        v[2 * i + 1] = _mm256_unpackhi_epi32(fours[2 * i], fours[2 * i + 1]);
    }
}

/* r[o] gets each lane's entry of the block for offset o. Every byte of the block is loaded. */
EDB_OUT_OF_LINE void wide_select(wide_entry r[8], const lane_vector *signs, size_t block) {
    const lane_vector patterns = wide_patterns(*signs);
    for (unsigned offset = 0; offset < 8; offset++) {
        r[offset].negative = vector_barrier((patterns >> (8 * offset + 7) & 1) - 1);
    }
    /* The table holds the patterns whose last sign is plus; the others take their complements. */
    const __m256i by_offset = _mm256_shuffle_epi8(
        (__m256i)patterns, (__m256i)(lane_vector){0x0b030a0209010800, 0x0f070e060d050c04,
                                                  0x0b030a0209010800, 0x0f070e060d050c04});
    const __m256i indices =
        (by_offset ^ _mm256_cmpgt_epi8(by_offset, _mm256_set1_epi8(-1))) & _mm256_set1_epi8(0x7f);

    /* A shuffle picks among 16 bytes, and gives 0 where the index has its top bit set. */
    __m256i picks[8];
    EDB_UNROLL
    for (int group = 0; group < 8; group++) {
        picks[group] =
            _mm256_add_epi8(indices ^ _mm256_set1_epi8((char)(16 * group)), _mm256_set1_epi8(0x70));
    }
    for (size_t word = 0; word < 12; word++) {
        __m256i bytes[8];
        EDB_UNROLL
        for (size_t i = 0; i < 8; i++) {
            const uint64_t *row = edb_wide_comb[block][8 * word + i];
            lane_vector found = {0};
            EDB_UNROLL
            for (size_t group = 0; group < 8; group++) {
                const __m256i sixteen =
                    _mm256_broadcastsi128_si256(_mm_load_si128((const void *)(row + 2 * group)));
                found =
                    vector_barrier(found | (lane_vector)_mm256_shuffle_epi8(sixteen, picks[group]));
            }
            bytes[i] = (__m256i)found;
        }
        wide_bytes_to_words(bytes);
        EDB_UNROLL
        for (size_t offset = 0; offset < 8; offset++) {
            r[offset].parts[word] = (lane_vector)bytes[offset];
        }
    }
}

/* Lane i of r becomes scalar i times B, for `count` <= 4 scalars below L. Leaves r->t unset. */
EDB_OUT_OF_LINE void wide_multiply_base(quad_point *r, const uint8_t *scalars, size_t count) {
    uint8_t signs[4][32];
    for (size_t lane = 0; lane < 4; lane++) {
        edb_recode_signs(signs[lane], 256, scalars + 32 * (lane < count ? lane : 0));
    }
    lane_vector block_signs[4];
    wide_entry entries[4][8];
    vector_load_transposed(block_signs,
                           (const uint8_t *const[4]){signs[0], signs[1], signs[2], signs[3]});
    for (size_t block = 0; block < 4; block++) {
        wide_select(entries[block], &block_signs[block], block);
    }

    quad_factors sum;
    for (size_t offset = 8; offset-- > 0;) {
        for (size_t block = 0; block < 4; block++) {
            quad_affine addend;
            wide_entry *entry = &entries[block][offset];
            quad_unpack_affine(&addend, entry->parts, entry->negative);
            if (offset == 7 && block == 0) {
                quad_step_from_affine(&sum, &addend);
            } else {
                quad_step_accumulate(&sum, &addend, NULL);
            }
        }
        if (offset > 0) {
            quad_step_double(&sum, &sum);
        }
    }
    quad_step_finish_xyz(r, &sum);
}

/* Inverts an operand with no lane 0, by one inversion of the product of its lanes. */
EDB_OUT_OF_LINE void wide_invert(lanes *a) {
    lanes neighbour;
    lanes pair;
    lanes other_pair;
    edb_residue product[4];
    lanes_swap_pairs(&neighbour, a);
    lanes_multiply(&pair, a, &neighbour);
    LANES_PERMUTE(&other_pair, &pair, 2, 3, 0, 1);
    lanes_multiply(&pair, &pair, &other_pair);
    lanes_to_residues(product, &pair);
    edb_residue_invert(&product[0]);
    edb_residue_canonicalize(&product[0]);
    lanes_broadcast(a, &product[0]);
    lanes_multiply(a, a, &other_pair);
    lanes_multiply(a, a, &neighbour);
}

/* Encodes the first `count` lanes, given the operand 1 / z. It changes p. */
EDB_OUT_OF_LINE void wide_encode(uint8_t *out, size_t count, quad_point *p, const lanes *scale) {
    edb_residue x[4];
    edb_residue y[4];
    lanes_ready_and_multiply(&p->x, &p->x, scale);
    lanes_ready_and_multiply(&p->y, &p->y, scale);
    lanes_to_residues(x, &p->x);
    lanes_to_residues(y, &p->y);
    for (size_t lane = 0; lane < 4 && lane < count; lane++) {
        y[lane].part[3] |= x[lane].part[0] << 63;
        edb_residue_to_bytes(out + 32 * lane, &y[lane]);
    }
}

/* With one inversion (Montgomery's trick). The place of t keeps the product of the earlier z. */
EDB_OUT_OF_LINE void wide_base_multiples(uint8_t *out, const uint8_t *scalars, size_t count) {
    quad_point points[EDB_BULK_GROUP / 4];
    lanes product;
    lanes_from_small(&product, vector_broadcast(1));
    for (size_t done = 0; done < count; done += 4) {
        quad_point *p = &points[done / 4];
        wide_multiply_base(p, scalars + 32 * done, count - done);
        lanes_ready(&p->z, &p->z);
        lanes_copy(&p->t, &product);
        lanes_multiply(&product, &product, &p->z);
    }
    wide_invert(&product);
    for (size_t i = (count + 3) / 4; i-- > 0;) {
        lanes scale;
        lanes_multiply(&scale, &product, &points[i].t);
        lanes_multiply(&product, &product, &points[i].z);
        wide_encode(out + 128 * i, count - 4 * i, &points[i], &scale);
    }
}

void EDB_EXPORTED(base_multiples)(uint8_t *out, const uint8_t *scalars, size_t count) {
    if (count % 4 == 1) { /* one scalar is not worth four lanes */
        count--;
        EDB_EXPORTED(base_multiple)(out + 32 * count, scalars + 32 * count);
    }
    if (count > 0) {
        wide_base_multiples(out, scalars, count);
    }
    vector_wipe_registers();
}
