"""Late fusion's weights (eq. 14), as an overall factor and each region's share."""

from paintrace.evaluation.keys import Row
from paintrace.methods.gram.report import is_unbc_vas, published
from paintrace.methods.gram.report.variants import FUSIONS, fixed, setting_note, source_note
from paintrace.report.results import Results
from paintrace.report.weighting import Weighting, chosen_parts, over_folds

_GAIN_NOTE = (
    "Late fusion averages weighted regions, so a mean weight below 1 shrinks every prediction: that is the "
    "overall factor, and it says nothing about any region. A region's MAE is that of the region alone."
)


def weighting(results: Results, protocol: str) -> Weighting:
    def scored(variant: str) -> Row:
        return results.metrics["gram_gak", variant + fixed(results), protocol]

    key = "gram_gak", f"late_fusion{fixed(results)}", protocol
    weights = chosen_parts(results, key, "weight")
    shares = weights.div(weights.sum(axis=1), axis=0).fillna(0)
    regions = [
        scored(region) | {"name": region} | over_folds("weight", weights[region]) | over_folds("share", shares[region])
        for region in weights
    ]
    fused = scored("late_fusion") | {"name": "Late fusion: overall factor"} | over_folds("weight", weights.mean(axis=1))
    notes = [_GAIN_NOTE, setting_note(results)] if fixed(results) else [_GAIN_NOTE]
    if is_unbc_vas(results.study) and not results.study.regions:
        total = sum(published.WEIGHTS.values())
        for row in regions:
            row["published_weight"] = published.WEIGHTS[row["name"]]
            row["published_share"] = row["published_weight"] / total
        fused["published_weight"] = total / len(published.WEIGHTS)
        notes.append(source_note(results))
    mean = scored("mean_of_regions") | {"name": FUSIONS["mean_of_regions"]}
    return Weighting(key, shares, [*regions, fused, mean], notes)
