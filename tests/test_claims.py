"""What the published tables claim on every target. `make test-claims` runs this."""

import pytest

from claims import LATER, OURS, assert_all_pass
from edbench_differential.leak.trace.run import check_trace
from edbench_harness.spec.targets import TARGETS

pytestmark = pytest.mark.extended


@pytest.mark.parametrize("arch", [name for name in TARGETS if name not in LATER])
def test_every_build_of_ours_and_every_default_peer_passes(arch):
    assert_all_pass(arch, "default", *OURS)


@pytest.mark.parametrize("arch", LATER)
def test_the_variant_for_firmware_passes(arch):
    assert_all_pass(arch, "ours-signed-comb")


@pytest.mark.parametrize("arch", ["aarch64", "armv7l", "cortex-m4"])
@pytest.mark.parametrize(
    ("name", "verdict"), [("ours-fast", "clean"), ("ours-overoptimized", "leaks")]
)
def test_traces_at_o3(build_subject, arch, name, verdict):
    result = check_trace(build_subject(name, archs=(arch,), emulate=True, cflags="-O3"))
    assert result.verdict == verdict, result.detail
