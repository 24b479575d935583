/* The port of an image that a board runs. The client and the board send packets in turn, so the
 * UART needs no interrupt and no buffer. */
#include "board.h"
#include "image.h"
#include "packets.h"

#define CORE_ID EDBENCH_REGISTER(0xe000ed00)
#define RESET_CONTROL EDBENCH_REGISTER(0xe000ed0c)
#define DEBUG_CONTROL EDBENCH_REGISTER(0xe000edfc) /* DEMCR */
#define TICK_CONTROL EDBENCH_REGISTER(0xe000e010)
#define TICK_RELOAD EDBENCH_REGISTER(0xe000e014)
#define TICK_VALUE EDBENCH_REGISTER(0xe000e018)

enum { VECTOR_CATCHES = 0x7f1 }; /* DEMCR's VC_ bits */

/* A call that could wrap the 32-bit cycle counter counts as hung, so none is ever mistimed. */
enum { TICK_CYCLES = 1 << 24, MOST_TICKS = 254 };

static packet heard, answer;
static size_t taken; /* of the payload that was heard */
static uint32_t clock_hz, ticks_left;
static uint32_t tick_allowance;

static _Noreturn void reset(void) {
    __asm__ volatile("dsb" : : : "memory");
    RESET_CONTROL = 0x05fa0004; /* its key, and SYSRESETREQ */
    for (;;) {
    }
}

/* SysTick runs only while the client waits, and ends a call that hangs. */
static void start_watchdog(void) {
    ticks_left = tick_allowance;
    TICK_RELOAD = TICK_CYCLES - 1;
    TICK_VALUE = 0;
    __asm__ volatile("" : : : "memory");
    TICK_CONTROL = 7; /* on, with its exception, at the core's clock */
}

/* Answers the last packet, again if the client repeats it, until the next one comes. */
static void take_turn(uint8_t kind) {
    TICK_CONTROL = 0;
    answer.kind = kind;
    answer.number = heard.number;
    do {
        if (heard.number == answer.number) {
            edbench_packet_send(&answer);
        } else if (heard.kind == PACKET_HELLO) {
            reset(); /* a new client gets a new runner */
        }
        edbench_packet_receive(&heard);
    } while (heard.kind != PACKET_INPUT || heard.number != answer.number + 1);
    answer.length = 0;
    taken = 0;
    start_watchdog();
}

bool edbench_platform_read(uint8_t *data, size_t length) {
    for (size_t i = 0; i < length; i++) {
        while (taken == heard.length) {
            take_turn(PACKET_WAITING);
        }
        data[i] = heard.payload[taken++];
    }
    return true;
}

bool edbench_platform_write(const uint8_t *data, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (answer.length == PAYLOAD_BYTES) {
            take_turn(PACKET_OUTPUT);
        }
        answer.payload[answer.length++] = data[i];
    }
    return true;
}

void edbench_port_open(void) {
    clock_hz = edbench_board_start();
    for (edbench_packet_receive(&heard); heard.kind != PACKET_HELLO;
         edbench_packet_receive(&heard)) {
        if (heard.kind == PACKET_INPUT) {
            edbench_packet_send(&(packet){.kind = PACKET_NO_SESSION, .number = heard.number});
        }
    }
    /* A debugger may have left since the reset. pyOCD then clears DEMCR, which stops the counter,
     * and older versions of st-flash leave it set to halt the core on a fault. */
#if EDBENCH_HAS_DWT /* on the other cores only a debugger reaches this register */
    DEBUG_CONTROL &= ~(uint32_t)VECTOR_CATCHES;
#endif
    edbench_dwt_start();
    const uint64_t milliseconds = load_u32(heard.payload);
    const uint64_t ticks = milliseconds * (clock_hz / 1000) / TICK_CYCLES + 1;
    tick_allowance = ticks < MOST_TICKS ? (uint32_t)ticks : MOST_TICKS;
    taken = heard.length;
    start_watchdog();
}

static _Noreturn void stop(uint8_t kind, const char *cause) {
    for (;;) {
        answer.length = strlen(cause);
        memcpy(answer.payload, cause, answer.length);
        take_turn(kind);
    }
}

void edbench_on_tick(void) {
    if (--ticks_left == 0) {
        stop(PACKET_HUNG, "");
    }
}

void edbench_port_stop(const char *cause) {
    stop(PACKET_STOPPED, cause != NULL ? cause : "the runner ended");
}

void edbench_port_print(const char *text, size_t length) {
    (void)text;
    (void)length;
}

static uint64_t read_cycles(void) {
    static uint64_t total;
    TICK_VALUE = 0; /* so that no tick falls in a call of under TICK_CYCLES */
    total += (uint32_t)(edbench_board_cycles() - (uint32_t)total);
    return total;
}

const timer *edbench_port_timer(void) {
    static const timer cycles = {EDBENCH_HAS_DWT ? "DWT" : "board timer", "cycles", read_cycles};
    return &cycles;
}

void edbench_port_describe(writer *out) {
    const uint64_t start = read_cycles();
    for (volatile unsigned i = 0; i < 1000; i++) {
    }
    edbench_put_property(out, "cycle_counter_problem", read_cycles() == start ? "stuck" : "");
    edbench_put_number(out, "clock_hz", clock_hz);
    edbench_put_number(out, "core_part", CORE_ID >> 4 & 0xfff);
}
