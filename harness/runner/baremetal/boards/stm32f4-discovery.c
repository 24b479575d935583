/* ST's STM32F4 Discovery: an STM32F407 on its 16 MHz internal clock, at which the flash has no wait
 * states. Connect a 3.3 V serial adapter to PA2 (the board sends) and PA3. The registers are those
 * of ST's RM0090. NOT TRIED ON HARDWARE. */
#include "board.h"

EDBENCH_MEMORY(0x08000000, 1 << 20, 0x20000000, 128 << 10, 32 << 10);

#define PORT_CLOCKS EDBENCH_REGISTER(0x40023830)       /* RCC_AHB1ENR */
#define PERIPHERAL_CLOCKS EDBENCH_REGISTER(0x40023840) /* RCC_APB1ENR */
#define PIN_MODES EDBENCH_REGISTER(0x40020000)         /* of port A */
#define PIN_PULLS EDBENCH_REGISTER(0x4002000c)
#define PIN_FUNCTIONS EDBENCH_REGISTER(0x40020020)
#define UART_STATUS EDBENCH_REGISTER(0x40004400) /* USART2 */
#define UART_DATA EDBENCH_REGISTER(0x40004404)
#define UART_DIVIDER EDBENCH_REGISTER(0x40004408)
#define UART_CONTROL EDBENCH_REGISTER(0x4000440c)

enum { CLOCK_HZ = 16000000, OVERRUN = 1 << 3, RECEIVED = 1 << 5, CAN_SEND = 1 << 7 };

uint32_t edbench_board_start(void) {
    PORT_CLOCKS |= 1U << 0;
    PERIPHERAL_CLOCKS |= 1U << 17;
    (void)PERIPHERAL_CLOCKS; /* a clock takes two cycles to arrive */
    PIN_FUNCTIONS = (PIN_FUNCTIONS & ~0xff00U) | 0x7700;
    PIN_PULLS = (PIN_PULLS & ~0xc0U) | 0x40; /* an open line idles high */
    PIN_MODES = (PIN_MODES & ~0xf0U) | 0xa0;
    UART_DIVIDER = (CLOCK_HZ + EDBENCH_BAUD / 2) / EDBENCH_BAUD;
    UART_CONTROL = 1U << 13 | 1U << 3 | 1U << 2; /* on, sending and receiving */
    edbench_dwt_start();
    return CLOCK_HZ;
}

/* Reading the status and then the data also clears an overrun. */
int edbench_board_receive(void) {
    return UART_STATUS & (RECEIVED | OVERRUN) ? (int)(UART_DATA & 0xff) : -1;
}

void edbench_board_send(uint8_t byte) {
    while (!(UART_STATUS & CAN_SEND)) {
    }
    UART_DATA = byte;
}

uint32_t edbench_board_cycles(void) {
    return edbench_dwt_cycles();
}
