"""Builds runners with ninja, in the cache."""

import hashlib
import io
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, cast

import ninja

from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.files import locked, write_atomically
from edbench_harness.base.jobs import usable_cores
from edbench_harness.base.paths import DATA_ROOT, RUNNER_DIR, cache_dir
from edbench_harness.base.progress import Progress
from edbench_harness.build.recipe import (
    HARNESS_INCLUDES,
    SHARED_HASH_DIR,
    Recipe,
    harness_hash,
    short_hash,
)
from edbench_harness.build.seals import file_hash, sealed
from edbench_harness.build.toolchain import Toolchain

_STATUS_MARK = "\x01"
_IMAGE_DIR = RUNNER_DIR / "baremetal"
_IMAGE_FLAGS = ("-nostartfiles", "-T", str(_IMAGE_DIR / "image.ld"))
_FAILING_SYSTEM_CALLS = {"newlib": ("--specs=nosys.specs",), "picolibc": ()}


def _quoted(words: Iterable[object]) -> str:
    text = shlex.join(map(str, words))
    if "\n" in text or "\r" in text:
        raise EdbenchError(f"a path or flag contains a line break: {text[:80]!r}")
    return text.replace("$", "$$")


class Plan:
    """A ninja file. Users' paths go in quoted variables, as ninja's own cannot hold them all."""

    def __init__(self, toolchain: Toolchain) -> None:
        self.toolchain = toolchain
        self.text = io.StringIO()
        # Any, because the package's type stubs do not match its Writer.
        self._writer: Any = cast(Any, ninja.Writer)(self.text, width=1 << 30)
        cc = _quoted([*toolchain.command, *toolchain.flags])
        self._writer.rule(
            "cc", f"{cc} $flags -MD -MF $out.d -c $source -o $out", depfile="$out.d", deps="gcc"
        )
        self._writer.rule("archive", f"rm -f $out && {toolchain.archiver} crs $out $in")
        link = _quoted([*toolchain.linker, *toolchain.link_flags])
        self._writer.rule("link", f"{link} $in $flags -o $out")

        common = [f'-DEDBENCH_HARNESS="{harness_hash()}"', *(f"-I{i}" for i in HARNESS_INCLUDES)]
        self.harness_flags = common
        # The calibration chain takes one cycle a step only when it is optimised.
        self.core = self.compile_core(["-O2", *common])
        # An archive, so that an implementation's own copy of any of these wins.
        standins = [*RUNNER_DIR.glob("standins/*.c"), *SHARED_HASH_DIR.glob("sha512*.c")]
        standins.append(SHARED_HASH_DIR / "cpu.c")
        flags = [f"-I{SHARED_HASH_DIR}", *common]
        if {"#define __OPTIMIZE_SIZE__ 1", "#define __ARM_ARCH_ISA_THUMB 2"} <= {
            *toolchain.macros.splitlines()
        }:
            # A peer that is built for size is not to pay for our assembly.
            flags += ["-UEDB_OPTIMIZE", "-DEDB_OPTIMIZE=EDB_OPTIMIZE_SIZE"]
        objects = self.compile("standins", sorted(standins), flags)
        self._writer.build("standins.a", "archive", objects)

    @property
    def kind(self) -> str:
        """Plans of one kind share their objects, so they must compile them alike."""
        return type(self).__name__

    def compile(self, folder: str, sources: Sequence[Path], flags: Sequence[str]) -> list[str]:
        objects = []
        for index, source in enumerate(sources):
            objects.append(f"{folder}/{index}-{re.sub(r'[^A-Za-z0-9]', '_', source.stem)}.o")
            language = ["-x", "assembler-with-cpp"] if source.suffix in (".s", ".S") else []
            variables = {"flags": _quoted(flags), "source": _quoted([*language, source])}
            self._writer.build(objects[-1], "cc", variables=variables)
        return objects

    def link(self, output: str, inputs: Sequence[str], flags: Sequence[str]) -> str:
        self._writer.build(output, "link", list(inputs), variables={"flags": _quoted(flags)})
        return output

    def core_sources(self) -> list[Path]:
        core = sorted(RUNNER_DIR.glob("core/*.c"))
        if not self.toolchain.target.bare_metal:
            return [*core, *sorted(RUNNER_DIR.glob("linux/*.c"))]
        port = [_IMAGE_DIR / "semihosting.c", RUNNER_DIR / "linux" / "marker.c"]
        if board := self.toolchain.board:
            port = [_IMAGE_DIR / "serial.c", _IMAGE_DIR / "packets.c", board.source]
        image = self.toolchain.target.image
        common = (_IMAGE_DIR / f"{name}.c" for name in ("start", "faults", image.libc, "timers"))
        return [*core, *common, *sorted(_IMAGE_DIR.glob(f"{image.startup}/*.c")), *port]

    def compile_core(self, flags: Sequence[str]) -> list[str]:
        # Link-time optimisation would merge the runner's own code with the calls that it measures,
        # and hide from a linker script what assembly defines.
        flags = [*flags, "-fno-lto"]
        if board := self.toolchain.board:
            flags = [*flags, f"-iquote{_IMAGE_DIR}", f"-DEDBENCH_BAUD={board.baud}"]
        elif (target := self.toolchain.target).bare_metal:
            flags += [f"-DEDBENCH_FLASH={target.image.flash}", f"-DEDBENCH_RAM={target.image.ram}"]
        return self.compile("core", self.core_sources(), flags)

    def link_runner(self, output: str, inputs: Sequence[str], flags: Sequence[str]) -> str:
        if (target := self.toolchain.target).bare_metal:
            flags = [*_IMAGE_FLAGS, *_FAILING_SYSTEM_CALLS[target.image.libc], *flags]
        return self.link(output, inputs, flags)

    def compile_implementation(self, recipe: Recipe) -> list[str]:
        """What to link, after the object that calls it."""
        objects = self.compile(recipe.slot, recipe.sources, recipe.cflags)
        # An archive, as in SUPERCOP: a file that nothing uses need not link.
        self._writer.build(f"{recipe.slot}/impl.a", "archive", objects)
        hooks = [o for o, s in zip(objects, recipe.sources, strict=True) if s.stem == "adapter"]
        return [*hooks, f"{recipe.slot}/impl.a", "standins.a"]

    def runner(self, recipe: Recipe, name: str, objects: Sequence[str] = ()) -> str:
        binding = self.compile(f"{recipe.slot}/binding", [RUNNER_DIR / "binding.c"], recipe.cflags)
        inputs = [*self.core, *objects, *binding, *self.compile_implementation(recipe)]
        flags = [*recipe.link_flags, *runtime_libraries(recipe)]
        return self.link_runner(f"{recipe.slot}/{name}", inputs, flags)

    def add(self, recipe: Recipe) -> list[str]:
        """Plans an implementation's outputs: here, its runner."""
        return [self.runner(recipe, "runner")]


