"""Build the test programs, and talk to them."""

import functools
import hashlib
import os
import platform
import shutil
import struct
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

TESTS = Path(__file__).resolve().parents[1]
LIBRARY = TESTS.parent

BACKENDS = ["portable32", "portable64", "adx"]
LANE_BACKENDS = ["avx2", "ifma"]
SERVE_FMA = "-DSERVE_FMA"  # the lanes server then has the field that avx2 takes for public data
VARIANTS = ["fast", "comb", "no-precomp", "tiny", "overoptimized"]
WARNINGS = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")

AVX2_FLAGS = {"avx2", "fma", "bmi1", "bmi2"}
IFMA_FLAGS = AVX2_FLAGS | {"avx512f", "avx512vl", "avx512ifma"}

# Names the folder of compiled files that the processes of a test run share.
OBJECTS_VARIABLE = "EDB_TEST_OBJECTS"


@functools.cache
def cpu_flags():
    if platform.machine() != "x86_64" or struct.calcsize("P") < 8:
        return set()
    return set(Path("/proc/cpuinfo").read_text().split())


def runnable_backends():
    """Those of BACKENDS that this machine can run, the fastest last."""
    if struct.calcsize("P") < 8:
        return BACKENDS[:1]
    return BACKENDS if {"adx", "bmi2"} <= cpu_flags() else BACKENDS[:2]


def runnable_lane_backends():
    """With AVX2 it is both: where IFMA is missing, a Build emulates its instructions."""
    return LANE_BACKENDS if AVX2_FLAGS | {"adx"} <= cpu_flags() else []


def need(program):
    if shutil.which(program) is None:
        pytest.skip(f"{program} is not installed")


def run(*command, **options):
    """Run a command that must succeed, and return its output."""
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


class Build(NamedTuple):
    variant: str = "fast"
    backend: str | None = None
    compiler: str = "cc"
    flags: tuple[str, ...] = ("-O0", *SANITIZERS, "-DEDB_CHECKED")

    def __str__(self):
        return f"{self.variant}-{self.backend or 'default'}-{self.compiler}{self.flags[0]}"

    def command(self, library=LIBRARY):
        need(self.compiler)
        macros = [f"-DEDB_VARIANT=EDB_VARIANT_{self.variant.upper().replace('-', '_')}"]
        if self.variant == "overoptimized":
            macros.append("-DEDB_ALLOW_SECRET_LEAKS")
        if self.backend is not None:
            if self.backend not in ["words32", *runnable_backends(), *runnable_lane_backends()]:
                pytest.skip(f"not on this machine: it cannot run the {self.backend} back end")
            macros.append(f"-DEDB_BACKEND=EDB_BACKEND_{self.backend.upper()}")
        if self.backend == "ifma" and not cpu_flags() >= IFMA_FLAGS:
            macros.append("-DEDB_EMULATE_IFMA")
        return [self.compiler, *WARNINGS, *self.flags, *macros, f"-I{library / 'include'}"]

    def backend_name(self):
        """What edb_backend_name must say on this machine."""
        if self.backend is not None:
            return self.backend
        if self.variant == "tiny":
            return "compact"
        if self.variant != "fast":
            return runnable_backends()[:2][-1]
        if self.flags[0] in ("-O1", "-O2", "-O3") and cpu_flags() >= AVX2_FLAGS:
            return "ifma" if cpu_flags() >= IFMA_FLAGS else "avx2"
        return runnable_backends()[-1]

    def compile(self, source, folder, library=LIBRARY):
        """Return the object of `source`, a path within the library. Builds that give a file the
        same text and the same options share its object."""
        command = [word for word in self.command(library) if not word.startswith("-Wl,")]
        options = [word for word in command if not word.startswith(("-D", "-U", "-I"))]
        text = run(*command, "-E", "-P", source, cwd=library)
        name = hashlib.sha256(f"{options}{source}{text}".encode()).hexdigest()
        shared = Path(os.environ.get(OBJECTS_VARIABLE, folder)) / f"{name}.o"
        if not shared.exists():
            unfinished = shared.with_suffix(f".{os.getpid()}")
            run(*command, "-c", source, "-o", unfinished, cwd=library)
            unfinished.replace(shared)
        return shared

    def objects(self, folder, library=LIBRARY, without=()):
        """The library's objects, but for the files whose names start with one of `without`."""
        names = sorted(path.name for path in (library / "src").glob("*.c"))
        kept = [name for name in names if not name.startswith(without)]
        return [self.compile(f"src/{name}", folder, library) for name in kept]

    def link(self, program, folder, library=LIBRARY):
        """Build `program`_server.c, and return the executable."""
        # These two include a back end's source, to reach its static functions.
        served = "fma" if SERVE_FMA in self.flags else self.backend
        replaced = {"arithmetic": ("backend",), "lanes": (f"backend_{served}.c",)}
        objects = self.objects(folder, library, replaced.get(program, ()))
        main = self.compile(f"tests/{program}_server.c", folder, library)
        run(*self.command(library), main, *objects, "-o", folder / program)
        return folder / program


# What users get by default, with every back end in it.
FOR_SPEED = Build("fast", None, "gcc", ("-O3",))


class ServerDiedError(Exception):
    pass


class Server:
    """A running test program. It is started again after a crash, so that examples can shrink."""

    def __init__(self, *command):
        self.command = command
        self.process = None

    def __call__(self, name, *arguments):
        if self.process is None:
            pipe = subprocess.PIPE
            self.process = subprocess.Popen(
                self.command, stdin=pipe, stdout=pipe, stderr=pipe, text=True
            )
        words = [name, *(bytes(argument).hex() or "-" for argument in arguments)]
        print(*words, file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        if not line.endswith("\n"):
            raise ServerDiedError(self.close())
        return [bytes.fromhex(field.strip("-")) for field in line.split()]

    def close(self):
        """Stop the program, and return what it wrote to standard error."""
        process, self.process = self.process, None
        return process.communicate(timeout=60)[1] if process else ""
