"""A trained model, its file format, and how it scores a person's recordings."""

import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from paintrace.errors import InputError
from paintrace.layouts import Layout
from paintrace.recommended.components import Components, Rows
from paintrace.recommended.fusion import Fusion, by_region
from paintrace.storage import PathLike, open_arrays, save_arrays
from paintrace.study.data import Reading
from paintrace.trajectories.calibration import calibrated_summaries
from paintrace.trajectories.regions import CustomRegions
from paintrace.trajectories.specs import AlignedSpec
from paintrace.trajectories.subject import Person

VERSION = 1
CLIP_LENGTH = "clip_length"
MOST_BYTES = 4_000_000_000  # unpacked
_LISTS = ("means", "spreads", "basis_vectors")


class Versioned(Struct):
    paintrace_model: int


class About(Versioned):
    layout: str
    dimensions: int  # 1 for blendshapes
    regions: CustomRegions
    reading: Reading
    spec: AlignedSpec
    use_length: bool
    label: str
    scale: tuple[float, float]
    coverage: float
    half_width: float  # from 0 to 10, as all that the model computes
    simulated: bool


class Score(NamedTuple):
    prediction: float  # unclipped
    contributions: np.ndarray  # by region
    unfamiliar: bool


def vectors_of(summaries: np.ndarray, layout: Layout, lengths: np.ndarray | None) -> list[np.ndarray]:
    vectors = [summaries[:, :, members].reshape(len(summaries), -1) for members in layout.regions.values()]
    return vectors if lengths is None else [*vectors, np.log(lengths)[:, None]]


@dataclass(frozen=True, eq=False)
class Model:
    about: About
    components: Components
    fusion: Fusion
    prototypes: list[np.ndarray]  # by region, (basis, frames, features): these are training faces
    self_logs: np.ndarray  # (regions, basis)

    def score(self, person: Person, references: Collection[str] = ()) -> dict[str, Score]:
        """Each of the person's faces, one at a time, so that no score depends on what else is scored."""
        spec = replace(self.about.spec, references=tuple(references))
        summaries = calibrated_summaries(person, spec.calibration, references, logarithms=True)
        channels, scores = list(spec.channels_of([person])), {}
        for i, (name, face) in enumerate(person.faces.items()):
            lengths = np.array([len(face.points)]) if self.about.use_length else None
            vectors = vectors_of(summaries[name][None], person.layout, lengths)
            outputs = self._outputs([channel.sequences[i] for channel in channels], vectors)
            parts = by_region(self.fusion.contributions(outputs), len(channels))[0]
            scores[name] = Score(self.fusion.predict(outputs).item(), parts, self.fusion.is_unfamiliar(outputs).item())
        return scores

    def _outputs(self, clips: list[np.ndarray], vectors: list[np.ndarray]) -> np.ndarray:
        from paintrace.kernel import log_gak

        def alignment(region: int, sigma: float) -> np.ndarray:
            logs = log_gak([clips[region]], [*self.prototypes[region], clips[region]], sigmas=sigma)[0]
            return logs[:, -1:] / 2 + self.self_logs[region] / 2 - logs[:, :-1]

        return self.components.outputs(Rows(alignment, vectors), np.array([0]))

    def save(self, path: PathLike) -> None:
        lists = {name: getattr(self.components, name) for name in _LISTS} | {"prototypes": self.prototypes}
        arrays = {f"{name}_{i}": array for name, arrays in lists.items() for i, array in enumerate(arrays)}
        arrays |= {name: getattr(self.components, name) for name in ("sigmas", "scales", "weights")}
        arrays |= {f"fusion_{name}": np.asarray(value) for name, value in self.fusion._asdict().items()}
        save_arrays(path, self.about, arrays | {"self_logs": self.self_logs})


def load_model(path: PathLike) -> Model:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise InputError(f"{path} unpacks to over {MOST_BYTES // 10**9} GB. Train it with prototypes.")
        with open_arrays(path, Versioned) as (header, _):
            if header.paintrace_model > VERSION:
                raise InputError(f"{path} is a version {header.paintrace_model} model. Upgrade paintrace.")
        with open_arrays(path, About) as (about, arrays):
            regions = len(about.spec.channels)
            lists = {name: [arrays[f"{name}_{i}"] for i in range(regions + about.use_length)] for name in _LISTS}
            plain = {name: arrays[name] for name in ("sigmas", "scales", "weights")}
            components = Components(basis=np.arange(plain["weights"].shape[1]), **lists, **plain)  # type: ignore[arg-type]
            fusion = Fusion(*(arrays[f"fusion_{name}"] for name in Fusion._fields))  # type: ignore[arg-type]
            return Model(
                about,
                components,
                fusion,
                [arrays[f"prototypes_{i}"] for i in range(regions)],
                arrays["self_logs"],
            )
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read the model {path}: {error.strerror or error}.") from None
    except (zipfile.BadZipFile, msgspec.DecodeError, KeyError, ValueError, IndexError) as error:
        raise InputError(f"{path} is damaged or no paintrace model ({error}). Give a results/NAME/model.npz.") from None
