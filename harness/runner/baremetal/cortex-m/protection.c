/* Makes an implementation's stray accesses fault. The registers are those of the Architecture
 * Reference Manuals: ARMv7-M's B3.5, of which ARMv6-M has a part, and Armv8-M's B10. */
#include "../image.h"

#define MPU_TYPE EDBENCH_REGISTER(0xe000ed90)
#define MPU_CONTROL EDBENCH_REGISTER(0xe000ed94)
#define MPU_REGION EDBENCH_REGISTER(0xe000ed98)
#define MPU_BASE EDBENCH_REGISTER(0xe000ed9c)

static const uintptr_t peripherals = 0x40000000;

#if __ARM_ARCH >= 8

#define MPU_LIMIT EDBENCH_REGISTER(0xe000eda0)
#define MPU_KINDS EDBENCH_REGISTER(0xe000edc0)

enum { WRITABLE = 1 /* and not executable */, READ_ONLY = 4 };
enum { NORMAL_MEMORY, DEVICE };

static void set_region(uint32_t number, uintptr_t start, uintptr_t end, uint32_t access,
                       uint32_t kind) {
    MPU_REGION = number;
    MPU_BASE = start | access;
    MPU_LIMIT = ((end - 1) & ~31U) | kind << 1 | 1;
}

/* Regions may not overlap, so they list what is allowed, and there is no default map. */
static void set_regions(void) {
    MPU_KINDS = 0xaa; /* the first is cached for reads, and the second a device */
    set_region(0, (uintptr_t)edbench_code, (uintptr_t)edbench_flash_end, READ_ONLY, NORMAL_MEMORY);
    set_region(1, (uintptr_t)edbench_ram, (uintptr_t)edbench_fence, WRITABLE, NORMAL_MEMORY);
    set_region(2, peripherals, peripherals + 0x20000000, WRITABLE, DEVICE);
    MPU_CONTROL = 1;
}

#else

#define MPU_ATTRIBUTES EDBENCH_REGISTER(0xe000eda0)

enum {
    NORMAL_MEMORY = 1 << 17,
    NO_EXECUTION = 1 << 28,
    FORBIDDEN = NO_EXECUTION,
    READ_ONLY = 6 << 24 | NORMAL_MEMORY,
    WRITABLE = 3 << 24 | NORMAL_MEMORY | NO_EXECUTION,
};

/* A region is an aligned power of two, so this takes the least that covers the range. Where
 * regions overlap, the one with the higher number decides. */
static void set_region(uint32_t number, uintptr_t start, uintptr_t end, uint32_t access) {
    const uint32_t bits = 32 - (uint32_t)__builtin_clz(start ^ (end - 1));
    MPU_REGION = number;
    MPU_BASE = start >> bits << bits;
    MPU_ATTRIBUTES = access | (bits - 1) << 1 | 1;
}

static void set_regions(void) {
    const uintptr_t fence = (uintptr_t)edbench_fence;
    set_region(0, 0, peripherals, FORBIDDEN);
    set_region(1, (uintptr_t)edbench_ram, (uintptr_t)edbench_ram_end, WRITABLE);
    set_region(2, (uintptr_t)edbench_flash, (uintptr_t)edbench_flash_end, READ_ONLY);
    set_region(3, (uintptr_t)edbench_flash, (uintptr_t)edbench_code, FORBIDDEN);
    set_region(4, fence, fence + 1024, FORBIDDEN);
    /* On RAM that does not start on such a boundary, region 1 reaches below the stack. */
    set_region(5, (uintptr_t)edbench_ram - 1024, (uintptr_t)edbench_ram, FORBIDDEN);
    MPU_CONTROL = 5; /* on, with the default map for the peripherals */
}

#endif

void edbench_protect_memory(void) {
    if ((MPU_TYPE >> 8 & 0xff) != 0) {
        set_regions();
        __asm__ volatile("dsb; isb" : : : "memory");
    }
}
