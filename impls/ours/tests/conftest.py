import functools
import os

import pytest

from edb_build import (
    BACKENDS,
    IFMA_FLAGS,
    LANE_BACKENDS,
    OBJECTS_VARIABLE,
    SERVE_FMA,
    VARIANTS,
    Build,
    Server,
    cpu_flags,
)
from edb_lanes import Lanes


@pytest.fixture(scope="session", autouse=True)
def shared_objects(tmp_path_factory):
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "edb-objects"
    folder.mkdir(exist_ok=True)
    os.environ[OBJECTS_VARIABLE] = str(folder)


@pytest.fixture(scope="session")
def edb_server(tmp_path_factory):
    """Return the running test program of a build; each is built once."""
    started = []

    @functools.cache
    def start(program, build):
        started.append(Server(build.link(program, tmp_path_factory.mktemp("edb"))))
        return started[-1]

    yield start
    assert [errors for server in started if (errors := server.close())] == []


@pytest.fixture(scope="session", params=[*BACKENDS, "compact", "words32"])
def backend(request):
    return request.param


@pytest.fixture(scope="session")
def arithmetic(edb_server, backend):
    """The compact field comes with the rest of ours-tiny: its scalars and its curve. words32 is
    built as for a Cortex-M0, with products of halves in its field, scalars and inversion."""
    build = Build("tiny") if backend == "compact" else Build(backend=backend)
    if backend == "words32":
        build = build._replace(flags=(*build.flags, "-DEDB_SHORT_MULTIPLY=1"))
    return edb_server("arithmetic", build)


@pytest.fixture(
    scope="session",
    params=[*map(Build, VARIANTS), Build(backend="portable32")],
    ids=str,
)
def api(edb_server, request):
    """Every variant, and between them every back end without lanes."""
    return edb_server("api", request.param)


@pytest.fixture(scope="session")
def default_api(edb_server):
    return edb_server("api", Build())


@pytest.fixture(scope="session", params=LANE_BACKENDS)
def lane_backend(request):
    return request.param


@pytest.fixture(scope="session")
def lane_api(edb_server, lane_backend):
    """The checked build, with a vector back end forced."""
    return edb_server("api", Build(backend=lane_backend))


@pytest.fixture(scope="session", params=[*LANE_BACKENDS, "ifma-emulated", "fma"])
def lanes(edb_server, request):
    backend, _, emulated = request.param.partition("-")
    build = Build(backend=backend)
    if backend == "fma":
        build = Build(backend="avx2", flags=(*build.flags, SERVE_FMA))
    if emulated:
        if IFMA_FLAGS - cpu_flags():
            pytest.skip("not on this machine: the ifma build is emulated already")
        build = build._replace(flags=(*build.flags, "-DEDB_EMULATE_IFMA"))
    return Lanes(edb_server("lanes", build), backend)
