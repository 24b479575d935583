"""Builds a library with its own build system, where no package has the build that is needed."""

import json
import re
import shlex
import shutil
import tempfile
from pathlib import Path

from edbench_harness.base import system_packages
from edbench_harness.base.errors import EdbenchError, NotApplicableError
from edbench_harness.base.files import content_hash, locked
from edbench_harness.base.jobs import usable_cores
from edbench_harness.base.progress import Progress
from edbench_harness.base.tools import run_logged
from edbench_harness.build.toolchain import Toolchain, compiler_packages, find_toolchain
from edbench_harness.catalog.manifest import FromSource
from edbench_harness.sources import Fetched, fetch
from edbench_harness.sources.store import cache_folder, discard, draft_of, lock_file
from edbench_harness.spec.targets import Target


def _commands(recipe: FromSource, toolchain: Toolchain, prefix: Path) -> list[list[str]]:
    target = toolchain.target
    values = {
        "cc": shlex.join(toolchain.command),
        "cflags": shlex.join(toolchain.flags),
        "triplet": target.triplet,
        "jobs": str(usable_cores()),
        "prefix": str(prefix),
    }

    def expand(word: str) -> tuple[str, ...]:
        if word == "{arch_options}":
            return recipe.arch_options.get(target.known_as, ())
        return (re.sub(r"\{(\w+)\}", lambda match: values[match[1]], word),)

    return [[part for word in command for part in expand(word)] for command in recipe.commands]


def _compile(
    recipe: FromSource, source: Path, toolchain: Toolchain, usr: Path, log: Path, progress: Progress
) -> None:
    # Not in the cache, whose path may hold a space, which libtool cannot cope with.
    with (
        tempfile.TemporaryDirectory(prefix="edbench-", ignore_cleanup_errors=True) as scratch,
        log.open("w") as output,
    ):
        tree, prefix = Path(scratch, "source"), Path(scratch, "usr")
        shutil.copytree(source, tree)
        prefix.mkdir()
        for command in _commands(recipe, toolchain, prefix):
            run_logged(command, tree, output)
            progress.advance()
        if not any(prefix.glob("lib/*.a")):
            raise EdbenchError("its commands left no static library in {prefix}/lib")
        shutil.copytree(prefix, usr)


def _digest(entry: Path) -> str:
    return content_hash(entry, filter(Path.is_file, (entry / "usr").rglob("*")))


def _read_entry(entry: Path, toolchain: Toolchain, options: tuple[str, ...]) -> Fetched | None:
    """The cached build, unless it is absent or was changed since."""
    try:
        description, pinned, digest = json.loads((entry / "record").read_text())
        if digest != _digest(entry):
            return None
    except (OSError, ValueError, TypeError):
        return None
    flags = " ".join((*toolchain.flags, *options))
    return Fetched(None, description, pinned, (entry,), built_with=(toolchain.name, flags))


def library_from_source(
    name: str,
    recipe: FromSource,
    target: Target,
    requested: bool,
    override: Path | None,
    progress: Progress,
) -> Fetched:
    """A build takes minutes, so unless it is `requested` only a cached one will do."""
    lacking = f"this Debian has no {name} package for {target.name}"
    if recipe.arch_options and target.known_as not in recipe.arch_options:
        raise NotApplicableError(
            f"{lacking}, and its manifest has no from_source.arch_options.{target.name}"
        )
    unasked = NotApplicableError(f"{lacking}; to build it from source, pass --impl {name}")
    if requested:
        system_packages.ensure(compiler_packages(target, None))
    elif system_packages.missing(compiler_packages(target, None)):
        raise unasked
    toolchain = find_toolchain(target, static=not target.is_native)
    own_copy = fetch(name, recipe.source, override) if override else None
    identity = (recipe.model_dump(), toolchain.fingerprint, own_copy and own_copy.description)
    entry = cache_folder("libraries", f"{name}-{target.name}", *identity)
    options = recipe.arch_options.get(target.known_as, ())
    if built := _read_entry(entry, toolchain, options):
        return built
    if not requested:
        raise unasked
    if absent := system_packages.ensure(recipe.tools):
        remedy = system_packages.remedy(absent)
        raise EdbenchError(f"building {name} needs {', '.join(absent)}. {remedy}")

    log = entry.with_name(f"{entry.name}.log")
    # Before the lock, so that waiting for another run's build is shown too.
    title = f"Building {name} for {target.name} from source, which may take minutes"
    progress.stage(title, len(recipe.commands))
    with locked(lock_file(entry)):
        while (built := _read_entry(entry, toolchain, options)) is None:
            source = own_copy or fetch(name, recipe.source)
            assert source.root
            try:
                discard(entry)
                with draft_of(entry) as draft:
                    _compile(recipe, source.root, toolchain, draft / "usr", log, progress)
                    record = (source.description, source.pinned, _digest(draft))
                    (draft / "record").write_text(json.dumps(record))
                    draft.rename(entry)
            except (EdbenchError, OSError) as error:
                raise EdbenchError(
                    f"does not build from source: {error} (whole log: {log})"
                ) from error
    return built
