import pytest
from running import sheet_rows

from paintrace.cli import main
from paintrace.simulate import simulate_cohort


@pytest.fixture
def paintrace(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder. Gives its status, standard output and standard error."""
    monkeypatch.chdir(tmp_path)

    def call(*words):
        try:
            status = main(list(map(str, words)))
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def rows(tmp_path):
    """The sheet's lines for four people's recordings, which lie in `data`."""
    return sheet_rows(tmp_path / "data", simulate_cohort(subjects=4, sequences=3, frames=30))
