/* The part of QEMU's plugin interface that is used. Distributions do not ship its header. */
#ifndef EDBENCH_QEMU_API_H
#define EDBENCH_QEMU_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* plugin.py sets both: the oldest version that the emulator takes, and the newest known here. */
#ifndef EDBENCH_QEMU_API
#define EDBENCH_QEMU_API 1
#define EDBENCH_NEWEST_QEMU_API 1
#endif

/* From API 7 on, the callbacks that are registered by the plugin's id do not get that id, but a
 * last argument of the plugin's choice. These give the parameters, and what registration adds. */
#if EDBENCH_QEMU_API >= 7
#define QEMU_PARAMETERS(...) __VA_ARGS__, __attribute__((unused)) void *context
#define QEMU_CONTEXT(context) , context
#else
#define QEMU_PARAMETERS(...) __attribute__((unused)) uint64_t plugin, __VA_ARGS__
#define QEMU_CONTEXT(context)
#endif

typedef struct qemu_block qemu_block;
typedef struct qemu_instruction qemu_instruction;

/* Only the leading members, which every version has. */
typedef struct {
    const char *target;
    int oldest_api, newest_api;
} qemu_description;

enum { QEMU_NO_REGISTERS = 0, QEMU_LOADS_AND_STORES = 3 };

typedef void qemu_on_translation(QEMU_PARAMETERS(qemu_block *translated));
typedef void qemu_on_execution(unsigned cpu, void *context);
typedef void qemu_on_access(unsigned cpu, uint32_t access, uint64_t address, void *context);
typedef void qemu_on_system_call(QEMU_PARAMETERS(unsigned cpu, int64_t number, uint64_t a1,
                                                 uint64_t a2, uint64_t a3, uint64_t a4, uint64_t a5,
                                                 uint64_t a6, uint64_t a7, uint64_t a8));

void qemu_plugin_register_vcpu_tb_trans_cb(
    uint64_t plugin, qemu_on_translation *callback QEMU_CONTEXT(void *context));
void qemu_plugin_register_vcpu_syscall_cb(
    uint64_t plugin, qemu_on_system_call *callback QEMU_CONTEXT(void *context));
void qemu_plugin_register_vcpu_tb_exec_cb(qemu_block *translated, qemu_on_execution *callback,
                                          int registers, void *context);
void qemu_plugin_register_vcpu_mem_cb(qemu_instruction *translated, qemu_on_access *callback,
                                      int registers, int directions, void *context);
unsigned qemu_plugin_mem_size_shift(uint32_t access);
uint64_t qemu_plugin_tb_vaddr(const qemu_block *translated);
size_t qemu_plugin_tb_n_insns(const qemu_block *translated);
qemu_instruction *qemu_plugin_tb_get_insn(const qemu_block *translated, size_t index);
uint64_t qemu_plugin_insn_vaddr(const qemu_instruction *translated);
size_t qemu_plugin_insn_size(const qemu_instruction *translated);

/* One name with two signatures: it returned a pointer before API 3, and copies since. */
void qemu_plugin_insn_data(void);
typedef const void *qemu_point_to_code(const qemu_instruction *translated);
typedef size_t qemu_copy_code(const qemu_instruction *translated, void *out, size_t length);
enum { QEMU_API_THAT_COPIES_CODE = 3 };

#endif
