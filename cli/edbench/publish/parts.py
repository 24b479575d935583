"""The commands that make up the reference run."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator

from edbench.publish import arm, bulk, small_cores
from edbench.publish.files import FOLDER, data_file
from edbench_harness import catalog
from edbench_harness.session.backends import cpu_flags
from edbench_harness.spec.operations import DEFAULT_OPERATIONS
from edbench_reports.views.fastest import is_peer

# The other targets each have a survey, in small_cores.
_TARGETS = "--arch=x86_64,x86,aarch64,armv7l,mips,cortex-m4"
_BLINDED = "ours-signed-comb,ours-blinded,ours-blinded-129,ours-blinded-129-projective"
_CURVES = ("--impl", "ours-fast,donna,libsodium,openssl,ref10", "--seconds=30")
_BATCHES = ("--impl", "ours-fast,ours-straus,ours-bos-coster,ours-pippenger,donna")
# Every other peer competes for the fastest. The first three would take most of the time, the next
# three fail the check, and the last is for ARM.
_LEFT_OUT = (
    *("ref", "tweetnacl", "tweetnacl-no-overlap"),
    *("libgcrypt", "wolfssl", "crypto-mb-plain", "wolfssl-asm"),
)


def peers_for(flags: set[str]) -> Iterator[str]:
    """Those that this CPU can run. Where it has AVX-512, each also runs as it would without."""
    for name, impl in catalog.built_in().items():
        if is_peer(name) and name not in _LEFT_OUT and flags.issuperset(impl.cpu_flags):
            yield name
            if "avx512f" in flags and "avx2" in impl.manifest.backends:
                yield f"{name}@avx2"


_RIVALS = (
    "--impl=ours-fast,ours-fast@adx",
    *(["--impl=ours-fast@avx2"] if "avx512ifma" in cpu_flags() else []),
    *(f"--impl={name}" for name in peers_for(cpu_flags())),
)
_SHORT = tuple(f"--op={op}" for op in (*DEFAULT_OPERATIONS, "x25519"))
# These stay out of the overview, whose figures all come from "bench".
CONTESTS = {
    "warm": ("bench", *_RIVALS, *_SHORT),
    "long": (
        "bench",
        *_RIVALS,
        "--op=sign",
        "--op=verify",
        "--message-bytes=100000",
    ),
    "cold": ("bench", *_RIVALS, *_SHORT, "--cache=cold"),
}
# The part "warm" of an earlier commit, cut down to the leaders. It is kept for its CPU's IFMA.
EARLIER_WITH_IFMA = "ifma-at-b9db5fa"
RUNS = {
    "bench": ("bench", _TARGETS, "--impl", "default"),
    **CONTESTS,
    "size": ("size", _TARGETS),
    "leak": ("leak", _TARGETS),
    # So that the overview has whole rows: these targets at -O3, and this machine at -Os too.
    "size-O3": ("size", _TARGETS, "--cflags=-O3"),
    "bench-Os": ("bench", "--cflags=-Os", "--op=keygen", "--op=sign", "--op=verify"),
    "leak-Os": ("leak", "--cflags=-Os"),
    "lengths": (
        "bench",
        *_CURVES,
        "--op=sign",
        "--op=verify",
        *(f"--message-bytes={4**n}" for n in range(2, 9)),
    ),
    "batches": (
        "bench",
        *_BATCHES,
        "--op=verify_batch",
        *(f"--batch={4**n}" for n in range(1, 7)),
    ),
    "blinding": ("bench", "--impl", _BLINDED, "--op=keygen", "--op=sign"),
    "dnssec": ("dnssec", _TARGETS, "--seconds=0.1"),
    "throughput": ("throughput", "--benchmark_repetitions=3", "--benchmark_min_time=0.05"),
    **bulk.RUNS,
    **arm.RUNS,
    **small_cores.RUNS,
}
_MAY_FIND_LEAKS = {"leak", *small_cores.RUNS}
_GROUPS = {arm.GROUP: list(arm.RUNS), small_cores.GROUP: list(small_cores.RUNS)}


def measure(names: list[str]) -> None:
    names = [each for name in names for each in _GROUPS.get(name, [name])]
    if unknown := [name for name in names if name not in RUNS]:
        sys.exit(f"no such part: {', '.join(unknown)}. There are {', '.join(RUNS)}.")
    for name in names or RUNS:
        started = time.monotonic()
        command = [
            sys.executable,
            "-m",
            "edbench",
            *RUNS[name],
            "--save",
            str(data_file(FOLDER, name)),
        ]
        environment = os.environ | {"EDBENCH_HOST_NAME": "reference"}
        status = subprocess.run(command, env=environment, stdout=subprocess.DEVNULL).returncode
        # Some peers leak on the Cortex-M0+ and M3, which is a result, and is published.
        if status and not (status == 1 and name in _MAY_FIND_LEAKS):
            sys.exit(f"{name} failed. To measure single parts: make publish ARGS={name}")
        print(f"{name}: {time.monotonic() - started:.0f} s", file=sys.stderr)
