/* The curve over the thumb2 field, and again for public data. */
#include "backend.h"

#if EDB_WITH_THUMB2
#include "field/thumb2.h"

#undef EDB_INSTANCE
#define EDB_INSTANCE thumb2
#include "curve/curve.h"

#include "curve/unnames.h"

#undef EDB_INSTANCE
#define EDB_INSTANCE thumb2_public
#include "curve/curve.h"

#include "curve/unnames.h"
#endif
