"""Decryption and encryption through the user's own gpg, in memory only."""

import subprocess
import tempfile

from paintrace.errors import InputError
from paintrace.recordings.readers.limits import check_bytes

_STATUS = "[GNUPG:] "
_FAULTS = {"DECRYPTION_FAILED", "BADMDC", "BADSIG", "NODATA", "UNEXPECTED"}


def decrypt(path: str, most_bytes: int) -> bytes:
    options = ["--batch", "--quiet", "--no-auto-key-retrieve", "--status-fd", "2", "--output", "-"]
    # Messages go to a file because a second pipe could fill up and block gpg.
    with tempfile.TemporaryFile() as messages:
        try:
            process = subprocess.Popen(
                ["gpg", *options, "--decrypt", "--", path],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=messages,
            )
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
            _check_status(messages.read(2**16).decode(errors="replace").splitlines())
    return content


def _check_status(lines: list[str]) -> None:
    """gpg also fails for a signer whom it does not know, or after trying keys on hidden recipients."""
    status = [line.removeprefix(_STATUS).partition(" ")[0] for line in lines if line.startswith(_STATUS)]
    is_whole = "DECRYPTION_OKAY" in status and "END_DECRYPTION" in status and status.count("PLAINTEXT") == 1
    if is_whole and not _FAULTS.intersection(status):
        return
    reason = " ".join(line for line in lines if not line.startswith(_STATUS))[:1000]
    if "BADSIG" in status:
        cure = "It does not match its signature, so ask the sender for it again."
    elif {"PLAINTEXT", "DECRYPTION_KEY", "NODATA"}.intersection(status):  # the key worked, or none was asked for
        cure = "It is cut off, damaged or not a gpg file, so copy it again."
    else:
        cure = "Import and unlock the key, so that `gpg --decrypt` opens this file."
    raise InputError(f"could not be decrypted ({reason}). {cure}")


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
