/* Inputs are copied to aligned buffers before the clock starts. An implementation whose own API
 * is SUPERCOP's is called through that API, so that no wrapper is timed with it. */
#include "calls.h"

#include "binding.h"
#include "random.h"

/* Volatile, so that link-time optimisation cannot inline the implementation into the glue. */
static const binding *const volatile impl = &edbench_binding;

EDBENCH_GLUE status edbench_call_keygen(bytes fields, writer *out, arena memory, stopwatch *watch) {
    bytes seed_field;
    if (!take_sized(&fields, &seed_field, 32)) {
        return STATUS_UNSUPPORTED;
    }
    const uint8_t *seed = arena_copy(&memory, seed_field);
    uint8_t *pk = arena_take_junk(&memory, 32);
    uint8_t *sk = arena_take_junk(&memory, 64);
    if (seed == NULL || pk == NULL || sk == NULL) {
        return STATUS_UNSUPPORTED;
    }
    edbench_random_load(seed);
    stopwatch_start(watch);
    const int returned = impl->keygen ? impl->keygen(pk, sk, seed) : impl->nacl_keypair(pk, sk);
    stopwatch_stop(watch);
    if (changed(watch, out, "seed", seed, seed_field)) {
        return STATUS_BAD_OUTPUT;
    }
    if (returned != 0) {
        return verdict(returned);
    }
    put_field(out, pk, 32);
    put_field(out, sk, 64);
    return STATUS_OK;
}

EDBENCH_GLUE status edbench_call_sign(bytes fields, writer *out, arena memory, stopwatch *watch) {
    bytes key;
    bytes message;
    if (!take_sized(&fields, &key, 64) || !take_field(&fields, &message)) {
        return STATUS_UNSUPPORTED;
    }
    const uint8_t *sk = arena_copy(&memory, key);
    const uint8_t *m = arena_copy(&memory, message);
    uint8_t *sm = arena_take_junk(&memory, 64 + message.length);
    if (sk == NULL || m == NULL || sm == NULL) {
        return STATUS_UNSUPPORTED;
    }
    unsigned long long smlen = ~0ULL;
    stopwatch_start(watch);
    const int returned = impl->sign ? impl->sign(sm, m, message.length, sk)
                                    : impl->nacl_sign(sm, &smlen, m, message.length, sk);
    stopwatch_stop(watch);
    if (changed(watch, out, "secret key", sk, key) || changed(watch, out, "message", m, message)) {
        return STATUS_BAD_OUTPUT;
    }
    if (returned != 0) {
        return verdict(returned);
    }
    if (!impl->sign &&
        (smlen != 64 + message.length || memcmp(sm + 64, message.data, message.length) != 0)) {
        return STATUS_BAD_OUTPUT;
    }
    put_field(out, sm, 64);
    return STATUS_OK;
}

bool edbench_take_item(bytes *fields, arena *memory, edbench_item *item, bytes *message) {
    bytes key;
    bytes signature;
    if (!take_sized(fields, &key, 32) || !take_sized(fields, &signature, 64) ||
        !take_field(fields, message)) {
        return false;
    }
    item->public_key = arena_copy(memory, key);
    item->signature = arena_join(memory, signature, *message);
    if (item->public_key == NULL || item->signature == NULL) {
        return false;
    }
    item->message = item->signature + 64;
    item->message_len = message->length;
    return true;
}

bool edbench_item_changed(const stopwatch *watch, writer *out, const edbench_item *item,
                          bytes *fields) {
    bytes key;
    bytes signature;
    bytes message;
    return take_field(fields, &key) && take_field(fields, &signature) &&
           take_field(fields, &message) &&
           (changed(watch, out, "public key", item->public_key, key) ||
            changed(watch, out, "signature", item->signature, signature) ||
            changed(watch, out, "message", item->message, message));
}

EDBENCH_GLUE status edbench_call_verify(bytes fields, writer *out, arena memory, stopwatch *watch) {
    bytes sent = fields;
    edbench_item item;
    bytes message;
    if (!edbench_take_item(&fields, &memory, &item, &message)) {
        return STATUS_UNSUPPORTED;
    }
    uint8_t *m = arena_take_junk(&memory, 64 + message.length);
    if (m == NULL) {
        return STATUS_UNSUPPORTED;
    }
    unsigned long long mlen = ~0ULL;
    stopwatch_start(watch);
    const int returned =
        impl->verify
            ? impl->verify(item.signature, item.message, message.length, item.public_key)
            : impl->nacl_open(m, &mlen, item.signature, 64 + message.length, item.public_key);
    stopwatch_stop(watch);
    if (edbench_item_changed(watch, out, &item, &sent)) {
        return STATUS_BAD_OUTPUT;
    }
    if (returned != 0) {
        return verdict(returned);
    }
    if (!impl->verify && (mlen != message.length || memcmp(m, message.data, message.length) != 0)) {
        return STATUS_BAD_OUTPUT;
    }
    return STATUS_OK;
}

bool edbench_take_items(bytes fields, arena *memory, item_list *list) {
    list->sent = fields;
    list->count = count_fields(fields) / 3;
    list->items = (void *)arena_take(memory, list->count * sizeof *list->items);
    list->valid = arena_take_junk(memory, list->count);
    bool taken = list->items != NULL && list->valid != NULL;
    for (size_t i = 0; taken && i < list->count; i++) {
        bytes message;
        taken = edbench_take_item(&fields, memory, &list->items[i], &message);
    }
    return taken;
}

status edbench_put_verdicts(int returned, item_list *list, writer *out, const stopwatch *watch) {
    if (returned == EDBENCH_UNSUPPORTED) {
        return STATUS_UNSUPPORTED;
    }
    for (size_t i = 0; watch->audits && i < list->count; i++) {
        if (edbench_item_changed(watch, out, &list->items[i], &list->sent)) {
            return STATUS_BAD_OUTPUT;
        }
    }
    put_field(out, list->valid, list->count);
    return verdict(returned);
}

EDBENCH_GLUE status edbench_call_verify_batch(bytes fields, writer *out, arena memory,
                                              stopwatch *watch) {
    bytes entropy;
    item_list list;
    if (impl->verify_batch == NULL || !take_sized(&fields, &entropy, 32) ||
        !edbench_take_items(fields, &memory, &list)) {
        return STATUS_UNSUPPORTED;
    }
    edbench_random_load(entropy.data);
    stopwatch_start(watch);
    const int returned = impl->verify_batch(list.items, list.count, list.valid, entropy.data,
                                            memory.next, memory.left);
    stopwatch_stop(watch);
    return edbench_put_verdicts(returned, &list, out, watch);
}
