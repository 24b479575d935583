/* Makes each call of the library on a painted stack, and prints a line for it: its name, the bytes
 * of stack that it took, and then any of these faults:
 *
 *   fails      it did not return EDB_OK
 *   stack      what it left on the stack depends on its secret
 *   registers  what it left in the registers does
 *
 * The last line is "clean" if there was none. It runs on Linux, or with semihosting on a
 * bare Cortex-M or RV32, for which stack_probe.ld links it. Compile it with the library's own flags
 * and macros. */
#define _DEFAULT_SOURCE /* NOLINT: the C library's own switch for sigaltstack */
#include <stdbool.h>

#include "../src/config.h"
#include "edb25519_blinding.h"

enum { STACK_WORDS = 20480, REGISTER_WORDS = 8192, BATCH_ITEMS = 64 };
/* A single bit that depends on the secret goes unseen once in 2^(SECRETS - 1). */
enum { SECRETS = 8 };
enum { ON_STACK = 1, IN_REGISTERS = 2 };
#define PAINT 0xaaaaaaaa

/* At fixed addresses, so that only the secret can make two runs differ. */
static const uint8_t message[200] = {9};
static const edb_domain in_context = {EDB_FORM_CTX, message, 100};
static const edb_domain prehashed = {EDB_FORM_PH, message, 100};
static uint8_t seed[32], pk[32], sk[64], out[64], signature[64], valid[BATCH_ITEMS];
static uint8_t prepared[EDB_PREPARED_LARGE_BYTES], scratch[300000];
static edb_item items[BATCH_ITEMS];
static edb_signing_key key;
/* A full group, and then one that ends with a lone item. */
enum { BULK_ITEMS = EDB_BULK_GROUP + (EDB_WITH_AVX2 ? 5 : 1) };
static uint8_t bulk_seeds[BULK_ITEMS * 32], bulk_pks[BULK_ITEMS * 32], bulk_out[BULK_ITEMS * 64];
static edb_signing_key bulk_keys[BULK_ITEMS];
static edb_signing_item signing_items[BULK_ITEMS];
static edb_secret_key_item secret_key_items[BULK_ITEMS];
static edb_ph_signer signer;
static edb_verifier verifier;
#if EDB_BLINDING
static edb_blinding blinding;
#endif

/* clang-format off */
#define SECRET_CALLS(X)                                                                      \
    X(seed_keypair, edb_seed_keypair(pk, sk, seed))                                          \
    X(sign, edb_sign(out, message, sizeof message, sk))                                      \
    X(signing_key_init, edb_signing_key_init(&key, seed))                                    \
    X(signing_key_sign, edb_signing_key_sign(out, message, sizeof message, &key))            \
    X(sign_ctx, edb_signing_key_sign_with(out, message, sizeof message, &key, &in_context))  \
    X(sign_ph, edb_signing_key_sign_with(out, message, sizeof message, &key, &prehashed))    \
    X(sign_digest, edb_signing_key_sign_digest(out, message, &key, message, 100))            \
    X(ph_signer_final, edb_ph_signer_final(out, &signer, &key, message, 100))                \
    X(seed_keypair_many, edb_seed_keypair_many(bulk_pks, bulk_out, bulk_seeds, BULK_ITEMS))  \
    X(sign_many, edb_sign_many(bulk_out, secret_key_items, BULK_ITEMS))                      \
    X(signing_key_init_many, edb_signing_key_init_many(bulk_keys, bulk_seeds, BULK_ITEMS))   \
    X(signing_key_sign_many, edb_signing_key_sign_many(bulk_out, signing_items, BULK_ITEMS)) \
    X(x25519_public, edb_x25519_public(out, seed))                                           \
    X(x25519, edb_x25519(out, seed, message))

#if EDB_BLINDING
#define BLINDED_CALLS(X)                                                                     \
    X(blinding_init, edb_blinding_init(&blinding, seed))                                     \
    X(blinded_seed_keypair, edb_blinded_seed_keypair(pk, sk, seed, &blinding))               \
    X(blinded_sign, edb_blinded_sign(out, message, sizeof message, sk, &blinding))           \
    X(blinded_key_init, edb_blinded_signing_key_init(&key, seed, &blinding))                 \
    X(blinded_key_sign, edb_blinded_signing_key_sign(out, message, 9, &key, &blinding))
