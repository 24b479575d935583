/* Many keys or signatures in one call. Each step of sign.c is taken for a whole group, which so
 * shares the lanes and one inversion. The stack is wiped once, after the last group. */
#include "bulk.h"
#include "hash_many.h"
#include "signing_key.h"
#include "wipe.h"

/* Erases the variables and spills of the functions that are never inlined. */
EDB_NEVER_INLINED(void, bulk_wipe_stack, (void)) {
    WIPE_ALIGNED uint8_t frames[EDB_BULK_WIPE_BYTES];
    wipe_traces(frames, sizeof frames);
}

static size_t bulk_group_size(size_t left) {
    return left < EDB_BULK_GROUP ? left : EDB_BULK_GROUP;
}

/* What edb_hash_many takes and gives, and the encoded multiples of B. */
typedef struct {
    edb_hash_input inputs[EDB_BULK_GROUP];
    uint8_t digests[EDB_BULK_GROUP * EDB_SHA512_BYTES];
    uint8_t points[EDB_BULK_GROUP * 32];
} bulk_work;

/* Sets the scalar and the prefix of each key, from the seeds that are the inputs. */
static void bulk_expand_secrets(uint8_t keys[][KEY_PUBLIC], bulk_work *work, size_t count) {
    bind_memory_functions();
    edb_hash_many(work->digests, work->inputs, count);
    for (size_t i = 0; i < count; i++) {
        key_from_digest(keys[i], work->digests + EDB_SHA512_BYTES * i);
    }
}

/* Fills `keys` or, if that is NULL, `pks` and `sks`: each from number `first` on. */
EDB_NEVER_INLINED(void, bulk_make_keys,
                  (edb_signing_key * keys, uint8_t *pks, uint8_t *sks, const uint8_t *seeds,
                   size_t first, size_t count)) {
    bulk_work work = {0};
    uint8_t secrets[EDB_BULK_GROUP][KEY_PUBLIC];
    uint8_t scalars[EDB_BULK_GROUP * 32] = {0};
    for (size_t i = 0; i < count; i++) {
        work.inputs[i].first = seeds + EDB_SEED_BYTES * (first + i);
    }
    bulk_expand_secrets(secrets, &work, count);
    for (size_t i = 0; i < count; i++) {
        copy_bytes(scalars + 32 * i, secrets[i] + KEY_SCALAR, 32);
    }
    EDB_LANE_OPERATION(base_multiples)(work.points, scalars, count);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *pk = work.points + EDB_PUBLIC_KEY_BYTES * i;
        if (keys != NULL) {
            copy_bytes(keys[first + i].opaque, secrets[i], KEY_PUBLIC);
            copy_bytes(keys[first + i].opaque + KEY_PUBLIC, pk, EDB_PUBLIC_KEY_BYTES);
            key_mark_ready(&keys[first + i]);
        } else {
            uint8_t *sk = sks + EDB_SECRET_KEY_BYTES * (first + i);
            copy_bytes(sk, work.inputs[i].first, EDB_SEED_BYTES);
            copy_bytes(sk + EDB_SEED_BYTES, pk, EDB_PUBLIC_KEY_BYTES);
            copy_bytes(pks + EDB_PUBLIC_KEY_BYTES * (first + i), pk, EDB_PUBLIC_KEY_BYTES);
        }
    }
}

static int bulk_keys(edb_signing_key *keys, uint8_t *pks, uint8_t *sks, const uint8_t *seeds,
                     size_t count) {
    if (count > 0 && (seeds == NULL || (keys == NULL && (pks == NULL || sks == NULL)))) {
        return EDB_BAD_ARGUMENT;
    }
    for (size_t done = 0; done < count; done += bulk_group_size(count - done)) {
        bulk_make_keys(keys, pks, sks, seeds, done, bulk_group_size(count - done));
    }
    bulk_wipe_stack();
    return EDB_OK;
}

int edb_signing_key_init_many(edb_signing_key *keys, const uint8_t *seeds, size_t count) {
    return bulk_keys(keys, NULL, NULL, seeds, count);
}

int edb_seed_keypair_many(uint8_t *pks, uint8_t *sks, const uint8_t *seeds, size_t count) {
    return bulk_keys(NULL, pks, sks, seeds, count);
}

