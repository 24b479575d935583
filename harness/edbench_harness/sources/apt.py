"""Downloads with apt-get in a private state, which needs no root and leaves the system's alone."""

import hashlib
import os
import pwd
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from edbench_harness.base import system_packages
from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.files import locked
from edbench_harness.base.paths import cache_dir
from edbench_harness.base.tools import run_client
from edbench_harness.sources.kinds import DebianBinary, DebianSource

MIRROR_VARIABLE = "EDBENCH_DEBIAN_MIRROR"
PORTS_VARIABLE = "EDBENCH_PORTS_MIRROR"
_BINARY_INDEX = "deb [target=Packages]"
_ROLLING_SUITES = {"oldstable", "stable", "testing", "unstable", "sid"}
_DISTRIBUTIONS = {"Debian", "Raspbian", "Ubuntu"}
_MIRROR_FOLDER = re.compile(r"/(debian|raspbian|ubuntu(-ports)?)/?$")
_KEYS = {"/etc/apt/trusted.gpg.d": "*", "/usr/share/keyrings": "*-archive-keyring.gpg"}


@dataclass(frozen=True)
class Repository:
    uri: str
    suite: str
    components: str = "main"


def _vendor_likeness(uri: str, origin: str | None) -> int:
    """Vendors' repositories use the same suite names. The lowest is the distribution's own."""
    if origin:
        return 0 if origin in _DISTRIBUTIONS else 4
    if uri.startswith("mirror+"):
        return 1
    path = urlsplit(uri).path
    if not (match := _MIRROR_FOLDER.search(path)):
        return 3
    return 2 if match.start() else 1  # a PPA's path has its owner and its name before that


def choose_repositories(
    targets: str, os_release: dict[str, str], wanted_suite: str | None
) -> list[Repository]:
    """Pick the distribution's mirrors from lines of "URI suite component [origin]", best first."""
    ubuntu = "UBUNTU_CODENAME" in os_release
    codename = os_release.get("UBUNTU_CODENAME") or os_release.get("VERSION_CODENAME")
    rows = [row for line in targets.splitlines() if len(row := line.split(maxsplit=3)) >= 3]
    origins = {row[0]: row[3] for row in rows if row[3:] and not row[3].startswith("$(")}
    own = [
        Repository(uri, suite, "main universe" if ubuntu else "main")
        for uri, suite, component, *_ in rows
        if component == "main" and (suite == codename or suite in _ROLLING_SUITES)
    ]
    own.sort(key=lambda repo: _vendor_likeness(repo.uri, origins.get(repo.uri)))
    wanted = [Repository(repo.uri, wanted_suite) for repo in own if wanted_suite and not ubuntu]
    return list(dict.fromkeys(wanted + own))


def repositories(suite: str | None, architecture: str | None = None) -> list[Repository]:
    """Where to look, in order: in `suite` if this machine's mirror may have it, then in its own."""
    if mirror := os.environ.get(MIRROR_VARIABLE):
        return [Repository(mirror, suite or "stable")]
    columns = "$(REPO_URI) $(RELEASE) $(COMPONENT) $(ORIGIN)"
    command = ["apt-get", "indextargets", "--format", columns, "Identifier: Packages"]
    # The first reads the sources alone, so it works before any update. The second has the origins.
    targets = run_client("apt-get", [*command, "--no-release-info"])
    with suppress(EdbenchError):
        targets += run_client("apt-get", command)
    if found := choose_repositories(targets, system_packages.os_release(), suite):
        if architecture and (ports := os.environ.get(PORTS_VARIABLE)):
            found.append(replace(found[-1], uri=ports))
        return found
    raise EdbenchError(f"apt lists no mirror of the distribution; set {MIRROR_VARIABLE} to one")


def foreign_remedy(architecture: str) -> str:
    """What to do when the packages of another architecture cannot be had."""
    if not shutil.which("apt-get"):
        return "The image in docker/ has apt."
    if "UBUNTU_CODENAME" in system_packages.os_release():
        return (
            "Ubuntu keeps x86 and the other architectures on separate mirrors: set "
            f"{PORTS_VARIABLE} to the URL of one that has {architecture} (for ARM, an "
            "ubuntu-ports mirror), or use the image in docker/."
        )
    return f"If apt's mirror lacks {architecture}, set {PORTS_VARIABLE} to one that has it."


