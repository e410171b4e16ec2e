from pathlib import Path

import numpy as np
from viewing import mark, recording, view


def test_steps_and_marks_filled_frames(browser, gappy):
    browser.open(view(gappy))
    browser.choose("frame", 16)
    assert browser.text("position") == "0.633 s"
    browser.press("ArrowRight")
    assert browser.text("position").endswith(", filled in")
    browser.press("o")
    assert "(18 frames)" in browser.text("trim")


def test_play_previews_the_trim(browser, gappy):
    browser.open(view(gappy))
    mark(browser, 10, 16)
    for outside in (0, 16, 50):
        browser.choose("frame", outside)
        shown = browser.value(
            """new Promise((done) => {
              const positions = [];
              new MutationObserver(() => {
                positions.push(parseFloat(element('position').textContent));
                if (!playing) done(positions);
              }).observe(element('position'), { childList: true });
              element('play').click();
            })"""
        )
        assert min(shown) >= 0.433
        assert max(shown) == shown[-1] == 0.633


def test_after_back_the_list_names_the_recording_that_is_shown_and_saved(browser, gappy):
    np.save("other.npy", recording().points)
    browser.open(view(gappy, "other.npy", "--fps", 30))
    browser.value("element('recording').focus()")
    browser.press("ArrowDown")
    Path("elsewhere.html").write_text("<!doctype html><title>Elsewhere</title>")
    browser.open(Path("elsewhere.html").absolute())
    browser.load("Runtime.evaluate", expression="history.back()")
    browser.value("new Promise((done) => setTimeout(done, 50))")  # the browser restores controls after loading
    assert browser.value("element('recording').value") == "other.npy"
    assert browser.text("about").startswith("other.npy")
    assert browser.download("save", Path("downloads").absolute()).name == "other.npy.clip.json"


def test_the_keys_still_work_after_a_list_was_used(browser, gappy):
    np.save("other.npy", recording().points)
    browser.open(view(gappy, "other.npy", "--fps", 30))
    for control, position in (("recording", "0.133 s"), ("colouring", "0.167 s"), ("frame", "0.200 s")):
        browser.value(f"element('{control}').focus()")
        browser.press("ArrowRight")
        assert browser.text("position") == position
    browser.value("element('recording').focus()")
    browser.press("o")
    assert "(4 frames)" in browser.text("trim")
    assert browser.value("[element('recording').value, element('colouring').value]") == [str(gappy), "region"]


def test_space_presses_a_button_reached_by_tab_and_plays_after_a_click(browser, gappy):
    browser.open(view(gappy))
    browser.choose("frame", 5)
    browser.value("element('play').focus()")
    browser.press("Tab")
    browser.press(" ")
    assert "Keeps 0.267 s" in browser.text("trim")
    assert browser.text("play") == "Play"

    browser.choose("frame", 2)
    browser.click("mark-start")
    browser.choose("frame", 4)
    browser.press(" ")
    browser.wait_until("element('frame').valueAsNumber > 4")
    assert "Keeps 0.167 s" in browser.text("trim")
