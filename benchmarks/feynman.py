"""How many of the 100 formulas of Udrescu and Tegmark (2020, arXiv:1905.11481) are found again.

    python benchmarks/feynman.py [--noise 0 0.01] [--peer SECONDS] [--own] [--list] [NAME ...]

Each table has 1,000 simulated rows, uniform in the published ranges. Gaussian noise is added to y,
as a share of its root mean square, as in SRBench (La Cava et al., 2021). `phystour.find_relations`
is given the table alone, and is not told which column is y. Its `expression` for y is evaluated by
`derive`. With `--peer`, pyoperon is given the same tables, the target, and about that many seconds.
It is credited if any formula on its Pareto front passes, while phystour has one answer.

A formula is judged on 2,000 points, each outside the training ranges, which are widened threefold
at both ends. It counts as recovered when it passes both tests:

- Its numbers are right. Without noise, it is within 1e-4 of the truth at 99% of the points; with
  noise, within the noise level at half of them.
- Its form is right: with its numbers refitted to the truth, it is within 1e-7 at 99% of the points.
  No approximation passes this. The exponents of phystour's formulas are not refitted.

`--own` takes the formulas below instead, which are not among the 100.
"""

import argparse
import ast
import csv
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

import phystour
from phystour.read.columns.formulas import evaluate

ROWS, TEST_ROWS, WIDENING = 1_000, 2_000, 3.0
TURN = (0, 2 * np.pi)
OWN = {
    "energy": ("sqrt(p**2 * c**2 + m**2 * c**4)", {"p": (1, 9), "m": (1, 4), "c": (1, 3)}),
    "chirp mass": ("(a * b)**0.6 / (a + b)**0.2", {"a": (5, 80), "b": (5, 80)}),
    "effective spin": ("(s + q * t) / (1 + q)", {"s": (-1, 1), "t": (-1, 1), "q": (0.1, 1)}),
    "aligned spin": ("a * cos(tilt)", {"a": (0, 1), "tilt": (0, np.pi)}),
    "rotation": ("u * cos(phi) - v * sin(phi)", {"u": (-2, 2), "v": (-2, 2), "phi": TURN}),
    "determinant": ("a * d - b * c", dict.fromkeys("abcd", (-1, 1))),
    "matter density": (
        "(b + c + 0.00064) / h**2",
        {"b": (0.01, 0.04), "c": (0.05, 0.3), "h": (0.5, 0.9)},
    ),
    "expansion": ("H * sqrt(0.7 + m * a**-3)", {"H": (60, 80), "m": (0.1, 0.5), "a": (0.3, 1)}),
    "van der Waals": ("8.314 * T / V - 36 * a / V**2", {"T": (2, 9), "V": (1, 4), "a": (0.1, 2)}),
    "Lennard-Jones": (
        "4 * e * ((s / r)**12 - (s / r)**6)",
        {"e": (1, 3), "s": (1, 1.2), "r": (1.1, 1.8)},
    ),
    "resistors": ("1 / (1 / a + 1 / b + 1 / c)", dict.fromkeys("abc", (10, 900))),
    "Lorentzian": ("A / (1 + (x / w)**2)", {"A": (1, 5), "x": (-4, 4), "w": (0.5, 2)}),
    "resolution": ("sqrt(0.01 / E + n**2 / E**2 + 0.0004)", {"E": (1, 50), "n": (0.1, 0.6)}),
    "impedance": ("sqrt(R**2 + (w * L)**2)", {"R": (1, 9), "w": (1, 4), "L": (0.5, 3)}),
    "Schechter": ("n * (L / S)**-1.25 * exp(-L / S)", {"n": (1, 3), "L": (1, 4), "S": (1, 3)}),
    "range": ("v**2 * sin(radians(2 * a)) / g", {"v": (5, 30), "a": (5, 85), "g": (2, 12)}),
    "transverse mass": (
        "sqrt(2 * p * q * (1 - cos(a - b)))",
        {"p": (20, 90), "q": (20, 90), "a": TURN, "b": TURN},
    ),
    "orbit": ("p / (1 + e * cos(f))", {"p": (1, 5), "e": (0, 0.8), "f": TURN}),
    "escape": (
        "sqrt(1.33e-10 * M * (1 / r - 0.5 / a))",
        {"M": (1e30, 9e30), "r": (1e11, 3e11), "a": (2e11, 8e11)},
    ),
    "phase": ("(a - 2 * b + 1) % (2 * pi)", {"a": TURN, "b": TURN}),
}


