"""The neon back end under QEMU, on aarch64 and on 32-bit Arm."""

import contextlib
import itertools
import random
import subprocess
import sys

import pytest
import test_edb_sums as sums
from test_edb_dispatch import assert_every_operation

import edb_model as model
from edb_build import LIBRARY, TESTS, Build, Server, ServerDiedError, need, run
from edb_cases import PLAIN, assert_follows_rfc8032
from edb_model import P, to_bytes
from edb_probe import calls_with, copy_with, faults, probe
from edb_rules import RULES, assert_prepared_verdicts, expected_status, items_by_key
from edb_strategies import element
from edb_x25519_cases import x25519

pytest.importorskip("z3")

from proofs import run as prover
from proofs.backends import OTHER_KERNELS
from proofs.contracts import neon_contract
from proofs.memory import Pointer

GCC = {"aarch64": "aarch64-linux-gnu-gcc", "arm": "arm-linux-gnueabihf-gcc"}
PROVED = {"aarch64": "neon", "arm": "neon-arm32"}
BY_NAME = {backend.name: backend for backend in OTHER_KERNELS}
WITHOUT_NEON = ("qemu-arm", "-cpu", "cortex-r5f")

# With the registers that some systems keep for themselves.
RESERVED = ("-fno-omit-frame-pointer", "-fPIC", "-static")
FORCED = "-DEDB_BACKEND=EDB_BACKEND_NEON"
CLANG_64, CLANG_32 = "--target=aarch64-linux-gnu", "--target=arm-linux-gnueabihf"
DEFAULT = {
    "aarch64": Build("fast", None, GCC["aarch64"], ("-O2", "-ffixed-x18", *RESERVED)),
    "arm": Build("fast", None, GCC["arm"], ("-O2", *RESERVED)),  # which does not promise NEON
}
OTHER_BUILDS = [
    ("aarch64", Build("fast", None, "clang", ("-O3", CLANG_64, "-ffixed-x18", *RESERVED))),
    ("aarch64", Build("fast", None, "clang", ("-O0", CLANG_64, FORCED, *RESERVED))),
    ("aarch64", Build("fast", None, GCC["aarch64"], ("-Os", FORCED, "-DEDB_CHECKED", "-static"))),
    ("arm", Build("fast", None, "clang", ("-O2", CLANG_32, "-mfpu=vfpv3-d16", *RESERVED))),
    ("arm", Build("fast", None, GCC["arm"], ("-O3", "-marm", "-mfpu=neon", *RESERVED))),
    ("arm", Build("fast", None, GCC["arm"], ("-O0", FORCED, *RESERVED))),
]


def emulator(machine):
    need(GCC[machine])  # clang too takes its C library and linker
    need(f"qemu-{machine}")
    return (f"qemu-{machine}",)


@pytest.fixture(scope="module", params=["aarch64", pytest.param("arm", marks=pytest.mark.extended)])
def machine(request):
    return request.param


@pytest.fixture(scope="module")
def api(machine, tmp_path_factory):
    command = (*emulator(machine), DEFAULT[machine].link("api", tmp_path_factory.mktemp("edb")))
    with contextlib.closing(Server(*command)) as server:
        yield server


def command_for(claim):
    """C that serves the claim's function: raw operands in, raw results out."""
    sizes = [output.region("").size for output in claim.outputs]
    arguments = [f"(void *)out[{i}]" for i in range(len(sizes))]
    arguments += [f"(void *)given[{i}]" for i in range(len(claim.inputs))]
    return f"""COMMAND({claim.function}) {{
        _Alignas(16) uint8_t given[7][160], out[4][160];
        for (size_t i = 0; i < count; i++) memcpy(given[i], in[i].bytes, in[i].length);
        {claim.function}({", ".join(arguments)});
        {"".join(f"reply(out[{i}], {size});" for i, size in enumerate(sizes))}
    }}"""


