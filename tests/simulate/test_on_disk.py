import re

import msgspec
import numpy as np
import pytest
import yaml
from numpy.testing import assert_allclose

from paintrace.datasets import list_dataset
from paintrace.datasets.biovid import LOW_RESPONDERS
from paintrace.errors import InputError, MissingFeatureError
from paintrace.recordings.layouts import ARKIT1220
from paintrace.recordings.readers import read_sample
from paintrace.simulate import simulate
from paintrace.simulate.biovid import Biovid
from paintrace.simulate.design import Simulation
from paintrace.simulate.lee import Lee
from paintrace.simulate.unbc import Unbc
from paintrace.simulate.ward import Ward
from paintrace.study.data import PATH_KEYS, Dataset, Reading


def listed(study):
    keys = yaml.safe_load(study.read_text())["dataset"]
    keys |= {key: str(study.parent / keys[key]) for key in PATH_KEYS if key in keys}
    listing = list_dataset(msgspec.convert(keys, Dataset))
    assert listing.simulated
    return listing


def test_full_size_unbc_has_the_published_counts():
    unbc = Unbc(Simulation())
    assert (len(unbc.lengths), unbc.lengths.sum(), unbc.lengths.min(), unbc.lengths.max()) == (
        200,
        48398,
        48,
        683,
    )
    assert unbc.lengths.std() == pytest.approx(106, abs=2)
    counts = np.bincount(unbc.subjects)
    assert (len(counts), counts.min(), np.median(counts), counts.max()) == (25, 2, 8, 16)
    vas = unbc.ratings["VAS"]
    assert np.bincount(vas).tolist() == [35, 42, 24, 20, 21, 11, 11, 6, 18, 10, 2]
    assert len(set(unbc.names)) == 200
    for subject, sequence in unbc.names:
        assert re.fullmatch(r"(\d{3})-([a-z]{2}\1) \2t[12]a[aefi](un)?aff", f"{subject} {sequence}")
    unaffected = np.array([sequence.endswith("unaff") for _, sequence in unbc.names])
    assert vas[~unaffected].mean() > vas[unaffected].mean() + 2


def test_unbc_length_follows_pain_only_with_a_signal():
    shown, hidden = Unbc(Simulation()), Unbc(Simulation(signal=0))
    assert np.corrcoef(shown.lengths, shown.ratings["VAS"])[0, 1] > 0.25
    assert abs(np.corrcoef(hidden.lengths, hidden.ratings["VAS"])[0, 1]) < 0.2


def test_full_size_biovid_and_lee_have_the_published_counts():
    biovid, lee = Biovid(Simulation()), Lee(Simulation())
    assert (len(set(biovid.names)), sum("_m_" in name for name in biovid.names)) == (87, 44)
    assert set(biovid.names) > LOW_RESPONDERS
    assert (np.bincount(biovid.classes).tolist(), biovid.lengths.sum()) == ([20] * 5, 1_200_600)
    assert (len(np.unique(lee.keys, axis=0)), lee.keys.max(axis=0).tolist()) == (319, [26, 3, 5])
    assert 300 <= lee.lengths.min() < lee.lengths.max() <= 600


def test_the_ward_has_one_to_six_clips_of_patients_who_differ_in_mean_pain():
    ward = Ward(Simulation())
    counts = np.bincount(ward.patients)
    assert (len(counts), set(counts), counts.sum(), set(ward.lengths)) == (40, {1, 2, 3, 4, 5, 6}, 140, {240})
    large = Ward(Simulation(subjects=600, sequences=2))
    first_day, second_day = large.scores.reshape(-1, 2).T
    assert np.corrcoef(first_day, second_day)[0, 1] == pytest.approx(0.5, abs=0.1)
    assert first_day.mean() > second_day.mean()


def test_the_ward_reads_back_the_same_from_either_format(tmp_path):
    tables, zipped = (
        listed(simulate("ward", tmp_path / str(openpose), subjects=2, frames=20, openpose=openpose))
        for openpose in (False, True)
    )
    assert [sample.subject for sample in tables.samples] == ["p01"] * 3 + ["p02"] * 4
    assert list(tables.labels.values()) == Ward(Simulation(subjects=2)).scores.tolist()
    assert set(tables.columns) == {"day", "age", "sex"}
    first, second = (read_sample(each.samples[3], "2d", Reading()) for each in (tables, zipped))
    assert_allclose(first.times, np.arange(20) / 30, atol=1e-3)
    assert_allclose(first.points, second.points[:, :68], atol=0.05)


