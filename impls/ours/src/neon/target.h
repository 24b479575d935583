/* How functions come to use NEON in a build that may not have it. */
#ifndef EDB_NEON_TARGET_H
#define EDB_NEON_TARGET_H

#include "../field/portable32.h"
#include "../wipe.h"

/* wipe_registers knows only the registers that the rest of the build has. The choice is made here,
 * as gcc defines __ARM_NEON after NEON_BEGIN. */
#ifdef __ARM_NEON
#define NEON_BEGIN
#define NEON_END
#define NEON_WIPE_REGISTERS() ((void)0)
#else
#ifdef __clang__ /* which drops NEON again unless it is given all that NEON builds on */
#define NEON_BEGIN EDB_TARGET_BEGIN("neon,vfp3,vfp3sp,vfp3d16,vfp3d16sp,d32,fp64")
/* gcc inlines only into a function whose floating-point unit has all that the build's has. */
#elif __ARM_ARCH >= 8
#define NEON_BEGIN EDB_TARGET_BEGIN("fpu=neon-fp-armv8")
#elif defined(__ARM_FEATURE_FMA)
#define NEON_BEGIN EDB_TARGET_BEGIN("fpu=neon-vfpv4")
#elif __ARM_FP & 2 /* half precision */
#define NEON_BEGIN EDB_TARGET_BEGIN("fpu=neon-fp16")
#else
#define NEON_BEGIN EDB_TARGET_BEGIN("fpu=neon")
#endif
#define NEON_END EDB_TARGET_END
#define NEON_WIPE_REGISTERS() WIPE_UPPER_NEON_REGISTERS()
#endif

#endif
