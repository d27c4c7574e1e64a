"""How often a whole default analysis states something false about a simulated table, and how
often it finds a planted shape.

    python benchmarks/false_alarms.py [--tables 100] [--workers 2] [--only NAME] [--sentences]
"""

import argparse
import os
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
import pandas as pd

import phystour
from nulls import NULLS
from phystour.core.storage import from_plain
from phystour.relations.relation import Relation
from phystour.simulate.planted import SHAPES, planted

KINDS = ("view", "groups", "relation", "clusters", "modes", "mixture", "tails", "outliers")
# A true relation keeps its R² on fresh rows to within this, and each of its terms helps there.
MAX_R2_LOSS, MIN_TERM_GAIN = 0.1, 1.02
# A view is the planted one when both of its axes correlate this well with the planted plane.
MIN_CANONICAL_CORRELATION = 0.9


def summary_of(frame, seed):
    """What summary.json holds after a default run."""
    return phystour.analyse(frame, seed=seed).summary


def false_findings(null, summary):
    """As (kind, sentence). Relations are judged one by one, as a sentence may join several."""
    relations = [stored for stored in summary["relations"] if not holds(stored, null)]
    false = [("relation", stored["formula"]) for stored in relations]
    told = ((finding["kind"], finding["sentence"]) for finding in summary["findings"])
    return false + [finding for finding in told if not is_true(*finding, null, summary)]


def is_true(kind, sentence, null, summary):
    words = sentence.translate(str.maketrans(",.:", "   ")).split()
    # A sentence on modes starts with its column, unless it lists the further ones.
    named = set(words if words[0] == "More" else words[:1]) & set(null.population)
    bimodal = bool(named) and named <= set(null.bimodal)
    components = len(summary["mixtures"].get(words[0], {}).get("components", ()))
    return {
        "relation": True,
        "view": null.has_view,
        "tails": null.heavy_tails,
        "clusters": 1 < null.clusters == len(summary["clusters"]),
        "modes": bimodal,
        "mixture": bimodal and 1 < null.clusters == components,
    }.get(kind, False)


def holds(stored, null):
    if null.linear and stored["form"] != "linear":
        return False
    relation = from_plain(stored, Relation)
    rows = null.population
    # A law of powers says nothing about the zeros of a count.
    if relation.in_logarithms:
        rows = rows[(rows[[relation.target, *relation.terms]] > 0).all(axis=1)]
    target = np.log(rows[relation.target]) if relation.in_logarithms else rows[relation.target]

    def miss(table):
        """Without the farthest hundredth, which a long tail puts beyond any fitted range."""
        squares = np.sort(relation.residual(table) ** 2)
        return squares[: -len(squares) // 100].mean()

    shuffled = (rows.assign(**{name: np.roll(rows[name], 1)}) for name in relation.terms)
    helps = all(miss(table) > MIN_TERM_GAIN * miss(rows) for table in shuffled)
    return helps and 1 - miss(rows) / target.var() >= relation.r2 - MAX_R2_LOSS


def false_alarms(name, seed):
    null = NULLS[name](np.random.default_rng([seed, 2]))
    return false_findings(null, summary_of(null.table, seed))


def is_found(shape, columns, is_sorted, seed):
    """As a significant view of the planted plane."""
    values, plane = planted(shape, 1_000, columns, np.random.default_rng([seed, 3]))
    frame = pd.DataFrame(values).add_prefix("p")
    summary = summary_of(frame.sort_values("p0") if is_sorted else frame, seed)
    truth = np.linalg.qr(values @ plane)[0]
    for view in summary["views"]:
        basis = pd.DataFrame(view["basis"]).T
        seen = np.linalg.qr((frame[basis.index] @ basis).to_numpy())[0]
        if view["significant"] and np.linalg.svdvals(truth.T @ seen)[1] > MIN_CANONICAL_CORRELATION:
            return True
    return False


def print_false_alarms(pool, names, seeds, show_sentences):
    print(f"| Tables with a false finding, of {len(seeds)} | any | {' | '.join(KINDS)} |")
    print("|---" * (len(KINDS) + 2) + "|")
    sentences = []
    for name in names:
        tables = list(pool.map(partial(false_alarms, name), seeds))
        counts = Counter(kind for false in tables for kind in dict(false))
        cells = [sum(map(bool, tables)), *(counts[kind] for kind in KINDS)]
        print(f"| {name} | {' | '.join(map(str, cells))} |", flush=True)
        for seed, false in zip(seeds, tables, strict=True):
            sentences += [f"{name}, seed {seed}: {sentence}" for _, sentence in false]
    if show_sentences:
        print("", *sentences, sep="\n")


def print_power(pool, shapes, seeds):
    layouts = [(6, False), (6, True), (12, False), (12, True)]
    heads = [f"p = {columns}{', sorted' * is_sorted}" for columns, is_sorted in layouts]
    print(f"\n| Found and significant, of {len(seeds)} | {' | '.join(heads)} |")
    print("|---" * (len(layouts) + 1) + "|")
    for shape in shapes:
        found = [sum(pool.map(partial(is_found, shape, *layout), seeds)) for layout in layouts]
        print(f"| planted {shape} | {' | '.join(map(str, found))} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=100, help="of each null; a tenth if planted")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--workers", type=int, help="default: one for each core")
    parser.add_argument("--only", default="", help="rows whose name holds this text")
    parser.add_argument("--sentences", action="store_true", help="print each false finding")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.tables)
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with ProcessPoolExecutor(options.workers, get_context("spawn")) as pool:
        if names := [name for name in NULLS if options.only in name]:
            print_false_alarms(pool, names, seeds, options.sentences)
        if shapes := [shape for shape in SHAPES if options.only in f"planted {shape}"]:
            print_power(pool, shapes, seeds[: max(1, len(seeds) // 10)])


if __name__ == "__main__":
    main()
