"""A face drawn from geometry, and how each blendshape moves it.

Coordinates are ARKit's: metres, x to the face's left, y up, z out of the face. The tables are in
millimetres and describe the right half; the left is its mirror image.
"""

from functools import cache

import numpy as np

from paintrace.recordings.layouts import BLENDSHAPE_NAMES, BLENDSHAPES, OPENPOSE70

MILLIMETRE = 1e-3
HALF_WIDTH, HALF_HEIGHT = 72.0, 90.0
MIRROR = np.array([OPENPOSE70.mirror[point] for point in range(70)])
FLIP_X = np.array([-1.0, 1.0, 1.0])

_JAW_ANGLES = np.radians(np.linspace(-16, 90, 9))
_RIGHT_HALF = {
    **{i: (-0.97 * HALF_WIDTH * np.cos(a), -0.97 * HALF_HEIGHT * np.sin(a)) for i, a in enumerate(_JAW_ANGLES)},
    **{17: (-56, 40), 18: (-47, 46), 19: (-35, 48), 20: (-23, 46), 21: (-12, 42)},  # brow
    **{
        27: (0, 28),
        28: (0, 17),
        29: (0, 6),
        30: (0, -5),
        31: (-14, -15),
        32: (-7, -17),
        33: (0, -19),
    },  # nose
    **{36: (-46, 26), 37: (-37, 31), 38: (-27, 31), 39: (-18, 25), 40: (-27, 22), 41: (-37, 22)},  # eye
    **{
        48: (-26, -42),
        49: (-17, -37),
        50: (-7, -34),
        51: (0, -35),
        57: (0, -52),
        58: (-8, -51),
        59: (-18, -48),
    },
    **{60: (-22, -42), 61: (-8, -41), 62: (0, -41), 66: (0, -43), 67: (-8, -43)},  # inner lips
    68: (-32, 26.5),  # pupil
}

Moves = list[tuple[tuple[int, ...], tuple[float, float, float]]]  # points, and their shift at full weight
_UPPER_LIP, _LOWER_LIP = (49, 50, 51, 61, 62), (57, 58, 59, 66, 67)
_CORNER, _CHIN, _UPPER_LID, _LOWER_LID = (48, 60), (5, 6, 7, 8), (37, 38), (40, 41)
_ONE_SIDED: dict[str, Moves] = {
    "browDown": [
        ((20, 21), (3, -7, 1)),
        ((19,), (2, -5, 0)),
        ((17, 18), (1, -3, 0)),
        (_UPPER_LID, (0, -1, 0)),
    ],
    "browOuterUp": [((17, 18), (0, 7, 0)), ((19,), (0, 5, 0))],
    "cheekSquint": [
        (_LOWER_LID, (0, 1.5, 1)),
        ((36,), (1, 1, 0)),
        ((1, 2, 3), (-1.5, 2, 1)),
        (_CORNER, (-2, 2, 0)),
    ],
    "eyeBlink": [(_UPPER_LID, (0, -7.5, 0.5)), (_LOWER_LID, (0, 0.5, 0))],
    "eyeLookDown": [((68,), (0, -3, 0)), (_UPPER_LID, (0, -2, 0))],
    "eyeLookIn": [((68,), (5, 0, 0))],
    "eyeLookOut": [((68,), (-5, 0, 0))],
    "eyeLookUp": [((68,), (0, 3, 0)), (_UPPER_LID, (0, 1, 0))],
    "eyeSquint": [(_LOWER_LID, (0, 2, 0)), (_UPPER_LID, (0, -2, 0)), ((36,), (1, 0, 0))],
    "eyeWide": [(_UPPER_LID, (0, 2.5, 0))],
    "mouthDimple": [(_CORNER, (-3, 0, -3))],
    "mouthFrown": [(_CORNER, (-1, -5, 0))],
    "mouthLowerDown": [((58, 59, 67), (0, -5, 0)), ((57, 66), (0, -2.5, 0))],
    "mouthPress": [((49, 50), (0, -1.5, -1)), ((58, 59), (0, 2, -1))],
    "mouthSmile": [(_CORNER, (-7, 7, -4)), ((49, 59), (-4, 3, -2)), ((50, 58, 61, 67), (-1.5, 1, -1))],
    "mouthStretch": [(_CORNER, (-7, -3, -2)), ((49, 59), (-3, -2, -1)), ((4, 5), (-2, -1, 0))],
    "mouthUpperUp": [((49, 50, 61), (0, 6, 1)), ((51, 62), (0, 2.5, 0.5)), ((31,), (-0.5, 1, 0))],
    "noseSneer": [
        ((31,), (-2, 5, 0)),
        ((32,), (-1, 3, 0)),
        ((30, 33), (0, 1, 0)),
        ((27,), (0, -1, 0)),
        ((21,), (1, -2, 0)),
        ((49, 50), (0, 1.5, 0)),
    ],
}
_SYMMETRIC: dict[str, Moves] = {
    "browInnerUp": [((20, 21), (0, 7, 0)), ((19,), (0, 4, 0))],
    "cheekPuff": [((3, 4, 5), (-5, 0, 2))],
    "jawForward": [(_CHIN + _LOWER_LIP, (0, 0, 6))],
    "jawOpen": [(_CHIN + _LOWER_LIP, (0, -24, -6)), ((3, 4), (1, -10, -3)), (_CORNER, (3, -11, -2))],
    "mouthClose": [(_LOWER_LIP, (0, 4, 0))],
    "mouthFunnel": [(_CORNER, (6, 0, 4)), (_UPPER_LIP, (0, 2, 5)), (_LOWER_LIP, (0, -3, 5))],
    "mouthPucker": [(_CORNER, (9, 0, 5)), (_UPPER_LIP + _LOWER_LIP, (2, 0, 7))],
    "mouthRollLower": [((57, 58, 59), (0, 4, -3))],
    "mouthRollUpper": [((49, 50, 51), (0, -3, -3))],
    "mouthShrugLower": [((7, 8, *_LOWER_LIP), (0, 3, 2))],
    "mouthShrugUpper": [(_UPPER_LIP, (0, 2, 2))],
}
_SIDEWAYS = {"jaw": _CHIN + _LOWER_LIP, "mouth": _CORNER + _UPPER_LIP + _LOWER_LIP}


