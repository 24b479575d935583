"""Which registers, flags and memory each instruction of an asm statement reads and writes."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from .errors import UnsupportedError

_PART = re.compile(r"(?:\[.*?\]|\(.*?\)|\{.*?\}|[^,])+")
_WORD = re.compile(r"(?<![.\w])[A-Za-z]\w*")


@dataclass(frozen=True)
class Form:
    """What some instructions do. Operands are counted from the end that has the result."""

    mnemonics: str  # a pattern
    results: int = 1
    reads_results: bool = False
    sets_flags: bool = False
    also_reads: tuple[str, ...] = ()
    also_writes: tuple[str, ...] = ()
    role: str = ""  # store, address, branch or call


@dataclass(frozen=True)
class Syntax:
    comment: str
    forms: tuple[Form, ...]
    files: tuple[tuple[str, int], ...]  # general registers first: their names, and how many
    aliases: tuple[tuple[str, str], ...]  # from other names of a register to one
    keywords: str  # the other words that an operand may have
    result_last: bool = False


X86 = Syntax(
    comment="#",
    forms=(
        Form(r"mov(abs)?[lq]?|rorxq|s[ha][lr]xq|kxorw"),
        Form(r"lea[lq]", role="address"),
        Form(r"cmov\w+|not[lq]|vpternlogq|xorps", reads_results=True),
        Form(r"v(p(add|alignr|shufb|s[lr]l|xor|ror|unpck)|mov|broadcast|inserti)\w*"),
        Form(r"mulxq", results=2, also_reads=("rdx",)),
        Form(r"andnq|imulq", sets_flags=True),
        Form(
            r"(add|adc|adcx|adox|sub|sbb|neg|dec|and|or|xor|btr|s[ha][lr]d?)[lq]",
            reads_results=True,
            sets_flags=True,
        ),
        Form(r"(cmp|test|bt)[lq]|clc", results=0, sets_flags=True),
        Form("mulq", 0, sets_flags=True, also_reads=("rax",), also_writes=("rax", "rdx")),
        Form("xgetbv", results=0, also_reads=("rcx",), also_writes=("rax", "rdx")),
    ),
    files=((r"r([abcd]x|[sd]i|bp|\d+)", 15), (r"xmm\d+", 16), (r"k\d", 8)),
    aliases=((r"[er]?([abcd]x|[sd]i|bp)", r"r\1"), (r"(r\d+)d", r"\1"), (r"[yz](mm\d+)", r"x\1")),
    keywords="",
    result_last=True,
)

_CONDITIONS = "eq|ne|cs|hs|cc|lo|mi|pl"
_ARM_ALU = "add|adc|sub|sbc|rsb|neg|ngc|and|orr|orn|eor|bic|mov|mvn|mul|lsl|lsr|asr"
_ARM_FORMS = (
    Form(rf"{_ARM_ALU}|[su]bfx|ldu?r|ldm|pop"),
    Form(rf"({_ARM_ALU})s", sets_flags=True),
    Form(r"c?cm[pn]|tst", results=0, sets_flags=True),
    Form(r"bf[ic]|mov[kt]", reads_results=True),
    Form(r"ldrd|ldp", results=2),
    Form(r"v?stu?r|strd|stp|st2|stm(db)?|push", results=0, role="store"),
    Form(rf"b(\.?({_CONDITIONS}))?", results=0, role="branch"),
)
_ARM_KEYWORDS = rf"{_CONDITIONS}|ls[lr]|asr|sp|[wx]zr"
ARM32 = Syntax(
    comment="@",
    forms=(
        *_ARM_FORMS,
        Form(r"ml[as]|movw|ldrh|vldr|vmov(\.i32)?"),
        Form(
            r"v(add|sub|mul|ceq)\.i32|vand|vbic|vmull\.u32|v(shrn|movn)\.i64|v(rev64|dup|ld1)\.32"
        ),
        Form(r"vmlal\.u32|vsra\.u(32|64)|vs[lr]i\.64|vbit|vbic\.i32", reads_results=True),
        Form("umull", results=2),
        Form(r"[su]mlal|umaal", results=2, reads_results=True),
        # A linker may put a stub between a call and its routine.
        Form("bl", results=0, also_writes=("r12", "r14"), role="call"),
    ),
    files=((r"r\d+", 14), (r"s\d+", 64)),
    aliases=(("lr", "r14"), ("ip", "r12")),
    keywords=_ARM_KEYWORDS,
)
AARCH64 = Syntax(
    comment="//",
    forms=(
        *_ARM_FORMS,
        # tbx keeps some bytes of its result, but may be meant to replace them all in the end.
        Form(r"um(ul[hl]|addl)|m(add|sub)|cs(el|etm?)|cin[cv]|extr|movi|ld2|tbx"),
        Form(r"fmov|rev64|shrn|tbl|trn[12]|uzp1"),
        Form("bit|umlal|usra", reads_results=True),
    ),
    files=((r"x\d+", 31), (r"v\d+", 32)),
    aliases=((r"w(\d+)", r"x\1"), ("lr", "x30"), (r"[qds](\d+)", r"v\1")),
    keywords=_ARM_KEYWORDS,
)
RISCV = Syntax(
    comment="#",
    forms=(Form("li"),),
    files=((r"x\d+", 31),),
    aliases=tuple(
        (name, f"x{number}")
        for name, number in (
            *((f"t{i}", 5 + i if i < 3 else 25 + i) for i in range(7)),
            *((f"a{i}", 10 + i) for i in range(8)),
        )
    ),
    keywords="",
)


@dataclass(frozen=True)
class Effects:
    text: str
    read: set[str]
    written: set[str]
    sets_flags: bool
    loads: bool  # through an address of its own making, and not through an "m" operand
    stores: bool
    branches: bool
    calls: bool


def _names_of(word: str, syntax: Syntax) -> list[str]:
    if syntax is ARM32 and (wide := re.fullmatch(r"([dq])(\d+)", word)):
        size = 2 if wide[1] == "d" else 4
        return [f"s{size * int(wide[2]) + i}" for i in range(size)]
    for pattern, replacement in syntax.aliases:
        if found := re.fullmatch(pattern, word):
            return [found.expand(replacement)]
    return [word]


def _is_register(name: str, syntax: Syntax) -> bool:
    return any(re.fullmatch(pattern, name) for pattern, _ in (*syntax.files, (r"op\d+", 0)))


def registers(operand: str, syntax: Syntax) -> list[str]:
    """Under one name each. A 32-bit Arm's d and q registers are given as their s parts."""

    def spread(found: re.Match[str]) -> str:
        return " ".join(f"{found[1]}{i}" for i in range(int(found[2]), int(found[3]) + 1))

    words = _WORD.findall(re.sub(r"\b([a-z])(\d+)(?:\.\w+)? ?- ?\1(\d+)", spread, operand))
    names = (name for word in words for name in _names_of(word, syntax))
    return [name for name in names if _is_register(name, syntax)]


