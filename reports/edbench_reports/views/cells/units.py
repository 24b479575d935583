"""What each unit of cost means, and which one a machine's figures are shown in."""

from collections.abc import Iterable

# A table with one unit takes the first of these that was measured.
UNITS = ("cycles", "calibrated_cycles", "modelled_cycles", "ticks", "ns", "instructions")

UNIT_MEANINGS = {
    "cycles": "Cycles come from the hardware's counter",
    "calibrated_cycles": "Calibrated cycles are timer ticks, scaled by a chain of additions that "
    "is timed beside each call",
    "ticks": "Ticks come at a fixed rate, and are not cycles",
    "ns": "Nanoseconds come from the system clock",
    "instructions": "Instructions are counted exactly under QEMU, and are not cycles",
    "memory_accesses": "Loads and stores are counted exactly under QEMU",
    "modelled_cycles": "These cycles are modelled from the executed trace, and not measured",
    "nominal_cycles": "These are not counted cycles, but a clock's time multiplied by the CPU's "
    "nominal frequency",
    "unknown_units": "SUPERCOP calls these cycles, but what its counter counts is not known",
}


def unit_name(unit: str) -> str:
    return unit.replace("_", " ")


def main_unit(measured: Iterable[str]) -> str:
    present = list(measured)
    return next((unit for unit in (*UNITS, *present) if unit in present), "")
