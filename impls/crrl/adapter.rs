use crrl::ed25519::{PrivateKey, PublicKey};
use edbench::{Bytes32, Bytes64, Domain, Library};
use sha2::{Digest, Sha512};
use std::ffi::CStr;

mod edbench {
    include!(env!("EDBENCH_ADAPTER"));
}

struct Peer;

impl Library for Peer {
    type PublicKey = PublicKey;

    fn backend() -> &'static CStr {
        if cfg!(target_feature = "avx2") && !cfg!(target_feature = "avx512f") {
            c"avx2,gf255_m64"
        } else {
            c"gf255_m64"
        }
    }

    fn derive_public_key(seed: &Bytes32) -> Bytes32 {
        PrivateKey::from_seed(seed).public_key.encode()
    }

    /// A `PrivateKey` cannot be made without deriving its public half.
    fn sign(seed: &Bytes32, _: &Bytes32, message: &[u8]) -> Option<Bytes64> {
        Some(PrivateKey::from_seed(seed).sign_raw(message))
    }

    fn decode(public_key: &Bytes32) -> Option<PublicKey> {
        PublicKey::decode(public_key)
    }

    fn verify(key: &PublicKey, signature: &Bytes64, message: &[u8]) -> bool {
        key.verify_raw(signature, message)
    }

    /// It panics on a longer context, as its documentation says.
    fn supports(domain: &Domain) -> bool {
        domain.context().len() <= 255
    }

    fn sign_context(
        seed: &Bytes32,
        _: &Bytes32,
        message: &[u8],
        domain: &Domain,
    ) -> Option<Bytes64> {
        let key = PrivateKey::from_seed(seed);
        Some(if domain.prehash() {
            key.sign_ph(domain.context(), &Sha512::digest(message))
        } else {
            key.sign_ctx(domain.context(), message)
        })
    }

    fn verify_context(
        key: &PublicKey,
        signature: &Bytes64,
        message: &[u8],
        domain: &Domain,
    ) -> bool {
        if domain.prehash() {
            key.verify_ph(signature, domain.context(), &Sha512::digest(message))
        } else {
            key.verify_ctx(signature, domain.context(), message)
        }
    }

    fn x25519_public(secret: &Bytes32) -> Bytes32 {
        crrl::x25519::x25519_base(secret)
    }

    fn x25519(secret: &Bytes32, peer: &Bytes32) -> Bytes32 {
        crrl::x25519::x25519(peer, secret)
    }
}
