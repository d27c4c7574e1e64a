"""Clusters in plain words."""

from phystour.clusters.result import FIGURE_NAME, Clusters
from phystour.core.wording import listed
from phystour.present.sentences.finding import Finding

METHODS = {"mixture": "a Gaussian mixture", "kmeans": "k-means"}
_MAX_SHARES_LISTED = 6


def describe(result: Clusters) -> list[Finding]:
    count = len(result.clusters)
    if count < 2:
        return []
    shares = [f"{100 * cluster.share:.3g}%" for cluster in result.clusters]
    held = listed(shares)
    if count > _MAX_SHARES_LISTED:
        held = f"from {shares[-1]} to {shares[0]}"
    detail = f"They hold {held} of the sample and differ most in {listed(result.columns)}."
    if result.dip is None:
        method = METHODS[result.method]
        opening = f"As asked, {method} divides the rows into {count} parts, with no test of a gap."
    else:
        opening = f"The rows form {count} clusters, with a dip in density between each pair."
    strength, columns = 0.0 if result.dip is None else 1 - result.dip, tuple(result.columns)
    return [Finding("clusters", f"{opening} {detail}", FIGURE_NAME, strength, None, columns)]
