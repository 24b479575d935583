"""Cross-compiles for Windows, macOS and wasm32. `make test-firmware` runs this.

Windows runs under Wine and wasm32 under Node. macOS is only compiled and linked."""

import os
import re

import pytest

from edb_build import LIBRARY, Build, need, run

MINGW = "x86_64-w64-mingw32"
PUBLIC = set(re.findall(r"EDB_API [^(]*?(edb_\w+)\(", (LIBRARY / "include/edb25519.h").read_text()))
BARE = ("-nostdlibinc", f"-isystem{LIBRARY / 'tools/proofs/include'}")
SOURCES = sorted((LIBRARY / "src").glob("*.c"))


def dll_exports(path):
    return set(re.findall(r"Name: (\w+)", run("llvm-readobj", "--coff-exports", path)))


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    need("wine")
    environment = os.environ | {
        "WINEPREFIX": str(tmp_path_factory.mktemp("wine")),
        "WINEDEBUG": "-all",
    }
    yield environment
    run("wineserver", "--wait", env=environment)


@pytest.mark.parametrize("cc", [f"{MINGW}-gcc", "clang"])
def test_a_dll_exports_the_header_and_passes_the_self_test(cc, wine, tmp_path):
    libgcc = os.path.dirname(run(f"{MINGW}-gcc", "-print-libgcc-file-name").strip())
    flags = f"--target={MINGW} -L{libgcc} -Qunused-arguments" if cc == "clang" else ""
    options = (
        f"BUILD={tmp_path}",
        f"CC={cc} {flags}",
        f"AR={MINGW}-ar",
        "CFLAGS=-O2 -Werror",
        "RUN=wine",
    )
    said = run(
        "make", "-C", LIBRARY, "check", "install", f"PREFIX={tmp_path / 'to'}", *options, env=wine
    )
    assert said.count("edb25519 self-test, back end") == 4
    assert dll_exports(tmp_path / "to/bin/edb25519.dll") == PUBLIC
    assert (tmp_path / "to/lib/libedb25519.dll.a").exists()


def test_cmake_makes_that_dll_too(tmp_path):
    settings = (
        "SYSTEM_NAME=Windows",
        f"C_COMPILER={MINGW}-gcc",
        f"INSTALL_PREFIX={tmp_path / 'to'}",
    )
    options = (
        *(f"-DCMAKE_{each}" for each in settings),
        "-DBUILD_SHARED_LIBS=ON",
        "-DEDB25519_VARIANT=tiny",
    )
    run("cmake", "-S", LIBRARY, "-B", tmp_path, *options)
    run("cmake", "--build", tmp_path, "--target", "install")
    assert dll_exports(tmp_path / "to/bin/libedb25519.dll") == PUBLIC


@pytest.mark.parametrize("cpu", ["arm64", "x86_64"])
def test_a_macos_library_links_and_exports_the_header(cpu, tmp_path):
    """Without Apple's SDK, the C library's symbols are left for the loader."""
    options = (
        f"CC=clang --target={cpu}-apple-macos11 -Qunused-arguments",
        f"CFLAGS=-O2 -Werror -ffreestanding {' '.join(BARE)}",
        "LDFLAGS=-fuse-ld=lld -mlinker-version=711 -nostdlib -Wl,-undefined,dynamic_lookup",
    )
    run("make", "-C", LIBRARY, f"BUILD={tmp_path}", "AR=llvm-ar", *options)
    listed = run(
        "llvm-nm", "--extern-only", "--defined-only", "-j", tmp_path / "fast/libedb25519.0.dylib"
    )
    assert {name.removeprefix("_") for name in listed.split()} == PUBLIC


_WASM_LIBC = """
#include <stddef.h>
void *memcpy(void *to, const void *from, size_t n) { return __builtin_memcpy(to, from, n); }
void *memset(void *to, int byte, size_t n) { return __builtin_memset(to, byte, n); }
"""
_WASM_HOST = """
const code = new WebAssembly.Module(require("fs").readFileSync(process.argv[1]));
const { edb_self_test, edb_backend_name, memory } = new WebAssembly.Instance(code).exports;
const name = Buffer.from(memory.buffer, edb_backend_name(), 16).toString().split("\\0")[0];
console.log(edb_self_test(), name);
"""


@pytest.mark.parametrize(("variant", "backend"), [("fast", "portable32"), ("tiny", "compact")])
def test_wasm32_passes_the_self_test_with_32_bit_limbs(variant, backend, tmp_path):
    need("node")
    (tmp_path / "libc.c").write_text(_WASM_LIBC)
    flags = ("-O2", "--target=wasm32", "-mbulk-memory", "-nostdlib", *BARE)
    link = "-Wl,--no-entry,--export=edb_self_test,--export=edb_backend_name,-z,stack-size=131072"
    module = tmp_path / "edb25519.wasm"
    run(
        *Build(variant, None, "clang", flags).command(),
        link,
        *SOURCES,
        tmp_path / "libc.c",
        "-o",
        module,
    )
    assert run("node", "-e", _WASM_HOST, module).split() == ["0", backend]
