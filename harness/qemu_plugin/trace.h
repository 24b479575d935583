/* The executed trace of a call, as the plugin hands it to whatever consumes it. */
#ifndef EDBENCH_TRACE_H
#define EDBENCH_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    uint64_t address;
    uint8_t bytes[7]; /* the first seven at most */
    uint8_t size;     /* QEMU 7.2 adds 2 for Thumb code at the end of a page */
} instruction;

enum { MAX_CONSUMERS = 4 };

/* Straight-line code: only its last instruction can branch. */
typedef struct {
    uint64_t start;
    void *notes[MAX_CONSUMERS]; /* what each consumer worked out on first seeing it */
    size_t length;
    instruction code[];
} block;

typedef struct {
    uint64_t address;
    const instruction *by;
} memory_access;

/* One execution of a block. */
typedef struct {
    const block *code;
    const memory_access *accesses;
    size_t access_count;
    uint64_t next; /* where execution went on */
} step;

typedef struct {
    /* `note` is NULL the first time that a block runs, and is the consumer's to set. */
    void (*take)(const step *done, void **note);
    /* The call has returned: print " key=value" pairs, and start again from zero. */
    void (*report)(FILE *out);
} consumer;

extern const consumer counts;

typedef struct core_model {
    const char *name; /* as in cores.toml */
    /* NULL if the core cannot run `target`'s code. `program` is the guest's ELF file. */
    const consumer *(*start)(const char *target, const char *program);
    const struct core_model *next;
} core_model;

extern const core_model *core_models;

/* Ends a file in cores/, and adds its model to the list when the plugin is loaded. */
#define CORE_MODEL(name, start)                                  \
    __attribute__((constructor)) static void add_##start(void) { \
        static core_model model;                                 \
        model = (core_model){(name), (start), core_models};      \
        core_models = &model;                                    \
    }

/* Hashes each call's trace. The call with the number `recorded`, from 0, also goes to the file
 * `recording`, unless that is "". NULL if the file cannot be made. */
const consumer *fingerprint(const char *recording, uint64_t recorded);

/* `routine_list` has ":ADDRESS" for each routine that divides in software, and `slow_list` has
 * ":MASK:VALUE" for each further kind of instruction to report. */
const consumer *latency(const char *target, const char *program, const char *routine_list,
                        const char *slow_list);

/* Zeroed memory. Ends the process if there is none. */
void *allocate(size_t size);

#endif
