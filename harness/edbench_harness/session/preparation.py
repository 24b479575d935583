"""From what a user asked for to runners that start: resolve, fetch, build, greet."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from edbench_harness import catalog
from edbench_harness.base import system_packages
from edbench_harness.base.errors import EdbenchError, NotApplicableError
from edbench_harness.base.progress import Progress
from edbench_harness.build.ninja_plan import build_runners
from edbench_harness.build.origins import Sources, fetch_sources
from edbench_harness.build.recipe import Recipe, make_recipe
from edbench_harness.build.toolchain import Toolchain, compiler_packages, find_toolchain
from edbench_harness.catalog import Choice
from edbench_harness.catalog.manifest import Implementation
from edbench_harness.results import Entry, Results
from edbench_harness.session.backends import lacking_cpu_flags, require_backend, require_cpu_flags
from edbench_harness.session.own_runner import command_subject
from edbench_harness.session.selection import Selection
from edbench_harness.session.session import Cause, Session
from edbench_harness.session.subject import Subject
from edbench_harness.sites.host_facts import describe_local_host
from edbench_harness.sites.local import Site, local_site, runs_natively
from edbench_harness.sites.process import Remote, base_patience
from edbench_harness.sites.serial.board import TARGET as SERIAL_TARGET
from edbench_harness.sites.serial.board import SerialBoard, SerialOptions
from edbench_harness.sites.ssh.board import connect
from edbench_harness.sources import Fetched
from edbench_harness.spec.targets import Target, choose_targets, native_target


def recipe_for(impl: Implementation, sources: Sources, toolchain: Toolchain) -> Recipe:
    if not impl.supports(toolchain.target.known_as):
        limit = impl.manifest.backends[impl.forced] if impl.forced else impl.manifest
        only = ", ".join(limit.architectures or ()) or "other architectures"
        raise NotApplicableError(f"only for {only}")
    if reason := impl.why_not_for(toolchain.target):
        raise NotApplicableError(reason)
    fetched = sources.get((impl.source_key, toolchain.target.name))
    if isinstance(fetched, EdbenchError):
        raise fetched
    try:
        return make_recipe(impl, fetched, toolchain)
    except OSError as error:
        raise EdbenchError(f"cannot read {error.filename}: {error.strerror}") from error


def _require_cpu(impl: Implementation, site: Site) -> None:
    """Code would crash on a CPU that lacks its instructions, and so seem to be wrong."""
    if impl.cpu_flags and impl.supports(site.target.known_as):
        if site.emulated or isinstance(site, Remote):
            raise NotApplicableError("code with cpu_flags runs only on this machine's own CPU")
        require_cpu_flags(impl.cpu_flags)


def _runnable(choices: Sequence[Choice]) -> list[Choice]:
    """Those that are worth fetching. A crate for another CPU would not even build."""
    return [each for each in choices if not lacking_cpu_flags(each.implementation.cpu_flags)]


def _greet(subject: Subject) -> None:
    assert subject.entry.build
    with subject.start() as runner:
        subject.site.greeted(runner.handshake)
        subject.entry.build.backend = runner.handshake.get("backend")
        require_backend(subject.implementation.forced, subject.entry.build.backend)
        if compiler := runner.handshake.get("compiler"):
            subject.entry.build.compiler = compiler
        version = runner.handshake.get("version")
        impl = subject.implementation
        subject.entry.build.version = version or subject.entry.build.version
        subject.implementation = impl.at_version(version or impl.manifest.version or "")
        if version not in subject.entry.build.source:
            subject.entry.build.source = f"{version}, {subject.entry.build.source}"


def _second_try(impl: Implementation, site: Site) -> Implementation | None:
    """Another way to build what did not build."""
    if not impl.has_manifest:
        # SUPERCOP always compiles for the native CPU, so its directories may need that.
        return None if site.static else impl.with_cflags(site.target.native_flags)
    # Not at first, since a [build] without sources may name a library that holds the adapter.
    build = impl.manifest.build
    named = "sources" in build.model_fields_set
    if named or impl.manifest.cargo or not any(impl.folder.glob("*.c")):
        return None
    return impl.with_keys({"build": build.model_copy(update={"sources": ("*.c",)})})


def _build_subjects(
    session: Session,
    impls: Mapping[str, Implementation],
    sources: Sources,
    site: Site,
    toolchain: Toolchain,
    progress: Progress,
) -> None:
    target = site.target
    planned = []
    for label, impl in impls.items():
        entry = Entry(impl=label, arch=target.name, host=site.host.name, unsafe=impl.unsafe)
        # A sweep cannot change what is already built.
        if any(s.site is site and s.name == label and s.recipe.prebuilt for s in session.subjects):
            continue
        try:
            if impl.manifest.command:
                subject = command_subject(impl, site, toolchain, entry, progress)
                _enlist(session, subject, progress)
            else:
                _require_cpu(impl, site)
                planned.append((impl, entry, recipe_for(impl, sources, toolchain)))
        except EdbenchError as error:
            session.skip(entry, error, progress)
        session.results.entries.append(entry)
    if not planned:
        return
    progress.stage(f"Building for {target.name} with {toolchain.name} {toolchain.flags[0]}", 1)
    for _, entry, _ in planned:
        progress.count(entry.impl, 0)
    runners = build_runners(toolchain, [recipe for _, _, recipe in planned], progress)
    for (impl, entry, recipe), runner in zip(planned, runners, strict=True):
        try:
            if isinstance(runner, EdbenchError) and (other := _second_try(impl, site)):
                recipe = recipe_for(other, sources, toolchain)
                (runner,) = build_runners(toolchain, [recipe], Progress())
            if isinstance(runner, EdbenchError):
                raise runner
            entry.build = recipe.info
            entry.emulated = site.emulated
            subject = Subject(impl, site, toolchain, recipe, runner, site.install(runner), entry)
            _enlist(session, subject, progress)
        except EdbenchError as error:
            session.skip(entry, error, progress)


def _enlist(session: Session, subject: Subject, progress: Progress) -> None:
    subject.report_loss = partial(session.note_loss, subject.site.host.name, progress)
    subject.count_calls = partial(progress.count, subject.name)
    _greet(subject)
    session.subjects.append(subject)


def _labels(choices: Sequence[Choice]) -> list[str]:
    """A repeated name becomes name#2, and so does a folder that is named like a built-in one."""
    seen: Counter[str] = Counter()
    labels = {}
    built_in = catalog.built_in().values()
    for index in sorted(
        range(len(choices)), key=lambda i: choices[i].implementation not in built_in
    ):
        name = choices[index].implementation.name
        seen[name] += 1
        labels[index] = name if seen[name] == 1 else f"{name}#{seen[name]}"
    return [labels[index] for index in range(len(choices))]


