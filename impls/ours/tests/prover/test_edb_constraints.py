"""Every asm statement declares what it does, and a planted fault in a constraint is caught."""

import re

import pytest

pytest.importorskip("z3")

from edb_build import need
from edb_probe import copy_with
from edb_proofs import assert_caught, with_fault
from proofs import constraints, statements
from proofs.backends import BACKENDS
from proofs.effects import AARCH64, ARM32, X86
from proofs.errors import ProofError, UnsupportedError

pytestmark = pytest.mark.extended

BY_NAME = {backend.name: backend for backend in BACKENDS}
NEON, SHA512 = "neon/multiply_base.h", "sha512_x86_64.c"
EARLY, UNDECLARED = 'without "&"', "no output or clobber"

# Back end, old text of its header, new text, kernel, message.
IN_KERNELS = [
    (
        "aarch64",
        ': "cc");\n    four_limbs_set',
        ");\n    four_limbs_set",
        "_121666",
        'without "cc"',
    ),
    ("adx", ':\n            : "cc");', ":);", "_121666", 'without "cc"'),
    (
        "umaal",
        '__asm__ volatile("bl edb_arm32_square',
        '__asm__("bl edb_arm32_square',
        "_square",
        "volatile",
    ),
    ("adx", '[t0] "+&r"(t0)', '[t0] "+r"(t0)', "_add", EARLY),
    ("adx", '[t0] "+&r"((t)[0])', '[t0] "+r"((t)[0])', "_multiply", EARLY),
]
# The same, for what the 32-bit Arm fields share.
IN_ROUTINES = [
    ("umaal", '"cc", "memory"', '"cc"', "_add", '"memory"'),
    ("umaal", '"cc", "memory"', '"memory"', "_add", '"cc"'),
    ("umaal-gcc", 'ALSO_CHANGED "r6",', "ALSO_CHANGED", "_multiply", "does not restore r6"),
]

# Configuration, file, old text, new text, message. No proof runs these statements.
ELSEWHERE = [
    ("aarch64", "neon/kernels.h", '"x27", ', "", UNDECLARED),
    ("armv7-a", "neon/kernels.h", 'WIPE_NAMES_8_TO_15("d"), ', "", UNDECLARED),
    ("armv7-a", NEON, 'NEON_WORDS("+&w", 0)', 'NEON_WORDS("=&w", 0)', "has not set"),
    ("aarch64", NEON, '"cc", "memory"', '"cc"', 'without "memory"'),
    ("aarch64", NEON, '"cc", "memory"', '"memory"', 'without "cc"'),
    ("aarch64", NEON, ', "v3"', "", UNDECLARED),
    ("aarch64", "wipe.h", 'WIPE_NAMES_0_TO_7("v"), ', "", UNDECLARED),
    ("x86_64", SHA512, '[h] "+&r"(H)', '[h] "+r"(H)', EARLY),
    ("x86_64", SHA512, '"+m"(sum), "+&r"(word) : : "cc"', '"+m"(sum), "+&r"(word)', 'without "cc"'),
    ("x86_64", SHA512, ': "memory");', ");", 'without "memory"'),
    ("cortex-m4", "sha512_arm32.c", ' __asm__("r2")', "", "must be pinned"),
    ("aarch64", "inverse_packed.h", '[f] "+&r"', '[f] "=&r"', "has not set"),
    ("cortex-m4", "residue.c", '"+&r"((w)[0])', '"+r"((w)[0])', EARLY),
]


@pytest.mark.parametrize(
    "fault", IN_KERNELS + IN_ROUTINES, ids=lambda fault: f"{fault[0]} {fault[4]}"
)
def test_a_proof_fails_on_a_wrong_constraint(fault, tmp_path):
    name, old, new, kernel, message = fault
    backend = BY_NAME[name]
    file = "arch/arm32/routines.h" if fault in IN_ROUTINES else backend.header
    assert_caught(with_fault(backend, file, old, new, tmp_path), kernel, message)


