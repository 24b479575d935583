/* One handler for each request that calls the implementation. */
#ifndef EDBENCH_CALLS_H
#define EDBENCH_CALLS_H

#include "edbench_adapter.h"
#include "stopwatch.h"

/* Reads the request's `fields`, and writes the reply's to `out`. */
typedef status handler(bytes fields, writer *out, arena memory, stopwatch *watch);

#define REQUEST(NAME, number, name) handler edbench_call_##name;
#include "operations.inc"

/* The same for a whole request, which starts with its opcode. */
handler edbench_dispatch;

/* Copies a key, a signature and a message from the next three fields. */
bool edbench_take_item(bytes *fields, arena *memory, edbench_item *item, bytes *message);

static inline status verdict(int returned) {
    if (returned == EDBENCH_UNSUPPORTED) {
        return STATUS_UNSUPPORTED;
    }
    return returned == 0 ? STATUS_OK : STATUS_REJECT;
}

/* Whether a call wrote to its copy of an input. If so, this names the input in the reply. */
static inline bool changed(const stopwatch *watch, writer *out, const char *name,
                           const uint8_t *copy, bytes sent) {
    if (!watch->audits || memcmp(copy, sent.data, sent.length) == 0) {
        return false;
    }
    put_field(out, name, strlen(name));
    return true;
}

/* The same for an item that was taken from the next three fields. */
bool edbench_item_changed(const stopwatch *watch, writer *out, const edbench_item *item,
                          bytes *fields);

/* Copies of all the items that were `sent`, with room for their verdicts. */
typedef struct {
    bytes sent;
    edbench_item *items;
    uint8_t *valid;
    size_t count;
} item_list;

bool edbench_take_items(bytes fields, arena *memory, item_list *list);

/* The reply to a call on such a list. */
status edbench_put_verdicts(int returned, item_list *list, writer *out, const stopwatch *watch);

#endif
