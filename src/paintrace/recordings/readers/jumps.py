"""A column that changes just where the face jumps marks failed frames, whatever it is called."""

import numpy as np

from paintrace.recordings.readers import geometry
from paintrace.recordings.readers.failures import as_shares, may_show_doubt
from paintrace.recordings.readers.header import Header
from paintrace.recordings.readers.roles import question
from paintrace.recordings.readers.track import Request, Track

_LEAST_JUMP = 0.2  # face sizes from one frame to the next, which no head moves
_LEAST_JUMPS = 2  # away and back; a single one may be a cut between trials
_MOST_STATES = 4
_WATCHED_POINTS = 8


def check_jumps(header: Header, track: Track, request: Request) -> None:
    """Ask about an unused column that could explain the jumps. The track has an entry for each of the table's rows."""
    table = header.table
    unused = [*header.unexplained, *(column for column, role in header.of("ignore").items() if not role.given)]
    if track.points is None or not unused or not (np.diff(track.numbers) > 0).all():
        return
    points = track.points[:, :: track.points.shape[1] // _WATCHED_POINTS, :2]
    rows = np.flatnonzero(~np.any([~geometry.has_points(points), *track.failures.values()], axis=0))
    if len(rows) <= _LEAST_JUMPS:
        return
    size = np.median(np.ptp(points[rows], axis=1).max(axis=1))
    jumps = np.linalg.norm(np.diff(points[rows], axis=0), axis=2).mean(axis=1) > _LEAST_JUMP * size
    if jumps.sum() < _LEAST_JUMPS:
        return
    for column in unused:
        texts, states = table.levels(column)
        if len(texts) > _MOST_STATES:
            values = table.column_if_numbers(column)
            if values is None or not may_show_doubt(values, request.least_confidence()):
                continue
            states = as_shares(values) < request.least_confidence()
        changes = states[rows[1:]] != states[rows[:-1]]
        together = np.count_nonzero(changes & jumps)
        if together >= _LEAST_JUMPS and 2 * together > changes.sum():
            doubt = "changes just where the face jumps, and so may mark the frames in which tracking failed"
            raise question(table.label(column), doubt, "found", "failed", "confidence")
