"""Optimised builds: no warnings, right answers, no secret branches, and the size promises."""

import shutil
import subprocess
import sys

import pytest

from edb_build import FOR_SPEED, LIBRARY, Build, Server, need, run
from edb_cases import PH, assert_follows_rfc8032
from edb_probe import faults, probe
from edb_x25519_cases import assert_follows_rfc7748, iterate

SOURCES = sorted((LIBRARY / "src").glob("*.c"))
GENERATOR = LIBRARY / "tools/generate_tables.py"

# Each compiler meets each back end, for speed and for size. Every build uses -Werror.
OPTIMISED = [
    FOR_SPEED,
    Build("folding", "adx", "gcc", ("-Os",)),
    Build("no-precomp", "portable32", "gcc", ("-O2",)),
    Build("fast", "adx", "clang", ("-O2",)),
    Build("fast", "avx2", "clang", ("-O1",)),  # the deepest stack of gcc and clang at any level
    Build("signed-comb", "portable32", "clang", ("-Os",)),
    Build("no-precomp", "portable64", "clang", ("-O1",)),
    Build("tiny", None, "clang", ("-O3",)),
]
LEAKY = Build("overoptimized", None, "clang", ("-Os",))


def taint_report(server):
    need("valgrind")
    log = server.command[0].with_name("valgrind.log")  # a long report would fill a pipe
    watched = Server("valgrind", "--quiet", f"--log-file={log}", *server.command)
    watched("sign", bytes(range(32)), b"message")
    watched("sign_many", bytes(range(192)), *(bytes(50 * n) for n in range(6)))
    watched("x25519", bytes(range(32)), bytes(range(32, 64)))
    watched("sign_form", bytes(range(32)), [PH], b"context", b"message", b"mess", b"age")
    return watched.close() + log.read_text()


@pytest.mark.parametrize("build", [*OPTIMISED, LEAKY], ids=str)
def test_optimised_build_follows_rfc8032(edb_server, build):
    server = edb_server("api", build)
    assert_follows_rfc8032(server)
    assert_follows_rfc7748(server)
    assert server("backend") == [build.backend_name().encode()]


@pytest.mark.parametrize("build", OPTIMISED, ids=str)
def test_a_thousand_iterations_of_x25519(edb_server, build):
    """RFC 7748, section 5.2."""
    expected = "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51"
    assert iterate(edb_server("api", build), 1000).hex() == expected


@pytest.mark.parametrize("build", OPTIMISED, ids=str)
def test_no_branch_or_address_depends_on_the_seed(edb_server, build):
    assert taint_report(edb_server("api", build)) == ""


@pytest.mark.extended
def test_the_taint_check_sees_the_leaky_variant(edb_server):
    assert "edb_recode_wnaf_vartime" in taint_report(edb_server("api", LEAKY))


@pytest.mark.parametrize("build", OPTIMISED, ids=str)
def test_nothing_left_on_the_stack_or_in_registers_depends_on_the_seed(tmp_path, build):
    assert faults(probe(build, tmp_path)) == {}


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_sources_compile_as_one_file(tmp_path, compiler):
    """At -O0 with AddressSanitizer, which also leaves the assembly the fewest registers."""
    unity = tmp_path / "unity.c"
    unity.write_text("".join(f'#include "{source}"\n' for source in SOURCES))
    build = Build(compiler=compiler, flags=("-O0", "-fsanitize=address", "-fPIC"))
    run(*build.command(), "-c", unity, "-o", tmp_path / "unity.o")
    exported = run("nm", "--extern-only", "--defined-only", "-j", tmp_path / "unity.o").split()
    assert "edb_verify" in exported
    assert [name for name in exported if not name.startswith(("edb_", "__"))] == []


@pytest.mark.parametrize(
    ("macro", "complaint"),
    [
        ("EDB_VARIANT=EDB_VARIANT_OVEROPTIMIZED", "EDB_ALLOW_SECRET_LEAKS"),
        ("EDB_VARIANT=EDB_VARIANT_TYPO", "unknown EDB_VARIANT"),
        ("EDB_BACKEND=EDB_BACKEND_TYPO", "unknown EDB_BACKEND"),
    ],
)
def test_bad_configurations_do_not_compile(macro, complaint):
    command = ["cc", "-fsyntax-only", f"-D{macro}", LIBRARY / "src/scalar.c"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode != 0
    assert complaint in done.stderr


@pytest.mark.parametrize(("variant", "limit"), [("comb", 30_000), ("no-precomp", 2_500)])
def test_constant_data_stays_within_the_promise(tmp_path, variant, limit):
    """The self-test's answers are no tables, and only a program that calls it links them."""
    objects = Build(variant, flags=("-Os",)).objects(tmp_path, without=("self_test",))
    run("cc", "-r", *objects, "-o", tmp_path / "all.o")
    # Every named constant counts, but not the error texts or the linker's padding.
    symbols = [line.split() for line in run("nm", "-S", tmp_path / "all.o").splitlines()]
    assert 0 < sum(int(row[1], 16) for row in symbols if row[2:3] in (["r"], ["R"])) <= limit
    sections = [line.split() for line in run("size", "-A", tmp_path / "all.o").splitlines()]
    assert sum(int(row[1]) for row in sections if row and row[0].startswith((".data", ".bss"))) == 0


@pytest.mark.extended
def test_only_memcpy_and_memset_are_needed(tmp_path):
    """For MIPS, where clang calls the C library for copies that it would inline on x86_64."""
    (tmp_path / "string.h").write_text(
        "#include <stddef.h>\n"
        "void *memcpy(void *, const void *, size_t), *memset(void *, int, size_t);\n"
    )
    unity = tmp_path / "unity.c"
    unity.write_text("".join(f'#include "{source}"\n' for source in SOURCES))
    flags = ("-Os", "--target=mips-linux-gnu", "-fno-stack-protector", "-nostdlibinc")
    command = Build("no-precomp", None, "clang", flags).command()
    run(*command, f"-I{tmp_path}", "-c", unity, "-o", tmp_path / "unity.o")
    needed = set(run("nm", "--undefined-only", "-j", tmp_path / "unity.o").split())
    assert needed - {"_gp_disp"} == {"memcpy", "memset"}


def test_tables_match_their_generator():
    assert run(sys.executable, GENERATOR, "--check") == ""


def test_a_changed_table_is_noticed(tmp_path):
    source = shutil.copytree(LIBRARY / "src", tmp_path / "src")
    table = source / "tables/multiples_5.h"
    table.write_text(table.read_text().replace("0x", "0x1", 1))
    command = [sys.executable, GENERATOR, "--check", "--source", source]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (1, f"{table} is out of date\n")
