"""The modules of past releases that have moved, and an importer that keeps their names working.

Set-up imports this before any dependency is installed, so it uses only the standard library.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_loader
from types import CodeType, ModuleType

# By package: each released module, and where its names are now. A module that still exists lists
# only where the names that it lost went. A leading / starts a name in another package.
_MOVES = {
    "edbench": {
        "outcome": "run",
        "timing": "run",
    },
    "edbench_harness": {
        "acceptance": "spec.acceptance",
        "backends": "session.backends",
        "board_scripts": "sites.ssh.scripts",
        "boards": "sites.ssh.board",
        "build": "build.ninja_plan",
        "cargo": "build.cargo",
        "catalog": "catalog.names",
        "combs": "studies.combs spec.studies.combs",
        "command": "session.own_runner",
        "dnssec": "studies.dnssec spec.studies.dnssec",
        "emulation": "measure.emulation",
        "emulation.accuracy": "results.accuracy",
        "emulation.counting": "measure.emulation.counting",
        "emulation.plugin": "build.plugin",
        "emulation.tracer": "measure.emulation.tracer",
        "errors": "base.errors",
        "files": "base.files",
        "footprint": "measure.sections",
        "from_source": "build.from_source",
        "installed": "build.prebuilt build.inputs",
        "interrupts": "base.interrupts",
        "libraries": "build.origins",
        "machine": "sites.host_facts",
        "manifest": "catalog.manifest",
        "measure": "measure.run measure.rounds measure.calls spec.operations",
        "paths": "base.paths",
        "progress": "base.progress",
        "protocol": "spec.protocol",
        "recipe": "build.recipe",
        "results": "results.schema",
        "runner": "sites.process",
        "schema": "base.records",
        "serial_board": "sites.serial.board",
        "serial_relay": "sites.serial.relay",
        "session": "session.preparation results.schema",
        "sites": "sites.local",
        "size": "measure.size",
        "sources.clients": "base.tools",
        "ssh": "sites.ssh.connection",
        "statistics": "results.statistics",
        "storage": "results.storage",
        "subject": "session.subject",
        "supercop.quartiles": "results.stabilized",
        "supercop.tree": "catalog.supercop",
        "supercop_folder": "catalog.supercop",
        "system_packages": "base.system_packages",
        "targets": "spec.targets",
        "throughput": "studies.throughput",
        "toolchain": "build.toolchain",
        "workloads": "spec.workloads spec.operations measure.inputs",
    },
    "edbench_differential": {
        "batch_suite": "check.batch oracle.judge",
        "case": "oracle.case",
        "check": "check.run oracle.judge /edbench_harness.results.verdicts",
        "curve": "oracle.curve",
        "edge_cases": "oracle.edge_cases",
        "examination": "check.examination",
        "leak.builds": "/edbench_harness.session.rebuilding",
        "leak.memcheck": "leak.taint.memcheck",
        "leak.power": "power.simulation",
        "leak.power_build": "power.build",
        "leak.power_machine": "power.machine",
        "leak.power_plot": "power.plot",
        "leak.power_statistics": "power.statistics",
        "leak.taint": "leak.taint.run",
        "leak.trace": "leak.trace.run",
        "leak.trace_alignment": "leak.trace.alignment",
        "leak.trace_inputs": "leak.trace.inputs",
        "leak.trace_symbols": "leak.trace.symbols",
        "model": "oracle.model",
        "placement": "oracle.placement",
        "plan": "check.plan",
        "probe": "rules",
        "rare_values": "oracle.rare_values",
        "readers": "vectors.readers",
        "readers.acvp": "vectors.readers.acvp",
        "readers.delimited": "vectors.readers.delimited",
        "readers.fields": "vectors.readers.fields",
        "readers.published": "vectors.readers.published",
        "readers.records": "vectors.readers.records",
        "single_suite": "check.single check.optional oracle.judge",
        "suites": "vectors.suites",
        "supercop_streams": "check.supercop_streams",
        "supercop_try": "check.supercop",
        "vector_sets": "vectors.sets",
        "verdicts": "oracle.judge oracle.inference",
        "x25519": "oracle.x25519 vectors.exchanges oracle.judge check.optional",
    },
    "edbench_reports": {
        "arm": "/edbench.publish.arm",
        "charts": "html.charts",
        "checks": "views.checks",
        "columns": "views.columns",
        "combs": "views.studies.combs",
        "compare": "views.compare",
        "dnssec": "views.studies.dnssec",
        "document": "render.document",
        "fastest": "views.fastest",
        "fuzzing": "views.fuzzing",
        "junit": "render.junit",
        "latex": "render.latex",
        "leaks": "views.leaks",
        "lengths": "views.lengths",
        "model_error": "views.studies.model_error /edbench_harness.studies.model_error",
        "overview": "views.overview views.profiles",
        "page": "html.page",
        "papers": "views.papers",
        "publish": "/edbench.publish /edbench.publish.parts /edbench.publish.pages",
        "rules": "views.rules",
        "sizes": "views.sizes",
        "speed": "views.speed views.cells.doubts /edbench_harness.spec.operations",
        "sweep": "views.sweep",
        "table": "render.table",
        "terminal": "render.terminal",
        "throughput": "views.studies.throughput",
    },
}
HOMES = {
    f"{package}.{old}": tuple(
        home[1:] if home.startswith("/") else f"{package}.{home}" for home in homes.split()
    )
    for package, moves in _MOVES.items()
    for old, homes in moves.items()
}


def _forward(module: ModuleType) -> None:
    """Lets the module answer for the names that have moved out of it."""
    name = module.__name__

    def public_names() -> list[str]:
        places = (module, *map(import_module, HOMES[name]))
        return sorted({key for place in places for key in vars(place) if key[0] != "_"})

    def find(attribute: str) -> object:
        if attribute == "__all__":
            return public_names()
        if (inner := f"{name}.{attribute}") in HOMES:
            return import_module(inner)
        # `from package import module` asks here first, and must go on to import the module.
        if attribute[:2] != "__" and not _file_of(inner, _folders(module)):
            for home in map(import_module, HOMES[name]):
                if attribute in vars(home):
                    return vars(home)[attribute]
        raise AttributeError(f"module {name!r} has no attribute {attribute!r}")

    vars(module).update(__getattr__=find, __dir__=public_names)


def _folders(module: ModuleType) -> Sequence[str]:
    folders: Sequence[str] = vars(module).get("__path__", ())
    return folders


def _file_of(name: str, folders: Sequence[str]) -> ModuleSpec | None:
    """A folder that holds only a stale __pycache__ is no module."""
    spec = PathFinder.find_spec(name, folders)
    return spec if spec and spec.origin else None


def _held_modules(name: str) -> bool:
    return any(old.startswith(f"{name}.") for old in HOMES)


class _StillThere(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _forward(module)


class _Gone(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        home, *others = HOMES[self.name]
        if others or _held_modules(self.name):
            _forward(module)
        else:  # the very same module, so that patching it under its old name works
            sys.modules[self.name] = import_module(home)

    def is_package(self, fullname: str) -> bool:
        return False

    def get_code(self, fullname: str) -> CodeType:
        """For `python -m`."""
        run = f"import runpy; runpy.run_module({HOMES[fullname][0]!r}, None, '__main__', True)"
        return compile(run, __file__, "exec")


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, _target: ModuleType | None = None, /
    ) -> ModuleSpec | None:
        if name not in HOMES:
            return None
        if (spec := _file_of(name, path or ())) and spec.origin:
            spec.loader = _StillThere(name, spec.origin)
        elif (spec := spec_from_loader(name, _Gone(name, __file__))) and _held_modules(name):
            spec.submodule_search_locations = []
        return spec


sys.meta_path.insert(0, _Finder())
