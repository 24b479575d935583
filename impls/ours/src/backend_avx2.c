/* The curve over four lanes of AVX2. */
#include "backend.h"

#if EDB_WITH_AVX2
#include "lanes/field_avx2.h"
#include "lanes/outside.h"

#undef EDB_INSTANCE
#define EDB_INSTANCE avx2
#include "lanes/names.h"
EDB_TARGET_BEGIN("avx2")
#include "lanes/lanes.h"
#include "lanes/montgomery_avx2.h"
#include "lanes/secret_operations.h"

#include "lanes/bulk/wide_comb_avx2.h"
EDB_TARGET_END
#include "lanes/unnames.h"
#endif
