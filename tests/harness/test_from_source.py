"""A made-up library, from a package that a stand-in for apt-get serves."""

import hashlib
import json
import os
import re
import signal
import subprocess
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from edbench_harness.base.errors import EdbenchError, NotApplicableError
from edbench_harness.base.progress import Progress
from edbench_harness.build.origins import fetch_sources
from edbench_harness.build.recipe import make_recipe
from edbench_harness.build.toolchain import find_toolchain
from edbench_harness.catalog import Choice
from edbench_harness.catalog.manifest import load_folder
from edbench_harness.sources import apt
from edbench_harness.spec.targets import TARGETS, native_target
from folders import EDBENCH

pytestmark = pytest.mark.extended

MIPS = TARGETS["mips"]
CODE = b"int answer(void) { return ANSWER; }\n"
PIN = hashlib.sha256(b"tiny.c\0" + hashlib.sha256(CODE).digest()).hexdigest()
BUILD = [
    ["{cc}", "{arch_options}", "-c", "tiny.c"],
    ["mkdir", "{prefix}/lib"],
    ["{triplet}-ar", "crs", "{prefix}/lib/libtiny.a", "tiny.o"],
]
APT_GET = """#!/bin/sh
case "$*" in
indextargets*) echo "file:/mirror/ubuntu/ noble main" ;;
*" source "*) cp "$SERVED"/*.tar.gz . ;;
*update) ;;
*) grep -q file:/ports "$(dirname "$3")/sources.list" && cp "$SERVED"/*.deb . ;;
esac
"""


class Stages(Progress):
    def __init__(self):
        self.titles = []

    def stage(self, title, total):
        self.titles.append(title)


@pytest.fixture(autouse=True)
def package(tmp_path, monkeypatch):
    source = tmp_path / "tiny-1.0"
    source.mkdir()
    (source / "tiny.c").write_bytes(CODE)
    with tarfile.open(tmp_path / "tiny_1.0.orig.tar.gz", "w:gz") as archive:
        archive.add(source, source.name)
    for folder in ("bin", "scratch"):
        (tmp_path / folder).mkdir()
    (tmp_path / "bin" / "apt-get").write_text(APT_GET)
    (tmp_path / "bin" / "apt-get").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("SERVED", str(tmp_path))
    monkeypatch.setenv("EDBENCH_CACHE", str(tmp_path / "the cache"))
    monkeypatch.setenv(apt.MIRROR_VARIABLE, "file:/mirror/debian/")
    monkeypatch.delenv(apt.PORTS_VARIABLE, raising=False)
    return source


def tiny(tmp_path, commands=BUILD, pin=PIN, tools=()):
    folder = tmp_path / "impl"
    folder.mkdir(exist_ok=True)
    (folder / "main.c").write_text("int answer(void);\nint main(void) { return answer(); }\n")
    (folder / "impl.toml").write_text(
        f"""name = "tiny"
        source = {{ kind = "system", packages = ["libtiny-dev"] }}
        build = {{ sources = ["main.c"], libraries = ["tiny"] }}
        [from_source]
        tools = {json.dumps(tools)}
        commands = {json.dumps(commands)}
        arch_options.mips = ["-DANSWER=42", "-O1"]
        [from_source.source]
        kind = "debian-source"
        package = "tiny"
        files = ["*.c"]
        content_sha256 = "{pin}"
        """
    )
    return load_folder(folder)[0]


def get(impl, by_name=True, target=MIPS, overrides=None, progress=None):
    choices = [Choice(impl, by_name)]
    (got,) = fetch_sources(choices, [target], overrides or {}, progress or Progress()).values()
    return got


def entries(tmp_path):
    return [path for path in (tmp_path / "the cache" / "libraries").iterdir() if path.is_dir()]


def test_it_is_built_only_on_request_and_then_stays_available(tmp_path):
    impl, first, later = tiny(tmp_path), Stages(), Stages()
    refusal = get(impl, by_name=False)
    assert isinstance(refusal, NotApplicableError)
    assert "--impl tiny" in str(refusal)
    built = get(impl, progress=first)
    assert get(impl, by_name=False, progress=later) == built
    assert "Building tiny for mips from source" in first.titles[-1]
    assert later.titles == ["Fetching"]


def test_an_optional_peer_is_built_for_a_packaged_target_that_its_recipe_names(tmp_path):
    impl, native = tiny(tmp_path), native_target()
    recipe = impl.manifest.from_source.model_copy(
        update={"arch_options": {native.name: ("-DANSWER=42",)}}
    )
    impl = impl.with_keys({"from_source": recipe, "default": False})
    for source in impl.manifest.source, None:
        built = get(impl.with_keys({"source": source}), by_name=False, target=native)
        assert built.description == "Debian source tiny 1.0"


def test_it_links_and_results_name_the_librarys_own_compiler(tmp_path):
    impl = tiny(tmp_path)
    toolchain = find_toolchain(MIPS, "clang", "-Os", static=True)
    recipe = make_recipe(impl, get(impl), toolchain)
    program = tmp_path / "program"
    link = [*recipe.sources, *recipe.link_flags, "-static", "-o", program]
    subprocess.run([f"{MIPS.triplet}-gcc", *link], check=True)
    assert subprocess.run([*MIPS.emulator, program]).returncode == 42
    assert recipe.info.compiler.startswith("gcc ")
    assert recipe.info.flags == "-O3 -fwrapv -fno-pie -DANSWER=42 -O1"
    assert recipe.info.pinned is True
    assert re.fullmatch(r"Debian source tiny 1\.0, files [0-9a-f]{16}", recipe.info.source)


