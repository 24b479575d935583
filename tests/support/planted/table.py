"""Prints what RFC 8032's vectors, Wycheproof and the fuzzer each find of the planted faults."""

import os
import re
import signal
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from edbench_differential.check import single
from edbench_differential.check.examination import AbandonedError, Examination
from edbench_differential.vectors.sets import vector_sets
from edbench_harness import results
from edbench_harness.session import Selection, prepare
from folders import EDBENCH, edbench
from planted import directories
from planted.catalogue import FAULTS, RULES, Fault

# A hang ends the run anyway.
_FINDING = re.compile(r"^warning: candidate on \w+: (?!.* hung )", re.MULTILINE)


def with_fault(subject, fault):
    settings = (f"{key}={value}" for key, value in fault.environment.items())
    return replace(subject, command=("env", *settings, *subject.command))


def failed_vectors(subject, cases):
    """What differs from the file's own expectations. No model takes part."""
    summary = results.CheckSummary(depth="full")
    with subject.start() as runner, suppress(AbandonedError):
        exam = Examination("", runner, subject.implementation.manifest, summary, threading.Event())
        single.check_keygen(exam, cases)
        single.check_signing(exam, cases)
        verdicts = single.ask_verdicts(exam, cases)
        return {finding.case for finding in summary.findings} | {
            case.name
            for case, accepted in verdicts.items()
            if case.expected == ("invalid" if accepted else "valid")
        }
    return {finding.case for finding in summary.findings}


def vectors_find(subject, fault, cases):
    # ZIP-215 fails one Wycheproof case by design; that is not the fault.
    without = failed_vectors(with_fault(subject, replace(fault, name="")), cases)
    return bool(failed_vectors(with_fault(subject, fault), cases) - without)


def fuzz(folder, fault, output, options, cut_short=True):
    """Runs `edbench fuzz` until its time is up, or until it reports a finding."""
    output.mkdir(parents=True, exist_ok=True)
    command = [*EDBENCH, "fuzz", "--impl", folder, "--findings", output / "findings", *options]
    with (output / "log").open("w") as log:
        child = subprocess.Popen(
            [*command, "--save", output / "results.json"],
            env=os.environ | fault.environment,
            stdout=log,
            stderr=log,
        )
        while cut_short and child.poll() is None:
            time.sleep(0.1)
            if _FINDING.search((output / "log").read_text()):
                child.send_signal(signal.SIGINT)
                break
        child.wait()
    said = (output / "log").read_text()
    saved = (output / "results.json").exists()
    if cut_short and not saved and "Traceback" not in said:  # it was ending by itself
        return fuzz(folder, fault, output, options, cut_short=False)
    if "Traceback" in said or not saved:
        raise click.ClickException(f"{fault.name}: {said}")
    return child.returncode, results.load(output / "results.json").entries[0].fuzz


def fuzzer_cell(fault, output, options):
    folder = directories.wrapper(fault.needs_batch)
    _, summary = fuzz(folder, fault, output, options)
    if not summary.findings:
        return "**missed**"
    replays = [
        edbench("replay", finding.file, **fault.environment).returncode
        for finding in summary.findings
    ]
    seconds = min(finding.seconds for finding in summary.findings)
    return f"{seconds:.1f} s" + ("" if set(replays) == {1} else ", **does not replay**")


def print_faults(faults, output, options, parallel):
    (subject,) = prepare(Selection(impls=(str(directories.wrapper()),))).subjects
    sets = {vectors.name: vectors for vectors in vector_sets()}
    published = [sets[name].load() for name in ("rfc8032", "wycheproof")]

    def cells(fault):
        found = ["yes" if vectors_find(subject, fault, cases) else "no" for cases in published]
        return [*found, fuzzer_cell(fault, output / fault.name, options)]

    print("| Fault | What is wrong | RFC 8032 | Wycheproof | Fuzzer |\n|---|---|---|---|---|")
    kind, rows = None, []
    with ThreadPoolExecutor(parallel) as pool:
        for fault, row in zip(faults, pool.map(cells, faults), strict=True):
            if fault.kind != kind:
                kind = fault.kind
                print(f"| **{kind}** | | | | |")
            print(f"| `{fault.name}` | {fault.description} | {' | '.join(row)} |", flush=True)
            rows.append(row)
    totals = [sum(c not in ("no", "**missed**") for c in col) for col in zip(*rows, strict=True)]
    print(f"| **Found, of {len(rows)}** | | {' | '.join(map(str, totals))} |")
    return all("replay" not in row[-1] for row in rows)


def print_correct(output, options, parallel):
    correct = [
        ("ref10 with a strict S check", directories.strict_ref10(output / "a" / "candidate"), ""),
        ("edb25519", directories.ours(output / "b" / "candidate"), ""),
        *((f"the wrapper, `{rules}` rules", directories.wrapper(), rules) for rules in RULES),
        ("the wrapper with a batch call", directories.wrapper(batch=True), ""),
    ]

    def run(number):
        _, folder, rules = correct[number]
        return fuzz(folder, Fault("", "", "", rules), output / f"correct-{number}", options)

    print("| Correct directory | Calls | Exit status |\n|---|---|---|")
    with ThreadPoolExecutor(parallel) as pool:
        runs = list(pool.map(run, range(len(correct))))
    for (title, _, _), (status, summary) in zip(correct, runs, strict=True):
        print(f"| {title} | {sum(summary.calls.values()):,} | {status} |")
    return all(status == 0 for status, _ in runs)


@click.command(help=__doc__ + " NAMES are faults, or `correct`; the default is all of them.")
@click.argument("names", nargs=-1, type=click.Choice([*FAULTS, "correct"]), metavar="[NAMES]...")
@click.option("--seconds", default=60.0, show_default=True, help="The limit for each fault.")
@click.option("--seed", default=1, show_default=True)
@click.option("--parallel", default=1, type=click.IntRange(1), help="Runs at once, a core each.")
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the findings below this.")
def main(names, seconds, seed, parallel, keep):
    options = ["--seconds", str(seconds), "--seed", str(seed), "--jobs", "1"]
    faults = [fault for name, fault in FAULTS.items() if name in names or not names]
    with tempfile.TemporaryDirectory() as scratch:
        if keep:
            keep.mkdir(parents=True, exist_ok=True)
        output = Path(tempfile.mkdtemp(dir=keep or scratch)).resolve()
        sound = not faults or print_faults(faults, output, options, parallel)
        if "correct" in names or not names:
            print()
            sound &= print_correct(output, options, parallel)
    raise SystemExit(0 if sound else 1)


if __name__ == "__main__":
    main()
