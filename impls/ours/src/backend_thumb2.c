/* The curve over the thumb2 field. */
#include "backend.h"

#if EDB_WITH_THUMB2
#include "field/thumb2.h"

#undef EDB_INSTANCE
#define EDB_INSTANCE thumb2
#include "curve/curve.h"

#include "curve/unnames.h"
#endif
