"""Further builds of a subject: with a back end forced, line numbers or a programmable hash."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from elftools.elf.elffile import ELFFile

from edbench_harness.base.errors import EdbenchError
from edbench_harness.base.progress import Progress
from edbench_harness.build.ninja_plan import Plan, build
from edbench_harness.build.recipe import Recipe, short_hash
from edbench_harness.build.steering import SHARED_DIGESTS, Hash, SteeredPlan
from edbench_harness.catalog.manifest import DigestFunction
from edbench_harness.session.backends import require_cpu_flags
from edbench_harness.session.subject import Subject

# Valgrind 3.19 cannot read clang's DWARF 5.
_DEBUG_FLAG = "-gdwarf-4"


def _rebuilt(subject: Subject, plan: Plan, recipe: Recipe) -> Subject:
    (outputs,) = build(plan, [recipe], Progress())
    if isinstance(outputs, EdbenchError):
        raise outputs
    command = subject.site.install(outputs[0])
    return replace(
        subject, toolchain=plan.toolchain, recipe=recipe, executable=outputs[0], command=command
    )


def backends_of(subject: Subject) -> list[str]:
    return [
        name
        for name, backend in subject.implementation.manifest.backends.items()
        if backend.architectures is None or subject.target.known_as in backend.architectures
        if subject.target.known_as not in backend.except_on and not backend.rustflags
    ]


def without_other_backends(subject: Subject) -> None:
    """For a verdict on this build alone. An image has no choice of code at run time."""
    if subject.target.bare_metal and not subject.implementation.forced:
        subject.implementation = subject.implementation.with_keys({"backends": {}})


def with_backend(subject: Subject, name: str) -> Subject:
    backend = subject.implementation.manifest.backends[name]
    if not subject.emulated:
        require_cpu_flags(backend.cpu_flags)
    recipe = replace(
        subject.recipe,
        slot=short_hash(subject.recipe.slot, name),
        cflags=(*subject.recipe.cflags, *(f"-D{define}" for define in backend.defines)),
    )
    return _rebuilt(subject, Plan(subject.toolchain), recipe)


def with_line_numbers(subject: Subject) -> Subject:
    if subject.toolchain.flags[-1] == _DEBUG_FLAG:
        return subject
    toolchain = replace(subject.toolchain, flags=(*subject.toolchain.flags, _DEBUG_FLAG))
    return _rebuilt(subject, Plan(toolchain), subject.recipe)


def machine_code(subject: Subject) -> bytes:
    with subject.executable.open("rb") as file:
        elf: Any = ELFFile(file)
        return bytes(elf.get_section_by_name(".text").data())


def steered_builders(subject: Subject) -> list[Callable[[Subject], Subject]]:
    """The ways to give it, or one of its back ends, a programmable hash. The quickest comes first,
    and only a trial tells whether one works."""
    with subject.start() as runner:
        if "steered" in runner.handshake.capabilities:
            return [lambda ready: ready]
    impl = subject.implementation
    if impl.manifest.command or subject.site.board:  # a board holds one image
        return []

    def link(digests: tuple[DigestFunction, ...], called: Hash, plain: Subject) -> Subject:
        return _rebuilt(plain, SteeredPlan(plain.toolchain, digests, called), plain.recipe)

    named = impl.settings(subject.target.known_as).digests
    digests = named + (SHARED_DIGESTS if impl.manifest.sha512 == "shared" else ())
    has_sources = not subject.recipe.prebuilt
    ways = (
        (digests, Hash.IN_OBJECTS, digests and has_sources),
        (digests, Hash.IN_A_LIBRARY, named and subject.recipe.link_flags),
        (named, Hash.IN_ITS_OWN_FILE, named and has_sources),
    )
    return [partial(link, functions, called) for functions, called, may_work in ways if may_work]
