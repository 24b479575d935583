/* One point spread over two duos, under the names of lanes/spread_point.h, so that the sums of that
 * folder serve here too. kernels.h gives the forms and their magnitudes. */

typedef struct {
    duo half[2];
} lanes;

typedef struct {
    lanes xytz;
} spread_point;

typedef struct {
    lanes factors;
} spread_addend;

EDB_INLINE void lanes_copy(lanes *r, const lanes *a) {
    *r = *a;
}

static inline void lanes_to_residues(edb_residue out[4], const lanes *a) {
    for (size_t i = 0; i < 4; i++) {
        duo_to_residue(&out[i], &a->half[i / 2], i % 2);
    }
}

static inline void spread_set_identity(spread_point *r) {
    static const spread_point identity = {{{{{{0, 1}}}, {{{0, 1}}}}}};
    *r = identity;
}

/* One copy of each is enough: they are long, and a call is a small part of their time. */
EDB_OUT_OF_LINE void spread_add(spread_point *r, const spread_point *p, const spread_addend *q) {
    neon_add(r->xytz.half, p->xytz.half, q->factors.half);
}

EDB_OUT_OF_LINE void spread_double(spread_point *r, const spread_point *p) {
    neon_double(r->xytz.half, p->xytz.half, NULL);
}

EDB_INLINE void spread_add_inline(spread_point *r, const spread_point *p, const spread_addend *q) {
    spread_add(r, p, q);
}

EDB_INLINE void spread_double_inline(spread_point *r, const spread_point *p) {
    spread_double(r, p);
}

EDB_OUT_OF_LINE void spread_to_addend(spread_addend *r, const spread_point *p) {
    /* clang-format off */
    static const duo one_and_minus_twice_d = {{
        {1, 0x14d0e94}, {0, 0x0591af6}, {0, 0x1d52285}, {0, 0x12bebe2}, {0, 0x3fc7fad},
        {0, 0x10c2ecf}, {0, 0x0bf8688}, {0, 0x0631cce}, {0, 0x23a9200}, {0, 0x16fe498},
    }};
    /* clang-format on */
    neon_to_addend(r->factors.half, p->xytz.half, &one_and_minus_twice_d);
}

/* `entry` is the bytes of an edb_table_point, at any alignment. */
EDB_OUT_OF_LINE void spread_load_addend(spread_addend *r, const void *entry) {
    const uint8_t *bytes = entry;
    duo_load_inline(&r->factors.half[0], bytes + offsetof(edb_table_point, difference),
                    bytes + offsetof(edb_table_point, product));
    duo_load_inline(&r->factors.half[1], bytes + offsetof(edb_table_point, sum), &neon_one);
}

/* Needs an addend that has not been negated yet. */
EDB_INLINE void spread_negate_addend(spread_addend *r, const spread_addend *q) {
    const neon_words lane_1 = {0, UINT32_MAX, 0, UINT32_MAX};
    EDB_UNROLL
    for (unsigned i = 0; i < 10; i += 2) {
        const neon_words bias = {0, neon_twice_p(i), 0, neon_twice_p(i + 1)};
        const neon_words first = *(const neon_words *)q->factors.half[0].limb[i];
        const neon_words second = *(const neon_words *)q->factors.half[1].limb[i];
        *(neon_words *)r->factors.half[0].limb[i] = neon_select(second, bias - first, lane_1);
        *(neon_words *)r->factors.half[1].limb[i] = neon_select(first, second, lane_1);
    }
}

/* Whether 8p is the identity, which is so exactly when 4p has x = 0. */
static inline bool spread_has_small_order(const spread_point *p) {
    spread_point multiple;
    edb_residue x;
    spread_double(&multiple, p);
    spread_double(&multiple, &multiple);
    duo_to_residue(&x, &multiple.xytz.half[0], 0);
    return encodings_are_equal((const uint8_t *)&x, (const uint8_t *)&neon_zero);
}

/* Only the identity has y = z. */
static inline bool spread_is_identity(const spread_point *p) {
    edb_residue y;
    edb_residue z;
    duo_to_residue(&y, &p->xytz.half[0], 1);
    duo_to_residue(&z, &p->xytz.half[1], 1);
    return encodings_are_equal((const uint8_t *)&y, (const uint8_t *)&z);
}
