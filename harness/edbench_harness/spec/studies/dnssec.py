"""The rows and operations of the DNSSEC study."""

IMPLEMENTATIONS = ("ours-fast", "donna", "libsodium", "openssl")
P256 = "openssl-p256"
KEPT = "+kept"  # ends the name of a row whose key is cached
# libsodium can keep nothing.
KEPT_ROWS = {name: name + KEPT for name in (*IMPLEMENTATIONS, P256) if name != "libsodium"}
OPS = ("sign", "verify")
BULK_OP, BULK_SIZE = "sign_many", 16  # for the rows that have it
