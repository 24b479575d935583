"""The architectures that implementations are built for, as targets.toml lists them."""

import os
import platform
import re
import sys
import sysconfig
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, model_validator

from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.records import Record, describe_problems, read_toml
from edbench_harness.spec.cores import CORES, core_for

_HEADLESS = (
    *("-nodefaults", "-nic", "none", "-display", "none", "-monitor", "none", "-no-reboot"),
    *("-semihosting-config", "enable=on,target=native"),
)


class Level(Record):
    """The oldest version of an instruction set that deserves the target's name."""

    macro: str
    value: int
    flags: tuple[str, ...]  # for a compiler whose default is older


class Machine(Record):
    """The emulated machine that runs a bare-metal image."""

    startup: Literal["cortex-m", "riscv"]  # a folder of runner/baremetal
    libc: Literal["newlib", "picolibc"]
    flash: Annotated[int, Field(ge=0, lt=1 << 32)]  # the address of 4 MiB
    ram: Annotated[int, Field(ge=0, lt=1 << 32)]  # that of 16 MiB

    @model_validator(mode="after")
    def _can_be_guarded(self) -> "Machine":
        if self.startup == "riscv" and self.ram <= self.flash:
            raise ValueError("the RISC-V start-up code needs ram above flash")
        return self


class VariableTime(Record):
    """Instructions whose time depends on their operands: those with `word & mask == value`."""

    name: str
    mask: Annotated[int, Field(gt=0, lt=1 << 32)]
    value: Annotated[int, Field(ge=0, lt=1 << 32)]

    @model_validator(mode="after")
    def _can_match(self) -> "VariableTime":
        if self.value & ~self.mask:
            raise ValueError("value has bits outside mask, so no instruction would match")
        return self


class Target(Record):
    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w.+-]{0,39}$")]
    like: str | None = None  # a built-in target: it gives the other keys, and manifests see it
    file: Path | None = None  # the user's, in which it stands
    machine: str  # a pattern for `uname -m`, and for the first word of a triplet
    triplet: str  # the prefix of its cross compiler
    multiarch: str | None = None  # its folder under /usr/lib, if that is not the triplet
    macro: str  # what its compilers predefine: NAME, or "NAME == VALUE"
    debian: str | None = None  # Debian's name for it, if Debian has packages
    debian_since: int = 0  # the first release that has them
    libc: str | None = None  # the cross C library's package, if `debian` does not give it
    bare_metal: bool = False  # its runner is a whole image, and not a Linux program
    image: Machine = Machine(startup="cortex-m", libc="newlib", flash=0, ram=0x21000000)
    linker_shortens: bool = False  # its code has its size only after the last link
    aligned_only: bool = False  # its cores trap on a misaligned access, and its emulator does not
    variable_time: tuple[VariableTime, ...] = Field((), max_length=16)
    emulator: tuple[str, ...] = ()
    emulator_package: str = "qemu-user"
    runs_on: str | None = None  # a target whose CPUs may also run this one
    core_model: str | None = None  # the core in cores.toml that names this target
    supercop_abis: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()  # for every build
    default_flags: tuple[str, ...] = ()  # each is -name=value, and yields to the user's value
    native_flags: tuple[str, ...] = ()  # use all that the compiler's own CPU can do
    lowest_level: Level | None = None

    @model_validator(mode="after")
    def _has_a_known_model(self) -> "Target":
        if self.core_model not in (None, *CORES):
            raise ValueError(f"core_model: the models are {', '.join(CORES)}")
        return self

    @property
    def known_as(self) -> str:
        """Its name in manifests."""
        return self.like or self.name

    @property
    def word(self) -> str:
        """What --arch takes for it."""
        return str(self.file or self.name)

    @property
    def is_native(self) -> bool:
        return self.name == native_target().name

    @property
    def cross_packages(self) -> tuple[str, ...]:
        if not (self.libc or self.debian):
            return ()
        compiler = f"gcc-{self.triplet.replace('_', '-')}"
        return compiler, self.libc or f"libc6-dev-{self.debian}-cross"

    def emulator_arguments(self, program: Path) -> tuple[str, ...]:
        """What follows `emulator` and any further options of QEMU's."""
        return (*_HEADLESS, "-kernel", str(program)) if self.bare_metal else (str(program),)


