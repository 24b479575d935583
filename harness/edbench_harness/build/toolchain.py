"""A compiler with its flags, for one target."""

import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from edbench_harness.base import system_packages
from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.files import content_hash
from edbench_harness.spec.targets import TARGETS, Target

DEFAULT_COMPILER = "gcc"
# Not -march=native: with gcc 12 on AMD Zen that halves the speed of ref10 and Monocypher.
DEFAULT_FLAGS = "-O3"
SWEEP = tuple((cc, level) for cc in ("gcc", "clang") for level in ("-O2", "-O3", "-Os"))
# Code written for SUPERCOP may rely on signed arithmetic that wraps.
_ALWAYS = ("-fwrapv",)
_MULTILIB_FLAGS = ("-mcpu=", "-mthumb", "-mfloat-abi=", "-mfpu=", "-march=", "-mabi=")
# What the cross gcc needs in order to find each C library.
_LIBC_FLAGS = {"newlib": (), "picolibc": ("--specs=picolibc.specs",)}


@dataclass(frozen=True)
class BoardLayer:
    """What makes a bare-metal image one for a real board, and not for the emulator."""

    source: Path
    baud: int

    @property
    def fingerprint(self) -> str:
        headers = self.source.parent.glob("*.h")
        return f"{content_hash(self.source.parent, [self.source, *headers])} {self.baud}"


@dataclass(frozen=True)
class Toolchain:
    target: Target
    command: tuple[str, ...]
    flags: tuple[str, ...]
    static: bool
    cc: str | None  # as they were asked for
    cflags: str | None
    name: str  # such as "gcc 12.2.0"
    macros: str  # all that it predefines, which reveals what -march=native turned into
    board: BoardLayer | None = None

    @property
    def archiver(self) -> str:
        return "ar" if self.target.is_native else f"{self.target.triplet}-ar"

    @property
    def linker(self) -> tuple[str, ...]:
        """The command that links."""
        if _family(self.cc) == "clang" and _only_gcc_finds_libc(self.target):
            machine = (flag for flag in self.flags if flag.startswith(_MULTILIB_FLAGS))
            quiet = ["-Wl,--no-enum-size-warning"] if self.target.triplet.startswith("arm") else []
            return (*_cross_gcc(self.target), *machine, *quiet, *self._clang_lto_flags())
        return (*self.command, *self.flags)

    def _clang_lto_flags(self) -> tuple[str, ...]:
        """What gcc needs in order to link clang's bitcode."""
        if not any(flag.startswith("-flto") for flag in self.flags):
            return ()
        query = [self.command[0], "-print-resource-dir"]  # that is lib/clang/VERSION
        resources = Path(subprocess.run(query, capture_output=True, text=True).stdout.strip())
        return ("-fno-use-linker-plugin", f"-Wl,-plugin,{resources.parent.parent / 'LLVMgold.so'}")

    @property
    def link_flags(self) -> tuple[str, ...]:
        return ("-Wl,-z,noexecstack", *(["-static"] if self.static else []))

    @property
    def fingerprint(self) -> str:
        board = [self.board.fingerprint] if self.board else []
        return repr((self.target.name, self.command, self.flags, self.macros, *board))


def split_words(text: str, option: str) -> tuple[str, ...]:
    try:
        return tuple(shlex.split(text))
    except ValueError as error:
        raise EdbenchError(f"{option} {text!r}: {error}") from error


def _family(cc: str | None) -> str | None:
    """ "gcc" or "clang" for a plain name, perhaps with a version, which can be made to cross."""
    match = re.fullmatch(r"(gcc|clang)(-[\d.]+)?", cc or DEFAULT_COMPILER)
    return match[1] if match else None


def _only_gcc_finds_libc(target: Target) -> bool:
    """clang knows none for bare metal. For RISC-V it mistakes the bare-metal gcc for Linux's."""
    return target.bare_metal or (target.triplet.startswith("riscv") and not target.is_native)


def _cross_gcc(target: Target, name: str = "gcc") -> tuple[str, ...]:
    libc = _LIBC_FLAGS[target.image.libc] if target.bare_metal else ()
    return (f"{target.triplet}-{name}", *libc)


def _command(target: Target, cc: str | None) -> tuple[str, ...]:
    command = split_words(cc or "", "--cc") or (DEFAULT_COMPILER,)
    if "/" in command[0]:  # builds run in the cache, where a relative path means nothing
        return (str(Path(command[0]).absolute()), *command[1:])
    if target.is_native or _family(cc) is None:
        return command
    if _family(cc) == "gcc":
        return _cross_gcc(target, command[0])
    headers = _libc_headers(target) if _only_gcc_finds_libc(target) else ()
    return (*command, f"--target={target.triplet}", *headers)


def _libc_headers(target: Target) -> tuple[str, ...]:
    """Options that show clang the C library that the target's gcc uses."""
    if not shutil.which((gcc := _cross_gcc(target))[0]):
        return ()
    query = [*gcc, "-H", "-fsyntax-only", "-x", "c", "-"]
    listing = subprocess.run(query, input="#include <string.h>\n", capture_output=True, text=True)
    header = re.match(r"\. (.*)", listing.stderr)
    return ("-isystem", str(Path(header[1]).resolve().parent)) if header else ()


