"""The results file: everything that a run found, with its raw samples."""

import json
import os
from collections import defaultdict
from datetime import datetime, timezone
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from pydantic import (
    AwareDatetime,
    BaseModel,
    Field,
    NonNegativeInt,
    field_validator,
    model_validator,
)

from edbench_harness.base.files import write_gzipped_if_so_named
from edbench_harness.base.paths import DATA_ROOT, cache_dir
from edbench_harness.base.records import load_json, versioned
from edbench_harness.results.floors import find_floor
from edbench_harness.results.series import Series
from edbench_harness.spec.acceptance import Rules

FORMAT = "edbench-results"
FORMAT_VERSION = 2  # version 1 lacks `probe`, `floor`, `watched` and `model_version`
SIZE_LIMIT = 256 << 20
LONGEST_WITNESS = 4096  # hex digits of one field that are printed
DISTRIBUTION_BUILD = "distribution's build"  # stands for the compiler of a packaged library
EVERY_IMPLEMENTATION = "*"  # stands in an entry for a whole target or host that could not be used


class Host(BaseModel):
    name: str
    cpu: str = ""
    system: str = ""
    virtual: bool = False
    pinned_cpu: int | None = None
    governor: str | None = None
    frequency_khz: int | None = None
    top_frequency_khz: int | None = None
    frequency_limit_khz: int | None = None
    throttle_count: int | None = None  # the kernel's, since it booted
    throttle_flags: int | None = None  # a Raspberry Pi's get_throttled
    # The same after measuring.
    governor_after: str | None = None
    frequency_khz_after: int | None = None
    frequency_limit_khz_after: int | None = None
    throttle_count_after: int | None = None
    throttle_flags_after: int | None = None  # with every flag that was seen on the way
    warnings: list[str] = Field(default_factory=list)


class BuildInfo(BaseModel):
    identity: str
    compiler: str
    flags: str
    source: str  # the package and version, or the folder's content hash
    pinned: bool = True  # False when --source replaced the pinned files
    sha512: str  # whose SHA-512 it hashes with
    backend: str = ""
    version: str = ""  # the library's
    licence: str = ""
    cpu_flags: list[str] = Field(default_factory=list)  # without which it does not run


class SuiteCount(BaseModel):
    suite: str
    passed: int = 0
    deviations: int = 0  # against the set's expectation, but explained by the rules
    failed: int = 0
    not_applicable: int = 0
    skipped: int = 0  # cases for another curve
    note: str = ""


class Observation(BaseModel):
    """A wrong result or a deviation, with the input that shows it."""

    kind: str
    case: str
    text: str
    declared: bool = False  # the manifest has it, as a deviation or a known fault
    witness: dict[str, str] = Field(default_factory=dict)  # field name to hex


class CheckSummary(BaseModel):
    depth: Literal["quick", "full", "files"]
    rules: Rules | None = None
    rules_inferred: bool = False
    followed_rules: Rules | None = None  # if they are not the declared ones
    suites: list[SuiteCount] = Field(default_factory=list)
    deviations: list[Observation] = Field(default_factory=list)
    findings: list[Observation] = Field(default_factory=list)  # unexplained: it is not ranked
    # The requests that it did not always decline, such as "sign". None if that is not known.
    answered: list[str] | None = None
    # Of the files' cases that state no verdict, those on which implementations differ, and the
    # first of them. Their kind is this one's verdict.
    disputes: int = 0
    disputed: list[Observation] = Field(default_factory=list)


class ObservedRules(BaseModel):
    """What single verification, or a batch, was seen to accept."""

    rules: Rules | None  # None if no rules fit
    hidden: list[str] = Field(default_factory=list)  # keys of `rules` that no verdict depends on
    random_weights: bool = False  # one input got both verdicts
    speccheck: str | None = None  # 1 for each case accepted
    cctv: NonNegativeInt | None = None
    accepts: list[str] = Field(default_factory=list)  # names of witnesses


class RulesSummary(BaseModel):
    declared: Rules | None = None
    single: ObservedRules | None = None
    batch_agrees: bool | None = None  # None without batch verification
    batch: ObservedRules | None = None  # only where it differs
    public_half: Literal["trusted", "ignored", "checked", "unknown"] = "unknown"
    witnesses: dict[str, dict[str, str]] = Field(default_factory=dict)  # by name, field to hex
    findings: list[Observation] = Field(default_factory=list)


class Size(BaseModel):
    """The memory of a program that uses all three operations, or only verification."""

    ops: Literal["all", "verify"]
    code_bytes: NonNegativeInt
    constant_bytes: NonNegativeInt
    data_bytes: NonNegativeInt  # initialised, so it takes both flash and RAM
    zeroed_bytes: NonNegativeInt
    stack_bytes: dict[str, NonNegativeInt] = Field(min_length=1)  # the peak of each operation
    imports: list[str] = Field(default_factory=list)  # what it needs that is not counted

    @property
    def flash_bytes(self) -> int:
        return self.code_bytes + self.constant_bytes + self.data_bytes

    @property
    def ram_bytes(self) -> int:
        return self.data_bytes + self.zeroed_bytes

    @property
    def peak_stack_bytes(self) -> int:
        return max(self.stack_bytes.values())


