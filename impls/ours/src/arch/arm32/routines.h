/* How the field routines that tools/umaal writes are defined and called. */
#ifndef EDB_ARM32_ROUTINES_H
#define EDB_ARM32_ROUTINES_H

#include "arm_assembly.h"

/* clang-format off */

/* The routines save only the registers that a compiler may reserve: the frame pointers, the
 * platform's r9, and clang's base pointer. A formula saves the others once for all its calls. */
#ifdef __clang__
#define ARM32_SAVED "r6, r7, r9, r11"
#define ARM32_ALSO_CHANGED
#else
#define ARM32_SAVED "r7, r9, r11"
#define ARM32_ALSO_CHANGED "r6",
#endif
#define ARM32_ROUTINE(name, body) \
    EDB_ARM_FUNCTION(edb_arm32_##name, "push {" ARM32_SAVED ", lr};" body "pop {" ARM32_SAVED ", pc};")
#define ARM32_LEAN_ROUTINE(name, body) EDB_ARM_FUNCTION(edb_arm32_##name, body "bx lr;")
#define ARM32_CHANGED "r4", "r5", ARM32_ALSO_CHANGED "r8", "r10", "r12", "lr", "cc", "memory"

#define ARM32_CALL(name, r, a, b)                                                        \
    do {                                                                                 \
        register uint32_t *r0 __asm__("r0") = (r);                                       \
        register const uint32_t *r1 __asm__("r1") = (a);                                 \
        register __typeof__(b) r2 __asm__("r2") = (b);                                   \
        __asm__ volatile("bl edb_arm32_" #name                                           \
                         : "+r"(r0), "+r"(r1), "+r"(r2) : : "r3", ARM32_CHANGED);        \
    } while (0)

/* clang-format on */

#endif
