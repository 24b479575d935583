"""Finding and installing Debian packages.

Set-up runs this before any dependency is installed, so it imports only the standard library:

    python3 -m edbench_harness.base.system_packages PACKAGE...
"""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable

LOCK_WAIT_SECONDS = 300
_STDERR = 2


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def os_release() -> dict[str, str]:
    try:
        return platform.freedesktop_os_release()
    except OSError:
        return {}


def has_dpkg() -> bool:
    return shutil.which("dpkg-query") is not None


def installed_versions(packages: Iterable[str]) -> dict[str, str]:
    names = list(packages)
    if not names or not has_dpkg():
        return {}
    columns = "${Package} ${Architecture} ${db:Status-Status} ${Version}\n"
    listing = subprocess.run(
        ["dpkg-query", "--show", f"--showformat={columns}", "--", *names],
        capture_output=True,
        text=True,
    ).stdout
    versions = {}
    for row in map(str.split, listing.splitlines()):
        # A removed package whose configuration remains is listed too.
        if len(row) == 4 and row[2] in ("installed", "triggers-awaited", "triggers-pending"):
            versions[row[0]] = versions[f"{row[0]}:{row[1]}"] = row[3]
    return {name: versions[name] for name in names if name in versions}


def _virtual_packages() -> set[str]:
    """The names that installed packages provide."""
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Provides}\n"]
    rows = subprocess.run(query, capture_output=True, text=True).stdout.replace(",", " ")
    return {
        name for row in rows.splitlines() if row.startswith("installed ") for name in row.split()
    }


def missing(packages: Iterable[str]) -> list[str]:
    """Those known to be absent: none on a machine without dpkg, where the build will tell."""
    names = list(dict.fromkeys(packages))
    installed = installed_versions(names)
    absent = [name for name in names if name not in installed] if has_dpkg() else []
    provided = _virtual_packages() if absent else set()
    return [name for name in absent if name not in provided]


def _sudo() -> list[str]:
    return [] if os.geteuid() == 0 else ["sudo"]


def install_command(packages: Iterable[str]) -> str:
    install = [*_sudo(), "apt-get", "install", "--no-install-recommends", *packages]
    return f"{shlex.join([*_sudo(), 'apt-get', 'update'])} && {shlex.join(install)}"


def remedy(packages: Iterable[str]) -> str:
    """A sentence, without its full stop, that says how to get them here."""
    if shutil.which("apt-get"):
        return f"Install it with: {install_command(packages)}"
    return f"Install this system's counterpart of Debian's {', '.join(packages)}"


def _may_install() -> bool:
    if os.geteuid() == 0 or os.environ.get("INSTALL_DEPS") == "1":
        return True
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    print("Install with sudo apt-get? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _install(packages: list[str]) -> None:
    # sudo drops the caller's environment, so the variable is set on its far side.
    apt_get = [*_sudo(), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q", "-y"]
    apt_get += ["-o", f"DPkg::Lock::Timeout={LOCK_WAIT_SECONDS}"]
    try:
        # One unreachable vendor repository fails the update, and need not stop the installation.
        for action in (["update"], ["install", "--no-install-recommends", "--", *packages]):
            subprocess.run([*apt_get, *action], stdin=subprocess.DEVNULL, stdout=_STDERR)
    except OSError as error:
        _say(f"Cannot run {apt_get[0]}: {error.strerror}.")


def ensure(packages: Iterable[str]) -> list[str]:
    """Install what is missing if that is allowed, and return what is still missing."""
    names = list(packages)
    if names and not has_dpkg() and sys.platform == "linux":
        _say(f"This machine has no dpkg. Going on as if it had the like of: {' '.join(names)}")
    absent = missing(names)
    if absent:
        _say(f"Missing system packages: {' '.join(absent)}")
        if shutil.which("apt-get") and _may_install():
            _install(absent)
            absent = missing(absent)
    if absent:
        _say(remedy(absent))
    return absent


if __name__ == "__main__":
    try:
        sys.exit(2 if ensure(sys.argv[1:]) else 0)
    except KeyboardInterrupt:
        _say("Interrupted.")
        sys.exit(130)
