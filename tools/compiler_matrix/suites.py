"""The compilers of other Debian suites, unpacked into the cache. It needs no root and no chroot.

The compiler, assembler, linker and libgcc are the suite's. The C libraries stay this machine's, so
that the programs run under its Valgrind and QEMU.
"""

import re
import shlex
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.files import locked
from edbench_harness.base.paths import cache_dir
from edbench_harness.base.tools import run_client
from edbench_harness.sources import apt
from edbench_harness.spec.targets import TARGETS, Target, native_target

SYSTEM_PACKAGES = ("ccache", "patchelf")
# Each build has its own macros, so only the preprocessed text can match.
_CCACHE_SETTINGS = ("CCACHE_NODIRECT=1", "CCACHE_COMPILERCHECK=content")
_PROGRAM_FOLDERS = ("bin/*", "lib*/gcc*/*/*/*", "lib/*/bin/*")


@dataclass(frozen=True)
class Suite:
    name: str
    pick: Callable[[Iterable[int]], int] | None  # among its versions; None takes its default

    def suffix(self, names: Iterable[str], pattern: str) -> str:
        """Such as "-16". A compiler that comes in one version has none."""
        versions = [int(found[1]) for name in names if (found := re.fullmatch(pattern, name))]
        return f"-{self.pick(versions)}" if self.pick and versions else ""


SUITES = {
    "oldest": Suite("bookworm", min),
    "stable": Suite("trixie", None),
    "newest": Suite("sid", max),
}


@dataclass(frozen=True)
class _Tool:
    alias: str  # the name by which edbench calls it
    program: str
    packages: tuple[str, ...]
    arguments: tuple[str, ...] = ()
    by_flags: Mapping[str, str] = field(default_factory=dict)  # one more, if those are given


def _host_headers(target: Target) -> Path:
    return Path("/usr/lib" if target.bare_metal else "/usr", target.triplet, "include")


def _ask_host_gcc(target: Target, question: str) -> str:
    query = [f"{target.triplet}-gcc", *target.flags, *target.default_flags, question]
    return run_client(query[0], query).strip()


def _host_file(target: Target, name: str) -> Path:
    return Path(_ask_host_gcc(target, f"-print-file-name={name}")).resolve()


def _picolibc_specs(target: Target) -> str:
    """This machine's, with the folder for the core spelt out, as another gcc may not find it."""
    folder = _ask_host_gcc(target, "-print-multi-directory")
    return _host_file(target, "picolibc.specs").read_text().replace("%M", folder)


def _has_picolibc(target: Target) -> bool:
    return target.bare_metal and target.image.libc == "picolibc"


def _gcc_tools(suite: Suite, names: Sequence[str], targets: Sequence[Target]) -> Iterator[_Tool]:
    for target in {each.triplet: each for each in (*targets, native_target())}.values():
        prefix = "" if target.is_native else f"{target.triplet}-"
        tail = "" if target.is_native else f"-{target.triplet.replace('_', '-')}"
        suffix = suite.suffix(names, rf"gcc-(\d+){tail}")
        # Newlib has a folder for each kind of core, and another gcc may know them by other names.
        libc = {
            " ".join(each.flags): f"-B{_host_file(each, 'libc.a').parent}/"
            for each in TARGETS.values()
            if each.triplet == target.triplet and not (target.is_native or _has_picolibc(each))
        }
        yield _Tool(f"{prefix}gcc", f"{prefix}gcc{suffix}", (f"gcc{suffix}{tail}",), (), libc)
        yield _Tool(f"{prefix}ar", f"{prefix}ar", ())


def _clang_tool(suite: Suite, names: Sequence[str]) -> _Tool:
    suffix = suite.suffix(names, r"clang-(\d+)")
    arguments = "--gcc-toolchain=/usr", "-Qunused-arguments"
    return _Tool("clang", f"clang{suffix}", (f"clang{suffix}", f"lld{suffix}"), arguments)


