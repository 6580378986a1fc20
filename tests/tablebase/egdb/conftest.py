import shutil

import pytest

from crownhead.tablebase import open_tables
from support.egdb import build_driver, listing, write_database


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    library = build_driver(tmp_path_factory.mktemp("driver"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CROWNHEAD_EGDB_DRIVER", str(library))
        yield library


@pytest.fixture(scope="session")
def original(tmp_path_factory, tables):
    folder = tmp_path_factory.mktemp("egdb")
    write_database(folder, tables)
    return folder


@pytest.fixture
def database(original, driver):
    """A folder that the stand-in reads, and in which nothing may be written."""
    before = listing(original)
    yield original
    assert listing(original) == before


@pytest.fixture
def copy(database, tmp_path, monkeypatch):
    """One to do anything to, which has not been checked."""
    monkeypatch.setenv("CROWNHEAD_CACHE", str(tmp_path / "cache"))
    return shutil.copytree(database, tmp_path / "copy")


@pytest.fixture
def egdb(database):
    with open_tables(database, warn=print) as egdb:
        yield egdb
