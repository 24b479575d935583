/* Whether a public key has prime order. */
#include "backend.h"
#include "util/bytes.h"

/* With R = A, S = 0 and the challenge L - 1, the cofactorless equation says that L A is the
 * identity. The default rules refuse a key that is not canonical, or has small order. */
int edb_check_public_key(const uint8_t pk[32]) {
    if (pk == NULL) {
        return EDB_BAD_ARGUMENT;
    }
    uint8_t signature[EDB_SIGNATURE_BYTES] = {0};
    copy_bytes(signature, pk, EDB_PUBLIC_KEY_BYTES);
    const edb_claim claim = {
        .signature = signature,
        .public_key = pk,
        .challenge = {0xec, 0xd3, 0xf5, 0x5c, 0x1a, 0x63, 0x12, 0x58, 0xd6, 0x9c, 0xf7, 0xa2, 0xde,
                      0xf9, 0xde, 0x14, [31] = 0x10},
        .rules = EDB_COFACTORLESS,
    };
    return EDB_PUBLIC_LANE_OPERATION(claim_holds_vartime)(&claim) ? EDB_OK : EDB_INVALID;
}
