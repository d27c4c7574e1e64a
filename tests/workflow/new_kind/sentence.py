from phystour.skew.stage import Skew

from phystour.present.sentences.finding import Finding


def describe(skew: Skew) -> list[Finding]:
    return [Finding("skew", f"{skew.column} has the skewness {skew.skewness:.1f}.", "skew", 0.5)]
