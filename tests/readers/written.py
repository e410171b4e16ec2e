"""A synthetic face, and writers that follow each format's description."""

import base64
import json
import zipfile

import numpy as np

from paintrace.recordings.layouts import BLENDSHAPE_NAMES, POINT_LAYOUTS

VIDEO = "2_1_4_2019-08-04_03-04-13"
CLOCK = 161196.78
KEPT_BY_UNBC = [*range(60), 61, 62, 63, 65, 66, 67]


def _arc(x, y, width, height, degrees, z):
    angles = np.radians(degrees)
    return np.column_stack([x - width * np.cos(angles), y - height * np.sin(angles), np.full(len(angles), z)])


def face(size=68):
    """(size, 3) in pixels, with x right, y down and z away."""
    standard = np.concatenate(
        [
            _arc(0, -20, 70, -100, np.linspace(0, 180, 17), 30),
            _arc(-32, -40, 20, 8, np.linspace(20, 160, 5), 0),
            _arc(32, -40, 20, 8, np.linspace(20, 160, 5), 0),
            np.linspace([0, -25, -3], [0, 8, -25], 4),
            _arc(0, 14, 13, -5, np.linspace(0, 180, 5), -10),
            _arc(-30, -25, 12, 5, np.arange(6) * 60, 2),
            _arc(30, -25, 12, 5, np.arange(6) * 60, 2),
            _arc(0, 42, 25, 11, np.arange(12) * 30, -3),
            _arc(0, 42, 18, 4, np.arange(8) * 45, -2),
            [[-30, -25, 1], [30, -25, 1]],
        ]
    )
    points = np.random.default_rng(0).uniform(-60, 60, (size, 3))
    for number, index in POINT_LAYOUTS[size].standard.items():
        points[index] = standard[number]
    return points + np.array([320, 240, 0])


def moving_face(frames=20, size=68, dimensions=2, fps=30):
    """Every point drifts at its own steady speed, so that a filled frame has one right value."""
    speeds = np.random.default_rng(1).uniform(-3, 3, (1220, 3))[:size]
    return (face(size) + (np.arange(frames) / fps)[:, None, None] * speeds)[..., :dimensions]


def moving_blendshapes(frames=20):
    return np.linspace(*np.random.default_rng(2).uniform(0.05, 1.05, (2, 52)), frames)


def write_csv(path, header, rows, separator=","):
    lines = [header, *rows] if header else rows
    path.write_text("".join(separator.join(map(str, line)) + "\n" for line in lines))
    return path


def write_openface(path, points, separator=",", points_3d=None, **columns):
    count = len(points)
    frame = np.asarray(columns.get("frame", np.arange(1, count + 1)))
    table = {"frame": frame, "face_id": 0, "timestamp": ((frame - 1) / 30).round(3), "confidence": 0.98}
    table |= {"success": 1, "eye_lmk_x_0": 5.5, "eye_lmk_X_0": 6.5} | columns
    for axes, values in (("xy", points), ("XYZ", points_3d)):
        if values is not None:
            table |= {f"{a}_{n}": values[:, n, i].round(4) for i, a in enumerate(axes) for n in range(68)}
    rows = zip(*(np.broadcast_to(column, count) for column in table.values()), strict=True)
    return write_csv(path, list(table), rows, separator)


def write_wide(path, points, name="{axis}_{point}", first=0, separator=",", **columns):
    _, size, dimensions = points.shape
    names = [name.format(axis=axis, point=n + first) for n in range(size) for axis in "xyz"[:dimensions]]
    rows = [[*(c[i] for c in columns.values()), *frame.ravel()] for i, frame in enumerate(points)]
    return write_csv(path, [*columns, *names], rows, separator)


def write_long(path, points, frames=None):
    header = ["Frame", "Landmark_ID", *"XYZ"[: points.shape[2]]]
    frames = range(len(points)) if frames is None else frames
    return write_csv(path, header, [[i, n, *xy] for i in frames for n, xy in enumerate(points[i])])