def test_unbc_reads_back(tmp_path):
    listing = listed(simulate("unbc", tmp_path, subjects=2, sequences=3, frames=30, openpose=True))
    assert len(listing.labels) == 6
    assert set(listing.columns) == {"affected", "opr", "aff", "sen"}
    aam, openpose = (read_sample(listing.samples[0], kind, Reading()) for kind in ("2d", "openpose66"))
    assert aam.points.shape[1:] == (66, 2)
    assert 0 < np.abs(aam.points - openpose.points).max() < 3
    assert 0 < aam.points.min() < aam.points.max() < 320


def test_biovid_reads_back_the_same_from_either_format(tmp_path):
    compact, zipped = (
        listed(simulate("biovid", tmp_path / str(openpose), subjects=2, sequences=5, frames=20, openpose=openpose))
        for openpose in (False, True)
    )
    assert compact.labels == zipped.labels
    assert sorted(compact.labels.values()) == sorted([0, 1, 2, 3, 4] * 2)
    assert all(re.fullmatch(r"\d{6}_[mw]_\d\d-(BL1|PA[1-4])-\d{3}", name) for name in compact.labels)
    first, second = (read_sample(each.samples[3], "2d", Reading(fps=25)) for each in (compact, zipped))
    assert first.points.shape == (20, 70, 2)
    assert_allclose(first.points, second.points, atol=0.01)


@pytest.mark.parametrize("stage", [False, True])
def test_lee_reads_back(tmp_path, stage):
    listing = listed(simulate("lee", tmp_path, subjects=1, sequences=3, frames=30, stage=stage))
    lee = Lee(Simulation(subjects=1, sequences=3, frames=30))
    assert list(listing.labels.values()) == lee.scores.tolist()
    _, deep_breath, standing_up = listing.samples
    truth, _ = lee.design.film(0, 2, lee.scores[2] / 10, lee.lengths[2], 60)
    flat, mesh, shapes = (read_sample(standing_up, kind, Reading(fps=60)) for kind in ("2d", "mesh", "blendshapes"))
    assert flat.points.shape == (len(truth), 70, 2)
    assert_allclose(mesh.points[:, list(ARKIT1220.face)] * [1, -1, -1], truth.points[:, :68], atol=6e-4)
    assert_allclose(shapes.blendshape_values, truth.weights, atol=0.05)
    assert len(read_sample(deep_breath, "2d", Reading(fps=60))) == lee.lengths[1]
    with pytest.raises(MissingFeatureError):
        read_sample(deep_breath, "mesh", Reading(fps=60))


@pytest.mark.parametrize("kind", ["ward", "unbc", "biovid", "lee"])
def test_a_seed_gives_the_same_bytes_and_many_sequences_stay_distinct(tmp_path, kind):
    contents = []
    for folder in (tmp_path / "a", tmp_path / "b"):
        study = simulate(kind, folder, subjects=1, sequences=19, frames=3, stage=kind == "lee")
        contents.append({path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")})
        assert len(listed(study).samples) == 19
    assert contents[0] == contents[1]


def test_the_size_is_announced_before_anything_is_written(tmp_path):
    seen = []
    simulate(
        "biovid",
        tmp_path,
        subjects=1,
        sequences=5,
        report=lambda text: seen.append((text, [*tmp_path.iterdir()])),
    )
    ((text, files),) = seen
    assert "5 recordings, 690 frames" in text and not files


def test_refusals(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    for kind, folder, keys, message in [
        ("unbc", tmp_path, {}, "not an empty folder"),
        ("unbc", tmp_path / "thesis.tex" / "new", {}, "Cannot write"),
        ("ravdess", tmp_path / "new", {}, "no simulator"),
        ("unbc", tmp_path / "new", {"stage": True}, "layout of lee"),
        ("lee", tmp_path / "new", {"frames": 0}, "`frames` is 0"),
    ]:
        with pytest.raises(InputError, match=message):
            simulate(kind, folder, **keys)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]
