import re
import shutil

import pytest

from edbench_harness.base.errors import EdbenchError
from edbench_harness.build import origins
from edbench_harness.build.toolchain import compiler_packages, find_toolchain
from edbench_harness.results import Host
from edbench_harness.session import Selection
from edbench_harness.sites import local
from edbench_harness.spec import targets
from edbench_harness.spec.targets import TARGETS, choose_targets, native_target
from firmware import firmware_folder
from folders import edbench

FOREIGN = [name for name, target in TARGETS.items() if not (target.is_native or target.bare_metal)]


def test_a_system_library_comes_from_the_targets_own_package(build_subject):
    arch = next(name for name in FOREIGN if name.startswith(("aarch", "x86_64")))
    subject = build_subject("libsodium", archs=(arch,))
    assert subject.emulated
    assert subject.entry.build.compiler == "distribution's build"
    assert "Debian package libsodium-dev" in subject.entry.build.source


@pytest.mark.parametrize(
    ("release", "expected"),
    [
        ({"ID": "debian", "VERSION_ID": "12"}, False),
        ({"ID": "debian", "VERSION_ID": "13"}, True),
        ({"ID": "debian"}, True),
        ({"ID": "ubuntu", "VERSION_ID": "24.04"}, True),
    ],
)
def test_a_young_port_has_packages_only_in_later_releases(monkeypatch, release, expected):
    monkeypatch.setattr(origins, "os_release", lambda: release)
    assert origins.is_packaged(TARGETS["riscv64"]) == expected
    assert origins.is_packaged(TARGETS["aarch64"]) and not origins.is_packaged(TARGETS["mips"])


def test_lists_and_all():
    chosen = choose_targets(("mips,all",))
    assert {target.name for target, by_name in chosen.items() if by_name} == {"mips"}
    assert {target.name for target in chosen} == set(TARGETS)
    assert list(choose_targets(())) == [native_target()]


def test_on_an_arm_host_arm_is_native_and_x86_is_emulated(monkeypatch):
    for module in (targets, local):
        monkeypatch.setattr(module, "native_target", lambda: TARGETS["aarch64"])
    assert not local.local_site(Host(name="pi"), TARGETS["aarch64"], emulate=False).static
    for name in ("x86_64", "x86"):
        assert local.local_site(Host(name="pi"), TARGETS[name], emulate=False).emulated
    assert compiler_packages(TARGETS["x86_64"], None)[0] == "gcc-x86-64-linux-gnu"


def test_a_compiler_for_another_architecture_is_refused():
    with pytest.raises(EdbenchError, match="does not compile for mips"):
        find_toolchain(TARGETS["mips"], cc=shutil.which("gcc"))