# What belongs to one core or one name is not passed on by `like`.
_NOT_INHERITED = {"core_model", "machine", "runs_on", "supercop_abis"}
_BUILT_IN = Path(__file__).with_suffix(".toml")


def _read_targets(path: Path, built_in: dict[str, Target]) -> dict[str, Target]:
    made: dict[str, Target] = {}
    for name, keys in read_toml(path).items():
        if not isinstance(keys, dict):
            raise EdbenchError(f"{path}: {name}: put a target's keys under its [name]")
        if name in (*built_in, "all", "native"):
            raise EdbenchError(f'{path}: [{name}] is taken; use another name, with like = "{name}"')
        bases, like = built_in or made, keys.get("like")
        if like is not None and like not in list(bases):
            raise EdbenchError(f"{path}: {name}.like: choose from {', '.join(bases)}")
        table: dict[str, Any] = bases[like].model_dump(exclude=_NOT_INHERITED) if like else {}
        table |= {"machine": re.escape(name), "core_model": core_for(name), **keys, "name": name}
        table |= {"file": path.absolute()} if built_in else {"like": None}
        try:
            made[name] = Target.model_validate(table)
        except ValidationError as error:
            raise EdbenchError(f"{path}: [{name}]: {describe_problems(error)}") from error
    return made


TARGETS = _read_targets(_BUILT_IN, {})


def target_from_file(path: Path) -> Target:
    targets = list(_read_targets(path, TARGETS).values())
    if len(targets) != 1:
        raise EdbenchError(f"{path}: a target's file has one [table], and this has {len(targets)}")
    return targets[0]


def target_for_machine(machine: str) -> Target:
    for target in TARGETS.values():
        if re.fullmatch(target.machine, machine):
            return target
    raise EdbenchError(f"there is no target for {machine!r}; there are {', '.join(TARGETS)}")


@cache
def native_target() -> Target:
    # Not uname: a Raspberry Pi often runs a 32-bit system on a 64-bit kernel.
    triplet = sysconfig.get_config_var("MULTIARCH") or platform.machine()
    machine = triplet.split("-")[0]
    if re.match(r"armv[56]", platform.machine()):  # the first Pi and the Zero, with that triplet
        machine = platform.machine()
    try:
        return target_for_machine(machine)
    except EdbenchError:  # the native compiler needs no entry
        return Target(
            name=machine,
            machine=machine,
            triplet=triplet,
            macro="__STDC__",
            supercop_abis=(machine,),
        )


def _split(words: tuple[str, ...]) -> list[str]:
    """A file's name may hold commas and spaces."""
    return [
        part
        for word in words
        for part in ([word] if os.path.isfile(word) else word.replace(",", " ").split())
    ]


def choose_targets(words: tuple[str, ...]) -> dict[Target, bool]:
    """Each target, and whether it was asked for by name."""
    native = native_target()
    known = {"native": native, native.name: native, **TARGETS}
    chosen: dict[Target, bool] = {}
    for word in _split(words) or ["native"]:
        if word == "all":
            chosen = dict.fromkeys(known.values(), False) | chosen
        elif word in known:
            chosen[known[word]] = True
        elif word.lower().endswith(".toml"):
            target = target_from_file(Path(os.path.expanduser(word)))
            if any(each.name == target.name and each != target for each in chosen):
                raise EdbenchError(f"{word}: another file's target is also named {target.name}")
            chosen[target] = True
        else:
            raise EdbenchError(
                f"unknown architecture {word!r}; choose from all, {', '.join(known)}, "
                "or give a target's .toml file"
            )
    return chosen


if __name__ == "__main__":  # for the Makefile: what building and emulating these targets needs
    wanted = choose_targets(tuple(sys.argv[1:]) or ("all",))
    cross = (name for t in wanted if not t.is_native for name in t.cross_packages)
    print(*cross, *sorted({target.emulator_package for target in wanted}))
