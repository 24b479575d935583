/* Erasing what a call with a secret leaves outside its variables: on the stack, and in registers.
 *
 * A public call does its secret work in functions that are defined with EDB_NEVER_INLINED, and then
 * calls one more that passes a large array to wipe_traces. All those frames start at the same
 * address, so the array lies over the others. */
#ifndef EDB_WIPE_H
#define EDB_WIPE_H

#include "config.h"
#include "util/bytes.h"
#include "util/cpu.h"

/* Starts the definition of a static function. Standard C has no way to forbid inlining, but no
 * compiler may assume what a volatile pointer holds. */
#ifdef __GNUC__
#define EDB_NEVER_INLINED(type, name, parameters) EDB_OUT_OF_LINE type name parameters
#else
#define EDB_NEVER_INLINED(type, name, parameters)               \
    static type name##_body parameters;                         \
    static type(*const volatile name) parameters = name##_body; \
    static type name##_body parameters
#endif

/* clang-format off */

#define WIPE_EACH(numbers, text) ".irp n, " numbers "\n\t" text "\n\t.endr\n\t"
#define WIPE_0_TO_7 "0, 1, 2, 3, 4, 5, 6, 7"
#define WIPE_8_TO_15 "8, 9, 10, 11, 12, 13, 14, 15"
#define WIPE_16_TO_31 "16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31"
#define WIPE_NAMES_0_TO_7(r) r "0", r "1", r "2", r "3", r "4", r "5", r "6", r "7"
#define WIPE_NAMES_8_TO_15(r) r "8", r "9", r "10", r "11", r "12", r "13", r "14", r "15"
#define WIPE_NAMES_16_TO_31(r)                                      \
    r "16", r "17", r "18", r "19", r "20", r "21", r "22", r "23", \
    r "24", r "25", r "26", r "27", r "28", r "29", r "30", r "31"
#define WIPE_ASM(text, ...) __asm__ volatile(text : : : __VA_ARGS__, "cc", "memory")

#ifdef __AVX__ /* this form zeroes the upper halves too */
#define WIPE_XMM "vpxor %%xmm\\n, %%xmm\\n, %%xmm\\n"
#else
#define WIPE_XMM "xorps %%xmm\\n, %%xmm\\n"
#endif

/* For code that may use AVX-512 VL on x86_64. vzeroall leaves these sixteen alone. */
#define WIPE_AVX512_REGISTERS()                                                \
    WIPE_ASM(WIPE_EACH(WIPE_16_TO_31, "vpxord %%xmm\\n, %%xmm\\n, %%xmm\\n"), \
             WIPE_NAMES_16_TO_31("xmm"))

/* For code that may use NEON on 32-bit Arm. */
#define WIPE_UPPER_NEON_REGISTERS() \
    WIPE_ASM(WIPE_EACH(WIPE_8_TO_15, "vmov.i32 q\\n, #0"), WIPE_NAMES_16_TO_31("d"))

/* For when a build may reserve a register, as x18 or $gp, and no macro says so. Asked for twenty,
 * the compiler itself offers all that it need not restore. */
#define WIPE_FOUR_OUTPUTS "=r"(unused), "=r"(unused), "=r"(unused), "=r"(unused)
#define WIPE_TWENTY_REGISTERS(text)                                                           \
    do {                                                                                      \
        uintptr_t unused;                                                                     \
        __asm__ volatile(WIPE_EACH("%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, "  \
                                   "%13, %14, %15, %16, %17, %18, %19", text)                 \
                         : WIPE_FOUR_OUTPUTS, WIPE_FOUR_OUTPUTS, WIPE_FOUR_OUTPUTS,           \
                           WIPE_FOUR_OUTPUTS, WIPE_FOUR_OUTPUTS : : "memory");                \
    } while (0)

