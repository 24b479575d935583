"""The prover's models of instructions and of C agree with what really runs."""

import math
import random
import struct
import subprocess

import pytest

pytest.importorskip("z3")

from edb_build import need, run
from proofs.claims import Claim, Element, prove
from proofs.errors import ProofError, UnsupportedError
from proofs.interpreter import Interpreter
from proofs.ir import Module
from proofs.memory import Pointer, Region
from proofs.polynomial import terms_of
from proofs.processors.aarch64 import AArch64
from proofs.processors.arm32 import Arm32
from proofs.processors.x86_64 import X86
from proofs.run import compile_to_ir

pytestmark = pytest.mark.extended

TARGETS = {
    "x86_64": ("x86_64-linux-gnu", X86, "Q"),
    "arm": ("arm-linux-gnueabihf", Arm32, "I"),
    "aarch64": ("aarch64-linux-gnu", AArch64, "Q"),
}

# Each line changes the words %0 to %3. %4 points at four words of memory.
ASSEMBLY = {
    "x86_64": """
        addq %1, %0; adcq %3, %2; sbbq %1, %1; andq $38, %1
        subq %1, %0; sbbq %3, %2; adcq $0, %1; negq %3; adcq %1, %1; notq %2
        xorl %k0, %k0; adcxq %1, %2; adoxq %2, %3; adcxq %0, %1; adoxq %1, %0
        movq %0, %%rdx; mulxq 8(%4), %0, %1; mulxq %2, %3, %3
        movq %0, %%rax; mulq %1; movq %%rax, %2; movq %%rdx, %3; imulq $-19, %0, %1
        btrq $63, %0; adcq %1, %1; btq $7, %2; cmovcq %0, %3; cmpq %1, %2; cmovaeq %3, %0
        shldq $13, %1, %0; shrdq $51, %2, %1; sarq $63, %2; shrq $9, %3; shlq $3, %3
        leaq 5(%0,%1,8), %2; movl %k0, %k3; addl %k1, %k0; clc; adcq %2, 16(%4); orq $9, %1
        movabsq $0x8000000000000001, %0; movl $7, %k1; shlxq %1, %2, %3; shrxq %1, %2, %2
    """,
    "arm": """
        adds %0, %1; adcs %2, %2, %3; sbc %1, %1, %1; and %1, %1, #38
        subs %0, %0, %1; sbcs %2, %3; adc %1, %1, #0; rsbs %3, %3, #0; adc %0, %0, %1, lsl #3
        umaal %0, %1, %2, %3; umull %2, %3, %0, %1
        umlal %0, %1, %2, %3; mla %2, %0, %1, %3; mls %3, %0, %1, %3; mul %0, %1, %0
        lsr %0, %1, #31; asr %1, #5; lsls %2, #1; orr %0, %0, %2; bic %3, #0x80000000; mvn %2, %2
        ubfx %0, %1, #3, #26; bfc %1, #4, #9; movw %2, #0xdb42; movt %2, #1; eor %3, %3, #1
        mov r1, %4; ldrd r2, r3, [r1, #8]; str r3, [r1], #4; ldr %0, [r1, #4]!; strd r3, r2, [r1]
        mov r1, %4; ldm r1!, {r2-r3}; push {r2, r3}; ldr %0, [sp], #4; pop {r2}; stmdb r1, {r2}
        vmov s0, s1, %0, %1; vmov %2, s1; vmov %3, %1, s0, s1; vstr s1, [%4]; cmp %0, %3; adc %0, #1
        lsls %0, %0, #1; adc %1, %1, %1; lsrs %2, #7; adc %3, %3, #0
        ldrh %0, [%4, #6]; ldrh %1, [%4, #8]; bfi %2, %3, #16, #16; add %3, %3, %2, lsr #16
        mov r1, #3; 1: add %0, %0, %1; subs r1, #1; bne 1b
    """,
    "aarch64": """
        adds %0, %0, %1; adcs %2, %2, %3; csetm %1, cs; cset %3, lo; cinc %0, %0, hs
        subs %0, %0, %1; sbcs %2, %2, %3; csel %1, %0, %3, cc; ngc %3, xzr; adc %0, %0, xzr
        cmn %0, %2; adc %0, %0, xzr; cmp %1, %3; sbc %2, %2, %2; orn %1, %1, xzr
        mul %0, %1, %2; umulh %1, %1, %2; madd %2, %0, %3, %1; msub %3, %0, %1, %3
        umull %0, %w1, %w2; umaddl %1, %w2, %w3, %1; add %w2, %w2, %w3; neg %3, %3
        extr %0, %1, %2, #51; add %1, %1, %2, lsr #32; asr %2, %2, #63; movk %3, #7, lsl #16
        bfi %0, %1, #32, #32; bfi %2, %3, #5, #11; and %1, %1, #0x7fffffffffffffff
        ldp %0, %1, [%4, #16]; stp %2, %3, [sp, #-16]!; ldp %3, %2, [sp], #16; str %w0, [%4, #4]
    """,
}
CLOBBERS = {"x86_64": '"rax", "rdx", ', "arm": '"r1", "r2", "r3", "s0", "s1", ', "aarch64": ""}

