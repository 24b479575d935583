"""A microcontroller on a serial line: its image, how that is flashed, and how it is reached."""

import os
import re
import shutil
import stat
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.files import locked
from edbench_harness.base.paths import RUNNER_DIR, cache_dir
from edbench_harness.build.toolchain import BoardLayer, split_words
from edbench_harness.results import Host
from edbench_harness.sites.local import Site
from edbench_harness.sites.process import base_patience
from edbench_harness.spec.protocol import Handshake
from edbench_harness.spec.targets import TARGETS, Target

TARGET = TARGETS["cortex-m4"]  # unless --arch names another
DEFAULT_BAUD = 115200
BOARDS_DIR = RUNNER_DIR / "baremetal" / "boards"
# By placeholder, what objcopy calls the format.
_FORMATS = {"elf": "elf32-littlearm", "bin": "binary", "hex": "ihex"}
_CALL_SLOWNESS = 6
# By the part number in CPUID.
_CORES = {
    0xC20: "m0", 0xC60: "m0plus", 0xC23: "m3", 0xC24: "m4", 0xC27: "m7",
    0xD20: "m23", 0xD21: "m33", 0xD22: "m55", 0xD23: "m85",
}  # fmt: skip


@dataclass(frozen=True)
class SerialOptions:
    device: str
    board: str  # the name of a built-in board, or a C file
    baud: int = DEFAULT_BAUD
    flash: str | None = None


def _board_file(word: str) -> Path:
    built_in = {path.stem: path for path in sorted(BOARDS_DIR.glob("*.c"))}
    path = built_in.get(word) or Path(word).expanduser().resolve()
    if path.suffix != ".c" or not path.is_file() or not os.access(path, os.R_OK):
        raise EdbenchError(f"--board {word}: give a C file, or one of {', '.join(built_in)}")
    return path


def _flash_command(text: str | None) -> tuple[str, ...]:
    words = split_words(text or "", "--flash")
    for found in re.findall(r"\{(\w+)\}", " ".join(words)):
        if found not in _FORMATS:
            raise EdbenchError(f"--flash: {{{found}}} is not {{elf}}, {{bin}} or {{hex}}")
    if words and not shutil.which(words[0]):
        raise EdbenchError(f"--flash: the program {words[0]!r} was not found")
    return words


def _run(command: Sequence[str], doing: str) -> None:
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
    except OSError as error:
        raise EdbenchError(f"{doing} failed: {command[0]}: {error.strerror}") from error
    if done.returncode:
        lines = done.stdout.decode(errors="replace").strip().splitlines()
        cause = lines[-1][:300] if lines else f"exit status {done.returncode}"
        raise EdbenchError(f"{doing} failed: {cause}")


def _write_images(executable: Path, target: Target) -> dict[str, Path]:
    """Flashing tools tell a file's format by its suffix."""
    folder = cache_dir() / "images" / executable.name
    images = {suffix: folder / f"runner.{suffix}" for suffix in _FORMATS}
    with locked(folder / "lock"):
        for suffix, path in images.items():
            objcopy = [f"{target.triplet}-objcopy", "-O", _FORMATS[suffix]]
            _run([*objcopy, str(executable), str(path)], "making the image")
    return images


class SerialBoard(Site):
    """It holds one image, so it serves one runner at a time."""

    # The relay and the board keep the time limits: only they can tell a hang from a lost link.
    slowness = 1e6

    def __init__(self, options: SerialOptions, target: Target = TARGET) -> None:
        if not target.bare_metal or target.image.startup != "cortex-m":
            raise EdbenchError(f"--serial needs a Cortex-M target, and {target.name} is none")
        layer = BoardLayer(_board_file(options.board), options.baud)
        name = layer.source.stem
        super().__init__(Host(name=name, cpu=f"{name} board", system="bare metal"), target)
        self.board = layer
        self._options = options
        self._flash = _flash_command(options.flash)
        self._image: Path | None = None
        self._answered = False

    def install(self, executable: Path) -> tuple[str, ...]:
        images = _write_images(executable, self.target)
        self._image = images["elf"]
        if self._flash:
            words = (re.sub(r"\{(\w+)\}", lambda m: str(images[m[1]]), w) for w in self._flash)
            _run(list(words), "flashing")
        seconds = str(base_patience() * _CALL_SLOWNESS)
        relay = (sys.executable, "-m", "edbench_harness.sites.serial.relay")
        return (*relay, self._options.device, str(self._options.baud), seconds)

    def arguments(self, identity: str, options: Sequence[str]) -> Sequence[str]:
        return (identity,)

    def greeted(self, handshake: Handshake) -> None:
        self._answered = True
        megahertz = int(handshake.get("clock_hz")) / 1e6
        memory = int(handshake.get("memory")) >> 10
        self.host.system = f"bare metal at {megahertz:g} MHz, {memory:,} KiB for requests"
        core = _CORES.get(int(handshake.get("core_part") or 0))
        cpus = [flag.partition("+")[0] for flag in self.target.flags if flag.startswith("-mcpu=")]
        if core and cpus and f"-mcpu=cortex-{core}" not in cpus:
            warning = f"the board has a cortex-{core}, and ran code for {self.target.name}"
            self.host.warnings = list(dict.fromkeys([*self.host.warnings, warning]))
        if handshake.get("cycle_counter_problem"):
            self.why_not_timed = "the board's cycle counter stands still, as QEMU's does"

    def session_failure(self, detail: str) -> str:
        cause = detail.partition(": ")[2] or detail
        text = f"the board on {self._options.device} failed: {cause}"
        if self._answered:
            return text
        return (
            f"{text}. Check the wiring and --baud, and that it runs {self._image} "
            "(or the .bin or .hex beside it), which --flash can put there"
        )

    def lost(self) -> str | None:
        try:
            is_terminal = stat.S_ISCHR(os.stat(self._options.device).st_mode)
        except OSError as error:
            return f"--serial {self._options.device}: {error.strerror}. The image is {self._image}"
        return None if is_terminal else f"--serial {self._options.device} is not a serial device"

    def kill(self, command: Sequence[str]) -> None:
        """The next relay's greeting resets the board."""

    def sample(self) -> None:
        pass

    def observe(self) -> None:
        pass
