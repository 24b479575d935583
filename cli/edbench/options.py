"""The options that commands share."""

import functools
import math
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from edbench.console import VERBOSE
from edbench_harness.results.storage import require_writable
from edbench_harness.session import Selection
from edbench_harness.sites.serial.board import DEFAULT_BAUD, SerialOptions
from edbench_harness.spec.acceptance import NAMED_RULES
from edbench_reports.render.document import FORMATS

Command = Callable[..., int]


class NumberRange(click.FloatRange):
    """click's own takes nan, which no comparison is true of."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number


def _writable(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    if path is not None:
        require_writable(path)
    return path


def _overrides(
    _context: click.Context, _option: click.Parameter, values: tuple[str, ...]
) -> dict[str, Path]:
    overrides = {}
    for value in values:
        name, _, path = value.partition("=")
        if not name or not path:
            raise click.BadParameter(f"{value!r} is not of the form NAME=PATH")
        overrides[name] = Path(path).expanduser()
    return overrides


def _bytes(_context: click.Context, _option: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    match = re.fullmatch(r"(\d{1,12}(?:\.\d+)?) ?(?:([KM])i?)?B?", text.strip(), re.I | re.A)
    if match is None:
        raise click.BadParameter(f"{text!r} is not a size, such as 3000 or 64K")
    return int(float(match[1]) * {"": 1, "K": 1 << 10, "M": 1 << 20}[(match[2] or "").upper()])


def _note_verbose(context: click.Context, _option: click.Parameter, given: bool) -> None:
    context.meta[VERBOSE] = given


def table_format(f: Command) -> Command:
    choice = click.Choice(FORMATS)
    option = click.option("--format", "format_", type=choice, default="table", show_default=True)
    wrapped: Command = option(verbose(f))
    return wrapped


def output_file(name: str, help_: str) -> Callable[[Command], Command]:
    path = click.Path(path_type=Path, readable=False)
    return click.option(name, type=path, callback=_writable, metavar="FILE", help=help_)


save = output_file("--save", "Write the results file here, gzipped if the name ends in .gz.")
verbose = click.option(
    "--verbose",
    is_flag=True,
    expose_value=False,
    callback=_note_verbose,
    help="Every footnote and unit, with the machine, compilers and sources.",
)
baseline = click.option(
    "--baseline", metavar="NAME", help="What ratios are taken against.  [default: ref10]"
)
impls = click.option(
    "--impl",
    "impls",
    multiple=True,
    metavar="NAME_OR_FOLDER",
    help="A name from `edbench list`, a folder, `default` or `all`. Repeatable.",
)
sources = click.option(
    "--source",
    "source_overrides",
    multiple=True,
    metavar="NAME=PATH",
    callback=_overrides,
    help="Take a peer's source from here, unpinned. Repeatable.",
)
max_flash = click.option(
    "--max-flash", callback=_bytes, metavar="SIZE", help="Such as 64K, with K = 1,024."
)
max_stack = click.option("--max-stack", callback=_bytes, metavar="SIZE")
verify_only = click.option(
    "--verify-only", is_flag=True, help="Sizes and ranking for verification alone."
)
junit = output_file("--junit", "Write JUnit XML here, for CI.")
rules = click.option(
    "--rules",
    type=click.Choice(list(NAMED_RULES)),
    help="The acceptance rules of a folder that declares none.",
)
hosts = click.option(
    "--host", "hosts", multiple=True, metavar="SSH_TARGET", help="Run on this board. Repeatable."
)
_TOOLCHAIN = (
    click.option(
        "--arch", "archs", multiple=True, metavar="ARCH", help="A target, or `all`. Repeatable."
    ),
    click.option("--emulate", is_flag=True, help="Use QEMU even for what this CPU could run."),
    click.option("--cc", metavar="COMPILER", help="The C compiler.  [default: gcc]"),
    click.option("--cflags", metavar="FLAGS", help="Its flags.  [default: -O3]"),
)
_SELECTION = (
    impls,
    *_TOOLCHAIN,
    click.option("--sweep", is_flag=True, help="Build with gcc and clang, at -O2, -O3 and -Os."),
    sources,
)


_SERIAL = (
    click.option("--serial", "device", metavar="DEVICE", help="Run on a Cortex-M on this line."),
    click.option("--board", metavar="NAME_OR_FILE", help="With --serial: the board's C file."),
    click.option(
        "--baud",
        type=click.IntRange(300, 100_000_000),
        metavar="N",
        help=f"With --serial: the line's speed.  [default: {DEFAULT_BAUD}]",
    ),
    click.option(
        "--flash",
        metavar="COMMAND",
        help="With --serial: puts the image, {elf}, {bin} or {hex}, on the board.",
    ),
)


def serial(command: Command) -> Command:
    """Adds the options for a microcontroller. It goes below `selection`, which they change."""

    @functools.wraps(command)
    def with_serial(
        selection: Selection,
        device: str | None,
        board: str | None,
        baud: int | None,
        flash: str | None,
        **options: Any,
    ) -> int:
        if device is not None and board is not None:
            line = SerialOptions(device, board, baud or DEFAULT_BAUD, flash)
            selection = replace(selection, serial=line)
        elif (device, board, baud, flash) != (None,) * 4:
            raise click.UsageError("a serial board needs both --serial and --board")
        return command(selection=selection, **options)

    wrapped: Command = with_serial
    for option in reversed(_SERIAL):
        wrapped = option(wrapped)
    return wrapped


def toolchain(command: Command) -> Command:
    """Adds --arch, --emulate, --cc and --cflags, for a command that chooses its own subjects."""
    for option in reversed(_TOOLCHAIN):
        command = option(command)
    return command


def selection(command: Command) -> Command:
    """Adds the options that choose what to build, and passes them on as one Selection."""

    @functools.wraps(command)
    def with_selection(**options: Any) -> int:
        names = options.keys() & Selection.__dataclass_fields__.keys()
        chosen = Selection(**{name: options.pop(name) for name in names})
        return command(selection=chosen, **options)

    wrapped: Command = with_selection
    for option in reversed(_SELECTION):
        wrapped = option(wrapped)
    return wrapped


def show_default_flags(command: click.Command, flags: str) -> None:
    """For a command whose --cflags have another default."""
    for option in command.params:
        if isinstance(option, click.Option) and option.name == "cflags":
            option.help = f"Its flags.  [default: {flags}]"
