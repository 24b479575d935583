#include "backend.h"

#include "edb25519.h"

const char *edb_backend_name(void) {
#if EDB_WITH_AVX2
    if (edb_cpu_use_avx2()) {
        return edb_cpu_use_ifma() ? "ifma" : "avx2";
    }
#endif
    if (edb_cpu_use_neon()) {
        return "neon";
    }
#if EDB_DISPATCH && EDB_WITH_ADX
    return EDB_USE_ADX() ? "adx" : EDB_TEXT(EDB_FIELD);
#else
    return EDB_TEXT(EDB_FIELD);
#endif
}
