import shutil
import subprocess
import tempfile
import zipfile

import numpy as np
import pytest
from msgspec.structs import replace
from running import run_study

from paintrace import InputError
from paintrace.cli import main
from paintrace.cli.stage_folder import export_study
from paintrace.datasets import list_dataset
from paintrace.recordings.readers import read_sample
from paintrace.simulate import simulate
from paintrace.study.loading import load_study

KEY = "reader@example.org"
STUDY = """\
name: ward
dataset: {kind: lee, path: ., scores: scores.csv, exclude: [p5]}
features: [2d, blendshapes]
methods: [recommended]
protocols: [loso]
regions: null
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    study = simulate("lee", tmp_path_factory.mktemp("lee"), subjects=5, sequences=3, frames=24)
    study.write_text(STUDY)
    video = min(study.parent.glob("p1/1/1/*.json"))
    video.with_name(f"{video.stem}-clip.json").write_text('{"start": 0.05, "end": 0.25}')
    video.with_suffix(".mov").write_text("a video")
    video.with_name("notes.json").write_text("{}")
    scores = study.with_name("scores.csv")
    scores.write_text("Ward 3\n" + scores.read_text().replace(",", ";").replace("\n1;1;1;0;", "\n1;1;1;1,250;"))
    return study


@pytest.fixture
def keyring(monkeypatch):
    if not shutil.which("gpg"):
        pytest.skip("gpg is not installed")
    with tempfile.TemporaryDirectory() as home:  # short, since gpg puts a socket there
        monkeypatch.setenv("GNUPGHOME", home)
        subprocess.run(["gpg", "--batch", "--passphrase", "", "--quick-gen-key", KEY, "future-default"], check=True)
        yield
        subprocess.run(["gpgconf", "--kill", "gpg-agent"], check=True)


def first_recording(study_file):
    dataset = load_study([study_file]).dataset
    return read_sample(list_dataset(dataset).samples[0], "2d", dataset.reading)


def test_the_workflow_reads_it_back_to_the_same_predictions(original, tmp_path):
    assert main(["export", str(original), str(tmp_path / "out")]) == 0
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    own, back = (
        run_study(study, tmp_path / study.parent.name / "results", until="predict")
        for study in (original, moved / "study.yaml")
    )
    assert (own / "predictions.csv").read_text() == (back / "predictions.csv").read_text()
    assert "fused@blendshapes" in (back / "predictions.csv").read_text()
    assert len(first_recording(moved / "study.yaml")) == 12
    before, after = load_study([original]), load_study([moved / "study.yaml"])
    assert replace(after, dataset=before.dataset) == before


def test_holds_the_stage_layout_and_nothing_private(original, tmp_path):
    out = tmp_path / "out"
    assert export_study(load_study([original]), out) == 12
    assert sorted(path.name for path in out.iterdir()) == ["SIMULATED", "scores.csv", "stage", "study.yaml"]
    assert sorted(path.name for path in (out / "stage").iterdir()) == ["p1", "p2", "p3", "p4"]
    clip, face, pose = sorted(out.glob("stage/p1/1_1_1_*"))
    take = clip.name.removesuffix("-clip.json")
    assert (face.name, pose.name) == (f"{take}-face.zip", f"{take}-pose.zip")
    assert zipfile.ZipFile(face).namelist() == [f"{take}.json", f"{take}_face_0.json"]
    assert {line[0] for line in (out / "scores.csv").read_text().splitlines()[1:]} == set("1234")
    assert "p5" not in (out / "study.yaml").read_text()
    assert str(original.parent) not in (out / "study.yaml").read_text()
    assert out.stat().st_mode & 0o077 == 0


def test_encrypted_zips_read_back_and_never_come_out_plain(original, tmp_path, keyring):
    export_study(load_study([original]), tmp_path / "first", KEY)
    export_study(load_study([tmp_path / "first/study.yaml"]), tmp_path / "second")
    zips = list(tmp_path.rglob("*.zip*"))
    assert len(zips) == 2 * 24
    assert all(path.suffix == ".gpg" and not zipfile.is_zipfile(path) for path in zips)
    np.testing.assert_array_equal(
        first_recording(tmp_path / "second/study.yaml").points, first_recording(original).points
    )


def test_an_unknown_key_leaves_nothing(original, tmp_path, keyring):
    with pytest.raises(InputError, match="Cannot encrypt for 'nobody'"):
        export_study(load_study([original]), tmp_path / "out", "nobody")
    assert not any(tmp_path.iterdir())


def test_zips_are_ordinary_ones_and_the_same_every_time(original, tmp_path):
    for name in ("a", "b"):
        export_study(load_study([original]), tmp_path / name)
    (first,), (second,) = (tmp_path.glob(f"{name}/stage/p2/2_1_1_*-face.zip") for name in ("a", "b"))
    assert first.read_bytes() == second.read_bytes()
    raw = {path.name: path.read_bytes() for path in original.parent.glob("p2/1/1/*.json")}
    with zipfile.ZipFile(first) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == raw
    assert first.stat().st_size < 0.75 * sum(map(len, raw.values()))


def test_a_damaged_recording_leaves_nothing(tmp_path):
    study = simulate("lee", tmp_path / "data", subjects=3, sequences=3, frames=6, stage=True)
    damaged = min(tmp_path.glob("data/stage/p2/*-pose.zip"))
    damaged.write_text("cut off")
    with pytest.raises(InputError, match=f"{damaged.name}: cannot be read"):
        export_study(load_study([study]), tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["data"]


def test_refusals(original, tmp_path):
    (tmp_path / "mine").touch()
    with pytest.raises(InputError, match="is in use"):
        export_study(load_study([original]), tmp_path)
    with pytest.raises(InputError, match="lies in the data set"):
        export_study(load_study([original]), original.parent / "out")
    with pytest.raises(InputError, match="only data in the `lee` layout"):
        export_study(load_study([original], {"dataset": {"kind": "unbc"}}), tmp_path / "out")
