use curve25519_dalek::MontgomeryPoint;
use ed25519_dalek::hazmat::{ExpandedSecretKey, raw_sign, raw_sign_prehashed};
use ed25519_dalek::{Digest, Sha512, Signature, SigningKey, Verifier, VerifyingKey};
use edbench::{Bytes32, Bytes64, Domain, Item, Library};
use std::ffi::CStr;

mod edbench {
    include!(env!("EDBENCH_ADAPTER"));
}

struct Peer;

impl Library for Peer {
    type PublicKey = VerifyingKey;

    /// curve25519-dalek chooses by the same settings, and does not say what it chose.
    fn backend() -> &'static CStr {
        if cfg!(curve25519_dalek_backend = "serial") || !cfg!(target_feature = "avx2") {
            c"serial"
        } else if cfg!(all(
            target_feature = "avx512ifma",
            target_feature = "avx512vl"
        )) {
            c"avx512-ifma"
        } else {
            c"avx2"
        }
    }

    fn derive_public_key(seed: &Bytes32) -> Bytes32 {
        SigningKey::from_bytes(seed).verifying_key().to_bytes()
    }

    /// Decoding the public key is cheaper than a `SigningKey`, which derives it again.
    fn sign(seed: &Bytes32, public_key: &Bytes32, message: &[u8]) -> Option<Bytes64> {
        let (secret, key) = (ExpandedSecretKey::from(seed), Self::decode(public_key)?);
        Some(raw_sign::<Sha512>(&secret, message, &key).to_bytes())
    }

    fn decode(public_key: &Bytes32) -> Option<VerifyingKey> {
        VerifyingKey::from_bytes(public_key).ok()
    }

    fn verify(key: &VerifyingKey, signature: &Bytes64, message: &[u8]) -> bool {
        key.verify(message, &Signature::from_bytes(signature))
            .is_ok()
    }

    fn verify_batch(items: &[Item]) -> bool {
        let mut keys = Vec::with_capacity(items.len());
        keys.extend(items.iter().map_while(|item| Self::decode(item.public_key)));
        let messages: Vec<_> = items.iter().map(Item::message).collect();
        let signatures: Vec<_> = items.iter().map(|item| item.signature.into()).collect();
        keys.len() == items.len()
            && ed25519_dalek::verify_batch(&messages, &signatures, &keys).is_ok()
    }

    /// It has Ed25519ph, and no Ed25519ctx.
    fn supports(domain: &Domain) -> bool {
        domain.prehash() && domain.context().len() <= 255
    }

    fn sign_context(
        seed: &Bytes32,
        public_key: &Bytes32,
        message: &[u8],
        domain: &Domain,
    ) -> Option<Bytes64> {
        let (secret, key) = (ExpandedSecretKey::from(seed), Self::decode(public_key)?);
        let hash = Sha512::new_with_prefix(message);
        let signed = raw_sign_prehashed::<Sha512, _>(&secret, hash, &key, Some(domain.context()));
        Some(signed.ok()?.to_bytes())
    }

    fn verify_context(
        key: &VerifyingKey,
        signature: &Bytes64,
        message: &[u8],
        domain: &Domain,
    ) -> bool {
        let hash = Sha512::new_with_prefix(message);
        key.verify_prehashed(hash, Some(domain.context()), &signature.into())
            .is_ok()
    }

    fn x25519_public(secret: &Bytes32) -> Bytes32 {
        MontgomeryPoint::mul_base_clamped(*secret).to_bytes()
    }

    fn x25519(secret: &Bytes32, peer: &Bytes32) -> Bytes32 {
        MontgomeryPoint(*peer).mul_clamped(*secret).to_bytes()
    }
}
