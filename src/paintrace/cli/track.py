"""Track the face in videos, and save its landmarks with their times.

A study tracks its videos by itself. Use this to keep the landmarks without the
pictures: any study or command reads the files, which only you can open. A video
that is already done is skipped, so the same command continues after Ctrl-C. A
video's clip.json is copied beside its landmark file.

example:
  paintrace track videos --output landmarks
"""

import argparse
from pathlib import Path

from paintrace.cli.options import add_cores, positive
from paintrace.cli.outputs import require_replaceable
from paintrace.errors import InputError, raise_problems
from paintrace.numerics.cores import usable_cores
from paintrace.video.kinds import is_video

LANDMARK_FILE_HEAD = rb'PK.*\{"format":"paintrace landmarks"'


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "videos", metavar="VIDEOS", nargs="+", type=Path, help="videos, folders of images, or folders that hold either"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help="where to write")
    parser.add_argument("--fps", type=positive, help="the frame rate of folders of images, which hold no times")
    add_cores(parser)


def execute(arguments: argparse.Namespace) -> None:
    from paintrace.recordings.sample import is_trim_file
    from paintrace.video.collection import landmark_files, track_all
    from paintrace.video.face_model import face_model_path

    face_model_path()  # one message now, rather than one for each video
    if arguments.output.exists() and not arguments.output.is_dir():
        raise InputError(f"{arguments.output} is not a folder. Give `--output` the name of one.")
    named = [path for path in arguments.videos if not is_trim_file(str(path))]  # `videos/*` names those too
    outputs = landmark_files(named or arguments.videos, arguments.output)
    folders = [path for path in arguments.videos if path.is_dir() and not is_video(path)]
    for clip, output in outputs.items():
        require_replaceable(output, [clip, *folders], "a landmark file", LANDMARK_FILE_HEAD)
    outcomes = track_all(outputs, arguments.fps, arguments.cores or usable_cores())
    tracked = sum(outcome.is_new for outcome in outcomes)
    problems = [outcome.problem for outcome in outcomes if outcome.problem]
    skipped = len(outputs) - tracked - len(problems)
    print(f"Landmark files in {arguments.output}: {tracked} new, {skipped} there already, {len(problems)} failed.")
    raise_problems(problems)
