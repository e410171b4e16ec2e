"""What each region of the face counts for."""

from collections.abc import Iterator

import pandas as pd

from paintrace.evaluation.keys import KEY, Key, Row
from paintrace.report import published
from paintrace.report.contents import is_unbc_vas
from paintrace.report.results import Results, estimate
from paintrace.report.tables.common import FUSIONS, NAMED, control_rows, error_column, setting_note, usual_notes
from paintrace.report.tables.table import SECTION, Column, Table
from paintrace.report.wording import method_name, protocol_name


def weighted_variants(results: Results, protocol: str) -> list[Key]:
    keys = [("gram_gak", f"late_fusion{results.fixed}", protocol), ("recommended", "fused", protocol)]
    return [key for key in keys if key in results.metrics]


def weights_of(results: Results, key: Key) -> pd.DataFrame:
    """A row for each fold and a column for each region: eq. 14's weights, or the recommended model's shares."""
    chosen = results.choices(key).filter(regex="^(weight|share)_").astype(float)
    return chosen.rename(columns=lambda name: name.split("_", 1)[1])


def shares_of(weights: pd.DataFrame) -> pd.DataFrame:
    return weights.div(weights.sum(axis=1), axis=0).fillna(0)


def region_weights(results: Results) -> Table:
    with_published = is_unbc_vas(results.study) and "gram_gak" in results.study.methods and not results.study.regions
    rows: list[Row] = []
    for protocol in results.protocols:
        for key in weighted_variants(results, protocol):
            about = dict(zip(KEY, key, strict=True)) | {"calibration": results.metrics[key]["calibration"]}
            about[SECTION] = f"{method_name(key[0])}, {protocol_name(protocol)}"
            rows += [about | row for row in _rows(results, key, published.WEIGHTS if with_published else {})]
        rows += [row | {SECTION: f"Controls, {protocol_name(protocol)}"} for row in control_rows(results, protocol)]
    columns = [*NAMED, Column("name", "Region"), Column("weight", "Weight", ".2f", interval=True)]
    columns += [Column("published_weight", "Published weight", ".2f"), Column("share", "Share", ".0%", interval=True)]
    columns += [Column("published_share", "Published share", ".0%"), error_column(results, "mae", "Test MAE")]
    notes = ["Weights and shares are means over the folds, with the least and the greatest in brackets."]
    if "gram_gak" in results.study.methods:
        notes.append(
            "Late fusion averages weighted regions, so a mean weight below 1 shrinks every prediction: that is the "
            "overall gain, and it says nothing about any region. A region's MAE is that of the region alone."
        )
        notes += [setting_note(results)] if results.fixed else []
    if "recommended" in results.study.methods:
        notes.append("The recommended model's shares are those of the spread of each region's contribution.")
    usual = usual_notes(results, with_published)
    usual[0] = "For MAE, brackets hold 95% intervals from resampling subjects."
    return Table("Region weights", columns, rows, notes + usual)


def _rows(results: Results, key: Key, theirs: dict[str, float]) -> Iterator[Row]:
    weights, (method, _, protocol) = weights_of(results, key), key
    shares = shares_of(weights)
    for region in weights:
        row = {"name": region} | _over_folds("share", shares[region])
        if method == "gram_gak":
            row |= results.metrics[method, region + results.fixed, protocol] | _over_folds("weight", weights[region])
            if theirs:
                row |= {"published_weight": theirs[region], "published_share": theirs[region] / sum(theirs.values())}
        yield row
    if method == "gram_gak":
        gain = _over_folds("weight", weights.mean(axis=1)) | {"name": "Late fusion: overall gain"}
        yield results.metrics[key] | gain | {"published_weight": sum(theirs.values()) / len(theirs) if theirs else None}
        yield results.metrics[method, f"mean_of_regions{results.fixed}", protocol] | {
            "name": FUSIONS["mean_of_regions"]
        }
    else:
        yield results.metrics[key] | {"name": "All regions"}


def _over_folds(name: str, values: pd.Series) -> Row:
    return estimate(name, [float(values.mean()), float(values.min()), float(values.max())])
