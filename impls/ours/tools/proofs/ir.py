"""Reads the part of LLVM's textual IR that clang's front end writes for C.

A floating-point type is read as the integer that holds its bits."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property

from .errors import UnsupportedError

TOKEN = re.compile(r'c?"[^"]*"|[%@!#]?[-\w.$]+|\S')
CLOSING = {"(": ")", "[": "]", "{": "}", "<": ">"}
CONSTANT_WORDS = {"true", "false", "null", "undef", "poison", "zeroinitializer", "splat"}
CONSTANT_WORDS |= {"getelementptr", "bitcast", "asm"}
BINARY = {"add", "sub", "mul", "shl", "lshr", "ashr", "and", "or", "xor"}
BINARY |= {"udiv", "urem", "sdiv", "srem", "fsub"}
CASTS = {"zext", "sext", "trunc", "bitcast"}
LISTS = {"store", "getelementptr", "select", "br", "ret", "extractelement", "insertelement"}
LISTS |= {"shufflevector", "load", "alloca", "extractvalue", "insertvalue", "unreachable"}
LISTS |= {"freeze"}
FLAGS = {"nsw", "nuw", "nusw", "exact", "inbounds", "volatile", "disjoint", "nneg", "samesign"}


@dataclass(frozen=True)
class Type:
    kind: str  # int, pointer, vector, array, struct or void
    size: int = 0
    alignment: int = 1
    bits: int = 0  # of an integer, or of a vector's lane
    members: tuple[Type, ...] = ()  # a vector or array has one, `count` times
    count: int = 0
    offsets: tuple[int, ...] = ()

    def member(self, index: int) -> tuple[Type, int]:
        """Its type and offset."""
        if self.kind == "struct":
            return self.members[index], self.offsets[index]
        return self.members[0], index * self.members[0].size


VOID = Type("void")


@dataclass(frozen=True)
class Operand:
    """`form` is name, int, undef, zero, list, a constant expression's opcode, or none."""

    type: Type
    form: str = "none"
    name: str = ""
    value: int = 0
    parts: tuple[Operand, ...] = ()
    by_value: Type | None = None


@dataclass
class Instruction:
    opcode: str
    result: str
    place: str
    type: Type = VOID  # what a cast or call returns
    operands: list[Operand] = field(default_factory=list)
    words: list[str] = field(default_factory=list)  # flags, predicate, callee, labels, asm strings
    volatile: bool = False  # of an asm statement


def unescape(text: str) -> str:
    return re.sub(r"\\(\\|\w\w)", lambda m: m[1] if m[1] == "\\" else chr(int(m[1], 16)), text)


class Module:
    def __init__(self, text: str) -> None:
        self.pointer_size = 4 if re.search(r'datalayout = "[^"]*-p:32', text) else 8
        self.structs = dict(re.findall(r"^(%\S+) = type (.*)", text, re.M))
        self.globals = dict(re.findall(r"^(@\S+) = .*?\b(?:constant|global) (.*)", text, re.M))
        self.lines = dict(re.findall(r"^(!\d+) = !DILocation\(line: (\d+)", text, re.M))
        self.assembly = unescape("\n".join(re.findall(r'^module asm "(.*)"', text, re.M)))
        found = re.findall(r"^define [^@]*(@[\w.$]+)(.*)\n((?:.*\n)*?)}", text, re.M)
        self.functions = {name: Function(self, name, head, body) for name, head, body in found}


@dataclass
class Function:
    module: Module
    name: str
    head: str
    body: str

    @cached_property
    def parameters(self) -> list[str]:
        reader = Reader(self.module, self.head)
        reader.take()
        return [operand.name for operand in reader.operands(")")]

    @cached_property
    def blocks(self) -> dict[str, list[Instruction]]:
        """The entry comes first."""
        blocks: dict[str, list[Instruction]] = {}
        joined = re.sub(r"\n(?=    |  \])", " ", self.body)  # a switch takes several lines
        for line in filter(None, joined.splitlines()):
            if not line.startswith(" "):
                block = blocks["%" + line.split(":")[0]] = []
                continue
            location = re.search(r"!dbg (!\d+)", line)
            number = self.module.lines.get(location[1]) if location else None
            place = self.name[1:] + (f", line {number}" if number else "")
            block.append(Reader(self.module, re.sub(r', ![^"]*$', "", line)).instruction(place))
        return blocks


