/* A lane that ends its message takes the next one, so unequal lengths leave none idle. The last
 * messages, too few to be worth a vector, are finished one at a time. */
#include "hash_many.h"

#include "sha512_kernels.h"
#include "util/cpu.h"

/* A build that emulates IFMA is for a CPU without AVX-512. */
#if EDB_WITH_IFMA && !defined(EDB_EMULATE_IFMA)
#define MANY_WITH_AVX512 1
#else
#define MANY_WITH_AVX512 0
#endif

static void many_hash_one(uint8_t digest[EDB_SHA512_BYTES], const edb_hash_input *input) {
    edb_sha512_ctx hash;
    edb_sha512_init(&hash);
    edb_sha512_update(&hash, input->first, 32);
    edb_sha512_update(&hash, input->second, input->second != NULL ? 32 : 0);
    edb_sha512_update(&hash, input->rest, input->rest_length);
    edb_sha512_final(&hash, digest);
}

#if EDB_WITH_AVX2

SHA512_AVX2_INLINE sha512_x4 many_shuffle(sha512_x4 words, uint64_t even, uint64_t odd) {
    const sha512_x4 order = {even, odd, even, odd};
    sha512_x4 shuffled;
    __asm__("vpshufb %2, %1, %0" : "=x"(shuffled) : "x"(words), "xm"(order));
    return shuffled;
}

#define FOUR_NAME many_compress_avx2
#define FOUR_TARGET SHA512_AVX2
#define FOUR_ROTATE(x, count) ((x) >> (count) ^ (x) << (64 - (count)))
#define FOUR_ROTATE_BYTE(x) many_shuffle(x, SHA512_ROTATE_BYTE)
#define FOUR_XOR(x, y, z) ((x) ^ (y) ^ (z))
#define FOUR_CHOICE(x, y, z) ((z) ^ ((x) & ((y) ^ (z))))
#define FOUR_MAJORITY(x, y, z) ((y) ^ (((x) ^ (y)) & ((y) ^ (z))))
#include "hash_four.h"

#if MANY_WITH_AVX512
/* `table` is the truth table of a function of three bits. */
#define MANY_TERNARY(x, y, z, table)                                                    \
    __extension__({                                                                     \
        sha512_x4 bits = (x);                                                           \
        __asm__("vpternlogq %3, %2, %1, %0" : "+v"(bits) : "v"(y), "v"(z), "i"(table)); \
        bits;                                                                           \
    })

#define FOUR_NAME many_compress_avx512
#define FOUR_TARGET __attribute__((target("avx2,bmi,bmi2,avx512f,avx512vl")))
#define FOUR_ROTATE(x, count)                                              \
    __extension__({                                                        \
        sha512_x4 rotated;                                                 \
        __asm__("vprorq %2, %1, %0" : "=v"(rotated) : "v"(x), "i"(count)); \
        rotated;                                                           \
    })
#define FOUR_ROTATE_BYTE(x) FOUR_ROTATE(x, 8)
#define FOUR_XOR(x, y, z) MANY_TERNARY(x, y, z, 0x96)
#define FOUR_CHOICE(x, y, z) MANY_TERNARY(x, y, z, 0xca)
#define FOUR_MAJORITY(x, y, z) MANY_TERNARY(x, y, z, 0xe8)
#include "hash_four.h"
#endif

typedef struct {
    uint8_t block[EDB_SHA512_BLOCK_BYTES]; /* for those that do not lie whole in `rest` */
    enum { LANE_IDLE, LANE_FIRST, LANE_REST, LANE_LENGTH, LANE_ENDED } stage;
    size_t message;
    size_t taken; /* of `rest` */
} many_lane;

/* Returns the next block of the lane's padded message. */
SHA512_AVX2_INLINE const uint8_t *many_next_block(many_lane *lane, const edb_hash_input *input) {
    enum { LENGTH_OFFSET = EDB_SHA512_BLOCK_BYTES - 16 };
    const size_t left = input->rest_length - lane->taken;
    const size_t head = input->second != NULL ? 64 : 32;
    size_t used = 0;
    if (lane->stage == LANE_REST && left >= EDB_SHA512_BLOCK_BYTES) {
        lane->taken += EDB_SHA512_BLOCK_BYTES;
        return input->rest + (lane->taken - EDB_SHA512_BLOCK_BYTES);
    }
    EDB_UNROLL
    for (size_t i = 0; i < EDB_SHA512_BLOCK_BYTES; i += sizeof(sha512_x4)) {
        memcpy(lane->block + i, &(sha512_x4){0}, sizeof(sha512_x4));
    }
    if (lane->stage == LANE_FIRST) {
        memcpy(lane->block, input->first, 32);
        if (input->second != NULL) {
            memcpy(lane->block + 32, input->second, 32);
        }
        used = head;
    }
    if (lane->stage != LANE_LENGTH) {
        const size_t room = EDB_SHA512_BLOCK_BYTES - used;
        const size_t length = left < room ? left : room;
        if (length > 0) {
            memcpy(lane->block + used, input->rest + lane->taken, SHA512_OPAQUE(length));
        }
        lane->taken += length;
        used += length;
        lane->stage = LANE_REST;
        if (length < room) {
            lane->block[used] = 0x80;
            lane->stage = LANE_LENGTH;
        }
    }
    if (used < LENGTH_OFFSET) {
        const uint64_t length = (uint64_t)input->rest_length + head;
        store_be64(lane->block + LENGTH_OFFSET, length >> 61);
        store_be64(lane->block + LENGTH_OFFSET + 8, length << 3);
        lane->stage = LANE_ENDED;
    }
    return lane->block;
}

