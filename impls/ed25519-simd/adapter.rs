use ed25519_simd::{DalekVerifier, VerifyInput};
use edbench::{Bytes32, Bytes64, Item, Library};
use std::cell::RefCell;
use std::ffi::{CStr, c_int};

mod edbench {
    include!(env!("EDBENCH_ADAPTER"));
}

thread_local! {
    /// Made once, as its authors ask. It keeps no keys, and its policy is the quicker of the two.
    static VERIFIER: RefCell<DalekVerifier> = RefCell::new(DalekVerifier::new());
}

#[unsafe(no_mangle)]
extern "C" fn edbench_init() -> c_int {
    VERIFIER.with(|_| 0)
}

/// Its batch combines no equations, so it is its bulk call too.
#[unsafe(no_mangle)]
unsafe extern "C" fn edbench_verify_many(
    items: *const Item,
    count: usize,
    valid: *mut u8,
    scratch: *mut u8,
    scratch_len: usize,
) -> c_int {
    unsafe { edbench::edbench_verify_batch(items, count, valid, &[0; 32], scratch, scratch_len) }
}

fn input<'a>(key: &Bytes32, signature: &Bytes64, message: &'a [u8]) -> VerifyInput<'a> {
    VerifyInput {
        public_key: *key,
        signature: *signature,
        message,
    }
}

struct Peer;

impl Library for Peer {
    type PublicKey = Bytes32;

    fn backend() -> &'static CStr {
        c"avx512-ifma"
    }

    fn decode(public_key: &Bytes32) -> Option<Bytes32> {
        Some(*public_key)
    }

    fn verify(key: &Bytes32, signature: &Bytes64, message: &[u8]) -> bool {
        let (inputs, mut valid) = ([input(key, signature, message)], [false]);
        VERIFIER.with_borrow_mut(|verifier| verifier.verify_batch(&inputs, &mut valid));
        valid[0]
    }

    fn verify_each(items: &[Item], valid: &mut [bool]) {
        let inputs: Vec<_> = items
            .iter()
            .map(|item| input(item.public_key, item.signature, item.message()))
            .collect();
        VERIFIER.with_borrow_mut(|verifier| verifier.verify_batch(&inputs, valid));
    }
}