class Reader:
    def __init__(self, module: Module, text: str) -> None:
        self.module = module
        self.text = text
        self.tokens: list[str] = ["", *TOKEN.findall(text)[::-1]]

    def peek(self) -> str:
        return self.tokens[-1]

    def take(self) -> str:
        if not self.peek():
            raise UnsupportedError(f"cannot read the IR {self.text.strip()}")
        return self.tokens.pop()

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def skip(self) -> None:
        """One token, or one bracketed group."""
        if closing := CLOSING.get(self.take()):
            while not self.accept(closing):
                self.skip()

    def type(self) -> Type:
        found = self._plain_type()
        while self.peek() in ("*", "("):
            if self.peek() == "*":
                found = self._pointer()
            self.skip()
        return found

    def _pointer(self) -> Type:
        size = self.module.pointer_size
        return Type("pointer", size, size, 8 * size)

    def _plain_type(self) -> Type:
        token = self.take()
        if token in ("void", "label", "metadata", "opaque"):
            return VOID
        if token == "ptr" or (token[0] == "%" and self.peek() == "*"):
            return self._pointer()
        if token[0] == "%":
            return Reader(self.module, self.module.structs[token]).type()
        token = {"float": "i32", "double": "i64"}.get(token, token)
        if re.fullmatch(r"i\d+", token):
            size = (int(token[1:]) + 7) // 8
            return Type("int", size, size, int(token[1:]))
        if token == "{" or (token == "<" and self.accept("{")):
            return self._struct(packed=token == "<")
        if token not in ("[", "<"):
            raise UnsupportedError(f"the type {token} in {self.text.strip()}")
        count, _, member, _ = int(self.take()), self.take(), self.type(), self.take()
        size = count * member.size
        if token == "[":
            return Type("array", size, member.alignment, 0, (member,), count)
        return Type("vector", size, size, member.bits, (member,), count)

    def _struct(self, packed: bool) -> Type:
        members = tuple(operand.type for operand in self.operands("}"))
        offsets, size = [], 0
        for member in members:
            offsets.append(size if packed else size + -size % member.alignment)
            size = offsets[-1] + member.size
        if packed:
            self.take()
        alignment = 1 if packed else max((member.alignment for member in members), default=1)
        size += -size % alignment
        return Type("struct", size, alignment, 0, members, len(members), tuple(offsets))

    def operands(self, closing: str) -> list[Operand]:
        found = []
        while self.peek() not in (closing, "align"):
            if self.peek().isdigit():  # the index of extractvalue has no type
                found.append(self.value(VOID))
            else:
                found.append(self.value(self.type()))
            self.accept(",")
        if closing:
            self.take()
        return found

    def value(self, type_: Type) -> Operand:
        by_value = None
        while re.fullmatch(r"[a-z_]+", self.peek()) and self.peek() not in CONSTANT_WORDS:
            attribute = self.take()
            if attribute == "byval":
                _, by_value, _ = self.take(), self.type(), self.take()
            elif attribute == "align" or self.peek() == "(":
                self.skip()
        if self.peek() in ("", ",", "}", ")"):
            return Operand(type_)
        token = self.take()
        if token[0] in "%@":
            return Operand(type_, "name", token, by_value=by_value)
        if re.fullmatch(r"-?\d+|true|false|null", token):
            value = int(token) if token[-1].isdigit() else int(token == "true")
            return Operand(type_, "int", value=value % 2**type_.bits if type_.bits else value)
        if token in ("undef", "poison", "zeroinitializer"):
            return Operand(type_, "zero" if token[0] == "z" else "undef")
        return self._compound(type_, token)

    def _compound(self, type_: Type, token: str) -> Operand:
        if token.startswith('c"'):
            parts = [Operand(type_.members[0], "int", value=ord(c)) for c in unescape(token[2:-1])]
        elif token == "<" and self.accept("{"):
            parts, _ = self.operands("}"), self.take()
        elif token in CLOSING:
            parts = self.operands(CLOSING[token])
        elif token in ("splat", "getelementptr", "bitcast"):
            while self.take() != "(":
                pass
            if token == "bitcast":
                inner, _, _, _ = self.value(self.type()), self.take(), self.type(), self.take()
                return inner
            parts = self.operands(")")
            if token == "getelementptr":
                return Operand(type_, token, parts=tuple(parts))
            parts *= type_.count
        else:
            raise UnsupportedError(f"the constant {token} in {self.text.strip()}")
        return Operand(type_, "list", parts=tuple(parts))

    def instruction(self, place: str) -> Instruction:
        result = ""
        if self.peek()[0] == "%":
            result, _ = self.take(), self.take()
        self.accept("tail")
        found = Instruction(self.take(), result, place)
        while self.peek() in FLAGS:
            found.words.append(self.take())
        if found.opcode == "icmp":
            found.words = [self.take()]
        if found.opcode in BINARY or found.opcode == "icmp":
            left, _ = self.value(self.type()), self.take()
            found.operands = [left, self.value(left.type)]
        elif found.opcode in CASTS:
            found.operands, _, found.type = [self.value(self.type())], self.take(), self.type()
        elif found.opcode in LISTS:
            found.operands = self.operands("")
        elif found.opcode == "switch":
            found.operands = self.operands("[") + self.operands("]")
        elif found.opcode == "phi":
            found.type = self.type()
            while self.accept("["):
                found.operands.append(self.value(found.type))
                _, label, _, _ = self.take(), self.take(), self.take(), self.accept(",")
                found.words.append(label)
        elif found.opcode == "call":
            self._call(found)
        else:
            found.opcode = f"unknown {self.text.strip()}"  # an error only if it is reached
        return found

    def _call(self, found: Instruction) -> None:
        while re.fullmatch(r"(?!void$|ptr$)[a-z_]+", self.peek()):
            self.take()
            if self.peek() == "(":
                self.skip()
        found.type = self.type()
        if self.accept("asm"):
            found.opcode = "asm"
            while (token := self.take()) != "(":
                if token[0] == '"':
                    found.words.append(unescape(token[1:-1]))
                found.volatile |= token == "sideeffect"
        else:
            found.words, _ = [self.take()], self.take()
        found.operands = self.operands(")")
