from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from running import run_study, write_sheet
from viewing import mark, recording, trim, view

from paintrace.datasets import list_dataset, list_unlabelled
from paintrace.recordings.readers import read_sample
from paintrace.simulate import simulate
from paintrace.study.data import Reading
from paintrace.study.loading import load_study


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


def test_a_run_uses_the_saved_trim(browser):
    study = simulate("ward", "ward", subjects=4, sequences=2, frames=40)
    browser.open(view("ward/recordings/p02_day1.csv"))
    trim(browser, 6, 30)
    results = run_study(study, Path("results").absolute(), {"methods": ["recommended"]}, until="quality")
    frames = pd.read_csv(results / "quality.csv", index_col="sequence")["frames"]
    assert frames.pop("p02_day1") == 25
    assert set(frames) == {40}


def test_an_existing_trim_is_marked_and_nothing_is_unsaved(browser, gappy):
    Path(f"{gappy}.clip.json").write_text('{"start": 0.5, "end": 2.5}')
    browser.open(view(gappy))
    assert "Keeps 0.500 s to 2.500 s (40 frames)" in browser.text("trim")
    assert "in place of the one there" in browser.text("trim")
    assert (browser.text("position"), browser.text("unsaved")) == ("0.500 s", "")


def test_marks_in_a_gap_keep_the_frames_beyond_it(browser, gappy):
    browser.open(view(gappy))
    browser.click("timeline", across=0.55)
    browser.click("mark-start")
    assert "Keeps 2.000 s to 3.000 s" in browser.text("trim")
    browser.click("mark-end")
    assert "Keeps 0.100 s to 1.333 s" in browser.text("trim")


def test_leaving_with_unsaved_marks_asks_first(browser, gappy):
    np.save("other.npy", recording().points)
    browser.open(view(gappy, "other.npy"))
    mark(browser, 7, 47)
    assert browser.text("unsaved") == "Not saved"
    browser.choose("recording", "other.npy")
    assert browser.value("[...element('recording').options].map((option) => option.text[0])") == ["●", "2"]
    browser.send("Runtime.evaluate", expression="location.reload()")
    dialog = browser.wait_for(lambda event: event.get("method") == "Page.javascriptDialogOpening")
    assert dialog["params"]["type"] == "beforeunload"
    browser.call("Page.handleJavaScriptDialog", accept=False)

    browser.choose("recording", str(gappy))
    assert "(41 frames)" in browser.text("trim")
    browser.download("save", Path("downloads").absolute())
    assert browser.text("unsaved") == ""
    browser.load("Page.reload")
    assert not browser.seen("Page.javascriptDialogOpening")
