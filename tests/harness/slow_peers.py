"""The peers that take minutes to build. `make test-peers` runs this, and `make test` does not."""

import re
import subprocess

import pytest

from edbench_differential.check.run import run_checks
from edbench_harness import catalog
from edbench_harness.base.progress import Progress
from edbench_harness.build import cargo
from edbench_harness.results.verdicts import passes
from edbench_harness.session import Selection, prepare
from edbench_harness.session.backends import lacking_cpu_flags
from edbench_harness.spec.targets import native_target
from folders import edbench

RUST_PEERS = ("crrl", "dalek", "solana", "rscrypto", "ed25519-simd")
FORCED = [
    f"{name}@{backend}"
    for name in ("lib25519", *RUST_PEERS)
    for backend in catalog.built_in()[name].manifest.backends
]


def runnable(name):
    (choice,) = catalog.resolve((name,)).choices
    impl = choice.implementation
    if not impl.supports(native_target().known_as) or lacking_cpu_flags(impl.cpu_flags):
        pytest.skip(f"not on this machine: {name} is for another CPU")
    return impl


@pytest.mark.parametrize(
    ("name", "arch"),
    [
        *(
            (name, "native")
            for name in ("aws-lc", "lib25519", "crypto-mb-checked", *RUST_PEERS, *FORCED)
        ),
        ("aws-lc", "aarch64"),
        *(("wolfssl-asm", arch) for arch in ("aarch64", "armv7l", "cortex-m4")),
    ],
)
def test_it_passes_the_check_under_its_declared_rules(name, arch):
    impl = runnable(name) if arch == "native" else catalog.built_in()[name]
    session = prepare(Selection(impls=(name,), archs=(arch,)))
    assert not session.unmet, session.results.entries[0].reason
    (subject,) = session.subjects
    run_checks([subject], "full" if arch == "native" else "quick", Progress())
    assert passes(subject.entry), subject.entry.reason
    assert subject.entry.check.rules == impl.manifest.rules


@pytest.mark.parametrize("name", ["dalek", "solana"])
def test_the_serial_back_end_has_no_vector_curve_code(name):
    def vector_functions(backend):
        (subject,) = prepare(Selection(derived=(runnable(f"{name}@{backend}"),))).subjects
        return subprocess.check_output(["nm", "-C", subject.executable]).count(b"backend::vector")

    assert vector_functions("avx2") > vector_functions("serial") == 0


def has_avx512(name):
    (subject,) = prepare(Selection(derived=(runnable(name),))).subjects
    listing = subprocess.check_output(["objdump", "-dw", subject.executable])
    return bool(re.search(rb"(?m)^ +\w+:\t62 ", listing))  # the EVEX prefix


@pytest.mark.parametrize("name", ["crrl", "dalek", "solana"])
def test_held_to_avx2_it_has_no_avx512_instruction(name):
    assert not has_avx512(f"{name}@avx2")
    assert has_avx512("dalek"), "on any CPU, for Keccak"


def test_lib25519_takes_the_adapters_word_for_avx512():
    """Told the opposite, it must choose AVX-512 on any CPU, and then not pass for AVX2."""
    impl = runnable("lib25519@avx2")
    build = impl.manifest.build.model_copy(update={"defines": ("SUPPORTS_AVX512=1",)})
    (entry,) = prepare(Selection(derived=(impl.with_keys({"build": build}),))).results.entries
    assert entry.status == "skipped"
    assert "avx2 was forced, but edbench_backend() says 'nG:amd64-avx512ifma" in entry.reason


OLD_DALEK = """
use ed25519_dalek::{Signer, SigningKey, Verifier, VerifyingKey};
use edbench::*;
mod edbench { include!(env!("EDBENCH_ADAPTER")); }
struct Peer;
impl Library for Peer {
    type PublicKey = VerifyingKey;
    fn backend() -> &'static std::ffi::CStr { c"" }
    fn derive_public_key(seed: &Bytes32) -> Bytes32 {
        SigningKey::from_bytes(seed).verifying_key().to_bytes()
    }
    fn sign(seed: &Bytes32, _: &Bytes32, message: &[u8]) -> Option<Bytes64> {
        Some(SigningKey::from_bytes(seed).sign(message).to_bytes())
    }
    fn decode(key: &Bytes32) -> Option<VerifyingKey> { VerifyingKey::from_bytes(key).ok() }
    fn verify(key: &VerifyingKey, signature: &Bytes64, message: &[u8]) -> bool {
        key.verify(message, &signature.into()).is_ok()
    }
}"""


@pytest.mark.parametrize(("version", "status"), [("4.1.2", 1), ("4.1.3", 0)])
def test_leak_tells_the_dalek_of_rustsec_2024_0344_from_its_fix(tmp_path, version, status):
    (tmp_path / "adapter.rs").write_text(OLD_DALEK)
    (tmp_path / "impl.toml").write_text('name = "old"\ncargo = {}\nbuild.libraries = ["old"]')
    (tmp_path / "Cargo.toml").write_text(
        'package = { name = "old", version = "0.0.0", edition = "2024" }\n'
        'lib = { path = "adapter.rs", crate-type = ["staticlib"] }\n'
        f'dependencies = {{ ed25519-dalek = "=2.1.1", curve25519-dalek = "={version}" }}'
    )
    subprocess.run(["cargo", "generate-lockfile"], cwd=tmp_path, check=True)
    done = edbench("leak", "--impl", tmp_path)
    assert done.returncode == status, done.stdout + done.stderr
    assert bool(re.search(r"scalar\.rs:\d+", done.stdout)) == bool(status)


@pytest.mark.parametrize("name", RUST_PEERS)
def test_clippy_finds_nothing(name):
    crate = cargo.open_crate(runnable(name))
    options = ("--release", "--locked", *crate.build_options)
    said = crate.cargo("clippy", *options, "--message-format=json")
    assert '"reason":"build-finished","success":true' in said
    assert '"reason":"compiler-message"' not in said
