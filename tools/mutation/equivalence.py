"""Why a mutant behaves as the unchanged code does, for those of which that can be shown.

docs/results/mutants.md gives each argument, and tests/tools/test_mutation.py its numbers."""

from mutation.intervals import reduces_rightly
from mutation.mutants import Mutant

_BARRETT = "amd64-64-24k/sc25519_barrett.s"
# The argument, and the file and lines that it covers. The sources are pinned by their hash.
_ARGUED = (
    ("spare subtraction", _BARRETT, (1052, 1112)),
    ("spare subtraction", "donna/modm-donna-64bit.h", (105, 106)),
    ("quotient one short", _BARRETT, (221, 244, 262, 277, 328, 346, 361, 445, 463, 478, 597)),
    ("never carries", _BARRETT, (813,)),
    ("never carries", "amd64-64-24k/fe25519_square.s", (281,)),
    ("never read", _BARRETT, (729,)),
    ("spare pass", "donna/curve25519-donna-64bit.h", (347, 348)),
    ("within bounds", "ref10/fe_frombytes.c", (51, 59)),
)
ARGUMENTS = {f"{file}:{line}": argument for argument, file, lines in _ARGUED for line in lines}


def why_equivalent(mutant: Mutant) -> str:
    if mutant.peer == "ref10" and mutant.file.startswith("sc_") and reduces_rightly(mutant.text):
        return "intervals"
    return ARGUMENTS.get(mutant.name, "")
