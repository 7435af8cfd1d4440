import os
import shutil
import signal
import uuid
from contextlib import chdir
from functools import cache
from pathlib import Path

import pytest
import sqlalchemy as sa
from hypothesis import HealthCheck, settings

from tests.command_line import CommandLine

# The tests run side by side, so threads within one would only wait for each other.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ.pop("SUCRE_DB", None)
# A shell starts a background job with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

CORPORA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora, which are not part of the project."""
    if not CORPORA.is_dir():
        pytest.skip("the real corpora are not in ../shared/data")
    return CORPORA


@pytest.fixture
def postgres_url():
    """A new, empty database on the server that SUCRE_TEST_POSTGRES names."""
    server = os.environ.get("SUCRE_TEST_POSTGRES")
    if not server:
        pytest.skip("SUCRE_TEST_POSTGRES names no PostgreSQL server")
    url = sa.make_url(server).set(drivername="postgresql+psycopg2")
    engine = sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    name = f"test_{uuid.uuid4().hex}"
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
    yield url.set(drivername="postgresql", database=name).render_as_string(hide_password=False)
    with engine.connect() as connection:
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, tmp_path):
    """The address of an empty database of each kind."""
    if request.param == "sqlite":
        return str(tmp_path / "test.db")
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def bench(db):
    """A workbench on each kind of database, with the demo's dev corpus loaded."""
    from sucre import Workbench
    from sucre.resources import DEMO_FOLDER

    with Workbench(db) as bench:
        bench.load(DEMO_FOLDER / "dev.conllu", corpus="dev", language="en")
        yield bench


@pytest.fixture
def room(bench, db):
    """What the browser app works with, on the database of `bench`."""
    from sucre.api.workroom import Workroom

    with Workroom(db) as room:
        yield room


@pytest.fixture(scope="session")
def sucre():
    """The command line, in this process."""
    return CommandLine()


@pytest.fixture(scope="session")
def demo_folder(sucre, tmp_path_factory):
    """A folder where `sucre demo` has run. A test that changes anything takes `workspace`."""
    folder = tmp_path_factory.mktemp("demo")
    with chdir(folder):
        sucre.ok("demo")
    return folder


@pytest.fixture
def workspace(demo_folder, tmp_path, monkeypatch):
    """A copy of the demo's folder, as the current one: sucre.db, demo.sucre and the run `demo`."""
    folder = shutil.copytree(demo_folder, tmp_path / "workspace")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(scope="session")
def trained(sucre, demo_folder, tmp_path_factory):
    """`trained("--classifier tree")` is the path of a model of the demo corpus, trained once."""

    @cache
    def train(options):
        model = tmp_path_factory.mktemp("model") / "model.sucre"
        database = demo_folder / "sucre.db"
        sucre.ok(f"train --corpus demo-train {options}", "--out", model, "--db", database)
        return model

    return train


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    if not (program := shutil.which("chromium")):
        pytest.skip("there is no chromium on the PATH")
    with playwright.sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=program)
        yield launched
        launched.close()
