"""The cargo recipe on a crate with no dependencies, and the Rust peers' pins."""

import os
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from edbench_harness import catalog
from edbench_harness.build import cargo
from edbench_harness.doctor import diagnose_source
from edbench_harness.session import Selection, prepare
from edbench_harness.session.rebuilding import backends_of
from edbench_harness.spec import protocol
from edbench_harness.spec.protocol import SignedMessage, Status

pytestmark = pytest.mark.extended

RUST_PEERS = [impl for impl in catalog.built_in().values() if impl.manifest.cargo]
FILES = {
    "impl.toml": """name = "tiny"
        capabilities = ["batch", "prepared"]
        cargo.rustflags = ["--cfg=flagged"]
        build.libraries = ["tiny"]""",
    "Cargo.toml": """package = { name = "tiny", version = "0.0.0", edition = "2024" }
        lib = { path = "adapter.rs", crate-type = ["staticlib"] }""",
    "Cargo.pins": 'version = 4\n\n[[package]]\nname = "tiny"\nversion = "0.0.0"\n',
    # No cryptography: a signature is valid if it starts with the key and ends with the length.
    "adapter.rs": """
        mod edbench { include!(env!("EDBENCH_ADAPTER")); }
        use edbench::*;
        struct Peer;
        impl Library for Peer {
            type PublicKey = Bytes32;
            fn backend() -> &'static std::ffi::CStr { if cfg!(flagged) { c"first" } else { c"" } }
            fn derive_public_key(seed: &Bytes32) -> Bytes32 { seed.map(|byte| !byte) }
            fn sign(_: &Bytes32, key: &Bytes32, message: &[u8]) -> Option<Bytes64> {
                [*key, [message.len() as u8; 32]].concat().try_into().ok()
            }
            fn decode(key: &Bytes32) -> Option<Bytes32> { Some(*key) }
            fn verify(key: &Bytes32, signature: &Bytes64, message: &[u8]) -> bool {
                Self::sign(key, key, message) == Some(*signature)
            }
            fn verify_batch(_: &[Item]) -> bool { false }
        }""",
}


@pytest.fixture
def tiny(tmp_path):
    folder = tmp_path / "the crate"
    folder.mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def entry_of(folder, **options):
    (entry,) = prepare(Selection(impls=(str(folder),), **options)).results.entries
    return entry


@pytest.mark.parametrize("lock", [cargo.PINS_NAME, "Cargo.lock"])
def test_a_crate_runs_behind_the_c_runner_and_is_rebuilt_when_edited(tiny, lock, monkeypatch):
    (tiny / cargo.PINS_NAME).rename(tiny / lock)
    before = set(tiny.iterdir())
    monkeypatch.setenv("RUSTFLAGS", "--not-a-flag")
    session = prepare(Selection(impls=(str(tiny),)))
    assert not session.unmet, session.results.entries[0].reason
    (subject,) = session.subjects
    seed, key = bytes(32), b"\xff" * 32
    good = SignedMessage(key, key + b"\3" * 32, b"abc")
    bad = good._replace(message=b"")
    with subject.start() as runner:
        assert runner.call(protocol.keygen(seed))[:2] == (Status.OK, (key, seed + key))
        assert runner.call(protocol.sign(seed + key, b"abc"))[:2] == (Status.OK, (good.signature,))
        for verify in protocol.verify, protocol.verify_prepared:
            verdicts = [runner.call(verify(item)).status for item in (good, bad)]
            assert verdicts == [Status.OK, Status.REJECT]
        batch = runner.call(protocol.verify_batch([good, bad, good], seed))
        assert batch[:2] == (Status.REJECT, (b"\1\0\1",))
    build = subject.entry.build
    assert build.backend == "first" and build.compiler.startswith("rustc 1.")
    assert {"-Ctarget-cpu=native", "--cfg=flagged", "-Clto=fat"} <= set(build.flags.split())
    assert set(tiny.iterdir()) == before

    edit(tiny / "adapter.rs", "first", "second")
    assert entry_of(tiny).build.backend == "second"
    edit(tiny / "adapter.rs", "second", "first")
    os.utime(tiny / "adapter.rs", (1000, 1000))
    assert entry_of(tiny).build.backend == "first"
    emulated = entry_of(tiny, emulate=True)
    assert (emulated.status, emulated.reason) == ("not_applicable", cargo.ONLY_THIS_CPU)


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("adapter.rs", "!byte", "absent", "cannot find value `absent`"),
        ("Cargo.pins", "0.0.0", "0.0.1", "--locked"),
        ("Cargo.toml", "package =", "package", "does not build: cargo failed"),
        (
            "impl.toml",
            "build.",
            'source = {kind = "system", packages = ["a"]}\nbuild.',
            "drop source",
        ),
    ],
)
def test_a_broken_crate_is_skipped_with_the_cause(tiny, name, old, new, cause):
    edit(tiny / name, old, new)
    entry = entry_of(tiny)
    assert entry.status == "skipped" and cause in entry.reason


