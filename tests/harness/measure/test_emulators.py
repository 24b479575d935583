"""Emulators that cannot trace, or that break, are replaced or named, and nobody else is blamed."""

import os
from contextlib import contextmanager

import pytest

from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.progress import Progress
from edbench_harness.build import plugin
from edbench_harness.measure.calls import reference_subject
from edbench_harness.measure.emulation import count, counting, emulators, qemu_build
from edbench_harness.measure.emulation.tracer import traced
from edbench_harness.spec import protocol
from edbench_harness.spec.targets import TARGETS
from edbench_harness.spec.workloads import Workload
from folders import edbench

TARGET = TARGETS["aarch64"]
NO_PLUGINS = "echo \"qemu: unknown option 'plugin'\" >&2; exit 1"


@pytest.fixture
def real():
    return emulators.emulator_for(TARGET).program


@pytest.fixture
def subject(build_subject):
    return build_subject("donna", archs=("aarch64",), emulate=True)


@pytest.fixture
def pretend(real, tmp_path, monkeypatch):
    """Puts a QEMU on PATH that runs the script first whenever it is given a plugin."""

    def install(script):
        program = tmp_path / "qemu-aarch64"
        program.write_text(
            f'#!/bin/sh\ncase "$*" in *-plugin*) {script};; esac\nexec {real} "$@"\n'
        )
        program.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    monkeypatch.setattr(emulators, "_failed_builds", {})
    return install


def counted(subject):
    count([subject], [Workload("sign")], reference_subject(), Progress())
    return subject.entry


def test_without_plugins_one_is_built_and_used(subject, real, pretend, tmp_path, monkeypatch):
    def compile_(names, *_):
        built.append(names)
        (tmp_path / "own").mkdir(exist_ok=True)
        (tmp_path / "own" / names[0]).symlink_to(real)

    built = []
    pretend(NO_PLUGINS)
    monkeypatch.setattr(qemu_build, "_place", lambda name: tmp_path / "own" / name)
    monkeypatch.setattr(qemu_build, "PACKAGES", ())
    monkeypatch.setattr(qemu_build, "_compile", compile_)
    assert counted(subject).series and counted(subject).status == "ok"
    assert built == [["qemu-aarch64"]]


def test_a_build_that_fails_is_named_and_tried_once(subject, pretend, monkeypatch):
    def build(names, _):
        if names:
            tries.append(names)
            raise EdbenchError("no source")

    tries = []
    pretend(NO_PLUGINS)
    monkeypatch.setattr(emulators, "built_emulator", lambda _: None)
    monkeypatch.setattr(emulators, "build_emulators", build)
    entry = counted(subject)
    assert (entry.status, entry.series, len(tries)) == ("skipped", [], 1)
    assert "--enable-plugins" in entry.reason and "could not build one: no source" in entry.reason


@pytest.mark.extended
def test_the_real_build_gives_the_same_counts(build_subject, pretend):
    before = counted(build_subject("donna", archs=("aarch64",), emulate=True)).series
    pretend(NO_PLUGINS)
    entry = counted(build_subject("donna", archs=("aarch64",), emulate=True))
    assert entry.series == before, entry.reason


def test_an_api_that_is_too_new_is_refused_by_name(subject, pretend):
    pretend('echo "plugin: this QEMU supports only a minimum version of 99" >&2; exit 1')
    entry = counted(subject)
    assert entry.status == "skipped"
    assert "version 99 of QEMU's plugin API" in entry.reason


def test_the_plugin_itself_refuses_a_newer_api_that_still_takes_it(real, monkeypatch):
    said = plugin._load(real, plugin._build(1), whole_system=False)
    oldest = int(found[1]) if (found := plugin._OLDEST_API.search(said)) else 1
    monkeypatch.setattr(plugin, "NEWEST_API", 0)
    assert "unknown plugin API" in plugin._load(real, plugin._build(oldest), whole_system=False)


def test_a_crash_on_real_code_fails_the_load_test_and_the_run_with_status_2(pretend):
    pretend('case "$*" in *runner*) kill -SEGV $$;; esac')
    done = edbench(
        "bench", "--arch=aarch64", "--emulate", "--impl=donna", "--op=sign", "--save=/dev/null"
    )
    assert done.returncode == 2
    assert "fails edbench's own test of its plugin" in done.stderr
    assert "FAILED" not in done.stdout + done.stderr


def test_a_failure_only_under_the_plugin_is_not_the_implementations(subject, monkeypatch):
    @contextmanager
    def dying(*arguments):
        with traced(*arguments) as tracer:
            tracer.runner.exchange = lambda _: [protocol.Reply(protocol.Status.CRASH)]
            yield tracer

    monkeypatch.setattr(counting, "traced", dying)
    entry = counted(subject)
    assert (entry.status, entry.series) == ("skipped", [])
    assert "works under plain QEMU" in entry.reason and "crashed" in entry.reason


def test_the_stack_the_arena_and_the_heap_are_the_runners_own_choice(build_subject, tmp_path):
    (tmp_path / "impl.toml").write_text('name = "addresses"\n')
    (tmp_path / "adapter.c").write_text(
        "#include <stdlib.h>\n#include <string.h>\n"
        "int edbench_sign(void) { return 1; }\nint edbench_verify(void) { return 1; }\n"
        "int edbench_keygen(char *pk) {\n"
        "    void *seen[4] = {&pk, pk, malloc(1 << 20)};\n"
        "    memcpy(pk, seen, 32);\n    return 0;\n}\n"
    )
    subject = build_subject(tmp_path, archs=("aarch64",), emulate=True)
    with traced(subject) as tracer:
        key = tracer.runner.call(protocol.keygen(bytes(32))).fields[0]
    assert [int.from_bytes(key[at + 4 : at + 8], "little") for at in (0, 8, 16)] == [0x20, 0x21, 0]
