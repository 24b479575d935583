"""Builds a folder's Rust crate into a static library, for this machine's own CPU."""

import json
import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from edbench_harness.base.errors import EdbenchError, NotApplicableError
from edbench_harness.base.files import content_hash, locked, read_text, write_atomically
from edbench_harness.base.jobs import usable_cores
from edbench_harness.base.paths import RUNNER_DIR, cache_dir
from edbench_harness.base.progress import Progress
from edbench_harness.base.records import tomllib
from edbench_harness.base.tools import ClientError, run_client
from edbench_harness.build.inputs import words_of_make_rules
from edbench_harness.build.seals import file_hash, recorded_hashes
from edbench_harness.catalog.manifest import Implementation
from edbench_harness.sources import Fetched
from edbench_harness.sources.store import cache_folder, draft_of, lock_file
from edbench_harness.spec.targets import Target

ADAPTER = RUNNER_DIR / "include" / "edbench_adapter.rs"
PINS_NAME = "Cargo.pins"  # a Cargo.lock without its `source` lines
ONLY_THIS_CPU = "it is built for this machine's own CPU, so it runs only here, without emulation"
_LOCK_LIMIT = 16 << 20
_PROFILE = {"opt-level": "3", "lto": "fat", "codegen-units": "1", "panic": "abort"}


@dataclass(frozen=True)
class Crate:
    """A folder with a Cargo.lock, and how cargo is run in it."""

    folder: Path
    rustflags: tuple[str, ...]
    rustc: str
    target_dir: Path
    build_options: tuple[str, ...] = ()

    def cargo(self, *arguments: str) -> str:
        # Set here, since these outrank any flags in the user's environment or configuration.
        environment = {
            "CARGO_ENCODED_RUSTFLAGS": "\x1f".join(self.rustflags),
            "CARGO_TARGET_DIR": str(self.target_dir),
            "CARGO_TERM_COLOR": "never",
            "CARGO_PROFILE_RELEASE_DEBUG": "1",  # so that `leak` can name lines
            "CARGO_PROFILE_RELEASE_STRIP": "none",
            "EDBENCH_ADAPTER": str(_adapter_copy()),
        } | {
            f"CARGO_PROFILE_RELEASE_{key.upper().replace('-', '_')}": value
            for key, value in _PROFILE.items()
        }
        return run_client("cargo", ["cargo", *arguments], self.folder, environment)


def _adapter_copy() -> Path:
    """Filed by content, since cargo goes by paths and times."""
    text = ADAPTER.read_text()
    copy = cache_folder("cargo", "adapter", text) / ADAPTER.name
    if not copy.exists():
        write_atomically(copy, text.encode())
    return copy


def _dependencies(folder: Path) -> list[dict[str, str]]:
    command = ["cargo", "metadata", "--no-deps", "--offline", "--format-version=1"]
    packages = json.loads(run_client("cargo", command, folder))["packages"]
    return [each for package in packages for each in package["dependencies"] if each["source"]]


def lock_from_pins(pins: str, registry: str) -> str:
    lines = "".join(f"{line}\n" for line in pins.splitlines())
    return re.sub(r"(?m)^(?= *checksum *=)", lambda _: f'source = "{registry}"\n', lines)


def _with_lock(name: str, folder: Path) -> Path:
    """The folder if it has a Cargo.lock, or else a copy with one that is made from its pins."""
    if (folder / "Cargo.lock").exists():
        return folder
    if not (folder / PINS_NAME).exists():
        raise EdbenchError(f"{folder} has no Cargo.lock; run `cargo generate-lockfile` there")
    files = [folder / "Cargo.toml", folder / PINS_NAME, *folder.rglob("*.rs")]
    copy = cache_folder("cargo", name, content_hash(folder, files))
    with locked(lock_file(copy)):
        if not copy.exists():
            with draft_of(copy) as draft:
                for file in files:
                    write_atomically(draft / file.relative_to(folder), file.read_bytes())
                registry = next((each["source"] for each in _dependencies(draft)), "")
                lock = lock_from_pins(read_text(folder / PINS_NAME, _LOCK_LIMIT), registry)
                (draft / "Cargo.lock").write_text(lock, encoding="utf-8")
                draft.rename(copy)
    return copy