/* Ends a lane's message without the other lanes. Each pass takes at least one block. */
SHA512_AVX2 static void many_finish_alone(uint64_t state[8], many_lane *lane,
                                          const edb_hash_input *input) {
    while (lane->stage != LANE_ENDED) {
        const size_t whole = (input->rest_length - lane->taken) / EDB_SHA512_BLOCK_BYTES;
        if (lane->stage == LANE_REST && whole > 0) {
            edb_sha512_blocks(state, input->rest + lane->taken, whole);
            lane->taken += whole * EDB_SHA512_BLOCK_BYTES;
        }
        edb_sha512_blocks(state, many_next_block(lane, input), 1);
    }
}

/* Writes the digest of lane `index`, and frees the lane. */
SHA512_AVX2_INLINE void many_retire(uint8_t *digests, const edb_hash_input *inputs, many_lane *lane,
                                    const sha512_x4 state[8], size_t index) {
    uint8_t *digest = digests + EDB_SHA512_BYTES * lane->message;
    uint64_t words[8];
    EDB_UNROLL
    for (size_t i = 0; i < 8; i++) {
        words[i] = state[i][index];
    }
    if (lane->stage != LANE_ENDED) {
        many_finish_alone(words, lane, &inputs[lane->message]);
    }
    EDB_UNROLL
    for (size_t i = 0; i < 8; i++) {
        store_be64(digest + 8 * i, words[i]);
    }
    lane->stage = LANE_IDLE;
}

/* `compress` is used while at least `fewest` lanes are busy, so each pass takes a block. */
SHA512_AVX2 static void many_in_lanes(uint8_t *digests, const edb_hash_input *inputs, size_t count,
                                      size_t fewest,
                                      void compress(sha512_x4 *, const uint8_t *const *)) {
    sha512_x4 state[8];
    many_lane lanes[4];
    size_t started = 0;
    size_t busy = 0;
    for (size_t j = 0; j < 4; j++) {
        lanes[j].stage = LANE_IDLE;
    }
    memset(state, 0, sizeof state);
    for (;;) {
        const uint8_t *blocks[4];
        for (size_t j = 0; j < 4 && started < count; j++) {
            if (lanes[j].stage == LANE_IDLE) {
                lanes[j].stage = LANE_FIRST;
                lanes[j].message = started++;
                lanes[j].taken = 0;
                busy++;
                EDB_UNROLL
                for (size_t i = 0; i < 8; i++) {
                    state[i][j] = edb_sha512_initial_state[i];
                }
            }
        }
        if (busy < fewest) {
            break; /* a lane is idle, so every message has started */
        }
        for (size_t j = 0; j < 4; j++) {
            /* An idle lane hashes any 128 bytes. */
            blocks[j] = lanes[j].stage == LANE_IDLE
                            ? (const uint8_t *)edb_sha512_round_constants
                            : many_next_block(&lanes[j], &inputs[lanes[j].message]);
        }
        compress(state, blocks);
        for (size_t j = 0; j < 4; j++) {
            if (lanes[j].stage == LANE_ENDED) {
                many_retire(digests, inputs, &lanes[j], state, j);
                busy--;
            }
        }
    }
    for (size_t j = 0; j < 4; j++) {
        if (lanes[j].stage != LANE_IDLE) {
            many_retire(digests, inputs, &lanes[j], state, j);
        }
    }
    __builtin_ia32_vzeroall();
}

#endif

/* Four lanes cost a little over one single block with AVX-512, and over two with AVX2. */
void edb_hash_many(uint8_t *digests, const edb_hash_input *inputs, size_t count) {
#if EDB_WITH_AVX2
    if (count >= 3 && edb_cpu_use_avx2()) {
        many_in_lanes(digests, inputs, count, 3, many_compress_avx2);
        return;
    }
#endif
    for (size_t i = 0; i < count; i++) {
        many_hash_one(digests + EDB_SHA512_BYTES * i, &inputs[i]);
    }
}

void edb_hash_many_vartime(uint8_t *digests, const edb_hash_input *inputs, size_t count) {
#if MANY_WITH_AVX512
    if (count >= 2 && edb_cpu_use_ifma()) {
        many_in_lanes(digests, inputs, count, 2, many_compress_avx512);
        return;
    }
#endif
    edb_hash_many(digests, inputs, count);
}
