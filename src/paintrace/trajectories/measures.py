"""The named facial actions, and how each is measured on points, on blendshapes and on a tracker's action units."""

from functools import cache
from typing import NamedTuple

from paintrace.recordings.layouts import ACTION_UNITS, BLENDSHAPE_NAMES, UNIT_NAMES, Layout

ACROSS, DOWN = 0, 1  # the face's own axes


class Measure(NamedTuple):
    """On points, an action is the mean of `plus` less the mean of `minus` along `axis`, by standard numbers."""

    title: str
    region: str
    axis: int
    plus: tuple[int, ...]
    minus: tuple[int, ...]
    full: float  # millimetres, of a strong action
    blendshapes: dict[str, float]  # weights; a name without its side stands for the mean of both
    action_units: dict[str, float]


_EYE_CORNERS, _UPPER_LIDS, _LOWER_LIDS = (36, 39, 42, 45), (37, 38, 43, 44), (40, 41, 46, 47)
# fmt: off
MEASURES = {
    "brow_lowering": Measure(
        "Brow lowering", "eyes", DOWN, (19, 20, 21, 22, 23, 24), _EYE_CORNERS, 5,
        {"browDown": 1, "browInnerUp": -1}, {"AU04": 1, "AU01": -1},
    ),
    "brow_knitting": Measure(
        "Brows drawn together", "eyes", ACROSS, (20, 21), (22, 23), 6,
        {"browDown": 1}, {"AU04": 1},
    ),
    "outer_brow_raising": Measure(
        "Outer-brow raising", "eyes", DOWN, _EYE_CORNERS, (17, 18, 25, 26), 5,
        {"browOuterUp": 1}, {"AU02": 1},
    ),
    "eye_closure": Measure(
        "Eye closure", "eyes", DOWN, _UPPER_LIDS, _LOWER_LIDS, 8,
        {"eyeBlink": 1, "eyeWide": -0.3}, {"AU43": 1, "AU45": 1},
    ),
    "lid_tightening": Measure(
        "Lid tightening", "eyes", DOWN, _EYE_CORNERS, _LOWER_LIDS, 2.5,
        {"eyeSquint": 0.5, "cheekSquint": 0.5}, {"AU06": 0.5, "AU07": 0.5},
    ),
    "nose_wrinkling": Measure(
        "Nose wrinkling", "nose", DOWN, _EYE_CORNERS, (31, 35), 6,
        {"noseSneer": 1}, {"AU09": 1},
    ),
    "nostril_widening": Measure(
        "Nostril widening", "nose", ACROSS, (35,), (31,), 8,
        {}, {},
    ),
    "upper_lip_raising": Measure(
        "Upper-lip raising", "mouth", DOWN, (33,), (50, 52), 5,
        {"mouthUpperUp": 1}, {"AU10": 1},
    ),
    "lip_corner_raising": Measure(
        "Lip-corner raising", "mouth", DOWN, (33,), (48, 54), 9,
        {"mouthSmile": 1, "mouthFrown": -0.5}, {"AU12": 1, "AU15": -0.5},
    ),
    "mouth_widening": Measure(
        "Mouth widening", "mouth", ACROSS, (54,), (48,), 14,
        {"mouthStretch": 1, "mouthSmile": 1, "mouthPucker": -1}, {"AU20": 1, "AU12": 1},
    ),
    "mouth_opening": Measure(
        "Mouth opening", "mouth", DOWN, (66,), (62,), 25,
        {"jawOpen": 1, "mouthClose": -1, "mouthLowerDown": 0.2, "mouthUpperUp": 0.2}, {"AU25": 1},
    ),
    "jaw_dropping": Measure(
        "Jaw dropping", "jaw", DOWN, (8,), (33,), 25,
        {"jawOpen": 1}, {"AU26": 1},
    ),
}
# fmt: on
HEAD_MOVEMENT, PAIN_INDEX = "head_movement", "pain_index"
TITLES = {name: measure.title for name, measure in MEASURES.items()} | {
    HEAD_MOVEMENT: "Head movement",
    PAIN_INDEX: "Pain index",
}
# PSPI's four terms. Where it takes the greater of two, this takes the mean: a face's shape at rest shifts each measure.
INDEX_WEIGHTS = {
    "brow_lowering": 0.5,
    "brow_knitting": 0.5,
    "lid_tightening": 1.0,
    "nose_wrinkling": 0.5,
    "upper_lip_raising": 0.5,
    "eye_closure": 0.5,
}
_REFERENCE_POINTS = {*_EYE_CORNERS, 33}  # which movements are measured from


@cache
def blendshapes_named(name: str) -> list[int]:
    """The places of that blendshape, or of its two sides."""
    return [i for i, each in enumerate(BLENDSHAPE_NAMES) if each in (name, f"{name}Left", f"{name}Right")]


def region_of(measure: Measure, layout: Layout) -> str | None:
    """Its usual region, or else the study's own region that holds most of what it moves; None if none holds any."""
    if layout.standard:
        moved = {layout.standard[number] for number in {*measure.plus, *measure.minus} - _REFERENCE_POINTS}
    elif layout.name == ACTION_UNITS.name:
        moved = {UNIT_NAMES.index(name) for name in measure.action_units}
    else:
        moved = {place for name in measure.blendshapes for place in blendshapes_named(name)}
    counts = {name: len(moved.intersection(members)) for name, members in layout.regions.items()}
    if counts.get(measure.region):
        return measure.region
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None
