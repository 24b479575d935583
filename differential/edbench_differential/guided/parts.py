"""What goes into the targets: one recipe for each back end and each implementation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.paths import DATA_ROOT, RUNNER_DIR
from edbench_harness.base.progress import Progress
from edbench_harness.build.origins import fetch_sources
from edbench_harness.build.recipe import (
    HARNESS_INCLUDES,
    SHARED_HASH_DIR,
    Recipe,
    code_hash,
    short_hash,
)
from edbench_harness.build.toolchain import Toolchain
from edbench_harness.catalog import Choice
from edbench_harness.catalog.manifest import Implementation
from edbench_harness.catalog.names import built_in
from edbench_harness.results import BuildInfo
from edbench_harness.session.preparation import recipe_for
from edbench_harness.spec.acceptance import Rules
from edbench_harness.spec.targets import native_target

FUZZ_DIR = DATA_ROOT / "differential" / "fuzz"
LIBRARY = SHARED_HASH_DIR.parent
INCLUDES = tuple(f"-I{folder}" for folder in (FUZZ_DIR, RUNNER_DIR, *HARNESS_INCLUDES))


@dataclass(frozen=True)
class Backend:
    name: str  # as in src/backend_<name>.c and, unless it is part of another, EDB_BACKEND_<NAME>
    architecture: str | None = None  # one that it needs, unless this machine will do
    cpu_flags: str = ""  # as /proc/cpuinfo spells them
    binding: str = "backend_binding.c"
    part_of: str = ""


# Fields that a back end has besides its own.
_PARTS = {"avx2": ("fma",)}


def _backends() -> Iterator[Backend]:
    """Those of ours-fast, the plainest first."""
    native = native_target().name
    for name, listed in reversed(built_in()["ours-fast"].manifest.backends.items()):
        only = listed.architectures
        has_lanes = (LIBRARY / "src" / "lanes" / f"field_{name}.h").exists()
        backend = Backend(
            name,
            only[0] if only and native not in only else None,
            " ".join(listed.cpu_flags),
            "lane_binding.c" if has_lanes else "backend_binding.c",
        )
        yield backend
        yield from (replace(backend, name=part, part_of=name) for part in _PARTS.get(name, ()))


BACKENDS = tuple(_backends())

# The toolchain lets signed arithmetic wrap for the peers' sake, which would hide it from UBSan.
_STRICT = ("-fno-wrapv",)
# SUPERCOP's code and its descendants shift negative numbers left.
_LENIENT = ("-fno-sanitize=shift-base",)


def own_recipe(sources: Sequence[Path], flags: Sequence[str], library: Path = LIBRARY) -> Recipe:
    """For files that no manifest describes."""
    identity = short_hash(code_hash(FUZZ_DIR), code_hash(library))
    includes = (*INCLUDES, f"-I{library / 'src'}", f"-I{library / 'include'}")
    return Recipe(
        slot=short_hash(sources[0], flags, library),
        sources=tuple(sources),
        cflags=(*_STRICT, *flags, f'-DEDBENCH_IDENTITY="{identity}"', *includes),
        link_flags=(),
        info=BuildInfo(
            identity=identity, compiler="", flags="", source="", pinned=True, sha512="edb25519"
        ),
        prebuilt=False,
    )


def backend_recipe(backend: Backend, library: Path = LIBRARY) -> Recipe:
    source = library / "src" / f"backend_{backend.name}.c"
    if not source.is_file():
        raise EdbenchError(f"{source} does not exist")
    flags = (
        "-DEDB_CHECKED",
        f"-DEDB_BACKEND=EDB_BACKEND_{(backend.part_of or backend.name).upper()}",
        f'-DFUZZ_BACKEND_SOURCE="{source.name}"',
        f'-DFUZZ_NAME="{backend.name}"',
        f'-DFUZZ_CPU_FLAGS="{backend.cpu_flags}"',
    )
    rest = sorted(path for path in source.parent.glob("*.c") if path != source)
    return own_recipe([FUZZ_DIR / backend.binding, *rest], flags, library)


def _tolerated(rules: Rules) -> str:
    """A C expression over the flaws of subjects.h."""
    flaws = {
        "S_FROM_L": rules.s_below != "L",
        "S_FROM_2_253": rules.s_below == "2^256",
        "NONCANONICAL_A": rules.noncanonical_a == "accept",
        "NONCANONICAL_R": rules.noncanonical_r == "accept",
        "SMALL_ORDER_A": rules.small_order_a == "accept",
        "SMALL_ORDER_R": rules.small_order_r == "accept",
        "COFACTOR": rules.equation == "cofactored",
    }
    names = "|".join(flaw for flaw, tolerated in flaws.items() if tolerated)
    return f"({names or 0})"


def declarations(impl: Implementation) -> tuple[str, ...]:
    """The macros of subject_binding.c."""
    manifest = impl.manifest
    if manifest.rules is None:
        raise EdbenchError(f"{impl.name} declares no rules; `edbench rules` prints them")
    must = may = _tolerated(manifest.batch_rules or manifest.rules)
    if manifest.batch_rules is None and any(
        deviation.kind == "batch-inconsistent" for deviation in manifest.deviations
    ):
        may = "(FORGED-1)"  # every other flaw
    name = "".join(f"\\{byte:03o}" for byte in impl.name.encode())
    return (
        f'-DFUZZ_NAME="{name}"',
        f"-DFUZZ_TOLERATED={_tolerated(manifest.rules)}",
        f"-DFUZZ_BATCH_MUST_TOLERATE={must}",
        f"-DFUZZ_BATCH_MAY_TOLERATE={may}",
    )


def subject_recipes(choices: Sequence[Choice], toolchain: Toolchain) -> list[Recipe]:
    target = toolchain.target
    choices = [c for c in choices if c.by_name or c.implementation.supports(target.name)]
    sources = fetch_sources(choices, [target], {}, Progress())
    recipes = []
    for impl in (choice.implementation for choice in choices):
        try:
            recipe = recipe_for(impl, sources, toolchain)
        except EdbenchError as error:
            raise EdbenchError(f"{impl.name}: {error}") from error
        checks = _STRICT if impl.folder == LIBRARY else _LENIENT
        recipes.append(
            replace(
                recipe,
                sources=(FUZZ_DIR / "subject_binding.c", RUNNER_DIR / "binding.c", *recipe.sources),
                cflags=(*recipe.cflags, *checks, *declarations(impl), *INCLUDES),
            )
        )
    return recipes
