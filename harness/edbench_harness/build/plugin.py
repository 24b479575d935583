"""Builds the QEMU plugin, for the version of the plugin interface that an emulator accepts."""

import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from edbench_harness.base import system_packages
from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.files import locked
from edbench_harness.base.paths import PLUGIN_DIR, cache_dir
from edbench_harness.build.recipe import code_hash, harness_hash, short_hash
from edbench_harness.spec.targets import native_target

NEWEST_API = 7  # that qemu_api.h describes
_FLAGS = ("-O2", "-shared", "-fPIC", "-fvisibility=hidden")
_EMPTY_MACHINE = ("-M", "none", "-nodefaults", "-display", "none", "-monitor", "stdio")
_OLDEST_API = re.compile(r"supports only a minimum version of (\d+)")
_UNKNOWN_API = re.compile(r"unknown plugin API (\d+)")  # plugin.c says it


class NoPluginsError(EdbenchError):
    """The emulator was built without them."""


def unknown_api(emulator: str, api: int) -> EdbenchError:
    return EdbenchError(
        f"{emulator} has version {api} of QEMU's plugin API, and this edbench knows those up to "
        f"{NEWEST_API} (QEMU 11.1). Upgrade edbench, or put an older QEMU first on PATH."
    )


def option_value(text: object) -> str:
    """QEMU splits an option at single commas."""
    return str(text).replace(",", ",,")


def _build(api: int) -> Path:
    key = short_hash(
        code_hash(PLUGIN_DIR), harness_hash(), native_target().name, _FLAGS, api, NEWEST_API
    )
    library = cache_dir() / "plugins" / f"{key}.so"
    with locked(library.with_name("lock")):
        if library.exists():
            return library
        compiler = next(filter(None, map(shutil.which, ("gcc", "clang", "cc"))), None)
        if compiler is None:
            remedy = system_packages.remedy(["gcc"])
            raise EdbenchError(f"the QEMU plugin needs a compiler for this machine. {remedy}")
        draft = library.with_suffix(".tmp")
        sources = sorted(map(str, PLUGIN_DIR.rglob("*.c")))
        versions = f"-DEDBENCH_QEMU_API={api}", f"-DEDBENCH_NEWEST_QEMU_API={NEWEST_API}"
        command = [compiler, *_FLAGS, *versions, *sources, "-o", str(draft)]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise EdbenchError(f"the QEMU plugin does not compile: {done.stderr.strip()[:300]}")
        return draft.replace(library)


def _load(emulator: str, library: Path, whole_system: bool) -> str:
    """What QEMU says on loading the plugin. It then stops, as it has nothing to run."""
    idle = _EMPTY_MACHINE if whole_system else ("/dev/null",)
    command = [emulator, "-plugin", f"file={option_value(library)},out=/dev/null", *idle]
    done = subprocess.run(
        command, env={}, input="quit\n", capture_output=True, text=True, errors="replace"
    )
    return done.stdout + done.stderr


@cache
def _plugin_in(_cache: Path, emulator: str, whole_system: bool) -> Path:
    library = _build(1)
    said = _load(emulator, library, whole_system)
    if oldest := _OLDEST_API.search(said):
        if int(oldest[1]) > NEWEST_API:
            raise unknown_api(emulator, int(oldest[1]))
        library = _build(int(oldest[1]))
        said = _load(emulator, library, whole_system)
    if newest := _UNKNOWN_API.search(said):
        raise unknown_api(emulator, int(newest[1]))
    if "plugin" in said.lower():
        raise NoPluginsError(
            f"{emulator} cannot trace, as it does not load plugins "
            f"({said.strip().splitlines()[0][:200]}). Put a QEMU that was configured with "
            "--enable-plugins first on PATH."
        )
    return library


def plugin_for(emulator: str, whole_system: bool = False) -> Path:
    return _plugin_in(cache_dir(), emulator, whole_system)
