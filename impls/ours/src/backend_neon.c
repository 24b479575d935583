/* The curve over two lanes of NEON, on aarch64 and on 32-bit Arm. */
#include "backend.h"

#if EDB_WITH_NEON
#include "lanes/outside.h"
#include "neon/target.h"

#undef EDB_INSTANCE
#define EDB_INSTANCE neon
#include "lanes/names.h"
NEON_BEGIN
/* clang-format off */
#include "neon/kernels.h"
#include "neon/duo.h"
#include "neon/spread_point.h"
#include "neon/encoding.h"
#include "neon/multiply_base.h"
#include "neon/montgomery.h"
#include "lanes/verify_vartime.h"
#include "lanes/straus_vartime.h"
#include "neon/pippenger_vartime.h"
#include "lanes/sum_operations.h"
#include "lanes/spread_key_table_vartime.h"
#include "neon/key_table_vartime.h"
#include "neon/base_multiples.h"
#include "curve/each_claim_vartime.h"
/* clang-format on */
NEON_END
#include "lanes/unnames.h"
#endif
