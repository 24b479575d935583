"""The schema of impl.toml, and the implementations that one such file describes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from edbench_harness.base.paths import IMPLS_DIR
from edbench_harness.base.records import Record, load_toml
from edbench_harness.base.text import plain_text
from edbench_harness.sources import Source
from edbench_harness.sources.kinds import Downloadable, Word
from edbench_harness.spec.acceptance import DeclaredRules, Deviation, KnownFault, VersionRange
from edbench_harness.spec.operations import BASIC_OPERATIONS, OPTIONAL_CAPABILITIES, BasicOperation
from edbench_harness.spec.targets import Target

MANIFEST_NAME = "impl.toml"
SOURCE_SUFFIXES = (".c", ".s", ".S", ".cc", ".cpp")

Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9._+-]*$", max_length=64)]
RustFlag = Annotated[str, StringConstraints(pattern=r"^[^\x00\x1f]+$")]
if TYPE_CHECKING:  # a type checker cannot read a Literal from a table
    Capability = str
else:
    Capability = Literal[OPTIONAL_CAPABILITIES]


class DigestFunction(Record):
    """A function that writes a SHA-512 digest, which the fuzzer may then replace."""

    function: Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
    argument: int = Field(ge=1, le=8)  # the one that points to the digest, counted from 1
    count_argument: int = Field(0, ge=0, le=8)  # if it writes several in a row


class BuildSettings(Record):
    """Paths are relative to the folder, or start with {source} for the fetched files."""

    sources: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    cflags: tuple[str, ...] = ()
    ldflags: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    digests: tuple[DigestFunction, ...] = ()

    def __add__(self, other: "BuildSettings") -> "BuildSettings":
        return BuildSettings(
            **{key: getattr(self, key) + getattr(other, key) for key in BuildSettings.model_fields}
        )


class Build(BuildSettings):
    arch: dict[str, BuildSettings] = Field(default_factory=dict)


class Backend(Record):
    """A code path that `leak` or NAME@BACKEND forces. The runner must announce it by its name."""

    defines: tuple[str, ...] = ()
    rustflags: tuple[RustFlag, ...] = ()  # with these it is another crate, forced only by name
    architectures: tuple[str, ...] | None = None
    except_on: tuple[str, ...] = ()  # where it can be forced by name, but `leak` and `fuzz` skip it
    cpu_flags: tuple[str, ...] = ()  # as /proc/cpuinfo spells them
    variants: tuple[Name, ...] | None = None  # those that have it, if not all do

    @model_validator(mode="after")
    def _something_forces_it(self) -> "Backend":
        if not (self.defines or self.rustflags):
            raise ValueError("it needs the defines or the rustflags that force it")
        return self


class Variant(BuildSettings):
    description: str
    default: bool = True
    default_on: tuple[str, ...] = ()
    unsafe: str | None = None
    leaks: str | None = None
    # Where given, these replace the manifest's.
    capabilities: tuple[Capability, ...] | None = None
    rules: DeclaredRules | None = None
    deviations: tuple[Deviation, ...] | None = None
    source: Source | None = None
    backends: dict[Name, Backend] | None = None

    def overrides(self) -> dict[str, object]:
        names = ("capabilities", "rules", "deviations", "source", "backends")
        keys = {key: getattr(self, key) for key in names}
        given = {key: value for key, value in keys.items() if value is not None}
        given |= {"batch_rules": None, "versions": ()} if self.rules else {}
        return given | ({"fallback": None} if self.source else {})


def _known_placeholders(word: str) -> str:
    known = ("{cc}", "{cflags}", "{triplet}", "{jobs}", "{prefix}")
    for found in re.findall(r"\{\w+\}", word):
        if found not in known and word != "{arch_options}":
            raise ValueError(f"{found} is not one of {', '.join(known)} or a lone {{arch_options}}")
    return word


Argument = Annotated[
    str, StringConstraints(pattern=r"^[^\x00]*$"), AfterValidator(_known_placeholders)
]


class FromSource(Record):
    """How to build the library into {prefix}/include and {prefix}/lib, where no package has it."""

    source: Annotated[Downloadable, Field(discriminator="kind")]
    tools: tuple[Word, ...] = ()  # Debian packages
    commands: tuple[Annotated[tuple[Argument, ...], Field(min_length=1)], ...] = Field(min_length=1)
    arch_options: dict[str, tuple[str, ...]] = Field(default_factory=dict)


class Cargo(Record):
    """The folder is a Rust crate, whose static library defines the adapter's calls."""

    rustflags: tuple[RustFlag, ...] = ()
    ignore_rust_version: bool = False  # for a crate that asks for a newer Rust than it needs


