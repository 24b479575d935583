"""What must hold for a back end that is forced, and for code that only some CPUs can run."""

import re
from pathlib import Path

from edbench_harness.base.errors import EdbenchError


def cpu_flags() -> set[str]:
    try:
        text = Path("/proc/cpuinfo").read_text(errors="replace")
    except OSError as error:
        raise EdbenchError(f"cannot read /proc/cpuinfo: {error.strerror}") from error
    return set(" ".join(re.findall(r"(?im)^(?:flags|features)\s*:(.*)", text)).split())


def lacking_cpu_flags(needed: tuple[str, ...]) -> list[str]:
    return [flag for flag in needed if flag not in cpu_flags()]


def require_cpu_flags(needed: tuple[str, ...]) -> None:
    if lacking := lacking_cpu_flags(needed):
        raise EdbenchError(f"this CPU lacks {', '.join(lacking)}")


def require_backend(forced: str | None, announced: str) -> None:
    """Details may follow the name, after a comma."""
    if forced not in (None, announced.partition(",")[0]):
        said = repr(announced) if announced else "nothing"
        raise EdbenchError(f"{forced} was forced, but edbench_backend() says {said}")
