"""Each region's share in the methods that weigh regions."""

import numpy as np
from matplotlib.ticker import PercentFormatter

from paintrace.report.colours import COLOURS, GREY
from paintrace.report.figures.style import Plot, panels, short
from paintrace.report.results import Results
from paintrace.report.weighting import weightings
from paintrace.report.wording import method_name, protocol_name


def region_shares(results: Results) -> Plot:
    protocol = results.protocols[0]
    found, colours = weightings(results, protocol), dict(zip(results.study.region_names, COLOURS, strict=False))
    figure, all_axes = panels(len(found), 2.6, sharey=True)
    for axes, weighting in zip(all_axes, found, strict=True):
        shares = weighting.shares
        places = np.arange(shares.shape[1])
        axes.bar(places, shares.mean(), 0.6, color=[colours.get(part, GREY) for part in shares])
        offsets = np.linspace(-0.2, 0.2, len(shares) + 2)[1:-1, None]
        axes.scatter(places + offsets, shares, s=8, color="white", edgecolors="black", linewidths=0.5, zorder=3)
        axes.set_xticks(places, [short(part.replace("_", " "), 8) for part in shares])
        axes.set_title(short(method_name(weighting.key[0]), 42))
    all_axes[0].set_ylabel("Share")
    all_axes[0].yaxis.set_major_formatter(PercentFormatter(1, 0))
    caption = "A bar is the mean, and a dot one fold. Where dots differ widely, the data cannot rank the regions."
    return Plot(figure, f"Each region's share, {protocol_name(protocol)}", caption)
