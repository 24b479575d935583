"""A cell of the compiler matrix passes the library, and fails each kind of planted fault."""

import os
import shutil
from dataclasses import replace

import pytest

from compiler_matrix import cells, suites
from edbench_harness.spec.targets import native_target
from edbench_harness.supercop.export import LIBRARY

pytestmark = pytest.mark.extended

FAULTS = {
    "wrong": ("digest[0] &= 0xf8;", "digest[0] &= 0xf0;"),
    "leaky": (
        "    digest[0] &= 0xf8;",
        "if (digest[5] & 1) wipe(key + KEY_SCALAR, 1); digest[0] &= 0xf8;",
    ),
    "forgetful": ("wipe_traces(frames, sizeof frames);", "(void)frames;"),
    "broken": ("digest[0] &= 0xf8;", "digest[0] &= ;"),
}


def with_fault(impl, name, folder):
    unwanted = shutil.ignore_patterns("build", "tests", "tools")
    file = "src/sign.c" if name == "forgetful" else "src/signing_key.h"
    source = shutil.copytree(LIBRARY, folder / name, ignore=unwanted) / file
    old, new = FAULTS[name]
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new))
    return replace(impl, name=name, folder=folder / name)


def test_a_cell_tells_each_fault(tmp_path, monkeypatch):
    if not shutil.which("valgrind"):
        pytest.skip("valgrind is not installed")
    monkeypatch.setenv("PATH", os.environ["PATH"])  # so that it is put back
    (sound,) = cells.builds(["no-precomp"], "native")
    impls = (sound, *(with_fault(sound, name, tmp_path) for name in FAULTS))
    cell = cells.Cell(tmp_path, "gcc", "-Os", native_target().name, impls)
    outcomes = {outcome.impl: outcome for outcome in cells.run(cell)}

    passed = outcomes[sound.name]
    assert passed.faults == []
    assert [each.split()[0] for each in passed.clean] == ["taint"]
    assert passed.stack_bytes["sign"] > 2048
    assert "seed_keypair" not in outcomes["wrong"].faults[0]
    assert "self_test fails" in outcomes["wrong"].faults[1]
    assert outcomes["leaky"].faults[0].startswith("taint finds a leak: key_from_digest")
    assert outcomes["forgetful"].faults[0].startswith("stack probe: seed_keypair stack")
    assert outcomes["broken"].faults[0].startswith("does not build")


def test_every_variant_that_make_installs_is_built():
    variants = cells.installable_variants()
    assert {"fast", "fiat", "tiny"} <= set(variants)
    names = [impl.name for impl in cells.builds(variants, "x86_64")]
    assert names == [*(f"ours-{variant}" for variant in variants), "ours-fast@adx"]


def test_versions_are_compared_as_numbers_for_each_target():
    names = ["gcc-9", "gcc-16", "gcc-17-base", "gcc-14-mips-linux-gnu", "gcc-arm-none-eabi"]

    def suffixes(pattern):
        return [suite.suffix(names, pattern) for suite in suites.SUITES.values()]

    assert suffixes(r"gcc-(\d+)") == ["-9", "", "-16"]
    assert suffixes(r"gcc-(\d+)-mips-linux-gnu") == ["-14", "", "-14"]
    assert suffixes(r"gcc-(\d+)-arm-none-eabi") == ["", "", ""]
