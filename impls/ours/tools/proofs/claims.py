"""One statement about one kernel, and its proof."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .errors import ProofError, UnsupportedError
from .facts import Facts
from .interpreter import Interpreter
from .memory import Memory, Pointer, Region, number
from .polynomial import Number, from_terms, terms_of, variable
from .solver import always_within

P = 2**255 - 19


@dataclass(frozen=True)
class Element:
    """How an operand lies in memory, and the most that each limb may hold."""

    offsets: tuple[int, ...]  # limb i counts 2^offsets[i] times
    bounds: tuple[int, ...]
    word_bytes: int
    lanes: int = 1
    lane_by_lane: bool = False  # otherwise the lanes of a limb are adjacent
    top_bit_ignored: bool = False  # of an input: it holds anything, and is no part of the value
    canonical: bool = False  # of an output: its value is below the modulus
    modulus: int = P  # of an output

    def region(self, name: str) -> Region:
        return Region(name, len(self.offsets) * self.lanes * self.word_bytes)

    def place(self, region: Region, limb: int, lane: int) -> Pointer:
        index = lane * len(self.offsets) + limb if self.lane_by_lane else limb * self.lanes + lane
        return Pointer(region, index * self.word_bytes)

    def fill(
        self, memory: Memory, region: Region, lane: int, pick: Callable[[int], Number]
    ) -> Number:
        """Returns the value that it stored."""
        limbs = [pick(most) for most in self.bounds]
        ignored = pick(1) * 2 ** (8 * self.word_bytes - 1) if self.top_bit_ignored else 0
        for index, word in enumerate([*limbs[:-1], limbs[-1] + ignored]):
            memory.store(self.place(region, index, lane), self.word_bytes, word)
        return self.value(limbs)

    def read(self, memory: Memory, region: Region, lane: int) -> list[Number]:
        places = (self.place(region, index, lane) for index in range(len(self.offsets)))
        size = self.word_bytes
        return [memory.words.unsigned(number(memory.load(at, size)), 8 * size) for at in places]

    def value(self, limbs: Sequence[Number]) -> Number:
        return sum(limb * (1 << at) for limb, at in zip(limbs, self.offsets, strict=True))


@dataclass(frozen=True)
class Claim:
    """function(outputs..., inputs...) keeps its outputs in bounds and congruent to `expected`."""

    function: str
    outputs: tuple[Element, ...]
    inputs: tuple[Element, ...]
    expected: Callable[..., Sequence[Any]]
    in_place: bool = True  # an output may be the same array as an input
    case: str = ""
    across_lanes: bool = False  # `expected` takes and gives all the lanes of each element
    opaque: tuple[str, ...] = ()  # as in Facts; fewer facts keep a question within z3's effort
    sampled: bool = False  # products of products are too long to multiply out: see Sample

    def __str__(self) -> str:
        return f"{self.function} {self.case}".strip()

    def results_for(self, operands: Sequence[Sequence[Number]]) -> Sequence[Any]:
        """Takes and gives the lanes of each element."""
        if self.across_lanes:
            return self.expected(*operands)
        by_lane = (self.expected(*values) for values in zip(*operands, strict=True))
        return list(zip(*by_lane, strict=True))


class Sample:
    """Evaluates modulo p, with a random value for each input and each quotient. A polynomial of
    degree n that is not 0 gives 0 with a chance of n / p at most (Schwartz, 1980)."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.generator = random.Random(0)
        self.values: list[int] = []

    def __call__(self, x: Number) -> int:
        while (index := len(self.values)) < len(self.facts.ranges):
            free = self.generator.randrange(P)
            if division := self.facts.divisions.get(index):
                self.values += [self._value(division.dividend) - (free << division.bits), free]
            else:
                self.values.append(self._value(self.facts.names.get(index, free)))
        return self._value(x)

    def _value(self, x: Number) -> int:
        terms = terms_of(x).items()
        return sum(c * math.prod(self.values[i] for i in monomial) for monomial, c in terms) % P


def prove(claim: Claim, machine: Interpreter, draw: Callable[[int], int] | None = None) -> None:
    """For all inputs; or for one, if `draw` picks each limb up to the bound that it is given."""

    def pick(most: int) -> Number:
        return draw(most) if draw else machine.words.unknown(0, most)

    machine.words.opaque = claim.opaque
    _run(claim, machine, pick, same_array=False)
    # That run covers a call in place too, unless the code looks whether it is one.
    if claim.in_place and machine.compared_addresses:
        if len(claim.inputs + claim.outputs) > 2:
            raise UnsupportedError("a comparison of addresses, with more than one operand")
        _run(claim, machine, pick, same_array=True)


def _run(
    claim: Claim, machine: Interpreter, pick: Callable[[int], Number], same_array: bool
) -> None:
    outputs = [element.region(f"output {i + 1}") for i, element in enumerate(claim.outputs)]
    inputs = [element.region(f"operand {i + 1}") for i, element in enumerate(claim.inputs)]
    inputs = outputs if same_array else inputs
    operands = []
    for element, region in zip(claim.inputs, inputs, strict=True):
        operands.append(
            [element.fill(machine.memory, region, i, pick) for i in range(element.lanes)]
        )
        if not same_array:
            region.read_only, region.may_be = True, outputs if claim.in_place else []

    machine.call("@" + claim.function, [Pointer(region) for region in (*outputs, *inputs)])

    machine.words.place = "the output"
    sample = Sample(machine.words) if claim.sampled else None
    if sample:
        operands = [[*map(sample, lanes)] for lanes in operands]
    results = claim.results_for(operands)
    for element, region, lanes in zip(claim.outputs, outputs, results, strict=True):
        for lane, expected in zip(range(element.lanes), lanes, strict=True):
            limbs = element.read(machine.memory, region, lane)
            _prove_result(machine.words, element, limbs, expected, sample)


def _prove_result(
    facts: Facts, element: Element, limbs: list[Number], expected: Number, sample: Sample | None
) -> None:
    for index, (limb, most) in enumerate(zip(limbs, element.bounds, strict=True)):
        if not always_within(facts, limb, 0, most):
            reach = facts.range(limb)[1]
            raise ProofError(f"limb {index} may reach {reach:#x}; its bound is {most:#x}")
    value, modulus = element.value(limbs), element.modulus
    if not sample:
        _prove_multiple(facts, value - expected, modulus)
    elif sample(value - expected):
        raise ProofError("the result is not congruent to the right one, or a carry may be lost")
    if element.canonical and not always_within(facts, value, 0, modulus - 1):
        raise ProofError(f"the result may not be below {'p' if modulus == P else 'L'}")


def _prove_multiple(facts: Facts, difference: Number, modulus: int) -> None:
    """A carry that was used has cancelled, and one that was folded has a multiple of the modulus
    as its weight. What remains was dropped, and has to be 0."""
    terms = terms_of(facts.expand(difference))
    left = from_terms({m: (c + modulus // 2) % modulus - modulus // 2 for m, c in terms.items()})
    while dropped := sorted({i for m in terms_of(left) for i in m if i in facts.divisions}):
        if not always_within(facts, variable(dropped[0]), 0, 0):
            break
        left = from_terms({m: c for m, c in terms_of(left).items() if dropped[0] not in m})
    if always_within(facts, left, 0, 0):
        return
    if dropped:
        raise ProofError(f"a carry or high bits may be lost in {facts.places[dropped[0]]}")
    raise ProofError("the result is not congruent to the right one")
