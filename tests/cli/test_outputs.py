"""No command overwrites anything but its own earlier output."""

import os

import pytest
from running import run_study, write_study

from paintrace.numerics.cores import usable_cores


@pytest.mark.parametrize(("command", "suffix"), [("predict", ".csv"), ("actions", ".csv"), ("view", ".html")])
def test_only_an_earlier_output_is_replaced(paintrace, tmp_path, rows, command, suffix):
    words = [command, tmp_path / "data" / rows[0]["path"], "--fps", 30]
    if command == "predict":
        study = write_study(tmp_path / "data", rows, methods="recommended")
        words.insert(1, run_study(study, tmp_path / "results", until="model") / "model.npz")
    output = tmp_path / f"output{suffix}"
    for foreign in ("frame,x_0,y_0\n1,2,3\n", "sequence,subject,path,pain\n", "<!doctype html><title>Mine</title>"):
        output.write_text(foreign)
        status, _, err = paintrace(*words, "-o", output)
        assert (status, output.read_text()) == (1, foreign)
        assert output.name in err and "--output" in err
    output.unlink()
    assert [paintrace(*words, "-o", output)[0] for _ in range(2)] == [0, 0]


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="only Linux can bind a process to cores")
def test_only_the_cores_of_an_allocation_count():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(allowed)])
    try:
        assert usable_cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)
