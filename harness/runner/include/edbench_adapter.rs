// edbench_adapter.h for a Rust crate, which implements `Library` for a type named `Peer` and has
//     mod edbench { include!(env!("EDBENCH_ADAPTER")); }
// Every pointer is valid as that header says. Outputs may overlap inputs, so they are written last.

use crate::Peer;
use std::ffi::{CStr, c_char, c_int};

pub type Bytes32 = [u8; 32];
pub type Bytes64 = [u8; 64];

/// An unimplemented call is made only if the manifest has its operation or its capability.
pub trait Library {
    /// What "prepared" keeps, and what every other verification makes anew.
    type PublicKey: Copy;

    fn backend() -> &'static CStr {
        c""
    }
    fn derive_public_key(_seed: &Bytes32) -> Bytes32 {
        unimplemented!("keygen")
    }
    fn sign(_seed: &Bytes32, _public_key: &Bytes32, _message: &[u8]) -> Option<Bytes64> {
        unimplemented!("sign")
    }
    fn decode(_public_key: &Bytes32) -> Option<Self::PublicKey> {
        unimplemented!("verify")
    }
    fn verify(_: &Self::PublicKey, _signature: &Bytes64, _message: &[u8]) -> bool {
        unimplemented!("verify")
    }

    /// Whether all are valid. If not, each is verified alone.
    fn verify_batch(_: &[Item]) -> bool {
        unimplemented!("batch")
    }
    /// In place of `verify_batch`, for a library that gives each signature its own verdict.
    fn verify_each(items: &[Item], valid: &mut [bool]) {
        let accepted = Self::verify_batch(items);
        for (item, verdict) in items.iter().zip(valid) {
            *verdict = accepted || verify(item.public_key, item.signature, item.message());
        }
    }
    fn supports(_: &Domain) -> bool {
        false
    }
    fn sign_context(_: &Bytes32, _: &Bytes32, _: &[u8], _: &Domain) -> Option<Bytes64> {
        unimplemented!("context")
    }
    fn verify_context(_: &Self::PublicKey, _: &Bytes64, _: &[u8], _: &Domain) -> bool {
        unimplemented!("context")
    }
    fn x25519_public(_secret: &Bytes32) -> Bytes32 {
        unimplemented!("x25519")
    }
    fn x25519(_secret: &Bytes32, _peer: &Bytes32) -> Bytes32 {
        unimplemented!("x25519")
    }
}

type PublicKey = <Peer as Library>::PublicKey;
type KeyPair = [Bytes32; 2];

const UNSUPPORTED: c_int = -1000;

#[repr(C)]
pub struct Item<'a> {
    pub signature: &'a Bytes64,
    pub public_key: &'a Bytes32,
    message: *const u8,
    message_len: usize,
}

impl Item<'_> {
    pub fn message(&self) -> &[u8] {
        unsafe { slice(self.message, self.message_len) }
    }
}

#[repr(C)]
pub struct Domain {
    context: *const u8,
    context_len: usize,
    prehash: c_int,
}

#[allow(dead_code)] // by a library without the capability
impl Domain {
    pub fn context(&self) -> &[u8] {
        unsafe { slice(self.context, self.context_len) }
    }
    pub fn prehash(&self) -> bool {
        self.prehash != 0
    }
}

/// C may pass a null pointer with no elements, which Rust may not.
unsafe fn slice<'a, T>(start: *const T, length: usize) -> &'a [T] {
    match length {
        0 => &[],
        _ => unsafe { std::slice::from_raw_parts(start, length) },
    }
}

fn status(succeeded: bool) -> c_int {
    if succeeded { 0 } else { -1 }
}

unsafe fn store<T>(out: *mut T, value: Option<T>) -> c_int {
    status(value.map(|value| unsafe { out.write(value) }).is_some())
}

fn verify(public_key: &Bytes32, signature: &Bytes64, message: &[u8]) -> bool {
    Peer::decode(public_key).is_some_and(|key| Peer::verify(&key, signature, message))
}

#[unsafe(no_mangle)]
extern "C" fn edbench_backend() -> *const c_char {
    Peer::backend().as_ptr()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn edbench_keygen(
    pk: *mut Bytes32,
    sk: *mut KeyPair,
    seed: *const Bytes32,
) -> c_int {
    let seed = unsafe { seed.read() };
    let public_key = Peer::derive_public_key(&seed);
    unsafe {
        pk.write(public_key);
        sk.write([seed, public_key]);
    }
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn edbench_sign(
    sig: *mut Bytes64,
    m: *const u8,
    mlen: usize,
    sk: *const KeyPair,
) -> c_int {
    unsafe { store(sig, Peer::sign(&(*sk)[0], &(*sk)[1], slice(m, mlen))) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn edbench_verify(
    sig: &Bytes64,
    m: *const u8,
    mlen: usize,
    pk: &Bytes32,
) -> c_int {
    status(verify(pk, sig, unsafe { slice(m, mlen) }))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn edbench_verify_batch(
    items: *const Item,
    count: usize,
    valid: *mut u8,
    _entropy: *const Bytes32,
    _scratch: *mut u8,
    _scratch_len: usize,
) -> c_int {
    let valid: &mut [bool] = match count {
        0 => &mut [],
        _ => unsafe {
            valid.write_bytes(0, count); // any other byte is not a bool
            std::slice::from_raw_parts_mut(valid.cast(), count)
        },
    };
    Peer::verify_each(unsafe { slice(items, count) }, valid);
    status(!valid.contains(&false))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn edbench_sign_context(
    sig: *mut Bytes64,
    m: *const u8,
    mlen: usize,
    sk: *const KeyPair,
    domain: &Domain,
) -> c_int {
    if !Peer::supports(domain) {
        return UNSUPPORTED;
    }
    let ([seed, public_key], message) = unsafe { (&*sk, slice(m, mlen)) };
    let signature = Peer::sign_context(seed, public_key, message, domain);
    unsafe { store(sig, signature) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn edbench_verify_context(
    sig: &Bytes64,
    m: *const u8,
    mlen: usize,
    pk: &Bytes32,
    domain: &Domain,
) -> c_int {
    if !Peer::supports(domain) {
        return UNSUPPORTED;
    }
    let message = unsafe { slice(m, mlen) };
    status(Peer::decode(pk).is_some_and(|key| Peer::verify_context(&key, sig, message, domain)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn edbench_prepare(prepared: *mut PublicKey, room: usize, pk: &Bytes32) -> c_int {
    const { assert!(align_of::<PublicKey>() <= 64) };
    if room < size_of::<PublicKey>() {
        return UNSUPPORTED;
    }
    unsafe { store(prepared, Peer::decode(pk)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn edbench_verify_prepared(
    sig: &Bytes64,
    m: *const u8,
    mlen: usize,
    prepared: &PublicKey,
) -> c_int {
    status(Peer::verify(prepared, sig, unsafe { slice(m, mlen) }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn edbench_x25519_public(out: *mut Bytes32, secret: *const Bytes32) -> c_int {
    unsafe { store(out, Some(Peer::x25519_public(&*secret))) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn edbench_x25519(
    out: *mut Bytes32,
    secret: *const Bytes32,
    peer: *const Bytes32,
) -> c_int {
    unsafe { store(out, Some(Peer::x25519(&*secret, &*peer))) }
}