#else
#define BLINDED_CALLS(X)
#endif

/* In this order, since each may need the one before it. The batch has a bad signature to find. */
#define PUBLIC_CALLS(X)                                                                      \
    X(ph_signer_update, edb_ph_signer_update(&signer, message, sizeof message))              \
    X(verify, edb_verify(signature, message, sizeof message, pk))                            \
    X(verify_with, edb_verify_with(signature, message, sizeof message, pk, NULL,             \
                                   EDB_RULES_OPENSSL_3_0))                                   \
    X(verify_digest, edb_verify_digest(signature, message, pk, NULL, 0,                      \
                                       EDB_RULES_DEFAULT) - EDB_INVALID)                     \
    X(check_public_key, edb_check_public_key(pk))                                            \
    X(verifier_init, edb_verifier_init(&verifier, signature, pk, NULL, EDB_RULES_DEFAULT))   \
    X(verifier_update, edb_verifier_update(&verifier, message, sizeof message))              \
    X(verifier_final, edb_verifier_final(&verifier))                                         \
    X(prepare, edb_prepare(prepared, sizeof prepared, pk, EDB_TABLE_LARGE,                   \
                           EDB_RULES_DEFAULT))                                               \
    X(verify_prepared, edb_verify_prepared(signature, message, sizeof message, prepared,     \
                                           NULL))                                            \
    X(verify_batch, edb_verify_batch(items, BATCH_ITEMS, valid, message, scratch,            \
                                     sizeof scratch) - EDB_INVALID)                          \
    X(verify_many, edb_verify_many(items, 10, valid, EDB_RULES_DEFAULT) - EDB_INVALID)       \
    X(self_test_sign, edb_self_test_sign())                                                  \
    X(self_test_verify, edb_self_test_verify())                                              \
    X(self_test_x25519, edb_self_test_x25519())                                              \
    X(self_test, edb_self_test())

#define DEFINE(name, call) static int call_##name(void) { return call; }
#define SECRET_ROW(name, call) {#name, call_##name, true},
#define PUBLIC_ROW(name, call) {#name, call_##name, false},
SECRET_CALLS(DEFINE) BLINDED_CALLS(DEFINE) PUBLIC_CALLS(DEFINE)

static const struct {
    const char *name;
    int (*make)(void);
    bool has_secret;
} calls[] = {SECRET_CALLS(SECRET_ROW) BLINDED_CALLS(SECRET_ROW) PUBLIC_CALLS(PUBLIC_ROW)};
/* clang-format on */

static _Alignas(64) volatile uint32_t stack[STACK_WORDS], registers[REGISTER_WORDS];
static uint32_t earlier_stack[STACK_WORDS], earlier_registers[REGISTER_WORDS];
static int (*volatile current)(void);
static volatile int status;
static bool failed;

/* run_current makes the call on `stack`, sets `status`, and saves the rest in `registers`. */
#ifdef __linux__

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>

static ucontext_t start;
static sigjmp_buf finish;

static void print(const char *text) {
    fputs(text, stdout);
}

/* The kernel saves every register that the CPU has, on the stack of the signal's handler. */
static void call_and_trap(void) {
    status = current();
    __builtin_trap();
}

static void on_trap(int number) {
    (void)number;
    siglongjmp(finish, 1);
}

static void run_current(void) {
    if (sigsetjmp(finish, 1) == 0) {
        makecontext(&start, call_and_trap, 0);
        setcontext(&start);
    }
}

static bool probe_all(void);

int main(void) {
    const stack_t for_signals = {.ss_sp = (void *)registers, .ss_size = sizeof registers};
    const struct sigaction action = {.sa_handler = on_trap, .sa_flags = SA_ONSTACK};
    /* One context serves every run, so that all start with the same registers. */
    if (sigaltstack(&for_signals, NULL) || sigaction(SIGILL, &action, NULL) ||
        sigaction(SIGTRAP, &action, NULL) || getcontext(&start)) {
        perror("stack_probe");
        return 2;
    }
    start.uc_stack = (stack_t){.ss_sp = (void *)stack, .ss_size = sizeof stack};
    return !probe_all();
}