CLAIMS = {claim.function: claim for claim in neon_contract.all_claims()}


@pytest.fixture(scope="module")
def kernels(machine, tmp_path_factory):
    """Serves each function that the prover has a claim about, as gcc builds it."""
    folder = tmp_path_factory.mktemp("edb")
    entries = "".join(f"ENTRY({name})," for name in CLAIMS)
    (folder / "kernels.c").write_text(
        f"""{neon_contract.source(BY_NAME[PROVED[machine]])}
        #include "line_server.h"
        {"".join(map(command_for, CLAIMS.values()))}
        int main(void) {{ return serve((command[]){{{entries} {{0}}}}); }}"""
    )
    flags = ["-O2", "-w", "-static", "-ffunction-sections", "-Wl,--gc-sections", FORCED]
    flags += [f"-I{path}" for path in (LIBRARY / "src", LIBRARY / "include", TESTS)]
    flags += ["-mfpu=neon"] * (machine == "arm")
    command = (*emulator(machine), folder / "kernels")
    run(GCC[machine], *flags, folder / "kernels.c", "-o", folder / "kernels")
    with contextlib.closing(Server(*command)) as server:
        yield server


def draw(shape, rng):
    """The limbs of each lane: at their bounds, at 0, anywhere, or a mixture."""
    rules = [lambda most: most, lambda _: 0, lambda most: rng.randint(0, most)]
    kinds = [rng.choice([rules[:1], rules[:2], rules[2:], rules]) for _ in range(shape.lanes)]
    return [[rng.choice(kind)(most) for most in shape.bounds] for kind in kinds]


def spans(shape):
    for lane in range(shape.lanes):
        starts = (shape.place(None, limb, lane).offset for limb in range(len(shape.offsets)))
        yield [slice(start, start + shape.word_bytes) for start in starts]


def call(kernels, claim, operands):
    """Takes and gives the limbs of each lane of each element."""
    packed = [bytearray(shape.region("").size) for shape in claim.inputs]
    for raw, shape, lanes in zip(packed, claim.inputs, operands, strict=True):
        for span, limb in zip(itertools.chain(*spans(shape)), itertools.chain(*lanes), strict=True):
            raw[span] = limb.to_bytes(shape.word_bytes, "little")
    return [
        [[int.from_bytes(raw[span], "little") for span in lane] for lane in spans(shape)]
        for shape, raw in zip(claim.outputs, kernels(claim.function, *packed), strict=True)
    ]


def values(shapes, elements):
    both = zip(shapes, elements, strict=True)
    return [[shape.value(limbs) % P for limbs in lanes] for shape, lanes in both]


@pytest.mark.parametrize("name", CLAIMS)
def test_each_kernel_keeps_its_contract_on_extreme_limbs(kernels, name):
    claim, rng = CLAIMS[name], random.Random(name)
    for _ in range(60):
        operands = [draw(shape, rng) for shape in claim.inputs]
        results = call(kernels, claim, operands)
        expected = claim.results_for(values(claim.inputs, operands))
        assert values(claim.outputs, results) == [[x % P for x in lanes] for lanes in expected]
        for shape, lanes in zip(claim.outputs, results, strict=True):
            assert all(
                x <= most for lane in lanes for x, most in zip(lane, shape.bounds, strict=True)
            )


def test_products_and_doubles_are_those_of_the_portable_twin(kernels, edb_server):
    twin, rng = edb_server("arithmetic", Build(backend="portable32")), random.Random(1)

    def both_ways(name):
        claim = CLAIMS[name]
        operands = [draw(shape, rng) for shape in claim.inputs]
        results = values(claim.outputs, call(kernels, claim, operands))
        return operands, [to_bytes(value) for lanes in results for value in lanes]

    for _ in range(40):
        (a, b), products = both_ways("duo_multiply")
        for i in range(2):
            assert twin("multiply", element(a[i], 3), element(b[i], 2), (2, 0, 1)) == [products[i]]
        (a,), squares = both_ways("duo_square")
        assert [twin("square", element(lane, 1))[0] for lane in a] == squares
        ((x, y), (t, z)), (x2, y2, t2, z2) = both_ways("step_double")
        point = [element(limbs, 1) for limbs in (x, y, z, t)]
        assert twin("group_law", *point, *point)[8:] == [x2, y2, z2, t2]


