"""The Cortex-M4 model against cycles that are worked out by hand, and `bench` and `leak` there."""

import csv
import io
import shutil

import pytest

from edbench_differential.leak.trace.run import check_trace
from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.paths import PLUGIN_DIR, RUNNER_DIR
from edbench_harness.base.progress import Progress
from edbench_harness.build import plugin
from edbench_harness.measure.calls import reference_subject
from edbench_harness.measure.emulation import count
from edbench_harness.measure.emulation.tracer import traced
from edbench_harness.spec import protocol
from edbench_harness.spec.workloads import Workload
from edbench_reports.report import Report
from runs import saved

pytestmark = pytest.mark.extended

M4 = {"archs": ("cortex-m4",)}
# Low, reported and high. r0 points at a word that points at itself, r1 is 0, and Z is set.
KERNELS = {
    "adds r2, r2, r3; eor r2, r2, r3, ror #7": (2, 2, 2),
    "mul r2, r3, r3; mla r2, r3, r3, r2; umull r2, r3, r1, r1; umaal r2, r3, r1, r1": (4, 4, 4),
    "udiv r2, r0, r0": (2, 7, 12),
    "ldr r2, [r0]": (2, 2, 2),
    "ldr r2, [r0]; ldr r3, [r0, #4]; ldrb ip, [r0, r1]": (4, 4, 6),
    "ldr r2, [r0]; ldr r3, [r2]": (4, 4, 4),
    "ldr r2, [r0]; nop; ldr r3, [r0]": (5, 5, 5),
    "ldr r2, [r0], #4; ldr r3, [r0], #4": (3, 3, 4),
    "str r0, [r0]; str.w r0, [r0, #4]; strb r1, [r0, #8]!": (3, 3, 3),
    "str r0, [r0, r1]; str.w r0, [r0, r1]": (4, 4, 4),
    "ldr r2, [r0, r1]; str r2, [r0, #20]": (3, 3, 3),
    "ldr r2, [r0]; str r2, [r0, r1]": (3, 3, 4),
    "str r0, [r0]; ldr r2, [r0]": (3, 3, 3),
    "adds r0, #4; ldr r2, [r0]": (4, 4, 4),
    "adds r2, #4; str r2, [r0, #4]": (2, 2, 2),
    "ldr r2, [pc, #0]": (2, 2, 3),
    "ldr r2, [r0]; ldrd r2, r3, [r0]; ldr r2, [r0]; strd r2, r3, [r0, #8]": (10, 10, 10),
    "ldm r0, {r1, r2, r3, ip}": (5, 5, 5),
    "push {r4-r11}; pop {r4-r11}": (18, 18, 18),
    "ldr r2, [r0, #2]": (3, 3, 3),
    "ldr r2, [r0, #1]": (4, 4, 4),
    "ldrh r2, [r0, #1]; nop; ldrh r2, [r0, #2]; nop; ldrb r2, [r0, #1]": (9, 9, 9),
    "str r1, [r0, #5]": (1, 3, 3),
    "b 1f; 1:": (2, 3, 4),
    "bne 1f; nop; 1:": (2, 2, 2),
    "cbz r1, 1f; nop; 1:": (2, 3, 4),
    "movs r2, #3; 1: subs r2, #1; bne 1b": (9, 11, 13),
    "mov ip, lr; bl 1f; mov lr, ip; b 2f; 1: push {r4, lr}; pop {r4, pc}; 2:": (13, 16, 19),
    "mov ip, lr; bl 1f; mov lr, ip; b 2f; 1: push {lr}; ldr pc, [sp], #4; 2:": (13, 15, 17),
    "tbb [pc, r1]; .byte 1, 0": (6, 6, 6),
    "cmp r1, #0; it eq; moveq r2, r3": (2, 2, 3),
    "cmp.w r1, #0; it eq; moveq r2, r3": (3, 3, 3),
    "itee eq; ldreq r2, [r0]; ldmne r0, {r2, r3, ip}; bxne lr": (5, 5, 5),
    "vmov s0, r2; vmov r3, s0; vmov r2, r3, s0, s1; vmov.f32 s1, s0": (5, 5, 5),
    "vldr s0, [r0]; vldr s1, [r0, #4]": (3, 4, 4),
    "vldr d0, [r0]; vldm r0, {s0-s3}; vpush {d8}; vpop {d8}": (14, 14, 14),
    # Across the ends of pages, where QEMU splits a block even inside an `it`.
    ".rept 1024; cmp.w r1, #0; itt ne; movne r2, r3; bxne lr; .endr": (4096, 4096, 4096),
}
UNTIMED = "vsqrt.f32 s0, s0"
_GLUE = """
extern void (*const kernels[])(void *, int);
static void *memory[64] = {memory};
int edbench_keygen(void) { return 1; }
int edbench_sign(void) { return 1; }
int edbench_verify(const void *sig, const unsigned char *m) {
    memory[0] = memory;
    kernels[m[0]](memory, 0);
    return 0;
}
"""
BODIES = ["", *KERNELS, UNTIMED]


