"""Each implementation's source or library, for the target that it is built for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from edbench_harness.base import system_packages
from edbench_harness.base.errors import EdbenchError, NotApplicableError
from edbench_harness.base.jobs import parallel_map
from edbench_harness.base.paths import VECTORS_DIR
from edbench_harness.base.progress import Progress
from edbench_harness.base.system_packages import os_release
from edbench_harness.build.cargo import library_from_crate
from edbench_harness.build.from_source import library_from_source
from edbench_harness.build.system_libraries import foreign_library, installed_library
from edbench_harness.catalog import Choice
from edbench_harness.catalog.manifest import Manifest
from edbench_harness.sources import DebianBinary, Fetched, System, fetch, fetch_either
from edbench_harness.spec.targets import Target

# By the implementation's source key and the target's name.
Sources = dict[tuple[tuple[Path, str], str], Fetched | EdbenchError]


def is_packaged(target: Target) -> bool:
    """Whether this machine's distribution has libraries for it."""
    release = os_release()
    version = release.get("VERSION_ID", "") if release.get("ID") == "debian" else ""
    return bool(target.debian) and not (version.isdecimal() and int(version) < target.debian_since)


def _debian_architecture(manifest: Manifest, target: Target) -> str:
    if not (target.debian and is_packaged(target)):
        raise NotApplicableError(f"this Debian has no {manifest.name} package for {target.name}")
    return target.debian


def _needs_building(choice: Choice, target: Target) -> bool:
    manifest = choice.implementation.manifest
    if manifest.from_source is None:
        return manifest.cargo is not None
    unpackaged = manifest.source is None or not (is_packaged(target) or target.is_native)
    return unpackaged or target.known_as in manifest.from_source.arch_options


def fetch_for(choice: Choice, target: Target, override: Path | None, progress: Progress) -> Fetched:
    manifest = choice.implementation.manifest
    name, source = choice.implementation.source_name, manifest.source
    if manifest.cargo:
        if override is not None:
            raise EdbenchError(f"--source {name}: copy its folder, and edit Cargo.toml there")
        return library_from_crate(choice.implementation, target, progress)
    if manifest.from_source and _needs_building(choice, target):
        is_optional = not choice.implementation.default  # so `all` asked for it
        requested = choice.by_name or is_optional or override is not None
        return library_from_source(
            manifest.name, manifest.from_source, target, requested, override, progress
        )
    assert source
    if isinstance(source, System) and override is None:
        libraries = choice.implementation.settings(target.known_as).libraries
        if target.is_native:
            return installed_library(name, source, libraries, target)
        return foreign_library(name, source, libraries, _debian_architecture(manifest, target))
    if manifest.fallback and override is None:
        return fetch_either(name, source, manifest.fallback)
    if isinstance(source, DebianBinary):
        architecture = source.architecture or _debian_architecture(manifest, target)
        source = source.model_copy(update={"architecture": architecture})
        fetched = fetch(name, source, override)
        return replace(fetched, sysroots=(fetched.root,) if fetched.root else ())
    return fetch(name, source, override)


def fetch_sources(
    choices: Sequence[Choice],
    targets: Sequence[Target],
    overrides: Mapping[str, Path],
    progress: Progress,
) -> Sources:
    wanted = {
        (choice.implementation.source_key, target.name): (choice, target)
        for target in targets
        for choice in sorted(choices, key=lambda choice: choice.by_name)
        if choice.implementation.manifest.needs_fetching
        and choice.is_wanted_on(target.known_as)
        and choice.implementation.supports(target.known_as)
        and not choice.implementation.why_not_for(target)
    }
    known = {choice.implementation.source_name for choice in choices}
    known |= {path.stem for path in VECTORS_DIR.glob("*.toml")}
    for name in overrides.keys() - known:
        raise EdbenchError(f"--source {name}: not a source of this run: {', '.join(sorted(known))}")
    downloads = {key: job for key, job in wanted.items() if not _needs_building(*job)}
    system_packages.ensure(
        package
        for choice, target in downloads.values()
        if target.is_native and isinstance(source := choice.implementation.manifest.source, System)
        for package in source.packages
    )

    def fetch_one(job: tuple[Choice, Target]) -> Fetched | EdbenchError:
        try:
            return fetch_for(*job, overrides.get(job[0].implementation.source_name), progress)
        except EdbenchError as error:
            return error

    progress.stage("Fetching", len(downloads))
    fetched = parallel_map(fetch_one, list(downloads.values()), progress, threads=4)
    sources: Sources = dict(zip(downloads, fetched, strict=True))
    # Builds use every core and may prompt, so they take turns in the thread that Ctrl-C reaches.
    return {key: sources.get(key) or fetch_one(job) for key, job in wanted.items()}
