"""Writes the directories that the fuzzer is given. Nothing in their names is a hint."""

import shutil
import subprocess
from pathlib import Path

from edbench_harness.base.files import locked
from edbench_harness.base.paths import IMPLS_DIR, cache_dir
from edbench_harness.build.recipe import HARNESS_INCLUDES, code_hash, short_hash
from folders import copy_of_peer
from planted.catalogue import HERE

FAULTS_DIR = HERE.parent / "faults"
_BATCH_MANIFEST = (
    'name = "candidate"\napi = "supercop"\nsha512 = "shared"\ncapabilities = ["batch"]\n'
)
_STRICT_S = """
static int s_too_big(const unsigned char *s) {
  unsigned char wide[64] = {0};
  memcpy(wide, s, 32);
  sc_reduce(wide);
  return memcmp(wide, s, 32) != 0;
}
"""


def _compile_arithmetic(ref10, output):
    """Assembly is not compiled again for each profile, so the wrapper builds in a second."""
    lines = []
    for path in sorted([*ref10.glob("[fg]e_*.c"), *ref10.glob("sc_*.c")]):
        # Several files have static functions of these names.
        lines += [f"#undef {n}\n#define {n} {n}_{path.stem}" for n in ("load_3", "load_4")]
        lines.append(f'#include "{path.name}"')
    lines.append('#include "arithmetic.inc"\n')
    includes = [f"-I{folder}" for folder in (ref10, HERE, *HARNESS_INCLUDES)]
    command = ["gcc", "-O2", "-fwrapv", "-fPIC", "-S", *includes, "-xc", "-", "-o", output]
    subprocess.run(command, input="\n".join(lines), text=True, check=True)


def _write_wrappers(root):
    ref10 = copy_of_peer("ref10", root / "ref10")
    plain = root / "candidate"
    plain.mkdir()
    for path in (*HERE.glob("*.[ch]"), FAULTS_DIR / "api.h"):
        shutil.copy(path, plain)
    _compile_arithmetic(ref10, plain / "arithmetic.s")
    batch = Path(shutil.copytree(plain, root / "batch" / "candidate"))
    (batch / "impl.toml").write_text(_BATCH_MANIFEST + '[build]\nsources = ["*.c", "*.s"]\n')
    (plain / "batch.c").unlink()


def wrapper(batch=False):
    """A plain SUPERCOP directory, or one with a manifest that declares only its batch call."""
    sources = (code_hash(HERE), Path(__file__).read_text(), code_hash(IMPLS_DIR / "ref10"))
    root = cache_dir() / "planted" / short_hash(*sources)
    with locked(root.with_suffix(".lock")):
        if not (root / "complete").exists():
            shutil.rmtree(root, ignore_errors=True)
            _write_wrappers(root)
            (root / "complete").touch()
    return root / "batch" / "candidate" if batch else root / "candidate"


def strict_ref10(folder):
    source = copy_of_peer("ref10", folder) / "open.c"
    text = source.read_text()
    assert "sm[63] & 224" in text
    text = text.replace("int crypto_sign_open(", _STRICT_S + "int crypto_sign_open(")
    source.write_text(text.replace("sm[63] & 224", "s_too_big(sm + 32)"))
    return folder


def ours(folder):
    """The wrapper of ../faults, which has no fault unless one is chosen."""
    shutil.copytree(IMPLS_DIR / "ours" / "src", folder)
    for path in (*(IMPLS_DIR / "ours" / "include").glob("*.h"), *FAULTS_DIR.glob("*.[ch]")):
        shutil.copy(path, folder)
    return folder
