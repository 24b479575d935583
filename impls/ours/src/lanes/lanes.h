/* What the vector back ends share, written once and compiled once for each. Define EDB_INSTANCE as
 * the back end's name, include its field, outside.h and names.h, then this file under its target,
 * and at last unnames.h. As in curve/, the files have no include guards, and each needs those
 * before it. */

/* clang-format off */
#include "field.h"
#include "spread_point.h"
#include "quad_point.h"
#include "encoding.h"
#include "multiply_base.h"
#include "ladder.h"
#include "quad_sums.h"
#include "bulk/quad_steps.h"
#ifndef EDB_LANES_FOR_SECRETS_ALONE
#include "verify_vartime.h"
#include "slots.h"
#include "straus_vartime.h"
#include "pippenger_vartime.h"
#include "sum_operations.h"
#include "spread_key_table_vartime.h"
#include "key_table_vartime.h"
#include "bulk/verify_vartime.h"
#endif
/* clang-format on */
