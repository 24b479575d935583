/* In place of the file that wolfSSL's configure writes: Ed25519 alone, with the ARM assembly. */
#ifndef WOLFSSL_OPTIONS_H
#define WOLFSSL_OPTIONS_H

#define HAVE_ED25519
#define WOLFSSL_SHA512

#define WOLFSSL_ARMASM
#define WOLFSSL_ARMASM_NO_HW_CRYPTO
#ifndef __aarch64__
#define WOLFSSL_ARM_ARCH 7
#endif
#ifdef __ARM_ARCH_7M__ /* no UMAAL */
#define WOLFSSL_ARM_ARCH_7M
#endif
#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define WOLFSSL_ARMASM_THUMB2
#define WOLFSSL_ARMASM_NO_NEON
#endif

#define WOLFCRYPT_ONLY
#define SINGLE_THREADED
#define WC_NO_RNG
#define NO_FILESYSTEM
#define NO_ASN
#define NO_DH
#define NO_DSA
#define NO_RSA

#endif
