"""What each region of the face counts for."""

from paintrace.evaluation.keys import KEY, Row
from paintrace.report.phrases import counted, listed
from paintrace.report.results import Results
from paintrace.report.tables.common import NAMED, calibration_notes, control_rows, error_column
from paintrace.report.tables.table import SECTION, Column, Table
from paintrace.report.weighting import Weighting, weightings
from paintrace.report.wording import method_name, protocol_name


def region_weights(results: Results) -> Table:
    rows: list[Row] = []
    by_protocol = {protocol: weightings(results, protocol) for protocol in results.protocols}
    for protocol, found in by_protocol.items():
        for weighting in found:
            about = dict(zip(KEY, weighting.key, strict=True))
            about["calibration"] = results.metrics[weighting.key]["calibration"]
            about[SECTION] = f"{method_name(weighting.key[0])}, {protocol_name(protocol)}"
            rows += [about | row for row in weighting.rows]
        rows += [row | {SECTION: f"Controls, {protocol_name(protocol)}"} for row in control_rows(results, protocol)]
    columns = [*NAMED, Column("name", "Region"), Column("weight", "Weight", ".2f", interval=True)]
    columns += [Column("published_weight", "Published weight", ".2f"), Column("share", "Share", ".0%", interval=True)]
    columns += [Column("published_share", "Published share", ".0%"), error_column(results, "mae", "Test MAE")]
    first = by_protocol[results.protocols[0]]
    notes = ["Weights and shares are means over the folds, with the least and the greatest in brackets."]
    notes += [note for weighting in first for note in weighting.notes]
    notes += ["For MAE, brackets hold 95% intervals from resampling subjects.", *calibration_notes(results)]
    return Table("Region weights", columns, rows, notes, list(map(_weightiest, first)))


def _weightiest(weighting: Weighting) -> str:
    shares, (method, _, protocol) = weighting.shares, weighting.key
    where = f"In the method “{method_name(method)}” ({protocol_name(protocol)})"
    if not shares.to_numpy().any():
        return f"{where}, no part of the face got any weight."
    means = shares.mean().round(2)
    part, *tied = means.index[means == means.max()]
    if tied:
        names = listed(f"“{name}”" for name in (part, *tied))
        return f"{where}, {names} weigh most and about alike, with mean shares of {means[part]:.0%}."
    leads = int((shares[part] > shares.drop(columns=part).max(axis=1).fillna(0)).sum())
    text = f"{where}, “{part}” weighs most, with a mean share of {means[part]:.0%}."
    if not leads:
        return f"{text} But in no fold is it ahead of all others."
    return f"{text} It is ahead of all others in {leads} of {counted(len(shares), 'fold')}."
