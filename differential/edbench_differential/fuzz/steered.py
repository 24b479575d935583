"""The stream of steered chunks, which runs beside the ordinary one."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from random import Random

from edbench_differential.fuzz.steps import MANY_SEEDS, Step
from edbench_differential.steering import courses, mixture, narrowing
from edbench_differential.steering.courses import Steered
from edbench_differential.steering.places import Source

_BATCH_SIZES = (2, 4, 9, 16, 33, 64)
_BULK_SIZE = 16


def step_for(op: str, calls: Sequence[Steered], entropy: bytes | None = None) -> Step:
    # Key generation hashes only the seed.
    keys_only = op.startswith("keygen")
    chosen = (c for call in calls for c in call.chosen if not keys_only or c.role == "seed")
    seed = entropy
    if op in MANY_SEEDS:
        seed = b"".join(call.seed or b"" for call in calls)
    elif op not in ("batch", "verify_many"):
        seed = calls[0].seed
    return Step(
        op,
        "steered",
        tuple(call.item for call in calls),
        tuple(call.analysis for call in calls),
        seed=seed,
        chosen=tuple(chosen),
        steered=tuple(calls),
    )


def explained(step: Step) -> Step:
    """With the words for a finding, which are too dear to make for every call."""
    if not step.steered:
        return step
    aims = [aim.describe() for call in step.steered for aim in call.course.aims]
    more = [f"{len(aims) - 3} more steered values"] if len(aims) > 3 else []
    what = "; ".join([*aims[:3], *more]) or "a random key"
    return replace(step, what=what, remark=narrowing.reach(step.steered))


def _signings(calls: Sequence[Steered]) -> Iterator[Step]:
    for call in calls:
        if any(each.role == "seed" for each in call.chosen):
            yield step_for("keygen", [call])
        yield step_for("sign", [call])


def _batches(items: list[Steered], rng: Random) -> Iterator[Step]:
    """Half the challenges are left at full size, as Bos and Coster's method may assume."""
    ordinary = mixture.calls(mixture.with_a_steered_s, 16, rng)
    size = rng.choice(_BATCH_SIZES) // 2
    # Without a part of small order, so that the batch's equation holds and nothing falls back.
    in_subgroup = [
        call
        for call in items
        if not {Source.KEY, Source.R} & {a.place.source for a in call.course.aims}
    ]
    repeated = [rng.choice(in_subgroup)] * size
    for steered in (rng.sample(items, size), rng.choices(in_subgroup, k=size), repeated):
        members = [*steered, *(ordinary[at % len(ordinary)] for at in range(max(size, 2)))]
        yield step_for("batch", rng.sample(members, len(members)), rng.randbytes(32))


def _in_bulk(op: str, calls: Sequence[Steered]) -> Iterator[Step]:
    return (step_for(op, calls[at : at + _BULK_SIZE]) for at in range(0, len(calls), _BULK_SIZE))


def make_steered_chunk(name: str, ops: Collection[str], with_degenerate: bool) -> list[Step]:
    """A pure function of its name. Each part has its own generator, so `ops` changes no case."""
    steps: list[Step] = []
    if {"verify", "prepared", "batch", "verify_many"} & {*ops}:
        rng = Random(f"{name}/verify")
        items = mixture.calls(mixture.with_a_steered_point, 80, rng)
        items += mixture.calls(mixture.with_a_steered_challenge, 16, rng)
        steps += (step_for("verify", [item]) for item in items)
        steps += (step_for("prepared", [item]) for item in items[::3])
        steps += _batches(items, rng) if "batch" in ops else ()
        steps += _in_bulk("verify_many", items) if "verify_many" in ops else ()
    if {"keygen", "sign", *MANY_SEEDS} & {*ops}:
        signers = mixture.calls(mixture.of_a_signer, 80, Random(f"{name}/sign"))
        steps += _signings(signers)
        steps += (step for op in MANY_SEEDS if op in ops for step in _in_bulk(op, signers))
    if "x25519" in ops:
        exchanges = mixture.calls(mixture.of_an_exchange, 10, Random(f"{name}/x25519"))
        steps += (step_for("x25519", [call]) for call in exchanges)
    if with_degenerate:
        calls = mixture.degenerate_calls(Random(f"{name}/degenerate"))
        steps += (step_for("sign" if call.seed else "verify", [call]) for call in calls)
    return steps


def trial_steps() -> list[Step]:
    """A build can be steered in those operations for which it gets these right."""
    rng = Random(0)
    signed = mixture.calls(lambda _: mixture.unremarkable(courses.signing), 2, rng)
    items = mixture.calls(lambda _: mixture.unremarkable(courses.verification), 9, rng)
    return [
        *_signings(signed),
        *(step_for(op, [item]) for op in ("verify", "prepared") for item in items[:2]),
        step_for("batch", items, bytes(32)),
        step_for("verify_many", items),
        *(step_for(op, [*signed] * 5) for op in MANY_SEEDS),
    ]
