/* The curve over the words32 field. */
#include "backend.h"

#if EDB_WITH_WORDS32
#include "field/words32.h"

#undef EDB_INSTANCE
#define EDB_INSTANCE words32
#include "curve/curve.h"

#include "curve/unnames.h"
#endif
