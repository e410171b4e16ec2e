import subprocess
import sys

import numpy as np
import pytest
from cluster.driving import on_small_disk, run

from paintrace.files.storage import destination, open_arrays, save_arrays, write_text, writing


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    write_text(tmp_path / "file", "old")
    with pytest.raises(KeyError), writing(tmp_path / "file") as file:
        file.write(b"new")
        raise KeyError
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"file": "old"}


def test_a_killed_writer_leaves_only_a_private_partial_file(tmp_path):
    code = "with writing('face.npz', private=True) as file: file.write(b'half'); file.flush(); os.kill(os.getpid(), 9)"
    subprocess.run(
        [sys.executable, "-c", f"import os\nfrom paintrace.files.storage import writing\n{code}"], cwd=tmp_path
    )
    (left,) = tmp_path.iterdir()
    assert left != destination(left) == tmp_path / "face.npz"
    assert left.stat().st_mode & 0o077 == 0


def test_arrays_come_back_from_a_private_file(tmp_path):
    save_arrays(tmp_path / "a.npz", ["header"], {"x": np.arange(3)})
    with open_arrays(tmp_path / "a.npz", list[str]) as (header, arrays):
        assert (header, arrays["x"].tolist()) == (["header"], [0, 1, 2])
    assert (tmp_path / "a.npz").stat().st_mode & 0o077 == 0


def test_a_full_disk_is_an_error_that_names_the_file(tmp_path):
    """The first size overflows only in its last bytes, which NumPy buffers."""
    code = """
import os, numpy as np
from paintrace.files.storage import writing
for size in 65536, 1000000:
    try:
        with writing("frames.npy") as file:
            np.save(file, np.ones(size, np.uint8))
    except OSError as error:
        print(error.filename, os.listdir())
"""
    assert run(on_small_disk([sys.executable, "-c", code], tmp_path, "64k"), tmp_path) == "frames.npy []\n" * 2
