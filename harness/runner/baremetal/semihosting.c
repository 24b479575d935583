/* The port of an image that QEMU runs: it uses the emulator's own standard streams. The calls are
 * those of Arm's "Semihosting for AArch32 and AArch64", which RISC-V has adopted. */
#include "../linux/marker.h"
#include "image.h"
#include "memory.h"

/* The addresses come from the target's table. */
EDBENCH_MEMORY(EDBENCH_FLASH, 4 << 20, EDBENCH_RAM, 16 << 20, 256 << 10);

enum { SYS_OPEN = 1, SYS_WRITE = 5, SYS_READ = 6, SYS_EXIT_EXTENDED = 0x20 };
enum { APPLICATION_EXIT = 0x20026 };

static uintptr_t input, output, errors;

static uintptr_t host_call(uintptr_t operation, uintptr_t a, uintptr_t b, uintptr_t c) {
    const uintptr_t block[] = {a, b, c};
    uintptr_t result;
#ifdef __riscv /* three whole words, in one page */
    __asm__ volatile("mv a0, %1; mv a1, %2; .balign 16; .option push; .option norvc;"
                     "slli x0, x0, 0x1f; ebreak; srai x0, x0, 7; .option pop; mv %0, a0"
                     : "=r"(result)
                     : "r"(operation), "r"(block)
                     : "a0", "a1", "memory");
#else
    __asm__ volatile("mov r0, %1; mov r1, %2; bkpt 0xab; mov %0, r0"
                     : "=r"(result)
                     : "r"(operation), "r"(block)
                     : "r0", "r1", "memory");
#endif
    return result;
}

/* Each call returns how many bytes it left. */
static bool transfer(uintptr_t operation, uintptr_t stream, const void *data, size_t length) {
    const uintptr_t end = (uintptr_t)data + length;
    while (length > 0) {
        const size_t left = host_call(operation, stream, end - length, length);
        if (left >= length) {
            return false;
        }
        length = left;
    }
    return true;
}

bool edbench_platform_read(uint8_t *data, size_t length) {
    return transfer(SYS_READ, input, data, length);
}

bool edbench_platform_write(const uint8_t *data, size_t length) {
    return transfer(SYS_WRITE, output, data, length);
}

/* The mode picks the stream: read, write or append. */
void edbench_port_open(void) {
    const uintptr_t terminal = (uintptr_t) ":tt";
    input = host_call(SYS_OPEN, terminal, 0, 3);
    output = host_call(SYS_OPEN, terminal, 4, 3);
    errors = host_call(SYS_OPEN, terminal, 8, 3);
}

const timer *edbench_port_timer(void) {
    return edbench_marker_timer();
}

void edbench_port_describe(writer *out) {
    (void)out;
}

void edbench_port_print(const char *text, size_t length) {
    transfer(SYS_WRITE, errors, text, length);
}

void edbench_port_stop(const char *cause) {
    if (cause != NULL) {
        edbench_port_print("\n", 1);
        edbench_port_print(cause, strlen(cause));
    }
    for (;;) {
        host_call(SYS_EXIT_EXTENDED, APPLICATION_EXIT, cause == NULL ? 0 : 2, 0);
    }
}