@pytest.mark.extended
def test_the_provers_models_give_the_limbs_that_qemu_gives(machine, kernels):
    need("clang")
    build, rng = prover.Build(BY_NAME[PROVED[machine]]), random.Random(1)
    for claim, _ in itertools.product(build.claims, range(3)):
        interpreter = build.machine()
        operands = [draw(shape, rng) for shape in claim.inputs]
        regions = [shape.region("") for shape in (*claim.outputs, *claim.inputs)]
        for shape, region, lanes in zip(
            claim.inputs, regions[len(claim.outputs) :], operands, strict=True
        ):
            for lane, limbs in enumerate(map(iter, lanes)):
                shape.fill(interpreter.memory, region, lane, lambda _, limbs=limbs: next(limbs))
        interpreter.call(f"@{claim.function}", [*map(Pointer, regions)])
        modelled = [
            [shape.read(interpreter.memory, region, lane) for lane in range(shape.lanes)]
            for shape, region in zip(claim.outputs, regions, strict=False)
        ]
        assert modelled == call(kernels, claim, operands), claim


def assert_keys_are_right(api):
    """With 64 keys and nonces, each offset takes nearly every entry of every block."""
    rng = random.Random(1)
    for seed in (rng.randbytes(32) for _ in range(64)):
        key, _, signature, *_ = api("sign", seed, b"")
        assert (key, signature) == model.sign(seed, b"")


def test_every_operation_is_right_and_leaves_no_secret(machine, api, tmp_path):
    assert api("backend") == [b"neon"]
    assert_every_operation(api)
    assert_keys_are_right(api)
    assert faults(probe(DEFAULT[machine], tmp_path, emulator=emulator(machine))) == {}


@pytest.mark.parametrize("rules", RULES)
def test_verdicts_on_the_edges_of_each_rule_set(api, rules):
    for item in itertools.chain(*items_by_key().values()):
        signature, key, message = item
        answers = api("verify_form", signature, key, [PLAIN, rules], b"", message, message)
        assert answers == [expected_status(item, rules)] * 2
    assert_prepared_verdicts(api, rules, size=rules % 2, least_items=4)


def test_x25519_against_integers(api):
    rng = random.Random(1)
    edges = [to_bytes(u) for u in (0, 1, P - 2, P - 1, P, P + 2, 2**256 - 1)]
    for peer in (*edges, *(rng.randbytes(32) for _ in range(8))):
        secret = rng.choice([bytes(32), b"\xff" * 32, rng.randbytes(32)])
        expected = [x25519(secret, to_bytes(9)), x25519(secret, peer)]
        assert api("x25519", secret, peer)[:2] == expected


def test_sums_of_hard_scalars_and_in_wide_windows(machine, tmp_path):
    command = (*emulator(machine), DEFAULT[machine].link("sums", tmp_path))
    with contextlib.closing(Server(*command)) as server:
        sums.test_each_point_is_decoded_into_its_own_slot(server, 11)
        for name in sums.HARD_SCALARS:
            sums.test_hard_scalars(server, name)
        sums.test_sums_at_the_length_of_a_pass(server, "straus", 66)
        for count, bits in ((130, 252), (8193, 11)):
            sums.test_wide_windows(server, count, bits)


@pytest.mark.extended
@pytest.mark.parametrize(("name", "build"), OTHER_BUILDS, ids=str)
def test_so_it_is_in_other_builds(name, build, tmp_path):
    with contextlib.closing(Server(*emulator(name), build.link("api", tmp_path))) as server:
        assert server("backend") == [b"neon"]
        assert_every_operation(server)
    assert faults(probe(build, tmp_path, emulator=emulator(name))) == {}


