/* What the parts of a bare-metal image ask of each other. */
#ifndef EDBENCH_IMAGE_H
#define EDBENCH_IMAGE_H

#include "../core/platform.h"
#include "memory.h"

typedef void procedure(void);

/* From image.ld. */
extern uint8_t edbench_flash[], edbench_flash_end[], edbench_code[], edbench_ram[],
    edbench_stack_top[], edbench_data[], edbench_data_end[], edbench_data_in_flash[],
    edbench_zeroed[], edbench_zeroed_end[], edbench_heap[], edbench_arena[], edbench_fence[],
    edbench_ram_end[];

/* The way to the client, which semihosting.c or serial.c provides, with the platform's read and
 * write. */
void edbench_port_open(void);
const timer *edbench_port_timer(void);
void edbench_port_describe(writer *out);
/* Text that is no reply: what an implementation prints. */
void edbench_port_print(const char *text, size_t length);
/* Ends this life of the runner. The cause is NULL if the client has left. */
_Noreturn void edbench_port_stop(const char *cause);

const timer *edbench_image_timer(void);

/* Makes stray accesses fault, if the core has a memory protection unit. */
void edbench_protect_memory(void);

/* All that follows the core's own start. */
_Noreturn void edbench_run(void);

/* For a fault's handler. The first stops if the stack pointer was outside the stack. `address` is
 * NULL if the fault has none. */
void edbench_check_stack(uintptr_t pointer);
_Noreturn void edbench_stop_on_fault(const char *name, const uint32_t *address, uintptr_t counter);

/* The handler of SysTick, if the port starts that. */
void edbench_on_tick(void);

#endif
