"""How often a view is called significant: in tables with nothing to find, and in planted ones.

python benchmarks/false_alarms.py [--tables 200] [--first-seed 0] [--only NAME]
"""

import argparse

import numpy as np

import phystour
from phystour.findings.views import SIGNIFICANCE_LEVEL
from phystour.simulate.nulls import NULLS
from phystour.simulate.planted import planted


def planted_arguments(shape, columns):
    return lambda rng: {"X": planted(shape, 1_000, columns, rng)[0], "views": 3}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200, help="of each null; a tenth if planted")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--only", default="", help="kinds whose name holds this text")
    options = parser.parse_args()
    # One view is the harder case for a null, as no correction for further views makes it cautious.
    kinds = {name: (make, options.tables) for name, make in NULLS.items()}
    for shape in ("pipe", "sine", "spiral"):
        for columns in (6, 12):
            make = planted_arguments(shape, columns)
            kinds[f"planted {shape}, p = {columns}"] = make, options.tables // 10
    print("| Tables | Significant | Share |\n|---|---|---|")
    for name, (make, count) in kinds.items():
        if options.only in name:
            alarms = 0
            for seed in range(options.first_seed, options.first_seed + count):
                views = phystour.pursue(**make(np.random.default_rng([seed, 2])), seed=seed)
                alarms += any(view.p_value <= SIGNIFICANCE_LEVEL for view in views)
            print(f"| {name} | {alarms} of {count} | {alarms / count:.1%} |", flush=True)


if __name__ == "__main__":
    main()
