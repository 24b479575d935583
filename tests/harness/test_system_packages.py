import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from edbench_harness.base import system_packages
from edbench_harness.base.errors import EdbenchError
from edbench_harness.sources import System, fetch, is_cached

TOOLS = {
    "dpkg-query": 'cat "$STATE/installed"',
    "sudo": 'echo sudo >> "$STATE/calls"; exec "$@"',
    "apt-get": """echo "$DEBIAN_FRONTEND $*" >> "$STATE/calls"; echo chatter
        case "$*" in
        *install*libgone) echo "libgone amd64 installed 3" >> "$STATE/installed" ;;
        *) exit 100 ;;
        esac""",
}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A user who is not root, with nothing on PATH that could reach the real package manager."""
    for name, body in TOOLS.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    for name in ("cat", "env"):
        (tmp_path / name).symlink_to(shutil.which(name))
    (tmp_path / "installed").write_text(
        "libhere amd64 installed 1.2\nlibgone amd64 config-files 2\n"
    )
    (tmp_path / "calls").touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("STATE", str(tmp_path))
    monkeypatch.delenv("INSTALL_DEPS", raising=False)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    return tmp_path


def calls(machine):
    return (machine / "calls").read_text().splitlines()


def test_removed_unknown_and_foreign_packages_are_missing(machine):
    asked = ["libhere", "libgone", "libnever", "libhere:amd64", "libhere:arm64", "libgone"]
    assert system_packages.missing(asked) == ["libgone", "libnever", "libhere:arm64"]


def test_a_name_that_an_installed_package_provides_is_not_missing(machine):
    (machine / "installed").write_text("installed other (= 1), wanted\nconfig-files removed\n")
    assert system_packages.missing(["wanted", "other", "removed"]) == ["removed"]


def test_without_consent_it_only_prints_the_command(machine, capfd):
    assert system_packages.ensure(["libhere", "libgone"]) == ["libgone"]
    assert "sudo apt-get install --no-install-recommends libgone\n" in capfd.readouterr().err
    assert calls(machine) == []


@pytest.mark.parametrize("root", [True, False])
def test_installs_as_root_or_when_told_even_if_the_update_fails(machine, monkeypatch, capfd, root):
    if root:
        monkeypatch.setattr(os, "geteuid", lambda: 0)
    else:
        monkeypatch.setenv("INSTALL_DEPS", "1")
    assert system_packages.ensure(["libgone"]) == []
    assert ("sudo" in calls(machine)) != root
    update, install = (call for call in calls(machine) if call != "sudo")
    assert update.endswith("update")
    assert install.startswith("noninteractive")
    assert "Lock::Timeout" in install and "--no-install-recommends" in install
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize(("answer", "left"), [(b"y\n", []), (b"\n", ["libgone"])])
def test_asks_on_a_terminal(machine, monkeypatch, answer, left):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    with open(terminal) as stdin, open(os.dup(terminal), "w") as stderr, monkeypatch.context() as m:
        m.setattr(sys, "stdin", stdin)
        m.setattr(sys, "stderr", stderr)
        assert system_packages.ensure(["libgone"]) == left
    os.close(keyboard)


def test_goes_on_without_dpkg(machine, capfd):
    (machine / "dpkg-query").unlink()
    assert system_packages.ensure(["libgone"]) == []
    assert "no dpkg" in capfd.readouterr().err


@pytest.mark.parametrize(("package", "status"), [("libhere", 0), ("libnever", 2)])
def test_runs_on_the_standard_library_alone(machine, package, status):
    done = subprocess.run(
        [sys.executable, "-S", "-m", "edbench_harness.base.system_packages", package],
        env={**os.environ, "PYTHONPATH": str(Path(system_packages.__file__).parents[2])},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    assert (done.returncode, done.stdout) == (status, b"")


def test_a_system_source_records_the_version_and_never_installs(machine, monkeypatch):
    monkeypatch.setenv("INSTALL_DEPS", "1")
    assert fetch("peer", System(packages=["libhere"])).description == "system libhere 1.2"
    assert not is_cached(System(packages=["libgone"]))
    with pytest.raises(EdbenchError, match=r"peer needs libgone.*apt-get install"):
        fetch("peer", System(packages=["libgone"]))
    assert calls(machine) == []
