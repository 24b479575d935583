"""Runs unoptimised IR on symbolic words. Loops and calls are simply followed, as no branch or
address in a field kernel depends on the input."""

from collections.abc import Sequence

from .assembly import Processor, call_function, run_inline
from .constraints import check as check_constraints
from .doubles import Doubles
from .errors import UnsupportedError
from .ir import BINARY, CASTS, Function, Instruction, Module, Operand, Reader, Type
from .memory import Memory, Pointer, Region, number, pointer, scalar
from .polynomial import Number
from .vectors import Vector, lanes_of, x86_intrinsic
from .words import Words, known

# A Number, Pointer or Vector, a tuple for a struct or array, or None.
Value = object
Frame = dict[str, Value]

MOST_BLOCKS = 100_000  # in one call; a longer loop is taken never to end
IGNORED = ("@llvm.lifetime.", "@llvm.dbg.", "@llvm.experimental.noalias.")


class Interpreter:
    def __init__(self, module: Module, processor: type[Processor] | None) -> None:
        self.module = module
        self.processor = processor
        self.words = Words()
        self.memory = Memory(self.words)
        self.doubles = Doubles(self.words)
        self.compared_addresses = False  # of two objects
        self._globals: dict[str, Pointer] = {}

    def call(self, name: str, arguments: Sequence[Value]) -> Value:
        if function := self.module.functions.get(name):
            return self._run(function, arguments)
        if name.startswith("@llvm.x86."):
            return x86_intrinsic(self.words, name, list(arguments))
        if name == "@llvm.fma.v4f64":
            lanes = (lanes_of(self.words, argument, 64) for argument in arguments)
            return Vector(64, tuple(map(self.doubles.multiply_add, *lanes)))
        if name.startswith(("@llvm.memcpy.", "@llvm.memmove.")) or name == "@memcpy":
            to, source, size = arguments[:3]
            self.memory.copy(pointer(to), pointer(source), known(size, "a length"))
        elif name.startswith("@llvm.memset.") or name == "@memset":
            for offset in range(known(arguments[2], "a length")):
                self.memory.store(pointer(arguments[0]).plus(offset), 1, number(arguments[1]))
        elif name.startswith("@llvm.is.constant."):
            raise UnsupportedError("__builtin_constant_p, whose answer is the optimiser's")
        elif not name.startswith("@llvm.expect."):
            scalars = list(map(scalar, arguments))
            return call_function(self._processor(), self.module.assembly, name[1:], scalars)
        return arguments[0]

    def _processor(self) -> Processor:
        if not self.processor:
            raise UnsupportedError(f"assembly or an outside function, in {self.words.place}")
        return self.processor(self.memory, self.module.assembly)

    def _run(self, function: Function, arguments: Sequence[Value]) -> Value:
        frame: Frame = dict(zip(function.parameters, arguments, strict=True))
        previous, label = "", next(iter(function.blocks))
        for _ in range(MOST_BLOCKS):
            *body, last = function.blocks[label]
            on_entry = dict(frame) if body and body[0].opcode == "phi" else frame
            for step in body:
                self.words.place = step.place
                if step.opcode == "phi":
                    chosen = step.operands[step.words.index(previous)]
                    frame[step.result] = self._value(chosen, on_entry)
                else:
                    frame[step.result] = self._execute(step, frame)
            if last.opcode == "ret":
                return self._value(last.operands[0], frame)
            previous, label = label, self._target(last, frame)
        raise UnsupportedError(f"a loop in {function.name[1:]} that does not end")

    def _target(self, step: Instruction, frame: Frame) -> str:
        if step.opcode not in ("br", "switch"):
            raise UnsupportedError(f"{step.opcode} in {step.place}")
        first, *rest = step.operands
        if not rest:
            return first.name
        value = self.words.unsigned(number(self._value(first, frame)), first.type.bits)
        taken = known(value, f"a branch in {step.place}")
        if step.opcode == "br":
            return rest[1 - taken].name
        cases = {case.value: to.name for case, to in zip(rest[1::2], rest[2::2], strict=True)}
        return cases.get(taken, rest[0].name)

    def _value(self, operand: Operand, frame: Frame) -> Value:
        form, type_ = operand.form, operand.type
        if form == "name":
            return frame[operand.name] if operand.name[0] == "%" else self._global(operand.name)
        if form == "int":
            return operand.value
        if form == "none":
            return None
        if form == "getelementptr":
            return self._address(operand.parts, [self._value(p, frame) for p in operand.parts])
        if not type_.members:
            return 0 if form == "zero" else self.words.anything(type_.bits)
        parts = operand.parts or [Operand(type_.member(i)[0], form) for i in range(type_.count)]
        values = tuple(self._value(part, frame) for part in parts)
        return Vector(type_.bits, tuple(map(number, values))) if type_.kind == "vector" else values

    def _global(self, name: str) -> Pointer:
        if name not in self._globals:
            if name not in self.module.globals:
                raise UnsupportedError(f"the address of {name}")
            reader = Reader(self.module, self.module.globals[name])
            content = reader.value(reader.type())
            at = self._globals[name] = Pointer(Region(name, content.type.size))
            if content.form != "none":
                self._store(at, content.type, self._value(content, {}))
            at.region.read_only = True
        return self._globals[name]

    def _execute(self, step: Instruction, frame: Frame) -> Value:
        opcode, operands = step.opcode, step.operands
        if opcode == "call" and step.words[0].startswith(IGNORED):
            return None
        values = [self._value(operand, frame) for operand in operands]
        if opcode == "load":
            return self._load(pointer(values[1]), operands[0].type)
        if opcode == "store":
            self._store(pointer(values[1]), operands[0].type, values[0])
            return None
        if opcode == "alloca":
            return Pointer(Region(step.result, operands[0].type.size))
        if opcode == "getelementptr":
            return self._address(operands, values)
        if opcode == "freeze":  # an undefined value is one fixed unknown here already
            return values[0]
        if opcode == "bitcast":
            return self._reinterpret(values[0], operands[0].type, step.type)
        if opcode == "call":
            return self.call(step.words[0], list(map(self._argument, operands, values)))
        if opcode == "asm":
            return self._assembly(step, values)
        if opcode == "select" and isinstance(values[0], int):
            return values[1] if values[0] & 1 else values[2]
        if opcode == "icmp" and isinstance(values[0], Pointer):
            a, b = values[0], pointer(values[1])
            if a.region is not b.region and step.words[0] in ("eq", "ne"):
                self.compared_addresses = True
                return int(step.words[0] == "ne")
            if a.region is not b.region:
                raise UnsupportedError(f"a comparison of two objects' addresses in {step.place}")
            return self.words.compare(step.words[0], a.offset, b.offset, 64)
        if opcode in BINARY or opcode in CASTS or opcode in ("icmp", "select"):
            if operands[-1].type.kind != "vector":
                return self._compute(step, *map(number, values))
            lanes = (
                lanes_of(self.words, value, operand.type.bits)
                for operand, value in zip(operands, values, strict=True)
            )
            bits = 1 if opcode == "icmp" else step.type.bits or operands[-1].type.bits
            return Vector(bits, tuple(self._compute(step, *x) for x in zip(*lanes, strict=True)))
        return self._rearrange(step, values)

    def _assembly(self, step: Instruction, values: list[Value]) -> Value:
        text, constraints = step.words
        if text.strip():
            cpu = self._processor()
            check_constraints(text, constraints, step.volatile, cpu.syntax, step.place)
            typed = [(scalar(v), o.type.bits) for v, o in zip(values, step.operands, strict=True)]
            outputs: list[Value] = [*run_inline(cpu, text, constraints, typed)]
        else:  # a barrier: each output is the input tied to it
            inputs = [c for c in constraints.split(",") if c and (c[0] not in "=~" or "*" in c)]
            tied = {int(c): value for c, value in zip(inputs, values, strict=True) if c.isdigit()}
            outputs = [tied[index] for index in sorted(tied)]
        return tuple(outputs) if step.type.kind == "struct" else next(iter(outputs), None)

    def _compute(self, step: Instruction, *x: Number) -> Number:
        words, opcode, bits = self.words, step.opcode, step.operands[0].type.bits
        if opcode == "icmp":
            return words.compare(step.words[0], x[0], x[1], bits)
        if opcode == "select":
            return words.select(words.unsigned(x[0], 1), x[1], x[2])
        if opcode == "fsub" and bits == 64:
            return self.doubles.subtract(x[0], x[1])
        if opcode == "fsub":
            raise UnsupportedError(f"single precision in {step.place}")
        if opcode in CASTS:
            read = words.signed if opcode == "sext" else words.unsigned
            return words.binary(
                "add", x[0] if opcode == "trunc" else read(x[0], bits), 0, step.type.bits
            )
        if "nsw" in step.words and opcode != "shl":
            return words.without_overflow(opcode, x[0], x[1], bits)
        return words.binary(opcode, x[0], x[1], bits)

    def _rearrange(self, step: Instruction, values: list[Value]) -> Value:
        opcode, whole = step.opcode, values[0] if values else None
        if opcode in ("extractvalue", "insertvalue") and isinstance(whole, tuple):
            (index,) = (o.value for o in step.operands if o.type.kind == "void")
            if opcode == "extractvalue":
                return whole[index]
            return (*whole[:index], values[1], *whole[index + 1 :])
        if opcode not in ("extractelement", "insertelement", "shufflevector"):
            raise UnsupportedError(f"{opcode} in {step.place}")
        bits = step.operands[0].type.bits
        lanes = lanes_of(self.words, whole, bits)
        if opcode == "shufflevector":
            lanes += lanes_of(self.words, values[1], bits)
            picks = lanes_of(self.words, values[2], 32)
            picked = (lanes[i] if isinstance(i, int) else self.words.anything(bits) for i in picks)
            return Vector(bits, tuple(picked))
        index = known(values[-1], "a lane's number")
        if opcode == "extractelement":
            return lanes[index]
        return Vector(bits, (*lanes[:index], number(values[1]), *lanes[index + 1 :]))

    def _reinterpret(self, value: Value, old: Type, new: Type) -> Value:
        if old.kind == new.kind:
            return value
        if new.kind == "vector":
            return Vector(old.bits, (number(value),))
        return lanes_of(self.words, value, new.bits)[0]

    def _argument(self, operand: Operand, value: Value) -> Value:
        if not operand.by_value:
            return value
        copy = Pointer(Region(operand.name, operand.by_value.size))
        self.memory.copy(copy, pointer(value), operand.by_value.size)
        return copy

    def _address(self, operands: Sequence[Operand], values: list[Value]) -> Pointer:
        first, *rest = (
            known(self.words.signed(number(value), operand.type.bits), "an index")
            for operand, value in zip(operands[2:], values[2:], strict=True)
        )
        type_ = operands[0].type
        distance = first * type_.size
        for index in rest:
            type_, offset = type_.member(index)
            distance += offset
        return pointer(values[1]).plus(distance)

    def _load(self, at: Pointer, type_: Type) -> Value:
        if not type_.members:
            return self.memory.load(at, type_.size)
        if type_.kind == "vector":
            stored = at.region.cells.get(at.offset, (0, 0))[1]
            size = stored if stored in (4, 8) and stored <= type_.size else type_.bits // 8
            lanes = (self.memory.load(at.plus(i), size) for i in range(0, type_.size, size))
            return Vector(8 * size, tuple(map(number, lanes)))
        members = map(type_.member, range(type_.count))
        return tuple(self._load(at.plus(offset), member) for member, offset in members)

    def _store(self, at: Pointer, type_: Type, value: Value) -> None:
        if isinstance(value, Vector):
            for i, lane in enumerate(value.lanes):
                self.memory.store(at.plus(i * value.bits // 8), value.bits // 8, lane)
        elif isinstance(value, tuple):
            for i, part in enumerate(value):
                member, offset = type_.member(i)
                self._store(at.plus(offset), member, part)
        else:
            self.memory.store(at, type_.size, scalar(value))
