"""One subject's faces under plain names, for users' own rules."""

import numpy as np

from paintrace.files.storage import PathLike, writing
from paintrace.trajectories.subject import load_subject


def write_subject_file(trajectories: PathLike, named: PathLike) -> None:
    """`points_N` and `stretches_N` belong to the N-th of `sequences`."""
    subject = load_subject(trajectories)
    faces = subject.faces if subject else {}
    arrays: dict = {"sequences": np.array(list(faces), str)}
    for position, face in enumerate(faces.values()):
        arrays |= {f"points_{position}": face.points, f"stretches_{position}": face.stretches}
    with writing(named, private=True) as file:
        np.savez(file, **arrays)
