/* All that a board's file defines, beside one EDBENCH_MEMORY. See docs/guides/firmware.md. */
#ifndef EDBENCH_BOARD_H
#define EDBENCH_BOARD_H

#include <stdint.h>

#include "memory.h"

#ifndef EDBENCH_BAUD /* edbench passes --baud */
#define EDBENCH_BAUD 115200
#endif

/* Sets up the clock, the UART (8 bits, no parity, EDBENCH_BAUD) and the cycle counter, and enables
 * no interrupt. Returns the core's clock rate in Hz. */
uint32_t edbench_board_start(void);

/* The next byte, or -1 at once if none has come. It must recover from an overrun. */
int edbench_board_receive(void);
void edbench_board_send(uint8_t byte);

uint32_t edbench_board_cycles(void);

/* The core's own cycle counter: ARMv7-M Architecture Reference Manual, C1.6.5 and C1.8.7. A
 * Cortex-M0, M0+ or M23 has none, so its board counts with a timer that runs at the core's clock.
 */
#define EDBENCH_HAS_DWT (__ARM_ARCH_ISA_THUMB >= 2)

static inline void edbench_dwt_start(void) {
#if EDBENCH_HAS_DWT
    EDBENCH_REGISTER(0xe000edfc) |= 1U << 24; /* DEMCR.TRCENA */
    EDBENCH_REGISTER(0xe0001000) |= 1U;       /* DWT_CTRL.CYCCNTENA */
#endif
}

static inline uint32_t edbench_dwt_cycles(void) {
    return EDBENCH_REGISTER(0xe0001004);
}

#endif
