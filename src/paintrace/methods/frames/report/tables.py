"""Lee et al.'s Tables 1 and 2: the frame models on each type of features."""

from collections.abc import Iterator

from paintrace.evaluation.keys import Row
from paintrace.methods.frames.report import published
from paintrace.report.results import Results, is_missing
from paintrace.report.tables.common import NAMED, control_rows, error_column, published_note, usual_notes
from paintrace.report.tables.table import ACROSS, Column, Table
from paintrace.report.wording import AUC_NOTE, FEATURES, protocol_name

REGRESSORS = {("deepfacelift", "max"): "Max", ("deepfacelift", "gp"): "GP", ("deepfacelift", "svr"): "SVR"}
CLASSIFIERS = {
    ("deepfacelift", "binary"): "DFL-Binary",
    ("misvm", "cluster"): "MIL-Cluster",
    ("misvm", "random"): "MIL-Random",
    ("misvm", "uniform"): "MIL-Uniform",
}
_LEADING = [*NAMED, Column("features"), Column("name", "Features")]


def errors(results: Results) -> Table:
    protocol = results.preferring("loso")
    rows = list(_rows(results, protocol, REGRESSORS, "published_mae", published.MAE))
    columns = [*_LEADING, error_column(results, "mae", "{}")]
    columns.append(Column("published_mae", "Published", ".3f", remark="published_protocol"))
    return Table(f"MAE of DeepFaceLIFT, {protocol_name(protocol)}", columns, rows, _notes(results))


def areas(results: Results) -> Table:
    protocol = results.preferring("splits")
    rows = list(_rows(results, protocol, CLASSIFIERS, "published_auc", published.AUC))
    measure = auc_measure([row for row in rows if ACROSS in row])
    columns = [*_LEADING, *(Column(key, "{}" if key == measure else "", ".3f", True) for key in ("auc", "auc_pooled"))]
    columns.append(Column("published_auc", "Published", ".3f", remark="published_protocol"))
    note = AUC_NOTE if measure == "auc" else "The AUC is pooled over folds, which biases it."
    title = f"AUC for {results.classes[1]}, {protocol_name(protocol)}"
    return Table(title, columns, rows, [note, *_notes(results)])


def auc_measure(rows: list[Row]) -> str:
    """Where no two recordings come from like-trained folds, only the pooled AUC exists."""
    return "auc_pooled" if all(is_missing(row["auc"]) for row in rows) else "auc"


def _rows(
    results: Results, protocol: str, variants: dict[tuple[str, str], str], key: str, values: dict[str, dict[str, float]]
) -> Iterator[Row]:
    for features in results.study.features:
        for (method, variant), heading in variants.items():
            if row := results.metrics.get((method, variant + results.suffix_of(features), protocol)):
                row = row | {"features": features, "name": FEATURES[features], ACROSS: heading}
                if results.study.dataset.kind == "lee" and variant in values.get(features, {}):
                    theirs = "splits" if method == "misvm" else "loso"
                    row[key] = values[features][variant]
                    row["published_protocol"] = "" if theirs == protocol else theirs
                yield row
    yield from control_rows(results, protocol)


def _notes(results: Results) -> list[str]:
    is_lee, features = results.study.dataset.kind == "lee", results.study.features
    notes = ["A control has one value, which every column repeats."]
    if len(features) > 1:
        notes.append(f"All rows use the same recordings. The simple uses of the face are of: {FEATURES[features[0]]}.")
    if is_lee:
        notes.append("A published value that names a protocol was measured under that one, unlike ours.")
        notes.append(published_note(results, published.SOURCE))
    return notes + usual_notes(results)
