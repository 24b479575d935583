"""The words of SUPERCOP's data records, and how a run is written as such records."""

import gzip
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from edbench_harness.base.files import write_atomically
from edbench_harness.catalog.supercop import PRIMITIVE_DIR
from edbench_harness.results import Entry, Host, Results
from edbench_harness.results.stabilized import central_value, timings
from edbench_harness.spec.targets import TARGETS
from edbench_harness.supercop.counters import counter_name

RELEASE = "20260330"  # the one whose method and records these follow
KINDS = {"keygen": "keypair_cycles", "sign": "cycles", "verify": "open_cycles"}
UNSAFE_PREFIX = "UNSAFE:"  # in place of a version, so that the warning travels with the figures
_GOALS = ("goal-constbranch", "goal-constindex")


def security_model(folder: Path) -> str:
    """As in SUPERCOP, timingleaks says only that the folder makes no claim."""
    claimed = all((folder / goal).exists() for goal in _GOALS)
    return "constbranchindex" if claimed else "timingleaks"


def _word(text: str) -> str:
    return re.sub(r"\s", "_", text.strip()) or "-"


def series_words(samples: Sequence[int]) -> str:
    central = central_value(samples)
    return f"{central} " + "".join(f"{sample - central:+d}" for sample in samples)


def _records(entry: Entry, host: Host) -> Iterator[str]:
    assert entry.build
    version = UNSAFE_PREFIX + entry.unsafe if entry.unsafe else entry.build.source
    yield f"implementation {PRIMITIVE_DIR}/{_word(entry.impl)} {_word(version)}"
    yield from ("outputbytes 64", "publickeybytes 32", "secretkeybytes 64")
    yield f"cpuid {_word(host.cpu)}"
    if entry.series[0].unit == "ns":
        yield "cpucycles_persecond 1000000000"
    yield f"cpucycles_implementation {_word(counter_name(entry.series[0]))}"
    built = re.fullmatch(r"(.*?)(?: (\d\S*))?", entry.build.compiler, re.S)
    assert built
    yield f"compiler {_word(f'{built[1]} {entry.build.flags}')} {built[2] or '-'}"
    passes = [(round_, series) for series in entry.series for round_ in series.rounds]
    for round_, series in sorted(passes, key=lambda pair: pair[0].number):
        length = "-" if series.op == "keygen" else series.message_bytes
        yield f"{KINDS[series.op]} {length} {series_words(timings(series, round_))}"


def write_data(run: Results, measured: Sequence[tuple[Entry, str]], path: Path) -> None:
    """Writes the entries, each with its security model. A name that ends in .gz is compressed."""
    hosts = {host.name: host for host in run.hosts}
    lines = []
    for entry, model in measured:
        short_name = re.sub(r"[^a-z0-9]", "", entry.host.rpartition("@")[2].lower()) or "host"
        abi = (*(TARGETS[entry.arch].supercop_abis if entry.arch in TARGETS else ()), entry.arch)[0]
        start = f"{RELEASE} {short_name} {abi} {run.created:%Y%m%d} crypto_sign ed25519/{model}"
        lines += [f"{start} {record}\n" for record in _records(entry, hosts[entry.host])]
    content = "".join(lines).encode(errors="replace")
    write_atomically(path, gzip.compress(content) if path.suffix == ".gz" else content)
