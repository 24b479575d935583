/* What a build may define. All are optional.
 *
 * EDB_VARIANT             one of the EDB_VARIANT_ values: the tables and algorithms
 * EDB_BACKEND             one of the EDB_BACKEND_ values: forces the field arithmetic
 * EDB_OPTIMIZE            one of the EDB_OPTIMIZE_ values: how many bytes speed may cost
 * EDB_SHORT_MULTIPLY      1 for a 32-bit core whose 64-bit products take a varying time
 * EDB_EXTERNAL_SHA512     the program defines edb_external_sha512 of edb25519.h
 * EDB_WIPE_BYTES          how much stack is erased after a call that had a secret
 * EDB_CHECKED             asserts the limb bounds, for tests
 * EDB_RANDOM_PROJECTIVE   adds random projective coordinates to a blinded variant
 * EDB_ALLOW_SECRET_LEAKS  lets the variant that leaks on purpose compile
 * EDB_ALLOW_VARIABLE_TIME_MULTIPLY  allows such products, for a build that only verifies
 *
 * To see what follows from them:
 *     cc -dM -E [flags] src/config.h | grep -E 'EDB_(FIELD|DISPATCH) ' */
#ifndef EDB_CONFIG_H
#define EDB_CONFIG_H

#ifndef EDB_VARIANT
#define EDB_VARIANT EDB_VARIANT_FAST
#endif

/* Each needs those before it. */
/* clang-format off */
#include "config/platform.h"
#include "config/variants.h"
#include "config/backends.h"
#include "config/derived.h"
#include "config/stack.h"
/* clang-format on */

#endif