def compiler_packages(target: Target, cc: str | None) -> list[str]:
    """The Debian packages that this compiler needs, unless it is the user's own."""
    if cc not in (None, "gcc", "clang"):
        return []
    # clang also takes its linker, C library and start-up files from the cross gcc's packages.
    packages = [] if target.is_native else list(target.cross_packages)
    if (cc == "clang" or target.is_native) and not shutil.which(cc or DEFAULT_COMPILER):
        packages += [cc or DEFAULT_COMPILER, "libc6-dev"]
    return packages


def _fits(target: Target, macros: str) -> bool:
    name, _, value = (part.strip() for part in target.macro.partition("=="))
    return name in (defined := _defined(macros)) and value in ("", defined[name])


def _refuse_contradictions(target: Target, command: Sequence[str], chosen: Sequence[str]) -> None:
    """The target's own flags come last, and would overrule the user's without a word."""
    own = dict(flag.partition("=")[::2] for flag in target.flags)

    @cache
    def macros(*flags: str) -> str:
        try:
            return _macros([*command, *flags], "", "")
        except EdbenchError:
            return ""

    def contradicts(flag: str) -> bool:
        name, _, value = flag.partition("=")
        if own.get(name, value).partition("+")[0] != value.partition("+")[0]:
            return True
        if name == "-march" and "-mcpu" in own:  # clang lets -mcpu win, in either order
            others = (each for each in target.flags if not each.startswith("-mcpu="))
            return not _fits(target, macros(*others, flag))
        last = macros(*target.flags, flag)
        orders = {
            _defined(each).get("__BYTE_ORDER__") for each in (last, macros(*target.flags)) if each
        }
        return macros(flag, *target.flags) != last or len(orders) > 1

    for flag in (*command[1:], *chosen) if own else ():
        if flag.startswith("-m") and flag != "-mllvm" and contradicts(flag):
            fitting = [each.name for each in TARGETS.values() if flag in each.flags]
            advice = f"use --arch {fitting[0]}" if fitting else "give --arch a target's own file"
            raise EdbenchError(
                f"{flag} contradicts {target.name}, which is built with "
                f"{' '.join(target.flags)}; {advice}"
            )


def find_toolchain(
    target: Target, cc: str | None = None, cflags: str | None = None, static: bool = False
) -> Toolchain:
    command = _command(target, cc)
    needed = compiler_packages(target, cc)
    absent = system_packages.missing(needed) if system_packages.has_dpkg() else needed
    remedy = f". {system_packages.remedy(absent)}" if absent else ""
    if shutil.which(command[0]) is None:
        remedy = remedy or ". Put it on PATH, or name another with --cc"
        raise EdbenchError(f"the compiler {command[0]!r} was not found{remedy}")

    chosen = split_words(DEFAULT_FLAGS if cflags is None else cflags, "--cflags")
    _refuse_contradictions(target, command, chosen)
    given = {flag.partition("=")[0] for flag in chosen}
    defaults = (flag for flag in target.default_flags if flag.partition("=")[0] not in given)
    # A static program has a fixed address, so it need not pay for position independence.
    flags = (*chosen, *target.flags, *defaults, *_ALWAYS, *(["-fno-pie"] if static else []))
    tried = shlex.join([*command, *chosen])
    macros = _macros([*command, *flags], tried, remedy)
    if not _fits(target, macros):
        raise EdbenchError(f"{tried} does not compile for {target.name}; see --arch and --cc")
    if (level := target.lowest_level) and _number(macros, level.macro, tried) < level.value:
        if given & {"-march", "-mcpu"}:
            raise EdbenchError(
                f"{tried} compiles for an older instruction set than {target.name}; see --cflags"
            )
        flags = (*flags, *(each for each in level.flags if each.partition("=")[0] not in given))
        macros = _macros([*command, *flags], tried, remedy)
    return Toolchain(target, command, flags, static, cc, cflags, _name(macros, command), macros)


def _macros(command: Sequence[str], tried: str, remedy: str) -> str:
    probe = subprocess.run(
        [*command, "-dM", "-E", "-x", "c", "-"],
        input="#include <stdint.h>\n#include <string.h>\n",
        capture_output=True,
        text=True,
        errors="replace",
    )
    if probe.returncode:
        lines = probe.stderr.strip().splitlines() or [f"exit status {probe.returncode}"]
        cause = next((line for line in lines if "error" in line), lines[0])
        raise EdbenchError(f"{tried} does not work: {cause}{remedy}")
    return "\n".join(sorted(probe.stdout.splitlines()))


def _defined(macros: str) -> dict[str, str]:
    return dict(line.removeprefix("#define ").partition(" ")[::2] for line in macros.splitlines())


def _number(macros: str, name: str, tried: str) -> int:
    if not (value := _defined(macros).get(name, "")).isdecimal():
        raise EdbenchError(f"{tried} does not define {name}, the lowest_level macro, as a number")
    return int(value)


def _name(macros: str, command: tuple[str, ...]) -> str:
    defined = _defined(macros)
    for family, parts in (
        ("clang", ("__clang_major__", "__clang_minor__", "__clang_patchlevel__")),
        ("gcc", ("__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__")),
    ):
        if all(part in defined for part in parts):
            return f"{family} {'.'.join(defined[part] for part in parts)}"
    return Path(command[-1]).name
