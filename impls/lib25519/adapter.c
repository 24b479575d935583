/* lib25519's API is SUPERCOP's, but with signed lengths and no status from two of its calls. */
#include <stdio.h>
#include <string.h>

#include <lib25519.h>

#include "crypto_sign.h"
#include "edbench_adapter.h"
#include "randombytes.h"

/* The name under which Debian's build calls librandombytes. */
void randombytes_internal_void_voidstar_longlong(void *out, long long length) {
    randombytes(out, (unsigned long long)length);
}

const char *edbench_version(void) {
    return lib25519_version;
}

#ifdef SUPPORTS_AVX512
/* These replace the library's own tests of the CPU. Its dispatcher does the rest. */
#define SUPPORTS(more) lib25519_supports_amd64_sse3_ssse3_sse41_sse42_avx_bmi1_bmi2_avx2_adx_##more

int SUPPORTS(avx512f_avx512vl_avx512dq)(void) {
    return SUPPORTS_AVX512;
}

int SUPPORTS(avx512f_avx512vl_avx512dq_avx512ifma)(void) {
    return SUPPORTS_AVX512;
}

/* A later version may give its tests other names, so ask how each choice was compiled. */
static const char *held_to(void) {
    const char *const compilers[] = {
        lib25519_nG_merged25519_compiler(),     lib25519_nG_montgomery25519_compiler(),
        lib25519_nP_montgomery25519_compiler(), lib25519_mGnP_ed25519_compiler(),
        lib25519_pow_inv25519_compiler(),       lib25519_hashblocks_sha512_compiler(),
        lib25519_hash_sha512_compiler(),        lib25519_sign_ed25519_compiler(),
    };
    for (size_t i = 0; i < sizeof compilers / sizeof *compilers; i++) {
        if (strstr(compilers[i], "avx512") != NULL) {
            return "";
        }
    }
    return "avx2,";
}
#else
static const char *held_to(void) {
    return "";
}
#endif

/* It chooses apart for signing, verification and X25519. */
const char *edbench_backend(void) {
    static char names[256];
    snprintf(names, sizeof names, "%snG:%s,mGnP:%s,nP:%s", held_to(),
             lib25519_nG_merged25519_implementation(), lib25519_mGnP_ed25519_implementation(),
             lib25519_nP_montgomery25519_implementation());
    return names;
}

int edbench_x25519_public(uint8_t public_key[32], const uint8_t secret[32]) {
    lib25519_nG_montgomery25519(public_key, secret);
    return 0;
}

int edbench_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32]) {
    lib25519_dh(shared, peer, secret);
    return 0;
}

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk) {
    lib25519_sign_keypair(pk, sk);
    return 0;
}

int crypto_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m,
                unsigned long long mlen, const unsigned char *sk) {
    lib25519_sign(sm, (long long *)smlen, m, (long long)mlen, sk);
    return 0;
}

int crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                     unsigned long long smlen, const unsigned char *pk) {
    return lib25519_sign_open(m, (long long *)mlen, sm, (long long)smlen, pk);
}