/* Zeroes the registers that a function need not restore, of the kinds that the compiler may use. */
EDB_ALWAYS_INLINE void wipe_registers(void) {
#if !defined(__GNUC__) && !defined(__clang__)
    /* C cannot name a register. */
#elif (defined(__x86_64__) && !defined(__arm64ec__)) || defined(__i386__)
    WIPE_ASM(WIPE_EACH("eax, ecx, edx", "xorl %%\\n, %%\\n"), "eax", "ecx", "edx");
#ifdef __SSE__
    WIPE_ASM(WIPE_EACH(WIPE_0_TO_7, WIPE_XMM), WIPE_NAMES_0_TO_7("xmm"));
#endif
#ifdef __x86_64__
    WIPE_ASM(WIPE_EACH("esi, edi, r8d, r9d, r10d, r11d", "xorl %%\\n, %%\\n"),
             "rsi", "rdi", "r8", "r9", "r10", "r11");
#ifdef __SSE__
    WIPE_ASM(WIPE_EACH(WIPE_8_TO_15, WIPE_XMM), WIPE_NAMES_8_TO_15("xmm"));
#endif
#ifdef __AVX512VL__
    WIPE_AVX512_REGISTERS();
#endif
#ifdef __APX_F__
    WIPE_ASM(WIPE_EACH(WIPE_16_TO_31, "xorq %%r\\n, %%r\\n"), WIPE_NAMES_16_TO_31("r"));
#endif
#endif
#ifdef __AVX512F__
    WIPE_ASM(WIPE_EACH(WIPE_0_TO_7, "kxorw %%k\\n, %%k\\n, %%k\\n"), WIPE_NAMES_0_TO_7("k"));
#endif
#elif defined(__aarch64__)
    WIPE_TWENTY_REGISTERS("mov \\n, #0");
#ifdef __ARM_NEON
    WIPE_ASM(WIPE_EACH(WIPE_0_TO_7 ", " WIPE_16_TO_31, "movi v\\n\\().2d, #0"),
             WIPE_NAMES_0_TO_7("v"), WIPE_NAMES_16_TO_31("v"));
#endif
#elif defined(__arm__)
    WIPE_ASM("movs r0, #0; movs r1, #0; movs r2, #0; movs r3, #0; mov r12, r0",
             "r0", "r1", "r2", "r3", "r12");
#if (defined(__ARM_FP) || defined(__ARM_FEATURE_MVE)) && (defined(__thumb2__) || !defined(__thumb__))
    WIPE_ASM("movs r0, #0;" WIPE_EACH(WIPE_0_TO_7, "vmov d\\n, r0, r0"),
             "r0", WIPE_NAMES_0_TO_7("d"));
#endif
#ifdef __ARM_NEON
    WIPE_UPPER_NEON_REGISTERS();
#endif
#elif defined(__riscv)
    WIPE_ASM(WIPE_EACH("t0, t1, t2, a0, a1, a2, a3, a4, a5", "li \\n, 0"),
             "t0", "t1", "t2", "a0", "a1", "a2", "a3", "a4", "a5");
#ifndef __riscv_32e
    WIPE_ASM(WIPE_EACH("a6, a7, t3, t4, t5, t6", "li \\n, 0"), "a6", "a7", "t3", "t4", "t5", "t6");
#endif
#elif defined(__mips__) && !defined(__mips16)
    WIPE_TWENTY_REGISTERS("move \\n, $0");
    WIPE_ASM(".set push; .set noat; move $1, $0; .set pop", "$1");
#if __mips_isa_rev < 6
    WIPE_ASM("mthi $0; mtlo $0", "hi", "lo");
#endif
#endif
}

/* clang-format on */

/* Whether memcpy and memset come from a library that is chosen, or tuned, at run time. */
#if defined(__unix__) || defined(__APPLE__) || defined(_WIN32)
#define EDB_SYSTEM_MEMCPY 1
#else
#define EDB_SYSTEM_MEMCPY 0
#endif

/* Zeroes `length` bytes and copies them to the next `length`, by real calls of the C library. */
EDB_ALWAYS_INLINE void call_memory_functions(uint8_t *bytes, size_t length) {
    uint8_t *volatile hidden_bytes = bytes;
    volatile size_t hidden_length = length;
    memset(hidden_bytes, 0, hidden_length);
    memcpy(hidden_bytes + length, hidden_bytes, hidden_length);
    hidden_length = *(volatile uint8_t *)(hidden_bytes + hidden_length); /* or gcc drops both */
}

/* Call this before a new secret is first read. A dynamic linker may look up memcpy and memset on
 * their first use, and it then saves the registers deeper in the stack than any wipe reaches. */
static inline void bind_memory_functions(void) {
#if EDB_SYSTEM_MEMCPY
    uint8_t bytes[2];
    call_memory_functions(bytes, 1);
#endif
    (void)edb_cpu_use_neon(); /* which may call the C library too */
}

/* memcpy may hold a secret in registers that this build knows nothing of, as glibc's does in those
 * of AVX-512. A copy of more than eight of the widest vectors takes the loop that uses them all. */
enum { WIPE_COPY_BYTES = 576 };

#if defined(__riscv) && defined(__GNUC__)
typedef uintptr_t __attribute__((may_alias)) wipe_word;
#define WIPE_ALIGNED _Alignas(wipe_word)
#else
#define WIPE_ALIGNED
#endif

/* `frames` is declared with WIPE_ALIGNED. */
EDB_ALWAYS_INLINE void wipe_traces(uint8_t *frames, size_t length) {
    wipe_registers();
#if defined(__riscv) && defined(__GNUC__) && EDB_KERNELS /* picolibc's memset goes by bytes */
    enum { STRIDE = EDB_RISCV64 ? 16 : 1 };
    const size_t rest = length % sizeof(wipe_word[STRIDE]);
    for (size_t at = 0; at < (length - rest) / sizeof(wipe_word); at += STRIDE) {
        EDB_KERNEL_UNROLL
        for (size_t i = 0; i < STRIDE; i++) {
            ((volatile wipe_word *)(void *)frames)[at + i] = 0;
        }
    }
    wipe(frames + length - rest, rest);
#else
    wipe(frames, length);
#endif
#if EDB_SYSTEM_MEMCPY && !(EDB_AARCH64 && defined(__ARM_NEON)) /* there all were named */
    call_memory_functions(frames, length / 2 < WIPE_COPY_BYTES ? length / 2 : WIPE_COPY_BYTES);
#endif
}

#endif
