use edbench::{Bytes32, Bytes64, Library};
use rscrypto::platform::{self, caps::x86};
use rscrypto::{
    Ed25519PublicKey, Ed25519SecretKey, Ed25519Signature, X25519PublicKey, X25519SecretKey,
};
use std::ffi::CStr;

mod edbench {
    include!(env!("EDBENCH_ADAPTER"));
}

/// Its kernels for the curve and for SHA-512 ask for one of these before they use AVX-512.
const AVX512: platform::Caps = x86::AVX512F.union(x86::AVX512VL).union(x86::AVX512IFMA);

/// Only the first thread's override is taken, and `backend` shows whether it was.
#[cfg(without_avx512)]
#[unsafe(no_mangle)]
extern "C" fn edbench_init() -> std::ffi::c_int {
    let mut cpu = platform::expert::detect_uncached();
    cpu.caps = cpu.caps.difference(AVX512);
    let _ = platform::expert::try_set_override(Some(cpu));
    0
}

struct Peer;

impl Library for Peer {
    type PublicKey = Ed25519PublicKey;

    /// From the features that its dispatchers see.
    fn backend() -> &'static CStr {
        let caps = platform::caps();
        if caps.has(AVX512) {
            c"avx512-ifma"
        } else if caps.has(x86::AVX512F) {
            c"avx512"
        } else if caps.has(x86::AVX2) {
            c"avx2"
        } else {
            c""
        }
    }

    fn derive_public_key(seed: &Bytes32) -> Bytes32 {
        Ed25519SecretKey::from_bytes(*seed).public_key().to_bytes()
    }

    /// An `Ed25519Keypair` cannot be given its public half.
    fn sign(seed: &Bytes32, _: &Bytes32, message: &[u8]) -> Option<Bytes64> {
        Some(Ed25519SecretKey::from_bytes(*seed).sign(message).to_bytes())
    }

    fn decode(public_key: &Bytes32) -> Option<Ed25519PublicKey> {
        Some(Ed25519PublicKey::from_bytes(*public_key))
    }

    fn verify(key: &Ed25519PublicKey, signature: &Bytes64, message: &[u8]) -> bool {
        key.verify(message, &Ed25519Signature::from_bytes(*signature))
            .is_ok()
    }

    fn x25519_public(secret: &Bytes32) -> Bytes32 {
        X25519SecretKey::from_bytes(*secret).public_key().to_bytes()
    }

    /// It refuses only the result that is all zero.
    fn x25519(secret: &Bytes32, peer: &Bytes32) -> Bytes32 {
        X25519SecretKey::from_bytes(*secret)
            .diffie_hellman(&X25519PublicKey::from_bytes(*peer))
            .map_or([0; 32], |shared| *shared.as_bytes())
    }
}
