"""The entry point: finds the command, and turns every expected failure into a short message."""

import importlib
import os
import platform
import sys
import traceback

import click

from edbench.help import EXAMPLES, JOBS, summary, with_example
from edbench.outcome import status
from edbench.streams import say
from edbench_harness.base import interrupts
from edbench_harness.base.errors import EdbenchError

COMMANDS = tuple(EXAMPLES)
_READERS = (["report"], ["compare"])


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"edbench.commands.{cmd_name}").command
        return with_example(command, cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for job, names in JOBS.items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            formatter.write(f"\n{job}\n")
            with formatter.indentation():
                formatter.write_dl([(n.ljust(width), summary(c)) for n, c in commands if c])


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="edbench")
def edbench() -> None:
    """Is an Ed25519 implementation right, and what does it cost?

    `edbench COMMAND --help` gives a command's options, and an example.

    Exit status: 0 all is well, 1 a finding, 2 bad input or a missing prerequisite.
    """


def _require_linux() -> None:
    """Reading results needs only a Unix."""
    if platform.system() != "Linux" and not (os.name == "posix" and sys.argv[1:2] in _READERS):
        raise EdbenchError("edbench runs on Linux. Use its Docker image: docs/guides/docker.md")


def _run() -> int:
    try:
        _require_linux()
        return int(edbench.main(standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return status(lacking=True)
    except (click.Abort, KeyboardInterrupt):
        return status(interrupted=True)
    except (EdbenchError, OSError) as error:  # a full disk can strike anywhere
        say(f"error: {error}")
    except SystemExit:  # click's, with status 1, when its help meets a closed pipe
        return status()
    except MemoryError:
        say("error: out of memory")
    except Exception:  # left to Python, the status would be that of a finding
        say(f"{traceback.format_exc()}error: edbench itself failed, which is no verdict")
    return status(lacking=True)


def main() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # it was closed
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    if os.name == "posix":
        interrupts.install()
    sys.exit(_run())
