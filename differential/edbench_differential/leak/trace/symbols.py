"""From addresses in a runner to functions, files and lines."""

import re
import shutil
import subprocess
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from edbench_harness.base.progress import Progress
from edbench_harness.build.ninja_plan import build_runners
from edbench_harness.session.subject import Subject

# libgcc's and compiler-rt's integer division, and the Arm EABI's names for it.
_DIVISION_ROUTINE = re.compile(
    r"__u?(div|mod)[sdt]i3|__u?divmod[sdt]i4|__aeabi_u?(idiv|idivmod|ldivmod)"
)
_VENEER = re.compile(r"_(from_thumb|from_arm|veneer)$")
_EXECUTABLE_SECTION = 4  # SHF_EXECINSTR


class Frame(NamedTuple):
    function: str
    file: str = ""
    line: int | None = None


class Symbols:
    def __init__(self, executable: Path) -> None:
        self._names = {0: ""}
        self.division_routines: dict[int, str] = {}
        with executable.open("rb") as file:
            elf = ELFFile(file)
            table = elf.get_section_by_name(".symtab")
            self.is_position_independent = elf["e_type"] == "ET_DYN"
            thumb_bit = int(elf["e_machine"] == "EM_ARM")
            code = {
                index
                for index, section in enumerate(elf.iter_sections())
                if section["sh_flags"] & _EXECUTABLE_SECTION
            }
            for symbol in table.iter_symbols() if isinstance(table, SymbolTableSection) else ():
                info, start = symbol["st_info"], symbol["st_value"] & ~thumb_bit
                # Assembly often gives its functions no type.
                is_function = info["type"] == "STT_FUNC" or info["bind"] == "STB_GLOBAL"
                if is_function and symbol["st_shndx"] in code:
                    self._names[start] = symbol.name
                    if _DIVISION_ROUTINE.fullmatch(symbol.name):
                        self.division_routines[start] = symbol.name
        self._starts = sorted(self._names)

    def function_start(self, address: int) -> int:
        return self._starts[bisect_right(self._starts, address) - 1]

    def function_name(self, address: int) -> str:
        return self._names[self.function_start(address)]

    def layout(self) -> dict[int, str]:
        """The Arm linker orders its veneers differently when there is debug information."""
        return {start: name for start, name in self._names.items() if not _VENEER.search(name)}


def branch_before(subject: Subject, block_end: int) -> int:
    """On MIPS a block ends with its branch's delay slot."""
    return block_end - 4 * subject.target.triplet.startswith("mips")


def _with_debug_information(subject: Subject, symbols: Symbols) -> Path:
    """A twin that is built with -g, if every function lies where it did. Else the runner itself."""
    recipe = subject.recipe
    if {"-g", "-g1", "-g2", "-g3"} & {*subject.toolchain.flags, *recipe.cflags}:
        return subject.executable
    twin = replace(recipe, slot=f"{recipe.slot}-g", cflags=(*recipe.cflags, "-g"))
    (built,) = build_runners(subject.toolchain, [twin], Progress())
    if isinstance(built, Path) and Symbols(built).layout() == symbols.layout():
        return built
    return subject.executable


def _frames(lines: Sequence[str]) -> list[Frame]:
    frames = []
    for function, place in zip(lines[::2], lines[1::2], strict=False):
        if function != "??" and (match := re.match(r"(.+):([1-9]\d*)( \(.*\))?$", place)):
            frames.append(Frame(function, match[1], int(match[2])))
    return frames


def locate(
    subject: Subject, symbols: Symbols, addresses: Sequence[int], rebuild: bool
) -> dict[int, list[Frame]]:
    """For each address its frames, the innermost first. There is at least a function's."""
    located = {address: [Frame(symbols.function_name(address))] for address in addresses}
    names = (f"{subject.target.triplet}-addr2line", "addr2line")
    tool = next(filter(None, map(shutil.which, names)), None)
    if tool is None or not addresses:
        return located
    executable = _with_debug_information(subject, symbols) if rebuild else subject.executable
    done = subprocess.run(
        [tool, "-a", "-f", "-i", "-C", "-e", executable],
        input="".join(f"{address:#x}\n" for address in located),
        capture_output=True,
        text=True,
        errors="replace",
    )
    _, *parts = re.split(r"(?m)^(0x[0-9a-f]+)\n", done.stdout)
    for address, text in zip(parts[::2], parts[1::2], strict=True):
        if frames := _frames(text.splitlines()):
            located[int(address, 16)] = frames
    return located
