"""Decryption and encryption through the user's own gpg, in memory only."""

import subprocess
import tempfile

from paintrace.errors import InputError
from paintrace.recordings.readers.limits import check_bytes


def decrypt(path: str, most_bytes: int) -> bytes:
    command = ["gpg", "--batch", "--quiet", "--no-auto-key-retrieve", "--output", "-", "--decrypt", "--", path]
    # Messages go to a file because a second pipe could fill up and block gpg.
    with tempfile.TemporaryFile() as messages:
        try:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=messages)
        except FileNotFoundError:
            raise InputError("is encrypted, and `gpg` is not installed. Install GnuPG.") from None
        with process:
            assert process.stdout is not None
            content = process.stdout.read(most_bytes + 1)
            if len(content) > most_bytes:
                process.kill()
        check_bytes(len(content), most_bytes, "the decrypted file")
        if process.returncode:
            messages.seek(0)
            reason = " ".join(messages.read(1000).decode(errors="replace").split())
            raise InputError(
                f"could not be decrypted ({reason}). Import and unlock the key, so that `gpg --decrypt` "
                "opens this file."
            )
    return content


def encrypt(content: bytes, recipient: str) -> bytes:
    # Left to itself, gpg would look for an unknown address's key on the network.
    options = ["--batch", "--no-auto-key-locate", "--no-armor", "--compress-algo", "none", "--output", "-"]
    try:
        done = subprocess.run(
            ["gpg", *options, "--recipient", recipient, "--encrypt"], input=content, capture_output=True
        )
    except FileNotFoundError:
        raise InputError("Encrypting needs `gpg`, which is not installed. Install GnuPG.") from None
    if done.returncode:
        raise InputError(
            f"Cannot encrypt for {recipient!r} ({' '.join(done.stderr.decode(errors='replace').split())}). Import "
            "their public key with `gpg --import`, check its fingerprint, and vouch for it with `gpg --lsign-key`."
        )
    return done.stdout
