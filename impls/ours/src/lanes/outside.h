/* What this folder needs from outside. It must not be compiled for a vector back end's target. */
#ifndef EDB_LANES_OUTSIDE_H
#define EDB_LANES_OUTSIDE_H

#include "../backend.h"
#include "../bulk.h"
#include "../halves.h"
#include "../key_comb.h"
#include "../recode.h"
#include "../sums.h"
#include "../tables.h"
#include "../util/bytes.h"
#include "../util/checks.h"

#endif
