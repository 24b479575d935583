"""Lets Ctrl-C stop worker threads too, since Python only interrupts the main one."""

import signal
import threading
from types import FrameType

_requested = threading.Event()
_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def _interrupt(_number: int, _frame: FrameType | None) -> None:
    _requested.set()
    raise KeyboardInterrupt


def install() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as nohup leaves it
        signal.signal(signal.SIGHUP, _interrupt)


def ignore() -> None:
    """For a process that is already ending, where an interrupt would only print a traceback."""
    for number in _SIGNALS:
        signal.signal(number, signal.SIG_IGN)


def hold() -> None:
    """Across a fork, until each side is ready for an interrupt and calls `release`."""
    signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)


def release() -> None:
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _SIGNALS)


def check() -> None:
    if _requested.is_set():
        raise KeyboardInterrupt
