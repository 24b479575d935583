"""Runs one implementation under the plugin, in surroundings that are the same on every run."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.paths import RUNNER_DIR
from edbench_harness.base.progress import Progress
from edbench_harness.build.ninja_plan import build_runners
from edbench_harness.build.plugin import option_value
from edbench_harness.build.recipe import HARNESS_INCLUDES, Recipe
from edbench_harness.build.toolchain import Toolchain
from edbench_harness.measure.emulation.emulators import Emulator, emulator_for
from edbench_harness.results import BuildInfo
from edbench_harness.session.subject import Subject
from edbench_harness.sites.process import Runner
from edbench_harness.spec import protocol
from edbench_harness.spec.protocol import Status
from edbench_harness.spec.targets import Target

Tally = dict[str, int]  # what the plugin's consumers report for one call

# The program's path lands on the guest's stack and heap, so its length moves both.
_FOLDER_PATH_BYTES = 250
_STACK_BYTES = 8 << 20
_SLOWNESS = 30
_LOAD_TEST = RUNNER_DIR / "load_test" / "adapter.c"
_LOAD_TEST_ACCESSES = 2000


@dataclass(frozen=True)
class Tracer:
    runner: Runner
    _output: Path

    def tallies(self) -> list[Tally]:
        """One for each call of a measure request so far."""
        return [
            {key: int(value) for key, value in (pair.split("=") for pair in line.split())}
            for line in self._output.read_text().splitlines()
        ]

    def checked_tallies(self, calls: int) -> list[Tally]:
        """The same, once sure that the plugin missed none of that many calls."""
        tallies = self.tallies()
        if len(tallies) != calls or not all(tally["instructions"] for tally in tallies):
            raise EdbenchError(
                f"the QEMU plugin saw {len(tallies)} of {calls} calls, or an empty one. "
                "Check that the temporary folder has room."
            )
        return tallies


def _copy_to_path_of_fixed_length(executable: Path, scratch: Path) -> Path:
    padding = _FOLDER_PATH_BYTES - len(os.fsencode(scratch))
    if padding < 1:
        raise EdbenchError(f"the path {scratch.parent} is too long; set TMPDIR to a shorter one")
    folder = scratch / ("x" * padding)
    folder.mkdir()
    return Path(shutil.copy(executable, folder / "runner"))


def _greeting(image: Path) -> dict[str, int]:
    """What a Linux runner tells the plugin by a system call. The names are marker.c's."""
    from elftools.elf.elffile import ELFFile

    with image.open("rb") as file:
        elf: Any = ELFFile(file)
        glue, table = map(elf.get_section_by_name, ("edbench_glue", ".symtab"))
        if glue is not None and table is not None:
            start, end = glue["sh_addr"], glue["sh_addr"] + glue["sh_size"]
            for symbol in table.get_symbol_by_name("mark") or ():
                if start <= symbol["st_value"] < end:
                    return {"marker": symbol["st_value"], "glue_start": start, "glue_end": end}
    raise EdbenchError("the QEMU plugin needs the image's symbols; build it without -s")


@contextmanager
def _under_the_plugin(
    emulator: Emulator,
    target: Target,
    executable: Path,
    slowness: float,
    plugin_options: Mapping[str, object],
) -> Iterator[Tracer]:
    _, *options = target.emulator
    with tempfile.TemporaryDirectory(prefix="edbench-") as temporary:
        scratch = Path(temporary).resolve()
        program = _copy_to_path_of_fixed_length(executable, scratch)
        output = scratch / "tallies"
        settings = {"file": emulator.plugin, "out": output, "program": program, **plugin_options}
        arguments: tuple[str, ...] = ()
        if target.bare_metal:
            settings |= _greeting(program)
        else:
            options += ["-s", str(_STACK_BYTES)]
            arguments = ("--unit", "instructions")
        settings_text = ",".join(f"{key}={option_value(value)}" for key, value in settings.items())
        options += ["-seed", "1", "-plugin", settings_text]
        command = ["env", "-i", emulator.program, *options, *target.emulator_arguments(program)]
        with Runner([*command, *arguments], slowness) as runner:
            yield Tracer(runner, output)


@cache
def _load_test(emulator: Emulator, toolchain: Toolchain) -> None:
    """Traces code whose counts are known, so that no implementation meets a broken emulator."""
    cflags = ("-DEDBENCH_DETERMINISTIC=1", *(f"-I{folder}" for folder in HARNESS_INCLUDES))
    info = BuildInfo(identity="", compiler="", flags="", source="", sha512="")
    recipe = Recipe("load-test", (_LOAD_TEST,), cflags, (), info, prebuilt=False)
    (executable,) = build_runners(toolchain, [recipe], Progress())
    if isinstance(executable, EdbenchError):
        raise executable
    try:
        with _under_the_plugin(emulator, toolchain.target, executable, _SLOWNESS, {}) as tracer:
            reply = tracer.runner.call(protocol.measure([protocol.keygen(bytes(32))] * 2))
            if reply.status != Status.OK:
                raise EdbenchError(reply.detail or "the calls failed")
            first, second = tracer.checked_tallies(2)
        if first != second or first["memory_accesses"] < _LOAD_TEST_ACCESSES:
            raise EdbenchError(f"it counted {first} and {second}")
    except EdbenchError as error:
        raise EdbenchError(
            f"{emulator.program} fails edbench's own test of its plugin, so it cannot trace "
            f"anything: {error}"
        ) from error


@contextmanager
def traced(
    subject: Subject,
    slowness: float = _SLOWNESS,
    plugin_options: Mapping[str, object] | None = None,
) -> Iterator[Tracer]:
    """`plugin_options` are those of plugin.c. Without them, the target's core model runs."""
    target = subject.target
    emulator = emulator_for(target)
    _load_test(emulator, subject.toolchain)
    if plugin_options is None:
        plugin_options = {"model": target.core_model} if target.core_model else {}
    with _under_the_plugin(
        emulator, target, subject.executable, slowness, plugin_options
    ) as tracer:
        yield tracer


def only_when_traced(failure: str) -> EdbenchError:
    return EdbenchError(
        "it works under plain QEMU, so the fault may be the tracing emulator's or the plugin's: "
        f"{failure}"
    )