def published(shared):
    with (shared / "known/FeynmanEquations.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["Formula"]]
    return {
        row["Filename"]: (
            row["Formula"],
            {
                row[f"v{at}_name"]: (float(row[f"v{at}_low"]), float(row[f"v{at}_high"]))
                for at in range(1, 11)
                if row[f"v{at}_name"]
            },
        )
        for row in rows
    }


def values(expression, frame):
    return evaluate(expression, dict(frame.items())).to_numpy(dtype=float)


def drawn(ranges, rows, rng):
    return pd.DataFrame({name: rng.uniform(*ends, rows) for name, ends in ranges.items()})


def outside(formula, ranges, rng):
    """Points beyond the training range in some column, where the true formula has a value."""
    wide = {
        name: (low * WIDENING if low < 0 else low / WIDENING, high * WIDENING)
        for name, (low, high) in ranges.items()
    }
    frame = drawn(wide, 20 * TEST_ROWS, rng)
    inside = np.all([frame[name].between(*ends) for name, ends in ranges.items()], axis=0)
    return frame[~inside & np.isfinite(values(formula, frame))][:TEST_ROWS].reset_index(drop=True)


def with_parameters(expression):
    """With a name for each number that is no exponent, and those numbers."""
    numbers = []

    class Namer(ast.NodeTransformer):
        def visit_BinOp(self, node):
            if not isinstance(node.op, ast.Pow):
                return self.generic_visit(node)
            return ast.BinOp(self.visit(node.left), node.op, node.right)

        def visit_Constant(self, node):
            numbers.append(float(node.value))
            return ast.Name(f"number_{len(numbers) - 1}")

    tree = Namer().visit(ast.parse(f"1 * ({expression})", mode="eval"))
    return compile(ast.unparse(tree), "formula", "eval"), np.array(numbers)


def is_recovered(expression, formula, points, noise):
    truth = values(formula, points)
    # Where the truth passes through zero, no error is small beside it.
    scale = np.abs(truth) + 0.01 * np.median(np.abs(truth)) + 1e-300

    def errors(predicted):
        return np.nan_to_num((predicted - truth) / scale, nan=1e3).clip(-1e3, 1e3)

    code, numbers = with_parameters(expression)
    names = {name: column.to_numpy() for name, column in points.items()}
    names |= {name: getattr(np, name) for name in ("sqrt", "exp", "log", "sin", "cos", "radians")}

    def refitted(factors):
        named = {f"number_{at}": one for at, one in enumerate(numbers * factors)}
        return errors(eval(code, names | named | {"ln": np.log}))

    # The peer's formulas can be longer than `derive` allows.
    ones = np.ones(len(numbers))
    with np.errstate(all="ignore"):
        as_given = refitted(ones) if len(expression) > 500 else errors(values(expression, points))
        if np.quantile(np.abs(as_given), 0.5 if noise else 0.99) > (noise or 1e-4):
            return False
        # A number of no consequence, such as the peer's offset, may also be refitted to zero.
        idle = [
            np.median(np.abs(refitted(ones - step) - as_given)) < (noise or 1e-4)
            for step in np.eye(len(ones))
        ]
        for best in (ones, ones - idle):
            for width in (1e-2, 1e-6):
                options = {"loss": "cauchy", "f_scale": width, "gtol": 1e-15, "xtol": 1e-14}
                best = least_squares(refitted, best, max_nfev=40, x_scale="jac", **options).x
            if np.quantile(np.abs(refitted(best)), 0.99) < 1e-7:
                return True
    return False


def by_phystour(table, _seconds):
    found = [one for one in phystour.find_relations(table) if one.target == "target"]
    return [one.expression for one in found[:1] if one.expression]


def by_operon(table, seconds):
    """Its whole Pareto front, found on one core."""
    from pyoperon.sklearn import SymbolicRegressor

    inputs = table.drop(columns="target")
    regressor = SymbolicRegressor(
        allowed_symbols="add,sub,mul,div,sqrt,square,exp,log,sin,cos,constant,variable",
        objectives=["r2", "length"],
        optimizer_iterations=5,
        population_size=500,
        pool_size=500,
        max_length=25,
        max_time=seconds,
        generations=10_000,
        n_threads=1,
        random_state=0,
    )
    regressor.fit(np.asfortranarray(inputs, np.float32), table["target"].to_numpy(np.float32))
    trees = [one["tree"] for one in regressor.pareto_front_]
    return [regressor.get_model_string(one, 30, list(inputs)).replace("^", "**") for one in trees]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    parser.add_argument("--noise", type=float, nargs="+", default=[0, 0.01])
    parser.add_argument("--peer", type=int, metavar="SECONDS", help="also run pyoperon")
    parser.add_argument("--own", action="store_true")
    parser.add_argument("--list", action="store_true", help="print every formula that is found")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("names", nargs="*", help="only these formulas")
    options = parser.parse_args()
    formulas = OWN if options.own else published(options.shared)
    methods = {"phystour": by_phystour} | ({"pyoperon": by_operon} if options.peer else {})
    lines = []
    for noise in options.noise:
        results = {method: [] for method in methods}
        for number, (name, (formula, ranges)) in enumerate(formulas.items()):
            if options.names and name not in options.names:
                continue
            rng = np.random.default_rng([options.seed, number])
            table, points = drawn(ranges, ROWS, rng), outside(formula, ranges, rng)
            truth = values(formula, table)
            table["target"] = rng.normal(truth, noise * np.sqrt(np.mean(truth**2)))
            for method, find in methods.items():
                start = time.process_time()
                expressions = find(table, options.peer)
                seconds = time.process_time() - start
                recovered = any(is_recovered(one, formula, points, noise) for one in expressions)
                results[method].append((recovered, seconds))
                if options.list:
                    print(
                        f"{name}, {method}, {seconds:.1f} s, {recovered}: {expressions[-1:]}",
                        flush=True,
                    )
        for method, outcomes in results.items():
            recovered, seconds = np.transpose(outcomes)
            cells = f"{recovered.sum():.0f} of {len(outcomes)} | {np.median(seconds):.2f}"
            lines.append(f"| {method} | {noise:.0%} | {cells} | {seconds.max():.1f} |")
    print("| Method | Noise | Recovered | Median CPU seconds | Most |\n|---|--:|--:|--:|--:|")
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