def _label_by_version(entries: Sequence[Entry]) -> None:
    """Namesakes get their versions in place of numbers, where that tells them apart."""
    versions = {entry.impl: entry.build.version for entry in entries if entry.build}
    labels = {}
    for impl, version in versions.items():
        name = impl.partition("#")[0]
        alike = [each for other, each in versions.items() if other.partition("#")[0] == name]
        if version and len(alike) > 1 and alike.count(version) == 1:
            labels[impl] = f"{name} {version}"
    for entry in entries:
        entry.label = labels.get(entry.impl, "")


def _ensure_tools(selection: Selection, targets: Sequence[Target], emulators: bool) -> None:
    packages = [
        package
        for target in targets
        for cc, _ in selection.compilers
        for package in compiler_packages(target, cc)
    ]
    if emulators:
        emulated = (t for t in targets if selection.emulate or not runs_natively(t))
        packages += dict.fromkeys(target.emulator_package for target in emulated)
    system_packages.ensure(packages)


def _open_local_sites(session: Session, selection: Selection, progress: Progress) -> set[str]:
    """Returns the names of the targets that were asked for by name."""
    targets = choose_targets(selection.archs)
    _ensure_tools(selection, list(targets), emulators=True)
    host = describe_local_host()
    session.results.hosts.append(host)
    for target, by_name in targets.items():
        try:
            session.sites.append(local_site(host, target, selection.emulate))
        except EdbenchError as error:
            session.skip_all(target.name, host.name, error, progress)
            if by_name:
                session.fall_short(Cause.NO_TARGET, target.name)
    return {target.name for target, by_name in targets.items() if by_name}


def _open_boards(session: Session, selection: Selection, progress: Progress) -> set[str]:
    for name in dict.fromkeys(selection.hosts):
        try:
            session.sites.append(board := connect(name))
            session.results.hosts.append(board.host)
        except EdbenchError as error:
            session.skip_all("", name, error, progress)
            session.fall_short(Cause.NO_HOST, name)
    targets = [site.target for site in session.sites]
    _ensure_tools(selection, targets, emulators=False)
    return {target.name for target in targets}


def _open_serial(session: Session, selection: Selection, options: SerialOptions) -> set[str]:
    archs = tuple(word for word in selection.archs if word != "native")
    target, *others = choose_targets(archs) if archs else [SERIAL_TARGET]
    if others:
        raise EdbenchError("--serial runs one image, so --arch takes only the board's core")
    session.sites.append(board := SerialBoard(options, target))
    session.results.hosts.append(board.host)
    _ensure_tools(selection, [board.target], emulators=False)
    return {board.target.name}


