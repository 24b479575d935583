"""Tells whether an instruction works on secrets, by the registers that QEMU logs around it."""

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise, product
from pathlib import Path

from edbench_differential.leak.coverage import Shape
from edbench_harness.base.tools import run_client
from edbench_harness.session.subject import Subject
from edbench_harness.sites.process import Runner

_SLOWNESS = 60
_LONGEST_INSTRUCTION = 15
_STEP = re.compile(r"(?m)^Trace \d+: \S+ \[[0-9a-f]+/([0-9a-f]+)/.*$")
_VALUE = re.compile(r"\b(?:0x)?([0-9a-f]{8,16})\b")

Registers = tuple[str, ...]  # in the log's order, whatever the target


def _command(subject: Subject, addresses: Collection[int], log: Path) -> list[str]:
    program, *options = subject.target.emulator
    if "one-insn-per-tb" not in run_client(program, [program, "-h"]):
        options += ["-singlestep"]
    elif subject.target.bare_metal:
        options += ["-accel", "tcg,one-insn-per-tb=on"]
    else:
        options += ["-one-insn-per-tb"]
    ranges = ",".join(f"{address:#x}+{_LONGEST_INSTRUCTION + 1}" for address in addresses)
    options += ["-d", "exec,cpu,nochain", "-dfilter", ranges, "-D", str(log)]
    return [program, *options, *subject.target.emulator_arguments(subject.executable)]


def _executions(log: str, addresses: Collection[int]) -> Iterator[tuple[int, Registers, Registers]]:
    """The registers before and after each. After a call, the next step logged is its return."""
    _, *parts = _STEP.split(log)
    steps = [
        (int(address, 16), tuple(_VALUE.findall(dump)))
        for address, dump in zip(parts[::2], parts[1::2], strict=True)
    ]
    for (address, before), (_, after) in pairwise(steps):
        if address in addresses:
            yield address, before, after


def _watch(
    subject: Subject, addresses: Collection[int], shapes: Sequence[Shape], seeds: Sequence[bytes]
) -> dict[int, list[tuple[Registers, Registers]]]:
    seen = defaultdict(list)
    with (
        tempfile.NamedTemporaryFile("r", prefix="edbench-", errors="replace") as log,
        Runner(_command(subject, addresses, Path(log.name)), _SLOWNESS) as runner,
    ):
        runner.call(shapes[0].request(seeds[0]))
        log.seek(0, os.SEEK_END)  # past what a library does only once
        for shape, seed in product(shapes, seeds):
            runner.call(shape.request(seed))
            for address, before, after in _executions(log.read(), addresses):
                seen[address].append((before, after))
    return seen


def fed_with_secrets(
    subject: Subject, addresses: Collection[int], shapes: Sequence[Shape], seeds: Sequence[bytes]
) -> set[int]:
    """Those whose results depend on the secret. A result is any register that one ever changes."""
    varied = _watch(subject, addresses, shapes, seeds)
    # A counter changes results too, but does so alike when the secret stays the same.
    fixed = _watch(subject, addresses, shapes, [seeds[0]] * len(seeds))

    def differs(address: int) -> bool:
        outputs = {
            at
            for before, after in varied[address] + fixed[address]
            for at, (old, new) in enumerate(zip(before, after, strict=False))
            if old != new
        }
        one, other = (
            [after[at] for _, after in run[address] for at in outputs] for run in (varied, fixed)
        )
        return one != other

    return set(filter(differs, addresses))