@pytest.mark.extended
def test_a_processor_without_neon_gets_umaal(tmp_path):
    emulator("arm")
    with contextlib.closing(Server(*WITHOUT_NEON, DEFAULT["arm"].link("api", tmp_path))) as server:
        assert server("backend") == [b"umaal"]
        assert_every_operation(server)
    assert faults(probe(DEFAULT["arm"], tmp_path, emulator=WITHOUT_NEON)) == {}


@pytest.mark.extended
def test_the_amalgamation_keeps_neon_to_its_own_functions(tmp_path):
    emulator("arm")
    run("make", "-C", LIBRARY, "amalgamation", f"BUILD={tmp_path}")
    sources = (tmp_path / "fast/amalgamation/edb25519.c", LIBRARY / "tools/self_test.c")
    run(*DEFAULT["arm"].command(), "-O3", *sources, "-o", tmp_path / "self_test")
    for command in (emulator("arm"), WITHOUT_NEON):
        run(*command, tmp_path / "self_test")


@pytest.mark.extended
def test_that_processor_catches_a_choice_that_ignores_it(tmp_path):
    emulator("arm")
    library = copy_with(tmp_path, ("src/cpu.c", "1 << 12", "1 << 6"))
    faulty = Server(*WITHOUT_NEON, DEFAULT["arm"].link("api", tmp_path, library))
    with pytest.raises(ServerDiedError, match="Illegal instruction"):
        assert_follows_rfc8032(faulty)


@pytest.mark.extended
def test_a_scan_that_stops_early_is_caught(machine, tmp_path):
    scan = "src/neon/multiply_base.h"
    library = copy_with(
        tmp_path,
        (scan, "(edb_base_comb_by_fours + block + 1)", "(edb_base_comb_by_fours[block] + 7)"),
        (scan, "turns = EDB_COMB_ENTRIES", "turns = EDB_COMB_ENTRIES - 1"),
    )
    command = (*emulator(machine), DEFAULT[machine].link("api", tmp_path, library))
    with contextlib.closing(Server(*command)) as faulty, pytest.raises(AssertionError):
        assert_keys_are_right(faulty)


@pytest.mark.extended
def test_registers_that_the_rest_of_the_build_lacks_must_be_wiped(tmp_path):
    library = copy_with(tmp_path, ("src/neon/target.h", "WIPE_UPPER_NEON_REGISTERS()", "(void)0"))
    rows = probe(DEFAULT["arm"], tmp_path, library, emulator("arm"))
    assert {"sign", "x25519"} <= set(calls_with("registers", rows))


def test_the_kernels_match_their_generator(tmp_path):
    def check(folder):
        command = [sys.executable, "-m", "neon", "--check", "--folder", folder]
        done = subprocess.run(command, cwd=LIBRARY / "tools", capture_output=True, text=True)
        return done.returncode, done.stderr

    changed = copy_with(tmp_path, ("src/neon/kernels_aarch64.h", "umlal", "umlsl")) / "src/neon"
    assert check(LIBRARY / "src/neon") == (0, "")
    assert check(changed) == (1, f"{changed / 'kernels_aarch64.h'} is out of date\n")


@pytest.mark.extended
@pytest.mark.parametrize(
    "flags",
    [
        "-mfpu=vfpv3-fp16",
        "-march=armv7ve+fp",
        "-mcpu=cortex-a9+nosimd",
        "-march=armv8-a -mfpu=fp-armv8",
    ],
)
def test_it_compiles_beside_any_floating_point_unit(flags, tmp_path):
    build = Build("fast", None, GCC["arm"], ("-O2", *flags.split()))
    assert "edb_neon_base_multiple" in run("nm", build.compile("src/backend_neon.c", tmp_path))