C_STATEMENTS = """
    a += b; c += a < b; d -= c; b = b >> 13 | d << 51
    a = (a & 0xfff00) + (a >> 8) * (b >> 40); c = (int64_t)c >> 7; d = (int32_t)d; b ^= 0xf0
    a = (unsigned __int128)a * b >> 64; b = c & -(d & 1); c = (int64_t)c < (int64_t)d; d = !d
    a = (uint8_t)(a >> 4) + (a >> 12) + (a & 15); b = (b << 13) >> 20; memcpy(m, (char *)m + 11, 9)
"""


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def program(target):
    """kernel(r, x) runs each statement on the same eight words, and gives eight words for each."""
    operands = '"+&r"(a), "+&r"(b), "+&r"(c), "+&r"(d) : "r"(m)'
    statements = [
        f'__asm__ volatile("{line}" : {operands} : {CLOBBERS[target]}"cc", "memory")'
        for line in lines(ASSEMBLY[target])
    ]
    statements += lines(C_STATEMENTS) if target == "x86_64" else []
    body = "".join(
        f"""{{ uintptr_t a = x[0], b = x[1], c = x[2], d = x[3], *m = r + 4;
            for (int i = 0; i < 4; i++) m[i] = x[4 + i];
            {statement}; r[0] = a; r[1] = b; r[2] = c; r[3] = d; r += 8; }}"""
        for statement in statements
    )
    head = "#include <stdint.h>\n#include <string.h>\n"
    return statements, f"{head}void kernel(uintptr_t *r, const uintptr_t *x) {{ {body} }}"


def really_run(target, source, count, inputs, folder):
    triple, _, code = TARGETS[target]
    need(f"{triple}-gcc")
    need(f"qemu-{target}")
    main = f"""
        #include <stdio.h>
        int main(void) {{
            uintptr_t x[8], r[{count}];
            while (fread(x, sizeof x, 1, stdin)) kernel(r, x), fwrite(r, sizeof r, 1, stdout);
        }}"""
    run(f"{triple}-gcc", "-O1", "-static", "-xc", "-", "-o", folder / "a", input=source + main)
    given = b"".join(struct.pack(f"<8{code}", *words) for words in inputs)
    output = subprocess.check_output([f"qemu-{target}", "-cpu", "max", folder / "a"], input=given)
    return list(struct.iter_unpack(f"<{count}{code}", output))


def evaluate(x, values):
    return sum(c * math.prod(values[i] for i in m) for m, c in terms_of(x).items())


def values_of_unknowns(words, inputs):
    values = list(inputs)
    for index in range(len(inputs), len(words.ranges)):
        if division := words.divisions.get(index):
            both = divmod(evaluate(division.dividend, values), 2**division.bits)
            values.append(both[index == division.remainder])
        else:
            values.append(evaluate(words.names.get(index, 0), values))
        assert words.ranges[index][0] <= values[-1] <= words.ranges[index][1]
    return values


