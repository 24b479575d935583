"""Data goes to standard output; progress and warnings go to standard error."""

import os
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path
from threading import current_thread, main_thread

import click
import rich.console
import rich.progress

from edbench.streams import say, write
from edbench_harness.base.files import write_atomically
from edbench_harness.base.progress import Progress
from edbench_reports.render.document import Document
from edbench_reports.render.table import one_line

__all__ = ["VERBOSE", "ProgressBar", "emit", "say", "show", "terminal_width"]

VERBOSE = "edbench.verbose"  # a key of click's context
BEAT_SECONDS = 20
_MOST_NAMED = 4


def terminal_width() -> int | None:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def emit(text: str, output: Path | None = None) -> None:
    if output is None:
        write(text)
    else:
        write_atomically(output, text.encode(errors="replace"))


def is_verbose() -> bool:
    context = click.get_current_context(silent=True)
    return bool(context and context.meta.get(VERBOSE))


def show(document: Document, format_: str) -> None:
    if format_ == "table" and not is_verbose():
        document = document.in_brief()
    emit(document.render(format_, terminal_width()))


class ProgressBar(Progress):
    """A bar on a terminal. In a log, a line for each stage, and one more every so often."""

    def __init__(self) -> None:
        self._bar: rich.progress.Progress | None = None
        self._total = self._done = 0.0
        self._title = ""
        self._calls: dict[str, int] = {}  # in this stage, the latest to be at work last
        # A signal and not a thread, since the fuzzer forks.
        self._beats = not sys.stderr.isatty() and current_thread() is main_thread()

    def __enter__(self) -> "ProgressBar":
        if self._beats:
            signal.signal(signal.SIGALRM, self._beat)
            signal.setitimer(signal.ITIMER_REAL, BEAT_SECONDS, BEAT_SECONDS)
        return self

    def _beat(self, *_: object) -> None:
        latest = list(self._calls.items())[-_MOST_NAMED:]
        facts = [f"{name} ({calls:,} calls)" if calls else name for name, calls in latest]
        facts += [f"{min(self._done / self._total, 1):.0%} done"] if self._total else []
        line = one_line(f"{self._title or 'Preparing'}: {', '.join(facts) or 'at work'}")
        with suppress(OSError):  # past the buffer, which may be in use
            os.write(sys.stderr.fileno(), f"{line}\n".encode(errors="replace"))

    def count(self, implementation: str, calls: int) -> None:
        self._calls[implementation] = self._calls.pop(implementation, 0) + calls

    def __exit__(self, *_: object) -> None:
        if self._beats:
            signal.setitimer(signal.ITIMER_REAL, 0)
        self._stop()

    def _stop(self) -> None:
        if self._bar is not None:
            with suppress(OSError):  # the terminal has hung up
                self._bar.stop()
            self._bar = None

    def stage(self, title: str, total: float) -> None:
        self._stop()
        if not total:
            return
        self._title, self._total, self._done, self._calls = title, total, 0.0, {}
        if not sys.stderr.isatty():
            say(f"{title}...")
            return
        self._bar = rich.progress.Progress(
            rich.progress.TextColumn("{task.description}", markup=False),
            rich.progress.BarColumn(),
            rich.progress.TaskProgressColumn(),
            rich.progress.TimeElapsedColumn(),
            console=rich.console.Console(stderr=True),
            transient=True,
            refresh_per_second=2,  # drawing competes with the measurement
        )
        self._bar.add_task(one_line(title), total=total)
        self._bar.start()

    def advance(self, steps: float = 1) -> None:
        self._done += steps
        if (bar := self._bar) is not None:
            bar.advance(bar.task_ids[0], steps)
            if self._done >= self._total - 1e-9:  # so that a prompt between stages stays readable
                self._stop()

    def warn(self, text: str) -> None:
        say(f"warning: {text}")
