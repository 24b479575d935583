/* The curve over four integer lanes of AVX2. Public data goes to backend_fma.c. */
#include "backend.h"

#if EDB_WITH_AVX2
#include "lanes/field_avx2.h"
#include "lanes/outside.h"

#undef EDB_INSTANCE
#define EDB_INSTANCE avx2
#include "lanes/names.h"
EDB_TARGET_BEGIN("avx2")
#define EDB_LANES_FOR_SECRETS_ALONE
#include "lanes/lanes.h"
#undef EDB_LANES_FOR_SECRETS_ALONE
#include "lanes/montgomery_avx2.h"
#include "lanes/secret_operations.h"

#include "lanes/bulk/wide_comb_avx2.h"
EDB_TARGET_END
#include "lanes/unnames.h"
#endif