def runtime_libraries(recipe: Recipe) -> list[str]:
    uses_cxx = any(source.suffix in (".cc", ".cpp") for source in recipe.sources)
    return [*(["-lstdc++"] if uses_cxx else []), "-lm"]


def _ninja_command() -> str:
    found = shutil.which("ninja", path=ninja.BIN_DIR) or shutil.which("ninja")
    if found is None:
        raise EdbenchError("ninja was not found; reinstall edbench, or install ninja-build")
    return found


def _run_ninja(folder: Path, arguments: Sequence[str], progress: Progress) -> tuple[bool, str]:
    """Advances `progress` by 1 in all."""
    output = []
    done = 0.0
    with subprocess.Popen(
        [_ninja_command(), f"-j{usable_cores()}", *arguments],
        cwd=folder,
        env={**os.environ, "NINJA_STATUS": f"{_STATUS_MARK}%f %t ", "LC_ALL": "C"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as child:
        try:
            for line in child.stdout or ():
                if line.startswith(_STATUS_MARK):
                    finished, total = map(int, line[1:].split()[:2])
                    progress.advance(finished / total - done)
                    done = finished / total
                else:
                    output.append(line)
        except BaseException:
            child.terminate()  # it then deletes half-written outputs, before the lock is released
            child.wait()
            raise
    progress.advance(1 - done)
    return child.returncode == 0, "".join(output)


def _explain_failure(output: str, log: Path) -> EdbenchError:
    write_atomically(log, output.encode())
    # The line after FAILED repeats the whole command.
    lines = re.sub(r"(?m)^FAILED: .*\n.*\n", "", output).splitlines()
    pattern = r"\berror\b|undefined reference|cannot find|multiple definition|not found"
    cause = next((line for line in lines if re.search(pattern, line, re.I)), "the build failed")
    lacks_a_call = re.search(r"undefined reference to .edbench_(keygen|sign|verify)\b", cause)
    hint = ". If it has only some calls, list them under `operations`" * bool(lacks_a_call)
    return EdbenchError(f"does not build: {cause.strip()[:300]} (whole log: {log}){hint}")


def _keep(executable: Path) -> Path:
    """Copy it to a name that no later build overwrites, since a run restarts its runners."""
    content = executable.read_bytes()
    kept = cache_dir() / "runners" / hashlib.sha256(content).hexdigest()[:24]
    if not (file_hash(kept).startswith(kept.name) and os.access(kept, os.X_OK)):
        write_atomically(kept, content, mode=0o777)
    return kept


def build(
    plan: Plan, recipes: Sequence[Recipe], progress: Progress
) -> list[list[Path] | EdbenchError]:
    """For each recipe the plan's outputs, or why there are none. Advances `progress` by 1."""
    key = short_hash(plan.toolchain.fingerprint, DATA_ROOT, plan.kind)
    folder = cache_dir() / "build" / key
    outputs: dict[str, list[str]] = {}
    outcomes: dict[str, list[Path] | EdbenchError] = {}
    for recipe in {recipe.slot: recipe for recipe in recipes}.values():
        try:
            outputs[recipe.slot] = plan.add(recipe)
        except EdbenchError as error:
            outcomes[recipe.slot] = error
    made = re.findall(r"(?m)^build (\S+):", plan.text.getvalue())
    with locked(folder / "lock"), sealed(folder, made):
        (folder / "build.ninja").write_bytes(os.fsencode(plan.text.getvalue()))
        everything = [name for names in outputs.values() for name in names]
        all_built, _ = _run_ninja(folder, ["-k0", *everything], progress)
        for slot, names in outputs.items():
            built, said = (True, "") if all_built else _run_ninja(folder, names, Progress())
            if built:
                outcomes[slot] = [_keep(folder / name) for name in names]
            else:
                outcomes[slot] = _explain_failure(said, folder / slot / "build.log")
    return [outcomes[recipe.slot] for recipe in recipes]


def build_runners(
    toolchain: Toolchain, recipes: Sequence[Recipe], progress: Progress
) -> list[Path | EdbenchError]:
    """For each recipe its runner, or why there is none. Advances `progress` by 1."""
    outcomes = build(Plan(toolchain), recipes, progress)
    return [got if isinstance(got, EdbenchError) else got[0] for got in outcomes]