class FuzzFinding(BaseModel):
    kind: str
    text: str
    file: str
    seconds: float  # into the run
    witness: dict[str, str] = Field(default_factory=dict)  # field name to hex; long ones are cut
    declared: str | None = None  # the manifest's note, if it is a known fault


class FuzzSummary(BaseModel):
    seed: int
    rules: Rules
    rules_inferred: bool
    calls: dict[str, int] = Field(default_factory=dict)  # by operation
    sanitized_calls: int = 0
    kinds_not_run: list[str] = Field(default_factory=list)  # of case, if the run was cut short
    findings: list[FuzzFinding] = Field(default_factory=list)
    steered_calls: dict[str, int] = Field(default_factory=dict)  # by operation; not among `calls`
    steered_backends: list[str] = Field(default_factory=list)  # those forced, beside its own
    assumptions: list[str] = Field(default_factory=list)  # how it fails on degenerate digests


class LeakSite(BaseModel):
    kind: Literal["branch", "address", "latency"]
    op: str
    function: str = ""
    file: str = ""
    line: int | None = None
    text: str = ""
    secret_operands: bool = False  # of a division

    @field_validator("file")
    @classmethod
    def _without_the_users_folders(cls, file: str) -> str:
        """Results get published, and where edbench is installed is no part of them."""
        for root in (DATA_ROOT, cache_dir()):
            if Path(file).is_relative_to(root):
                return os.path.relpath(file, root)
        return file


class LeakCheck(BaseModel):
    """One side-channel check of one build. Only taint and trace can say "clean"."""

    check: Literal["taint", "trace", "timing"]
    verdict: Literal["clean", "leaks", "nothing_seen", "not_run"]
    backend: str = ""
    declared: bool = False  # the manifest admits to the leak
    detail: str = ""  # how much was tried, or why it could not run
    sites: list[LeakSite] = Field(default_factory=list)
    # Of the operations that take a secret. Both are empty in a file that predates them.
    covered: list[str] = Field(default_factory=list)
    unchecked: list[str] = Field(default_factory=list)


class Entry(BaseModel):
    """One implementation, built one way, on one target."""

    impl: str
    arch: str
    host: str
    emulated: bool = False
    unsafe: str | None = None
    # skipped: could not be built or started. failed: gave a wrong result, crashed or hung.
    status: Literal["ok", "not_applicable", "skipped", "failed"] = "ok"
    reason: str = ""
    build: BuildInfo | None = None
    check: CheckSummary | None = None
    rules: RulesSummary | None = None
    fuzz: FuzzSummary | None = None
    leaks: list[LeakCheck] = Field(default_factory=list)
    series: list[Series] = Field(default_factory=list)
    sizes: list[Size] = Field(default_factory=list)
    label: str = ""  # for tables, if its version tells it from a namesake
    takes_secrets: bool = True  # False once it has declined every call that has one

    @property
    def shown(self) -> str:
        return self.label or self.impl


class Results(BaseModel):
    format: str = FORMAT
    version: int = FORMAT_VERSION
    edbench: str = Field(default_factory=lambda: version("edbench"))
    created: AwareDatetime = Field(default_factory=lambda: datetime.now(timezone.utc))
    seed: int | None = None  # of the timed inputs
    counted_seed: int | None = None
    interrupted: bool = False
    operations: list[str] = Field(default_factory=list)  # those that were to be timed
    hosts: list[Host] = Field(default_factory=list)
    entries: list[Entry] = Field(default_factory=list)

    @model_validator(mode="after")
    def _has_its_floors(self) -> "Results":
        """A file of version 1 gets them from its samples."""
        alike = defaultdict(list)
        for entry in self.entries:
            for series in entry.series:
                if series.floor is None and series.method == "rounds":
                    alike[entry.host, entry.arch, series.timer, series.unit].append(series)
        for (*_, unit), group in alike.items():
            floor = find_floor((load for series in group for load in series.loads()), unit)
            for series in group if floor is not None else ():
                series.judge_by(floor)
                series.model_fields_set.discard("floor")  # it is no part of what was stored
        return self


def save(results: Results, path: Path) -> None:
    # Not pydantic's own JSON, which refuses the text of a path that is not UTF-8.
    document = results.model_dump() | {"created": results.created.isoformat()}
    text = json.dumps(document, ensure_ascii=False, separators=(",", ":"))
    write_gzipped_if_so_named(path, text.encode(errors="replace") + b"\n")


def parse(path: Path, document: object) -> Results:
    return versioned(path, document, Results, FORMAT, FORMAT_VERSION)


def load(path: Path) -> Results:
    return parse(path, load_json(path, SIZE_LIMIT))
