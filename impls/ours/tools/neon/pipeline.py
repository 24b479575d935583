"""What an in-order core that issues two instructions a cycle asks of their order.

The figures are the Cortex-A53's, from the sources in docs/method/emulation.md. A core that issues
out of order depends much less on them."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Timing:
    ready: int  # cycles from its last cycle of issue to its result
    needs: tuple[int, ...] = (0, 0, 0)  # cycles from its issue until it needs each source
    unit: str = ""
    leads: bool = False  # it is only ever the first of a pair
    cycles: int = 1
    multiplies: bool = False
    accumulates: bool = False  # it takes its first source from a multiplication without delay


def pairs(first: Timing, second: Timing) -> bool:
    units = {first.unit, second.unit}
    if second.leads or units in ({"multiplier"}, {"memory"}, {"vector memory"}):
        return False
    if "vector memory" in units:
        return not units & {"memory", "wide", "narrow"}
    return first.unit != "wide" or second.unit not in ("narrow", "insert")


def delay(producer: Timing, consumer: Timing, position: int) -> int:
    """Cycles from the issue of one to that of the other, which has the result as that source."""
    if position == 0 and consumer.accumulates and producer.multiplies:
        return 1
    return producer.cycles - 1 + producer.ready - consumer.needs[position]


def wide(ready: int) -> Timing:
    return Timing(ready, unit="wide", leads=True)


def narrow(ready: int) -> Timing:
    return Timing(ready, unit="narrow")


def vector_transfer(cycles: int) -> Timing:
    return Timing(3, unit="vector memory", leads=cycles > 1, cycles=cycles)


LOGIC, SIMPLE, COMPLEX, PRODUCT = 1, 2, 3, 4
STORE_TO_LOAD = 4

LONG_PRODUCT = Timing(PRODUCT, unit="wide", leads=True, multiplies=True)
LONG_PRODUCT_ADD = replace(LONG_PRODUCT, accumulates=True)
TO_VECTOR = Timing(2, (0, 3), "insert")
FROM_VECTOR = narrow(4)
ALU = Timing(3, (2, 2))
SHIFT = Timing(2, (1,))
SHIFTED_ALU = Timing(3, (2, 1))
MULTIPLY = Timing(4, (1, 1), "multiplier", multiplies=True)
MULTIPLY_ADD = replace(MULTIPLY, needs=(2, 1, 1), accumulates=True)
LOAD = Timing(4, unit="memory")
STORE = Timing(0, (3,), "memory")
