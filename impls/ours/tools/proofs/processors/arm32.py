"""32-bit Arm and Thumb-2 in unified syntax, with the floating-point registers as storage."""

import re

from .. import effects
from ..assembly import constant
from ..memory import number
from .arm_common import ArmCommon

ALIASES = {"sb": "r9", "sl": "r10", "fp": "r11", "ip": "r12", "r13": "sp", "lr": "r14"}


class Arm32(ArmCommon):
    syntax = effects.ARM32
    bits = width = 32
    comment = "@|//"
    register_names = r"[rs]\d+|sp"
    argument_registers = ("r0", "r1", "r2", "r3")
    scratch_registers = ("r12", *(f"s{i}" for i in range(16)))
    preserved_registers = (*(f"r{i}" for i in range(4, 12)), *(f"s{i}" for i in range(16, 32)))

    def canonical(self, name: str) -> str:
        return ALIASES.get(name, name)

    def execute(self, mnemonic: str, operands: list[str]) -> str | None:
        name = re.sub(r"\.[wn]$", "", mnemonic)
        if name in ("ldr", "str", "ldrd", "strd", "vldr", "vstr"):
            count = 2 if name.endswith("d") else 1
            self.transfer("ld" in name, operands[:count], operands[count:], 4)
        elif name == "ldrh":
            self._load_half(*operands)
        elif name in ("push", "pop"):
            return self._multiple(name == "pop", name == "push", "sp!", operands[0])
        elif found := re.fullmatch(r"(ldm|stm)(ia|db)?", name):
            return self._multiple(found[1] == "ldm", found[2] == "db", *operands)
        elif name in ("umull", "umlal", "umaal"):
            total = self.words.full_product(self.read(operands[2]), self.read(operands[3]), 32)
            if name != "umull":
                low, high = (self.words.unsigned(self.read(r), 32) for r in operands[:2])
                total += low + (high if name == "umaal" else high * 2**32)
            for register, half in zip(operands, self.words.split(total, 32), strict=False):
                self.write(register, half)
        elif name in ("mla", "mls"):
            a, b, total = map(self.read, operands[1:])
            product = self.words.binary("mul", a, b, 32)
            self.write(operands[0], total + product if name == "mla" else total - product)
        elif name == "vmov" and len(operands) in (2, 4):
            count = len(operands) // 2
            for register, source in zip(operands[:count], operands[count:], strict=True):
                self.write(register, self.get(source))
        elif name == "movw":
            self.write(operands[0], constant(operands[1]))
        elif name == "movt":
            low = self.words.unsigned(self.read(operands[0]), 16)
            self.write(operands[0], low + (constant(operands[1]) << 16))
        elif name == "bfc":
            start, count = map(constant, operands[1:])
            mask = ~((1 << count) - 1 << start)
            self.write(operands[0], self.words.binary("and", self.read(operands[0]), mask, 32))
        elif name == "bfi":
            start, count = map(constant, operands[2:])
            old = self.words.unsigned(self.read(operands[0]), 32)
            change = self.words.bit_field(self.read(operands[1]), 0, count) - self.words.bit_field(
                old, start, count
            )
            self.write(operands[0], old + change * (1 << start))
        elif name == "bl":
            self.call(operands[0])
            self.set("lr", self.words.anything(32))
        elif name == "bx":
            return self.leave(operands[0])
        else:
            return self.execute_common(name, operands)
        return None

    def _load_half(self, register: str, address: str) -> None:
        """From [base, #offset], where the base is aligned to a word."""
        base, offset = (part.strip() for part in address.strip("[]").split(","))
        word, byte = divmod(constant(offset), 4)
        whole = number(self.memory.load(self.moved(self.get(base), 4 * word), 4))
        self.write(register, self.words.bit_field(self.words.unsigned(whole, 32), 8 * byte, 16))

    def _multiple(self, load: bool, downwards: bool, base: str, listed: str) -> str | None:
        """Memory is in the order of the registers' numbers, whatever the order of the list."""
        numbers: set[int] = set()
        for item in listed.strip("{}").replace("pc", "r15").split(","):
            ends = [re.fullmatch(r"r(\d+)", self.canonical(end.strip())) for end in item.split("-")]
            if not ends[0] or not ends[-1]:
                raise self.unknown_instruction()
            numbers.update(range(int(ends[0][1]), int(ends[-1][1]) + 1))
        size = 4 * len(numbers)
        start = self.moved(self.get(base.rstrip("!")), -size if downwards else 0)
        self.move_block(load, [f"r{n}" for n in sorted(numbers)], start, 4)
        if base.endswith("!"):
            self.set(base[:-1], start if downwards else start.plus(size))
        return self.leave("r15") if load and 15 in numbers else None
