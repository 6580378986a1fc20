import shutil

import pytest

from crownhead.tablebase import Tablebase, build_tables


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
