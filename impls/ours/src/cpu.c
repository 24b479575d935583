#include "util/cpu.h"

#if EDB_DISPATCH

#include <cpuid.h>
#include <stdatomic.h>

/* Bits of XCR0: the registers that the system keeps across a switch of threads. */
enum { CPU_SAVES_YMM = 0x06, CPU_SAVES_ZMM = 0xe6 };

static bool cpu_all_of(unsigned present, unsigned wanted) {
    return (present & wanted) == wanted;
}

static unsigned cpu_probe(void) {
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    unsigned saved = 0;
    if (__get_cpuid(1, &eax, &ebx, &ecx, &edx) &&
        cpu_all_of(ecx, bit_OSXSAVE | bit_AVX | bit_FMA)) {
        __asm__ volatile("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
    }
    if (!__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx)) {
        return EDB_CPU_PROBED;
    }
    const bool avx2 =
        cpu_all_of(saved, CPU_SAVES_YMM) && cpu_all_of(ebx, bit_AVX2 | bit_BMI | bit_BMI2);
    const bool ifma = avx2 && cpu_all_of(saved, CPU_SAVES_ZMM) &&
                      cpu_all_of(ebx, bit_AVX512F | bit_AVX512IFMA | (unsigned)bit_AVX512VL);
    return EDB_CPU_PROBED | ((ebx & bit_BMI2) ? EDB_CPU_BMI2 : 0U) |
           ((ebx & bit_ADX) ? EDB_CPU_ADX : 0U) | (avx2 ? EDB_CPU_AVX2 : 0U) |
           (ifma ? EDB_CPU_IFMA : 0U);
}

bool edb_cpu_has(unsigned features) {
    /* CPUID costs thousands of cycles in a VM. Threads that race here store the same value. */
    static atomic_uint cached;
    unsigned present = atomic_load_explicit(&cached, memory_order_relaxed);
    if (present == 0) {
        present = cpu_probe();
        atomic_store_explicit(&cached, present, memory_order_relaxed);
    }
    return cpu_all_of(present, features);
}

#endif

#if EDB_PROBES_NEON

#include <sys/auxv.h>

bool edb_cpu_use_neon(void) {
    enum { HAS_NEON = 1 << 12 }; /* Linux's HWCAP_NEON, which not every C library names */
    return (getauxval(AT_HWCAP) & HAS_NEON) != 0;
}

#endif
