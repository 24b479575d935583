/* What the protocol asks of the curve, in bytes, and the choice of the back end that answers. */
#ifndef EDB_BACKEND_H
#define EDB_BACKEND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "recode.h"
#include "residue.h"
#include "rules.h"
#include "util/cpu.h"

/* The claim that A, R and S obey the rules, and that S B - R - challenge A is the identity, after
 * multiplication by 8 unless the rules are cofactorless. The challenge is below L. */
typedef struct {
    const uint8_t *signature; /* R, then S */
    const uint8_t *public_key;
    uint8_t challenge[32];
    edb_rule_flags rules;
} edb_claim;

/* base_multiple        encodes scalar B, for a secret scalar < L.
 * blinded_multiple     does the same through a blinding context, in the variants that have one.
 * draw_offset          sets b and b B in such a context from its seed, where it has an offset.
 * claim_holds_vartime  tells whether the points obey the rules and the claim is true. */
#define EDB_DECLARE_BACKEND(name)                                                 \
    void edb_##name##_base_multiple(uint8_t out[32], const uint8_t scalar[32]);   \
    void edb_##name##_blinded_multiple(uint8_t out[32], const uint8_t scalar[32], \
                                       uint8_t *context);                         \
    void edb_##name##_draw_offset(uint8_t *context);                              \
    bool edb_##name##_claim_holds_vartime(const edb_claim *claim);
EDB_BACKENDS(EDB_DECLARE_BACKEND)

/* montgomery_base_multiple  encodes the u-coordinate of scalar B, for a secret scalar < L.
 * montgomery_multiple       encodes that of scalar times the point at u, for a secret, even
 *                           scalar < 2^255. `out` may overlap `u`. */
#define EDB_DECLARE_MONTGOMERY(name)                                                       \
    void edb_##name##_montgomery_base_multiple(uint8_t out[32], const uint8_t scalar[32]); \
    void edb_##name##_montgomery_multiple(uint8_t out[32], const uint8_t scalar[32],       \
                                          const uint8_t u[32]);
EDB_BACKENDS(EDB_DECLARE_MONTGOMERY)

/* The ladder of montgomery_multiple alone: the multiple is out[0] / out[1]. */
void edb_ifma_ladder(edb_residue out[4], const uint8_t scalar[32], const uint8_t u[32]);

/* False if this thread has made an inexact result a trap. Needs the CPU features of avx2. */
bool edb_fma_cannot_trap(void);

/* Raises both to the power (p - 5) / 8. They are below p, before and after. */
void edb_neon_root_power_pair(edb_residue x[2]);

/* key_table_build_vartime  fills a table of 1 + 2^points_log2 points, unless the key is no point.
 * key_table_holds_vartime  tells whether a claim that edb_rules_admit_vartime has passed is true.
 */
#define EDB_DECLARE_KEY_TABLE(name)                                                       \
    bool edb_##name##_key_table_build_vartime(uint8_t *table, unsigned points_log2,       \
                                              const uint8_t public_key[32]);              \
    bool edb_##name##_key_table_holds_vartime(const uint8_t *table, unsigned points_log2, \
                                              const edb_claim *claim);
EDB_BACKENDS(EDB_DECLARE_KEY_TABLE)

/* The operation of the back end in use. Not a table of pointers, so that the linker can drop the
 * operations a program does not use. */
#if EDB_DISPATCH && EDB_WITH_ADX
#define EDB_USE_ADX() edb_cpu_has(EDB_CPU_BMI2 | EDB_CPU_ADX)
#define EDB_OPERATION(name) (EDB_USE_ADX() ? edb_adx_##name : edb_portable64_##name)
#else
#define EDB_OPERATION(name) EDB_JOIN(EDB_JOIN(edb, EDB_FIELD), name)
#endif

/* The same for public data. */
#if EDB_WITH_THUMB2
#define EDB_PUBLIC_OPERATION(name) edb_thumb2_public_##name
#else
#define EDB_PUBLIC_OPERATION(name) EDB_OPERATION(name)
#endif

/* The same for an operation that also exists across vector lanes. The second is for public data. */
#if EDB_WITH_AVX2
#define EDB_LANE_OPERATION(name) (edb_cpu_use_avx2() ? edb_avx2_##name : EDB_OPERATION(name))
#define EDB_FMA_OPERATION(name) \
    (edb_cpu_use_avx2() && edb_fma_cannot_trap() ? edb_fma_##name : EDB_OPERATION(name))
#elif EDB_WITH_NEON
#define EDB_LANE_OPERATION(name) (edb_cpu_use_neon() ? edb_neon_##name : EDB_OPERATION(name))
#else
#define EDB_LANE_OPERATION(name) EDB_OPERATION(name)
#endif
#if EDB_WITH_IFMA
#define EDB_PUBLIC_LANE_OPERATION(name) \
    (edb_cpu_use_ifma() ? edb_ifma_##name : EDB_FMA_OPERATION(name))
#elif EDB_WITH_AVX2
#define EDB_PUBLIC_LANE_OPERATION(name) EDB_FMA_OPERATION(name)
#elif EDB_WITH_NEON
#define EDB_PUBLIC_LANE_OPERATION(name) EDB_LANE_OPERATION(name)
#else
#define EDB_PUBLIC_LANE_OPERATION(name) EDB_PUBLIC_OPERATION(name)
#endif

#endif
