"""A simulated table with a planted cluster and awkward names, and its report."""

import numpy as np
import pandas as pd

from phystour.analysis.contents import open_folder
from phystour.jobs.launch import run_stages
from phystour.jobs.plan import Plan

ROWS, CLUSTER = 700, 120
"""The cluster is the first rows. It differs from the others in the PLANTED columns only."""
PLANTED = ["</script><b>x</b>", '=SUM("a"),$_{']
COLUMNS = ["time", "amplitude", *PLANTED, "angle", "noise", "law"]
KINDS = ["<img src=x onerror=alert(1)>", '@two, "quoted"']
NAME, TITLE = "planted & <i>", "Title </title><u>&amp;"
SECRET = "never-to-be-shared"


def planted_table():
    rng = np.random.default_rng(7)
    normal, shift = rng.standard_normal((8, ROWS)), 7.0 * (np.arange(ROWS) < CLUSTER)
    return pd.DataFrame(
        {
            "time": 1.187e9 + 0.01 * normal[0],
            "amplitude": 1e-27 * np.exp(3 * normal[1]),
            PLANTED[0]: normal[2] + shift,
            PLANTED[1]: normal[3] - shift,
            "angle": np.mod(0.5 * normal[4], 2 * np.pi),
            "noise": normal[5],
            "law": 3 * normal[5] + 0.1 * normal[6],
            "kind": rng.choice(KINDS, ROWS),
            "source_id": 2**62 + np.arange(ROWS),
            "weight": rng.choice([0.25, 1.0], ROWS),
            "password": SECRET,
            "unlisted": normal[7],
        }
    )


def planted_config(folder):
    planted_table().to_parquet(folder / "planted.parquet")
    off = dict.fromkeys(["embed", "pursue", "relations", "outliers", "clusters", "density"], False)
    plain = off | {"overview": False, "animate": False}
    full = {
        "source": str(folder / "planted.parquet"),
        "columns": {
            "use": COLUMNS,
            "drop": ["password"],
            "log": ["amplitude"],
            "periodic": ["angle"],
            "labels": {"law": r"$\Lambda_1$"},
        },
        "weight": "weight",
        "group": "kind",
        "overview": False,
        "pursue": {"indexes": ["entropy"], "views": 1, "effort": 0.2},
        "tours": {
            "kinds": ["grand", "guided", "little", "local", "radial"],
            "stops": 4,
            "slice": 0.2,
            "edges": [[1, 400], [2, 500]],
        },
        "animate": {"frames": 4, "size": 200},
    }
    reduced = plain | {
        "source": {"simulate": "fit_residuals", "rows": 1500},
        "kind": "table",
        "prepare": {"scale": "none", "unit_rows": True, "components": 5},
    }
    one_column = plain | {"source": {"simulate": "excess_noise", "rows": 50}}
    datasets = {NAME: full, "reduced": reduced, "one_column": one_column}
    return {"title": TITLE, "datasets": datasets, "report": {"rows": 1000}}


def prepared(results):
    return results.preparation.apply(results.dataset.values.to_numpy())


class Run:
    """The workflow's jobs, in this process, so that each library is imported once."""

    def __init__(self, config, folder):
        self.config, self.out = config, folder / "out"
        self.plan = Plan(config | {"out": str(self.out)}, folder)
        self.plan.write_requests()

    def everything(self):
        for folder, stages in self.plan.stages.items():
            for name in stages:
                self.job(folder, name)
        return self

    def job(self, folder, name):
        run_stages(self.out, folder, [name])

    def folder(self, name=NAME):
        return next(folder for folder, known in self.plan.names.items() if known == name)

    def results(self, name=NAME):
        return open_folder(self.out / self.folder(name))[0]

    def page(self):
        return (self.out / "report.html").read_text(encoding="utf-8")
