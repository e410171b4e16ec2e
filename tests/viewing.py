"""What the viewer's tests do as a user would."""

from pathlib import Path

from paintrace.cli import main
from paintrace.simulate import simulate_cohort


def recording(features="2d"):
    return simulate_cohort(subjects=1, sequences=1, frames=90, features=features).recordings[0]


def view(*words):
    assert main(["view", *map(str, words)]) == 0
    return Path("view.html").absolute()


def mark(browser, first, last):
    for frame, button in ((first, "mark-start"), (last, "mark-end")):
        browser.choose("frame", frame)
        browser.click(button)


def trim(browser, first, last):
    """Mark two frames, save, and put the file where the page says."""
    mark(browser, first, last)
    saved = browser.download("save", Path("downloads").absolute())
    return saved.replace(Path(browser.value("element('trim').querySelector('code').textContent"), saved.name))


def drawn_box(browser, canvas="face"):
    """The left, top, right and bottom of what a canvas shows, as shares of its size; None if it is blank."""
    return browser.value(
        f"""(() => {{
          const {{ width, height }} = element('{canvas}');
          const copy = new OffscreenCanvas(width, height).getContext('2d');
          copy.drawImage(element('{canvas}'), 0, 0);
          const pixels = copy.getImageData(0, 0, width, height).data;
          const box = [1, 1, 0, 0];
          for (let i = 0; i < width * height; i++) {{
            if (!pixels[4 * i + 3]) continue;
            const [x, y] = [(i % width) / width, Math.floor(i / width) / height];
            box.splice(0, 4, Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y));
          }}
          return box[2] ? box : null;
        }})()"""
    )
