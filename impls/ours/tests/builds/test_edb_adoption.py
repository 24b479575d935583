"""The other ways into a project: CMake, the amalgamation and the examples, all without Python."""

import os
import shutil
import subprocess

import pytest

from edb_build import LIBRARY, TESTS, WARNINGS, Build, Server, need, run
from edb_cases import assert_follows_rfc8032
from edb_probe import faults, rows_of

pytestmark = pytest.mark.extended

EXAMPLE_OUTPUTS = {
    "sign_and_verify": "as signed: valid\naltered: not valid\n",
    "batch": "packet 42 is not valid\n",
    "bulk": "record 42 is not valid\n",
    "prepared_key": "10 signatures verified\n",
    "streaming": "whole: valid\ncut short: not valid\n",
    "x25519": "agreed\n",
}
TOOLS = "sh make cc c++ as ld ar ranlib awk sed cmp cp rm ln mkdir install chmod uname cmake"


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """Runs a command with only the tools above on PATH."""
    folder = tmp_path_factory.mktemp("bin")
    for tool in TOOLS.split():
        need(tool)
        (folder / tool).symlink_to(shutil.which(tool))
    return lambda *command: run(*command, env={"PATH": str(folder)})


@pytest.fixture(scope="module")
def made(bare, tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    settings = [f"BUILD={folder}", f"PREFIX={folder}/first", "CFLAGS=-O0 -Werror"]
    bare("make", "-C", LIBRARY, *settings, "install", "examples", "amalgamation")
    (folder / "first").rename(folder / "moved prefix")
    return folder


def test_examples_print_what_they_should(made):
    names = [path.stem for path in (LIBRARY / "examples").glob("*.c")]
    assert {name: run(made / "fast/examples" / name) for name in names} == EXAMPLE_OUTPUTS


def test_the_static_library_defines_only_edb_symbols(made):
    names = run("nm", "--extern-only", "--defined-only", "-j", made / "fast/libedb25519.a").split()
    assert "edb_verify" in names
    assert [name for name in names if not name.startswith(("edb_", "__x86.get_pc_thunk"))] == []


def consume(bare, folder, line, *settings):
    """Builds and runs a C++ project that gets the library by this line of CMake."""
    folder.mkdir()
    shutil.copy(TESTS / "consumer.c", folder / "app.cc")
    (folder / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.15)\nproject(app CXX)\n{line}\n"
        "add_executable(app app.cc)\ntarget_link_libraries(app edb25519::edb25519)\n"
    )
    bare("cmake", "-S", folder, "-B", folder / "out", *settings)
    bare("cmake", "--build", folder / "out")
    assert run(folder / "out/app") == "ok\n"
    return run("nm", folder / "out/app")


@pytest.mark.parametrize(("shared", "kind"), [("OFF", "T"), ("ON", "U")])
def test_cmake_finds_what_make_installed(bare, made, tmp_path, shared, kind):
    settings = f"-DCMAKE_PREFIX_PATH={made / 'moved prefix'}", f"-DBUILD_SHARED_LIBS={shared}"
    lines = (
        "find_package(edb25519 99 QUIET)\nif(edb25519_FOUND)\nmessage(FATAL_ERROR)\nendif()\n"
        "find_package(edb25519 0.1 REQUIRED)"
    )
    assert f" {kind} edb_verify\n" in consume(bare, tmp_path / "app", lines, *settings)


def test_cmake_takes_it_as_a_subdirectory_and_installs_it(bare, tmp_path):
    lines = f'set(EDB25519_VARIANT no-precomp)\nadd_subdirectory("{LIBRARY}" edb25519)'
    consume(bare, tmp_path / "parent", lines, "-DEDB25519_INSTALL=ON", "-DBUILD_SHARED_LIBS=ON")
    prefix = tmp_path / "prefix"
    bare("cmake", "--install", tmp_path / "parent/out", "--prefix", prefix)
    library = prefix / "lib/libedb25519.so"
    assert "edb_base_multiples" in run("nm", library) and "edb_base_comb" not in run("nm", library)
    exported = run("nm", "-D", "--defined-only", "-j", library).split()
    header = (prefix / "include/edb25519.h").read_text()
    assert [name for name in exported if f"{name}(" not in header] == []

    line = "find_package(edb25519 0.1 REQUIRED)"
    consume(bare, tmp_path / "app", line, f"-DCMAKE_PREFIX_PATH={prefix}")
    need("pkg-config")
    environment = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    libdir = run("pkg-config", "--variable=libdir", "edb25519", env=environment).strip()
    assert os.path.samefile(libdir, library.parent)


def test_cmake_refuses_the_leaky_variant(tmp_path):
    need("cmake")
    command = ["cmake", "-S", LIBRARY, "-B", tmp_path, "-DEDB25519_VARIANT=overoptimized"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode != 0
    assert "not an installable variant" in done.stderr


def test_the_amalgamation_needs_only_its_two_files(made, tmp_path):
    folder = made / "fast/amalgamation"
    assert sorted(path.name for path in folder.iterdir()) == ["edb25519.c", "edb25519.h"]
    # Each setting takes other #if branches, and so other copies of the headers.
    for macro in ("VARIANT=EDB_VARIANT_NO_PRECOMP", "BACKEND=EDB_BACKEND_PORTABLE32"):
        sources = TESTS / "consumer.c", folder / "edb25519.c"
        run("cc", *WARNINGS, f"-DEDB_{macro}", f"-I{folder}", *sources, "-o", tmp_path / "app")
        assert run(tmp_path / "app") == "ok\n"


def test_the_amalgamation_is_right_and_leaves_no_secret_on_the_stack(made, tmp_path):
    """In one file the compiler inlines more, which could outgrow the stack that is wiped."""
    command = Build(flags=("-O2",)).command()
    run(*command, "-c", made / "fast/amalgamation/edb25519.c", "-o", tmp_path / "all.o")
    for name, main in (("api", TESTS / "api_server.c"), ("probe", LIBRARY / "tools/stack_probe.c")):
        run(*command, main, tmp_path / "all.o", "-o", tmp_path / name)
    server = Server(tmp_path / "api")
    assert_follows_rfc8032(server)
    assert server.close() == ""
    assert faults(rows_of(tmp_path / "probe")) == {}


def test_clang_has_no_warning_for_the_amalgamation(made):
    command = Build(compiler="clang", flags=("-O2",)).command()
    assert run(*command, "-fsyntax-only", made / "fast/amalgamation/edb25519.c") == ""


def test_another_awk_writes_the_same_amalgamation(made, tmp_path):
    need("busybox")
    settings = f"BUILD={tmp_path}", "AWK=busybox awk"
    run("make", "-C", LIBRARY, *settings, "amalgamation", env={"PATH": os.environ["PATH"]})
    name = "fast/amalgamation/edb25519.c"
    assert (tmp_path / name).read_text() == (made / name).read_text()
