"""Cuts an implementation down to what its calls reach, and counts the bytes that are left."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from elftools.common.exceptions import ELFError
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.paths import RUNNER_DIR
from edbench_harness.build.ninja_plan import Plan, runtime_libraries
from edbench_harness.build.recipe import Recipe
from edbench_harness.build.toolchain import Toolchain
from edbench_harness.results import Size
from edbench_harness.spec.targets import Target

Ops = Literal["all", "verify"]
OPS: tuple[Ops, ...] = ("all", "verify")

_SIZE_DIR = RUNNER_DIR / "size"
_COMPILE_FLAGS = ("-ffunction-sections", "-fdata-sections", "-fno-pie")
# Unwind tables, notes and the harness's table of calls: firmware carries none of them.
_UNCOUNTED = (
    *(".eh_frame", ".sframe", ".ARM.exidx", ".ARM.extab", ".gcc_except_table"),
    *(".note", ".reginfo", ".MIPS.", ".edbench_roots"),
)
# Writable in an object file only for the sake of a dynamic loader.
_CONSTANT_ONCE_LINKED = (".data.rel.ro", ".init_array", ".fini_array", ".ctors", ".dtors")
_NOT_IMPORTS = (
    "edbench_init",
    "_GLOBAL_OFFSET_TABLE_",
    "_gp_disp",
    "__gnu_local_gp",
    "__aeabi_unw",
)


def painted_bytes(target: Target) -> int:
    return 128 << 10 if target.bare_metal else 2 << 20


def sizing_toolchain(toolchain: Toolchain) -> Toolchain:
    added = (flag for flag in _COMPILE_FLAGS if flag not in toolchain.flags)
    return replace(toolchain, flags=(*toolchain.flags, *added), static=True)


class SizePlan(Plan):
    """For each of OPS, an object with just what those calls reach, and a runner made from it."""

    def core_sources(self) -> list[Path]:
        kept = [source for source in super().core_sources() if source.name != "timers.c"]
        platform = "baremetal.c" if self.toolchain.target.bare_metal else "linux.c"
        return [*kept, _SIZE_DIR / platform]

    def compile_core(self, flags: Sequence[str]) -> list[str]:
        painted = f"-DEDBENCH_PAINTED_BYTES={painted_bytes(self.toolchain.target)}"
        flags = [*flags, painted, "-Dedbench_init=edbench_gauged_init"]
        gauge = [_SIZE_DIR / "gauge.c"]
        self._gauges = {
            False: self.compile("gauge", gauge, flags),
            True: self.compile("gauge-supercop", gauge, [*flags, "-DEDBENCH_API_SUPERCOP"]),
        }
        return super().compile_core(flags)

    def add(self, recipe: Recipe) -> list[str]:
        implementation = self.compile_implementation(recipe)
        gauge = self._gauges["-DEDBENCH_API_SUPERCOP" in recipe.cflags]
        # -d gives common symbols their space. --unique keeps padding out of the sections' sizes.
        layout = [f"-Wl,--unique=.{kind}*" for kind in ("text", "rodata", "data", "bss")]
        layout += ["-T", str(_SIZE_DIR / "keep.ld")]
        cut = ["-r", "-nostdlib", "-Wl,--gc-sections,-d,-u,edbench_roots", *layout]
        flags = (*self.toolchain.flags, *recipe.cflags)
        if self.toolchain.name.startswith("gcc") and any(f.startswith("-flto") for f in flags):
            cut.append("-flinker-output=nolto-rel")
        outputs = []
        for ops in OPS:
            folder = f"{recipe.slot}/{ops}"
            defines = ["-DEDBENCH_VERIFY_ONLY"] if ops == "verify" else []
            roots = self.compile(folder, [_SIZE_DIR / "roots.c"], [*recipe.cflags, *defines])
            reached = self.link(
                f"{folder}/reached.o",
                [*roots, *implementation],
                [*cut, *recipe.link_flags, "-lgcc"],
            )
            inputs = [*self.core, *gauge, reached]
            runner = self.link_runner(f"{folder}/runner", inputs, runtime_libraries(recipe))
            if self.toolchain.target.linker_shortens:
                # What it imports stays undefined, and so lies at 0: as near as in a small image.
                final = [
                    "-nostdlib",
                    "-Wl,-e,0,--no-gc-sections,--unresolved-symbols=ignore-all,--emit-relocs",
                    *layout,
                ]
                reached = self.link(f"{folder}/shortened", [reached], final)
            outputs += [reached, runner]
        return outputs


def _kind(section: Any) -> str | None:
    flags = section["sh_flags"]
    if not flags & SH_FLAGS.SHF_ALLOC or section.name.startswith(_UNCOUNTED):
        return None
    if section["sh_type"] == "SHT_NOBITS":
        return "zeroed"
    if flags & SH_FLAGS.SHF_WRITE and not section.name.startswith(_CONSTANT_ONCE_LINKED):
        return "data"
    return "code" if flags & SH_FLAGS.SHF_EXECINSTR else "constant"


def read_size(reached: Path, ops: Ops, stack_bytes: dict[str, int]) -> Size:
    totals: Counter[str | None] = Counter()
    imports: set[str] = set()
    try:
        with reached.open("rb") as file:
            elf: Any = ELFFile(file)
            for section in elf.iter_sections():
                totals[_kind(section)] += section["sh_size"]
                if section["sh_type"] == "SHT_SYMTAB":
                    symbols = map(
                        section.get_symbol, range(section["sh_info"], section.num_symbols())
                    )
                    imports = {s.name for s in symbols if s["st_shndx"] == "SHN_UNDEF"}
    except ELFError as error:
        raise EdbenchError(f"cannot read the linker's output: {error}") from error
    if not totals["code"]:
        raise EdbenchError("the linker's output holds no machine code; try without -flto")
    return Size(
        ops=ops,
        code_bytes=totals["code"],
        constant_bytes=totals["constant"],
        data_bytes=totals["data"],
        zeroed_bytes=totals["zeroed"],
        stack_bytes=stack_bytes,
        imports=sorted(
            n.removeprefix("edbench_") for n in imports if not n.startswith(_NOT_IMPORTS)
        ),
    )
