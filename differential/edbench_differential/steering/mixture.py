"""Which aims go together, and how often."""

from collections.abc import Callable, Iterator
from itertools import count, islice
from random import Random

from edbench_differential.oracle.curve import L
from edbench_differential.steering import field_places, rare_points, scalar_places
from edbench_differential.steering.courses import Course, Steered, exchange, signing, verification
from edbench_differential.steering.patterns import Pattern, ones
from edbench_differential.steering.places import Aim, Place, choose

# A challenge this short spares the model most of a multiplication, and still reads each entry of
# a verifier's table now and then.
_QUICK_BITS = 32


def _quick(place: Place, rng: Random) -> tuple[Aim, ...]:
    return () if rng.random() < 0.05 else (Aim(place, Pattern(0, ones(_QUICK_BITS, place.bits))),)


def _sometimes(places: tuple[Place, ...], share: float, rng: Random) -> tuple[Aim, ...]:
    return choose(places, rng) if rng.random() < share else ()


def with_a_steered_point(rng: Random) -> Course:
    places = rng.choices(
        (field_places.OF_THE_KEY, field_places.ENCODED_RESULT, field_places.OF_R), (13, 4, 3)
    )[0]
    on_key = places is field_places.OF_THE_KEY
    short = scalar_places.OF_THE_CHALLENGE[0] if on_key else scalar_places.INVERSE_OF_THE_CHALLENGE
    s = _sometimes(scalar_places.OF_S, 0.3, rng)
    return Course(verification, (*_quick(short, rng), *s, *choose(places, rng)))


def with_a_steered_challenge(rng: Random) -> Course:
    s = _sometimes(scalar_places.OF_S, 0.5, rng)
    return Course(verification, (*choose(scalar_places.OF_THE_CHALLENGE, rng), *s))


def with_a_steered_s(rng: Random) -> Course:
    return Course(verification, choose(scalar_places.OF_S, rng))


def of_a_signer(rng: Random) -> Course:
    secret = _sometimes((*scalar_places.OF_THE_SECRET, rare_points.PUBLIC_KEY), 0.4, rng)
    if rng.random() < 0.3:
        return Course(signing, (*secret, *choose(scalar_places.OF_THE_SUM, rng)))
    nonce = _sometimes((*scalar_places.OF_THE_NONCE, rare_points.R), 0.8, rng)
    last = rng.choice((scalar_places.OF_A_SIGNER_S_CHALLENGE, scalar_places.OF_THE_PRODUCT))
    return Course(signing, (*secret, *nonce, *choose(last, rng)))


def of_an_exchange(rng: Random) -> Course:
    secret = _sometimes((field_places.EXCHANGE_SECRET,), 0.3, rng)
    return Course(exchange, (*secret, *choose(field_places.OF_AN_EXCHANGE, rng)))


def unremarkable(make: Callable[[Course, Random], Steered | None]) -> Course:
    """Every digest is chosen, but at random: it shows whether a build follows the choices."""
    places = [scalar_places.OF_THE_CHALLENGE[0]]
    if make is signing:
        places += (scalar_places.OF_THE_SECRET[0], scalar_places.OF_THE_NONCE[0])
    return Course(make, tuple(Aim(place, Pattern(0, 1 << 100)) for place in places))


def calls(plan: Callable[[Random], Course], number: int, rng: Random) -> list[Steered]:
    attempts = (plan(rng).steer(rng) for _ in count())
    return list(islice((each for each in attempts if each and not each.degenerate), number))


def degenerate_calls(rng: Random) -> Iterator[Steered]:
    for make, place, values in (
        (signing, scalar_places.OF_THE_PRODUCT[0], (0,)),
        (signing, scalar_places.OF_THE_NONCE[0], (0, 1, 2, L - 1, L - 2)),
        (signing, scalar_places.OF_A_SIGNER_S_CHALLENGE[0], (0, 1, L - 1)),
        (verification, scalar_places.OF_THE_CHALLENGE[0], (0, 1, 2, L - 1, L - 2)),
        (verification, scalar_places.OF_S[0], (0,)),
    ):
        for value in values:
            aim = Aim(place, Pattern(value, ones(0, place.bits)))
            yield from filter(None, [Course(make, (aim,)).steer(rng)])
