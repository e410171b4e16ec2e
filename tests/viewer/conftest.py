import json
import os
import select
import shutil
import subprocess

import pytest

QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1100,1000"
)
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
        while not (found := next(filter(wanted, self.events), None)):
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], "Chromium does not answer"
            more = self.process.stdout.read(1 << 20)
            assert more, "Chromium has quit"
            *messages, self.unread = (self.unread + more).split(b"\0")
            self.events += map(json.loads, messages)
        return found

    def call(self, method, **params):
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        return self.wait_for(lambda event: event.get("id") == self.calls)["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, page):
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        self.wait_for(lambda event: event.get("method") == "Page.loadEventFired")

    def value(self, expression):
        result = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def text(self, name):
        return self.value(f"element('{name}').innerText")

    def choose(self, name, value):
        self.value(f"element('{name}').value = {json.dumps(value)}")
        self.value(f"for (const kind of ['input', 'change']) element('{name}').dispatchEvent(new Event(kind))")

    def click(self, name):
        self.value(f"element('{name}').scrollIntoView()")
        box = self.value(f"element('{name}').getBoundingClientRect().toJSON()")
        place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def press(self, key):
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key)

    def download(self, button, folder):
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder), eventsEnabled=True)
        self.click(button)
        self.wait_for(lambda event: event.get("params", {}).get("state") == "completed")
        (saved,) = folder.iterdir()
        return saved


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    flags = [*QUIET.split(), "--remote-debugging-pipe", f"--user-data-dir={tmp_path_factory.mktemp('chromium')}"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    on_3_and_4 = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
    with subprocess.Popen([*on_3_and_4, program, *flags], 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()


@pytest.fixture
def browser(chromium):
    """Every page must also run without an error, and ask for nothing but itself."""
    yield chromium
    assert not chromium.seen("Runtime.exceptionThrown")
    assert not chromium.seen("Log.entryAdded")
    assert len(chromium.seen("Network.requestWillBeSent")) == 1
