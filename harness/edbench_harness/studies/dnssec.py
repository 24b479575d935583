"""The DNSSEC study: Ed25519 against ECDSA P-256, signing and verifying an RRSIG's input."""

import hashlib
import random
import struct
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.jobs import parallel_map
from edbench_harness.base.paths import STUDIES_DIR
from edbench_harness.base.progress import Progress
from edbench_harness.build.ninja_plan import build_runners
from edbench_harness.build.recipe import short_hash, studies_flag
from edbench_harness.measure.calls import reference_subject
from edbench_harness.measure.emulation.emulators import provide_emulators
from edbench_harness.measure.emulation.tracer import only_when_traced, traced
from edbench_harness.measure.inputs import answered
from edbench_harness.results import Round, Series, Unit
from edbench_harness.session import Session
from edbench_harness.session.session import Cause
from edbench_harness.session.subject import Subject
from edbench_harness.sites.process import Runner
from edbench_harness.spec import protocol
from edbench_harness.spec.protocol import Request, SignedMessage, Status, Timed
from edbench_harness.spec.studies.dnssec import BULK_OP, BULK_SIZE, KEPT, P256

# The secret key of RFC 8080's first example.
EXAMPLE_SEED = b"82260384628080122645190204142262"
_CALLS = 128
_COUNTED_CALLS = 6

# Each further row: the implementation that it links, its adapter, and its defines.
_ROWS = {
    f"ours-fast{KEPT}": ("ours-fast", "ours_kept.c", ("-DEDBENCH_HAS_SIGN_MANY",)),
    f"donna{KEPT}": ("donna", "donna_kept.c", ()),
    f"openssl{KEPT}": ("openssl", "openssl_kept.c", ()),
    P256: ("openssl", "p256.c", ()),
    f"{P256}{KEPT}": ("openssl", "p256.c", ("-DKEEP_KEYS=1",)),
}


def signed_data(inception: int = 1438207200) -> bytes:
    """What the RRSIG of RFC 8080's first example covers (RFC 4034, section 3.1.8.1)."""
    owner, exchange = b"\7example\3com\0", b"\4mail\7example\3com\0"
    rrsig = struct.pack(">HBBIIIH", 15, 15, 2, 3600, 1440021600, inception, 3613) + owner
    return rrsig + owner + struct.pack(">HHIHH", 15, 1, 3600, 2 + len(exchange), 10) + exchange


def _add_rows(session: Session, progress: Progress) -> None:
    for base in session.sound_subjects:
        for name, (linked, adapter, defines) in _ROWS.items():
            if base.name != linked:
                continue
            library = [source for source in base.recipe.sources if source.stem != "adapter"]
            cflags = [flag for flag in base.recipe.cflags if not flag.startswith("-DEDBENCH_HAS_")]
            recipe = replace(
                base.recipe,
                slot=short_hash(base.recipe.slot, name),
                sources=(STUDIES_DIR / adapter, *library),
                cflags=(*cflags, *defines, studies_flag()),
            )
            entry = base.entry.model_copy(update={"impl": name, "series": [], "check": None})
            session.results.entries.append(entry)
            (built,) = build_runners(base.toolchain, [recipe], Progress())
            if isinstance(built, EdbenchError):
                session.skip(entry, built, progress)
                session.fall_short(Cause.NOT_RUN, name)
            else:
                command = base.site.install(built)
                session.subjects.append(
                    replace(base, executable=built, command=command, entry=entry)
                )


class _WrongError(Exception):
    """The row gave a wrong answer, so it gets no figure."""


@dataclass
class _Row:
    """One scheme's runner, with keys and signatures that it has made and that were checked."""

    subject: Subject
    runner: Runner
    requests: dict[str, list[Request]]
    signatures: list[tuple[bytes, ...]] | None  # unless they are random
    in_bulk: Sequence[tuple[bytes, ...]]  # the right replies to BULK_OP

    def timed(self, op: str) -> list[Timed]:
        """Without the first call, which meets the key and warms the caches."""
        requests = self.requests[op]
        reply = self.runner.call(protocol.measure(requests))
        timings = protocol.measure_result(reply)
        outputs = [each.reply.fields for each in timings]
        if len(timings) != len(requests) or any(t.reply.status != Status.OK for t in timings):
            raise _WrongError(f"{op} failed while it was timed {reply.detail}")
        if op == "sign" and self.signatures and outputs != self.signatures:
            raise _WrongError("a wrong signature while it was timed")
        if op == BULK_OP and outputs != self.in_bulk:
            raise _WrongError("a wrong signature while it was timed in bulk")
        if op == "sign" and not self.signatures:
            key, _, message = self.requests["verify"][-1].fields
            last = protocol.verify(SignedMessage(key, outputs[-1][0], message))
            if self.runner.call(last).status != Status.OK:
                raise _WrongError("a signature that does not verify")
        return timings[1:]


