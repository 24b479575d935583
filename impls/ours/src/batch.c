/* The public batch calls: their arguments, and the layout of their scratch memory. */
#include "batch.h"

#include "items.h"
#include "util/bytes.h"

enum { BATCH_ALIGNMENT = 64 };
_Static_assert(BATCH_ALIGNMENT % EDB_WORKSPACE_ALIGNMENT == 0, "vectors must be aligned");

/* Where each array of a group starts, counted from the aligned start of the scratch memory. */
typedef struct {
    size_t members, slots, terms, suspects, workspace, end;
} batch_layout;

static size_t batch_after(size_t start, size_t bytes) {
    return start + (bytes + BATCH_ALIGNMENT - 1) / BATCH_ALIGNMENT * BATCH_ALIGNMENT;
}

static batch_layout batch_lay_out(size_t count) {
    const size_t items = count < EDB_GROUP_ITEMS ? count : EDB_GROUP_ITEMS;
    const size_t points = 2 * items + 1;
    const size_t item_bits = scalar_length_vartime(&(edb_residue){{items}});
    batch_layout at;
    at.members = 0;
    at.slots = batch_after(at.members, items * sizeof(edb_member));
    at.terms = batch_after(at.slots, points * sizeof(edb_table_point));
    at.suspects = batch_after(at.terms, points * sizeof(edb_term));
    at.workspace = batch_after(at.suspects, item_bits * sizeof(edb_span));
    at.end = at.workspace + sum_workspace_bytes(points);
    return at;
}

size_t edb_batch_scratch_bytes(size_t count) {
    return count == 0 ? 0 : BATCH_ALIGNMENT - 1 + batch_lay_out(count).end;
}

static edb_group batch_place_group(const edb_item *items, size_t count, void *scratch) {
    const batch_layout at = batch_lay_out(count);
    uint8_t *start = (uint8_t *)scratch + (0 - (uintptr_t)scratch) % BATCH_ALIGNMENT;
    return (edb_group){
        .items = items,
        .item_count = count,
        .members = (void *)(start + at.members),
        .slots = (void *)(start + at.slots),
        .terms = (void *)(start + at.terms),
        .suspects = (void *)(start + at.suspects),
        .workspace = start + at.workspace,
    };
}

int edb_verify_batch_with(const edb_item *items, size_t count, uint8_t *valid,
                          const uint8_t entropy[32], void *scratch, size_t scratch_len,
                          edb_rules rules, edb_batch_algorithm algorithm) {
    if (valid != NULL && count > 0) {
        memset(valid, 0, count);
    }
    edb_rule_flags flags;
    if (!edb_rules_to_flags(&flags, rules) || (size_t)algorithm > EDB_BATCH_PIPPENGER) {
        return EDB_BAD_ARGUMENT;
    }
    if (flags & EDB_COFACTORLESS) {
        return EDB_UNSUPPORTED_RULES;
    }
    if (count > 0 &&
        (items == NULL || entropy == NULL || scratch == NULL ||
         scratch_len < edb_batch_scratch_bytes(count) || !items_are_usable(items, count))) {
        return EDB_BAD_ARGUMENT;
    }

    int status = EDB_OK;
    for (size_t done = 0; done < count && (status == EDB_OK || valid != NULL);) {
        const size_t size = even_share(count - done, EDB_GROUP_ITEMS);
        edb_group group = batch_place_group(items + done, size, scratch);
        edb_group_read_vartime(&group, flags, entropy);
        if (group.member_count < size) {
            status = EDB_INVALID;
        }
        if ((status == EDB_OK || valid != NULL) &&
            !edb_group_judge_vartime(&group, algorithm, valid == NULL ? NULL : valid + done)) {
            status = EDB_INVALID;
        }
        done += size;
    }
    return status;
}

int edb_verify_batch(const edb_item *items, size_t count, uint8_t *valid, const uint8_t entropy[32],
                     void *scratch, size_t scratch_len) {
    return edb_verify_batch_with(items, count, valid, entropy, scratch, scratch_len,
                                 EDB_RULES_DEFAULT, EDB_BATCH_AUTOMATIC);
}
