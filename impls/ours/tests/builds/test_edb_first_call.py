"""On a first call, a lazy dynamic linker saves the registers below the stack that is wiped."""

import shutil

import pytest

from edb_build import LIBRARY, TESTS, Build, run

SYSTEM_BINDER = ("-Wl,-z,lazy",)
DEEP_BINDER = (TESTS / "deep_binder.c", "-Wl,--wrap=memcpy")


def leaking_calls(folder, library, binder):
    build = Build("no-precomp", flags=("-O2", "-U_FORTIFY_SOURCE"))
    inputs = TESTS / "first_call.c", *build.objects(folder, library)
    run(*build.command(library), *binder, *inputs, "-o", folder / "first_call")
    return run(folder / "first_call", env={}).split()


@pytest.mark.parametrize("binder", [SYSTEM_BINDER, DEEP_BINDER], ids=["system", "deep"])
def test_a_first_call_leaves_no_secret_on_the_stack(tmp_path, binder):
    assert leaking_calls(tmp_path, LIBRARY, binder) == []


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_calls_that_bind_them_are_really_made(compiler):
    source = '#include "src/wipe.h"\nvoid start(void) { bind_memory_functions(); }\n'
    command = Build(compiler=compiler, flags=("-O2", "-U_FORTIFY_SOURCE")).command()
    listing = run(*command, "-S", "-xc", "-", "-o-", input=source, cwd=LIBRARY)
    assert "memcpy" in listing
    assert "memset" in listing


@pytest.mark.extended
def test_so_is_the_call_that_asks_for_neon():
    source = '#include "src/wipe.h"\nvoid start(void) { bind_memory_functions(); }\n'
    command = Build(compiler="arm-linux-gnueabihf-gcc", flags=("-O2",)).command()
    assert "edb_cpu_use_neon" in run(*command, "-S", "-xc", "-", "-o-", input=source, cwd=LIBRARY)


def test_the_check_sees_a_late_binding(tmp_path):
    library = shutil.copytree(LIBRARY, tmp_path / "library")
    for source in (library / "src").glob("*.c"):
        source.write_text(source.read_text().replace("bind_memory_functions();", ""))
    assert "seed_keypair" in leaking_calls(tmp_path, library, DEEP_BINDER)
