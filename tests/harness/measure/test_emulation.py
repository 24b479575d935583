import shutil

import pytest

from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.progress import Progress
from edbench_harness.measure.calls import reference_subject
from edbench_harness.measure.emulation import count
from edbench_harness.measure.emulation.tracer import Tracer, traced
from edbench_harness.results.accuracy import model_note, stored_accuracy
from edbench_harness.spec import protocol
from edbench_harness.spec.targets import TARGETS
from edbench_harness.spec.workloads import Workload
from edbench_harness.studies.model_error import lib25519_figures, parse_benchmark, run_published
from edbench_reports.views.studies.model_error import (
    Comparison,
    accuracy,
    compare,
    fit_scale,
    model_error_document,
)

# 1,000 turns of a loop with one load and one store: the code, and its instructions in all.
LOOPS = {
    "aarch64": (
        "mov x3, #1000; 1: ldp x4, x5, [x2]; str x4, [x0]; subs x3, x3, #1; b.ne 1b; ret",
        4002,
    ),
    "armv7l": (
        ".syntax unified; movw r3, #1000; 1: ldm r2, {r1, ip}; str r1, [r0]; "
        "cmp r3, #0; it eq; ldreq r1, [r2]; subs r3, #1; bne 1b; bx lr",
        7002,
    ),
    "mips": (
        ".set noreorder; li $8, 1000; 1: lw $9, 0($6); addiu $8, $8, -1; bnez $8, 1b; "
        "sw $9, 0($4); jr $31; nop",
        4003,
    ),
}
_UNUSED_CALLS = "int edbench_sign(void) { return 1; }\nint edbench_verify(void) { return 1; }\n"


def keygen_folder(folder, arch, code):
    (folder / "rest.c").write_text(_UNUSED_CALLS)
    (folder / "keygen.s").write_text(
        f"{'.thumb' * (arch == 'armv7l')}\n.globl edbench_keygen\n"
        f".type edbench_keygen, %function\nedbench_keygen:\n{code}\n"
    )
    (folder / "impl.toml").write_text('name = "loop"\n[build]\nsources = ["*.c", "*.s"]\n')
    return folder


def counted(subject, *workloads):
    count([subject], workloads, reference_subject(), Progress())
    return subject.entry


@pytest.mark.parametrize("arch", LOOPS)
def test_counts_are_exactly_those_of_the_call(build_subject, tmp_path, arch):
    code, instructions = LOOPS[arch]
    subject = build_subject(keygen_folder(tmp_path, arch, code), archs=(arch,), emulate=True)
    with traced(subject) as tracer:
        tracer.runner.call(protocol.measure([protocol.keygen(bytes(32))] * 2))
        seen = [(tally["instructions"], tally["memory_accesses"]) for tally in tracer.tallies()]
    assert seen == [(instructions, 2000)] * 2

    entry = counted(subject, Workload("keygen", 0))
    assert (entry.status, entry.series) == ("failed", [])
    assert "wrong result" in entry.reason


@pytest.mark.parametrize("arch", LOOPS)
def test_figures_repeat_in_other_surroundings(build_subject, tmp_path, monkeypatch, arch):
    workloads = Workload("verify"), Workload("verify_batch", batch=64)
    first = counted(build_subject("donna", archs=(arch,), emulate=True), *workloads)
    units = ["instructions", "memory_accesses", *["modelled_cycles"] * (arch != "mips")]
    assert [series.unit for series in first.series] == units * 2
    assert len({round_.samples[0] for round_ in first.series[0].rounds}) == 6
    assert all(("error" in s.note) == (s.unit == "modelled_cycles") for s in first.series)

    subject = build_subject("donna", archs=(arch,), emulate=True)
    (odd := tmp_path / "a, b=c").mkdir()
    subject.executable = shutil.copy(subject.executable, odd / ("long" * 20))
    monkeypatch.chdir(odd)
    monkeypatch.setattr("tempfile.tempdir", str(odd))
    monkeypatch.setenv("PADDING", "x" * 1234)
    monkeypatch.setenv("QEMU_CPU", "nonsense")
    again = counted(subject, *reversed(workloads))
    assert again.series == first.series[len(units) :] + first.series[: len(units)]


