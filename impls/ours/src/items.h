/* The check of a list of edb_item that every call on one makes first. */
#ifndef EDB_ITEMS_H
#define EDB_ITEMS_H

#include <stdbool.h>

#include "edb25519.h"

static inline bool items_are_usable(const edb_item *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (items[i].signature == NULL || items[i].public_key == NULL ||
            (items[i].message == NULL && items[i].message_len > 0)) {
            return false;
        }
    }
    return true;
}

#endif
