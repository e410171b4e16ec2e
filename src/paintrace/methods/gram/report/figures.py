"""The Gram method's results: its grid, its kernels' health, and Szczapa et al.'s errors by intensity."""

import numpy as np
from matplotlib.colors import Normalize
from matplotlib.ticker import PercentFormatter

from paintrace.evaluation.keys import Key
from paintrace.methods.gram.report.grid import SETTING, validation_sums
from paintrace.methods.gram.report.variants import fixed
from paintrace.report.colours import BLUE, COLOURS, GREY
from paintrace.report.figures.errors import BAR_LINES, Series, bars_by_intensity
from paintrace.report.figures.style import RAMP, Plot, panels, short
from paintrace.report.phrases import sentence_case
from paintrace.report.results import Results
from paintrace.report.wording import protocol_name, row_name

MOST_NUMBERED = 64  # cells of one heat map


def grid(results: Results) -> Plot:
    protocol = results.protocols[0]
    sums = validation_sums(results, protocol).groupby(SETTING, sort=False)[["absolute_error", "recordings"]].sum()
    errors = (sums["absolute_error"] / sums["recordings"]).to_numpy()
    sigmas, lambdas, samplings = (sums.index.unique(name) for name in SETTING)
    errors = errors.reshape(len(sigmas), len(lambdas), len(samplings))
    figure, all_axes = panels(len(samplings), 1.2 + 0.3 * len(lambdas), 3, sharey=True)
    # At least a hundredth of the scale, so that colour does not dramatise a trifle.
    scale = Normalize(errors.min(), max(errors.max(), errors.min() + np.ptp(results.roster.scale) / 100))
    for axes, sampling, values in zip(all_axes, samplings, errors.T, strict=True):
        image = axes.imshow(values, cmap=RAMP, norm=scale, aspect="auto")
        axes.set_xticks(range(len(sigmas)), [f"{sigma:g}" for sigma in sigmas])
        axes.set_yticks(range(len(lambdas)), lambdas)
        axes.set(title=f"{sampling:.0%} of frames", xlabel="σ")
        if values.size > MOST_NUMBERED:
            continue
        for (y, x), value in np.ndenumerate(values):
            colour = "white" if scale(value) < 0.55 else "black"
            weight = "bold" if value == errors.min() else "normal"
            axes.text(x, y, format(value, results.style), ha="center", va="center", color=colour, fontweight=weight)
    all_axes[0].set_ylabel("λ")
    figure.colorbar(image, ax=all_axes, label="MAE (points)", aspect=12)
    caption = (
        "Pooled over the validation subjects of all folds, with the least in bold. C and the weights were chosen on "
        "the same recordings, so these errors are optimistic."
    )
    return Plot(figure, f"Validation MAE of the Gram method's late fusion, {protocol_name(protocol)}", caption)


def kernel_health(results: Results) -> Plot:
    rows = results.read("health")
    names = list(rows["kernel"].unique())
    figure, (spread, least, length) = panels(3, 1.0 + 0.32 * len(names), sharey=True)
    turns = rows.groupby("kernel").cumcount()
    places = rows["kernel"].map(names.index) + 0.6 * (turns - turns.max() / 2) / max(turns.max(), 1)
    spread.hlines(places, rows["p05"], rows["p95"], color="#cccccc", linewidth=0.6)
    for axes, column in ((spread, "median"), (least, "least_eigenvalue"), (length, "length_share")):
        axes.scatter(rows[column], places, s=9, color=BLUE, linewidths=0, zorder=3)
    spread.set(xlabel="Value between recordings:\nmedian, and 5% to 95%", xlim=(-0.04, 1.04))
    spread.set_yticks(range(len(names)), [short(str(name).replace("_", " ")) for name in names])
    spread.set_ylim(len(names) - 0.5, -0.5)
    least.axvline(0, color=GREY, linestyle=":", linewidth=1)
    least.set_xlabel("Least eigenvalue")
    least.locator_params(axis="x", nbins=3)
    length.set(xlabel="Variance of distances\nexplained by clip length", xlim=(-0.04, 1.04))
    length.xaxis.set_major_formatter(PercentFormatter(1, 0))
    caption = (
        "A dot for each setting. A useful kernel has values spread between 0 and 1, no negative eigenvalue, and "
        "distances that follow the face rather than the length of the clips."
    )
    return Plot(figure, "Health of the Gram kernels", caption)


def _by_intensity(results: Results, keys: dict[str, Key], protocol: str, title: str) -> Plot:
    """Those of the variants that ran, beside the training mean under `protocol`."""
    ran = {name: results.metrics[key] for name, key in keys.items() if key in results.metrics}
    series = [Series(name, row, COLOURS[i % len(COLOURS)]) for i, (name, row) in enumerate(ran.items())]
    constant = results.metrics["training_mean", "control", protocol]
    figure = bars_by_intensity(results, [*series, Series(row_name(constant), constant, GREY)])
    return Plot(figure, title, f"{BAR_LINES} The control is under {protocol_name(protocol)}.")


def augmented_by_intensity(results: Results, protocol: str) -> Plot:
    variants = {"Original data": f"late_fusion{fixed(results)}", "Augmented data": "late_fusion_augmented"}
    keys = {name: ("gram_gak", variant, protocol) for name, variant in variants.items()}
    return _by_intensity(results, keys, protocol, f"Late fusion's error at each label, {protocol_name(protocol)}")


def protocols_by_intensity(results: Results) -> Plot:
    variant = f"late_fusion{fixed(results)}"
    keys = {sentence_case(protocol_name(protocol)): ("gram_gak", variant, protocol) for protocol in results.protocols}
    return _by_intensity(results, keys, results.protocols[0], "Late fusion's error at each level")
