"""The iPhone guide's own code joins ratings to takes, whatever the phone is called."""

import re
from pathlib import Path

import pandas as pd
from readers import written as w

from paintrace.cli import main

GUIDE = Path(__file__).parents[2] / "docs" / "iphone.md"


def test_the_join(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for take, phone in enumerate(["iPhone", "Ward phone", "Anns_iPhone_12_Pro_raw"], 1):
        folder = tmp_path / "takes" / f"20260105_p01_{take}"
        folder.mkdir(parents=True)
        w.write_livelink(folder / f"p01_{take}_{phone}.csv", w.moving_blendshapes(4))
    (tmp_path / "ratings.csv").write_text("slate,take,pain,reference\np01,1,,yes\np01,2,6,\np01,3,2,\n")
    main(["init", "takes"])
    (code,) = re.findall(r"```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    exec(code, {})
    sheet = pd.read_csv("takes/samples.csv").fillna({"pain": 0})
    assert [path.split("/")[0][-1] for path in sheet.path] == ["1", "2", "3"]
    assert (sheet.subject.tolist(), sheet.pain.tolist()) == (["p01"] * 3, [0, 6, 2])
