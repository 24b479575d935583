"""Narrows results to the architectures, implementations, operations and units that were named."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from edbench_harness.base.errors import EdbenchError
from edbench_harness.results import EVERY_IMPLEMENTATION, Entry, Results
from edbench_reports.render.table import Record


@dataclass(frozen=True)
class Filter:
    """Each field is named after its option. An empty one keeps everything."""

    arch: Sequence[str] = ()
    impl: Sequence[str] = ()
    op: Sequence[str] = ()
    unit: Sequence[str] = ()

    def keeps(self, **facts: object) -> bool:
        return all(not getattr(self, key) or v in getattr(self, key) for key, v in facts.items())

    def require_present(self, runs: Sequence[Results], others: Iterable[Record]) -> None:
        """So that a misspelt name is an error, and not a shorter table."""
        entries = [entry for run in runs for entry in run.entries]
        series = [each for entry in entries for each in entry.series]
        present: dict[str, set[str]] = {
            "arch": {entry.arch for entry in entries},
            "impl": {entry.impl for entry in entries} - {EVERY_IMPLEMENTATION},
            "op": {each.op for each in series},
            "unit": {each.unit for each in series},
        }
        for record in others:
            for key in present.keys() & record.keys():
                present[key].add(str(record[key]))
        for key, names in present.items():
            if absent := [name for name in getattr(self, key) if name not in names]:
                there = ", ".join(sorted(names)) or "none"
                raise EdbenchError(f"--{key} {absent[0]}: not in these files, which have {there}")

    def narrowed(self, run: Results) -> Results:
        """Sizes and verdicts belong to a whole build, so `op` and `unit` leave them alone."""
        entries = [
            self._with_chosen_series(entry)
            for entry in run.entries
            if self.keeps(arch=entry.arch)
            and (entry.impl == EVERY_IMPLEMENTATION or self.keeps(impl=entry.impl))
        ]
        untimed = {(e.host, e.arch) for e in run.entries if e.series}
        untimed -= {(e.host, e.arch) for e in entries if e.series}
        kept = [e for e in entries if (e.host, e.arch) not in untimed or e.sizes or e.leaks]
        return run.model_copy(update={"entries": kept})

    def _with_chosen_series(self, entry: Entry) -> Entry:
        chosen = [each for each in entry.series if self.keeps(op=each.op, unit=each.unit)]
        return entry.model_copy(update={"series": chosen})
