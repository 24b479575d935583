"""Works out from a manifest exactly what to compile, and with which options."""

import glob
import hashlib
import os
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from edbench_harness.base.errors import EdbenchError, NotApplicableError
from edbench_harness.base.files import content_hash
from edbench_harness.base.paths import IMPLS_DIR, RUNNER_DIR, STUDIES_DIR
from edbench_harness.build.cargo import ONLY_THIS_CPU
from edbench_harness.build.inputs import inputs_hash
from edbench_harness.build.prebuilt import anchored, is_library_file, query_packages
from edbench_harness.build.toolchain import Toolchain
from edbench_harness.catalog.manifest import SOURCE_SUFFIXES, Implementation
from edbench_harness.results import BuildInfo
from edbench_harness.results.schema import DISTRIBUTION_BUILD
from edbench_harness.sources import Fetched

SHARED_HASH_DIR = IMPLS_DIR / "ours" / "src"
HARNESS_INCLUDES = (RUNNER_DIR / "include", RUNNER_DIR / "supercop")
_CODE_SUFFIXES = (*SOURCE_SUFFIXES, ".h", ".hpp", ".inc", ".data", ".macros", ".toml", ".ld")
_SOURCE_PREFIX = "{source}"


@dataclass(frozen=True)
class Recipe:
    slot: str  # names its folder of objects; stays the same when its files are edited
    sources: tuple[Path, ...]
    cflags: tuple[str, ...]
    link_flags: tuple[str, ...]
    info: BuildInfo
    prebuilt: bool  # only its adapter is compiled here


def short_hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def code_hash(folder: Path, without: tuple[str, ...] = ()) -> str:
    """Hashes contents, since `cp -p` and `mv` can change a file and leave it looking older."""
    files = []
    skipped = ("build", "tests", *without)
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name not in skipped]
        files += [Path(parent, name) for name in names if name.endswith(_CODE_SUFFIXES)]
    return content_hash(folder, filter(Path.is_file, files))[:16]


@cache
def harness_hash() -> str:
    """What goes into every runner. The plugin and the studies are hashed where they are built."""
    return short_hash(code_hash(RUNNER_DIR), code_hash(SHARED_HASH_DIR))


def studies_flag() -> str:
    """In the command that compiles a study, so that any change to one rebuilds it."""
    return f'-DEDBENCH_STUDIES="{code_hash(STUDIES_DIR)}"'


def _expand(patterns: tuple[str, ...], folder: Path, fetched: Fetched | None) -> list[Path]:
    paths = []
    for pattern in patterns:
        root, relative = folder, pattern
        if pattern.startswith(_SOURCE_PREFIX):
            if fetched is None or fetched.root is None:
                raise EdbenchError(f"the manifest uses {pattern!r}, but has no source files")
            root, relative = fetched.root, pattern.removeprefix(_SOURCE_PREFIX).lstrip("/")
        matches = sorted(glob.glob(relative or ".", root_dir=root, recursive=True))
        if not matches:
            raise EdbenchError(f"the manifest's {pattern!r} matches nothing in {root}")
        paths += [root / match for match in matches]
    return list(dict.fromkeys(paths))


def _supercop_defines(name: str) -> list[str]:
    path = "crypto_sign/ed25519/" + re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
    prefix = re.sub(r"\W", "_", path) + "_timingleaks"
    defines = [
        "SUPERCOP=1",
        "EDBENCH_API_SUPERCOP",
        f'EDBENCH_IMPLEMENTATION="{path}"',
        "CRYPTO_ALIGN(n)=__attribute__((aligned(n)))",
    ]
    for lead in ("", "_"):
        defines += [
            f"{lead}CRYPTO_NAMESPACETOP={lead}{prefix}",
            f"{lead}CRYPTO_NAMESPACE(name)={lead}{prefix}_##name",
            f"{lead}CRYPTO_SHARED_NAMESPACE(name)={lead}{prefix}_##name",
        ]
    return defines


def _library_flag(name: str, folder: Path, fetched: Fetched | None) -> str:
    if name.startswith(_SOURCE_PREFIX):
        return str(_expand((name,), folder, fetched)[0])
    if not is_library_file(name) or name.startswith(":"):
        return f"-l{name}"
    if not (folder / name).is_file():
        raise EdbenchError(f"the manifest's library {name!r} is not a file in {folder}")
    return name


