"""Which point is which: regions and mirror partners for every tracker. Left and right are the subject's."""

from collections.abc import Sequence
from dataclasses import dataclass

REGIONS = ("jaw", "nose", "mouth", "eyes")


def _indices(text: str) -> tuple[int, ...]:
    return tuple(int(word) for word in text.split())


# "Standard" numbers are the 68 iBUG points followed by OpenPose's two pupils.
_STANDARD_REGIONS = {
    "jaw": range(17),
    "nose": range(27, 36),
    "mouth": range(48, 68),
    "eyes": [*range(17, 27), *range(36, 48), 68, 69],
}
_STANDARD_MIRROR = _indices(
    """16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0   26 25 24 23 22 21 20 19 18 17   27 28 29 30
    35 34 33 32 31   45 44 43 42 47 46   39 38 37 36 41 40   54 53 52 51 50 49 48 59 58 57 56 55
    64 63 62 61 60 67 66 65   69 68"""
)


@dataclass(frozen=True)
class Layout:
    """The points (or blendshapes) of one tracker."""

    name: str
    size: int
    standard: dict[int, int]  # standard number -> index here, for the points that have one
    regions: dict[str, tuple[int, ...]]
    mirror: dict[int, int]  # index -> its partner, where that is known

    @property
    def face(self) -> tuple[int, ...]:
        """The points that stand for the whole face: all of them, or a mesh's 68."""
        return tuple(self.standard.values()) or tuple(range(self.size))


def _point_layout(name: str, size: int, numbers: Sequence[int], indices: Sequence[int]) -> Layout:
    index = dict(zip(numbers, indices, strict=True))
    regions = {
        region: tuple(index[number] for number in members if number in index)
        for region, members in _STANDARD_REGIONS.items()
    }
    return Layout(name, size, index, regions, {index[n]: index[_STANDARD_MIRROR[n]] for n in numbers})


_MEDIAPIPE_68 = _indices(
    """162 234 93 58 172 136 149 148 152 377 378 365 397 288 323 454 389   71 63 105 66 107
    336 296 334 293 301   168 197 5 4 75 97 2 326 305   33 160 158 133 153 144   362 385 387 263 373 380
    61 39 37 0 267 269 291 405 314 17 84 181   78 82 13 312 308 317 14 87"""
)
_ARKIT_68 = _indices(
    """57 376 208 905 462 921 919 916 1047 911 908 906 1216 1215 1213 807 966   198 335 327 329 348
    781 764 762 768 647   36 12 9 7 87 307 3 742 536   1101 1095 1092 1089 1086 1107
    1081 1078 1075 1069 1063 1084   244 108 92 21 541 557 678 713 706 28 271 278
    394 95 23 544 824 708 26 273"""
)

IBUG68 = _point_layout("ibug68", 68, range(68), range(68))
OPENPOSE70 = _point_layout("openpose70", 70, range(70), range(70))
UNBC66 = _point_layout("unbc66", 66, [n for n in range(68) if n not in (60, 64)], range(66))
MEDIAPIPE468 = _point_layout("mediapipe468", 468, range(68), _MEDIAPIPE_68)
MEDIAPIPE478 = _point_layout("mediapipe478", 478, range(68), _MEDIAPIPE_68)
ARKIT1220 = _point_layout("arkit1220", 1220, range(68), _ARKIT_68)
POINT_LAYOUTS = {layout.size: layout for layout in (UNBC66, IBUG68, OPENPOSE70, MEDIAPIPE468, MEDIAPIPE478, ARKIT1220)}

_PAIRED_SHAPES = """browDown browOuterUp cheekSquint eyeBlink eyeLookDown eyeLookIn eyeLookOut eyeLookUp
    eyeSquint eyeWide jaw mouth mouthDimple mouthFrown mouthLowerDown mouthPress mouthSmile mouthStretch
    mouthUpperUp noseSneer"""
_CENTRAL_SHAPES = """browInnerUp cheekPuff jawForward jawOpen mouthClose mouthFunnel mouthPucker
    mouthRollLower mouthRollUpper mouthShrugLower mouthShrugUpper tongueOut"""
_SHAPE_PREFIXES = {
    "jaw": ("jaw", "cheekPuff"),
    "nose": ("nose", "cheekSquint"),
    "mouth": ("mouth", "tongue"),
    "eyes": ("eye", "brow"),
}
BLENDSHAPE_NAMES = tuple(
    sorted([stem + side for stem in _PAIRED_SHAPES.split() for side in ("Left", "Right")] + _CENTRAL_SHAPES.split())
)


def _other_side(name: str) -> str:
    return name.replace("Left", "Right") if name.endswith("Left") else name.replace("Right", "Left")


BLENDSHAPES = Layout(
    name="blendshapes",
    size=len(BLENDSHAPE_NAMES),
    standard={},
    regions={
        region: tuple(i for i, name in enumerate(BLENDSHAPE_NAMES) if name.startswith(prefixes))
        for region, prefixes in _SHAPE_PREFIXES.items()
    },
    mirror={i: BLENDSHAPE_NAMES.index(_other_side(name)) for i, name in enumerate(BLENDSHAPE_NAMES)},
)
# Which units there are depends on the tracker, so a recording names its own.
_UNITS_BY_REGION = {
    "jaw": "17 26 27",
    "nose": "9 10 11",
    "mouth": "12 14 15 16 18 20 22 23 24 25 28",
    "eyes": "1 2 4 5 6 7 43 45",
}
UNIT_NAMES = tuple(f"AU{number:02}" for number in range(1, 47))
ACTION_UNITS = Layout(
    name="action_units",
    size=len(UNIT_NAMES),
    standard={},
    regions={region: tuple(unit - 1 for unit in _indices(units)) for region, units in _UNITS_BY_REGION.items()},
    mirror={i: i for i in range(len(UNIT_NAMES))},
)
LAYOUTS = {layout.name: layout for layout in (*POINT_LAYOUTS.values(), BLENDSHAPES, ACTION_UNITS)}
