"""The field back ends and the other proved code, one entry each."""

from dataclasses import dataclass

from .assembly import Processor
from .processors.aarch64 import AArch64
from .processors.arm32 import Arm32
from .processors.neon import AArch64Neon, Arm32Neon
from .processors.x86_64 import X86

RADIX_25_5 = tuple((51 * i + 1) // 2 for i in range(10))
RADIX_32 = tuple(range(0, 256, 32))
RADIX_51 = tuple(range(0, 255, 51))
RADIX_64 = tuple(range(0, 256, 64))

# Every target is named, so that the proofs are the same on any machine.
X86_64 = ("--target=x86_64-linux-gnu",)
WORDS_32 = (*X86_64, "-DEDB_BACKEND=EDB_BACKEND_PORTABLE32")
CORTEX_M4 = ("--target=thumbv7em-none-eabi",)
WORD_MOVES = (*CORTEX_M4, "-munaligned-access")  # the default of gcc, but not of every clang
CORTEX_M3 = ("--target=thumbv7m-none-eabi",)
CORTEX_M33 = ("--target=thumbv8m.main-none-eabi", "-mcpu=cortex-m33")
CORTEX_M0 = ("--target=thumbv6m-none-eabi",)
RV32 = ("--target=riscv32-unknown-elf", "-march=rv32imc")
RV64 = ("--target=riscv64-unknown-elf", "-march=rv64imc")
AARCH64 = ("--target=aarch64-linux-gnu",)
ARMV7_A = ("--target=armv7a-linux-gnueabihf", "-mfpu=neon")
NEON = "-DEDB_BACKEND=EDB_BACKEND_NEON"
TINY = (*X86_64, "-DEDB_VARIANT=EDB_VARIANT_TINY")
TINY_ARM = ("--target=thumbv7em-none-eabi", *TINY[1:])
TINY_M0 = (*CORTEX_M0, *TINY[1:])
AVX2 = (*X86_64, "-mavx2")
X86_AVX2 = ("--target=i686-linux-gnu", "-mavx2")
IFMA = (*AVX2, "-mavx512ifma", "-mavx512vl")
AS_GCC = ("-U__clang__", "-w")  # takes the branches of the source that only gcc compiles


@dataclass(frozen=True)
class Backend:
    name: str
    header: str  # under src; it tells which contract it keeps
    prefix: str  # of its functions
    offsets: tuple[int, ...]  # limb i counts 2^offsets[i] times
    word_bytes: int
    flags: tuple[str, ...] = X86_64
    processor: type[Processor] | None = None


BACKENDS = (
    Backend("portable32", "field/portable32.h", "portable32", RADIX_25_5, 4, WORDS_32),
    Backend("portable64", "field/portable64.h", "portable64", RADIX_51, 8),
    Backend("portable64-riscv", "field/portable64.h", "portable64", RADIX_51, 8, RV64),
    Backend("compact", "field/compact.h", "compact", RADIX_32, 4, TINY),
    Backend("compact-arm", "field/compact.h", "compact", RADIX_32, 4, TINY_ARM, Arm32),
    Backend("compact-halves", "field/compact.h", "compact", RADIX_32, 4, TINY_M0),
    Backend("words32", "field/words32.h", "words32", RADIX_32, 4, RV32),
    Backend("words32-halves", "field/words32.h", "words32", RADIX_32, 4, CORTEX_M0),
    Backend("thumb2", "field/thumb2.h", "thumb2", RADIX_32, 4, CORTEX_M3, Arm32),
    Backend(
        "thumb2-public",
        "field/thumb2.h",
        "thumb2_public",
        RADIX_32,
        4,
        (*CORTEX_M3, *AS_GCC),
        Arm32,
    ),
    Backend("adx", "field/adx.h", "adx", RADIX_64, 8, X86_64, X86),
    Backend("umaal", "field/umaal.h", "umaal", RADIX_32, 4, CORTEX_M4, Arm32),
    Backend("umaal-gcc", "field/umaal.h", "umaal", RADIX_32, 4, (*CORTEX_M4, *AS_GCC), Arm32),
    Backend("umaal-paired", "field/umaal.h", "umaal", RADIX_32, 4, CORTEX_M33, Arm32),
    Backend("aarch64", "field/aarch64.h", "aarch64", RADIX_64, 8, AARCH64, AArch64),
    Backend("avx2", "lanes/field_avx2.h", "avx2", RADIX_25_5, 8, AVX2),
    Backend("fma", "lanes/field_fma.h", "fma", RADIX_51, 8, (*AVX2, "-mfma")),
    Backend("ifma", "lanes/field_ifma.h", "ifma", RADIX_51, 8, IFMA),
)

# Limb arithmetic outside the fields. Each has a contract of its own.
OTHER_KERNELS = (
    Backend("ladder", "lanes/montgomery_avx2.h", "avx2", RADIX_25_5, 8, AVX2),
    Backend("ladder-x86", "lanes/montgomery_avx2.h", "avx2", RADIX_25_5, 8, X86_AVX2),
    Backend("avx2-x86", "lanes/field_avx2.h", "avx2", RADIX_25_5, 8, X86_AVX2),
    Backend("neon", "backend_neon.c", "neon", RADIX_25_5, 4, (*AARCH64, NEON), AArch64Neon),
    Backend("neon-arm32", "backend_neon.c", "neon", RADIX_25_5, 4, (*ARMV7_A, NEON), Arm32Neon),
    Backend("scalar32", "scalar.c", "edb_scalar", RADIX_32, 4, WORDS_32),
    Backend("scalar32-arm", "scalar.c", "edb_scalar", RADIX_32, 4, WORD_MOVES, Arm32),
    Backend("scalar32-halves", "scalar.c", "edb_scalar", RADIX_32, 4, CORTEX_M0),
    Backend("scalar64", "scalar.c", "edb_scalar", RADIX_64, 8),
)

# These need fiat-crypto's headers on the include path.
FIAT_BACKENDS = (
    Backend("fiat32", "field/fiat.h", "fiat32", RADIX_25_5, 4, WORDS_32),
    Backend("fiat64", "field/fiat.h", "fiat64", RADIX_51, 8),
)
