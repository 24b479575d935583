"""Which back end a build gets, and the generated names that let back ends share a file."""

import shutil
import subprocess
import sys

import pytest

from edb_build import LIBRARY, need, run

pytestmark = pytest.mark.extended

GENERATOR = LIBRARY / "tools/generate_names.py"


def preprocess(text, target, macros):
    need("clang")
    words = (macro.split("=") for macro in macros.split())
    defines = [f"-DEDB_{kind}=EDB_{kind}_{value}" for kind, value in words]
    command = [
        "clang",
        f"--target={target}",
        "-O2",
        *defines,
        f"-I{LIBRARY / 'src'}",
        "-E",
        "-P",
        "-",
    ]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("target", "macros", "field"),
    [
        ("x86_64-linux-gnu", "", "portable64 64"),
        ("x86_64-linux-gnu", "BACKEND=AVX2", "adx 64"),
        ("i686-linux-gnu", "BACKEND=IFMA", "portable32 32"),
        ("aarch64-linux-gnu", "", "aarch64 64"),
        ("aarch64-linux-gnu", "VARIANT=COMB", "portable64 64"),
        ("thumbv7em-none-eabi", "VARIANT=COMB", "umaal 32"),
        ("thumbv6m-none-eabi", "", "words32 32"),
        ("thumbv8m.base-none-eabi", "", "words32 32"),
        ("thumbv7m-none-eabi", "", "thumb2 32"),
        ("thumbv7m-none-eabi", "OPTIMIZE=SIZE", "words32 32"),
        ("riscv32-unknown-elf", "", "words32 32"),
        ("wasm32", "", "portable32 32"),
        ("thumbv7em-none-eabi", "VARIANT=TINY", "compact 32"),
        ("thumbv7em-none-eabi", "VARIANT=FIAT", "fiat32 32"),
        ("x86_64-linux-gnu", "VARIANT=FIAT", "fiat64 64"),
        # As released, a portable back end names these variants' own fields.
        ("x86_64-linux-gnu", "VARIANT=TINY BACKEND=PORTABLE32", "compact 32"),
        ("x86_64-linux-gnu", "VARIANT=FIAT BACKEND=PORTABLE32", "fiat32 32"),
        ("x86_64-linux-gnu", "VARIANT=FIAT BACKEND=PORTABLE64", "fiat64 64"),
    ],
)
def test_the_field_of_a_build(target, macros, field):
    done = preprocess('#include "config.h"\nEDB_FIELD EDB_WORD_BITS', target, macros)
    assert (done.stderr, done.stdout.strip()) == ("", field)


@pytest.mark.parametrize(
    ("macros", "cause"),
    [
        ("BACKEND=MISSPELT", "unknown EDB_BACKEND"),
        ("BACKEND=COMPACT", "which no other variant has"),
        ("VARIANT=TINY BACKEND=ADX", "has one field"),
        ("VARIANT=FIAT BACKEND=ADX", "FIAT32 and FIAT64 alone"),
        ("OPTIMIZE=MISSPELT", "unknown EDB_OPTIMIZE"),
        ("BACKEND=UMAAL", "needs ARMv7"),
    ],
)
def test_an_impossible_build_is_refused(macros, cause):
    done = preprocess('#include "config.h"', "x86_64-linux-gnu", macros)
    assert done.returncode and cause in done.stderr


def test_no_short_name_is_left_defined_after_the_back_ends():
    text = "".join(f'#include "{path}"\n' for path in sorted(LIBRARY.glob("src/backend_*.c")))
    macros = run("cc", "-O2", f"-I{LIBRARY / 'include'}", "-dM", "-E", "-", input=text)
    assert "#define EDB_INSTANCE " in macros
    assert [
        line for line in macros.splitlines() if line.split()[1].islower() and "EDB_LOCAL" in line
    ] == []


def test_the_names_match_their_generator(tmp_path):
    assert run(sys.executable, GENERATOR, "--check") == ""
    source = shutil.copytree(LIBRARY / "src", tmp_path / "src")
    with (source / "curve/paired_comb.h").open("a") as file:
        file.write("EDB_INLINE void unlisted(void) {}\n")
    command = [sys.executable, GENERATOR, "--check", "--source", source]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    stale = [f"{source}/curve/{name} is out of date" for name in ("names.h", "unnames.h")]
    assert (done.returncode, done.stderr.splitlines()) == (1, stale)