def test_other_content_is_refused_and_an_own_copy_is_unpinned(tmp_path, package):
    impl = tiny(tmp_path, pin="0" * 64)
    assert "--source tiny=PATH" in str(get(impl))
    own = get(impl, overrides={"tiny": package})
    assert not make_recipe(impl, own, find_toolchain(MIPS)).info.pinned
    (package / "tiny.c").write_text("int answer(void) { return 1; }\n")
    assert get(impl, overrides={"tiny": package}).sysroots != own.sysroots


def test_concurrent_runs_build_once_and_a_damaged_build_is_redone(tmp_path):
    tally = tmp_path / "tally"
    impl = tiny(tmp_path, [["sh", "-c", 'echo >> "$0"', str(tally)], *BUILD])
    with ThreadPoolExecutor(3) as pool:
        (built,) = set(pool.map(get, [impl] * 3))
    assert tally.read_text() == "\n"
    (built.sysroots[0] / "usr/lib/libtiny.a").write_text("damaged")
    assert get(impl) == built
    assert tally.read_text() == "\n\n"


def test_the_callers_flags_do_not_reach_the_build(tmp_path, monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O0")
    monkeypatch.setenv("MAKEFLAGS", "ARCH=all")
    assert get(tiny(tmp_path, [["sh", "-c", 'test -z "$CFLAGS$MAKEFLAGS"'], *BUILD])).sysroots


@pytest.mark.parametrize(
    ("commands", "cause", "logged"),
    [
        ([*BUILD, ["{cc}", "-c", "absent.c"]], "status 1", "absent.c: No such file"),
        ([["no-such-tool"]], "no-such-tool", "$ no-such-tool"),
        ([["echo", "a; exit 1"]], "no static library", "\na; exit 1"),
    ],
)
def test_a_failure_names_its_log_and_leaves_nothing(tmp_path, commands, cause, logged):
    message = str(get(tiny(tmp_path, commands)))
    assert cause in message
    assert logged in Path(message.partition("whole log: ")[2].rstrip(")")).read_text()
    assert entries(tmp_path) == []


def test_a_missing_tool_is_named_with_its_remedy(tmp_path, monkeypatch):
    monkeypatch.setattr("edbench_harness.base.system_packages._may_install", lambda: False)
    message = str(get(tiny(tmp_path, tools=["no-such-tool"])))
    assert "apt-get install --no-install-recommends no-such-tool" in message


def test_an_interrupt_stops_the_build_and_leaves_nothing(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    impl = tiny(tmp_path, [*BUILD, ["sh", "-c", '(echo; sleep 600) > "$0" & wait', str(pipe)]])
    command = [*EDBENCH, "check", "--arch", "mips", "--impl", impl.folder]
    environment = {**os.environ, "TMPDIR": str(tmp_path / "scratch")}
    with (
        open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as reader,
        subprocess.Popen(command, env=environment) as run,
    ):
        while not reader.read(1):
            assert run.poll() is None
            time.sleep(0.05)
        run.send_signal(signal.SIGINT)
        assert run.wait() == 130
        for _ in range(600):  # the pipe reaches its end when its last writer is gone
            if reader.read(1) == b"":
                break
            time.sleep(0.05)
        assert reader.read(1) == b""
    assert entries(tmp_path) == list((tmp_path / "scratch").iterdir()) == []


@pytest.mark.parametrize("word", ["{compiler}", "x{arch_options}", "a\0b"])
def test_a_bad_argument_is_refused_with_the_manifest(tmp_path, word):
    with pytest.raises(EdbenchError, match=r"from_source\.commands\.0\.0"):
        tiny(tmp_path, [[word]])


def test_on_ubuntu_foreign_packages_come_from_the_ports_mirror(tmp_path, monkeypatch):
    monkeypatch.delenv(apt.MIRROR_VARIABLE)
    monkeypatch.setattr(apt.system_packages, "os_release", lambda: {"UBUNTU_CODENAME": "noble"})
    control = "Package: libtiny-dev\nVersion: 1\nArchitecture: all\nMaintainer: x\nDescription: x\n"
    files = {"DEBIAN/control": control, "usr/include/tiny.h": "", "usr/lib/libtiny.a": ""}
    for name, text in files.items():
        (tmp_path / "deb" / name).parent.mkdir(parents=True)
        (tmp_path / "deb" / name).write_text(text)
    deb = tmp_path / "libtiny-dev_1_all.deb"
    subprocess.run(["dpkg-deb", "--nocheck", "--build", tmp_path / "deb", deb], check=True)
    impl = tiny(tmp_path)
    target = next(each for each in TARGETS.values() if each.core_model and not each.is_native)
    message = str(get(impl, target=target))
    assert "ubuntu-ports" in message
    assert apt.PORTS_VARIABLE in message
    assert "--source" not in message
    monkeypatch.setenv(apt.PORTS_VARIABLE, "file:/ports")
    assert (get(impl, target=target).sysroots[0] / "usr/lib/libtiny.a").exists()
