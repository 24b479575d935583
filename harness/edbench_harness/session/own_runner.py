"""Implementations that bring their own runner: any command that speaks the protocol."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from edbench_harness.base.errors import EdbenchError, NotApplicableError
from edbench_harness.base.files import content_hash, locked, write_atomically
from edbench_harness.base.paths import cache_dir
from edbench_harness.base.progress import Progress
from edbench_harness.build.recipe import Recipe, short_hash
from edbench_harness.build.toolchain import Toolchain
from edbench_harness.catalog.manifest import Implementation
from edbench_harness.results import BuildInfo, Entry
from edbench_harness.session.subject import Subject
from edbench_harness.sites.local import Site
from edbench_harness.sites.process import Remote, Runner
from edbench_harness.spec.operations import OPERATIONS
from edbench_harness.spec.protocol import Handshake

TIMED_UNITS = ("cycles", "calibrated_cycles", "ticks", "ns")
_SHOWN_KEYS = ("version", "backend", "compiler", "timer")
_LONGEST_VALUE = 200
_LOADED = ("*.py", "*.js", "*.[cm]js", "package*.json", "*.lock", "lib/*.jar")


def _handshake_problem(handshake: Handshake) -> str | None:
    if not handshake.capabilities & set(OPERATIONS.values()):
        return f"none of the capabilities {', '.join(OPERATIONS.values())}"
    for key in _SHOWN_KEYS:
        if not handshake.get(key).isprintable() or len(handshake.get(key)) > _LONGEST_VALUE:
            return f"a {key} that is not one line of at most {_LONGEST_VALUE} characters"
    if "measure" not in handshake.capabilities:
        return None
    unit, chain = handshake.get("unit"), handshake.get("chain_cycles") or "0"
    if unit not in TIMED_UNITS:
        return f"the unit {unit[:40]!r}, which is not one of {', '.join(TIMED_UNITS)}"
    if not re.fullmatch(r"[0-9]{1,18}", chain):
        return f"chain_cycles={chain[:40]!r}, which is not a count"
    if unit == "calibrated_cycles" and not int(chain):
        return "calibrated_cycles, but no chain_cycles"
    return None if handshake.get("timer") else "measure, but no timer"


class CommandSubject(Subject):
    """Its command is run as written, so it never gets the C runner's options."""

    def _start(self, cpu: int | None) -> Runner:
        runner = Runner(
            self.command,
            cwd=self.implementation.folder,
            cpu=cpu,
            absent=self.implementation.manifest.absent_operations,
            count_calls=self.count_calls,
        )
        if problem := _handshake_problem(runner.handshake):
            runner.close()
            raise EdbenchError(f"the runner's handshake announces {problem}")
        return runner

    def start(self, *arguments: str) -> Runner:
        if arguments:
            raise NotApplicableError(f"a command takes no options, such as {arguments[0]}")
        return self._start(None)

    def start_for_timing(self, unit: str | None) -> Runner:
        return self._start(self.site.host.pinned_cpu)

    def why_not_timed(self, unit: str | None) -> str | None:
        with self.start() as runner:
            handshake = runner.handshake
        if "measure" not in handshake.capabilities:
            return "its runner has no measure operation"
        if unit not in (None, handshake.get("unit")):
            return f"its runner measures in {handshake.get('unit')}, not {unit}"
        return None


def _expand(words: Sequence[str], folder: Path, **places: Path) -> tuple[str, ...]:
    """Fills in the placeholders, and finds the program."""
    values = {"python": sys.executable, **{name: str(path) for name, path in places.items()}}
    program, *rest = (re.sub(r"\{(\w+)\}", lambda m: values.get(m[1], m[0]), w) for w in words)
    if "/" not in program:
        if found := shutil.which(program):
            return (os.path.abspath(found), *rest)
        problem = f"{program!r} was not found on PATH"
        if (folder / program).is_file():
            problem += f'; for the file in its folder, write "./{program}"'
        raise EdbenchError(problem)
    path = folder / program
    if not path.is_file():
        raise EdbenchError(f"there is no program {path}")
    if not os.access(path, os.X_OK):
        raise EdbenchError(f"{path} is not executable; `chmod +x` it, or name its interpreter")
    return (str(path), *rest)


