"""A whole run and a notebook's findings beside a bare GetDist corner plot, and an idle run beside
an empty Snakemake one.

python benchmarks/overhead.py PATH/TO/samples.csv        (needs getdist)
"""

import compileall
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import phystour
from timing import best_seconds
from usage import PHYSTOUR

CORNER_PLOT = """\
import sys, pandas
from getdist import MCSamples, plots
table = pandas.read_csv(sys.argv[1])
plotter = plots.get_subplot_plotter()
plotter.triangle_plot(MCSamples(samples=table.to_numpy(), names=list(table)), filled=True)
plotter.export("corner.png")
"""
FINDINGS = "import sys, phystour; print(phystour.analyse(sys.argv[1]).findings)"


def main(table):
    # pip does this for an installed package, as it has for the peer, but not for a clone.
    compileall.compile_dir(Path(phystour.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:

        def run(*command):
            subprocess.run(command, cwd=folder, check=True, capture_output=True)

        def whole_run():
            shutil.rmtree(Path(folder, "results"), ignore_errors=True)
            run(*PHYSTOUR, "run", table)

        Path(folder, "Snakefile").write_text("rule all:\n    input: []\n")
        corner = best_seconds(lambda: run(sys.executable, "-c", CORNER_PLOT, table))
        whole = best_seconds(whole_run, repeats=2)
        findings = best_seconds(lambda: run(sys.executable, "-c", FINDINGS, table))
        empty = best_seconds(lambda: run(sys.executable, "-m", "snakemake", "--cores", "all"), 5)
        idle = best_seconds(lambda: run(*PHYSTOUR, "run", table), 5)
    print("| phystour | Seconds | Peer | Seconds | Ratio |\n|---|--:|---|--:|--:|")
    for ours, seconds, peer, theirs in (
        ("A whole run", whole, "A script that draws GetDist's corner plot", corner),
        ("A fresh Python that prints the findings", findings, "The same script", corner),
        ("A run with nothing to do", idle, "An empty Snakemake run", empty),
    ):
        print(f"| {ours} | {seconds:.2f} | {peer} | {theirs:.2f} | {seconds / theirs:.2f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
