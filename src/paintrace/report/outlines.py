"""The lines that make a face of its points, in the report and in the viewer."""

from paintrace.recordings.layouts import Layout

# Of the standard points: the jaw, brows and nose, then the eyes and lips.
_OPEN_LINES = (range(17), range(17, 22), range(22, 27), range(27, 31), range(31, 36))
_LOOPS = (range(36, 42), range(42, 48), range(48, 60), range(60, 68))


def outlines_of(layout: Layout) -> list[list[int]]:
    """For each line, the places of the points that it joins. A loop ends where it began."""

    def places(line: range) -> list[int]:
        return [layout.standard[number] for number in line if number in layout.standard]

    return [places(line) for line in _OPEN_LINES] + [[*loop, loop[0]] for loop in map(places, _LOOPS)]
