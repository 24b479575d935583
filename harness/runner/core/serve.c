/* The request loop. It uses no heap and no stdio, so it also runs on bare metal. */
#include "beats.h"
#include "binding.h"
#include "calls.h"
#include "sampling.h"

#pragma weak edbench_init
#pragma weak edbench_version
#pragma weak edbench_backend
#pragma weak edbench_call_steered

enum { HANDSHAKE_BYTES = 2048, PROPERTY_LIMIT = 120 };

/* No reply is longer than its request by more than this, unless it has many keys. */
enum { REPLY_GROWTH = 160 };

void edbench_put_property(writer *out, const char *key, const char *value) {
    const size_t length = strlen(value);
    uint8_t *start = begin_field(out);
    put_raw(out, key, strlen(key));
    put_raw(out, "=", 1);
    put_raw(out, value, length < PROPERTY_LIMIT ? length : PROPERTY_LIMIT);
    end_field(out, start);
}

void edbench_put_number(writer *out, const char *key, uint32_t value) {
    char digits[11] = {0};
    char *first = &digits[10];
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value != 0);
    edbench_put_property(out, key, first);
}

static bool send_frame(const writer *out, uint8_t *start) {
    end_field(out, start);
    return edbench_platform_write(start - LENGTH_BYTES, (size_t)(out->next - start) + LENGTH_BYTES);
}

static void put_word(writer *out, bool wanted, const char *word) {
    put_raw(out, word, wanted ? strlen(word) : 0);
}

static void put_capabilities(writer *out, bool evicts) {
    uint8_t *start = begin_field(out);
    put_word(out, true, "capabilities=keygen sign verify placed measure pace");
    put_word(out, evicts, " cold");
    put_word(out, edbench_call_steered, " steered");
#define CAPABILITY(word, call) put_word(out, edbench_binding.call, " " #word);
#include "operations.inc"
    end_field(out, start);
}

static bool send_handshake(arena memory, const timer *clock, const char *eviction) {
    writer out = {arena_take(&memory, HANDSHAKE_BYTES)};
    if (out.next == NULL) {
        return false;
    }
    uint8_t *start = begin_field(&out);
    *out.next++ = STATUS_OK;
    put_field(&out, "edbench", 7);
    edbench_put_property(&out, "protocol", "1");
    put_capabilities(&out, eviction != NULL);
    edbench_put_property(&out, "eviction", eviction ? eviction : "");
    edbench_put_property(&out, "build", edbench_binding.identity);
    edbench_put_property(&out, "version", edbench_version ? edbench_version() : "");
    edbench_put_property(&out, "backend", edbench_backend ? edbench_backend() : "");
    edbench_put_property(&out, "timer", clock->name);
    edbench_put_property(&out, "unit", clock->unit);
    edbench_put_property(&out, "probe", PROBE_NAME);
    edbench_put_number(&out, "chain_cycles",
                       has_unit(clock, "calibrated_cycles") ? CHAIN_CYCLES : 0);
    edbench_platform_describe(&out);
    return send_frame(&out, start);
}

status edbench_dispatch(bytes request, writer *out, arena memory, stopwatch *watch) {
    static handler *const handlers[] = {
#define REQUEST(NAME, number, name) [OP_##NAME] = edbench_call_##name,
#include "operations.inc"
    };
    const size_t opcode = request.length > 0 ? request.data[0] : 0;
    if (opcode >= sizeof handlers / sizeof *handlers || handlers[opcode] == NULL) {
        return STATUS_UNSUPPORTED;
    }
    return handlers[opcode]((bytes){request.data + 1, request.length - 1}, out, memory, watch);
}

static void answer_call(bytes request, writer *out, arena memory, stopwatch *watch) {
    uint8_t *code = out->next++;
    *code = (uint8_t)edbench_dispatch(request, out, memory, watch);
}

static pace next_pace;