def write_aam(folder, points):
    folder.mkdir(parents=True)
    for number, frame in enumerate(points, 1):
        np.savetxt(folder / f"ll042t1aaaff{number:03}_aam.txt", frame, "%16.7e", newline="\r\n")
    return folder


def write_pts(folder, points):
    folder.mkdir(parents=True)
    for number, frame in enumerate(points, 1):
        body = "".join(f"{x} {y}\t\n" for x, y in frame)
        (folder / f"{number}.pts").write_text(f"version: 1\nn_points:  {len(frame)}\n{{\n{body}}}\n")
    return folder


def with_confidence(points, confidence=0.8):
    return np.concatenate([points, np.broadcast_to(confidence, points.shape[:-1])[..., None]], axis=-1)


def write_openpose(folder, frames, name="video_{:012}_keypoints.json", key="face_keypoints_2d"):
    """`frames` has, for each frame, a list of (70, 3) faces, or None where the file is absent."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, faces in enumerate(frames):
        if faces is not None:
            people = [{"pose_keypoints_2d": [1, 2, 1.407], key: np.ravel(each).tolist()} for each in faces]
            (folder / name.format(number)).write_text(json.dumps({"version": 1.3, "people": people}))
    return folder


def one_person(points):
    return with_confidence(points)[:, None]


def write_livelink(path, values, names=None, step=1, first_frame=0, counts=None, rate=60):
    names = names or [name[0].upper() + name[1:] for name in BLENDSHAPE_NAMES]
    rows = []
    for index, row in enumerate(values):
        seconds, frame = divmod(first_frame + index * step, rate)
        timecode = f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frame:02}.250"
        rows.append([timecode, 61 if counts is None else counts[index], *row, -0.2])
    return write_csv(path, ["Timecode", "BlendShapeCount", *names, "HeadYaw"], rows)


def underscored(name):
    sided = name not in ("jawLeft", "jawRight", "mouthLeft", "mouthRight")
    return name.replace("Left", "_L").replace("Right", "_R") if sided else name


def write_lee(folder, times, mesh=None, blendshapes=None, per_chunk=2, tracked=None):
    """Video information and, given a mesh in our axes, its face chunks in ARKit's."""
    folder.mkdir(parents=True)
    stamps = (CLOCK + times).round(3).tolist()
    video = {"patient": 2, "timestamp": CLOCK, "duration": times[-1] + 1 / 60, "frameTimestamps": stamps}
    (folder / f"{VIDEO}.json").write_text(json.dumps(video))
    if mesh is None:
        return folder
    padded = np.random.default_rng(3).integers(0, 2**32, (*mesh.shape[:2], 4), np.uint32).view("<f4")
    padded[..., :3], padded[:, :2, 3] = mesh * [1, -1, -1], [np.nan, np.inf]
    entries = [
        {
            "timestamp": stamps[index],
            "vertices": base64.b64encode(padded[index].tobytes()).decode(),
            "blendShapes": base64.b64encode(blendshapes[index, ::-1].astype("<f4").tobytes()).decode(),
            "triangleIndices": "sQQs",
        }
        for index in (range(len(mesh)) if tracked is None else tracked)
    ]
    names = [underscored(name) for name in reversed(BLENDSHAPE_NAMES)]
    for number, first in enumerate(range(0, len(entries), per_chunk), 1):
        chunk = {"blendShapeLocations": names, "data": entries[first : first + per_chunk]}
        # Apple's encoder escapes slashes, which Base64 is full of.
        (folder / f"{VIDEO}_face_{number}.json").write_text(json.dumps(chunk).replace("/", "\\/"))
    return folder


def write_zip(path, folder, inside=""):
    with zipfile.ZipFile(path, "w") as archive:
        for file in sorted(folder.iterdir()):
            archive.write(file, inside + file.name)
            archive.writestr(f"__MACOSX/{inside}._{file.name}", b"\0\5\26\7")
        archive.writestr(inside + ".DS_Store", b"\0\0\0\1Bud1")
    return path


def write_clip(folder, start, end):
    path = folder / f"{VIDEO}-clip.json"
    path.write_text(json.dumps({"start": start, "end": end}))
    return path
