from pathlib import Path

import numpy as np
import pytest
from running import write_recording, write_sheet

from paintrace.cli import main
from paintrace.datasets import list_dataset, list_unlabelled
from paintrace.recordings.readers import read_sample
from paintrace.simulate import simulate, simulate_cohort
from paintrace.study.data import Reading
from paintrace.study.loading import load_study


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def recording(features="2d"):
    return simulate_cohort(subjects=1, sequences=1, frames=90, features=features).recordings[0]


def view(*words):
    assert main(["view", *map(str, words)]) == 0
    return Path("view.html").absolute()


@pytest.fixture
def gappy(tmp_path):
    """Three seconds on a clock that starts at 100, without the frames 0 to 2, 20 and 21, and 40 to 59."""
    lines = [
        {"time": f"{100 + i / 30:.3f}", "success": int(i > 2 and i not in (20, 21) and not 40 <= i < 60)}
        | {f"{axis}_{n}": point[a] for n, point in enumerate(frame) for a, axis in enumerate("xy")}
        for i, frame in enumerate(recording().points)
    ]
    write_sheet(tmp_path / "José 1.csv", lines)
    return tmp_path / "José 1.csv"


def trim(browser, first, last):
    """Mark two frames, save, and put the file where the page says."""
    for frame, button in ((first, "mark-start"), (last, "mark-end")):
        browser.choose("frame", frame)
        browser.click(button)
    saved = browser.download("save", Path("downloads").absolute())
    return saved.replace(Path(browser.value("element('trim').querySelector('code').textContent"), saved.name))


def frames_in_a_study(path):
    write_sheet(Path("sheet.csv"), [{"path": path}])
    kept = read_sample(list_unlabelled("sheet.csv")[0][0], "auto", Reading(fps=30))
    return np.rint(kept.times * 30).astype(int).tolist()


def test_a_saved_trim_keeps_exactly_the_marked_frames(browser, gappy):
    browser.open(view(gappy))
    assert trim(browser, 7, 47).name == "José 1.csv.clip.json"
    assert frames_in_a_study(gappy) == [*range(10, 40), *range(60, 71)]
    assert "(41 frames)" in browser.text("trim")

    browser.open(view(gappy, f"{gappy}.clip.json"))
    assert "Keeps 0.333 s to 2.366 s (41 frames)" in browser.text("trim")
    trim(browser, 0, 66)
    assert frames_in_a_study(gappy) == [*range(3, 40), *range(60, 90)]


def test_a_faulty_trim_can_be_replaced(browser, gappy):
    Path(f"{gappy}.clip.json").write_text('{"start": 50, "end": 60}')
    browser.open(view(gappy))
    assert "The present trim cannot be used" in browser.text("notes")
    trim(browser, 30, 36)
    assert frames_in_a_study(gappy) == list(range(33, 40))


@pytest.mark.parametrize(
    ("stage", "pattern"),
    [(True, "stage/p1/*-pose.zip"), (True, "stage/p1/*-face.zip"), (False, "p1/1/1"), (False, "pose/p1/1/1/*")],
)
def test_trims_a_take_in_lees_layout(browser, stage, pattern):
    study = simulate("lee", "lee", subjects=1, sequences=1, frames=30, stage=stage)
    browser.open(view(*study.parent.glob(pattern)))
    trim(browser, 5, 14)
    dataset = load_study([study]).dataset
    (sample,) = list_dataset(dataset).samples
    assert sum(source.endswith("clip.json") for source in sample.sources) == 1
    for features in ("2d", "mesh"):
        np.testing.assert_allclose(read_sample(sample, features, dataset.reading).times * 60, range(5, 15), atol=0.1)


def test_a_file_without_times_is_trimmed_only_at_a_stated_rate(browser):
    np.save("clip.npy", recording().points)
    browser.open(view("clip.npy"))
    assert browser.value("element('save').disabled")
    assert "--fps" in browser.text("notes")
    browser.open(view("clip.npy", "--fps", 30))
    trim(browser, 10, 19)
    assert frames_in_a_study("clip.npy") == list(range(10, 20))


def test_plays_steps_and_marks_filled_frames(browser, gappy):
    browser.open(view(gappy))
    browser.choose("frame", 16)
    assert browser.text("position") == "0.633 s"
    browser.press("ArrowRight")
    assert browser.text("position").endswith(", filled in")
    browser.press("o")
    assert "(18 frames)" in browser.text("trim")
    browser.choose("frame", 60)
    browser.click("play")
    browser.value("new Promise((done) => setInterval(() => playing || done(), 20))")
    assert browser.text("position") == "2.967 s"


def test_draws_every_kind_of_features_by_region_and_by_speed(browser, tmp_path):
    kinds = {"2d": "face", "3d": "face", "mesh": "face", "blendshapes": "bars"}
    names = [write_recording(tmp_path / kind, recording(kind)) for kind in kinds]
    browser.open(view(*names))
    pictures = set()
    for name, canvas in zip(names, kinds.values(), strict=True):
        browser.choose("recording", name)
        assert browser.value("[...element('screen').children].filter((c) => c.offsetWidth).map((c) => c.id)") == [
            canvas
        ]
        for control, value in (("frame", 30), ("colouring", "speed"), ("frame", 60), ("colouring", "region")):
            browser.choose(control, value)
            pictures.add(browser.value(f"element('{canvas}').toDataURL()"))
    assert len(pictures) == 16


def test_names_stay_text(browser, tmp_path):
    (folder := tmp_path / "<!--<" / "script><img src=x>").mkdir(parents=True)
    np.save(folder / "{{ 1 }}.npy", recording().points)
    browser.open(view(folder / "{{ 1 }}.npy", "--fps", 30))
    assert browser.value("element('recording').value") == str(folder / "{{ 1 }}.npy")
    assert str(folder) in browser.text("trim")
    assert browser.value("document.images.length") == 0


def test_the_page_is_private_and_never_lands_in_an_input(gappy):
    assert view(gappy).stat().st_mode & 0o077 == 0
    simulate("unbc", "unbc", subjects=1, sequences=1, frames=5)
    (folder,) = Path("unbc").glob("AAM_landmarks/*/*")
    before = gappy.read_bytes(), sorted(folder.iterdir())
    assert main(["view", str(folder), "-o", str(folder / "view.html")]) == 1
    assert main(["view", str(gappy), "-o", str(gappy)]) == 1
    assert (gappy.read_bytes(), sorted(folder.iterdir())) == before
