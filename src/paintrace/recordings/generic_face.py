"""A generic adult face at rest, by standard (iBUG) numbers."""

from paintrace.recordings.layouts import IBUG68

# In millimetres. x is to the image's right, y down and z away.
_RIGHT_HALF = {
    **{0: (-73, 3, 65), 1: (-71, 22, 63), 2: (-68, 41, 60), 3: (-63, 59, 54), 4: (-56, 76, 44)},  # from the ear
    **{5: (-45, 90, 31), 6: (-32, 101, 17), 7: (-17, 109, 4), 8: (0, 112, -2)},  # to the chin
    **{17: (-56, -14, 12), 18: (-47, -20, 2), 19: (-36, -22, -5), 20: (-24, -21, -10), 21: (-13, -17, -12)},  # brow
    **{27: (0, -1, -13), 28: (0, 11, -20), 29: (0, 22, -27), 30: (0, 33, -33)},  # ridge of the nose
    **{31: (-13, 44, -14), 32: (-7, 46, -18), 33: (0, 47, -20)},  # its base
    **{36: (-45, 0, 8), 37: (-37, -4, 0), 38: (-27, -4, -1), 39: (-17, 1, 2), 40: (-27, 4, 0), 41: (-37, 4, 2)},  # eye
    **{48: (-26, 69, -3), 49: (-17, 64, -13), 50: (-7, 61, -19), 51: (0, 62, -20)},  # upper lip
    **{57: (0, 79, -16), 58: (-8, 78, -15), 59: (-18, 75, -10)},  # lower lip
    **{61: (-8, 68, -15), 62: (0, 68, -16), 66: (0, 69, -16), 67: (-8, 69, -15)},  # between them
}
GENERIC_FACE = _RIGHT_HALF | {IBUG68.mirror[number]: (-x, y, z) for number, (x, y, z) in _RIGHT_HALF.items()}
