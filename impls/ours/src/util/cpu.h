/* CPU features, for builds that choose their code at run time. */
#ifndef EDB_CPU_H
#define EDB_CPU_H

#include <stdbool.h>

#include "../config.h"

enum {
    EDB_CPU_PROBED = 1 << 0,
    EDB_CPU_BMI2 = 1 << 1,
    EDB_CPU_ADX = 1 << 2,
    EDB_CPU_AVX2 = 1 << 3, /* with FMA, BMI1 and BMI2, and a system that saves the registers */
    EDB_CPU_IFMA = 1 << 4, /* with those, and AVX-512 F and VL */
};

#if EDB_DISPATCH
/* Whether the CPU has all of `features`, a union of EDB_CPU_ flags. */
bool edb_cpu_has(unsigned features);
#endif

/* Whether to run the code that EDB_WITH_AVX2 or EDB_WITH_IFMA builds. */
static inline bool edb_cpu_use_avx2(void) {
#if EDB_DISPATCH && EDB_WITH_AVX2
    return edb_cpu_has(EDB_CPU_AVX2);
#else
    return EDB_WITH_AVX2;
#endif
}

static inline bool edb_cpu_use_ifma(void) {
#if EDB_DISPATCH && EDB_WITH_IFMA
    return edb_cpu_has(EDB_CPU_IFMA);
#else
    return EDB_WITH_IFMA;
#endif
}

/* The same for EDB_WITH_NEON. */
#if EDB_PROBES_NEON
bool edb_cpu_use_neon(void);
#else
static inline bool edb_cpu_use_neon(void) {
    return EDB_WITH_NEON;
}
#endif

#endif