def make_recipe(impl: Implementation, fetched: Fetched | None, toolchain: Toolchain) -> Recipe:
    manifest = impl.manifest
    if manifest.cargo and toolchain.static:
        raise NotApplicableError(ONLY_THIS_CPU)
    settings = impl.settings(toolchain.target.known_as)
    sources = _expand(settings.sources, impl.folder, fetched)
    includes = _expand(settings.include, impl.folder, fetched)
    for source in sources:
        if source.suffix not in SOURCE_SUFFIXES:
            raise EdbenchError(f"the manifest's source {source} is not C, C++ or assembly")

    folder_hash = code_hash(impl.folder)
    fetched_hash = code_hash(fetched.root) if fetched and fetched.root else ""
    defines = [
        f"EDBENCH_DETERMINISTIC={manifest.deterministic:d}",
        *(f"EDBENCH_HAS_{capability.upper()}" for capability in manifest.capabilities),
        *(f"EDBENCH_LACKS_{op.upper()}" for op in manifest.absent_operations),
        *(_supercop_defines(impl.name) if manifest.api == "supercop" else ()),
        *settings.defines,
    ]
    sysroots = fetched.sysroots if fetched else ()
    multiarch = toolchain.target.multiarch or toolchain.target.triplet
    search = [(root / "usr", tail) for root in sysroots for tail in (multiarch, "")]
    includes += [usr / "include" / tail for usr, tail in search]
    packages = query_packages(manifest.pkg_config, toolchain)
    libraries = [_library_flag(name, impl.folder, fetched) for name in settings.libraries]
    cflags = (
        *settings.cflags,
        *(f"-D{define}" for define in defines),
        *(f"-I{folder}" for folder in (*includes, impl.folder, *HARNESS_INCLUDES)),
        *packages.cflags,
    )
    link_flags = (
        *anchored(settings.ldflags, impl.folder),
        *(f"-L{usr / 'lib' / tail}" for usr, tail in search),
        *anchored(libraries, impl.folder),
        *(f"-l{name}" for name in (fetched.private_libraries if fetched else ())),
        *packages.link_flags,
    )
    self_contained = impl.is_built_in and (
        fetched is None or fetched.pinned or fetched.root is None
    )
    linked_hash = inputs_hash(toolchain, sources, cflags, link_flags, self_contained)
    identity = short_hash(
        impl.name,
        folder_hash,
        fetched_hash,
        fetched and fetched.description,
        linked_hash,
        packages,
        harness_hash(),
        settings,
        defines,
        toolchain.fingerprint,
    )
    prebuilt = fetched is not None and (fetched.root is None or bool(sysroots))
    # Our flags reach only the adapter of a library that was built beforehand.
    compiler, flags = toolchain.name, " ".join((*toolchain.flags, *settings.cflags))
    if fetched and prebuilt:
        compiler, flags = fetched.built_with or (DISTRIBUTION_BUILD, "")
    elif all(source.stem == "adapter" for source in sources) and (
        manifest.pkg_config or any(map(is_library_file, link_flags))
    ):
        prebuilt, compiler, flags = True, "its own build", ""
    files = short_hash(folder_hash, linked_hash) if linked_hash else folder_hash
    own_files = "" if fetched and impl.is_built_in else f"files {files}"
    package = fetched.description if fetched else ""
    origin = ", ".join(filter(None, (packages.description, package, own_files)))
    uses_ours = manifest.sha512 == "shared" or impl.folder == SHARED_HASH_DIR.parent
    return Recipe(
        slot=short_hash(impl.name, impl.folder, fetched and fetched.root),
        sources=tuple(sources),
        # In every command, so that any change rebuilds every file.
        cflags=(f'-DEDBENCH_IDENTITY="{identity}"', *cflags),
        link_flags=link_flags,
        info=BuildInfo(
            identity=identity,
            version=manifest.version or packages.version,
            licence=manifest.licence,
            compiler=compiler,
            flags=flags,
            source=f"{manifest.version}, {origin}" if manifest.version else origin,
            pinned=fetched is None or fetched.pinned or (prebuilt and not fetched.built_with),
            sha512="edb25519" if uses_ours else "own",
            cpu_flags=list(impl.cpu_flags),
        ),
        prebuilt=prebuilt,
    )
