from pathlib import Path

import numpy as np
import pytest
from running import write_recording, write_sheet
from viewing import drawn_box, recording, view

from paintrace.cli import main
from paintrace.recordings.layouts import IBUG68
from paintrace.report.colours import COLOURS
from paintrace.simulate import simulate
from paintrace.viewer import page


def test_draws_every_kind_of_features_by_region_and_by_speed(browser, tmp_path):
    kinds = {"2d": "stage", "3d": "stage", "mesh": "stage", "blendshapes": "bars"}
    names = [write_recording(tmp_path / kind, recording(kind)) for kind in kinds]
    browser.open(view(*names))
    pictures = set()
    for name, shown in zip(names, kinds.values(), strict=True):
        browser.choose("recording", name)
        assert browser.value("[...element('screen').children].filter((c) => c.offsetWidth).map((c) => c.id)") == [shown]
        for control, value in (("frame", 30), ("colouring", "speed"), ("frame", 60), ("colouring", "region")):
            browser.choose(control, value)
            pictures.add(browser.value("element('face').toDataURL() + element('bars').toDataURL()"))
    assert len(pictures) == 16


def test_regions_have_the_reports_colours(browser, gappy):
    browser.open(view(gappy))
    assert browser.text("legend").split() == list(IBUG68.regions)
    swatches = browser.value("[...element('legend').querySelectorAll('.swatch')].map((each) => each.style.background)")
    assert swatches == [f"rgb{tuple(bytes.fromhex(colour[1:]))}" for colour in COLOURS[:4]]


def test_3d_points_turn_to_show_their_depth(browser, gappy, tmp_path):
    solid = recording("3d")
    browser.open(view(write_recording(tmp_path / "solid", solid), gappy))
    extent = np.ptp(solid.points[0], axis=0)
    for degrees, axis in ((0, 0), (90, 2)):
        browser.choose("turn", degrees)
        left, top, right, bottom = drawn_box(browser)
        assert (right - left) / (bottom - top) == pytest.approx(extent[axis] / extent[1], abs=0.02)
    browser.choose("recording", str(gappy))
    assert browser.value("element('turning').hidden")


def test_a_gap_shows_no_face_and_the_arrows_step_out_of_it(browser, gappy):
    browser.open(view(gappy))
    assert "Left out 23 frames" in browser.text("notes")
    for key, position in (("ArrowLeft", "1.300 s"), ("ArrowRight", "2.000 s")):
        browser.click("timeline", across=0.55)
        assert browser.text("position").endswith("no usable face")
        assert drawn_box(browser) is None
        browser.press(key)
        assert browser.text("position") == position
        assert drawn_box(browser)


def test_action_units_without_points_are_bars(browser):
    write_sheet(
        Path("units.csv"), [{"timestamp": i / 30, "AU04_r": i / 10, "AU06_r": 1, "AU09_r": 0} for i in range(30)]
    )
    browser.open(view("units.csv"))
    assert "action units: 30 frames" in browser.text("about")
    before = browser.value("element('bars').toDataURL()")
    browser.choose("frame", 29)
    assert browser.value("element('bars').toDataURL()") != before


@pytest.mark.parametrize("width", [1280, 390])
def test_long_names_show_their_ends_and_widen_nothing(browser, tmp_path, width):
    folder = tmp_path / "recordings of the surgical ward"
    folder.mkdir()
    names = [folder / f"{'before_and_after_' * 9}day{day}.npy" for day in (1, 2)]
    for name in names:
        np.save(name, recording().points)
    browser.open(view(*names, "--fps", 30), width=width)
    labels = browser.value("[...element('recording').options].map((option) => option.text)")
    assert [(label[:4], label[-8:]) for label in labels] == [("1. …", "day1.npy"), ("2. …", "day2.npy")]
    assert str(names[0]) in browser.text("about")
    assert browser.value("document.documentElement.scrollWidth") <= width
    room = browser.value("element('recording').offsetWidth")
    browser.value("element('recording').style.cssText = 'flex: none; width: auto'")
    assert browser.value("element('recording').offsetWidth") <= room


def test_names_stay_text(browser, tmp_path):
    folder = tmp_path / "<!--<" / 'script>"><img src=x>'
    folder.mkdir(parents=True)
    np.save(folder / "{{ 1 }}.npy", recording().points)
    browser.open(view(folder / "{{ 1 }}.npy", "--fps", 30))
    assert browser.value("element('recording').value") == str(folder / "{{ 1 }}.npy")
    assert str(folder) in browser.text("trim")
    assert browser.value("[...document.images].map((image) => image.id)") == ["picture"]


def test_the_page_is_private_and_never_lands_in_an_input(gappy):
    assert view(gappy).stat().st_mode & 0o077 == 0
    simulate("unbc", "unbc", subjects=1, sequences=1, frames=5)
    (folder,) = Path("unbc").glob("AAM_landmarks/*/*")
    before = gappy.read_bytes(), sorted(folder.iterdir())
    assert main(["view", str(folder), "-o", str(folder / "view.html")]) == 1
    assert main(["view", str(gappy), "-o", str(gappy)]) == 1
    assert (gappy.read_bytes(), sorted(folder.iterdir())) == before


def test_a_refused_page_leaves_the_earlier_one(gappy, monkeypatch, capsys):
    earlier = view(gappy).read_bytes()
    assert main(["view", "absent.csv", str(gappy), "lost.csv"]) == 1
    errors = capsys.readouterr().err
    assert "absent.csv" in errors and "lost.csv" in errors
    monkeypatch.setattr(page, "MOST_BYTES", 1000)
    assert main(["view", str(gappy)]) == 1
    assert "View fewer or shorter recordings" in capsys.readouterr().err
    assert Path("view.html").read_bytes() == earlier
    assert sorted(path.name for path in Path().iterdir()) == [gappy.name, "view.html"]
