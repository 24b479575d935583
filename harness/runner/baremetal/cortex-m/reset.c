/* How a Cortex-M starts. */
#include "../image.h"

#pragma weak edbench_on_tick

void edbench_on_fault(void);

void edbench_on_reset(void) {
    /* VTOR: a boot loader may have set it. A core without one ignores this. */
    EDBENCH_REGISTER(0xe000ed08) = (uintptr_t)edbench_flash;
#ifdef __ARM_FP
    EDBENCH_REGISTER(0xe000ed88) |= 0xfU << 20; /* CPACR: allow coprocessors 10 and 11 */
    __asm__ volatile("dsb; isb" : : : "memory");
#endif
    edbench_run();
}

/* No interrupt is ever enabled, so the table ends with the core's own exceptions. */
__attribute__((section(".vectors"), used)) static const struct {
    const void *stack;
    procedure *reset, *others[13], *tick;
} vectors = {edbench_stack_top, edbench_on_reset, {[0 ... 12] = edbench_on_fault}, edbench_on_tick};
