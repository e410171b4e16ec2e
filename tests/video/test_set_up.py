"""Getting the face model. The download is tried only on a server of the test's own."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from paintrace import InputError, read_recording
from paintrace.video import download
from paintrace.video import face_model as finding


@pytest.fixture(autouse=True)
def server(face_model, tmp_path, monkeypatch):
    """An empty cache, and a server on loopback that answers with `server.content`, or with 404 if that is None."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            self.send_response(404 if server.content is None else 200)
            self.end_headers()
            self.wfile.write(server.content or b"")

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.content, server.requests = face_model.read_bytes(), 0
    monkeypatch.setattr(download, "ADDRESS", f"http://127.0.0.1:{server.server_port}/face_landmarker.task")
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(finding, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.delenv("PAINTRACE_FACE_MODEL")
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.shutdown()
    server.server_close()


def test_the_model_is_fetched_once_and_only_when_asked_for(server, paintrace, clips):
    with pytest.raises(InputError, match="Run `paintrace download-model`"):
        read_recording(clips / "bbaf2n.mpg")
    assert server.requests == 0
    assert paintrace("download-model")[0] == paintrace("download-model")[0] == 0
    assert len(read_recording(clips / "bbaf2n.mpg", end=0.2)) == 5
    assert server.requests == 1


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: content[:-1], "SHA-256"),
        (lambda content: content[:-1] + b"x", "SHA-256"),
        (lambda content: content + b"x", "SHA-256"),
        (lambda _: None, "404"),
    ],
)
def test_anything_else_is_not_kept(server, paintrace, tmp_path, spoil, message):
    server.content = spoil(server.content)
    status, _, error = paintrace("download-model")
    assert status == 1 and message in error and "PAINTRACE_FACE_MODEL" in error
    assert not list(tmp_path.iterdir())


def test_a_damaged_model_is_refused_and_fetched_again(server, paintrace):
    finding.cached_path().parent.mkdir()
    finding.cached_path().write_bytes(server.content[::-1])
    with pytest.raises(InputError, match="is damaged"):
        finding.face_model_path()
    paintrace("download-model")
    assert finding.face_model_path().read_bytes() == server.content


def test_a_named_copy_must_be_the_model(tmp_path, monkeypatch):
    monkeypatch.setenv("PAINTRACE_FACE_MODEL", str(tmp_path / "copy.task"))
    with pytest.raises(InputError, match=r"copy\.task, which does not exist"):
        finding.face_model_path()
    (tmp_path / "copy.task").write_text("<html>")
    with pytest.raises(InputError, match="is not the face model"):
        finding.face_model_path()


def test_a_missing_extra_gives_the_command(paintrace, clips, monkeypatch):
    monkeypatch.setattr(finding, "find_spec", lambda _: None)
    status, _, error = paintrace("track", clips, "-o", "landmarks")
    assert status == 1 and "pip install '.[video]'" in error
