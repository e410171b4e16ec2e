"""A trained model and its file."""

import zipfile
from dataclasses import dataclass

import msgspec
import numpy as np
from msgspec import Struct

from paintrace.errors import InputError
from paintrace.files.storage import PathLike, open_arrays, save_arrays
from paintrace.methods.recommended.components import Components
from paintrace.methods.recommended.fusion import Fusion
from paintrace.study.data import Reading
from paintrace.trajectories.regions import CustomRegions
from paintrace.trajectories.specs import AlignedSpec

VERSION = 1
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


@dataclass(frozen=True, eq=False)
class Model:
    about: About
    components: Components
    fusion: Fusion
    prototypes: list[np.ndarray]  # by region, (basis, frames, features): these are training faces
    self_logs: np.ndarray  # (regions, basis)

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