def test_a_missing_emulator_names_its_package(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(EdbenchError, match=r"qemu-mips was not found.*Install.*qemu-user"):
        local.local_site(Host(name="h"), TARGETS["mips"], emulate=False)


@pytest.mark.extended
def test_a_missing_toolchain_costs_only_its_target():
    done = edbench("check", "--quick", "--impl", "libsodium", "--arch", "native,mips", "--cc", "cc")
    assert done.returncode == 2
    assert "nothing can run on mips: cc -O3 does not compile for mips" in done.stderr
    assert "libsodium       pass" in done.stdout


def test_a_missing_cross_compiler_names_its_package(monkeypatch):
    absent = TARGETS["mips"].model_copy(update={"triplet": "nonesuch-linux-gnu"})
    with pytest.raises(
        EdbenchError, match=r"was not found.*apt-get install.* gcc-nonesuch-linux-gnu"
    ):
        find_toolchain(absent)


@pytest.mark.extended
def test_a_sweep_has_six_builds_and_clang_crosses():
    assert len(Selection(sweep=True).compilers) == 6
    assert Selection(sweep=True, cflags="-O1").compilers == [("gcc", "-O1"), ("clang", "-O1")]
    assert find_toolchain(TARGETS["mips"], "clang").name.startswith("clang")


def target_file(folder, text, name="my core, v2.toml"):
    (folder / name).write_text(text, encoding="utf-8")
    return str(folder / name)


def test_a_users_target_takes_the_rest_from_a_built_in_one_but_not_its_model(tmp_path):
    text = '\ufeff[m7]\r\nlike = "cortex-m4"\r\nflags = ["-mcpu=cortex-m7", "-mthumb"]\r\n'
    (target,) = choose_targets((path := target_file(tmp_path, text),))
    assert (target.name, target.known_as, target.word) == ("m7", "cortex-m4", path)
    assert (target.triplet, target.flags[0]) == ("arm-none-eabi", "-mcpu=cortex-m7")
    assert target.core_model is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "this has 0"),
        ('like = "mips"', "under its [name]"),
        ('[a]\nlike = "mips"\n[b]\nlike = "mips"', "this has 2"),
        ('[mips]\nlike = "mips"', "is taken"),
        ('[a]\nlike = "z80"', "a.like: choose from"),
        ('[a]\nlike = ["mips"]', "a.like: choose from"),
        ('[a]\nlike = "mips"\nflag = []', "flag: unknown key"),
        ('[a]\nlike = "mips"\ncore_model = "z80"', "the models are"),
        ('["../a"]\nlike = "mips"', "name"),
        ("[a]", "triplet"),
        ("[a", "not valid TOML"),
        (
            '[a]\nlike = "mips"\nvariable_time = [{ name = "x", mask = 1, value = 3 }]',
            "outside mask",
        ),
        (
            '[a]\nlike = "riscv32"\n'
            'image = { startup = "riscv", libc = "picolibc", flash = 0x2000000, ram = 0 }',
            "ram above flash",
        ),
    ],
    ids=range(13),
)
def test_a_bad_target_file_names_the_cause(tmp_path, text, cause):
    with pytest.raises(EdbenchError, match=re.escape(cause)):
        choose_targets((target_file(tmp_path, text),))


@pytest.mark.extended
def test_a_finding_on_a_users_target_replays(tmp_path):
    path = target_file(tmp_path, '[m7]\nlike = "cortex-m4"\nflags = ["-mcpu=cortex-m7", "-mthumb"]')
    folder = firmware_folder(tmp_path / "mine")
    adapter = folder / "adapter.c"
    adapter.write_text(adapter.read_text().replace("mlen == 1536", "mlen == 0"))
    options = ("--impl", folder, "--arch", path, "--cflags=-Os")
    done = edbench("fuzz", *options, "--seconds=1", "--no-steer", "--findings", tmp_path / "found")
    assert done.returncode == 1 and " on m7" in done.stderr, done.stderr
    assert edbench("replay", next((tmp_path / "found").glob("*.json"))).returncode == 1


@pytest.mark.parametrize(
    ("arch", "flags", "advice"),
    [
        ("cortex-m4", "-Os -mcpu=cortex-m0plus", "use --arch cortex-m0plus"),
        ("cortex-m4", "-mcpu=cortex-m7", "own file"),
        ("cortex-m3", "-marm", "own file"),
        ("cortex-m4", "-march=armv6-m", "own file"),
        ("riscv32", "-march=rv32imac", "own file"),
        ("x86", "-mno-sse2", "own file"),
        ("cortex-m4", "-mbig-endian", "own file"),
    ],
)
def test_flags_that_contradict_the_target_are_refused(arch, flags, advice):
    done = edbench("size", "--impl", "ours-tiny", "--arch", arch, f"--cflags={flags}")
    assert done.returncode == 2 and advice in done.stderr, done.stderr


@pytest.mark.parametrize(
    "flags", ["-mcpu=cortex-m4 -mthumb", "-mcpu=cortex-m4 -mno-unaligned-access"]
)
def test_flags_that_agree_with_it_are_not(flags):
    assert find_toolchain(TARGETS["cortex-m4"], cflags=flags).cflags == flags


def test_clangs_flags_are_judged_by_what_they_mean():
    for flags in ("-O2 -mllvm -inline-threshold=500", "-march=armv7-m"):
        assert find_toolchain(TARGETS["cortex-m3"], "clang", flags).cflags == flags
    with pytest.raises(EdbenchError, match="-march=armv7e-m contradicts cortex-m3"):
        find_toolchain(TARGETS["cortex-m3"], "clang", "-march=armv7e-m")
