"""Chromium for tests of pages. A conftest.py takes the fixtures with `from browser import browser, chromium`."""

import base64
import json
import os
import select
import shutil
import subprocess
from contextlib import contextmanager

import pytest

QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1100,1000"
)
KEY_CODES = {"Tab": 9, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
PATIENCE = 60  # seconds


class Browser:
    """One tab of Chromium, driven over its DevTools pipe."""

    def __init__(self, process):
        self.process, self.events, self.session, self.unread, self.calls = process, [], {}, b"", 0
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **tab, flatten=True)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def wait_for(self, wanted):
        while not any(map(wanted, self.events)):
            readable, _, _ = select.select([self.process.stdout], [], [], PATIENCE)
            assert readable, "Chromium does not answer"
            more = self.process.stdout.read(1 << 20)
            assert more, "Chromium has quit"
            *messages, self.unread = (self.unread + more).split(b"\0")
            self.events += map(json.loads, messages)
        return next(filter(wanted, self.events))

    def send(self, method, **params):
        """Without waiting for the answer, which a dialog would hold up."""
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")

    def call(self, method, **params):
        self.send(method, **params)
        answer = self.wait_for(lambda event: event.get("id") == self.calls)
        assert "error" not in answer, answer
        return answer["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, page, width=1280, height=900, media="screen"):
        """With `media="print"`, the page is laid out by its rules for paper."""
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", media=media)
        self.value("window.onbeforeunload = null")  # the page before may hold an earlier test's unsaved work
        self.load("Page.navigate", url=page.as_uri())

    def load(self, method, **params):
        """Make a call that loads a page, and wait for it."""
        self.events.clear()
        self.call(method, **params)
        self.wait_for(lambda event: event.get("method") == "Page.loadEventFired")

    def screenshot(self, path, top=0, height=None):
        """A PNG of the page from `top`, to its end or for `height` pixels."""
        size = self.call("Page.getLayoutMetrics")["cssContentSize"]
        clip = {"x": 0, "y": top, "width": size["width"], "height": height or size["height"] - top, "scale": 1}
        picture = self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        path.write_bytes(base64.b64decode(picture["data"]))

    def print_to(self, path):
        """A PDF on A4."""
        self.call("Emulation.setEmulatedMedia", media="")
        printed = self.call("Page.printToPDF", paperWidth=8.27, paperHeight=11.69, preferCSSPageSize=True)
        path.write_bytes(base64.b64decode(printed["data"]))

    def value(self, expression):
        result = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def text(self, name):
        return self.value(f"{_by_id(name)}.innerText")

    def choose(self, name, value):
        self.value(f"{_by_id(name)}.value = {json.dumps(value)}")
        self.value(f"for (const kind of ['input', 'change']) {_by_id(name)}.dispatchEvent(new Event(kind))")

    def click(self, name, across=0.5):
        self.value(f"{_by_id(name)}.scrollIntoView({{block: 'nearest'}})")
        box = self.value(f"{_by_id(name)}.getBoundingClientRect().toJSON()")
        place = {"x": box["x"] + across * box["width"], "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def press(self, key):
        """With its code and text, so that the browser also does what the key usually does."""
        event = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key) or ord(key.upper())}
        self.call("Input.dispatchKeyEvent", type="keyDown", text=key if len(key) == 1 else "", **event)
        self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def wait_until(self, condition):
        self.value(f"new Promise((done) => setInterval(() => ({condition}) && done(), 10))")

    def download(self, button, folder):
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder), eventsEnabled=True)
        self.events = [event for event in self.events if "download" not in event.get("method", "")]  # earlier ones
        self.click(button)
        self.wait_for(lambda event: event.get("params", {}).get("state") == "completed")
        (saved,) = folder.iterdir()
        return saved


def _by_id(name):
    return f"document.getElementById({json.dumps(name)})"


@contextmanager
def started_chromium(profile):
    flags = [*QUIET.split(), "--remote-debugging-pipe", f"--user-data-dir={profile}"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    # Chromium reads commands from descriptor 3 and answers on 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", "chromium", *flags]
    with subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    with started_chromium(tmp_path_factory.mktemp("chromium")) as tab:
        yield tab


@pytest.fixture
def browser(chromium):
    """Every page must also run without an error, and ask for nothing but itself."""
    yield chromium
    assert not chromium.seen("Runtime.exceptionThrown")
    assert not chromium.seen("Log.entryAdded")
    asked_for = {event["request"]["url"] for event in chromium.seen("Network.requestWillBeSent")}
    assert len([url for url in asked_for if not url.startswith(("data:", "blob:"))]) == 1
