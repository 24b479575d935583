/* SHA-512 of several messages, four at a time where the CPU has the lanes. */
#ifndef EDB_HASH_MANY_H
#define EDB_HASH_MANY_H

#include "sha512.h"

/* A message in three pieces, which is the shape of R, A and M. */
typedef struct {
    const uint8_t *first, *second; /* 32 bytes each; `second` may be NULL, for none */
    const uint8_t *rest;           /* may be NULL when rest_length is 0 */
    size_t rest_length;
} edb_hash_input;

/* Writes `count` digests, which must not overlap the messages. */
void edb_hash_many_vartime(uint8_t *digests, const edb_hash_input *inputs, size_t count);

/* The same for secrets: only the lengths steer it, and it keeps out of AVX-512, as the rest of
 * signing does. The caller wipes the stack. */
void edb_hash_many(uint8_t *digests, const edb_hash_input *inputs, size_t count);

#endif
