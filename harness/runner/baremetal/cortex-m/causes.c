/* Says what each fault was. The registers are those of the ARMv7-M Architecture Reference Manual,
 * B3.2. */
#include "../image.h"

#if __ARM_ARCH_ISA_THUMB >= 2

#define FAULT_STATUS EDBENCH_REGISTER(0xe000ed28)
#define PROTECTION_FAULT_ADDRESS EDBENCH_REGISTER(0xe000ed34)
#define BUS_FAULT_ADDRESS EDBENCH_REGISTER(0xe000ed38)

static const char *fault_name(uint32_t flags) {
    static const struct {
        uint32_t flags;
        const char *name;
    } kinds[] = {
        {0x00000101, "jump to memory that holds no code"},
        {0x00000602, "bad memory access"},
        {0x000b0000, "undefined instruction"},
        {0x01000000, "unaligned access"},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (flags & kinds[i].flags) {
            return kinds[i].name;
        }
    }
    return "unexpected exception";
}

static _Noreturn void report(const uint16_t *counter) {
    const uint32_t flags = FAULT_STATUS;
    const uint32_t address = flags & 0x80 ? PROTECTION_FAULT_ADDRESS : BUS_FAULT_ADDRESS;
    const bool has_address = flags & 0x8080;
    edbench_stop_on_fault(fault_name(flags), has_address ? &address : NULL, (uintptr_t)counter);
}

#else

/* These cores record no cause, so the instruction has to tell. */
static _Noreturn void report(const uint16_t *counter) {
    const uintptr_t address = (uintptr_t)counter;
    if (address < (uintptr_t)edbench_code || address >= (uintptr_t)edbench_flash_end) {
        edbench_stop_on_fault("jump to memory that holds no code", NULL, address);
    }
    const bool transfers = (*counter >= 0x4800 && *counter < 0xa000) || *counter >> 12 == 0xc ||
                           (*counter & 0xf600) == 0xb400;
    edbench_stop_on_fault(transfers ? "bad memory access, or unaligned access"
                                    : "undefined instruction",
                          NULL, address);
}

#endif

/* `frame` is where the core tried to save r0 to r3, r12, lr, pc and the status register. */
__attribute__((used)) _Noreturn void edbench_report_fault(const uint16_t *const *frame) {
    edbench_check_stack((uintptr_t)frame);
    report(frame[6]);
}

/* The stack may be what failed, so the report runs on the memory of the request that is lost. */
__attribute__((naked)) void edbench_on_fault(void) {
    __asm__("mov r0, sp\n"
            "ldr r1, =edbench_fence\n"
            "mov sp, r1\n"
            "bl edbench_report_fault\n"
            ".ltorg");
}