#else

/* The callee saves registers on the painted stack, so call_on makes them start the same in every
 * run. The probe's own stack pointer varies with what the compiler inlined, and so waits in `home`.
 */
#define UNUSED __attribute__((unused))
#define CALL_ON(text)                                                                             \
    __attribute__((naked, noinline)) static int call_on(                                          \
        volatile uint32_t *top UNUSED, volatile uint32_t *saved UNUSED, int (*call)(void) UNUSED, \
        uint32_t *home UNUSED) {                                                                  \
        __asm__(text);                                                                            \
    }

static void reset(void), on_fault(void);
static _Alignas(16) uint32_t first_stack[STACK_WORDS] __attribute__((used));

/* clang-format off */
#ifdef __riscv

#define SEMIHOST ".balign 16; .option push; .option norvc; slli x0, x0, 0x1f; ebreak; srai x0, x0, 7; .option pop"
#define ARGUMENT(n) "a" #n
#define KEPT "ra, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11"
#define EACH(names, text) ".set .Lat, 0\n.irp r, " names "\n" text "\n.set .Lat, .Lat + 4\n.endr\n"

CALL_ON("addi sp, sp, -64\n" EACH(KEPT, "sw \\r, .Lat(sp)") "sw sp, 0(a3); mv sp, a0\n"
        EACH(KEPT ", t0, t1, t2, t3, t4, t5, t6, a4, a5, a6, a7", "mv \\r, a1") "mv s1, a3; jalr a2\n"
        EACH("a0, a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, t6, ra", "sw \\r, .Lat(s0)")
        "lw sp, 0(s1)\n" EACH(KEPT, "lw \\r, .Lat(sp)") "addi sp, sp, 64; ret")

__attribute__((naked, section(".vectors"), used)) void vectors(void) {
    __asm__("mv sp, %0; .insn i 0x73, 1, x0, %1, 0x305; jr %2" /* that sets mtvec */
            : : "r"(first_stack + STACK_WORDS), "r"(on_fault), "r"(reset));
}

#else

#define SEMIHOST "bkpt 0xab"
#define ARGUMENT(n) "r" #n
#if defined(__ARM_FP) || defined(__ARM_FEATURE_MVE)
#define SAVE_FLOATS "vstm r4, {s0-s15};"
#else
#define SAVE_FLOATS
#endif

/* In the instructions that every Cortex-M has. */
CALL_ON(".syntax unified; push {r4-r7, lr}; mov r4, r8; mov r5, r9; mov r6, r10; mov r7, r11; push {r3-r7};"
        "mov r4, r1; mov r5, r3; mov r6, sp; str r6, [r5]; mov sp, r0;"
        ".irp n, 6, 7, 8, 9, 10, 11, 12; mov r\\n, r1; .endr;"
        "blx r2; stm r4!, {r0-r3}; mov r2, r12; mov r3, lr; stm r4!, {r2, r3};" SAVE_FLOATS
        "ldr r6, [r5]; mov sp, r6;"
        "pop {r3-r7}; mov r8, r4; mov r9, r5; mov r10, r6; mov r11, r7; pop {r4-r7, pc}")