def _configure(state: Path, line: str, architecture: str | None) -> Path:
    for folder in ("lists/partial", "cache/archives/partial", "empty", "keys"):
        (state / folder).mkdir(parents=True, exist_ok=True)
    (state / "status").touch()
    (state / "sources.list").write_text(line + "\n")
    # Recent systems name the distribution's keyring in each source, and trust none by default.
    for folder, pattern in _KEYS.items():
        for key in Path(folder).glob(pattern):
            if key.is_file() and os.access(key, os.R_OK):
                shutil.copyfile(key, state / "keys" / key.name)
    settings: dict[str, str | Path] = {
        "Dir::Etc::SourceList": state / "sources.list",
        "Dir::Etc::SourceParts": state / "empty",
        "Dir::Etc::Preferences": state / "empty" / "none",
        "Dir::Etc::PreferencesParts": state / "empty",
        "Dir::Etc::TrustedParts": state / "keys",
        "Dir::State::Lists": state / "lists",
        "Dir::State::status": state / "status",
        "Dir::Cache": state / "cache",
        "APT::Default-Release": "",
        "APT::Update::Error-Mode": "any",
        "Acquire::Languages": "none",
        "Acquire::Retries": "1",
        "Acquire::http::Timeout": "30",
    }
    if os.geteuid() == 0:  # apt's own user cannot enter root's cache
        settings["APT::Sandbox::User"] = pwd.getpwuid(0).pw_name
    if architecture:
        settings["APT::Architecture"] = architecture
    hooks = ("Pre-Invoke", "Post-Invoke", "Post-Invoke-Success", "Post-Invoke-Stats")
    cleared = ["APT::Architectures", *(f"APT::Update::{hook}" for hook in hooks)]
    config = state / "apt.conf"
    config.write_text(
        "".join(f"#clear {key};\n" for key in cleared)
        + "".join(f'{key} "{value}";\n' for key, value in settings.items())
    )
    return config


@contextmanager
def _apt_get(
    index: str, repository: Repository, architecture: str | None
) -> Iterator[list[str | Path]]:
    """The start of a command, with an index that is up to date and no package installed."""
    line = f"{index} {repository.uri} {repository.suite} {repository.components}"
    state = cache_dir() / "apt" / hashlib.sha256(f"{line} {architecture}".encode()).hexdigest()[:16]
    with locked(state / "edbench.lock"):
        apt_get: list[str | Path] = ["apt-get", "-q", "-c", _configure(state, line, architecture)]
        run_client("apt-get", [*apt_get, "update"])
        yield apt_get


def download(source: DebianSource | DebianBinary, repository: Repository, into: Path) -> None:
    if isinstance(source, DebianSource):
        index, architecture = "deb-src", None
        action = ["source", "--download-only", "--tar-only", "--only-source"]
    else:
        index, architecture = _BINARY_INDEX, source.architecture
        action = ["download"]
    with _apt_get(index, repository, architecture) as apt_get:
        run_client("apt-get", [*apt_get, *action, source.package], into)


def package_names(repository: Repository, prefix: str) -> list[str]:
    """Of the packages for this machine."""
    with _apt_get(_BINARY_INDEX, repository, None) as (_, *options):
        return run_client("apt-cache", ["apt-cache", *options, "pkgnames", prefix]).split()


def download_with_dependencies(packages: Sequence[str], repository: Repository, into: Path) -> None:
    """Every .deb that an empty system like this machine would need for them."""
    (into / "partial").mkdir(exist_ok=True)
    action = ["install", "--download-only", "--yes", "--no-install-recommends"]
    with _apt_get(_BINARY_INDEX, repository, None) as apt_get:
        run_client("apt-get", [*apt_get, f"-oDir::Cache::Archives={into}", *action, *packages])


def pick_archive(source: DebianSource | DebianBinary, folder: Path) -> tuple[Path, str]:
    """The downloaded file that `source` means, and the version in its name."""
    if isinstance(source, DebianBinary):
        ending = r"_[^_]+\.deb"
    elif source.component:
        ending = rf"\.orig-{re.escape(source.component)}\.tar\.\w+"
    else:
        ending = r"\.orig\.tar\.\w+"
    for archive in sorted(folder.iterdir()):
        if named := re.fullmatch(rf"[^_]+_([^_]+){ending}", archive.name):
            return archive, named[1].replace("%3a", ":")
    names = ", ".join(sorted(file.name for file in folder.iterdir())) or "nothing"
    raise EdbenchError(f"the wanted archive is not among what apt-get downloaded: {names}")
