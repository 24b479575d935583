"""Checks the constraints of every asm statement in the library, as clang and as gcc see it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from . import constraints, effects
from .backends import AARCH64, ARMV7_A, AS_GCC, CORTEX_M3, CORTEX_M4, RV32, RV64, TINY_ARM, X86_64
from .ir import Module, unescape
from .run import SOURCES, compile_to_ir

_STATEMENT = re.compile(r' asm ([a-z ]*)"([^"]*)", "([^"]*)".*?!dbg (!\d+)')

# Between them these compile every statement, as a test shows. The wipe of MIPS's registers is the
# one use of a statement that none reaches.
CONFIGURATIONS = {
    "x86_64": (effects.X86, (*X86_64, "-O2", "-mavx512ifma", "-mavx512vl")),
    "x86_64-small": (effects.X86, (*X86_64, "-Os")),
    "x86": (effects.X86, ("--target=i686-linux-gnu", "-O2", "-mavx512ifma", "-mavx512vl")),
    "aarch64": (effects.AARCH64, (*AARCH64, "-O2")),
    "armv7-a": (effects.ARM32, (*ARMV7_A, "-O2")),
    "cortex-m4": (effects.ARM32, (*CORTEX_M4, "-O2")),
    "cortex-m3": (effects.ARM32, (*CORTEX_M3, "-O2")),
    "riscv32": (effects.RISCV, (*RV32, "-O2")),
    "riscv64": (effects.RISCV, (*RV64, "-O2")),
    "cortex-m4-tiny": (effects.ARM32, (*TINY_ARM, "-Os")),
}


class Statement(NamedTuple):
    text: str
    constraints: str
    volatile: bool


def _statements(module: Module) -> Iterator[tuple[Statement, str]]:
    """Each with its place."""
    for function in module.functions.values():
        if function.name.startswith("@__"):  # from the compiler's own headers
            continue
        for words, text, declared, location in _STATEMENT.findall(function.body):
            place = f"{function.name[1:]}, line {module.lines.get(location)}"
            yield Statement(unescape(text), declared, "sideeffect" in words), place


def check(configuration: str, sources: Path = SOURCES) -> list[Statement]:
    """Returns the statements, all of which have passed."""
    syntax, flags = CONFIGURATIONS[configuration]
    library = "".join(f'#include "{path}"\n' for path in sorted(sources.glob("*.c")))
    places: dict[Statement, str] = {}
    for reading in ((), AS_GCC):
        module = compile_to_ir(library, (*flags, *reading, f"-I{SOURCES.parent / 'include'}"))
        places.update(_statements(module))
    for statement, place in places.items():
        constraints.check(*statement, syntax, place)
    return list(places)
