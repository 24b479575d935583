"""Finding out which of a failing call's chosen bits matter, and who could choose them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from random import Random

from edbench_differential.steering.courses import Course, Steered
from edbench_differential.steering.patterns import Pattern, ones
from edbench_differential.steering.places import Aim, Source

# Most faults also need a carry, or some other toss of a coin. So a change to the aims gets as many
# tries as the unchanged ones took to fail a few times.
_FAILURES_TO_LEARN_FROM, _FEWEST_TRIES, _MOST_TRIES = 6, 12, 300
_SMALLEST_INNER_BLOCK = 16
_ELUSIVE = (
    "Few other calls with these patterns failed, so the fault needs more than them, and perhaps "
    "not all of them."
)
_CUT_SHORT = "The time to narrow these patterns ran out, so the fault may need others, or fewer."


def _blocks(pattern: Pattern, size: int) -> Iterator[int]:
    for low, high in pattern.runs:
        yield ones(low, min(low + size, high))
        yield ones(max(high - size, low), high)
    if size >= _SMALLEST_INNER_BLOCK:
        yield from (ones(at, at + size) for at in range(0, pattern.mask.bit_length(), size))


def narrow(
    failing: Steered, fails: Callable[[Steered], bool], in_time: Callable[[], bool]
) -> Steered:
    """Leaves to chance all that it can: whole aims, and then ever smaller blocks of bits."""
    rng = Random(repr(failing.item))

    def failures(course: Course, tries: int) -> Iterator[tuple[int, Steered]]:
        made = enumerate((course.steer(rng) for _ in range(tries) if in_time()), 1)
        return ((n, each) for n, each in made if each and not each.degenerate and fails(each))

    learnt = list(islice(failures(failing.course, _MOST_TRIES), _FAILURES_TO_LEARN_FROM))
    if len(learnt) < _FAILURES_TO_LEARN_FROM:
        return failing._replace(caveat=_ELUSIVE if in_time() else _CUT_SHORT)
    tries = max(_FEWEST_TRIES, learnt[-1][0])

    def shown_by(at: int, *changed: Aim) -> Steered | None:
        make, aims = failing.course
        course = Course(make, (*aims[:at], *changed, *aims[at + 1 :]))
        return next((each for _, each in failures(course, tries)), None)

    for at in reversed(range(len(failing.course.aims))):
        shared = failing.course.aims[at].place.shared
        failing = shown_by(at) or (shown_by(at, shared) if shared else None) or failing
    for size in (256, 128, 64, 32, 16, 8, 4, 2, 1):
        for at, (place, pattern) in enumerate(failing.course.aims):
            blocks = () if place.shared else _blocks(pattern, size)  # a table has no other bits
            for block in dict.fromkeys(each & pattern.mask for each in blocks):
                value, mask = failing.course.aims[at].pattern
                # Inverted first, since chance alone would often put a few bits back as they were.
                inverted = Aim(place, Pattern(value ^ block, mask))
                if mask & block and mask & ~block and shown_by(at, inverted):
                    failing = shown_by(at, Aim(place, Pattern(value, mask & ~block))) or failing
    return failing if in_time() else failing._replace(caveat=_CUT_SHORT)


_SENDABLE = {
    Source.KEY: "such a key, and so cause the wrong arithmetic, though nobody can sign for it",
    Source.R: "such an R, which reaches the fault only if the verifier decodes R",
    Source.S: "such an S, though not in a valid signature under an ordinary key",
    Source.PEER: "such a key",
}


def reach(calls: Sequence[Steered]) -> str:
    """Whether the fault can show outside the fuzzer, in sentences."""
    caveats = dict.fromkeys(call.caveat for call in calls if call.caveat and call.course.aims)
    return " ".join([_who_can_steer(calls), *caveats])


def _who_can_steer(calls: Sequence[Steered]) -> str:
    aims = [aim for call in calls for aim in call.course.aims]
    bits = {
        source: sum(a.pattern.size for a in aims if a.place.source == source) for source in Source
    }
    if not aims:
        return ""
    needs_hash = any(call.chosen for call in calls)
    lead = (
        "It needed a chosen hash. With the real one," if needs_hash else "It needed no chosen hash:"
    )
    if bits[Source.SECRET]:
        return (
            f"{lead} these values depend on the secret, so an attacker cannot steer them. "
            f"They come by chance about once in 2^{min(sum(bits.values()), 252)} calls."
        )
    sendable = ", and ".join(text for source, text in _SENDABLE.items() if bits[source])
    search = f"would try about 2^{min(bits[Source.CHALLENGE], 252)} messages for such a challenge"
    if not sendable:
        return f"{lead} an attacker {search}."
    rest = f" The attacker {search}." if bits[Source.CHALLENGE] else ""
    return f"{lead} an attacker can send {sendable}.{rest}"
