"""Builds QEMU's user-mode emulators with plugins, from the distribution's source package."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from edbench_harness.base import system_packages
from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.files import locked, write_atomically
from edbench_harness.base.jobs import usable_cores
from edbench_harness.base.paths import cache_dir
from edbench_harness.base.progress import Progress
from edbench_harness.base.tools import run_client, run_logged
from edbench_harness.build.plugin import NEWEST_API, unknown_api
from edbench_harness.build.recipe import short_hash
from edbench_harness.sources import DebianSource, apt
from edbench_harness.spec.targets import native_target

PACKAGES = ("gcc", "libc6-dev", "libglib2.0-dev", "pkg-config", "xz-utils")
_SOURCE = DebianSource(package="qemu", files=("**",), content_sha256=("any",))
# Debian strips these from the source, and configure does not look for them on PyPI.
_PYTHON_TOOLS = ("meson==1.11.1", "ninja", "pycotap==1.3.1", "qemu.qmp", "setuptools", "wheel")
# Firmware and tests. Debian strips files that these name, too.
_UNUSED_FOLDERS = ("pc-bios", "tests")
# Not -O1, though it builds sooner: the x86 guests then keep calls that must be optimised away.
_OPTIONS = (
    *("--without-default-features", "--enable-tcg", "--enable-plugins", "--disable-werror"),
    *("--disable-docs", "--disable-tools", "--disable-debug-info"),
)


def _place(name: str) -> Path:
    return cache_dir() / "emulators" / short_hash(_OPTIONS, native_target().name) / name


def built_emulator(name: str) -> Path | None:
    """Unless it is absent or no longer starts, as after an upgrade of the system's libraries."""
    try:
        done = subprocess.run([_place(name), "--version"], capture_output=True)
    except OSError:
        return None
    return None if done.returncode else _place(name)


def _unpack(repository: apt.Repository, scratch: Path) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    apt.download(_SOURCE, repository, folder)
    archive, version = apt.pick_archive(_SOURCE, folder)
    # Not sources.unpack: the build needs the links and the execute bits.
    run_client("tar", ["tar", "--no-same-owner", "--strip-components=1", "-xf", archive], folder)
    header = next(folder.glob("include/*/qemu-plugin.h"), None)
    api = header and re.search(r"#define QEMU_PLUGIN_VERSION (\d+)", header.read_text("utf-8"))
    if api and int(api[1]) > NEWEST_API:
        raise unknown_api(f"QEMU {version}", int(api[1]))
    return folder


def _source_tree(scratch: Path) -> Path:
    """That of this machine's release or, failing that, of Debian's stable one."""
    failures = []
    for repository in dict.fromkeys([*apt.repositories(None), *apt.repositories("stable")]):
        try:
            return _unpack(repository, scratch)
        except EdbenchError as error:
            failures.append(error)
    raise failures[0]


def _compile(names: Sequence[str], scratch: Path, log: Path, progress: Progress) -> None:
    tree, tools = _source_tree(scratch), scratch / "tools" / "bin"
    for folder in _UNUSED_FOLDERS:
        (tree / folder / "meson.build").write_text("")
    (out := tree / "out").mkdir()
    targets = ",".join(f"{name.removeprefix('qemu-')}-linux-user" for name in names)
    run_client("venv", [sys.executable, "-m", "venv", tools.parent])
    run_client("pip", [tools / "pip", "install", "--no-input", *_PYTHON_TOOLS])
    progress.advance()
    path = {"PATH": f"{tools}{os.pathsep}{os.environ.get('PATH', os.defpath)}"}
    with log.open("w") as output:
        run_logged(["../configure", f"--target-list={targets}", *_OPTIONS], out, output, path)
        progress.advance()
        for name in names:
            run_logged([str(tools / "ninja"), f"-j{usable_cores()}", name], out, output, path)
            write_atomically(_place(name), (out / name).read_bytes(), mode=0o777)
            progress.advance()


def build_emulators(names: Sequence[str], progress: Progress) -> None:
    """Those that the cache lacks, in one build, as they share most of their code."""
    if all(map(built_emulator, names)):
        return
    if not shutil.which("apt-get"):
        raise EdbenchError("its source comes through apt-get, which this system lacks")
    if absent := system_packages.ensure(PACKAGES):
        raise EdbenchError(f"that needs {', '.join(absent)}. {system_packages.remedy(absent)}")
    log = _place("build.log")
    title = f"Building {', '.join(names)} with plugins, once, which takes minutes"
    progress.stage(title, 2 + len(names))
    with (
        locked(_place("lock")),
        # Not in the cache, whose path may hold a space, which configure refuses.
        tempfile.TemporaryDirectory(prefix="edbench-", ignore_cleanup_errors=True) as scratch,
    ):
        log.unlink(missing_ok=True)
        try:
            if lacking := [name for name in names if not built_emulator(name)]:
                _compile(lacking, Path(scratch), log, progress)
        except (EdbenchError, OSError) as error:
            where = f" (whole log: {log})" if log.exists() else ""
            raise EdbenchError(f"{error}{where}") from error
