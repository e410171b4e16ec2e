"""Tell videos and folders of images from other recordings, by their names alone."""

import os
from pathlib import Path

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".3gp", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".mts", ".m2ts", ".wmv")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff")
LANDMARK_SUFFIX = ".landmarks.npz"

# A tracker that draws on each frame leaves as many landmark files as images. Those are read, not tracked again.
_IMAGES_TO_OTHER_FILES = 2


def is_video(path: str | os.PathLike[str]) -> bool:
    """Whether a path is one that has to be tracked: a video file, or a folder that holds images and little else.

    Examples
    --------
    >>> is_video("p01/IMG_0412.MOV"), is_video("p01/day1.csv")
    (True, False)
    """
    if not Path(path).is_dir():
        return os.fspath(path).lower().endswith(VIDEO_SUFFIXES)
    images = len(image_names(path))
    if images < 2:
        return False
    files = sum(not name.startswith(".") for _, _, names in os.walk(path) for name in names)
    return images > _IMAGES_TO_OTHER_FILES * (files - images)


def image_names(folder: str | os.PathLike[str]) -> list[str]:
    """The images that lie directly in a folder, in no order and without hidden ones."""
    try:
        names = os.listdir(folder)  # noqa: PTH208  # pathlib is too slow for a file a frame
    except OSError:  # the reader of the folder will say why
        return []
    return [name for name in names if name.lower().endswith(IMAGE_SUFFIXES) and not name.startswith(".")]
