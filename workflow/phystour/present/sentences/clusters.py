"""Clusters in plain words."""

from itertools import starmap

from phystour.clusters.result import FIGURE_NAME, Cluster, Clusters, overdensity_figure
from phystour.core.numbers import error_text, percent
from phystour.core.wording import listed
from phystour.present.sentences.finding import Finding

METHODS = {"mixture": "a Gaussian mixture", "kmeans": "k-means"}
_MAX_SHARES_LISTED = 6


def describe(result: Clusters) -> list[Finding]:
    return [*starmap(_overdensity, result.overdensities.items()), *_ordinary(result)]


def _overdensity(number: int, cluster: Cluster) -> Finding:
    assert cluster.significance is not None and cluster.contrast is not None
    place = listed(
        f"{name} = {error_text(cluster.centre[name], width)}"
        for name, width in cluster.widths.items()
    )
    sentence = (
        f"{cluster.rows:,} rows ({percent(cluster.share)}) form a compact overdensity at {place} "
        f"(median ± width). Its centre is {float(f'{1 + cluster.contrast:.2g}'):,.0f} times as "
        f"dense as the field around it ({cluster.significance:.1f}σ, allowing for the search). "
        f"Figures and files call it cluster {number}."
    )
    strength = 1 - 1 / cluster.significance**2
    figure = overdensity_figure(number)
    return Finding("clusters", sentence, figure, strength, None, tuple(cluster.columns))


def _ordinary(result: Clusters) -> list[Finding]:
    count = len(result.ordinary)
    if count < 2:
        return []
    shares = [f"{100 * cluster.share:.3g}%" for cluster in result.ordinary]
    held = listed(shares)
    if count > _MAX_SHARES_LISTED:
        held = f"from {shares[-1]} to {shares[0]}"
    detail = f"They hold {held} of the sample and differ most in {listed(result.columns)}."
    if result.dip is None:
        method = METHODS[result.method]
        opening = f"As asked, {method} divides the rows into {count} parts."
        detail += " Whether gaps lie between them is not tested."
    else:
        opening = f"The rows form {count} clusters."
        floor = "under 1%" if result.dip < 0.01 else f"{result.dip:.0%}" + " or less" * (count > 2)
        detail += f" Between them, the fitted density falls to {floor} of the lower peak."
    strength, columns = 0.0 if result.dip is None else 1 - result.dip, tuple(result.columns)
    return [Finding("clusters", f"{opening} {detail}", FIGURE_NAME, strength, None, columns)]
