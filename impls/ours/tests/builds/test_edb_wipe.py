"""No secret stays on the stack or in a register, whatever the compiler admits to."""

import subprocess

import pytest

from edb_build import LIBRARY, Build, cpu_flags, need, run
from edb_probe import SECRET_CALLS, calls_with, copy_with, faults, probe

NOT_GNU = ("-O2", "-fgnuc-version=0")
UNKNOWN = Build("no-precomp", None, "clang", (*NOT_GNU, "-U__clang__", "-flto"))
x86_64_only = pytest.mark.skipif(
    not cpu_flags(), reason="not on this machine: it names registers of x86_64"
)

# Like glibc's with AVX-512, it moves each 64 bytes through a register that the library's build
# knows nothing of. Those of MMX stand in, since every x86_64 has them.
MEMCPY = r"""
#include <stddef.h>
#include <stdint.h>
#define KEEP(n) if (length > 64 * n) __asm__ volatile("movq %0, %%mm" #n :: "r"(sums[n]))
void *memcpy(void *to, const void *from, size_t length) {
    volatile uint64_t sums[8] = {0};
    for (size_t i = 0; i < length; i++) {
        sums[i / 64 % 8] += ((volatile uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    }
    KEEP(0); KEEP(1); KEEP(2); KEEP(3); KEEP(4); KEEP(5); KEEP(6); KEEP(7);
    __asm__ volatile("emms");
    for (size_t i = 0; i < 8; i++) sums[i] = 0;
    return to;
}
"""


def test_the_probe_sees_a_missing_wipe(tmp_path):
    changes = ("src/sign.c", "    wipe_stack();", ""), ("src/x25519.c", "x25519_wipe_stack();", "")
    changes += (("src/sign_many.c", "    bulk_wipe_stack();", ""),)
    build = Build("no-precomp", flags=("-Os", "-Wno-unused"))
    assert (
        calls_with("stack", probe(build, tmp_path, copy_with(tmp_path, *changes))) == SECRET_CALLS
    )


def test_the_probe_sees_registers_that_are_not_wiped(tmp_path):
    library = copy_with(tmp_path, ("src/wipe.h", "    wipe_registers();", ""))
    rows = probe(Build("no-precomp", flags=("-O2",)), tmp_path, library)
    assert "seed_keypair" in calls_with("registers", rows)
    assert calls_with("stack", rows) == []


@x86_64_only
def test_registers_that_only_memcpy_uses_are_overwritten(tmp_path):
    run("cc", "-O1", "-fno-builtin", "-xc", "-c", "-", "-o", tmp_path / "memcpy.o", input=MEMCPY)
    extra = [tmp_path / "memcpy.o"]
    build = Build("no-precomp", flags=("-O2", "-Wno-type-limits"))  # at -Os gcc copies inline
    assert faults(probe(build, tmp_path, extra=extra)) == {}
    library = copy_with(tmp_path, ("src/wipe.h", "COPY_BYTES = 576", "COPY_BYTES = 0"))
    assert "signing_key_init" in calls_with(
        "registers", probe(build, tmp_path, library, extra=extra)
    )


@pytest.mark.extended
def test_clang_that_does_not_pose_as_gcc_leaves_nothing(tmp_path):
    assert faults(probe(Build("fast", None, "clang", NOT_GNU), tmp_path)) == {}


@pytest.mark.extended
def test_an_unknown_compiler_leaves_nothing_on_the_stack(tmp_path):
    """With LTO, which inlines all that it may. Its registers are beyond the reach of C."""
    rows = probe(UNKNOWN, tmp_path)
    assert calls_with("stack", rows) == calls_with("fails", rows) == []


@pytest.mark.extended
def test_that_is_owed_to_the_volatile_pointers(tmp_path):
    library = copy_with(tmp_path, ("src/wipe.h", "*const volatile name", "*const name"))
    assert "sign" in calls_with("stack", probe(UNKNOWN, tmp_path, library))


def wiped_bytes(*flags):
    need("clang")
    command = ["clang", "-S", "-emit-llvm", "-w", f"-I{LIBRARY / 'src'}", *flags, "-xc", "-", "-o-"]
    listing = run(*command, input='#include "config.h"\nchar wiped[EDB_SIGN_WIPE_BYTES];')
    return int(listing.partition("global [")[2].split()[0])


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (("-fgnuc-version=12",), 880),
        (("-fgnuc-version=12", "-D__SSP_STRONG__"), 1280),
        (("-fgnuc-version=14",), 1280),
        (("-fgnuc-version=99",), 2560),
        (("-fgnuc-version=0",), 2560),
        (("-fgnuc-version=99", "-DEDB_WIPE_BYTES=1400"), 1400),
    ],
)
@pytest.mark.extended
def test_only_a_measured_compiler_gets_a_short_wipe(flags, expected):
    tiny = ("--target=thumbv7em-none-eabi", "-Os", "-U__clang__", "-DEDB_VARIANT=EDB_VARIANT_TINY")
    assert wiped_bytes(*tiny, *flags) == expected


@pytest.mark.parametrize("compiler", ["arm-none-eabi-gcc", "clang"])
@pytest.mark.parametrize(
    ("core", "warns"), [("m0", True), ("m0plus", True), ("m3", True), ("m23", True), ("m4", False)]
)
@pytest.mark.extended
def test_only_a_back_end_that_leaks_on_the_core_warns(compiler, core, warns):
    need(compiler)
    target = ["--target=arm-none-eabi"] if compiler == "clang" else []
    command = [compiler, *target, f"-mcpu=cortex-{core}", "-mthumb", "-Os", "-S", "-o", "-"]
    command += [f"-I{LIBRARY / 'include'}", f"-isystem{LIBRARY / 'tools/proofs/include'}"]

    def said(file, *flags):
        done = subprocess.run([*command, *flags, LIBRARY / "src" / file], capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stderr.decode()

    forced = "-DEDB_BACKEND=EDB_BACKEND_PORTABLE32"
    assert ("leaks secret keys through timing" in said("sign.c", forced)) == warns
    allowed = said("sign.c", forced, "-DEDB_ALLOW_VARIABLE_TIME_MULTIPLY")
    assert allowed == said("verify.c", forced) == said("sign.c") == ""


@pytest.mark.parametrize(
    "target", ["arm64-apple-macos", "x86_64-apple-macos", "x86_64-windows", "aarch64-windows"]
)
@pytest.mark.extended
def test_the_wipe_assembles_for_other_systems(tmp_path, target):
    headers = ("-ffreestanding", "-nostdlibinc", f"-isystem{LIBRARY / 'tools/proofs/include'}")
    command = Build("comb", None, "clang", ("-O2", f"--target={target}", *headers)).command()
    assert run(*command, "-c", LIBRARY / "src/x25519.c", "-o", tmp_path / "x25519.o") == ""
