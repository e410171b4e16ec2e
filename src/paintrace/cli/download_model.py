"""Fetch the face model, which tracking videos needs.

It is Google's face landmarker (3.8 MB, Apache-2.0). It goes into your cache, once its
SHA-256 is checked. No other command uses the network. On an offline machine, set
PAINTRACE_FACE_MODEL to a copy of the file instead.

example:
  paintrace download-model
"""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def execute(arguments: argparse.Namespace) -> None:
    from paintrace.video import download
    from paintrace.video.face_model import cached_path, is_face_model

    path = cached_path()
    if not is_face_model(path):
        print(f"Fetching {download.ADDRESS}", flush=True)
        download.download(download.ADDRESS, path)
    print(f"The face model is in {path}")
