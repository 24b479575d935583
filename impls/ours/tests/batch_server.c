/* Serves long batches to the tests: it signs them itself, and counts the back end's work. Link it
 * with --wrap for the three operations below, on a portable or a vector back end. */
#include "../src/batch.h"
#include "../src/util/bytes.h"
#include "line_server.h"

#if EDB_WITH_IFMA
#define WRAPPED(prefix, name) prefix##edb_ifma_##name
#elif EDB_WITH_AVX2
#define WRAPPED(prefix, name) prefix##edb_fma_##name
#elif EDB_WITH_PORTABLE32
#define WRAPPED(prefix, name) prefix##edb_portable32_##name
#else
#define WRAPPED(prefix, name) prefix##edb_portable64_##name
#endif

/* terms[algorithm] counts the terms of combined equations. */
static struct { uint32_t decoded, singles, terms[EDB_BATCH_PIPPENGER + 1]; } work;

__typeof__(WRAPPED(, fill_slots_vartime)) WRAPPED(__real_, fill_slots_vartime);
__typeof__(WRAPPED(, sum_terms_vartime)) WRAPPED(__real_, sum_terms_vartime);
__typeof__(WRAPPED(, claim_holds_vartime)) WRAPPED(__real_, claim_holds_vartime);

bool WRAPPED(__wrap_, claim_holds_vartime)(const edb_claim *claim) {
    work.singles++;
    return WRAPPED(__real_, claim_holds_vartime)(claim);
}

void WRAPPED(__wrap_, fill_slots_vartime)(edb_table_point *slots, bool *on_curve,
                                          const uint8_t *const *encodings, size_t count) {
    work.decoded += (uint32_t)count;
    WRAPPED(__real_, fill_slots_vartime)(slots, on_curve, encodings, count);
}

bool WRAPPED(__wrap_, sum_terms_vartime)(edb_sum *sum, const edb_term *terms, size_t count,
                                         const edb_table_point *slots,
                                         edb_batch_algorithm algorithm, void *workspace) {
    work.terms[algorithm] += (uint32_t)count;
    return WRAPPED(__real_, sum_terms_vartime)(sum, terms, count, slots, algorithm, workspace);
}

enum { MAX_ITEMS = EDB_GROUP_ITEMS + 8, CANARY = 0xc5, MARGIN = 64 };

/* Item `index` has a key of its own, or one of three shared keys. Its message is its index. */
static edb_item signed_item(size_t index, bool shared) {
    static struct {
        uint8_t signature[64], public_key[32], message[8];
        bool ready;
    } cache[2][MAX_ITEMS], *entry;
    require(index < MAX_ITEMS, "a shorter batch");
    entry = &cache[shared][index];
    if (!entry->ready) {
        uint8_t seed[32] = {0};
        uint8_t sk[64];
        store_le64(seed, shared ? MAX_ITEMS + index % 3 : index);
        store_le64(entry->message, index);
        edb_seed_keypair(entry->public_key, sk, seed);
        edb_sign(entry->signature, entry->message, 8, sk);
        entry->ready = true;
    }
    return (edb_item){entry->signature, entry->public_key, entry->message, 8};
}

/* (rules, algorithm, scratch offset, scratch shortfall), the items -> status, verdicts, work */
static void answer(argument settings, const edb_item *items, size_t size) {
    static const uint8_t entropy[32] = {0};
    const uint8_t *chosen = exactly(4, settings);
    const size_t start = MARGIN + chosen[2];
    const size_t end = start + edb_batch_scratch_bytes(size) - chosen[3];
    uint8_t *memory = allocate(end + MARGIN);
    uint8_t *valid = allocate(size);
    memset(memory, CANARY, end + MARGIN);
    for (size_t i = 0; i < size; i++) {
        valid[i] = CANARY;
    }
    memset(&work, 0, sizeof work);
    const int status = edb_verify_batch_with(items, size, valid, entropy, memory + start,
                                             end - start, chosen[0], chosen[1]);
    for (size_t i = 0; i < end + MARGIN; i++) {
        const bool may_change = status >= EDB_INVALID && i >= start && i < end;
        require(may_change || memory[i] == CANARY, "no stray write");
    }
    reply_byte(status);
    reply(valid, size);
    reply(&work, sizeof work);
    free(valid);
    free(memory);
}

/* -> the scratch bytes for 64, 1,024 and any number of items */
COMMAND(bounds) {
    const size_t bytes[] = {edb_batch_scratch_bytes(64), edb_batch_scratch_bytes(1024),
                            edb_batch_scratch_bytes(SIZE_MAX)};
    (void)in;
    reply(bytes, sizeof bytes);
}

/* settings, then a byte for each item: 1 shares its key, and 2 cuts its message short */
COMMAND(generated) {
    edb_item *items = (void *)allocate(in[1].length * sizeof *items);
    for (size_t i = 0; i < in[1].length; i++) {
        items[i] = signed_item(i, in[1].bytes[i] & 1);
        items[i].message_len -= in[1].bytes[i] >> 1;
    }
    answer(in[0], items, in[1].length);
    free(items);
}

static edb_item *read_items(const argument *in, size_t size) {
    edb_item *items = (void *)allocate(size * sizeof *items);
    for (size_t i = 0; i < size; i++, in += 3) {
        items[i] = (edb_item){in[0].bytes, in[1].bytes, in[2].bytes, in[2].length};
    }
    return items;
}

/* settings, then signature, public key and message for each item */
COMMAND(given) {
    edb_item *items = read_items(in + 1, count / 3);
    answer(in[0], items, count / 3);
    free(items);
}

/* entropy, then two items -> the weight of each */
COMMAND(weights) {
    edb_member members[2];
    edb_item *items = read_items(in + 1, 2);
    edb_group group = {.items = items, .item_count = 2, .members = members};
    group.slots = (void *)allocate(5 * sizeof *group.slots);
    group.workspace = allocate(sum_workspace_bytes(5));
    edb_group_read_vartime(&group, 0, exactly(32, in[0]));
    for (size_t i = 0; i < group.member_count; i++) {
        reply(members[i].weight, EDB_WEIGHT_BYTES);
    }
    free(group.workspace);
    free(group.slots);
    free(items);
}

int main(void) {
    static const command commands[] = {
        ENTRY(generated), ENTRY(given), ENTRY(bounds), ENTRY(weights), {NULL, NULL}};
    return serve(commands);
}
