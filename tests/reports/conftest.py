import pytest

from support import runs
from support.reports import MATRIX


@pytest.fixture(scope="session")
def matrix(tmp_path_factory):
    """Three schemes at two payloads, and a frame, which the Mica2 lacks."""
    folder = tmp_path_factory.mktemp("matrix")
    return runs.run(runs.write(folder, MATRIX, "matrix.toml"), folder / "results")
