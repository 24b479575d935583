/* A call with its secret marked undefined, so that Memcheck reports each branch
 * and address that depends on it. */
#include "calls.h"
#include "crypto_declassify.h"
#include "memcheck.h"
#include "random.h"

enum { SEED_BYTES = 32, WITNESS_BYTES = 32, SIGNATURE_BYTES = 64 };

static bool tainting;
static uint64_t declassified_bytes;
/* The start of each secret block that the implementation declassified, since one may be its
 * output. */
static uint8_t released[1024];
static size_t released_length;

static size_t count_secret(const uint8_t *data, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        uint8_t shadow = 0;
        memcheck(MEMCHECK_READ_SHADOW, data + i, (uintptr_t)&shadow, 1);
        count += shadow != 0;
    }
    return count;
}

static void release(const uint8_t *data, size_t length) {
    const size_t secret = count_secret(data, length);
    const size_t kept = length < SIGNATURE_BYTES ? length : SIGNATURE_BYTES;
    memcheck(MEMCHECK_MAKE_DEFINED, data, length, 0);
    declassified_bytes += secret;
    if (secret > 0) {
        released_length = released_length + kept > sizeof released ? 0 : released_length;
        memcpy(released + released_length, data, kept);
        released_length += kept;
    }
}

void crypto_declassify(const void *data, unsigned long long length) {
    if (tainting) {
        release(data, (size_t)length);
    }
}

/* Whether the taint arrived at these output bytes. If not, silence from Memcheck proves nothing. */
static bool taint_reached(const uint8_t witness[WITNESS_BYTES]) {
    bool reached = count_secret(witness, WITNESS_BYTES) > 0;
    for (size_t i = 0; !reached && i + WITNESS_BYTES <= released_length; i++) {
        reached = memcmp(released + i, witness, WITNESS_BYTES) == 0;
    }
    return reached;
}

status edbench_call_tainted(bytes fields, writer *out, arena memory, stopwatch *watch) {
    bytes request;
    if (!take_field(&fields, &request) || request.length == 0) {
        return STATUS_UNSUPPORTED;
    }
    static handler *const handlers[] = {[OP_KEYGEN] = edbench_call_keygen,
                                        [OP_SIGN] = edbench_call_sign,
                                        [OP_SIGN_CONTEXT] = edbench_call_sign_context,
                                        [OP_X25519] = edbench_call_x25519,
                                        [OP_KEYGEN_MANY] = edbench_call_keygen_many,
                                        [OP_SIGN_MANY] = edbench_call_sign_many};
    const uint8_t opcode = request.data[0];
    const bool signing = opcode == OP_SIGN || opcode == OP_SIGN_CONTEXT || opcode == OP_SIGN_MANY;
    const bytes inner = {request.data + 1, request.length - 1};
    bytes rest = inner;
    bytes key;
    if (opcode >= sizeof handlers / sizeof *handlers || !handlers[opcode] ||
        !take_field(&rest, &key) || key.length < SEED_BYTES) {
        return STATUS_UNSUPPORTED;
    }
    declassified_bytes = 0;
    released_length = 0;
    memcheck(MEMCHECK_MAKE_UNDEFINED, key.data, SEED_BYTES, 0);
    edbench_random_load(key.data); /* so that all of randombytes() is secret too */
    size_t secrets = 1;
    for (bytes message; opcode == OP_KEYGEN_MANY || opcode == OP_SIGN_MANY; secrets++) {
        if ((signing && !take_field(&rest, &message)) || !take_field(&rest, &key) ||
            key.length < SEED_BYTES) {
            break;
        }
        memcheck(MEMCHECK_MAKE_UNDEFINED, key.data, SEED_BYTES, 0);
    }

    watch->audits = false;
    uint8_t *reply = out->next;
    tainting = true;
    const status result = handlers[opcode](inner, out, memory, watch);
    tainting = false;
    if (result != STATUS_OK) {
        return result;
    }
    /* Each key, or each signature's S. */
    bool reached = true;
    for (size_t i = 0; reached && i < secrets; i++) {
        reached = taint_reached(reply + LENGTH_BYTES + (signing ? 64 * i + 32 : 32 * i));
    }
    /* Only the reply's copy: what the implementation keeps stays secret. */
    memcheck(MEMCHECK_MAKE_DEFINED, reply, (uintptr_t)(out->next - reply), 0);
    put_numbers(out, (const uint64_t[]){reached, declassified_bytes}, 2);
    return STATUS_OK;
}
