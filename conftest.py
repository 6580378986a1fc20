"""What the tests and the examples in the docs share."""

import os

import pytest

# Where other tests hold the cores, NumPy's threads wait for each other far longer than they work.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_xdist_auto_num_workers(config):
    """Two for the whole suite, as each more would compile the same kernels again. None for chosen files."""
    return 0 if config.option.file_or_dir else 2


@pytest.fixture(scope="session", autouse=True)
def default_tables_folder(tmp_path_factory):
    """Where engines under test find their tables, apart from the user's. The first one builds them.

    They keep to four pieces, so that no test waits for a larger build or depends on how far it has got.
    """
    folder = tmp_path_factory.mktemp("default-tables")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CROWNHEAD_TABLEBASE", str(folder))
        patch.setenv("CROWNHEAD_BUILD_PIECES", "4")
        yield folder
