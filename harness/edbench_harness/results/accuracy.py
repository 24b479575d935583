"""The stored error of each core model, which every modelled figure carries as a footnote."""

from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from edbench_harness.spec.cores import CORES
from edbench_harness.spec.targets import Target

ACCURACY_FILE = Path(__file__).with_name("accuracy.json")


class Accuracy(BaseModel):
    """Against the paper's figures for C code, and lib25519's for its assembly. In percent."""

    compiler: str
    scale: float = 1  # nothing is scaled
    figures: int
    mean_percent: float
    worst_percent: float
    pairs: int
    pairs_in_order: int
    assembly_worst_percent: float | None = None
    assembly_figures: int = 0
    assembly_range_percent: tuple[float, float] | None = None


BY_ARCH = TypeAdapter(dict[str, Accuracy])


def stored_accuracy() -> dict[str, Accuracy]:
    return BY_ARCH.validate_json(ACCURACY_FILE.read_bytes())


def model_scale(target: Target) -> float:
    """Modelled cycles are reported as the model gives them."""
    return 1


def model_version(target: Target) -> int:
    return CORES[target.core_model].version if target.core_model else 1


def error_text(known: Accuracy) -> str:
    paper = (
        f"On {known.figures} figures for C code from an older compiler, it is "
        f"{known.mean_percent:.0f}% off on average and {known.worst_percent:.0f}% at worst, with "
        f"{known.pairs_in_order} of {known.pairs} pairs in order."
    )
    if known.assembly_range_percent is None:
        return f"No published figure for assembly checks its error. {paper}"
    low, high = known.assembly_range_percent
    return (
        f"On {known.assembly_figures} published figures for lib25519's assembly, its error is "
        f"{low:+.0f}% to {high:+.0f}%. {paper}"
    )


def model_note(target: Target) -> str:
    core_name = (target.core_model or "").title().replace("Plus", "+")
    name = f"Cycles on {target.name} are not measured: a {core_name} model"
    if (core := CORES.get(target.core_model or "")) and core.basis:
        return f"{name} gives them, {core.basis}"
    if (known := stored_accuracy().get(target.name)) is None:
        return f"{name} of unknown error gives them."
    return f"{name} (version {model_version(target)}) gives them. {error_text(known)}"
