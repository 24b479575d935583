"""Where runners run: on this machine, under an emulator on it, or on a board."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from edbench_harness.base import system_packages
from edbench_harness.base.errors import EdbenchError
from edbench_harness.build.plugin import option_value, plugin_for
from edbench_harness.build.toolchain import BoardLayer
from edbench_harness.results import Host
from edbench_harness.sites.host_facts import LocalReader, observe_local_host, sample_host
from edbench_harness.spec.protocol import Handshake
from edbench_harness.spec.targets import Target, native_target


class Site:
    """This machine's own CPU. Subclasses differ only in how a runner is started."""

    emulated = False
    slowness: float = 1  # stretches the time limits
    board: BoardLayer | None = None
    why_not_timed: str | None = None

    def __init__(self, host: Host, target: Target) -> None:
        self.host = host
        self.target = target
        self.static = not target.is_native  # whether its runners can count on no shared library

    def install(self, executable: Path) -> tuple[str, ...]:
        """The command that starts the runner. Plain words may be appended to it."""
        return (str(executable),)

    def arguments(self, identity: str, options: Sequence[str]) -> Sequence[str]:
        """What to append to the command, to start that build with these options."""
        return () if self.target.bare_metal else options  # an image has one CPU and one timer

    def greeted(self, handshake: Handshake) -> None:
        """Takes note of what a runner's handshake says about the site."""

    def lost(self) -> str | None:
        """The cause and remedy if the site itself is gone, so that no implementation is blamed."""
        return None

    def sample(self) -> None:
        """Between measurements: note what spoils them for a moment."""
        sample_host(self.host, LocalReader())

    def observe(self) -> None:
        """After measuring: update the host's facts and warnings."""
        observe_local_host(self.host)

    def close(self) -> None:
        pass


class EmulatedSite(Site):
    emulated = True
    slowness = 6

    def __init__(self, host: Host, target: Target) -> None:
        super().__init__(host, target)
        self.static = True
        if not target.emulator or not shutil.which(target.emulator[0]):
            remedy = system_packages.remedy([target.emulator_package])
            name = target.emulator[0] if target.emulator else f"an emulator for {target.name}"
            raise EdbenchError(f"{name} was not found. {remedy}")
        self._emulator = target.emulator
        if target.aligned_only:
            plugin = plugin_for(shutil.which(target.emulator[0]) or "", target.bare_metal)
            self._emulator += ("-plugin", f"file={option_value(plugin)},aligned=on")

    def install(self, executable: Path) -> tuple[str, ...]:
        return (*self._emulator, *self.target.emulator_arguments(executable))


def runs_natively(target: Target) -> bool:
    """Whether this CPU and kernel run the target's programs. It needs the cross C library."""
    if target.is_native:
        return True
    # Through binfmt_misc a program would seem to run, and QEMU's time be taken for the CPU's.
    handed_to_qemu = Path("/proc/sys/fs/binfmt_misc", *target.emulator[:1]).is_file()
    if target.runs_on != native_target().name or handed_to_qemu:
        return False
    for loader in Path("/usr", target.triplet, "lib").glob("ld-linux*"):
        try:
            return subprocess.run([loader, "--version"], capture_output=True).returncode >= 0
        except OSError:
            return False
    return False


def local_site(host: Host, target: Target, emulate: bool) -> Site:
    if runs_natively(target) and not emulate:
        return Site(host, target)
    return EmulatedSite(host, target)