def _fill(session: Session, selection: Selection, progress: Progress) -> None:
    resolved = (
        catalog.Resolved([Choice(impl, by_name=True) for impl in selection.derived])
        if selection.derived
        else catalog.resolve(selection.impls, selection.rules, selection.arch_names)
    )
    for word, problem in (resolved.problems | resolved.left_out).items():
        entry = Entry(impl=word, arch=native_target().name, host=describe_local_host().name)
        session.results.entries.append(entry)
        session.skip(entry, EdbenchError(problem), progress)
        if word in resolved.problems:
            session.fall_short(Cause.UNKNOWN_NAME, word)
    if not resolved.choices:
        return
    if selection.serial:
        if len(resolved.choices) > 1:
            raise EdbenchError("a board holds one image, so --serial needs --impl with one name")
        named = _open_serial(session, selection, selection.serial)
    else:
        open_sites = _open_boards if selection.hosts else _open_local_sites
        named = open_sites(session, selection, progress)

    session.named_targets = named
    builds = []
    for site in session.sites:
        for cc, cflags in selection.compilers:
            try:
                toolchain = find_toolchain(site.target, cc, cflags, site.static)
                builds.append((site, replace(toolchain, board=site.board)))
            except EdbenchError as error:
                session.skip_all(site.target.name, site.host.name, error, progress)
                if site.target.name in named:
                    session.fall_short(Cause.NO_TARGET, site.target.name)

    labels = _labels(resolved.choices)
    targets = list(dict.fromkeys(site.target for site, _ in builds))
    runnable = _runnable(resolved.choices)
    sources = fetch_sources(runnable, targets, selection.source_overrides, progress)
    for site, toolchain in builds:
        impls = {
            label: choice.implementation
            for label, choice in zip(labels, resolved.choices, strict=True)
            if choice.is_wanted_on(site.target.known_as)
        }
        _build_subjects(session, impls, sources, site, toolchain, progress)
    _label_by_version(session.results.entries)
    for label, folder in {
        s.name: s.implementation.folder
        for s in session.subjects
        if "#" in s.entry.shown and not s.implementation.is_built_in
    }.items():
        progress.warn(f"{label} is {folder}. Tables would show a `version` from its impl.toml")

    for choice, label in zip(resolved.choices, labels, strict=True):
        if not choice.by_name:
            continue
        session.named.add(label)
        entries = [entry for entry in session.results.entries if entry.impl == label]
        statuses = {entry.status for entry in entries}
        if statuses == {"not_applicable"}:
            progress.warn(f"{label}: {entries[0].reason}")
        if statuses and ("skipped" in statuses or "ok" not in statuses):
            session.fall_short(Cause.NOT_RUN, label)


def prepare(selection: Selection, progress: Progress | None = None) -> Session:
    """What goes wrong with one implementation is recorded in its entry, and the rest go on."""
    base_patience()
    if selection.hosts and (selection.emulate or set(selection.archs) - {"native"}):
        raise EdbenchError(
            "--host finds the board's architecture itself; drop --arch and --emulate"
        )
    if selection.serial and (selection.hosts or selection.emulate or selection.sweep):
        raise EdbenchError(
            "--serial runs one image, for its board; drop --host, --emulate and --sweep"
        )
    session = Session(Results())
    try:
        _fill(session, selection, progress or Progress())
    except BaseException:
        session.__exit__()
        raise
    return session


def prefetch(selection: Selection, progress: Progress) -> dict[str, str | EdbenchError]:
    """Fill the cache. For each source, what was fetched or why it was not."""
    resolved = catalog.resolve(selection.impls, archs=selection.arch_names)
    targets = list(choose_targets(selection.archs))
    runnable = _runnable(resolved.choices)
    sources = fetch_sources(runnable, targets, selection.source_overrides, progress)
    outcomes: dict[str, str | EdbenchError] = {
        word: EdbenchError(problem) for word, problem in resolved.problems.items()
    }
    for impl in (choice.implementation for choice in resolved.choices if choice.by_name):
        try:
            require_cpu_flags(impl.cpu_flags)
        except EdbenchError as error:
            outcomes[impl.name] = error
    for ((_, source_name), arch), got in sources.items():
        if not isinstance(got, NotApplicableError):
            name = f"{source_name} on {arch}" if len(targets) > 1 else source_name
            outcomes[name] = got.description if isinstance(got, Fetched) else got
    return outcomes
