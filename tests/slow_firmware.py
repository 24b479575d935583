"""What the manual claims of edb25519 on the small cores. `make test-firmware` runs this."""

import os
import subprocess

import pytest

from claims import LATER, OURS, assert_all_pass
from compiler_matrix import cells
from edbench_differential.leak.trace.run import check_trace
from edbench_harness.base.paths import DATA_ROOT
from edbench_harness.spec.targets import TARGETS

FIRST_RELEASE = "aa1179a"
BUILDS = [
    (arch, cc, level) for arch in TARGETS for cc in ("gcc", "clang") for level in ("-Os", "-O2")
]


@pytest.mark.parametrize("arch", LATER)
def test_every_build_of_ours_and_every_default_peer_passes(arch):
    assert_all_pass(arch, "default", *OURS)


@pytest.mark.parametrize(
    ("arch", "cc", "level"),
    [*BUILDS, *((arch, "gcc", "-O3 -flto") for arch in LATER)],  # which has the deepest frames
)
def test_the_small_variants_are_right_and_clean_and_leave_nothing(
    arch, cc, level, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", os.environ["PATH"])  # so that it is put back
    outcomes = cells.run(
        cells.Cell(tmp_path, cc, level, arch, cells.builds(["tiny", "signed-comb"], ""))
    )
    assert {each.impl: each.faults for each in outcomes} == {
        "ours-tiny": [],
        "ours-signed-comb": [],
    }


@pytest.mark.parametrize(("arch", "cc", "level"), BUILDS)
def test_the_control_is_caught(build_subject, arch, cc, level):
    subject = build_subject("ours-overoptimized", archs=(arch,), emulate=True, cc=cc, cflags=level)
    assert check_trace(subject, secrets=4).verdict == "leaks"


@pytest.mark.parametrize(
    ("arch", "kind", "function"), [("cortex-m0plus", "branch", "mul"), ("cortex-m3", "latency", "")]
)
def test_the_first_release_is_caught(build_subject, arch, kind, function, tmp_path):
    archive = subprocess.run(
        ["git", "archive", f"{FIRST_RELEASE}:impls/ours"], cwd=DATA_ROOT, capture_output=True
    )
    if archive.returncode:
        pytest.skip("not on this machine: the checkout has no history")
    subprocess.run(["tar", "-x", "-C", tmp_path], input=archive.stdout, check=True)
    (tmp_path / "impl.toml").write_text(
        'name = "released"\n[build]\nsources = ["adapter.c", "src/*.c"]\ninclude = ["include"]\n'
        'defines = ["EDB_VARIANT=EDB_VARIANT_SIGNED_COMB"]\n'
    )
    check = check_trace(build_subject(tmp_path, archs=(arch,), cflags="-Os"), secrets=4)
    assert check.verdict == "leaks"
    assert any(site.kind == kind and function in site.function for site in check.sites), check
