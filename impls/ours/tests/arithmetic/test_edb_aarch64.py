"""The aarch64 back end under QEMU, through the checks that the other back ends take natively."""

import contextlib

import pytest
import test_edb_field as field
import test_edb_group as group
from test_edb_dispatch import assert_every_operation

from edb_build import Build, Server, need
from edb_model import L
from edb_probe import faults, probe

GCC = "aarch64-linux-gnu-gcc"
QEMU = ("qemu-aarch64", "-cpu", "cortex-a53")
CLANG_TARGET = "--target=aarch64-linux-gnu"
# The registers that some systems keep for themselves.
RESERVED = ("-ffixed-x18", "-fno-omit-frame-pointer", "-fPIC", "-static")
FORCED = "-DEDB_BACKEND=EDB_BACKEND_AARCH64"  # a build for speed would take neon

CHECKED = Build("fast", None, GCC, ("-O1", FORCED, "-DEDB_CHECKED", "-static"))
BUILDS = [
    Build("fast", None, GCC, ("-O2", FORCED, *RESERVED)),
    Build("fast", None, "clang", ("-O0", CLANG_TARGET, *RESERVED)),
]


def emulated(program, build, folder):
    need(GCC)  # clang too takes its C library and linker
    need("qemu-aarch64")
    return contextlib.closing(Server(*QEMU, build.link(program, folder)))


@pytest.fixture(scope="module")
def arithmetic(tmp_path_factory):
    with emulated("arithmetic", CHECKED, tmp_path_factory.mktemp("edb")) as server:
        yield server


@pytest.mark.parametrize("name", field.OPERATIONS)
def test_binary_operations_on_extreme_limbs(arithmetic, name):
    field.test_binary_operations(arithmetic, "aarch64", name)


def test_unary_operations_on_extreme_limbs(arithmetic):
    field.test_unary_operations(arithmetic, "aarch64")


def test_inverses_next_to_powers_of_two(arithmetic):
    field.test_inverses_next_to_powers_of_two(arithmetic, "aarch64")


def test_the_comb(arithmetic):
    extremes = [0, 1, 2, 2**252 - 1, 2**252, L // 2, L - 2, L - 1]
    group.assert_base_multiples(arithmetic, extremes)


@pytest.mark.parametrize("build", BUILDS, ids=str)
def test_every_operation_is_right_and_leaves_no_secret(build, tmp_path):
    with emulated("api", build, tmp_path) as api:
        assert api("backend") == [b"aarch64"]
        assert_every_operation(api)
    assert faults(probe(build, tmp_path, emulator=QEMU)) == {}
