"""From a back end's source to a verdict on each of its claims."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from .backends import Backend
from .claims import Claim
from .contracts import (
    field_contract,
    ladder_contract,
    lane_contract,
    neon_contract,
    scalar_contract,
)
from .errors import UnsupportedError
from .interpreter import Interpreter
from .ir import Module

SOURCES = Path(__file__).resolve().parents[2] / "src"

# A level only selects the source's variant. No optimisation runs, so the IR is the C as written.
CLANG = ("clang", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-ffreestanding")
HEADERS = ("-nostdlibinc", f"-isystem{Path(__file__).resolve().parent / 'include'}")
READABLE = ("-fno-discard-value-names", "-gline-tables-only")
LEVELS = ("-O2", "-Os", "-Os -DEDB_OPTIMIZE=EDB_OPTIMIZE_SIZE")

# By the start of a header's path.
CONTRACTS = {
    "field/": field_contract,
    "lanes/field_": lane_contract,
    "lanes/montgomery_": ladder_contract,
    "backend_neon.c": neon_contract,
    "scalar.c": scalar_contract,
}


def compile_to_ir(text: str, flags: Sequence[str]) -> Module:
    command = [*CLANG, *HEADERS, *READABLE, *flags, "-x", "c", "-", "-o", "-"]
    try:
        done = subprocess.run(command, input=text, capture_output=True, text=True)
    except FileNotFoundError:
        raise UnsupportedError("clang is not installed") from None
    if done.returncode:
        raise UnsupportedError(f"clang failed:\n{done.stderr}")
    return Module(done.stdout)


class Build:
    def __init__(self, backend: Backend, level: str = "-O2", sources: Path = SOURCES) -> None:
        self.backend = backend
        contract = next(c for start, c in CONTRACTS.items() if backend.header.startswith(start))
        flags = (*level.split(), f"-I{sources}", f"-I{SOURCES.parent / 'include'}", *backend.flags)
        self.module = compile_to_ir(contract.source(backend), flags)
        self.claims: list[Claim] = list(contract.claims(backend, self.machine()))

    def machine(self) -> Interpreter:
        return Interpreter(self.module, self.backend.processor)
