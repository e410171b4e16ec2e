"""The face model's blendshapes, which its third network derives from the points alone."""

import numpy as np

from paintrace.recordings.layouts import BLENDSHAPE_NAMES
from paintrace.video.face_model import face_model_path
from paintrace.video.network import TrackerNetwork

# The points that the network takes, as MediaPipe lists them in face_blendshapes_graph.cc (Apache-2.0).
_INPUT_TEXT = """
    0 1 4 5 6 7 8 10 13 14 17 21 33 37 39 40 46 52 53 54 55 58 61 63 65 66 67 70 78 80 81 82 84 87 88 91 93 95 103 105
    107 109 127 132 133 136 144 145 146 148 149 150 152 153 154 155 157 158 159 160 161 162 163 168 172 173 176 178
    181 185 191 195 197 234 246 249 251 263 267 269 270 276 282 283 284 285 288 291 293 295 296 297 300 308 310 311
    312 314 317 318 321 323 324 332 334 336 338 356 361 362 365 373 374 375 377 378 379 380 381 382 384 385 386 387
    388 389 390 397 398 400 402 405 409 415 454 466 468 469 470 471 472 473 474 475 476 477
"""
_INPUT_POINTS = np.array(_INPUT_TEXT.split(), int)
# Its first output is "neutral". The others are ARKit's names in order of the alphabet, without the tongue.
_OUTPUT_COLUMNS = [column for column, name in enumerate(BLENDSHAPE_NAMES) if name != "tongueOut"]


def blendshapes_of(points: np.ndarray) -> np.ndarray:
    """From `points` (frames, 478, 3) in pixels to (frames, 52) in the order of BLENDSHAPE_NAMES; NaN without a face."""
    network = TrackerNetwork(face_model_path(), "face_blendshapes.tflite")
    values = np.full((len(points), len(BLENDSHAPE_NAMES)), np.nan)
    for frame in np.flatnonzero(np.isfinite(points[:, 0, 0])):
        network.input[:] = points[frame, _INPUT_POINTS, :2]
        values[frame] = 0
        values[frame, _OUTPUT_COLUMNS] = network.run()[0][1:]
    return values
