"""Instructions whose time depends on their operands: divisions, and those that a target lists."""

from collections.abc import Sequence
from dataclasses import dataclass

from edbench_differential.leak.coverage import Shape
from edbench_differential.leak.trace.inputs import secret_seeds
from edbench_differential.leak.trace.operands import fed_with_secrets
from edbench_differential.leak.trace.outcomes import Outcome, Place, division
from edbench_differential.leak.trace.symbols import Symbols, branch_before
from edbench_harness.measure.emulation.tracer import Tally
from edbench_harness.session.subject import Subject

_SECRETS = 6
_SECRETS_FOR_A_SAMPLE = 2

# By an instruction's address and the plugin's number for it, the first call that ran it.
Sightings = dict[tuple[int, int], Shape]


def _sightings(prefix: str, shapes: Sequence[Shape], tallies: Sequence[Tally]) -> Sightings:
    seen: Sightings = {}
    for shape, tally in zip(shapes, tallies, strict=True):
        for key, number in tally.items():
            if key.startswith(prefix):
                seen.setdefault((int(key.removeprefix(prefix)), number), shape)
    return seen


@dataclass(frozen=True)
class Latencies:
    subject: Subject
    symbols: Symbols

    @property
    def plugin_options(self) -> dict[str, str]:
        routines = "".join(f":{start}" for start in self.symbols.division_routines)
        kinds = "".join(f":{kind.mask}:{kind.value}" for kind in self.subject.target.variable_time)
        return {"routines": routines or "none", "slow": kinds or "none"}

    def judge(self, shapes: Sequence[Shape], tallies: Sequence[Tally], outcome: Outcome) -> None:
        """Adds to the outcome. There is a tally for each of the shapes."""
        outcome.knows_divisions = bool(tallies[0]["knows_divisions"])
        outcome.places += self._divisions(_sightings("division_", shapes, tallies))
        kinds = self.subject.target.variable_time
        seen = _sightings("slow_", shapes, tallies)
        if secret := self._some_secret_ones(seen):
            names = {at: kinds[kind].name for at, kind in seen if at in secret}
            outcome.places += (
                Place("latency", at, f"{name}, with SECRET operands", True)
                for at, name in sorted(names.items())
            )
            outcome.summary = (
                f"{outcome.op} gives secrets to {' and '.join(sorted({*names.values()}))}, whose "
                f"time on {self.subject.target.name} depends on its operands."
            )

    def _secret_ones(self, seen: Sightings, secrets: int) -> set[int]:
        shapes, addresses = list(dict.fromkeys(seen.values())), {at for at, _ in seen}
        return fed_with_secrets(self.subject, addresses, shapes, secret_seeds(secrets))

    def _some_secret_ones(self, seen: Sightings) -> set[int]:
        """Logging all of a field multiplication takes minutes. So one of each function goes first,
        and the rest are watched only if that shows no leak."""
        if not seen:
            return set()
        sample = {self.symbols.function_start(key[0]): key for key in sorted(seen)}.values()
        found = self._secret_ones({key: seen[key] for key in sample}, _SECRETS_FOR_A_SAMPLE)
        return found or self._secret_ones(seen, _SECRETS)

    def _divisions(self, seen: Sightings) -> list[Place]:
        routines = self.symbols.division_routines
        # Of one inside a routine, the call is listed.
        seen = {k: v for k, v in seen.items() if self.symbols.function_start(k[0]) not in routines}
        secret = self._secret_ones(seen, _SECRETS) if seen else set()
        return [
            division(
                branch_before(self.subject, at) if to else at, at in secret, routines.get(to, "")
            )
            for at, to in sorted(seen)
        ]