@pytest.fixture(scope="module")
def kernels(build_subject, tmp_path_factory):
    lines = [".syntax unified; .thumb"]
    for i, body in enumerate(BODIES):
        lines += [f".balign 4; .type k{i}, %function; k{i}: cmp.w r1, #0", body, "bx lr"]
    lines += [".data; .balign 4; .globl kernels; kernels:"]
    lines += [f".word k{i}" for i in range(len(BODIES))]
    folder = tmp_path_factory.mktemp("m4")
    (folder / "kernels.s").write_text("\n".join(lines) + "\n")
    (folder / "glue.c").write_text(_GLUE)
    (folder / "impl.toml").write_text('name = "k"\n[build]\nsources = ["*.c", "*.s"]\n')
    return build_subject(folder, cflags="-O2 -mfloat-abi=softfp -mfpu=fpv4-sp-d16", **M4)


def tallies(subject):
    calls = [protocol.SignedMessage(bytes(32), bytes(64), bytes([i])) for i in range(len(BODIES))]
    with traced(subject) as tracer:
        assert tracer.runner.call(protocol.measure([*map(protocol.verify, calls)])).answered
        return dict(zip(BODIES, tracer.checked_tallies(len(calls)), strict=True))


def cycles(subject):
    found, keys = tallies(subject), ("modelled_low", "modelled_cycles", "modelled_high")
    return {body: tuple(found[body][key] - found[""][key] for key in keys) for body in KERNELS}


def test_kernels_take_their_documented_cycles(kernels):
    assert cycles(kernels) == KERNELS


def test_only_the_planted_instruction_is_unknown(kernels):
    unknown = {body: t["unknown_encoding"] for body, t in tallies(kernels).items() if t["unknown"]}
    assert unknown == {UNTIMED: 0xEEB10AC0}


def test_a_wrong_timing_is_noticed(kernels, tmp_path, monkeypatch):
    (tmp_path / "runner").symlink_to(RUNNER_DIR)
    model = shutil.copytree(PLUGIN_DIR, tmp_path / "plugin") / "cores" / "m3_m4.c"
    model.write_text(
        model.read_text().replace("TABLE_BRANCH_CYCLES = 6", "TABLE_BRANCH_CYCLES = 5")
    )
    monkeypatch.setattr(plugin, "PLUGIN_DIR", tmp_path / "plugin")
    monkeypatch.setattr(plugin, "cache_dir", lambda: tmp_path)
    wrong = [body for body, found in cycles(kernels).items() if found != KERNELS[body]]
    assert wrong == ["tbb [pc, r1]; .byte 1, 0"]


def test_a_stripped_image_is_refused(kernels, tmp_path, monkeypatch):
    image = tmp_path / "image"
    image.write_bytes(kernels.executable.read_bytes().replace(b"\0.symtab\0", b"\0.absent\0"))
    monkeypatch.setattr(kernels, "executable", image)
    with pytest.raises(EdbenchError, match="needs the image's symbols"):
        tallies(kernels)


def test_a_counted_run_carries_its_range_to_the_reports(build_subject, tmp_path):
    subject = build_subject("ours-signed-comb", cflags="-Os", **M4)
    workloads = Workload("verify"), Workload("verify_batch", batch=4)
    count([subject], workloads, reference_subject(), Progress())
    report = Report([saved(tmp_path / "run.json", subject.entry)])
    rows = list(csv.DictReader(io.StringIO(report.render("csv"))))
    assert [row["unit"] for row in rows] == [
        "instructions",
        "memory_accesses",
        "modelled_cycles",
    ] * 2
    assert list(rows[0])[-3:] == ["note", "modelled_low", "modelled_high"]
    for counted, modelled in zip(rows[::3], rows[2::3], strict=True):
        low, middle, high = (
            float(modelled[k]) for k in ("modelled_low", "median", "modelled_high")
        )
        assert float(counted["median"]) < low < middle < high < 2 * float(counted["median"])
        assert counted["modelled_low"] == ""
        assert "not measured" in modelled["note"]
        assert f"{middle / 1000:.1f} ({low // 1000:.0f}-" in report.render("markdown")


def test_a_workload_beyond_the_memory_is_left_out_with_a_warning(build_subject, monkeypatch):
    subject, progress, warnings = (
        build_subject("ours-signed-comb", cflags="-Os", **M4),
        Progress(),
        [],
    )
    monkeypatch.setattr(progress, "warn", warnings.append)
    count([subject], [Workload("verify_batch", 20_000, 1024)], reference_subject(), progress)
    assert (subject.entry.status, subject.entry.series) == ("ok", [])
    assert "may not fit in the image's 13 MiB" in warnings[0]


@pytest.mark.parametrize(
    ("name", "verdict"), [("ours-signed-comb", "clean"), ("ours-overoptimized", "leaks")]
)
def test_traces_tell_the_safe_variant_from_the_control(build_subject, name, verdict):
    check = check_trace(build_subject(name, cflags="-Os", **M4), secrets=4)
    assert check.verdict == verdict, check.detail
    assert any("vartime" in site.function for site in check.sites) == (verdict == "leaks")