@pytest.mark.parametrize("fault", ELSEWHERE, ids=lambda fault: f"{fault[1]} {fault[4]}")
def test_so_does_the_check_of_the_other_statements(fault, tmp_path):
    need("clang")
    configuration, file, old, new, message = fault
    library = copy_with(tmp_path, (f"src/{file}", old, new))
    with pytest.raises(ProofError, match=message):
        statements.check(configuration, library / "src")


def test_every_statement_is_checked_and_passes(tmp_path):
    """Each gets a mark with its place, and the marks must all turn up."""
    need("clang")
    sources = copy_with(tmp_path) / "src"
    marks = set()
    for path in sources.rglob("*.[ch]"):
        pieces = re.split(r"(?<=__asm__\()|(?<=__asm__ volatile\()", path.read_text())
        for index, piece in enumerate(pieces[1:], 1):
            if not re.match(r'("\w+"|\w+)\)|"\.pushsection', piece):  # not a pin or a function
                marks.add(mark := f"/* {path.relative_to(sources)} {index} */")
                pieces[index] = f'"{mark}" {piece}'
        path.write_text("".join(pieces))
    texts = "".join(
        statement.text
        for name in statements.CONFIGURATIONS
        for statement in statements.check(name, sources)
    )
    assert len(marks) > 40
    assert sorted(mark for mark in marks if mark not in texts) == []


# Instruction set, text and constraints as in LLVM's IR, constraints that are wrong for it, message.
UNSET = "no input, and that it has not set"
Q_CLOBBERS = ",".join(f"~{{q{i}}}" for i in range(14))
PAIRS = [
    (X86, "addq $1, $0", "=&r,r,0,~{cc}", "=&r,r,~{cc}", UNSET),
    (X86, "mulxq $2, $0, $1", "=r,=r,r,{dx}", "=r,=r,r,r", UNSET),
    (X86, "mulq $1", "={ax},r,0,~{rdx},~{cc}", "={ax},r,0,~{cc}", UNDECLARED),
    (X86, "movq ($1), $0", "=r,r,*m,~{memory}", "=r,r,*m", '"memory"'),
    (X86, "movq $1, $0", "=*m,r", "*m,r", UNDECLARED),
    (ARM32, "add $0, $1", "=r,r,0", "=r,r", UNSET),
    (ARM32, "str $1, $0", "=*m,r", "*m,r", UNDECLARED),
    (ARM32, "vmov $0, $1, $2", "=r,=r,w", "=r,r,w", UNDECLARED),
    (ARM32, "bl f", "~{r12},~{lr},~{cc},~{memory}", "~{r12},~{cc},~{memory}", UNDECLARED),
    (ARM32, "vmov d0, $0", f"{{d30}},{Q_CLOBBERS}", f"w,{Q_CLOBBERS}", "does not pin"),
    (
        AARCH64,
        "ld2 {v0.4s-v1.4s}, [$0]",
        "r,~{v0},~{v1},~{memory}",
        "r,~{v0},~{memory}",
        UNDECLARED,
    ),
    (AARCH64, "ldr $0, [$1], #8", "=&r,=&r,1,~{memory}", "=&r,r,~{memory}", UNDECLARED),
    (AARCH64, "1: subs $0, $0, $2; b.ne 1b", "=&r,0,r,~{cc}", "=r,0,r,~{cc}", EARLY),
]


@pytest.mark.parametrize(
    ("syntax", "text", "right", "wrong", "message"), PAIRS, ids=[p[1] for p in PAIRS]
)
def test_each_rule_on_one_instruction(syntax, text, right, wrong, message):
    constraints.check(text, right, True, syntax, "here")
    with pytest.raises(ProofError, match=message):
        constraints.check(text, wrong, True, syntax, "here")


@pytest.mark.parametrize(
    ("syntax", "text"),
    [(X86, "cpuid"), (X86, "movq $$0, %al"), (ARM32, "addseq r0, r0"), (AARCH64, ".inst 0")],
)
def test_what_cannot_be_read_is_refused(syntax, text):
    with pytest.raises(UnsupportedError):
        constraints.check(text, "~{cc},~{memory}", True, syntax, "here")
