"""What a user asked to have built, and for where."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from edbench_harness.build.toolchain import SWEEP
from edbench_harness.catalog.manifest import Implementation
from edbench_harness.sites.serial.board import SerialOptions
from edbench_harness.spec.targets import choose_targets


@dataclass(frozen=True)
class Selection:
    impls: tuple[str, ...] = ()
    archs: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    serial: SerialOptions | None = None
    emulate: bool = False
    cc: str | None = None
    cflags: str | None = None
    sweep: bool = False
    rules: str | None = None
    source_overrides: Mapping[str, Path] = field(default_factory=dict)
    derived: tuple[Implementation, ...] = ()  # made by a command, and run in place of `impls`
    levels: tuple[str, ...] = ()  # each is built, unless there are `cflags` or a sweep

    @property
    def arch_names(self) -> list[str]:
        return [target.known_as for target in choose_targets(self.archs)]

    @property
    def compilers(self) -> list[tuple[str | None, str | None]]:
        """Pairs of compiler and flags. In a sweep, --cc or --cflags holds its half still."""
        levels: tuple[str | None, ...] = self.levels or (None,)
        pairs = SWEEP if self.sweep else [(None, level) for level in levels]
        return list(
            dict.fromkeys(
                (self.cc or cc, flags if self.cflags is None else self.cflags)
                for cc, flags in pairs
            )
        )
