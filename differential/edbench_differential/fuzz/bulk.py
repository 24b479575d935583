"""Bulk calls of many sizes, with unequal messages, and with bad and doubtful items anywhere."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from edbench_differential.fuzz.crafting import Crafter, forged
from edbench_differential.fuzz.signatures import DOUBTFUL
from edbench_differential.fuzz.steps import Step
from edbench_differential.oracle import rare_values
from edbench_differential.oracle.edge_cases import flip_bit

# Around the widths of vectors, and of the groups that share an inversion.
_LARGE_SIZES = (33, 16, 65, 17, 32, 18, 64, 31, 129, 15)


def _joined(op: str, what: str, members: Sequence[Step]) -> Step:
    items = tuple(member.item for member in members)
    analyses = tuple(member.analyses[0] for member in members)
    seeds = None if op == "verify_many" else b"".join(member.seed or b"" for member in members)
    return Step(op, what, items, analyses, seed=seeds)


def _signings(craft: Crafter, turn: int) -> Iterator[tuple[str, list[Step]]]:
    rng = craft.rng

    def signed(seeds: Sequence[bytes], longest: int) -> list[Step]:
        return craft.honest("", seeds, [craft.message(rng.randrange(longest)) for _ in seeds])

    for size in (turn % 4, 4 + turn % 11, _LARGE_SIZES[turn % len(_LARGE_SIZES)]):
        yield "random keys", signed(craft.seeds(size), 300)
    yield (
        "long messages among short ones",
        [
            each
            for longest in rng.sample((1, 40, 40, 40, 130, 3000, 3000), 7)
            for each in signed(craft.seeds(1), longest)
        ],
    )
    yield "repeated keys", signed(rng.choices(craft.seeds(2), k=9), 2)
    rare = rng.sample(rare_values.seeds(), 12)
    what = "16 equal bits in a key, a scalar or a signature"
    yield what, craft.honest("", rare, [rare_values.MESSAGE] * len(rare))


def bulk_calls(craft: Crafter, turn: int) -> Iterator[Step]:
    rng = craft.rng
    valid: list[Step] = []
    for what, members in _signings(craft, turn):
        yield from (_joined(op, what, members) for op in ("keygen_many", "sign_many"))
        yield _joined("verify_many", "all valid", members)
        valid += (replace(member, op="verify") for member in members)

    def spoiled(step: Step) -> Step:
        signature = flip_bit(step.item.signature, rng.randrange(500))
        return forged("", step.item._replace(signature=signature))

    for size in (3, 8, 9 + turn % 12):
        few, at = rng.sample(valid, size), rng.randrange(size)
        yield _joined("verify_many", "one bad item", [*few[:at], spoiled(few[at]), *few[at + 1 :]])
        yield _joined("verify_many", "all items bad", list(map(spoiled, few)))
    for source in DOUBTFUL:
        members = [*rng.sample(list(source(craft, turn)), 24), *rng.sample(valid, 7)]
        yield _joined("verify_many", "doubtful items", rng.sample(members, len(members)))
