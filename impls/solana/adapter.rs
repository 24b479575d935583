use edbench::{Bytes32, Bytes64, Item, Library};
use solana_ed25519::ed_sigs::{Signature, SigningKey, VerificationKey, batch};
use solana_ed25519::montgomery::MontgomeryPoint;
use std::ffi::{CStr, c_ulonglong};

mod edbench {
    include!(env!("EDBENCH_ADAPTER"));
}

unsafe extern "C" {
    fn edbench_randombytes(out: *mut u8, length: c_ulonglong);
}

/// The batch draws from the runner's stream, as the C peers' do, and makes no system calls.
#[unsafe(no_mangle)]
unsafe fn __getrandom_v03_custom(out: *mut u8, length: usize) -> Result<(), getrandom::Error> {
    unsafe { edbench_randombytes(out, length as c_ulonglong) };
    Ok(())
}

struct Peer;

impl Library for Peer {
    type PublicKey = VerificationKey;

    fn backend() -> &'static CStr {
        if cfg!(target_feature = "avx2") && !cfg!(curve25519_backend = "serial") {
            c"avx2"
        } else {
            c"serial"
        }
    }

    fn derive_public_key(seed: &Bytes32) -> Bytes32 {
        SigningKey::from_bytes(seed).verification_key().into()
    }

    /// A `SigningKey` cannot be given its public half.
    fn sign(seed: &Bytes32, _: &Bytes32, message: &[u8]) -> Option<Bytes64> {
        Some(SigningKey::from_bytes(seed).sign(message).to_bytes())
    }

    fn decode(public_key: &Bytes32) -> Option<VerificationKey> {
        VerificationKey::try_from(*public_key).ok()
    }

    fn verify(key: &VerificationKey, signature: &Bytes64, message: &[u8]) -> bool {
        key.verify(&Signature::from_bytes(signature), message)
            .is_ok()
    }

    fn verify_batch(items: &[Item]) -> bool {
        let mut verifier = batch::Verifier::new();
        for item in items {
            let signature = Signature::from_bytes(item.signature);
            verifier.queue(((*item.public_key).into(), signature, item.message()));
        }
        verifier.verify().is_ok()
    }

    fn x25519_public(secret: &Bytes32) -> Bytes32 {
        MontgomeryPoint::mul_base_clamped(*secret).to_bytes()
    }

    fn x25519(secret: &Bytes32, peer: &Bytes32) -> Bytes32 {
        MontgomeryPoint(*peer).mul_clamped(*secret).to_bytes()
    }
}