/* One signature to make. `secret` is a scalar and a prefix. */
typedef struct {
    const uint8_t *secret, *public_key, *message;
    size_t message_len;
} bulk_job;

/* Nothing is written until each message has been read twice. So even an overlap, which the calls
 * forbid, cannot give one nonce two challenges, and so reveal a key. */
static void bulk_sign_group(uint8_t *sigs, const bulk_job *jobs, size_t count, bulk_work *work) {
    uint8_t nonces[EDB_BULK_GROUP * 32] = {0};
    for (size_t i = 0; i < count; i++) {
        work->inputs[i] = (edb_hash_input){jobs[i].secret + KEY_PREFIX, NULL, jobs[i].message,
                                           jobs[i].message_len};
    }
    edb_hash_many(work->digests, work->inputs, count);
    for (size_t i = 0; i < count; i++) {
        edb_scalar_reduce(nonces + 32 * i, work->digests + EDB_SHA512_BYTES * i);
        work->inputs[i].first = work->points + 32 * i;
        work->inputs[i].second = jobs[i].public_key;
    }
    EDB_LANE_OPERATION(base_multiples)(work->points, nonces, count);
    edb_hash_many(work->digests, work->inputs, count);
    for (size_t i = 0; i < count; i++) {
        uint8_t *signature = work->digests + EDB_SHA512_BYTES * i;
        edb_scalar_reduce(signature, signature);
        edb_scalar_multiply_add(signature + 32, signature, jobs[i].secret + KEY_SCALAR,
                                nonces + 32 * i);
        copy_bytes(signature, work->points + 32 * i, 32);
    }
    copy_bytes(sigs, work->digests, EDB_SIGNATURE_BYTES * count);
}

EDB_NEVER_INLINED(void, bulk_sign_with_keys,
                  (uint8_t * sigs, const edb_signing_item *items, size_t count)) {
    bulk_work work = {0};
    bulk_job jobs[EDB_BULK_GROUP];
    bind_memory_functions();
    for (size_t i = 0; i < count; i++) {
        const uint8_t *key = items[i].key->opaque;
        jobs[i] = (bulk_job){key, key + KEY_PUBLIC, items[i].message, items[i].message_len};
    }
    bulk_sign_group(sigs, jobs, count, &work);
}

EDB_NEVER_INLINED(void, bulk_sign_with_seeds,
                  (uint8_t * sigs, const edb_secret_key_item *items, size_t count)) {
    bulk_work work = {0};
    bulk_job jobs[EDB_BULK_GROUP];
    uint8_t secrets[EDB_BULK_GROUP][KEY_PUBLIC];
    for (size_t i = 0; i < count; i++) {
        const uint8_t *sk = items[i].secret_key;
        work.inputs[i].first = sk;
        jobs[i] =
            (bulk_job){secrets[i], sk + EDB_SEED_BYTES, items[i].message, items[i].message_len};
    }
    bulk_expand_secrets(secrets, &work, count);
    bulk_sign_group(sigs, jobs, count, &work);
}

int edb_signing_key_sign_many(uint8_t *sigs, const edb_signing_item *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (sigs == NULL || items == NULL || items[i].key == NULL ||
            items[i].key->opaque[KEY_READY] != 1 ||
            (items[i].message == NULL && items[i].message_len > 0)) {
            return EDB_BAD_ARGUMENT;
        }
    }
    for (size_t done = 0; done < count; done += bulk_group_size(count - done)) {
        bulk_sign_with_keys(sigs + EDB_SIGNATURE_BYTES * done, items + done,
                            bulk_group_size(count - done));
    }
    bulk_wipe_stack();
    return EDB_OK;
}

int edb_sign_many(uint8_t *sigs, const edb_secret_key_item *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (sigs == NULL || items == NULL || items[i].secret_key == NULL ||
            (items[i].message == NULL && items[i].message_len > 0)) {
            return EDB_BAD_ARGUMENT;
        }
    }
    for (size_t done = 0; done < count; done += bulk_group_size(count - done)) {
        bulk_sign_with_seeds(sigs + EDB_SIGNATURE_BYTES * done, items + done,
                             bulk_group_size(count - done));
    }
    bulk_wipe_stack();
    return EDB_OK;
}
