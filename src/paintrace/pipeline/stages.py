"""The stages in the order of the flow, and where each writes. A stage is one rule with one script of its name.

The rules spell the same paths out, for their readers. Here they are relative to the results folder.
"""

from typing import NamedTuple

SHARED = "_shared"  # the folder of what holds no label, which all studies use


class Stage(NamedTuple):
    title: str  # in the progress display
    outputs: dict[str, str]
    wildcards: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()  # if only their versions count, and not those of all that it imports

    @property
    def is_shared(self) -> bool:
        return any(pattern.startswith(SHARED) for pattern in self.outputs.values())

    @property
    def makes_results(self) -> bool:
        """Results have plain names. All other files are named by a digest."""
        return "digest" not in self.wildcards


def _of_subject(title: str, output: str, pattern: str) -> Stage:
    return Stage(title, {output: f"{SHARED}/{pattern}"}, ("subject", "digest"))


def _tables(names: str, folder: str = "") -> dict[str, str]:
    return {name: f"{{study}}/{folder}{name}.csv" for name in names.split()}


STAGES = {
    "track": Stage(
        "tracking",
        {"tracked": f"{SHARED}/tracked/{{subject}}.{{digest}}"},
        ("subject", "digest"),
        libraries=("av", "ai_edge_litert"),  # it costs hours, which a new NumPy is not worth
    ),
    "read": _of_subject("reading", "recordings", "recordings/{subject}.{digest}.npz"),
    "read_encrypted": _of_subject("reading", "recordings", "decrypted/{subject}.{digest}.npz"),
    "check": Stage("reading", {"checked": f"{SHARED}/checked/{{digest}}"}, ("digest",)),
    "quality": Stage("reading", _tables("quality")),
    "cohort": Stage("reading", {"cohort": "{study}/work/cohort/{digest}.json"}, ("digest",)),
    "folds": Stage("reading", _tables("folds")),
    "trajectories": _of_subject("faces", "trajectories", "trajectories/{subject}.{digest}.npz"),
    "frames": _of_subject("faces", "frames", "frames/{subject}.{digest}.npy"),
    "subject_trajectories": Stage("faces", {"trajectories": "{study}/trajectories/{subject}.npz"}, ("subject",)),
    "kernel": Stage(
        "kernels",
        {"block": f"{SHARED}/kernels/lambda{{smoothing}}_sampling{{sampling}}/{{rows}}_{{columns}}.{{digest}}.npz"},
        ("smoothing", "sampling", "rows", "columns", "digest"),
    ),
    "kernel_matrix": Stage(
        "kernels",
        {"kernel": "{study}/kernels/{region}/lambda{smoothing}_sigma{sigma}_sampling{sampling}.npz"},
        ("region", "smoothing", "sigma", "sampling"),
    ),
    "fit": Stage("fits", {"fits": "{study}/work/fits/{method}.{digest}.npz"}, ("method", "digest")),
    "model": Stage("scoring", {"model": "{study}/model.npz"}),
    "first_answer": Stage(
        "scoring", {"predictions": "{study}/main/predictions.csv", "answer": "{study}/main/answer.txt"}
    ),
    "predict": Stage(
        "scoring", _tables("predictions variants choices intervals") | _tables("validation traces", "details/")
    ),
    "metrics": Stage("scoring", _tables("metrics strata comparisons")),
    "associations": Stage("scoring", _tables("associations", "details/")),
    "learning_curve": Stage("scoring", _tables("learning_curve", "details/")),
    "health": Stage("scoring", _tables("health", "details/")),
    "timings": Stage("scoring", _tables("timings", "details/")),
    "table": Stage("report", {kind: f"{{study}}/tables/{{table}}.{kind}" for kind in ("csv", "md", "tex")}, ("table",)),
    # The study decides which files these three make.
    "tables": Stage("report", {}),
    "data_figures": Stage("report", {}),
    "figures": Stage("report", {}),
    "report": Stage("report", {"page": "{study}/report.html", "references": "{study}/references.bib"}),
}
