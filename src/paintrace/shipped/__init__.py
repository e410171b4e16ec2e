"""The workflow's own files: inside the package in a wheel, and at the root of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def shipped(name: str) -> Path:
    """The path of one of the workflow's own files.

    Parameters
    ----------
    name : str
        Its path from the root of the repository, such as "Snakefile" or "profiles/slurm".

    Examples
    --------
    >>> shipped("Snakefile").is_file()
    True
    """
    bundled = _PACKAGE / "bundled"
    return (bundled if bundled.is_dir() else _PACKAGE.parents[1]) / name
