/* Everything above the field, written once and compiled once for each back end. Define
 * EDB_INSTANCE as the back end's name, include its header from field/, then this file, and at
 * last unnames.h. The files of this folder have no include guards for that reason, and each needs
 * those before it. */
#include "../backend.h"
#include "../blinding.h"
#include "../bulk.h"
#include "../halves.h"
#include "../key_comb.h"
#include "../recode.h"
#include "../scalar.h"
#include "../scalar_heap.h"
#include "../sums.h"
#include "../tables.h"
#include "../util/bytes.h"
#include "../util/checks.h"
#include "names.h"

/* clang-format off */
#include "field.h"
#include "point.h"
#include "encoding.h"
#include "multiply_vartime.h"
#include "multiply_halves_vartime.h"
#include "multiply_base.h"
#include "multiply_blinded.h"
#include "operations.h"
#include "montgomery.h"
#include "key_table.h"
#include "slots.h"
#include "bos_coster_vartime.h"
#include "pippenger_vartime.h"
#include "sum_operations.h"
#include "base_multiples.h"
#include "each_claim_vartime.h"
/* clang-format on */
