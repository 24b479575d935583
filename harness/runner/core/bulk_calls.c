/* The calls that make many keys, signatures or verdicts at once. */
#include "binding.h"
#include "calls.h"

/* Volatile for the same reason as in calls.c. */
static const binding *const volatile impl = &edbench_binding;

EDBENCH_GLUE status edbench_call_keygen_many(bytes fields, writer *out, arena memory,
                                             stopwatch *watch) {
    bytes sent = fields;
    bytes seed;
    const size_t count = count_fields(fields);
    if (!impl->keygen_many || count > fields.length / 32) {
        return STATUS_UNSUPPORTED;
    }
    uint8_t *seeds = arena_take(&memory, 32 * count);
    uint8_t *pks = arena_take_junk(&memory, 32 * count);
    uint8_t *sks = arena_take_junk(&memory, 64 * count);
    if (seeds == NULL || pks == NULL || sks == NULL) {
        return STATUS_UNSUPPORTED;
    }
    for (size_t i = 0; i < count; i++) {
        if (!take_sized(&fields, &seed, 32)) {
            return STATUS_UNSUPPORTED;
        }
        memcpy(seeds + 32 * i, seed.data, 32);
    }
    stopwatch_start(watch);
    const int returned = impl->keygen_many(pks, sks, seeds, count);
    stopwatch_stop(watch);
    for (size_t i = 0; take_field(&sent, &seed); i++) {
        if (changed(watch, out, "seed", seeds + 32 * i, seed)) {
            return STATUS_BAD_OUTPUT;
        }
    }
    if (returned == 0) {
        put_field(out, pks, 32 * count);
        put_field(out, sks, 64 * count);
    }
    return verdict(returned);
}

EDBENCH_GLUE status edbench_call_sign_many(bytes fields, writer *out, arena memory,
                                           stopwatch *watch) {
    bytes sent = fields;
    bytes key;
    bytes message;
    const size_t count = count_fields(fields) / 2;
    if (!impl->sign_many || count > fields.length / 64) {
        return STATUS_UNSUPPORTED;
    }
    edbench_signing_item *items = (void *)arena_take(&memory, count * sizeof *items);
    uint8_t *sigs = arena_take_junk(&memory, 64 * count);
    if (items == NULL || sigs == NULL) {
        return STATUS_UNSUPPORTED;
    }
    for (size_t i = 0; i < count; i++) {
        if (!take_sized(&fields, &key, 64) || !take_field(&fields, &message)) {
            return STATUS_UNSUPPORTED;
        }
        items[i].secret_key = arena_copy(&memory, key);
        items[i].message = arena_copy(&memory, message);
        items[i].message_len = message.length;
        if (items[i].secret_key == NULL || items[i].message == NULL) {
            return STATUS_UNSUPPORTED;
        }
    }
    stopwatch_start(watch);
    const int returned = impl->sign_many(sigs, items, count, memory.next, memory.left);
    stopwatch_stop(watch);
    for (size_t i = 0; i < count && take_field(&sent, &key) && take_field(&sent, &message); i++) {
        if (changed(watch, out, "secret key", items[i].secret_key, key) ||
            changed(watch, out, "message", items[i].message, message)) {
            return STATUS_BAD_OUTPUT;
        }
    }
    if (returned == 0) {
        put_field(out, sigs, 64 * count);
    }
    return verdict(returned);
}

EDBENCH_GLUE status edbench_call_verify_many(bytes fields, writer *out, arena memory,
                                             stopwatch *watch) {
    item_list list;
    if (!impl->verify_many || !edbench_take_items(fields, &memory, &list)) {
        return STATUS_UNSUPPORTED;
    }
    stopwatch_start(watch);
    const int returned =
        impl->verify_many(list.items, list.count, list.valid, memory.next, memory.left);
    stopwatch_stop(watch);
    return edbench_put_verdicts(returned, &list, out, watch);
}
