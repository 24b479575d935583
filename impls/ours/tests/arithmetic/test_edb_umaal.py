"""umaal and thumb2 under QEMU, through the checks that the other back ends take natively."""

import contextlib
import functools
import random
import re
import subprocess
import sys

import pytest
import test_edb_field as field
from hypothesis import given
from test_edb_dispatch import assert_every_operation

import edb_model as model
from edb_arm32 import ARM32_BUILDS, AS_M_PROFILE, GCC
from edb_build import LIBRARY, Build, Server, ServerDiedError, need
from edb_model import P, to_bytes
from edb_probe import calls_with, copy_with, faults, probe
from edb_strategies import examples, rngs

pytestmark = pytest.mark.extended

UNROLLED = ARM32_BUILDS[0]
LOOPED = Build(
    "no-precomp", None, GCC, ("-Os", "-static", "-marm", "-DEDB_OPTIMIZE=EDB_OPTIMIZE_SIZE")
)
BALANCED = Build("signed-comb", None, GCC, ("-Os", "-static"))
PAIRED = Build("fast", None, GCC, ("-O2", "-static", *AS_M_PROFILE))  # as for the Cortex-M33
# As for the Cortex-M3, whose instructions Linux on ARMv7 has too.
HALVES = Build("fast", None, GCC, ("-Os", "-static", "-DEDB_SHORT_MULTIPLY=1"))
PUBLIC = HALVES._replace(flags=(*HALVES.flags, "-DSERVED=thumb2_public"))
# The shortest wipe of the stack for its depth.
SIGNED_COMB = UNROLLED._replace(variant="signed-comb")


@pytest.fixture(scope="module")
def emulated(tmp_path_factory):
    need(GCC)  # clang too takes its C library and linker
    need("qemu-arm")
    with contextlib.ExitStack() as started:

        @functools.cache
        def start(program, build):
            path = build.link(program, tmp_path_factory.mktemp("edb"))
            return started.enter_context(contextlib.closing(Server("qemu-arm", path)))

        yield start


@pytest.mark.parametrize("build", [UNROLLED, PAIRED, LOOPED, HALVES, PUBLIC], ids=str)
def test_the_field_on_extreme_limbs(emulated, build):
    arithmetic = emulated("arithmetic", build)
    for name in field.OPERATIONS:
        field.test_binary_operations(arithmetic, "umaal", name)
    field.test_unary_operations(arithmetic, "umaal")


@examples(10)
@given(rng=rngs)
def test_the_routines_that_other_fields_lack(emulated, rng):
    arithmetic = emulated("arithmetic", UNROLLED)
    for _ in range(40):
        (a, raw_a), (b, raw_b) = (field.draw("umaal", rng, 1) for _ in range(2))
        expected = [to_bytes(value % P) for value in (a + b, a - b, a, -a)]
        assert arithmetic("add_and_subtract", raw_a, raw_b) == expected[:2]
        assert [arithmetic("negate_if", raw_a, [sign])[0] for sign in (0, 1)] == expected[2:]


@pytest.mark.parametrize(
    "build", [ARM32_BUILDS[1], SIGNED_COMB, PAIRED, LOOPED, BALANCED, HALVES], ids=str
)
def test_every_operation_is_right_and_leaves_no_secret(emulated, build, tmp_path):
    api = emulated("api", build)
    assert api("backend") == [b"thumb2" if build == HALVES else b"umaal"]
    assert_every_operation(api)
    assert faults(probe(build, tmp_path, emulator=["qemu-arm"])) == {}


def test_paired_lookups(emulated):
    """Enough keys to take every entry in each half of a pair, and some in both at once."""
    rng = random.Random(1)
    for seed in (rng.randbytes(32) for _ in range(12)):
        key, _, signature, *_ = emulated("api", SIGNED_COMB)("sign", seed, b"")
        assert (key, signature) == model.sign(seed, b"")


def test_the_checked_build_runs_the_paired_comb(emulated, tmp_path):
    checked = SIGNED_COMB._replace(flags=(*SIGNED_COMB.flags, "-DEDB_CHECKED"))
    key, _, signature, *_ = emulated("api", checked)("sign", bytes(32), b"")
    assert (key, signature) == model.sign(bytes(32), b"")
    too_large = (
        "src/curve/paired_comb.h",
        "&sum->f, &p->z, &p->t)",
        "&sum->f, &sum->h, &sum->h)",
    )
    faulty = checked.link("api", tmp_path, copy_with(tmp_path, too_large))
    with pytest.raises(ServerDiedError, match="magnitude"):
        Server("qemu-arm", faulty)("sign", bytes(32), b"")


def test_blinded_signing_is_right_and_leaves_no_secret(emulated, tmp_path):
    server, seed = emulated("blinding", UNROLLED), bytes(range(32))
    assert model.sign(seed, b"message")[1] in server("sign", bytes(32), seed, b"message")
    assert faults(probe(UNROLLED, tmp_path, emulator=["qemu-arm"])) == {}


def test_a_wipe_that_is_too_short_is_caught(tmp_path):
    library = copy_with(tmp_path, ("src/config/stack.h", "(1536 + ", "(512 + "))
    assert calls_with("stack", probe(SIGNED_COMB, tmp_path, library, ["qemu-arm"])) != []


def small_words(table):
    halves = re.findall(r"0x(\w{8})(\w{8})", table)
    assert halves
    return [word for pair in halves for word in pair if int(word, 16) < 4]


def test_no_comb_has_a_word_that_a_paired_lookup_would_garble():
    tables = [path.read_text() for path in LIBRARY.glob("src/tables/comb_[0-9]*.h")]
    assert [word for table in tables for word in small_words(table)] == []
    assert small_words(re.sub(r"0x\w{8}", "0x00000003", tables[0], count=1)) == ["00000003"]


def test_the_routines_match_their_generator(tmp_path):
    def check(header):
        command = [sys.executable, "-m", "umaal", "--check", "--header", header]
        done = subprocess.run(command, cwd=LIBRARY / "tools", capture_output=True, text=True)
        return done.returncode, done.stderr

    header, changed = LIBRARY / "src/field/umaal_unrolled.h", tmp_path / "changed.h"
    changed.write_text(header.read_text().replace("umaal r", "umlal r", 1))
    assert check(header) == (0, "")
    assert check(changed) == (1, f"{changed} is out of date\n")