static void answer_pace(bytes fields, writer *out, const timer *clock) {
    bytes numbers;
    const bool whole = take_field(&fields, &numbers) && numbers.length == 4 * sizeof(uint32_t);
    *out->next++ = whole ? STATUS_OK : STATUS_UNSUPPORTED;
    if (whole) {
        next_pace = (pace){
            .quiet_load = load_u32(numbers.data) | (uint64_t)load_u32(numbers.data + 4) << 32,
            .tries = load_u32(numbers.data + 8),
            .watches = load_u32(numbers.data + 12) != 0 && edbench_beats_prepare(clock),
        };
        put_field(out, &(uint8_t){next_pace.watches}, 1);
    }
}

/* Nothing is sent until the last call is done, so no system call falls between short calls. */
static void answer_measure(bytes requests, writer *out, arena memory, const timer *clock,
                           bool cold) {
    uint8_t *code = out->next++;
    *code = STATUS_OK;
    sampler sampling = edbench_sampler_start(clock, cold, next_pace);
    next_pace = (pace){0};
    for (bytes request; take_field(&requests, &request);) {
        stopwatch watch = {.clock = clock, .must_evict = cold};
        uint64_t sample[SAMPLE_NUMBERS];
        uint8_t *start = begin_field(out);
        edbench_sample_begin(&sampling, &watch);
        answer_call(request, out, memory, &watch);
        edbench_sample_end(&sampling, &watch, sample);
        end_field(out, start);
        if (watch.must_evict) { /* a warm sample must not pass for a cold one */
            *code = STATUS_UNSUPPORTED;
        }
        put_numbers(out, sample, SAMPLE_NUMBERS);
    }
}

static bool refuse(void) {
    return edbench_platform_write((const uint8_t[]){1, 0, 0, 0, STATUS_UNSUPPORTED}, 5);
}

static bool discard(size_t length, arena memory) {
    while (length > 0) {
        const size_t part = length < memory.left ? length : memory.left;
        if (!edbench_platform_read(memory.next, part)) {
            return false;
        }
        length -= part;
    }
    return true;
}

/* How much longer than a request that is not a measure its reply may be. */
static uint64_t reply_growth(bytes request) {
    while (request.length > 0 && (request.data[0] == OP_TAINTED || request.data[0] == OP_STEERED)) {
        bytes fields = {request.data + 1, request.length - 1};
        bytes digests;
        if ((request.data[0] == OP_STEERED && !take_field(&fields, &digests)) ||
            !take_field(&fields, &request)) {
            break;
        }
    }
    const bool has_many_keys = request.length > 0 && request.data[0] == OP_KEYGEN_MANY;
    return REPLY_GROWTH + (has_many_keys ? 2 * (uint64_t)request.length : 0);
}

static bool serve_one(arena memory, const timer *clock, bool evicts) {
    uint8_t header[LENGTH_BYTES];
    if (!edbench_platform_read(header, sizeof header)) {
        return false;
    }
    const size_t length = load_u32(header);
    uint8_t *body = arena_take(&memory, length);
    if (body == NULL || length == 0) {
        return discard(length, memory) && refuse();
    }
    if (!edbench_platform_read(body, length)) {
        return false;
    }

    const bool cold = evicts && body[0] == OP_MEASURE_COLD;
    const bool measured = cold || body[0] == OP_MEASURE;
    const bytes fields = {body + 1, length - 1};
    uint64_t room = length + reply_growth((bytes){body, length});
    for (bytes rest = fields, request; measured && take_field(&rest, &request);) {
        room += reply_growth(request);
    }
    writer out = {room <= memory.left ? arena_take(&memory, (size_t)room) : NULL};
    if (out.next == NULL) {
        return refuse();
    }
    uint8_t *start = begin_field(&out);
    if (measured) {
        answer_measure(fields, &out, memory, clock, cold);
    } else if (body[0] == OP_PACE) {
        answer_pace(fields, &out, clock);
    } else {
        answer_call((bytes){body, length}, &out, memory, &(stopwatch){.audits = true});
    }
    return send_frame(&out, start);
}

int edbench_serve(arena memory, const timer *clock) {
    if (edbench_init && edbench_init() != 0) {
        return 1;
    }
    const char *eviction = has_unit(clock, "instructions") ? NULL : edbench_platform_eviction();
    if (!send_handshake(memory, clock, eviction)) {
        return 1;
    }
    while (serve_one(memory, clock, eviction != NULL)) {
    }
    return 0;
}