def _needs_a_loader(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        try:
            return ELFFile(file).get_section_by_name(".interp") is not None
        except ELFError:
            return False


def _unpack(packages: Sequence[str], repository: apt.Repository, root: Path) -> None:
    (root / "usr").mkdir(parents=True)
    for name in ("bin", "lib", "lib64"):  # older packages keep files outside /usr
        (root / "usr" / name).mkdir()
        (root / name).symlink_to(f"usr/{name}")
    with tempfile.TemporaryDirectory(dir=root) as scratch:
        apt.download_with_dependencies(packages, repository, Path(scratch))
        tar = Path(scratch, "contents.tar")
        script = 'dpkg-deb --fsys-tarfile "$1" > "$2" && tar --keep-directory-symlink -xf "$2"'
        for package in Path(scratch).glob("*.deb"):
            run_client("dpkg-deb", ["sh", "-c", script, "sh", package, tar], root)


def _relocate(root: Path, libraries: Path) -> None:
    """Makes the programs start with the suite's own C library, and find this machine's headers."""
    loader = next(libraries.glob("ld-linux*"))
    programs = {path for pattern in _PROGRAM_FOLDERS for path in (root / "usr").glob(pattern)}
    for program in filter(_needs_a_loader, programs):
        run_client("patchelf", ["patchelf", "--set-interpreter", loader, program])
    for target in {each.triplet: each for each in TARGETS.values()}.values():
        for folder in (root / "usr" / target.triplet, root / "usr/lib" / target.triplet):
            if folder.is_dir() and not target.is_native:
                shutil.rmtree(folder / "include", ignore_errors=True)
                (folder / "include").symlink_to(_host_headers(target))
        for folder in root.glob(f"usr/lib/gcc/{target.triplet}/*") if _has_picolibc(target) else ():
            (folder / "picolibc.specs").write_text(_picolibc_specs(target))
    # Without the plugin, ar cannot index objects that were compiled for LTO.
    plugins = root / "usr/lib/bfd-plugins"
    plugins.mkdir(exist_ok=True)
    found = next(root.glob(f"usr/lib*/gcc/{native_target().triplet}/*/liblto_plugin.so"))
    (plugins / "gcc.so").symlink_to(found)


def _write_script(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(["#!/bin/sh", *lines, ""]))
    path.chmod(0o755)


def _write_wrappers(tool: _Tool, root: Path, libraries: Path) -> None:
    """ccache spares each build the files that another variant has compiled already."""
    direct = root / "direct" / tool.alias
    command = shlex.join([str(root / "usr/bin" / tool.program), *tool.arguments])
    settings = shlex.join([f"PATH={root / 'usr/bin'}", f"LD_LIBRARY_PATH={libraries}"])
    cases = (
        f'*{shlex.quote(flags)}*) set -- {shlex.quote(option)} "$@";;'
        for flags, option in tool.by_flags.items()
    )
    _write_script(
        direct, [f"export {settings}", 'case "$*" in', *cases, "esac", f'exec {command} "$@"']
    )
    cache = shlex.join([f"CCACHE_DIR={root.parent / 'ccache'}", *_CCACHE_SETTINGS])
    start = "" if tool.alias.endswith("ar") else "ccache "
    call = f'exec {start}{shlex.quote(str(direct))} "$@"'
    _write_script(root / "tools" / tool.alias, [f"export {cache}", call])


def _has(root: Path, targets: Sequence[Target]) -> bool:
    record = root / "triplets"
    return record.exists() and {t.triplet for t in targets} <= {*record.read_text().split()}


def install(suite: Suite, with_clang: bool, targets: Sequence[Target]) -> Path:
    """Returns a folder to put first on PATH. It is made anew only if it lacks a target."""
    home = cache_dir() / "compilers"
    whole = home / f"{suite.name}-gcc-clang"
    root = whole if with_clang or _has(whole, targets) else home / f"{suite.name}-gcc"
    with locked(home / f"{suite.name}.lock"):
        if _has(root, targets):
            return root / "tools"
        repository = apt.repositories(suite.name)[0]
        if repository.suite != suite.name:
            raise EdbenchError(f"set {apt.MIRROR_VARIABLE} to a mirror of Debian {suite.name}")
        tools = list(_gcc_tools(suite, apt.package_names(repository, "gcc-"), targets))
        if with_clang:
            tools.append(_clang_tool(suite, apt.package_names(repository, "clang-")))
        shutil.rmtree(root, ignore_errors=True)
        _unpack([name for tool in tools for name in tool.packages], repository, root)
        native = native_target()
        libraries = root / "usr/lib" / (native.multiarch or native.triplet)
        _relocate(root, libraries)
        for tool in tools:
            _write_wrappers(tool, root, libraries)
        (root / "triplets").write_text(" ".join(target.triplet for target in targets))
    return root / "tools"
