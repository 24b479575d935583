"""Straight-line Arm code over any number of variables, fitted into the 14 registers.

On a Cortex-M4 a store takes one cycle, and n loads in a row take n + 1. So `assemble` keeps parked
words in registers where there is room, and then gathers the loads into as few runs as it can.
For a core that loses nothing by `ldrd` and `strd`, it joins neighbouring words instead."""

from dataclasses import dataclass, replace
from itertools import accumulate, groupby

# The first nine need no saving. The arguments arrive in the first ones.
REGISTERS = (0, 1, 2, 3, 4, 5, 8, 10, 12, 14, 6, 7, 9, 11)
SCRATCH = 9


class Word:
    """A variable. It holds a register from the first step that names it to the last."""


STACK = Word()
FRAME = Word()  # words of the stack that may be read in halves, and more than once
_BASES = (STACK, FRAME)
Place = tuple[Word | str, int]  # a base, and a count of words


@dataclass(frozen=True)
class Step:
    """For a load or a store the operands are the words and a base, and `index` counts words from
    that. For ldrh it counts halves."""

    mnemonic: str
    operands: tuple[Word | str, ...]
    index: int = 0

    def words(self) -> list[Word]:
        return [x for x in self.operands if isinstance(x, Word) and x not in _BASES]

    @property
    def is_load(self) -> bool:
        return self.mnemonic in ("ldr", "ldrh")

    @property
    def is_transfer(self) -> bool:
        return self.mnemonic.startswith(("ldr", "str"))

    @property
    def place(self) -> Place:
        return self.operands[-1], self.index // 2 if self.mnemonic == "ldrh" else self.index

    def is_on_stack(self, mnemonic: str) -> bool:
        return self.mnemonic == mnemonic and self.operands[1] is STACK


