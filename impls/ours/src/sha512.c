#include "sha512.h"

#include "sha512_kernels.h"
#include "util/bytes.h"
#include "util/cpu.h"

/* The fractional parts of the square roots of the first 8 primes. */
const uint64_t edb_sha512_initial_state[8] = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
};

/* The fractional parts of the cube roots of the first 80 primes. */
const uint64_t edb_sha512_round_constants[80] = {
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc,
    0x3956c25bf348b538, 0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118,
    0xd807aa98a3030242, 0x12835b0145706fbe, 0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2,
    0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235, 0xc19bf174cf692694,
    0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5,
    0x983e5152ee66dfab, 0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4,
    0xc6e00bf33da88fc2, 0xd5a79147930aa725, 0x06ca6351e003826f, 0x142929670a0e6e70,
    0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed, 0x53380d139d95b3df,
    0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30,
    0xd192e819d6ef5218, 0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8,
    0x19a4c116b8d2d0c8, 0x1e376c085141ab53, 0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8,
    0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373, 0x682e6ff3d6b2b8a3,
    0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b,
    0xca273eceea26619c, 0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178,
    0x06f067aa72176fba, 0x0a637dc5a2c898a6, 0x113f9804bef90dae, 0x1b710b35131c471b,
    0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc, 0x431d67c49c100d4c,
    0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817,
};

EDB_KERNEL_INLINE uint64_t sha512_rotate(uint64_t x, unsigned count) {
    return x >> count | x << (64 - count);
}

/* Word t of the message schedule, from words t - 16, t - 15, t - 7 and t - 2. */
EDB_ALWAYS_INLINE uint64_t sha512_next_word(uint64_t first, uint64_t x, uint64_t third,
                                            uint64_t y) {
    return first + ((sha512_rotate(x, 1) ^ sha512_rotate(x, 8) ^ x >> 7) + third +
                    (sha512_rotate(y, 19) ^ sha512_rotate(y, 61) ^ y >> 6));
}

/* Round `i`, modulo 8. The working variables stay in place in `v`, and their names rotate. */
EDB_KERNEL_INLINE void sha512_round(uint64_t v[8], unsigned i, uint64_t input) {
    const uint64_t a = v[(0 - i) % 8];
    const uint64_t b = v[(1 - i) % 8];
    const uint64_t c = v[(2 - i) % 8];
    const uint64_t e = v[(4 - i) % 8];
    const uint64_t f = v[(5 - i) % 8];
    const uint64_t g = v[(6 - i) % 8];
    const uint64_t choice = g ^ (e & (f ^ g));
    const uint64_t majority = b ^ ((a ^ b) & (b ^ c));
    const uint64_t sum = v[(7 - i) % 8] + input + choice +
                         (sha512_rotate(e, 14) ^ sha512_rotate(e, 18) ^ sha512_rotate(e, 41));
    v[(3 - i) % 8] += sum;
    v[(7 - i) % 8] =
        sum + majority + (sha512_rotate(a, 28) ^ sha512_rotate(a, 34) ^ sha512_rotate(a, 39));
}

#if EDB_RISCV64 && EDB_KERNELS

/* The whole schedule first. Then eight rounds are a loop that neither moves variables nor wraps an
 * index, which is as quick as sixteen unrolled with their schedule, in a fifth of the bytes. */
static void sha512_compress(uint64_t state[8], const uint8_t *in, size_t block_count) {
    uint64_t w[80];
    for (; block_count > 0; block_count--, in += EDB_SHA512_BLOCK_BYTES) {
        EDB_KEEP_ROLLED
        for (size_t t = 0; t < 16; t++) {
            uint64_t word = 0;
            EDB_KERNEL_UNROLL
            for (size_t i = 0; i < 8; i++) {
                word = word << 8 | in[8 * t + i];
            }
            w[t] = word;
        }
        EDB_KEEP_ROLLED
        for (uint64_t *old = w; old < w + 64; old++) {
            old[16] = sha512_next_word(old[0], old[1], old[9], old[14]);
        }
        uint64_t v[8];
        EDB_KERNEL_UNROLL
        for (unsigned i = 0; i < 8; i++) {
            v[i] = state[i];
        }
        EDB_KEEP_ROLLED
        for (size_t t = 0; t < 80; t += 8) {
            EDB_KERNEL_UNROLL
            for (unsigned i = 0; i < 8; i++) {
                sha512_round(v, i, w[t + i] + edb_sha512_round_constants[t + i]);
            }
        }
        EDB_KERNEL_UNROLL
        for (unsigned i = 0; i < 8; i++) {
            state[i] += v[i];
        }
    }
    wipe(w, sizeof w);
}

#else

/* Replaces word t - 16 of the message schedule with word t; `i` is t modulo 16. */
EDB_KERNEL_INLINE void sha512_extend(uint64_t w[16], unsigned i) {
    w[i] = sha512_next_word(w[i], w[(i + 1) % 16], w[(i + 9) % 16], w[(i + 14) % 16]);
}

