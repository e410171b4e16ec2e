"""MediaPipe's side of benchmarks/video.py, run in an environment with mediapipe==0.10.21 and av.

Prints the seconds from a video to its landmarks. It has paintrace's decoder, and computes no blendshapes.
"""

import sys
import time

import av
import mediapipe as mp
import numpy as np
from mediapipe.tasks.python import BaseOptions, vision


def seconds_to_track(face_model: str, video: str) -> float:
    options = vision.FaceLandmarkerOptions(BaseOptions(face_model), running_mode=vision.RunningMode.VIDEO)
    with vision.FaceLandmarker.create_from_options(options) as landmarker, av.open(video) as container:
        start = time.perf_counter()
        stream = container.streams.video[0]
        stream.codec_context.thread_count = 1
        reformatter = av.video.reformatter.VideoReformatter()
        for frame in container.decode(stream):
            pixels = np.ascontiguousarray(reformatter.reformat(frame, format="rgb24").to_ndarray())
            result = landmarker.detect_for_video(mp.Image(mp.ImageFormat.SRGB, pixels), round(frame.time * 1000))
            np.array([(point.x, point.y, point.z) for point in result.face_landmarks[0]])
        return time.perf_counter() - start


if __name__ == "__main__":
    print(seconds_to_track(*sys.argv[1:]))