class Routine:
    def __init__(self, arguments: int, registers: int = len(REGISTERS)) -> None:
        self.arguments = [Word() for _ in range(arguments)]
        self.registers = REGISTERS[:registers]
        self.steps: list[Step] = []

    def do(self, mnemonic: str, *operands: Word | str) -> None:
        self.steps.append(Step(mnemonic, operands))

    def new(self, mnemonic: str, *sources: Word | str) -> Word:
        self.do(mnemonic, result := Word(), *sources)
        return result

    def constant(self, value: int) -> Word:
        return self.new("mov" if value < 256 else "movw", f"#{value}")

    def load(self, base: Word, index: int) -> Word:
        self.steps.append(Step("ldr", (result := Word(), base), index))
        return result

    def load_half(self, base: Word, index: int) -> Word:
        self.steps.append(Step("ldrh", (result := Word(), base), index))
        return result

    def store(self, word: Word, base: Word, index: int) -> None:
        self.steps.append(Step("str", (word, base), index))

    def park(self, word: Word) -> int:
        """Puts a word on the stack. `fetch` takes the ticket, once."""
        self.store(word, STACK, ticket := len(self.steps))
        return ticket

    def fetch(self, ticket: int) -> Word:
        return self.load(STACK, ticket)

    def assemble(self, paired: bool = False) -> list[str]:
        steps = self._unpark(self.steps)
        tickets = [s.place for s in steps if s.mnemonic == "str" and s.operands[1] in _BASES]
        steps = self._pair(steps, tickets) if paired else self._gather_loads(steps)
        register = self._allocate(steps)
        lines = []
        for is_load, group in groupby(steps, lambda step: step.mnemonic == "ldr"):
            run = list(group)
            targets = [register[step.words()[0]] for step in run if is_load]
            if is_load and _is_block(run) and targets == sorted(targets, key=lambda r: int(r[1:])):
                lines.append(f"ldm {register[run[0].words()[1]]}, {{{', '.join(targets)}}}")
            else:
                lines += [_spell(step, register, tickets) for step in run]
        if tickets:  # sp moves back early, as an address must be ready a cycle ahead
            lines.insert(len(lines) - 1, f"add sp, #{4 * len(tickets)}")
            lines.insert(0, f"sub sp, #{4 * len(tickets)}")
        return lines

    def _lives(self, steps: list[Step]) -> dict[Word, tuple[int, int]]:
        """A word is live after the steps from its first up to, but not including, its last."""
        lives = dict.fromkeys(self.arguments, (0, 0))
        for at, step in enumerate(steps, 1):
            for word in step.words():
                first = lives[word][0] if word in lives else at
                lives[word] = first, max(at, first + 1)
        return lives

    def _fits(self, steps: list[Step]) -> bool:
        changes = [0] * (len(steps) + 2)
        for first, last in self._lives(steps).values():
            changes[first] += 1
            changes[last] -= 1
        return max(accumulate(changes)) <= len(self.registers)

    def _unpark(self, steps: list[Step]) -> list[Step]:
        """The shortest stays on the stack are the first to be dropped."""
        stays = {s.index: at - s.index for at, s in enumerate(steps) if s.is_on_stack("ldr")}
        for ticket in sorted(stays, key=stays.__getitem__):
            pair = [s for s in steps if STACK in s.operands and s.index == ticket]
            parked, fetched = (step.operands[0] for step in pair)
            trial = [
                replace(s, operands=tuple(parked if x is fetched else x for x in s.operands))
                for s in steps
                if s not in pair
            ]
            steps = trial if self._fits(trial) else steps
        return steps

    def _gather_loads(self, steps: list[Step]) -> list[Step]:
        """Moves each load up to the one before it, unless that takes a register too many."""
        end = 0
        for at in range(len(steps)):
            load = steps[at]
            if not load.is_load:
                continue
            passed = steps[end:at]
            trial = [*steps[:end], load, *passed, *steps[at + 1 :]]
            too_early = any(s.mnemonic == "str" and s.place == load.place for s in passed)
            if end and not too_early and self._fits(trial):
                steps, end = trial, end + 1
            else:
                end = at + 1
        return steps

    def _pair(self, steps: list[Step], tickets: list[Place]) -> list[Step]:
        """Loads only move up and stores down, so a result may still overwrite an operand."""
        for first in [step for step in steps if step.mnemonic in ("ldr", "str")]:
            if not (spots := [at for at, step in enumerate(steps) if step is first]):
                continue
            at, base = spots[0], first.operands[1]
            for to in range(at + 1, len(steps)):
                second, passed = steps[to], steps[at + 1 : to]
                if (second.mnemonic, second.operands[1:]) != (first.mnemonic, (base,)):
                    continue
                if _word_number(second, tickets) != _word_number(first, tickets) + 1:
                    continue
                both = Step(
                    f"{first.mnemonic}d", (first.operands[0], *second.operands), first.index
                )
                moved, middle = (
                    (second, [both, *passed]) if first.is_load else (first, [*passed, both])
                )
                trial = [*steps[:at], *middle, *steps[to + 1 :]]
                if not any(_depends(moved, step, tickets) for step in passed) and self._fits(trial):
                    steps = trial
                break
        return steps

    def _allocate(self, steps: list[Step]) -> dict[Word, str]:
        if not self._fits(steps):
            raise ValueError("the routine needs too many registers")
        lives = self._lives(steps)
        number: dict[Word, int] = {}
        for word, (first, _) in lives.items():
            taken = {number[other] for other in number if lives[other][1] > first}
            number[word] = min(set(self.registers) - taken)
        return dict.fromkeys(_BASES, "sp") | {word: f"r{n}" for word, n in number.items()}


def _is_block(loads: list[Step]) -> bool:
    """Whether they read the first words of one array, in order."""
    base = loads[0].operands[1]
    in_order = all((s.operands[1], s.index) == (base, i) for i, s in enumerate(loads))
    return in_order and len(loads) > 1 and base not in _BASES


def _word_number(step: Step, tickets: list[Place]) -> int:
    return tickets.index(step.place) if step.place[0] in _BASES else step.place[1]


def _depends(moved: Step, other: Step, tickets: list[Place]) -> bool:
    """Whether a load or a store of one word has to stay on its side of the other step."""
    if other.is_transfer and other.place[0] is moved.place[0]:
        distance = _word_number(moved, tickets) - _word_number(other, tickets)
        if 0 <= distance < len(other.operands) - 1:
            return True
    return moved.operands[0] in other.operands


def _spell(step: Step, register: dict[Word, str], tickets: list[Place]) -> str:
    names = [x if isinstance(x, str) else register[x] for x in step.operands]
    if step.is_transfer:
        half = step.index % 2 if step.mnemonic == "ldrh" else 0
        names[-1] = f"[{names[-1]}, #{4 * _word_number(step, tickets) + 2 * half}]"
    return f"{step.mnemonic} {', '.join(names)}"
