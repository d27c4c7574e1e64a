"""The rating table of every built-in index.

python benchmarks/index_rating.py [SEED]
"""

import sys

from phystour.core.names import INDEXES, SECTION
from phystour.present.figures.rating.table import CRITERIA, SIGNS, scores_by_index
from phystour.projection.indexes.registry import get_index
from phystour.projection.rating.rate import rate
from phystour.settings.rating import RatingSettings


def main(seed: int = 0) -> None:
    indexes = [get_index(name) for name in (*INDEXES, SECTION)]
    table = scores_by_index(*rate(indexes, RatingSettings().rows, seed))
    print("| Index |", " | ".join(heading.partition("\n")[0] for _, heading, _ in CRITERIA), "|")
    print("|---|" + "--:|" * len(CRITERIA))
    for index, scores in table.items():
        cells = [
            f"{form.format(score.value)} {SIGNS[score.mark]}" if score.mark else "not rated"
            for score, (_, _, form) in zip(scores, CRITERIA, strict=True)
        ]
        print(f"| `{index}` |", " | ".join(cells), "|")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