def test_a_back_end_with_rustflags_is_built_apart(tiny):
    with (tiny / "impl.toml").open("a") as manifest:
        manifest.write('\nbackends.other.rustflags = ["--cfg=other"]')
    edit(
        tiny / "adapter.rs", "if cfg!(flagged)", 'if cfg!(other) { c"other" } else if cfg!(flagged)'
    )
    plain, forced = prepare(Selection(impls=(str(tiny), f"{tiny}@other"))).subjects
    assert (plain.entry.build.backend, forced.entry.build.backend) == ("first", "other")
    assert "--cfg=flagged --cfg=other" in forced.entry.build.flags
    assert backends_of(plain) == []


@pytest.mark.parametrize("impl", [p for p in RUST_PEERS if not p.cpu_flags], ids=lambda p: p.name)
def test_a_peer_that_is_held_to_avx2_loses_avx512_on_a_cpu_that_has_it(impl):
    def features(peer):
        command = ["rustc", "--print=cfg", "--target=x86_64-unknown-linux-gnu"]
        command += ["-Ctarget-cpu=sapphirerapids", *peer.manifest.cargo.rustflags]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    held = features(impl.with_backend("avx2"))
    assert "avx512ifma" in features(impl) and '"avx2"' in held and '"avx512' not in held


def test_a_crate_that_asks_for_a_newer_rust_is_built_only_on_request(tiny):
    edit(tiny / "Cargo.toml", "edition", 'rust-version = "1.999", edition')
    assert entry_of(tiny).status == "skipped"
    edit(tiny / "impl.toml", "build.", "cargo.ignore_rust_version = true\nbuild.")
    assert entry_of(tiny).status == "ok"


def test_a_batch_may_give_each_verdict_itself(tiny):
    each = "fn verify_each(_: &[Item], valid: &mut [bool]) { valid[1] = true }"
    edit(tiny / "adapter.rs", "fn verify_batch(_: &[Item]) -> bool { false }", each)
    (subject,) = prepare(Selection(impls=(str(tiny),))).subjects
    with subject.start() as runner:
        items = [SignedMessage(bytes(32), bytes(64), b"abc")] * 3
        assert runner.call(protocol.verify_batch(items, bytes(32)))[1] == (b"\0\1\0",)


def test_without_cargo_the_others_still_run(monkeypatch):
    folders = os.environ["PATH"].split(os.pathsep)
    without = [folder for folder in folders if not shutil.which("cargo", path=folder)]
    if not shutil.which("gcc", path=os.pathsep.join(without)):
        pytest.skip("not on this machine: cargo and gcc are in one folder")
    monkeypatch.setenv("PATH", os.pathsep.join(without))
    dalek, ref10 = prepare(Selection(impls=("dalek", "ref10"))).results.entries
    assert (dalek.status, ref10.status) == ("skipped", "ok")
    assert "cargo is not installed" in dalek.reason
    for name in "dalek", "aws-lc":
        assert diagnose_source(catalog.built_in()[name].manifest).detail != "in its folder"


@pytest.mark.parametrize("impl", RUST_PEERS, ids=lambda impl: impl.name)
def test_every_crate_of_a_peer_is_pinned_by_its_checksum(impl):
    pins = (impl.folder / cargo.PINS_NAME).read_text()
    assert "://" not in pins
    lock = cargo.lock_from_pins(pins, "somewhere")
    pinned = re.findall(r'source = "somewhere"\nchecksum = "[0-9a-f]{64}"', lock)
    assert len(pinned) == pins.count("[[package]]") - 1 > 0


@pytest.mark.parametrize(
    ("line_end", "encoding"), [("\r\n", "utf-8-sig"), ("\r\n", "utf-16"), (" \n", "utf-8")]
)
def test_pins_are_read_as_editors_save_them(tmp_path, line_end, encoding):
    impl = catalog.built_in()["crrl"]
    folder = shutil.copytree(impl.folder, tmp_path / "crrl")
    pins = folder / cargo.PINS_NAME
    pins.write_bytes(pins.read_text().replace("\n", line_end).encode(encoding))
    crate = cargo.open_crate(replace(impl, folder=folder))
    assert cargo._describe(crate) == "crates crrl 0.9.0, sha2 0.10.9"
    lock = (crate.folder / "Cargo.lock").read_text()
    assert lock.count("\nsource = ") == lock.count("\nchecksum = ") > 0


def test_the_default_set_needs_no_rust():
    for choice in catalog.resolve(()).choices:
        manifest = choice.implementation.manifest
        sources = (manifest.source, manifest.from_source and manifest.from_source.source)
        assert not manifest.cargo and "crate" not in [each.kind for each in sources if each]
