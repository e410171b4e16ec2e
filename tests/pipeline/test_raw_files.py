import os
import shutil
import time

import pytest

from paintrace.pipeline.raw_files import RawFiles


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "clip"
    (folder / "inner").mkdir(parents=True)
    for name in ("0.json", "1.json", "inner/2.json"):
        (folder / name).write_text(name)
    time.sleep(0.05)  # files that changed just now are never remembered
    return folder


def edit_keeping_size_and_date(folder):
    before = (folder / "inner/2.json").stat()
    (folder / "inner/2.json").write_text("x" * before.st_size)
    os.utime(folder / "inner/2.json", ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "edit": edit_keeping_size_and_date,
    "rename": lambda folder: (folder / "1.json").rename(folder / "5.json"),
    "rename a subfolder": lambda folder: (folder / "inner").rename(folder / "other"),
    "remove": lambda folder: (folder / "0.json").unlink(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_inside_a_folder_is_seen_through_the_memo(folder, change):
    raw_files = RawFiles(str(folder))
    before = raw_files.fingerprint([str(folder)])
    CHANGES[change](folder)
    time.sleep(0.05)
    assert raw_files.fingerprint([str(folder)]) != before


def test_a_copied_folder_with_clutter_is_the_same(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / ".DS_Store").write_text("clutter")
    (copy / "broken").symlink_to("nowhere")
    raw_files = RawFiles(str(folder))
    original = raw_files.fingerprint([str(folder)])
    assert original.files == 3
    assert raw_files.fingerprint([str(copy)]) == original