@pytest.mark.parametrize("target", TARGETS)
def test_polynomials_and_ranges_are_true_of_real_runs(target, tmp_path):
    need("clang")
    triple, processor, _ = TARGETS[target]
    statements, source = program(target)
    bits, size, count = processor.bits, processor.bits // 8, 8 * len(statements)
    machine = Interpreter(compile_to_ir(source, [f"--target={triple}", "-O2", "-w"]), processor)
    r, x = Pointer(Region("r", count * size)), Pointer(Region("x", 8 * size))
    for i in range(8):
        machine.memory.store(x.plus(i * size), size, machine.words.anything(bits))
    machine.call("@kernel", [r, x])
    results = [machine.memory.load(r.plus(i * size), size) for i in range(count)]

    generator = random.Random(0)
    edges = [0, 1, 2 ** (bits - 1), 2 ** (bits - 1) - 1, 2**bits - 2, 2**bits - 1]
    inputs = [
        [generator.choice([generator.getrandbits(bits), generator.choice(edges)]) for _ in range(8)]
        for _ in range(100)
    ]
    real_runs = really_run(target, source, count, inputs, tmp_path)
    for given, real in zip(inputs, real_runs, strict=True):
        values = values_of_unknowns(machine.words, given)
        for i, result in enumerate(results):
            assert evaluate(result, values) % 2**bits == real[i], statements[i // 8]


def prove_product(target, source):
    """kernel(r, a, b) multiplies two words by two words."""
    need("clang")
    triple, processor, _ = TARGETS[target]
    bits = processor.bits
    two, four = (
        Element(tuple(range(0, n * bits, bits)), (2**bits - 1,) * n, bits // 8) for n in (2, 4)
    )
    machine = Interpreter(compile_to_ir(source, [f"--target={triple}", "-O2"]), processor)
    prove(Claim("kernel", (four,), (two, two), lambda a, b: [a * b]), machine)


KERNELS = {
    "arm": """
        .thumb_func; product: push {r4-r8, lr}; ldm r1, {r3, r4}; ldrd r5, r6, [r2]
        umull r1, r2, r3, r5; movs r7, #0; umlal r2, r7, r3, r6; mov r8, #0
        umaal r2, r8, r4, r5; umaal r7, r8, r4, r6; stm r0, {r1, r2, r7, r8}; pop {r4-r8, pc}
    """,
    "aarch64": """
        product: ldp x3, x4, [x1]; ldp x5, x6, [x2]
        mul x7, x3, x5; umulh x8, x3, x5; mul x9, x4, x6; umulh x10, x4, x6
        mul x1, x3, x6; umulh x2, x3, x6; adds x8, x8, x1; adcs x9, x9, x2; adc x10, x10, xzr
        mul x1, x4, x5; umulh x2, x4, x5; adds x8, x8, x1; adcs x9, x9, x2; cinc x10, x10, cs
        stp x7, x8, [x0]; stp x9, x10, [x0, #16]; ret
    """,
}


def top_level(text):
    return f"""__asm__("{"; ".join(lines(text))}");
        void product(void *, void *, void *);
        void kernel(void *r, void *a, void *b) {{ product(r, a, b); }}"""


@pytest.mark.parametrize(
    ("target", "old", "new", "error", "message"),
    [
        ("arm", "umaal r7", "umlal r7", ProofError, "may be lost"),
        ("arm", "r4-r8", "r4-r7", ProofError, "does not restore r8"),
        ("arm", "mov r8, #0", "clz r8, r3", UnsupportedError, "no model .* `clz r8, r3`"),
        ("aarch64", "adc x10", "add x10", ProofError, "may be lost .* `adcs x9, x9, x2`"),
        ("aarch64", "adds x8", "adcs x8", ProofError, "reads the flag carry"),
        ("aarch64", "#16", "#24", ProofError, "outside output 1"),
    ],
)
def test_a_function_in_assembly_is_proved_unless_it_is_wrong(target, old, new, error, message):
    prove_product(target, top_level(KERNELS[target]))
    with pytest.raises(error, match=message):
        prove_product(target, top_level(KERNELS[target].replace(old, new)))


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ('__asm__("movq $0, %0; addq %1, %0" : "=r"(r[0]) : "r"(a[0]) : "cc")', 'without "&"'),
        (
            '__asm__("addq $1, %1; movq %1, %0" : "=r"(r[0]) : "r"(a[0]) : "cc")',
            "no output or clobber",
        ),
        ("r[0] = a[0] + b[0]", "signed arithmetic may overflow"),
        ("a[0] = 0", "operand 1 is written"),
    ],
)
def test_code_with_no_defined_result_is_refused(statement, message):
    with pytest.raises(ProofError, match=message):
        prove_product("x86_64", f"void kernel(long *r, long *a, long *b) {{ {statement}; }}")


def test_freeze_passes_its_value_on():
    """Newer clangs write it, whichever is installed here."""
    text = "define i64 @f(i64 %x) {\nentry:\n  %y = freeze i64 %x\n  ret i64 %y\n}\n"
    assert Interpreter(Module(text), None).call("@f", [7]) == 7