Command = Annotated[
    tuple[Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")], ...], Field(min_length=1)
]
_COMPILED_ONLY = (
    *("api", "sha512", "pkg_config", "source", "fallback", "from_source", "cargo"),
    *("build", "variants", "backends", "cpu_flags"),
)


def _check_placeholders(key: str, words: tuple[str, ...], known: tuple[str, ...]) -> None:
    for found in re.findall(r"\{\w+\}", " ".join(words)):
        if found not in known:
            raise ValueError(f"{key}: {found} is not one of {', '.join(known)}")


class Manifest(Record):
    format: Literal[1] = 1
    name: Name
    description: str = ""
    licence: str = ""
    version: str | None = None
    default: bool = True
    default_on: tuple[str, ...] = ()  # targets whose default set holds it even so
    api: Literal["detached", "supercop"] = "detached"
    architectures: tuple[str, ...] | None = None
    cpu_flags: tuple[str, ...] = ()  # without which it cannot run at all
    operations: tuple[BasicOperation, ...] = Field(BASIC_OPERATIONS, min_length=1)
    capabilities: tuple[Capability, ...] = ()
    deterministic: bool = True
    signs_in_place: bool = True  # whether crypto_sign's output may be its message or key
    opens_in_place: bool = True  # the same for crypto_sign_open
    sha512: Literal["shared", "own"] = "own"
    rules: DeclaredRules | None = None
    batch_rules: DeclaredRules | None = None
    deviations: tuple[Deviation, ...] = ()
    faults: tuple[KnownFault, ...] = ()
    versions: tuple[VersionRange, ...] = ()
    unsafe: str | None = None
    leaks: str | None = None  # a known side channel
    source: Source | None = None
    fallback: Annotated[Downloadable, Field(discriminator="kind")] | None = None
    from_source: FromSource | None = None
    cargo: Cargo | None = None
    build: Build = Build(sources=("*.c",))
    variants: dict[Name, Variant] = Field(default_factory=dict)
    backends: dict[Name, Backend] = Field(default_factory=dict)
    pkg_config: tuple[Name, ...] = ()
    command: Command | None = None  # a runner of its own, in place of the C one
    build_command: Command | None = None

    @model_validator(mode="before")
    @classmethod
    def _commands_are_lists(cls, table: object) -> object:
        for key in ("command", "build_command"):
            if isinstance(table, dict) and isinstance(table.get(key), str):
                raise ValueError(f'{key}: no shell runs it, so write a list: ["program", "word"]')
        return table

    @property
    def absent_operations(self) -> list[str]:
        return [op for op in BASIC_OPERATIONS if op not in self.operations]

    @property
    def needs_fetching(self) -> bool:
        return bool(self.source or self.from_source or self.cargo)

    @model_validator(mode="after")
    def _has_one_origin(self) -> "Manifest":
        if self.cargo and (self.source or self.from_source):
            raise ValueError("cargo: Cargo.toml names its packages, so drop source and from_source")
        if not self.cargo and any(backend.rustflags for backend in self.backends.values()):
            raise ValueError("backends: rustflags are for a crate, and there is no [cargo]")
        if self.fallback and not self.source:
            raise ValueError("fallback: it stands in for a [source], and there is none")
        return self

    @model_validator(mode="after")
    def _back_ends_name_real_variants(self) -> "Manifest":
        for name, backend in self.backends.items():
            for variant in set(backend.variants or ()) - self.variants.keys():
                raise ValueError(f"backends.{name}.variants: there is no variant {variant!r}")
        return self

    def backends_of(self, variant: str) -> dict[str, Backend]:
        return {
            name: backend
            for name, backend in self.backends.items()
            if backend.variants is None or variant in backend.variants
        }

    @model_validator(mode="after")
    def _is_a_command_or_is_compiled(self) -> "Manifest":
        if self.command is None:
            if self.build_command:
                raise ValueError("build_command needs a command that runs what it builds")
            return self
        if clashing := [key for key in _COMPILED_ONLY if key in self.model_fields_set]:
            raise ValueError(f"{clashing[0]}: only for code that edbench compiles, not a command")
        built = ("{out}",) if self.build_command else ()
        _check_placeholders("command", self.command, ("{python}", *built))
        _check_placeholders(
            "build_command", self.build_command or (), ("{python}", "{out}", "{scratch}")
        )
        return self


@dataclass(frozen=True)
class Implementation:
    """One row of a table: a folder, or one variant of a folder."""

    name: str
    folder: Path
    manifest: Manifest
    variant: Variant | None = None
    executable: Path | None = None  # if --impl named a runner's file, and no folder
    forced: str | None = None  # the back end, if its name ends in @BACKEND

    @property
    def description(self) -> str:
        return (self.variant or self.manifest).description

    @property
    def has_manifest(self) -> bool:
        return not self.executable and (self.folder / MANIFEST_NAME).exists()

    @property
    def is_built_in(self) -> bool:
        return self.folder.parent == IMPLS_DIR

    @property
    def default(self) -> bool:
        return self.manifest.default and (self.variant is None or self.variant.default)

    @property
    def default_on(self) -> tuple[str, ...]:
        return self.manifest.default_on + (self.variant.default_on if self.variant else ())

    @property
    def unsafe(self) -> str | None:
        """Why this must never be shipped, if so."""
        return (self.variant.unsafe if self.variant else None) or self.manifest.unsafe

    @property
    def leaks(self) -> str | None:
        """The side channel that it declares, if any."""
        return (self.variant.leaks if self.variant else None) or self.manifest.leaks

    @property
    def has_own_source(self) -> bool:
        """Whether it needs a package that its folder's other variants do not."""
        return self.variant is not None and self.variant.source is not None

    @property
    def cpu_flags(self) -> tuple[str, ...]:
        forced = self.manifest.backends[self.forced].cpu_flags if self.forced else ()
        return tuple(dict.fromkeys(self.manifest.cpu_flags + forced))

    @property
    def source_name(self) -> str:
        """What --source and messages call its package."""
        is_built_apart = self.forced and self.manifest.backends[self.forced].rustflags
        return self.name if self.has_own_source or is_built_apart else self.manifest.name

    @property
    def source_key(self) -> tuple[Path, str]:
        return self.folder, self.source_name

    def supports(self, arch: str) -> bool:
        forced = self.manifest.backends[self.forced].architectures if self.forced else None
        return all(only is None or arch in only for only in (self.manifest.architectures, forced))

    def why_not_for(self, target: Target) -> str | None:
        manifest = self.manifest
        is_system_library = manifest.source is not None and manifest.source.kind == "system"
        if target.bare_metal and (is_system_library or manifest.from_source or manifest.pkg_config):
            return "a library that is built for Linux cannot run on bare metal"
        return None

    def with_backend(self, name: str) -> "Implementation":
        backend = self.manifest.backends[name]
        build = self.manifest.build
        build = build.model_copy(update={"defines": build.defines + backend.defines})
        forced = replace(self, name=f"{self.name}@{name}", forced=name)
        if cargo := self.manifest.cargo:
            cargo = cargo.model_copy(update={"rustflags": cargo.rustflags + backend.rustflags})
        return forced.with_keys({"build": build, "cargo": cargo, "backends": {name: backend}})

    def at_version(self, version: str) -> "Implementation":
        """With what the manifest declares of that version of the library."""
        for span in self.manifest.versions:
            if version in span:
                keys = ("rules", "batch_rules", "deviations", "faults")
                return self.with_keys({key: getattr(span, key) for key in keys})
        return self

    def with_cflags(self, cflags: tuple[str, ...]) -> "Implementation":
        build = self.manifest.build
        build = build.model_copy(update={"cflags": build.cflags + cflags})
        return self.with_keys({"build": build})

    def with_keys(self, changes: Mapping[str, object]) -> "Implementation":
        return replace(self, manifest=self.manifest.model_copy(update=changes))

    def settings(self, arch: str) -> BuildSettings:
        build = self.manifest.build
        return build + build.arch.get(arch, BuildSettings()) + (self.variant or BuildSettings())


def load_executable(path: Path) -> Implementation:
    manifest = Manifest(name="command", description="a runner's executable file")
    impl = Implementation(plain_text(path.name), path.parent, manifest, executable=path)
    return impl.with_keys({"command": (f"./{path.name}",)})


def load_folder(folder: Path) -> list[Implementation]:
    manifest = load_toml(folder / MANIFEST_NAME, Manifest)
    if not manifest.variants:
        return [Implementation(manifest.name, folder, manifest)]
    return [
        Implementation(f"{manifest.name}-{name}", folder, manifest, variant).with_keys(
            {"backends": manifest.backends_of(name), **variant.overrides()}
        )
        for name, variant in manifest.variants.items()
    ]