def _unrolled(lines: Sequence[str]) -> Iterator[str]:
    """Expands .irp."""
    depth, body, head = 0, list[str](), ""
    for line in lines:
        depth += line.startswith(".irp ") - (line == ".endr")
        if head and depth == 0:
            symbol, *values = (word.strip() for word in head.removeprefix(".irp").split(","))
            for value in values:
                named = rf"\\{re.escape(symbol)}\b(\\\(\))?"
                yield from _unrolled([re.sub(named, value, each) for each in body])
            head, body = "", []
        elif head:
            body.append(line)
        elif depth:
            head = line
        else:
            yield line


def _form_of(mnemonic: str, operands: Sequence[str], syntax: Syntax) -> Form:
    form = next((form for form in syntax.forms if re.fullmatch(form.mnemonics, mnemonic)), None)
    if form is None:
        raise UnsupportedError(f"no model of the instruction {mnemonic}")
    for word in _WORD.findall(" ".join(operands)) if form.role != "call" else ():
        if not (registers(word, syntax) or re.fullmatch(syntax.keywords, word)):
            raise UnsupportedError(f"the operand {word} of {mnemonic}")
    return form


def _shape(mnemonic: str, operands: Sequence[str], form: Form, syntax: Syntax) -> tuple[int, bool]:
    """How many results there are, and whether they are read, where the operands decide."""
    if mnemonic == "vmov" and len(operands) > 2:
        return (1 if operands[0][0] == "d" else 2), False
    if mnemonic == "imulq":
        return 1, len(operands) == 2
    is_short = syntax is ARM32 and len(operands) == 2  # `add a, b` stands for `add a, a, b`
    is_binary = re.fullmatch(rf"(?!mov|mvn|neg)({_ARM_ALU})s?", mnemonic)
    return form.results, form.reads_results or bool(is_short and is_binary)


def _effects(line: str, in_memory: Collection[str], syntax: Syntax) -> Effects:
    mnemonic, _, rest = line.partition(" ")
    operands = [part.strip() for part in _PART.findall(rest)][:: -1 if syntax.result_last else 1]
    form = _form_of(mnemonic, operands, syntax)
    count, reads_results = _shape(mnemonic, operands, form, syntax)
    addresses = [each for each in operands if re.search(r"\(|^\[", each)]
    results = [each for each in operands[:count] if each not in addresses]
    if re.fullmatch(r"(ld|st)m\w*", mnemonic):
        addresses, results = operands[:1], operands[1:] if mnemonic == "ldm" else []
    stores = form.role == "store" or (syntax.result_last and len(results) < count)
    sources = [each for index, each in enumerate(operands) if each not in results or index >= count]
    if mnemonic == "ldm":
        sources = addresses

    def named(some: Sequence[str]) -> set[str]:
        return {name for each in some for name in registers(each, syntax)}

    written = named(results) | set(form.also_writes)
    read = named([*sources, *(results if reads_results else ())]) | set(form.also_reads)
    if re.fullmatch(r"(v?p?|k)xor\w*|sbbq", mnemonic) and len(set(operands)) == 1:
        read = set()  # the result does not depend on the register
    for address in addresses if not syntax.result_last else ():
        if address.endswith("!") or (address[0] == "[" and address != operands[-1]):
            written.update(registers(address, syntax)[:1])  # Arm moves the base, before or after
    if form.role == "store":
        written |= named(operands) & set(in_memory)
    accesses = bool(addresses) and form.role != "address"
    return Effects(
        text=line,
        read=read,
        written=written,
        sets_flags=form.sets_flags,
        loads=accesses and not stores,
        stores=accesses and stores,
        branches=form.role == "branch",
        calls=form.role == "call",
    )


def effects_of(
    text: str, names: Mapping[str, str], in_memory: Collection[str], syntax: Syntax
) -> list[Effects]:
    """`names` gives what to write for op0, op1 and so on."""
    operand = r"(?<!\$)\$(?:(\d+)|\{(\d+):\w\})"
    text = re.sub(operand, lambda found: names[f"op{found[1] or found[2]}"], text)
    text = re.sub(rf"/\*.*?\*/|{syntax.comment}[^\n]*|\b\w+:", "", text, flags=re.S)
    lines = [" ".join(line.split()) for line in re.split(r"[\n;]", text) if line.strip()]
    return [_effects(line, in_memory, syntax) for line in _unrolled(lines)]
