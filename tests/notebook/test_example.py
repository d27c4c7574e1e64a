import re

import nbformat
from nbclient import NotebookClient

from phystour.jobs.layout import PROJECT


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(PROJECT / "workflow"))
    notebook = nbformat.read(PROJECT / "examples" / "notebook.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [one.get("data", {}) for cell in notebook.cells for one in cell.get("outputs", ())]
    assert sum("image/png" in one for one in shown) == 2
    degeneracy = re.compile(r"m[12] and m[12] are degenerate")
    assert any(degeneracy.search(one.get("text/html", "")) for one in shown)
    assert any(" stages" in one.get("text/plain", "") for one in shown)
    assert (tmp_path / "results" / "report.html").stat().st_size > 100_000
