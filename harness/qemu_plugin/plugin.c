/* A QEMU plugin that passes the trace of each marked call to its consumers, and then writes one
 * line for the call. The guest has one thread. Options: out=FILE program=ELF, and then either
 * [model=CORE] or leak=on [routines=:ADDRESS...] [slow=:MASK:VALUE...] [recording=FILE
 * recorded=CALL]. A guest without system calls cannot greet the plugin, and needs marker=ADDRESS
 * glue_start=ADDRESS glue_end=ADDRESS. With aligned=on, the plugin does only alignment.c's job. */
#include <stdlib.h>
#include <string.h>

#include "../runner/linux/marker.h"
#include "alignment.h"
#include "qemu_api.h"
#include "trace.h"

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int qemu_plugin_version = EDBENCH_QEMU_API;

/* A block has at most 512 instructions, and one of them makes at most 64 accesses. */
enum { MAX_ACCESSES = 512 * 64 };

const core_model *core_models;

static FILE *output;
static int api;
static const consumer *consumers[MAX_CONSUMERS];
static size_t consumer_count;

/* The marker opens and closes a window. Within it, the runner's own code is left out. */
static uint64_t marker = UINT64_MAX, glue_start, glue_end;
static bool window_is_open;

/* A block is passed on when the next one starts, since only then is its outcome known. */
static block *running;
static memory_access accesses[MAX_ACCESSES];
static size_t access_count;

void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (memory == NULL) {
        (void)fputs("the edbench plugin is out of memory\n", stderr);
        abort();
    }
    return memory;
}

static void on_access(unsigned cpu, uint32_t access, uint64_t address, void *by) {
    (void)cpu, (void)access;
    if (access_count < MAX_ACCESSES) {
        accesses[access_count++] = (memory_access){address, by};
    }
}

static void report(void) {
    for (size_t i = 0; i < consumer_count; i++) {
        consumers[i]->report(output);
    }
    (void)fputc('\n', output);
    (void)fflush(output);
}

static void on_execution(unsigned cpu, void *context) {
    (void)cpu;
    block *next = context;
    if (running != NULL) {
        const step done = {running, accesses, access_count, next->start};
        for (size_t i = 0; i < consumer_count; i++) {
            consumers[i]->take(&done, &running->notes[i]);
        }
    }
    access_count = 0;
    if (next->start == marker) {
        window_is_open = !window_is_open;
        if (!window_is_open) {
            report();
        }
    }
    running = window_is_open && (next->start < glue_start || next->start >= glue_end) ? next : NULL;
}

static void read_instruction(const qemu_instruction *translated, instruction *out) {
    void (*volatile read_code)(void) = qemu_plugin_insn_data;
    out->address = qemu_plugin_insn_vaddr(translated);
    out->size = (uint8_t)qemu_plugin_insn_size(translated);
    const size_t kept = out->size < sizeof out->bytes ? out->size : sizeof out->bytes;
    if (api >= QEMU_API_THAT_COPIES_CODE) {
        ((qemu_copy_code *)read_code)(translated, out->bytes, kept);
    } else {
        memcpy(out->bytes, ((qemu_point_to_code *)read_code)(translated), kept);
    }
}

static void on_translation(QEMU_PARAMETERS(qemu_block *translated)) {
    const size_t length = qemu_plugin_tb_n_insns(translated);
    block *fresh = allocate(sizeof *fresh + length * sizeof *fresh->code);
    fresh->length = length;
    for (size_t i = 0; i < length; i++) {
        qemu_instruction *one = qemu_plugin_tb_get_insn(translated, i);
        read_instruction(one, &fresh->code[i]);
        qemu_plugin_register_vcpu_mem_cb(one, on_access, QEMU_NO_REGISTERS, QEMU_LOADS_AND_STORES,
                                         &fresh->code[i]);
    }
    fresh->start = qemu_plugin_tb_vaddr(translated);
    qemu_plugin_register_vcpu_tb_exec_cb(translated, on_execution, QEMU_NO_REGISTERS, fresh);
}

static void greet(uint64_t function, uint64_t start, uint64_t end) {
    marker = function & ~(uint64_t)1; /* the low bit of a function's address means Thumb */
    glue_start = start;
    glue_end = end;
}

static void on_system_call(QEMU_PARAMETERS(unsigned cpu, int64_t number, uint64_t a1, uint64_t a2,
                                           uint64_t a3, uint64_t a4, uint64_t a5, uint64_t a6,
                                           uint64_t a7, uint64_t a8)) {
    (void)cpu, (void)number, (void)a5, (void)a6, (void)a7, (void)a8;
    if (a1 == MARKER_GREETING && marker == UINT64_MAX) {
        greet(a2, a3, a4);
    }
}

static const char *option(const char *prefix, int argc, char **argv) {
    for (int i = 0; i < argc; i++) {
        if (strncmp(argv[i], prefix, strlen(prefix)) == 0) {
            return argv[i] + strlen(prefix);
        }
    }
    return "";
}

static uint64_t number_option(const char *prefix, int argc, char **argv) {
    return strtoull(option(prefix, argc, argv), NULL, 10);
}

static const consumer *start_core(const char *name, const char *target, const char *program) {
    for (const core_model *model = core_models; model != NULL; model = model->next) {
        if (strcmp(model->name, name) == 0) {
            return model->start(target, program);
        }
    }
    return NULL;
}

EXPORTED int qemu_plugin_install(uint64_t plugin, const qemu_description *qemu, int argc,
                                 char **argv) {
    api = qemu->newest_api;
    /* API 3 changed a signature while QEMU still took older plugins, so its word is not enough. */
    if (api > EDBENCH_NEWEST_QEMU_API) {
        (void)fprintf(stderr, "unknown plugin API %d\n", api);
        return 1;
    }
    if (*option("aligned=", argc, argv) != '\0') {
        qemu_plugin_register_vcpu_tb_trans_cb(plugin, watch_alignment QEMU_CONTEXT(NULL));
        return 0;
    }
    output = fopen(option("out=", argc, argv), "ae");
    if (output == NULL) {
        perror("the edbench plugin cannot write its counts");
        return 1;
    }
    if (*option("marker=", argc, argv) != '\0') {
        greet(number_option("marker=", argc, argv), number_option("glue_start=", argc, argv),
              number_option("glue_end=", argc, argv));
    }
    consumers[consumer_count++] = &counts;
    const char *model = option("model=", argc, argv);
    if (*option("leak=", argc, argv) != '\0') {
        const consumer *hasher =
            fingerprint(option("recording=", argc, argv), number_option("recorded=", argc, argv));
        if (hasher == NULL) {
            perror("the edbench plugin cannot write its recording");
            return 1;
        }
        consumers[consumer_count++] = hasher;
        consumers[consumer_count++] =
            latency(qemu->target, option("program=", argc, argv), option("routines=", argc, argv),
                    option("slow=", argc, argv));
    } else if (*model != '\0') {
        const consumer *core = start_core(model, qemu->target, option("program=", argc, argv));
        if (core == NULL) {
            (void)fprintf(stderr, "there is no model %s for %s\n", model, qemu->target);
            return 1;
        }
        consumers[consumer_count++] = core;
    }
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translation QEMU_CONTEXT(NULL));
    qemu_plugin_register_vcpu_syscall_cb(plugin, on_system_call QEMU_CONTEXT(NULL));
    return 0;
}
