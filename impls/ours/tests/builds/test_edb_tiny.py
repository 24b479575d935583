"""What only ours-tiny needs: its short wipe of the stack, and the instructions that it gets."""

import re

import pytest

from edb_build import LIBRARY, Build, run
from edb_probe import calls_with, copy_with, faults, probe

M4 = ("-mcpu=cortex-m4", "-mthumb", "-ffunction-sections", "-fdata-sections")
HARD_FLOAT = ("-mfloat-abi=hard", "-mfpu=fpv4-sp-d16")
BARE = ("-nostartfiles", "-Wl,--gc-sections,--entry=vectors,--section-start=.vectors=0")
BOARD = ("qemu-system-arm", "-M", "mps2-an386", "-nodefaults", "-nic", "none", "-display", "none")


def on_the_m4(folder, flags, library=LIBRARY):
    build = Build("tiny", None, "arm-none-eabi-gcc", (*flags, *M4))
    return probe(build, folder, library, (*BOARD, "-semihosting", "-kernel"), BARE)


@pytest.mark.parametrize(
    "flags",
    [("-Os",), ("-Os", "-flto"), ("-Os", "-fno-omit-frame-pointer"), ("-O2", *HARD_FLOAT)],
    ids=" ".join,
)
@pytest.mark.extended
def test_no_secret_stays_on_a_cortex_m4s_stack_or_in_its_registers(tmp_path, flags):
    assert faults(on_the_m4(tmp_path, flags)) == {}


@pytest.mark.extended
def test_the_probe_does_not_take_its_own_stack_pointer_for_a_secret(tmp_path):
    """At -O3 it makes the calls from frames of different depths."""
    build = Build(
        "comb", None, "arm-none-eabi-gcc", ("-O3", "-fwrapv", "-mcpu=cortex-m4", "-mthumb")
    )
    assert faults(probe(build, tmp_path, LIBRARY, (*BOARD, "-semihosting", "-kernel"), BARE)) == {}


@pytest.mark.extended
def test_a_wipe_that_is_too_short_is_caught(tmp_path):
    assert "sign" in calls_with("stack", on_the_m4(tmp_path, ("-Os", "-DEDB_WIPE_BYTES=816")))


@pytest.mark.extended
def test_a_secret_in_a_register_is_wiped_or_caught(tmp_path):
    clamp = "digest[0] &= 0xf8;"
    move = '__asm__ volatile("vmov s9, %0" :: "r"(*digest) : "s9");'
    spill = "src/signing_key.h", clamp, clamp + move
    no_wipe = "src/wipe.h", "    wipe_registers();", ""
    flags = ("-Os", *HARD_FLOAT)
    assert faults(on_the_m4(tmp_path, flags, copy_with(tmp_path / "wiped", spill))) == {}
    rows = on_the_m4(tmp_path, flags, copy_with(tmp_path / "left", spill, no_wipe))
    assert "sign" in calls_with("registers", rows)


@pytest.mark.extended
def test_scalars_meet_no_division(tmp_path):
    """Its time depends on the operands, and clang -O0 uses it even for a signed power of two."""

    def divides(source):
        command = Build("tiny", None, "clang", ("-O0",)).command()
        return re.search(r"\t[isu]?div", run(*command, "-S", source, "-o", "-")) is not None

    planted = tmp_path / "planted.c"
    planted.write_text("int digit(unsigned char byte) { return byte / 16; }\n")
    assert divides(planted)
    assert not divides(LIBRARY / "src/scalar_tiny.c")


@pytest.mark.extended
def test_thumb_1_gets_no_umaal(tmp_path):
    """For ARMv6, clang announces the DSP instructions even in the state that lacks them."""
    (tmp_path / "string.h").write_text(
        "#include <stddef.h>\n"
        "void *memcpy(void *, const void *, size_t), *memset(void *, int, size_t);\n"
    )
    flags = ("-O1", "--target=arm-none-eabi", "-march=armv6", f"-I{tmp_path}", "-S", "-o", "-")
    command = [*Build("tiny", None, "clang", flags).command(), LIBRARY / "src/backend_compact.c"]
    assert "\tumaal" in run(*command, "-marm")
    assert "\tumaal" not in run(*command, "-mthumb")
