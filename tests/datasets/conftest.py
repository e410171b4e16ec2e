import pytest

from paintrace.datasets import list_dataset
from paintrace.errors import InputError


@pytest.fixture
def write(tmp_path):
    """Write a file under tmp_path, with its folders, and give its path."""

    def write_file(name, text=""):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return str(path)

    return write_file


@pytest.fixture
def refusal():
    """The message with which a data set is refused."""

    def message(dataset):
        with pytest.raises(InputError) as caught:
            list_dataset(dataset)
        return str(caught.value)

    return message
