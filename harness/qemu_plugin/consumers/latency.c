/* Reports where a call ran an instruction whose time may depend on its operands:
 *
 * division_ADDRESS=0        an integer division
 * division_ADDRESS=ROUTINE  a block ends there, and goes on to a routine that divides
 * slow_ADDRESS=N            an instruction of the caller's Nth kind
 * knows_divisions=1         or 0, for a guest whose divisions it cannot decode */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../arm/decode.h"

enum { MAX_ROUTINES = 64, MAX_KINDS = 16 };

typedef struct place {
    const char *key;
    uint64_t address, value;
    bool reached;
    struct place *next;
} place;

static const char DIVISION[] = "division", SLOW[] = "slow";
static char guest[32];
static uint64_t routines[MAX_ROUTINES];
static size_t routine_count;
static uint64_t kinds[2 * MAX_KINDS]; /* a mask and a value for each */
static size_t kind_count;
static place *places;

typedef struct {
    bool is_routine;
    size_t count;
    place *found[];
} block_note;

static place *place_at(const char *key, uint64_t address, uint64_t value) {
    for (place *known = places; known != NULL; known = known->next) {
        if (known->address == address && known->value == value && known->key == key) {
            return known;
        }
    }
    place *fresh = allocate(sizeof *fresh);
    *fresh = (place){key, address, value, false, places};
    return places = fresh;
}

/* div and idiv are opcodes f6 and f7 with 6 or 7 in ModRM's middle field. */
static bool x86_divides(const instruction *one, bool has_rex) {
    static const uint8_t prefixes[] = {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x67, 0xf2, 0xf3};
    for (size_t i = 0; i + 1 < one->size && i + 1 < sizeof one->bytes; i++) {
        const uint8_t byte = one->bytes[i];
        if (memchr(prefixes, byte, sizeof prefixes) == NULL && !(has_rex && byte >> 4 == 4)) {
            return (byte & 0xfe) == 0xf6 && (one->bytes[i + 1] & 0x30) == 0x30;
        }
    }
    return false;
}

static bool is_guest(const char *name) {
    return strcmp(guest, name) == 0;
}

static bool is_arm(void) {
    return is_guest("aarch64") || is_guest("arm");
}

static bool is_riscv(void) {
    return is_guest("riscv32") || is_guest("riscv64");
}

static bool knows_divisions(void) {
    return is_arm() || is_riscv() || is_guest("mips") || is_guest("i386") || is_guest("x86_64");
}

/* The first four bytes, as the guest's manual writes them. */
static uint32_t word_of(const instruction *one) {
    uint32_t word = 0;
    for (unsigned i = 0; i < 4; i++) {
        word |= (uint32_t)one->bytes[i] << 8 * (is_guest("mips") ? 3 - i : i);
    }
    return word;
}

static bool divides(const instruction *one, uint32_t word) {
    if (is_guest("mips")) {
        return (word & 0xfc00003e) == 0x1a; /* div and divu */
    }
    if (is_riscv()) {
        return (word & 0xfe004077) == 0x02004033; /* div and rem: signed or not, whole or word */
    }
    return (is_guest("i386") || is_guest("x86_64")) && x86_divides(one, is_guest("x86_64"));
}

static place *place_of(const instruction *one, const operation *decoded) {
    const uint32_t word = is_arm() ? decoded->word : word_of(one);
    for (size_t i = 0; i < kind_count; i++) {
        if ((word & kinds[2 * i]) == kinds[2 * i + 1]) {
            return place_at(SLOW, one->address, i);
        }
    }
    return decoded->kind == DIVIDE || divides(one, word) ? place_at(DIVISION, one->address, 0)
                                                         : NULL;
}

static block_note *examine(const block *code) {
    block_note *note = allocate(sizeof *note + code->length * sizeof(place *));
    operation *arm = allocate(code->length * sizeof *arm);
    if (is_arm()) {
        decode(code, is_guest("arm") ? aarch32_set(code) : A64, arm);
    }
    for (size_t i = 0; i < code->length; i++) {
        note->found[note->count] = place_of(&code->code[i], &arm[i]);
        note->count += note->found[note->count] != NULL;
    }
    free(arm);
    for (size_t i = 0; i < routine_count; i++) {
        note->is_routine |= routines[i] == code->start;
    }
    return note;
}

static void take(const step *done, void **note) {
    static uint64_t came_from;
    if (*note == NULL) {
        *note = examine(done->code);
    }
    const block_note *known = *note;
    for (size_t i = 0; i < known->count; i++) {
        known->found[i]->reached = true;
    }
    if (known->is_routine) {
        place_at(DIVISION, came_from, done->code->start)->reached = true;
    }
    came_from = done->code->code[done->code->length - 1].address;
}

static void report(FILE *out) {
    (void)fprintf(out, " knows_divisions=%d", knows_divisions());
    for (place *known = places; known != NULL; known = known->next) {
        if (known->reached) {
            (void)fprintf(out, " %s_%" PRIu64 "=%" PRIu64, known->key, known->address,
                          known->value);
        }
        known->reached = false;
    }
}

static size_t read_list(const char *list, uint64_t *numbers, size_t most) {
    size_t count = 0;
    for (char *end = NULL; *list == ':' && count < most; list = end) {
        numbers[count++] = strtoull(list + 1, &end, 10);
    }
    return count;
}

const consumer *latency(const char *target, const char *program, const char *routine_list,
                        const char *slow_list) {
    static const consumer self = {take, report};
    (void)snprintf(guest, sizeof guest, "%s", target);
    if (is_guest("arm")) {
        read_mapping_symbols(program);
    }
    routine_count = read_list(routine_list, routines, MAX_ROUTINES);
    kind_count = read_list(slow_list, kinds, sizeof kinds / sizeof *kinds) / 2;
    return &self;
}