def test_unknown_instructions_are_reported_and_too_many_give_no_cycles(build_subject, tmp_path):
    (tmp_path / "impl.toml").write_text('name = "floats"\n[build]\nsources = ["*.c"]\n')
    (tmp_path / "glue.c").write_text(
        "int edbench_keygen(void) { return 1; }\nint edbench_sign(void) { return 1; }\n"
        "int edbench_verify(void *sig, void *m, unsigned long length) {\n"
        '    while (length--) __asm__ volatile(".rept 8; nop; .endr");\n'
        '    __asm__ volatile("fsqrt d0, d0" : : : "d0");\n    return 0;\n}\n'
    )
    subject = build_subject(tmp_path, archs=("aarch64",), emulate=True)
    entry = counted(subject, Workload("verify", 1), Workload("verify", 100))
    notes = {(series.message_bytes, series.unit): series.note for series in entry.series}
    assert (1, "modelled_cycles") not in notes
    assert "0x1e61c000, so it gives no cycles" in notes[1, "instructions"]
    assert "0x1e61c000; each counts as one cycle" in notes[100, "modelled_cycles"]


def test_a_wrong_order_is_shown_and_no_error_is_scaled_away():
    rows = [
        Comparison("aarch64", impl, "sign", published, modelled, "gcc")
        for impl, published, modelled in (("a", 100, 50), ("b", 200, 25), ("lib25519", 90, 90))
    ]
    assert fit_scale(rows) == pytest.approx(2)
    assert accuracy(rows)["aarch64"].pairs_in_order == 0
    assert accuracy(rows)["aarch64"].worst_percent == 87.5
    assert "a is published as faster than b" in model_error_document(rows).render("markdown")


def test_only_gccs_figures_for_the_three_multiplications_are_read():
    text = (
        "nP_montgomery25519 selected implementation a compiler gcc -O2; gcc 12\n"
        "nP_montgomery25519 selected 32 5 +1-1\n"
        "nP_montgomery25519 0 implementation a compiler gcc -O2; gcc 12\n"
        "nP_montgomery25519 0 32 700 +1-1\n"
        "nP_montgomery25519 1 implementation a compiler clang -O2; clang 14\n"
        "nP_montgomery25519 1 32 900 +1-1\n"
        "pow_inv25519 0 implementation b compiler gcc -O2; gcc 12\n"
        "pow_inv25519 0 32 30 +1-1\n"
    )
    assert parse_benchmark(text) == {("lib25519@a", "x25519"): 700}


@pytest.mark.extended
def test_the_footnotes_error_is_what_the_model_gives_today():
    figures = lib25519_figures()
    session = run_published(Progress(), figures)
    assert not session.unmet
    rows = compare(session.results, figures)
    assert figures.keys() <= {(row.impl, row.op) for row in rows}
    assert {series.note for entry in session.results.entries for series in entry.series} == {
        "",
        *(model_note(TARGETS[arch]) for arch in ("aarch64", "armv7l")),
    }, "an instruction is unknown"
    today, stored = accuracy(rows), stored_accuracy()
    assert today.keys() == stored.keys()
    for arch, now in today.items():
        if now.compiler != stored[arch].compiler:
            pytest.skip(f"not on this machine: the stored error is for {stored[arch].compiler}")
        remedy = "refresh it as docs/results/model-error.md says"
        assert now.assembly_figures == stored[arch].assembly_figures, remedy
        assert now.pairs_in_order == stored[arch].pairs_in_order, remedy
        for key in ("mean_percent", "worst_percent", "assembly_worst_percent"):
            assert getattr(now, key) == pytest.approx(getattr(stored[arch], key), abs=2), remedy


@pytest.mark.parametrize("written", ["instructions=5\n", "instructions=5\ninstructions=0\n"])
def test_a_missing_or_empty_tally_is_refused(tmp_path, written):
    (tmp_path / "tallies").write_text(written)
    with pytest.raises(EdbenchError, match="of 2 calls"):
        Tracer(None, tmp_path / "tallies").checked_tallies(2)
