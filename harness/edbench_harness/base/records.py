"""Reading manifests and stored files into validated records, with errors that name the key."""

import json
import sys
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.files import read_text

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

__all__ = [
    "MANIFEST_LIMIT",
    "Record",
    "describe_problems",
    "load_json",
    "load_toml",
    "read_toml",
    "tomllib",
    "versioned",
]

MANIFEST_LIMIT = 1 << 20


class Record(BaseModel):
    """An immutable table of a manifest. An unknown key is an error, since it is usually a typo."""

    model_config = ConfigDict(frozen=True, extra="forbid")


RecordT = TypeVar("RecordT", bound=Record)
ModelT = TypeVar("ModelT", bound=BaseModel)


def describe_problems(error: ValidationError, most: int = 3) -> str:
    problems = []
    for problem in error.errors()[:most]:
        key = ".".join(map(str, problem["loc"]))
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            cause = "unknown key"
        problems.append(f"{key}: {cause}" if key else cause)
    return "; ".join(problems)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, MANIFEST_LIMIT))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise EdbenchError(f"{path}: not valid TOML: {error}") from error


def load_toml(path: Path, record_type: type[RecordT]) -> RecordT:
    try:
        return record_type.model_validate(read_toml(path))
    except ValidationError as error:
        raise EdbenchError(f"{path}: {describe_problems(error)}") from error


def load_json(path: Path, size_limit: int) -> object:
    try:
        return json.loads(read_text(path, size_limit, unzip=True))
    except (ValueError, RecursionError) as error:
        raise EdbenchError(f"{path}: truncated, or not JSON ({error})") from error


def versioned(
    path: Path, document: object, model: type[ModelT], format_: str, newest: int
) -> ModelT:
    """The document that was read from `path`, if it is of this format and not too new."""
    name = format_.replace("-", " ")
    if not isinstance(document, dict) or document.get("format") != format_:
        raise EdbenchError(f"{path}: not an {name} file")
    if type(document.get("version")) is not int:
        raise EdbenchError(f"{path}: damaged {name} file: its version is not a whole number")
    if document["version"] not in range(1, newest + 1):
        raise EdbenchError(
            f"{path}: format version {document.get('version')!r}, but this edbench reads "
            f"versions up to {newest}. A newer format needs a newer edbench."
        )
    try:
        return model.model_validate(document)
    except ValidationError as error:
        raise EdbenchError(f"{path}: damaged {name} file: {describe_problems(error)}") from error
