import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from crownhead.tablebase import Tablebase, build_tables, open_default_tables
from support.opponents import build_tiny_library

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """Other people's game files, which are kept beside the checkout and never in it."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("there is no folder of third-party game files beside the checkout")
    return folder


@pytest.fixture(scope="session")
def tiny_library(tmp_path_factory):
    """The SPEC of a small CheckerBoard library."""
    return build_tiny_library(tmp_path_factory.mktemp("tiny-library"))


@pytest.fixture(scope="session")
def tables(default_tables_folder):
    """The tables of up to four pieces, with distances."""
    return open_default_tables()


@pytest.fixture(scope="session")
def wdl_tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wdl")
    build_tables(folder, pieces=4, wdl_only=True)
    return Tablebase(folder)


@pytest.fixture(scope="session")
def five_piece_tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("five")
    build_tables(folder, pieces=5)
    return Tablebase(folder)


@pytest.fixture(scope="session")
def three_piece_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("three")
    build_tables(folder, pieces=3)
    return folder


@pytest.fixture
def folder(three_piece_folder, tmp_path):
    """A copy of the three-piece tables, to do anything to."""
    return shutil.copytree(three_piece_folder, tmp_path / "tables")


@pytest.fixture(scope="session")
def giveaway_tables(default_tables_folder):
    """Those of up to four pieces, with distances, in the same folder as the English ones."""
    return open_default_tables(variant="giveaway")
