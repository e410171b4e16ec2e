"""The top-level keys of a study."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta, Struct, defstruct, field

from paintrace.methods.catalogue import BUILT_IN
from paintrace.recordings.layouts import REGIONS
from paintrace.study.data import Calibration, Dataset, Features

DEFAULT_METHODS = ("recommended", "gram_gak")
MOST_REGIONS = 5  # late fusion tries 10 ** regions weights


if TYPE_CHECKING:

    class MethodSections(Struct, frozen=True):
        def __getattr__(self, method: str) -> Any: ...

else:
    # Each built-in method's settings, under the method's name.
    MethodSections = defstruct(
        "MethodSections",
        [(name, entry.settings, field(default_factory=entry.settings)) for name, entry in BUILT_IN.items()],
        frozen=True,
        kw_only=True,
    )


class Study(MethodSections, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What to compute. Only `dataset` is needed."""

    name: Annotated[
        str,
        Meta(description="Outputs go to results/NAME/ in the working folder. Without it: the file's name."),
    ] = "study"
    dataset: Dataset
    test_dataset: Annotated[
        Dataset | None,
        Meta(
            description="Other people, with the keys of `dataset`. Every method is tuned and fitted on `dataset` and "
            "scored once on these, as the protocol `external`."
        ),
    ] = None
    features: Annotated[
        list[Features],
        Meta(
            min_length=1,
            description="What the methods see. `auto` is the first of `2d`, `3d`, `mesh`, `blendshapes` and "
            "`action_units` that the files hold. With several, only recordings that have them all are used, and the "
            "variants of all but the first end in `@FEATURES`.",
        ),
    ] = field(default_factory=lambda: ["auto"])
    regions: Annotated[
        dict[str, list[str]] | None,
        Meta(
            description="Up to five regions of your own, each a list of point numbers from 0, ranges such as "
            "`0-16`, or blendshape names. Without it: jaw, nose, mouth and eyes."
        ),
    ] = None
    methods: Annotated[
        list[str],
        Meta(
            description=f"{', '.join(f'`{name}`' for name in BUILT_IN)}, your own `module:Class`, or a .csv file "
            "of outside predictions. The first is the main one. The controls always run."
        ),
    ] = field(default_factory=lambda: list(DEFAULT_METHODS))
    python_path: Annotated[
        list[str], Meta(description="Folders that hold your own methods. Without it: the study's folder.")
    ] = field(default_factory=list)
    protocols: Annotated[
        list[str],
        Meta(
            description="`loso` leaves one subject out; `5-fold` (or any K) a run of sorted subjects; `splits` a "
            "random quarter of them, again and again.",
        ),
    ] = field(default_factory=lambda: ["loso"])
    validation_subjects: Annotated[
        Annotated[int, Meta(ge=1)] | None,
        Meta(
            description="Tune `gram_gak` and the controls on this many subjects that follow the test fold (at "
            "most half of those left). Without it, each other fold validates in turn."
        ),
    ] = None
    splits: Annotated[int, Meta(ge=1, le=1000, description="How many splits the `splits` protocol draws.")] = 20
    shuffle: Annotated[bool, Meta(description="Shuffle the subjects before cutting K folds.")] = False
    repeats: Annotated[
        int, Meta(ge=1, le=1000, description="How often K-fold is run. More than once implies `shuffle`.")
    ] = 1
    seed: Annotated[int, Meta(ge=0, description="Of splits, networks, bags and intervals.")] = 0
    significant_above: Annotated[
        float | None,
        Meta(description="The label above which pain counts as present, for AUC. Without it: 40% of the scale."),
    ] = None
    calibration: Annotated[
        Calibration,
        Meta(
            description="What `recommended` and the controls that use the face measure it from: all of that "
            "person's recordings (`subject`), or those marked in the sheet's `reference` column."
        ),
    ] = "none"
    device: Annotated[Literal["cpu", "cuda"], Meta(description="Where kernel blocks are computed.")] = "cpu"
    show_faces: Annotated[
        bool, Meta(description="Draw one participant's landmarks in figures, instead of the mean face.")
    ] = False

    @property
    def region_names(self) -> tuple[str, ...]:
        return tuple(self.regions or REGIONS)
