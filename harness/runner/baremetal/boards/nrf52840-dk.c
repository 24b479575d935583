/* Nordic's nRF52840 DK: a Cortex-M4 at 64 MHz, whose flash has wait states behind a cache. The UART
 * is the debugger's serial port. The registers are those of the nRF52840 Product Specification.
 * NOT TRIED ON HARDWARE. */
#include "board.h"

EDBENCH_MEMORY(0, 1 << 20, 0x20000000, 256 << 10, 64 << 10);

#define START_CRYSTAL EDBENCH_REGISTER(0x40000000)
#define CRYSTAL_STARTED EDBENCH_REGISTER(0x40000100)
#define CACHE_CONTROL EDBENCH_REGISTER(0x4001e540)
#define PINS_SET EDBENCH_REGISTER(0x50000508)
#define PIN_CONTROL(pin) EDBENCH_REGISTER(0x50000700 + 4 * (pin))
#define UART(offset) EDBENCH_REGISTER(0x40002000 + (offset))

enum { CLOCK_HZ = 64000000, RTS_PIN = 5, SEND_PIN = 6, RECEIVE_PIN = 8 };
enum { START_RECEIVING = 0x000, START_SENDING = 0x008, RECEIVED = 0x108, SENT = 0x11c };
enum { ENABLE = 0x500, SEND_ON = 0x50c, RECEIVE_ON = 0x514, IN = 0x518, OUT = 0x51c, RATE = 0x524 };

uint32_t edbench_board_start(void) {
    START_CRYSTAL = 1; /* the internal oscillator is too inexact for a UART */
    while (!CRYSTAL_STARTED) {
    }
    CACHE_CONTROL = 1;
    PINS_SET = 1U << SEND_PIN;
    PIN_CONTROL(SEND_PIN) = 3;         /* an output */
    PIN_CONTROL(RTS_PIN) = 3;          /* low, so that the debugger always sends */
    PIN_CONTROL(RECEIVE_PIN) = 3 << 2; /* an input, pulled up */
    UART(SEND_ON) = SEND_PIN;
    UART(RECEIVE_ON) = RECEIVE_PIN;
    /* A fraction of 16 MHz, of which the top twenty bits count. */
    UART(RATE) = (uint32_t)(((uint64_t)EDBENCH_BAUD << 32) / 16000000 + 0x800) & 0xfffff000;
    UART(ENABLE) = 4;
    UART(START_RECEIVING) = 1;
    UART(START_SENDING) = 1;
    edbench_dwt_start();
    return CLOCK_HZ;
}

/* The event is cleared first, since reading a byte raises it for the next. */
int edbench_board_receive(void) {
    if (!UART(RECEIVED)) {
        return -1;
    }
    UART(RECEIVED) = 0;
    return (int)(UART(IN) & 0xff);
}

void edbench_board_send(uint8_t byte) {
    UART(SENT) = 0;
    UART(OUT) = byte;
    while (!UART(SENT)) {
    }
}

uint32_t edbench_board_cycles(void) {
    return edbench_dwt_cycles();
}
