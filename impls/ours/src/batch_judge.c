/* The verdicts of a group: one random linear combination of its members' equations (Bernstein,
 * Duif, Lange, Schwabe and Yang, "High-speed high-security signatures", 2011) and, if that fails, a
 * search for the bad ones. */
#include "batch.h"
#include "scalar.h"
#include "util/bytes.h"

/* Measured on x86_64, where Bos-Coster is at no size ahead of both the others. */
enum { BATCH_PIPPENGER_FROM_TERMS = 96, BATCH_LANE_PIPPENGER_FROM_TERMS = 42 };

/* The search has a budget, counted in members summed. One costs about a third of a single check. */
enum {
    BATCH_SUM_OVERHEAD = 3, /* a sum's doublings */
    BATCH_REWARD = 2,       /* for each member that a sum spares its single check */
    BATCH_SMALLEST_PART = 2,
};

static void batch_set_term(edb_term *entry, const uint8_t scalar[32], uint16_t slot) {
    edb_residue_from_bytes(&entry->scalar, scalar);
    entry->slot = slot;
}

static const uint8_t *batch_response(const edb_group *group, const edb_member *member) {
    return group->items[member->item].signature + 32;
}

/* Writes the terms of a span's weighted sum, one for each distinct key, and counts them. */
static size_t batch_write_terms(const edb_group *group, const edb_span *span) {
    const edb_member *end = group->members + span->start + span->count;
    uint8_t base_scalar[32] = {0};
    uint8_t key_scalar[32] = {0};
    uint8_t weight[32] = {0};
    edb_term *next = group->terms;
    for (const edb_member *member = group->members + span->start; member < end; member++) {
        memcpy(weight, member->weight, EDB_WEIGHT_BYTES);
        edb_scalar_weigh_add(base_scalar, weight, batch_response(group, member), base_scalar);
        edb_scalar_weigh_add(key_scalar, weight, member->challenge, key_scalar);
        batch_set_term(next++, weight, member->commitment_slot);
        if (member + 1 == end || member[1].key_slot != member->key_slot) {
            batch_set_term(next++, key_scalar, member->key_slot);
            memset(key_scalar, 0, sizeof key_scalar);
        }
    }
    batch_set_term(next++, base_scalar, EDB_BASE_SLOT);
    return (size_t)(next - group->terms);
}

/* Sets span->sum, and returns whether the combined equation holds. */
static bool batch_span_holds_vartime(const edb_group *group, edb_span *span,
                                     edb_batch_algorithm algorithm) {
    const size_t count = batch_write_terms(group, span);
    if (algorithm == EDB_BATCH_AUTOMATIC) {
        const size_t threshold =
            edb_cpu_use_avx2() ? BATCH_LANE_PIPPENGER_FROM_TERMS : BATCH_PIPPENGER_FROM_TERMS;
        algorithm = count < threshold ? EDB_BATCH_STRAUS : EDB_BATCH_PIPPENGER;
    }
    return EDB_PUBLIC_LANE_OPERATION(sum_terms_vartime)(&span->sum, group->terms, count,
                                                        group->slots, algorithm, group->workspace);
}

/* A member's own equation, by single verification's code and with the challenge already at hand.
 * The batch's rules have admitted the member, so the most lenient cofactored ones serve. */
static bool batch_member_holds_vartime(const edb_group *group, const edb_member *member) {
    edb_claim claim = {
        .signature = group->items[member->item].signature,
        .public_key = group->items[member->item].public_key,
        .rules = EDB_ACCEPT_SMALL_ORDER_A | EDB_ACCEPT_NONCANONICAL_A | EDB_ACCEPT_NONCANONICAL_R,
    };
    memcpy(claim.challenge, member->challenge, sizeof claim.challenge);
    return EDB_PUBLIC_LANE_OPERATION(claim_holds_vartime)(&claim);
}

static void batch_accept(const edb_group *group, const edb_span *span, uint8_t *valid) {
    for (size_t i = span->start; valid != NULL && i < span->start + span->count; i++) {
        valid[group->members[i].item] = 1;
    }
}

/* Finds the valid members of suspects[0], whose equation has failed.
 *
 * A failed span is split by summing a first part, at most half of it; the rest's sum follows by
 * subtraction. The parts keep their weights, which depend on the whole group. A part stacked above
 * another is at most half of the span that both came from, which bounds the stack.
 *
 * The budget starts at one more sum of the whole group, and grows only by less than the single
 * checks that were saved. A span that it cannot split is checked member by member. */
static void batch_search_vartime(const edb_group *group, uint8_t *valid) {
    size_t budget = group->member_count;
    for (size_t depth = 1; depth > 0;) {
        edb_span *rest = &group->suspects[depth - 1];
        const size_t affordable = budget > BATCH_SUM_OVERHEAD ? budget - BATCH_SUM_OVERHEAD : 0;
        const size_t size = rest->count / 2 < affordable ? rest->count / 2 : affordable;
        if (size < BATCH_SMALLEST_PART) {
            for (size_t i = rest->start; i < rest->start + rest->count; i++) {
                const edb_member *member = &group->members[i];
                valid[member->item] = batch_member_holds_vartime(group, member);
            }
            depth--;
            continue;
        }
        edb_span part = {.start = rest->start, .count = size};
        const bool part_holds = batch_span_holds_vartime(group, &part, EDB_BATCH_AUTOMATIC);
        budget -= size + BATCH_SUM_OVERHEAD;
        rest->start += size;
        rest->count -= size;
        if (EDB_PUBLIC_OPERATION(sum_subtract_vartime)(&rest->sum, &part.sum)) {
            batch_accept(group, rest, valid);
            budget += BATCH_REWARD * rest->count;
            depth--;
        }
        if (part_holds) {
            batch_accept(group, &part, valid);
            budget += BATCH_REWARD * part.count;
        } else {
            group->suspects[depth++] = part;
        }
    }
}

bool edb_group_judge_vartime(const edb_group *group, edb_batch_algorithm algorithm,
                             uint8_t *valid) {
    edb_span *whole = &group->suspects[0];
    whole->start = 0;
    whole->count = group->member_count;
    if (whole->count == 0) {
        return true;
    }
    const bool alone = whole->count == 1;
    if (alone ? batch_member_holds_vartime(group, group->members)
              : batch_span_holds_vartime(group, whole, algorithm)) {
        batch_accept(group, whole, valid);
        return true;
    }
    if (valid != NULL && !alone) {
        batch_search_vartime(group, valid);
    }
    return false;
}
