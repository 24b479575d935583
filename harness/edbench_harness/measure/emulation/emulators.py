"""Chooses the emulator that traces a target: the one on PATH if it can, or else one built here."""

import shutil
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from edbench_harness.base import system_packages
from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.paths import cache_dir
from edbench_harness.base.progress import Progress
from edbench_harness.build.plugin import NoPluginsError, plugin_for
from edbench_harness.measure.emulation.qemu_build import build_emulators, built_emulator
from edbench_harness.spec.targets import Target


class Emulator(NamedTuple):
    program: str
    plugin: Path


_lock = threading.Lock()
_failed_builds: dict[tuple[Path, str], EdbenchError] = {}  # each took minutes, so none is repeated


def _installed(target: Target) -> Emulator:
    name = target.emulator[0] if target.emulator else f"an emulator for {target.name}"
    if (program := shutil.which(name)) is None:
        remedy = system_packages.remedy([target.emulator_package])
        raise EdbenchError(f"{name} was not found. {remedy}")
    return Emulator(program, plugin_for(program, target.bare_metal))


def _needs_building(target: Target) -> bool:
    """Only user-mode emulators are shipped static, and so without plugins."""
    try:
        _installed(target)
    except EdbenchError as error:
        return isinstance(error, NoPluginsError) and not target.bare_metal
    return False


def provide_emulators(targets: Iterable[Target], progress: Progress) -> list[Target]:
    """Returns those that need an emulator from the cache.

    Call it before tracing in threads, since a build may prompt, and must be open to Ctrl-C.
    """
    with _lock:
        needy = list(filter(_needs_building, dict.fromkeys(targets)))
        names = [t.emulator[0] for t in needy if (cache_dir(), t.emulator[0]) not in _failed_builds]
        try:
            build_emulators(names, progress)
        except EdbenchError as error:
            _failed_builds.update({(cache_dir(), name): error for name in names})
    return needy


def emulator_for(target: Target) -> Emulator:
    try:
        return _installed(target)
    except NoPluginsError as refusal:
        if target.bare_metal:
            raise
        name = target.emulator[0]
        if not (program := built_emulator(name)):
            provide_emulators([target], Progress())
        if program := program or built_emulator(name):
            return Emulator(str(program), plugin_for(str(program)))
        cause = _failed_builds.get((cache_dir(), name), "it does not start")
        raise EdbenchError(f"{refusal} edbench could not build one: {cause}") from refusal