def on_surface(flat: np.ndarray) -> np.ndarray:
    """Lift (n, 2) millimetres onto a dome with a nose, eye sockets and lips; (n, 3) metres."""
    x, y = flat.T

    def bump(at_x: float, at_y: float, width: float, height: float) -> np.ndarray:
        return np.exp(-(((np.abs(x) - at_x) / width) ** 2) - ((y - at_y) / height) ** 2)

    dome = 52 - 72 * np.abs(x / HALF_WIDTH) ** 3 - 26 * (y / HALF_HEIGHT) ** 2
    z = dome + 22 * bump(0, -4, 12, 18) - 9 * bump(30, 26, 18, 11) + 6 * bump(0, -42, 22, 10)
    return np.column_stack([x, y, z]) * MILLIMETRE


@cache
def neutral_face() -> np.ndarray:
    """The 68 iBUG points and the pupils at rest; (70, 3)."""
    flat = np.zeros((70, 2))
    for point, (x, y) in _RIGHT_HALF.items():
        flat[point], flat[MIRROR[point]] = (x, y), (-x, y)
    return on_surface(flat)


def mirrored(points: np.ndarray) -> np.ndarray:
    return points[MIRROR] * FLIP_X


def _shifts(moves: Moves) -> np.ndarray:
    shifts = np.zeros((70, 3))
    for points, shift in moves:
        shifts[list(points)] += shift
    return shifts * MILLIMETRE


@cache
def blendshape_shifts() -> np.ndarray:
    """How far each blendshape, at weight 1, moves each point; (52, 70, 3). The tongue moves none."""
    shifts = {f"{stem}Right": _shifts(moves) for stem, moves in _ONE_SIDED.items()}
    for stem, points in _SIDEWAYS.items():
        shifts[f"{stem}Right"] = _shifts([((*points, *MIRROR[list(points)]), (-6, 0, 0))])
    on_midline = np.arange(70) == MIRROR
    for name, moves in _SYMMETRIC.items():
        shifts[name] = _shifts(moves) + mirrored(_shifts(moves))
        shifts[name][on_midline] /= 2  # these points are their own mirror images, and were moved twice
    table = np.zeros((BLENDSHAPES.size, 70, 3))
    for name, shift in shifts.items():
        index = BLENDSHAPE_NAMES.index(name)
        table[index], table[BLENDSHAPES.mirror[index]] = shift, mirrored(shift)
    return table


def blend(**weights: float) -> np.ndarray:
    """A vector of 52 weights. A name without its side, like browDown, sets both sides."""
    vector = np.zeros(BLENDSHAPES.size)
    for stem, weight in weights.items():
        names = [stem] if stem in BLENDSHAPE_NAMES else [f"{stem}Left", f"{stem}Right"]
        vector[[BLENDSHAPE_NAMES.index(name) for name in names]] = weight
    return vector


def posed_face(shape: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A (70, 3) face under (frames, 52) blendshape weights; (frames, 70, 3)."""
    points = shape + np.tensordot(weights, blendshape_shifts(), axes=1)
    # Lids and lips stop where they meet, however many blendshapes push them.
    upper, lower = [37, 38, 43, 44, 61, 62, 63], [41, 40, 47, 46, 67, 66, 65]
    points[:, upper, 1] = np.maximum(points[:, upper, 1], points[:, lower, 1])
    return points