def open_crate(impl: Implementation) -> Crate:
    assert impl.manifest.cargo
    if shutil.which("cargo") is None:
        raise EdbenchError("it is written in Rust, and cargo is not installed")
    folder = _with_lock(impl.manifest.name, impl.folder)
    rustflags = ("-Ctarget-cpu=native", *impl.manifest.cargo.rustflags)
    rustc = os.environ.get("RUSTC", "rustc")
    version = " ".join(run_client("rustc", [rustc, "--version"], folder).split()[:2])
    # Cargo cannot tell that "native" has come to mean another CPU.
    cpu = run_client("rustc", [rustc, "--print=cfg", rustflags[0]], folder)
    # Nor can it tell two checkouts' path dependencies apart, so only our copies share.
    owner = str(folder) if folder == impl.folder else None
    target_dir = cache_folder("cargo", "target", cpu, owner, rustflags)
    options = ("--ignore-rust-version",) if impl.manifest.cargo.ignore_rust_version else ()
    return Crate(folder, rustflags, version, target_dir, options)


def _static_libraries(messages: str) -> list[Path]:
    artifacts = [json.loads(line) for line in messages.splitlines() if line.startswith("{")]
    names = [name for artifact in artifacts for name in artifact.get("filenames", ())]
    return [Path(name) for name in names if name.endswith(".a")]


def _locked_packages(crate: Crate) -> list[dict[str, str]]:
    return list(tomllib.loads(read_text(crate.folder / "Cargo.lock", _LOCK_LIMIT))["package"])


def _build(crate: Crate) -> list[Path]:
    jobs, messages = f"--jobs={usable_cores()}", "--message-format=json-render-diagnostics"
    # Or an older copy of a crate would pass for the one that was built last.
    which = ("--", f"-Cmetadata={crate.folder.name}")
    options = ("--release", "--locked", "--lib", *crate.build_options)
    said = crate.cargo("rustc", *options, jobs, messages, *which)
    if not (libraries := _static_libraries(said)):
        raise EdbenchError('its Cargo.toml needs crate-type = ["staticlib"] under [lib]')
    return libraries


def _build_by_content(crate: Crate) -> list[Path]:
    """Cargo goes by times, and would miss a file that was replaced by an older one."""
    record = crate.target_dir / f"{crate.folder.name}.inputs"
    hashes = recorded_hashes(record)
    if any(file_hash(Path(name)) != earlier for name, earlier in hashes.items()):
        local = [f"--package={p['name']}" for p in _locked_packages(crate) if "source" not in p]
        crate.cargo("clean", "--release", "--locked", *local)
    libraries = _build(crate)
    rules = os.fsdecode(libraries[0].with_suffix(".d").read_bytes())
    _, *inputs = words_of_make_rules(rules)
    write_atomically(record, json.dumps({name: file_hash(Path(name)) for name in inputs}).encode())
    return libraries


def _describe(crate: Crate) -> str:
    direct = {each["name"] for each in _dependencies(crate.folder)}
    packages = _locked_packages(crate)
    listed = [f"{each['name']} {each['version']}" for each in packages if each["name"] in direct]
    return f"crates {', '.join(listed)}" if listed else "a crate with no dependencies"


def _keep(name: str, libraries: Sequence[Path]) -> Path:
    """Filed by content, as the next build overwrites cargo's output."""
    entry = cache_folder("libraries", name, content_hash(libraries[0].parent, libraries))
    for library in libraries:
        if not (kept := entry / "usr" / "lib" / library.name).exists():
            write_atomically(kept, library.read_bytes())
    return entry


def library_from_crate(impl: Implementation, target: Target, progress: Progress) -> Fetched:
    """Cargo runs every time, since only it knows what is out of date."""
    if not target.is_native:
        raise NotApplicableError(ONLY_THIS_CPU)
    name = impl.manifest.name
    try:
        crate = open_crate(impl)
        progress.stage(f"Building {impl.source_name} with {crate.rustc}", 1)
        with locked(lock_file(crate.target_dir)):
            entry = _keep(name, _build_by_content(crate))
        description = _describe(crate)
    except ClientError as error:
        log = cache_dir() / "cargo" / f"{name}.log"
        write_atomically(log, error.output.encode())
        raise EdbenchError(f"does not build: {error} (whole log: {log})") from error
    except OSError as error:
        raise EdbenchError(f"cannot read {error.filename}: {error.strerror}") from error
    progress.advance()
    flags = (*crate.rustflags, *(f"-C{key}={value}" for key, value in _PROFILE.items()))
    return Fetched(None, description, True, (entry,), built_with=(crate.rustc, " ".join(flags)))