/* Beside a vector form it stays out of line, so that the choice between them needs no frame. */
#if EDB_WITH_AVX2
EDB_OUT_OF_LINE
#else
EDB_INLINE
#endif
void sha512_compress(uint64_t state[8], const uint8_t *in, size_t block_count) {
    uint64_t w[16];
    for (; block_count > 0; block_count--, in += EDB_SHA512_BLOCK_BYTES) {
        uint64_t v[8];
        EDB_KERNEL_UNROLL
        for (unsigned i = 0; i < 8; i++) {
            v[i] = state[i];
        }
#if EDB_FOR_SIZE
        for (unsigned t = 0; t < 80; t++) {
            if (t < 16) {
                w[t] = load_be64(in + (size_t)8 * t);
            } else {
                sha512_extend(w, t % 16);
            }
            /* Moving the variables takes less code than renaming them. */
            sha512_round(v, 0, w[t % 16] + edb_sha512_round_constants[t]);
            uint64_t moving = v[7];
            EDB_KERNEL_UNROLL
            for (unsigned i = 0; i < 8; i++) {
                const uint64_t next = v[i];
                v[i] = moving;
                moving = next;
            }
        }
#else
        EDB_UNROLL
        for (unsigned i = 0; i < 16; i++) {
            w[i] = load_be64(in + (size_t)8 * i);
            sha512_round(v, i, w[i] + edb_sha512_round_constants[i]);
        }
        for (const uint64_t *k = edb_sha512_round_constants + 16;
             k < edb_sha512_round_constants + 80; k += 16) {
            EDB_UNROLL
            for (unsigned i = 0; i < 16; i++) {
                sha512_extend(w, i);
                sha512_round(v, i, w[i] + k[i]);
            }
        }
#endif
        EDB_KERNEL_UNROLL
        for (unsigned i = 0; i < 8; i++) {
            state[i] += v[i];
        }
    }
    wipe(w, sizeof w); /* the schedule can be run backwards to the block */
}

#endif

void edb_sha512_blocks(uint64_t state[8], const uint8_t *in, size_t block_count) {
#if EDB_WITH_AVX2
    if (edb_cpu_use_avx2()) {
        edb_sha512_blocks_avx2(state, in, block_count);
        return;
    }
#elif EDB_ARM32_KERNELS
    if (block_count > 0) {
        edb_sha512_blocks_arm32(state, in, block_count, edb_sha512_round_constants);
    }
    return;
#endif
    sha512_compress(state, in, block_count);
}

void edb_sha512_init(edb_sha512_ctx *ctx) {
    copy_bytes(ctx->state, edb_sha512_initial_state, sizeof ctx->state);
    ctx->length = 0;
}

#if !EDB_TINY

void edb_sha512_update(edb_sha512_ctx *ctx, const uint8_t *in, size_t length) {
    while (length > 0) {
        const size_t used = (size_t)(ctx->length % EDB_SHA512_BLOCK_BYTES);
        size_t taken = EDB_SHA512_BLOCK_BYTES - used;
        if (used == 0 && length >= EDB_SHA512_BLOCK_BYTES) {
            taken = length - length % EDB_SHA512_BLOCK_BYTES;
            edb_sha512_blocks(ctx->state, in, taken / EDB_SHA512_BLOCK_BYTES);
        } else {
            taken = length < taken ? length : taken;
            memcpy(ctx->pending + used, in, SHA512_OPAQUE(taken));
            if (used + taken == EDB_SHA512_BLOCK_BYTES) {
                edb_sha512_blocks(ctx->state, ctx->pending, 1);
            }
        }
        ctx->length += taken;
        in += taken;
        length -= taken;
    }
}

void edb_sha512_final(edb_sha512_ctx *ctx, uint8_t out[64]) {
    enum { LENGTH_OFFSET = EDB_SHA512_BLOCK_BYTES - 16 };
    const size_t used = (size_t)(ctx->length % EDB_SHA512_BLOCK_BYTES);
    memset(ctx->pending + used, 0, SHA512_OPAQUE(EDB_SHA512_BLOCK_BYTES - used));
    ctx->pending[used] = 0x80;
    if (used >= LENGTH_OFFSET) {
        edb_sha512_blocks(ctx->state, ctx->pending, 1);
        memset(ctx->pending, 0, SHA512_OPAQUE(LENGTH_OFFSET));
    }
    store_be64(ctx->pending + LENGTH_OFFSET, ctx->length >> 61);
    store_be64(ctx->pending + LENGTH_OFFSET + 8, ctx->length << 3);
    edb_sha512_blocks(ctx->state, ctx->pending, 1);
    for (size_t i = 0; i < 8; i++) {
        store_be64(out + 8 * i, ctx->state[i]);
    }
    wipe(ctx, SHA512_OPAQUE(sizeof *ctx));
}

#endif