def _run_build(command: Sequence[str], folder: Path, log: Path) -> None:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
    except OSError as error:
        raise EdbenchError(f"cannot run {command[0]}: {error.strerror}") from error
    write_atomically(log, done.stdout)
    if done.returncode:
        lines = done.stdout.decode(errors="replace").strip().splitlines()
        last = lines[-1] if lines else f"exit status {done.returncode}"
        cause = next((line for line in lines if re.search(r"\berror\b", line, re.I)), last)
        raise EdbenchError(f"does not build: {cause.strip()[:300]} (whole log: {log})")


def _build(words: Sequence[str], folder: Path) -> Path:
    """Always runs, as only the build tool knows its inputs. Returns the folder of its output,
    which is named by its content, so that no later build changes a runner that is in use."""
    home = cache_dir() / "commands" / short_hash(folder)
    with locked(home / "lock"), tempfile.TemporaryDirectory(dir=home) as draft:
        out, scratch = Path(draft, "out"), home / "scratch"
        out.mkdir()
        scratch.mkdir(exist_ok=True)
        _run_build(_expand(words, folder, out=out, scratch=scratch), folder, home / "build.log")
        files = [path for path in out.rglob("*") if path.is_file()]
        modes = sorted((str(path.relative_to(out)), path.stat().st_mode) for path in files)
        kept = home / short_hash(content_hash(out, files), modes)
        if not kept.exists():
            out.rename(kept)
        return kept


def _receipt(executable: Path) -> Path:
    return cache_dir() / "commands" / "known" / short_hash(executable)


def has_run_before(executable: Path) -> bool:
    """Whether this user has given the file to --impl, and so trusts it."""
    return _receipt(executable).exists()


def _files_hash(folder: Path, command: Sequence[str]) -> str:
    named = [folder / word for word in command if os.path.isfile(folder / word)]
    return short_hash(*(content_hash(path.parent, [path]) for path in named))


def _sources_hash(folder: Path) -> str:
    """What an interpreter may load, and the lists of packages, beside the manifest."""
    return content_hash(folder, (p for glob in _LOADED for p in folder.glob(glob) if p.is_file()))


def command_subject(
    impl: Implementation, site: Site, toolchain: Toolchain, entry: Entry, progress: Progress
) -> Subject:
    manifest = impl.manifest
    assert manifest.command
    if site.static or isinstance(site, Remote):
        raise NotApplicableError("not applicable: a command runs only natively, on this machine")
    if not impl.supports(site.target.known_as):
        raise NotApplicableError(f"only for {', '.join(manifest.architectures or ())}")
    try:
        places = {}
        if manifest.build_command:
            progress.stage(f"Building {entry.impl}", 1)
            places["out"] = _build(manifest.build_command, impl.folder)
            progress.advance()
        command = _expand(manifest.command, impl.folder, **places)
        sources = _sources_hash(impl.folder) if impl.has_manifest else ""
        built = [place.name for place in places.values()]
        identity = short_hash(_files_hash(impl.folder, command), sources, built)
    except OSError as error:
        raise EdbenchError(f"cannot use {error.filename}: {error.strerror}") from error
    if impl.executable:
        write_atomically(_receipt(impl.executable), b"")
    entry.build = BuildInfo(
        licence=manifest.licence,
        identity=identity,
        version=manifest.version or "",
        compiler="its own build",
        flags="",
        source=", ".join(filter(None, (manifest.version, f"command {identity}"))),
        sha512="own",
    )
    nothing_to_compile = Recipe(identity, (), (), (), entry.build, prebuilt=True)
    program = Path(command[0])
    return CommandSubject(impl, site, toolchain, nothing_to_compile, program, command, entry)
