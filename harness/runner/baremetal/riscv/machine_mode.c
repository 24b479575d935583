/* How a RISC-V core starts, guards its memory and reports a trap. The registers are those of the
 * privileged specification, chapter 3. */
#include "../image.h"

/* By their encoding, as assemblers disagree on whether RV32IMC has these instructions. */
#define WRITE_CSR(number, value) \
    __asm__ volatile(".insn i 0x73, 1, x0, %0, " #number : : "r"(value))
#define READ_CSR(number, value) __asm__ volatile(".insn i 0x73, 2, %0, x0, " #number : "=r"(value))

/* The stack may be what failed, so a report runs on the memory of the request that is lost. */
__asm__(".pushsection .vectors, \"ax\"\n"
        ".global edbench_on_reset\n"
        "edbench_on_reset: la sp, edbench_stack_top\n"
        "la tp, edbench_thread\n"
        "la t0, 1f\n"
        ".insn i 0x73, 1, x0, t0, 0x305\n" /* mtvec */
        "tail edbench_run\n"
        ".popsection\n"
        ".pushsection .text.edbench_on_trap, \"ax\"\n"
        ".balign 4\n"
        "1: mv a0, sp\n"
        "la sp, edbench_fence\n"
        "tail edbench_report_fault\n"
        ".popsection");

/* Entry i covers the addresses from that of entry i - 1 to its own. Only a locked one binds the
 * machine mode. */
void edbench_protect_memory(void) {
    enum { FORBIDDEN = 0x88, CODE = FORBIDDEN | 5, DATA = FORBIDDEN | 3 };
    WRITE_CSR(0x3b0, (uintptr_t)edbench_flash >> 2);
    WRITE_CSR(0x3b1, (uintptr_t)edbench_flash_end >> 2);
    WRITE_CSR(0x3b2, (uintptr_t)edbench_ram >> 2);
    WRITE_CSR(0x3b3, (uintptr_t)edbench_fence >> 2);
    WRITE_CSR(0x3b4, UINT32_MAX >> 2);
    WRITE_CSR(0x3a0, (uint32_t)DATA << 24 | FORBIDDEN << 16 | CODE << 8 | FORBIDDEN);
    WRITE_CSR(0x3a1, FORBIDDEN);
}

__attribute__((used)) _Noreturn void edbench_report_fault(uintptr_t stack) {
    static const char *const causes[] = {
        [0 ... 1] = "jump to memory that holds no code",
        [2 ... 3] = "undefined instruction",
        "unaligned access",
        "bad memory access",
        "unaligned access",
        "bad memory access",
    };
    uint32_t counter;
    uint32_t cause;
    uint32_t address;
    READ_CSR(0x341, counter);
    READ_CSR(0x342, cause);
    READ_CSR(0x343, address);
    edbench_check_stack(stack);
    if (cause >= sizeof causes / sizeof *causes) {
        edbench_stop_on_fault("unexpected exception", NULL, counter);
    }
    edbench_stop_on_fault(causes[cause], cause >= 4 ? &address : NULL, counter);
}
