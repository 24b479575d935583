"""The comb and the hash that only 64-bit RISC-V has, under QEMU."""

import contextlib
import random

import pytest
from test_edb_dispatch import assert_every_operation

import edb_model as model
from edb_build import Build, Server, need
from edb_probe import faults, probe

pytestmark = pytest.mark.extended

FOR_SIZE = Build("fast", None, "riscv64-linux-gnu-gcc", ("-Os", "-static"))
CHECKED = FOR_SIZE._replace(variant="comb", flags=("-O1", "-static", "-DEDB_CHECKED"))


@pytest.mark.parametrize("build", [FOR_SIZE, CHECKED], ids=str)
def test_every_operation_with_keys_that_take_every_entry(build, tmp_path):
    need("qemu-riscv64")
    rng = random.Random(1)
    with contextlib.closing(Server("qemu-riscv64", build.link("api", tmp_path))) as api:
        assert_every_operation(api)
        for length in range(0, 300, 13):
            seed, message = rng.randbytes(32), rng.randbytes(length)
            key, _, signature, *_ = api("sign", seed, message)
            assert (key, signature) == model.sign(seed, message)


def test_no_secret_is_left(tmp_path):
    need("qemu-riscv64")
    assert faults(probe(FOR_SIZE, tmp_path, emulator=["qemu-riscv64"])) == {}