/* The first stack pointer, then the handlers of reset, NMI and a hard fault. */
__attribute__((section(".vectors"), used)) const struct {
    uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {first_stack + STACK_WORDS, {reset, on_fault, on_fault}};

#endif
/* clang-format on */

static void semihost(int operation, const void *argument) {
    register int first __asm__(ARGUMENT(0)) = operation;
    register const void *second __asm__(ARGUMENT(1)) = argument;
    __asm__ volatile(SEMIHOST : "+r"(first) : "r"(second) : "memory");
}

static void print(const char *text) {
    semihost(0x04, text);
}

static void run_current(void) {
    static __typeof__(call_on) *volatile const opaque = call_on;
    static uint32_t home;
    status = opaque(stack + STACK_WORDS, registers, current, &home);
}

static bool probe_all(void);

static void quit(bool clean) {
    const uint32_t reason_and_status[2] = {0x20026, !clean};
    semihost(0x20, reason_and_status);
}

__attribute__((aligned(4))) static void on_fault(void) {
    quit(false);
}

static void reset(void) {
#if defined(__ARM_FP) || defined(__ARM_FEATURE_MVE)
    *(volatile uint32_t *)0xe000ed88 = 0xf << 20; /* CPACR: turn the FPU on */
    __asm__ volatile("dsb; isb" : : : "memory");
#endif
    quit(probe_all());
}

#endif

/* Each odd one is the complement of the one before. */
static void choose_secret(int number) {
    for (int i = 0; i < EDB_SEED_BYTES; i++) {
        seed[i] = sk[i] = (uint8_t)((65 + 37 * (number / 2) + i) ^ (number % 2 * 0xff));
    }
    for (size_t i = 0; i < sizeof bulk_seeds; i++) {
        bulk_seeds[i] = seed[i % EDB_SEED_BYTES];
    }
    for (size_t i = 0; i < BULK_ITEMS; i++) {
        signing_items[i] = (edb_signing_item){&key, message, 9 * i};
        secret_key_items[i] = (edb_secret_key_item){sk, message, 9 * i};
    }
#if EDB_BLINDING
    edb_blinding_init(&blinding, seed);
#endif
    edb_ph_signer_init(&signer);
    edb_signing_key_init(&key, seed); /* last, so that it wipes what the loop left in registers */
}

static void paint_and_run(void) {
    for (int i = 0; i < STACK_WORDS; i++) {
        stack[i] = PAINT;
    }
    for (int i = 0; i < REGISTER_WORDS; i++) {
        registers[i] = PAINT;
    }
    status = EDB_BAD_ARGUMENT; /* stays so if the call itself traps */
    run_current();
    failed = failed || status != EDB_OK;
}

/* It also keeps the words for next time. */
static bool changed(uint32_t *earlier, const volatile uint32_t *now, int count) {
    uint32_t unlike = 0;
    for (int i = 0; i < count; i++) {
        unlike |= earlier[i] ^ now[i];
        earlier[i] = now[i];
    }
    return unlike != 0;
}

static void print_depth(void) {
    char text[12] = {0};
    char *digits = text + sizeof text - 1;
    int untouched = 0;
    while (untouched < STACK_WORDS && stack[untouched] == PAINT) {
        untouched++;
    }
    for (int bytes = 4 * (STACK_WORDS - untouched); bytes > 0; bytes /= 10) {
        *--digits = (char)('0' + bytes % 10);
    }
    *--digits = ' ';
    print(digits);
}

static bool report(bool fault, const char *name) {
    print(fault ? name : "");
    return !fault;
}

/* Returns what a run left differently from the run before it. */
static int changes_with(int secret) {
    choose_secret(secret);
    paint_and_run();
    return ON_STACK * changed(earlier_stack, stack, STACK_WORDS) |
           IN_REGISTERS * changed(earlier_registers, registers, REGISTER_WORDS);
}

/* A switch of threads can change how the kernel saves unused registers, so a difference there
 * counts only if it comes back each time that the two secrets take turns. */
static bool probe_secret(void) {
    int found = 0;
    changes_with(0); /* a dynamic linker does its work here */
    changes_with(0);
    for (int secret = 1; secret < SECRETS; secret++) {
        int changes = changes_with(secret);
        for (int turn = 1; turn <= 4 && (changes & ~found & IN_REGISTERS); turn++) {
            changes &= changes_with(secret - turn % 2) | ON_STACK;
        }
        found |= changes;
    }
    print_depth();
    return report(found & ON_STACK, " stack") + report(found & IN_REGISTERS, " registers") == 2;
}

static bool probe_public(void) {
    choose_secret(0);
    edb_seed_keypair(pk, sk, seed);
    edb_sign(signature, message, sizeof message, sk);
    for (size_t i = 0; i < BATCH_ITEMS; i++) {
        items[i] = (edb_item){signature, pk, message, sizeof message - (i == 5)};
    }
    paint_and_run();
    print_depth();
    return true;
}

static bool probe_all(void) {
    bool clean = true;
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        current = calls[i].make;
        failed = false;
        print(calls[i].name);
        clean = (calls[i].has_secret ? probe_secret() : probe_public()) && clean;
        clean = report(failed, " fails") && clean;
        print("\n");
    }
    print(clean ? "clean\n" : "NOT CLEAN\n");
    return clean;
}
