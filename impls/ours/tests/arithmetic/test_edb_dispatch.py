"""One binary on processors of every age: it picks code that they can run, and is right with it."""

import contextlib
import itertools
import re

import pytest

from edb_build import FOR_SPEED, Build, Server, ServerDiedError, cpu_flags, need, run
from edb_cases import PLAIN, assert_follows_rfc8032, edge_cases, rfc8032_vectors
from edb_probe import copy_with, faults, probe
from edb_x25519_cases import assert_follows_rfc7748

OK, INVALID = b"\x00", b"\xff"
BUILDS = {
    "x86_64": FOR_SPEED,
    # Of gcc and clang at any level, this goes deepest into the stack.
    "i386": Build("fast", None, "clang", ("-O2", "--target=i686-linux-gnu", "-static")),
}
MODELS = [
    ("x86_64", "qemu64", "portable64"),
    ("x86_64", "Nehalem", "portable64"),
    ("x86_64", "SandyBridge", "portable64"),  # AVX without AVX2
    ("x86_64", "Haswell", "avx2"),  # AVX2 without ADX
    ("x86_64", "Haswell,-xsave", "portable64"),  # the system does not save the registers
    ("x86_64", "Broadwell", "avx2"),
    ("x86_64", "Broadwell,-avx2", "adx"),
    ("x86_64", "Broadwell,-fma", "adx"),
    ("x86_64", "Broadwell,-xsave", "adx"),
    ("i386", "pentium2", "portable32"),
    ("i386", "SandyBridge", "portable32"),
    ("i386", "Haswell,-xsave", "portable32"),
    ("i386", "Haswell", "avx2"),
]

pytestmark = pytest.mark.skipif(
    not cpu_flags(), reason="not on this machine: the builds are made on x86_64"
)


def program_for(edb_server, machine):
    if machine == "i386":
        need("i686-linux-gnu-gcc")  # for its C library and linker
    return edb_server("api", BUILDS[machine]).command[0]


def emulated(machine, model, *command):
    need(f"qemu-{machine}")
    return contextlib.closing(Server(f"qemu-{machine}", "-cpu", model, *command))


def assert_every_operation(api):
    assert_follows_rfc8032(api)
    assert_follows_rfc7748(api)
    valid = [(signature, key, message) for _, key, message, signature in rfc8032_vectors()[:4]]
    for items in (valid[:3], valid * 40):
        assert api("batch", bytes(32), [0, 0], *itertools.chain(*items))[0] == OK
    cases = edge_cases()[:40]
    verdicts = api("batch", bytes(32), [0, 0], *itertools.chain(*(case.item for case in cases)))[1]
    assert list(verdicts) == [case.valid for case in cases]
    signature, key, message = valid[1]
    for size in range(2):
        pairs = signature, message, signature, b"another"
        assert api("prepared", key, [PLAIN, 0, size, 0, 0], b"", *pairs)[2:] == [OK, INVALID]


@pytest.mark.parametrize(("machine", "model", "backend"), MODELS)
def test_each_processor_gets_code_that_it_can_run(edb_server, machine, model, backend):
    with emulated(machine, model, program_for(edb_server, machine)) as api:
        assert api("backend") == [backend.encode()]
        assert_every_operation(api)


def test_a_thread_that_traps_inexact_results_can_verify(tmp_path):
    (tmp_path / "trap.c").write_text(
        "#include <xmmintrin.h>\n__attribute__((constructor)) static void trap(void) {\n"
        "    _mm_setcsr(_mm_getcsr() & ~_MM_MASK_INEXACT);\n}\n"
    )
    run("gcc", "-c", "trap.c", cwd=tmp_path)
    build = FOR_SPEED._replace(flags=(*FOR_SPEED.flags, f"-Wl,{tmp_path}/trap.o"))
    with contextlib.closing(Server(build.link("api", tmp_path))) as api:
        assert_every_operation(api)


@pytest.mark.extended
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_fast_math_changes_no_result(edb_server, compiler):
    assert_every_operation(edb_server("api", Build("fast", "avx2", compiler, ("-Ofast",))))


@pytest.mark.extended
def test_the_32_bit_build_on_this_processor(edb_server, tmp_path):
    """The only run of its AVX-512 code, which QEMU lacks."""
    with contextlib.closing(Server(program_for(edb_server, "i386"))) as api:
        try:
            name = api("backend")
        except OSError:
            pytest.skip("not on this machine: it runs no 32-bit programs")
        expected = FOR_SPEED.backend_name()
        assert name == [(expected if expected in ("avx2", "ifma") else "portable32").encode()]
        assert_every_operation(api)
    assert faults(probe(BUILDS["i386"], tmp_path)) == {}


def vector_blocks(program, log, *request):
    """The addresses of the blocks of avx2 code that a request runs through, in order."""
    with emulated("i386", "Haswell", "-d", "exec,nochain", "-D", log, program) as api:
        api(*request)
    return re.findall(r"\[\w+/(\w+)/.*\] \w*(?:avx2|fma|ladder)_", log.read_text())


@pytest.mark.extended
def test_32_bit_vector_code_takes_one_path_for_every_secret(edb_server, tmp_path):
    """Valgrind has no AVX2 on 32-bit x86. Verification shows that a second path would be seen."""
    program, log = program_for(edb_server, "i386"), tmp_path / "log"
    for name in ("sign", "x25519"):
        secrets = bytes(32), b"\xff" * 32, bytes(range(32))
        first, *others = (vector_blocks(program, log, name, each, b"\x09" * 32) for each in secrets)
        assert first and all(path == first for path in others)
    items = [(signature, key, message) for _, key, message, signature in rfc8032_vectors()[:2]]
    first, second = (vector_blocks(program, log, "verify", *item) for item in items)
    assert first != second


def test_emulation_catches_a_choice_that_ignores_the_system(tmp_path):
    library = copy_with(tmp_path, ("src/cpu.c", "CPU_SAVES_YMM = 0x06", "CPU_SAVES_YMM = 0"))
    program = FOR_SPEED.link("api", tmp_path, library)
    with (
        emulated("x86_64", "Haswell,-xsave", program) as api,
        pytest.raises(ServerDiedError, match="Illegal instruction"),
    ):
        assert_follows_rfc8032(api)
