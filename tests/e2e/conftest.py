import subprocess
import threading

import pytest
from cluster import Services
from local_servers import Minio, Postgres, Sshd
from program import ROOT, Sheaf
from refreshing import Stock
from serving import Server
from simulators.google import Google
from simulators.graph import Graph


def pytest_addoption(parser):
    parser.addoption("--cluster", action="store_true", help="use PostgreSQL and MinIO in place of the home folder")
    parser.addoption("--save-home", action="store_true", help="save this release's home folder in tests/homes")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_forms") and not metafunc.config.getoption("cluster"):
        metafunc.parametrize("form", ["embedded", "cluster"], indirect=True)


@pytest.fixture
def form(request):
    """Where the installation is kept. The marks are explained in pyproject.toml."""
    if request.node.get_closest_marker("embedded"):
        return "embedded"
    is_cluster = request.config.getoption("cluster") or request.node.get_closest_marker("cluster")
    return getattr(request, "param", "cluster" if is_cluster else "embedded")


@pytest.fixture
def sheaf(request, tmp_path, form):
    """The real program, with a home folder of its own, run in the test's folder."""
    return Sheaf(tmp_path, request.getfixturevalue("services") if form == "cluster" else None)


@pytest.fixture(scope="module")
def module_sheaf(request, tmp_path_factory):
    """The same, for all the tests of a file to share."""
    services = request.getfixturevalue("services") if request.config.getoption("cluster") else None
    return Sheaf(tmp_path_factory.mktemp("module"), services)


@pytest.fixture(scope="session")
def services(postgres, minio):
    return Services(postgres, minio)


@pytest.fixture
def unstarted_server(sheaf):
    """For a test that sets the environment first, then calls start()."""
    with Server(sheaf) as server:
        yield server


@pytest.fixture
def server(unstarted_server):
    """`sheaf serve`, running. Name a simulator's fixture before this one."""
    return unstarted_server.start()


@pytest.fixture
def graph(sheaf):
    """The Microsoft simulator, with `sheaf` pointed at it."""
    with Graph() as simulator:
        sheaf.env |= simulator.env
        yield simulator


@pytest.fixture
def google(sheaf):
    """The Google simulator, with `sheaf` pointed at it."""
    with Google() as simulator:
        sheaf.env |= simulator.env
        yield simulator


@pytest.fixture(scope="session")
def shim(tmp_path_factory):
    """The environment that loads tests/shim/shim.cpp into the program."""
    library = tmp_path_factory.mktemp("shim") / "shim.so"
    subprocess.run(["g++", "-shared", "-fPIC", "-o", library, ROOT / "tests/shim/shim.cpp", "-ldl"], check=True)
    return {"LD_PRELOAD": str(library)}


@pytest.fixture
def stock(sheaf):
    """A datasource over the CSV files of a folder. It is saved by its first set()."""
    return Stock(sheaf)


@pytest.fixture
def shared_stock(sheaf, graph):
    """The same on SharePoint."""
    return Stock(sheaf, graph)


@pytest.fixture(params=["stock", "shared_stock"])
def any_stock(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def stalled(sheaf, graph, shared_stock):
    """A second refresh, held in the middle of a download."""
    shared_stock.set()
    shared_stock.put("a.csv", "A,1")
    shared_stock.refresh()
    shared_stock.put("a.csv", "A,2")
    reached, release = threading.Event(), threading.Event()
    graph.fault("download", during=lambda: (reached.set(), release.wait(60)))
    with sheaf.start("refresh", "stock", "--json") as process:
        assert reached.wait(60)
        process.release = release.set
        yield process
        release.set()


@pytest.fixture(scope="session")
def sshd():
    with Sshd() as server:
        yield server


@pytest.fixture(scope="session")
def minio():
    with Minio() as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    with Postgres("fsync=off") as server:
        yield server
