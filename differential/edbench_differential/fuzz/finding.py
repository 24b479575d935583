"""A saved finding: the calls that show it, and how the implementation was built and judged."""

import hashlib
import json
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints, model_validator

from edbench_differential.fuzz.steps import LISTS, MANY_SEEDS, Api, Operation, Standard, Step
from edbench_differential.oracle.model import Chosen, Role
from edbench_differential.oracle.placement import Layout
from edbench_harness.base.files import write_atomically
from edbench_harness.base.records import load_json, versioned
from edbench_harness.results.schema import LONGEST_WITNESS
from edbench_harness.spec.acceptance import Rules
from edbench_harness.spec.protocol import Domain, SignedMessage

FORMAT = "edbench-finding"
FORMAT_VERSION = 2  # only for those that version 1 cannot express
SIZE_LIMIT = 128 << 20
MOST_REPEATS = 20_000

Hex = Annotated[str, StringConstraints(pattern=r"^(?:[0-9a-fA-F]{2})*$")]
Small = Annotated[int, Field(ge=0, le=64)]


class SavedItem(BaseModel):
    public_key: Hex
    signature: Hex
    message: Hex


class SavedLayout(BaseModel):
    misalignments: tuple[Small, Small, Small]
    inside_output: Literal[1, 2] | None = None
    inside_offset: Small = 0
    last: Literal[0, 1, 2] | None = None


class SavedDigest(BaseModel):
    """The call is made with a hash that gives this digest of this data."""

    role: Role
    data: Hex
    digest: Annotated[Hex, StringConstraints(min_length=128, max_length=128)]


class SavedCall(BaseModel):
    """For keygen and sign, the item holds the right outputs."""

    op: Operation
    what: str = ""
    seed: Hex | None = None
    items: list[SavedItem]
    layout: SavedLayout | None = None
    api: Api = "supercop"
    length: Small | None = None
    prehash: bool = False
    context: Hex = ""
    chosen: list[SavedDigest] = Field(default_factory=list)
    remark: str = ""

    @model_validator(mode="after")
    def _is_a_possible_call(self) -> "SavedCall":
        if self.op in MANY_SEEDS:
            if len(self.seed or "") != 64 * len(self.items):
                raise ValueError(f"{self.op} needs a seed of 32 bytes for each item")
        elif self.op not in ("verify", "prepared", "verify_many") and len(self.seed or "") != 64:
            raise ValueError(f"{self.op} needs a seed of 32 bytes")
        if (self.layout is not None) if self.op in LISTS else (len(self.items) != 1):
            raise ValueError("a batch or bulk call takes no layout, and any other takes one item")
        return self

    @classmethod
    def of(cls, step: Step) -> "SavedCall":
        return cls(
            op=step.op,
            what=step.what,
            seed=(step.seed and step.seed.hex()) or None,
            items=[SavedItem(**{k: v.hex() for k, v in i._asdict().items()}) for i in step.items],
            layout=SavedLayout(**step.layout._asdict()) if step.layout else None,
            api=step.api,
            length=step.length,
            prehash=bool(step.domain and step.domain.prehash),
            context=step.domain.context.hex() if step.domain else "",
            chosen=[
                SavedDigest(role=role, data=data.hex(), digest=digest.hex())
                for role, data, digest in step.chosen
            ],
            remark=step.remark,
        )

    def witness(self) -> dict[str, str]:
        """Its inputs and right outputs, for the library's own tests. Of a batch, the odd item."""
        step = self.step()
        flawed = (at for at, analysis in enumerate(step.analyses) if analysis.flaws)
        fields = self.items[next(flawed, 0)].model_dump() if self.items else {}
        if self.op in MANY_SEEDS:  # the sentence tells which item was wrong
            fields = {"seeds": self.seed or ""}
            if self.op == "sign_many":
                fields |= {f"message_{at}": item.message for at, item in enumerate(self.items[:8])}
        elif self.op == "x25519":
            fields = {"peer": fields["public_key"], "result": fields["signature"]}
        elif self.op == "keygen":
            fields = {"public_key": fields["public_key"]}
        if self.seed and self.op in ("keygen", "sign", "x25519"):
            fields = {"seed": self.seed} | fields
        fields |= {"context": self.context} if step.domain else {}
        for each in self.chosen if self.op not in LISTS else ():
            fields[f"chosen_digest_for_the_{each.role}"] = each.digest
        return {name: value[: LONGEST_WITNESS + 2] for name, value in fields.items()}

    def step(self) -> Step:
        items = tuple(SignedMessage(*(bytes.fromhex(v) for _, v in item)) for item in self.items)
        domain = Domain(self.prehash, bytes.fromhex(self.context))
        return Step(
            self.op,
            self.what,
            items,
            seed=None if self.seed is None else bytes.fromhex(self.seed),
            layout=Layout(**self.layout.model_dump()) if self.layout else None,
            api=self.api,
            length=self.length,
            domain=domain if any(domain) else None,
            chosen=tuple(
                Chosen(each.role, bytes.fromhex(each.data), bytes.fromhex(each.digest))
                for each in self.chosen
            ),
            remark=self.remark,
        ).exact()


class Finding(BaseModel):
    format: str = FORMAT
    version: int = 1
    kind: str
    sentence: str
    name: str
    impl: str  # what --impl takes: a name, or the folder
    arch: str
    backend: str | None = None  # if the fuzzer forced one
    cc: str | None = None
    cflags: str | None = None
    rules: Rules
    batch_limit: Rules | None = None
    deterministic: bool = True
    seed: int
    chunk: int
    reproduced: bool  # False if it showed only in the run that found it
    repeats: int = Field(1, ge=1, le=MOST_REPEATS)  # how often to make the calls
    calls: list[SavedCall] = Field(min_length=1)

    @property
    def standard(self) -> Standard:
        return Standard(self.rules, self.batch_limit, self.deterministic)

    @property
    def needs_chosen_hash(self) -> bool:
        return any(call.chosen for call in self.calls)

    def save(self, folder: Path) -> Path:
        """Named by its content, so that it never replaces a different one."""
        version = FORMAT_VERSION if self.needs_chosen_hash or self.backend else 1
        content = json.dumps(self.model_dump() | {"version": version}, indent=1).encode() + b"\n"
        words = (self.name[:64], self.arch, self.calls[-1].op, self.kind)
        stem = re.sub(r"[^A-Za-z0-9_+-]", "_", "-".join(words))
        path = folder / f"{stem}-{hashlib.sha256(content).hexdigest()[:8]}.json"
        write_atomically(path, content)
        return path


def load_finding(path: Path) -> Finding:
    return versioned(path, load_json(path, SIZE_LIMIT), Finding, FORMAT, FORMAT_VERSION)
