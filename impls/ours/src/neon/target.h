/* How functions come to use NEON in a build that may not have it. */
#ifndef EDB_NEON_TARGET_H
#define EDB_NEON_TARGET_H

#include "../field/portable32.h"
#include "../wipe.h"

#ifdef __ARM_NEON
#define NEON_BEGIN
#define NEON_END
#elif defined(__clang__)
#define NEON_BEGIN EDB_TARGET_BEGIN("neon")
#define NEON_END EDB_TARGET_END
#else
#define NEON_BEGIN EDB_TARGET_BEGIN("fpu=neon")
#define NEON_END EDB_TARGET_END
#endif

#endif
