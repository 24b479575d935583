"""edb_self_test notices any call that goes wrong, and the build systems run it."""

import re
import subprocess

import pytest
from test_edb_install import ENVIRONMENT

from edb_build import LIBRARY, Build, need, run
from edb_probe import copy_with

BUILD = Build("blinded", flags=("-Os",))
HEADERS = "".join(path.read_text() for path in sorted(LIBRARY.glob("include/*.h")))
CALLS = re.findall(r"^(?:EDB_API )?int (edb_(?!self_test)\w+)\(", HEADERS, re.M)
CROSS = ("CC=aarch64-linux-gnu-gcc", "AR=aarch64-linux-gnu-ar")


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    folder = tmp_path_factory.mktemp("objects")
    return [BUILD.compile("tools/self_test.c", folder), *BUILD.objects(folder)]


def passes(objects, folder, *more):
    run("cc", *objects, *more, "-o", folder / "self_test")
    return subprocess.run([folder / "self_test"], capture_output=True).returncode == 0


def test_a_right_build_passes(objects, tmp_path):
    assert len(CALLS) > 20
    assert passes(objects, tmp_path)


@pytest.mark.parametrize("call", CALLS)
def test_a_call_that_only_claims_success_is_noticed(objects, tmp_path, call):
    (tmp_path / "fault.c").write_text(f"int __wrap_{call}(void) {{ return 0; }}")
    assert not passes(objects, tmp_path, tmp_path / "fault.c", f"-Wl,--wrap={call}")


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("batch_judge.c", "(&rest->sum, &part.sum))", "(&rest->sum, &part.sum) || valid)"),
        ("curve/key_table.h", "challenge[0] % 2 == 0", "challenge[0] % 2 == 2"),
        ("rules.c", "edb_scalar_is_canonical(sig + 32)", "true"),
        ("rules.c", "0U : EDB_FLAW_SMALL_ORDER", "0U : 0U"),
        ("x25519.c", "return status;", "return status * 0;"),
    ],
)
def test_so_is_a_fault_on_a_rarer_path(tmp_path, file, old, new):
    library = copy_with(tmp_path, (f"src/{file}", old, new))
    main = BUILD.compile("tools/self_test.c", tmp_path, library)
    assert not passes([main, *BUILD.objects(tmp_path, library)], tmp_path)


def make(library, folder, *arguments):
    need("make")
    settings = f"BUILD={folder}/build", f"PREFIX={folder}/prefix", "VARIANT=tiny", "CFLAGS=-O0"
    command = ["make", "-s", "-C", library, *settings, *arguments]
    return subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True)


def test_make_refuses_to_install_a_build_that_is_wrong(tmp_path):
    library = copy_with(tmp_path, ("src/signing_key.h", "| 0x40);", "| 0x60) ^ 1;"))
    for goal in ("check", "install"):
        done = make(library, tmp_path, goal)
        assert done.returncode != 0
        assert "gives wrong answers" in done.stdout
    assert not (tmp_path / "prefix").exists()
    assert make(library, tmp_path, "install", "SELF_TEST=no").returncode == 0


def test_a_cross_build_is_tested_in_an_emulator_or_said_to_be_untested(tmp_path):
    need("aarch64-linux-gnu-gcc")
    need("qemu-aarch64")
    done = make(LIBRARY, tmp_path, "install", *CROSS, "RUN=false")
    assert (done.returncode, done.stdout) == (0, "")
    assert "NOT TESTED" in done.stderr
    assert make(LIBRARY, tmp_path, "check", *CROSS, "RUN=false").returncode != 0
    done = make(LIBRARY, tmp_path, "install", *CROSS, "RUN=qemu-aarch64 -L /usr/aarch64-linux-gnu")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == "edb25519 self-test, back end compact: success\n" * 2


@pytest.mark.extended
def test_ctest_runs_it(tmp_path):
    need("cmake")
    library = copy_with(tmp_path)
    out = tmp_path / "out"
    run("cmake", "-S", library, "-B", out, "-DEDB25519_VARIANT=tiny", "-DCMAKE_BUILD_TYPE=Debug")

    def ctest():
        run("cmake", "--build", out, env=ENVIRONMENT)
        return subprocess.run(
            ["ctest", "--no-tests=error"], cwd=out, capture_output=True
        ).returncode

    assert ctest() == 0
    source = library / "src/x25519.c"
    source.write_text(source.read_text().replace("| 0x40);", "| 0x60);"))
    assert ctest() != 0
