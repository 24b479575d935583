"""Runs clang-format and clang-tidy on every C file of the project."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from edbench_differential.guided import parts
from edbench_harness import catalog
from edbench_harness.base.jobs import parallel_map
from edbench_harness.base.paths import DATA_ROOT, RUNNER_DIR, STUDIES_DIR
from edbench_harness.base.progress import Progress
from edbench_harness.build.origins import fetch_for
from edbench_harness.build.recipe import HARNESS_INCLUDES, SHARED_HASH_DIR, make_recipe
from edbench_harness.build.toolchain import find_toolchain
from edbench_harness.sources import fetch
from edbench_harness.spec.targets import TARGETS, native_target

Job = tuple[Path, tuple[str, ...]]

OURS = SHARED_HASH_DIR.parent
GENERAL = (
    *(f"-I{folder}" for folder in (*HARNESS_INCLUDES, OURS / "include", SHARED_HASH_DIR)),
    "-DCRYPTO_NAMESPACETOP=lint",
    "-DCRYPTO_NAMESPACE(name)=lint_##name",
)
# Parts of the library that its default configuration leaves out.
OTHER_CONFIGURATIONS = (
    ("-O2",),  # only a build for speed has the vector code
    ("-DEDB_BACKEND=EDB_BACKEND_PORTABLE32", "-DEDB_VARIANT=EDB_VARIANT_NO_PRECOMP"),
    ("-DEDB_VARIANT=EDB_VARIANT_BLINDED",),
    ("-DEDB_VARIANT=EDB_VARIANT_BLINDED_129",),
)
BARE = ("-nostdlibinc", f"-I{OURS}/tools/proofs/include")
AARCH64 = ("-O2", "--target=aarch64-linux-gnu", *BARE)
ARMV7_A = ("-O2", "--target=armv7a-linux-gnueabihf", "-mfpu=neon", *BARE)
UMAAL = ("--target=thumbv7em-none-eabi", *BARE)


def _is_own_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def project_files() -> list[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output([*command, "*.c", "*.h", "*.cc"], cwd=DATA_ROOT, text=True)
    return [path for name in names.split("\0") if _is_own_file(path := DATA_ROOT / name)]


def adapter_jobs() -> Iterator[Job]:
    """A peer's adapter needs the peer's headers."""
    toolchain = find_toolchain(native_target())
    for impl in catalog.built_in().values():
        if impl.manifest.from_source and not impl.manifest.source:
            # Its headers will do, without the minutes that its build takes.
            root = fetch(impl.name, impl.manifest.from_source.source).root
            yield impl.folder / "adapter.c", (*GENERAL, f"-isystem{root}/include")
        if impl.manifest.source and not impl.cpu_flags:  # crypto_mb's package has no headers
            choice = catalog.Choice(impl.with_keys({"from_source": None}), by_name=True)
            fetched = fetch_for(choice, toolchain.target, None, Progress())
            recipe = make_recipe(impl, fetched, toolchain)
            flags = tuple(
                flag.replace("-I", "-isystem", 1) if str(DATA_ROOT) not in flag else flag
                for flag in recipe.cflags
            )
            # Only the library's back ends meet fiat-crypto.
            pattern = "backend_fiat64.c" if impl.folder == OURS else "*.c"
            yield from ((path, flags) for path in impl.folder.rglob(pattern))
            studies = STUDIES_DIR.glob(f"{impl.name}_*.c")
            yield from ((path, (*flags, '-DFORCED=""')) for path in studies)


def fuzz_jobs() -> Iterator[Job]:
    """The coverage-guided targets take their back end and their rules from macros."""
    for backend in reversed(parts.BACKENDS):  # the first for each binding is the one that stays
        yield parts.FUZZ_DIR / backend.binding, parts.backend_recipe(backend).cflags
    flags = (*GENERAL, *parts.INCLUDES)
    declared = parts.declarations(catalog.built_in()["ours-fast"])
    yield parts.FUZZ_DIR / "subject_binding.c", (*flags, *declared, "-DEDBENCH_DETERMINISTIC=1")
    for path in parts.FUZZ_DIR.glob("*.c"):
        if not path.stem.endswith("_binding"):
            yield path, flags


def image_jobs() -> Iterator[Job]:
    """The bare-metal runner has assembly, and a file for each C library."""
    image = RUNNER_DIR / "baremetal"
    for name, files in (
        ("cortex-m4", [*image.rglob("*.c"), OURS / "tools/stack_probe.c"]),
        ("riscv32", [*image.glob("riscv/*.c"), image / "picolibc.c"]),
    ):
        toolchain = find_toolchain(TARGETS[name], "clang")
        memory = "-DEDBENCH_FLASH=0", "-DEDBENCH_RAM=0"
        flags = (*GENERAL, *toolchain.command[1:], *toolchain.flags, f"-I{image}", *memory)
        yield from ((path, flags) for path in files)


def tidy(job: Job) -> bool:
    path, flags = job
    command = ["clang-tidy", "--quiet", str(path), "--", "-Wall", "-Wextra", *flags]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        print(done.stdout or done.stderr)
    return done.returncode == 0


def main() -> int:
    files = project_files()
    formatted = subprocess.run(["clang-format", "--dry-run", "--Werror", *files]).returncode == 0
    special = dict([*adapter_jobs(), *fuzz_jobs(), *image_jobs()])
    jobs = [(path, special.get(path, GENERAL)) for path in files if path.suffix != ".h"]
    jobs += [
        (path, (*GENERAL, *defines))
        for defines in OTHER_CONFIGURATIONS
        for path in SHARED_HASH_DIR.glob("*.c")
    ]
    jobs += [
        (SHARED_HASH_DIR / name, (*GENERAL, "-DEDB_VARIANT=EDB_VARIANT_TINY"))
        for name in ("backend_compact.c", "scalar_tiny.c", "sha512_tiny.c")
    ]
    jobs += [
        (SHARED_HASH_DIR / name, (*GENERAL, *AARCH64))
        for name in ("backend_aarch64.c", "backend_neon.c", "inverse.c")
    ]
    jobs.append((SHARED_HASH_DIR / "backend_neon.c", (*GENERAL, *ARMV7_A)))
    jobs += [
        (SHARED_HASH_DIR / name, (*GENERAL, *UMAAL, level))
        for name in ("backend_umaal.c", "tables_arm32.c")
        for level in ("-O2", "-Os")
    ]
    jobs += [
        (SHARED_HASH_DIR / name, (*GENERAL, *UMAAL, "-O2"))
        for name in ("inverse_narrow.c", "residue.c", "sha512_arm32.c")
    ]
    jobs += [
        (SHARED_HASH_DIR / name, (*GENERAL, *BARE, "-O2", f"--target={core}-none-eabi"))
        for core, names in (
            ("riscv64", ("backend_portable64.c", "sha512.c")),
            ("thumbv7m", ("backend_thumb2.c", "inverse_narrow.c")),
            ("thumbv6m", ("backend_words32.c", "tables.c")),
        )
        for name in names
    ]
    tidied = parallel_map(tidy, jobs)
    print(f"clang-format on {len(files)} files; clang-tidy: {sum(tidied)} of {len(jobs)} clean")
    return 0 if formatted and all(tidied) else 1


if __name__ == "__main__":
    sys.exit(main())
