/* Ends the emulator at the first misaligned access, as a core that traps on one would end the
 * runner. */
#include "alignment.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void on_access(unsigned cpu, uint32_t access, uint64_t address, void *counter) {
    (void)cpu;
    if (address & ((1U << qemu_plugin_mem_size_shift(access)) - 1)) {
        (void)fprintf(stderr, "\nfault: unaligned access to 0x%08" PRIx32 " at pc 0x%08" PRIx32,
                      (uint32_t)address, (uint32_t)(uintptr_t)counter);
        _Exit(2);
    }
}

void watch_alignment(QEMU_PARAMETERS(qemu_block *translated)) {
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(translated); i++) {
        qemu_instruction *one = qemu_plugin_tb_get_insn(translated, i);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): only the number is used */
        void *counter = (void *)(uintptr_t)qemu_plugin_insn_vaddr(one);
        qemu_plugin_register_vcpu_mem_cb(one, on_access, QEMU_NO_REGISTERS, QEMU_LOADS_AND_STORES,
                                         counter);
    }
}
