"""gpg's exit status is 2 for some files that it has decrypted whole."""

import os
import shutil
import subprocess
import tempfile

import pytest
from numpy.testing import assert_array_equal
from readers import written as w

from paintrace.errors import InputError
from paintrace.recordings.readers import read_recording

POINTS = w.moving_face(30)


def gpg(home, *arguments, content=None):
    command = ["gpg", "--homedir", home, "--batch", "--quiet", "--trust-model", "always", *arguments]
    return subprocess.run(command, input=content, check=True, capture_output=True).stdout


@pytest.fixture(scope="module")
def homes():
    """A reader who does not know the sender's key, and a sender who knows the reader's."""
    if not shutil.which("gpg"):
        pytest.skip("gpg is not installed")
    # Short paths, since the agents' sockets lie in them.
    with tempfile.TemporaryDirectory(dir="/tmp") as reader, tempfile.TemporaryDirectory(dir="/tmp") as sender:
        try:
            for home, name in ((reader, "reader"), (sender, "sender")):
                gpg(home, "--passphrase", "", "--quick-gen-key", name, "future-default")
            gpg(sender, "--import", content=gpg(reader, "--export"))
            yield reader, sender
        finally:
            for home in (reader, sender):
                subprocess.run(["gpgconf", "--kill", "all"], env=os.environ | {"GNUPGHOME": home}, check=False)


@pytest.fixture
def send(homes, tmp_path, monkeypatch):
    monkeypatch.setenv("GNUPGHOME", homes[0])

    def encrypted(*options):
        content = w.write_wide(tmp_path / "a.csv", POINTS).read_bytes()
        path = tmp_path / "a.csv.gpg"
        path.write_bytes(gpg(homes[1], *options, "--compress-algo", "none", "--encrypt", content=content))
        return path

    return encrypted


@pytest.mark.parametrize(
    "options", [("--sign", "-r", "reader"), ("-R", "sender", "-R", "reader")], ids=["unknown signer", "hidden"]
)
def test_sound_files_are_read(send, options):
    assert_array_equal(read_recording(send(*options)).points, POINTS)


@pytest.mark.parametrize("harm", ["cut", "changed", "doubled"])
def test_damaged_files_are_still_refused(send, harm):
    path = send("--sign", "-r", "reader")
    content = path.read_bytes()
    changed = content[:5000] + bytes([content[5000] ^ 1]) + content[5001:]
    path.write_bytes({"cut": content[:-9000], "changed": changed, "doubled": content * 2}[harm])
    with pytest.raises(InputError, match=r"could not be decrypted.*copy it again"):
        read_recording(path)


def test_a_file_for_another_key_is_not_called_damaged(send):
    with pytest.raises(InputError, match="Import and unlock the key"):
        read_recording(send("-r", "sender"))
