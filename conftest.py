"""Keeps the tests, and the examples in the docs, out of the user's own data folder."""

import pytest


@pytest.fixture(scope="session", autouse=True)
def default_tables_folder(tmp_path_factory):
    """Where engines under test find their tables. The first one to start builds them."""
    folder = tmp_path_factory.mktemp("default-tables")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CROWNHEAD_TABLEBASE", str(folder))
        yield folder