def _start_row(subject: Subject, runner: Runner, reference: Runner, calls: int) -> _Row:
    """The inception time differs in each call, so that no branch predictor learns the input."""
    kept, is_p256 = subject.name.endswith(KEPT), subject.name.startswith(P256)
    bulk_calls = min(calls, _CALLS // BULK_SIZE) * (BULK_OP in runner.handshake.capabilities)
    records = range(max(calls, bulk_calls * BULK_SIZE))
    seeds = [
        hashlib.sha256(b"zone %d" % n).digest() if n and not kept else EXAMPLE_SEED for n in records
    ]
    messages = [signed_data(1438207200 + n) for n in records]
    maker = runner if is_p256 else reference
    pairs = [call.expected for call in answered(maker, list(map(protocol.keygen, seeds)))]
    signs = answered(
        maker, [protocol.sign(sk, m) for (_, sk), m in zip(pairs, messages, strict=True)]
    )
    items = [
        SignedMessage(pk, call.expected[0], message)
        for (pk, _), call, message in zip(pairs, signs, messages, strict=True)
    ]
    if runner.call(protocol.verify(items[0]._replace(message=messages[1]))).status != Status.REJECT:
        raise _WrongError("did not reject a forgery")
    requests = {
        "sign": [call.request for call in signs[:calls]],
        "verify": list(map(protocol.verify, items[:calls])),
    }
    groups = [slice(BULK_SIZE * n, BULK_SIZE * (n + 1)) for n in range(bulk_calls)]
    if groups:
        jobs = [(sk, message) for (_, sk), message in zip(pairs, messages, strict=True)]
        requests[BULK_OP] = [protocol.sign_many(jobs[group]) for group in groups]
    in_bulk = [(b"".join(item.signature for item in items[group]),) for group in groups]
    signatures = None if is_p256 else [call.expected for call in signs[:calls]]
    return _Row(subject, runner, requests, signatures, in_bulk)


def _record(subject: Subject, op: str, unit: Unit, timer: str, figure: float) -> None:
    entry = subject.entry
    series = next((each for each in entry.series if each.op == op), None)
    round_ = Round(number=len(series.rounds) if series else 0, samples=[round(figure)])
    if series:
        series.rounds.append(round_)
    else:
        length, batch = len(signed_data()), BULK_SIZE if op == BULK_OP else 1
        entry.series.append(
            Series(
                op=op, message_bytes=length, batch=batch, unit=unit, timer=timer, rounds=[round_]
            )
        )


def _time_rows(
    subjects: Sequence[Subject], reference: Runner, runs: int, seconds: float, progress: Progress
) -> None:
    """A run's figure is its mean time for a call. Its slices take turns with the other rows'."""
    with ExitStack() as stack:
        rows = []
        for subject in subjects:
            options = ("--unit", "ns", "--cpu", str(subject.site.host.pinned_cpu or 0))
            try:
                rows.append(
                    _start_row(
                        subject, stack.enter_context(subject.start(*options)), reference, _CALLS
                    )
                )
            except _WrongError as error:
                subject.fail(str(error))
        cells = [(row, op) for row in rows for op in row.requests]
        progress.stage("Measuring", runs if cells else 0)
        for _ in range(runs):
            spent, elapsed, calls = ([0.0] * len(cells) for _ in range(3))
            while due := [
                i
                for i, (row, _) in enumerate(cells)
                if spent[i] < seconds and row.subject.entry.status == "ok"
            ]:
                index = min(random.sample(due, len(due)), key=spent.__getitem__)
                row, op = cells[index]
                started = time.monotonic()
                try:
                    timings = row.timed(op)
                except _WrongError as error:
                    row.subject.fail(str(error))
                    continue
                spent[index] += time.monotonic() - started
                elapsed[index] += sum(each.elapsed for each in timings)
                calls[index] += len(timings)
            for (row, op), total, count in zip(cells, elapsed, calls, strict=True):
                if row.subject.entry.status == "ok":
                    _record(row.subject, op, "ns", row.runner.handshake.get("timer"), total / count)
            progress.advance()


def _blame(subject: Subject, reference: Subject, failure: str) -> None:
    """It failed under the plugin. That is its own fault only if it does so without, too."""
    try:
        with subject.start() as runner, reference.start() as signer:
            row = _start_row(subject, runner, signer, 1 + _COUNTED_CALLS)
            for op in row.requests:
                row.timed(op)
    except _WrongError as error:
        subject.fail(str(error))
    else:
        raise only_when_traced(failure)


def _count_row(subject: Subject, reference: Subject) -> None:
    try:
        with traced(subject, plugin_options={}) as tracer, reference.start() as signer:
            row = _start_row(subject, tracer.runner, signer, 1 + _COUNTED_CALLS)
            for op in row.requests:
                row.timed(op)
                for tally in tracer.tallies()[-_COUNTED_CALLS:]:
                    _record(subject, op, "instructions", "qemu", tally["instructions"])
    except _WrongError as error:
        _blame(subject, reference, str(error))


def run_study(session: Session, runs: int, seconds: float, progress: Progress) -> None:
    _add_rows(session, progress)
    if not session.sound_subjects:
        return
    reference = reference_subject()
    with reference.start() as signer:
        native = [subject for subject in session.sound_subjects if not subject.emulated]
        _time_rows(native, signer, runs, seconds, progress)
    emulated = [subject for subject in session.sound_subjects if subject.emulated]
    provide_emulators((subject.target for subject in emulated), progress)
    progress.stage("Counting under QEMU", len(emulated))
    parallel_map(lambda subject: _count_row(subject, reference), emulated, progress)
