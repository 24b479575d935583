/* The curve over four lanes of floating point: what the avx2 back end does with public data. */
#include "backend.h"

#if EDB_WITH_AVX2
#include "lanes/field_fma.h"
#include "lanes/outside.h"

#undef EDB_INSTANCE
#define EDB_INSTANCE fma
#include "lanes/names.h"
EDB_TARGET_BEGIN("avx2,fma")
#define EDB_LANES_LONG_PRODUCT
#include "lanes/lanes.h"
#undef EDB_LANES_LONG_PRODUCT

bool edb_fma_cannot_trap(void) {
    return (_mm_getcsr() & _MM_MASK_INEXACT) != 0;
}
EDB_TARGET_END
#include "lanes/unnames.h"
#endif
