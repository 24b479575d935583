"""Builds that use the hashing and integer assembly for 32-bit Arm, and how to run them."""

from edb_build import Build, Server, need

GCC = "arm-linux-gnueabihf-gcc"
# Linux has no M profile, but its instructions are a part of the A profile's.
AS_M_PROFILE = ("-mthumb", "-mcpu=cortex-a7", "-U__ARM_ARCH_PROFILE", "-D__ARM_ARCH_PROFILE=77")
AS_CORTEX_M4 = (*AS_M_PROFILE, "-U__ARM_ARCH_7A__")  # which moves no words in pairs
ARM_STATE = ("--target=arm-linux-gnueabihf", "-march=armv7-a", "-marm", "-mno-unaligned-access")
FORCED = "-DEDB_BACKEND=EDB_BACKEND_UMAAL"  # a build for speed would take neon
ARM32_BUILDS = [
    Build("blinded-129", None, GCC, ("-O2", "-static", "-fno-omit-frame-pointer", *AS_CORTEX_M4)),
    Build("fast", None, "clang", ("-O3", "-static", "-fPIC", FORCED, *ARM_STATE)),
]


def start(build, program):
    """Run a test program, under QEMU if it is one of these builds."""
    if build not in ARM32_BUILDS:
        return Server(program)
    need("qemu-arm")
    return Server("qemu-arm", program)
