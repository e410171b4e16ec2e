import literal
import numpy as np
import pytest
from msgspec.structs import replace

from paintrace.files.storage import save_arrays
from paintrace.kernel.blocks import BlockJob, Kernels, write_block
from paintrace.kernel.similarity import distances_of
from paintrace.recordings.layouts import REGIONS
from paintrace.simulate import simulate_cohort
from paintrace.trajectories.specs import PRODUCT, WHOLE_FACE, GramSpec
from paintrace.trajectories.subject import Index, subject_faces_of


def saved(path, subject):
    arrays = {"summaries": np.array(list(subject.summaries.values()))}
    for i, face in enumerate(subject.faces.values()):
        arrays[f"points_{i}"], arrays[f"stretches_{i}"] = face
    save_arrays(path, Index("2d", subject.layout, list(subject.faces)), arrays)
    return path


@pytest.mark.parametrize("fusions", [(), (PRODUCT, WHOLE_FACE)])
def test_assembled_blocks_give_each_channels_literal_distances(tmp_path, fusions):
    recordings = simulate_cohort(subjects=2, sequences=2, frames=(12, 20)).recordings
    subjects = [
        subject_faces_of(dict(zip(names, recordings[i::2], strict=True)), None) for i, names in enumerate(["ab", "cd"])
    ]
    first, second = ([saved(tmp_path / f"{i}.npz", subject)] for i, subject in enumerate(subjects))
    spec = GramSpec(features="2d", channels=(*REGIONS, *fusions), sigmas=(0.1, 0.7), step=1, smoothing=None)
    blocks = [tmp_path / f"block{i}.npz" for i in range(3)]
    for block, (rows, columns) in zip(blocks, [(first, []), (first, second), (second, [])], strict=True):
        write_block(BlockJob(spec), rows, block, columns)

    kernels = Kernels(spec, blocks, "abcd")
    regions = replace(spec, channels=tuple(REGIONS)).channels_of(subjects)
    for name, channel in zip(spec.channels, [*regions, *(spec.channels_of(subjects) if fusions else ())], strict=True):
        parts = [np.split(each, np.cumsum(channel.parts or [0])[:-1], axis=1) for each in channel.sequences]
        logs = [
            [literal.log_gak_of_costs(sum(map(literal.frame_costs, x, y)), spec.sigmas) for y in parts] for x in parts
        ]
        for s, sigma in enumerate(spec.sigmas):
            np.testing.assert_allclose(kernels.distances(name, sigma), distances_of(np.array(logs)[..., s]), atol=1e-3)
