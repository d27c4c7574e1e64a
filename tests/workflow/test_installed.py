import os
import subprocess
import sys

from phystour.jobs.layout import PROJECT


def test_a_wheel_runs_outside_the_checkout_in_a_folder_with_a_space(tmp_path, command):
    site, work = tmp_path / "site packages", tmp_path / "my analysis"
    work.mkdir()
    assert (
        command("build", "-t", "wheel", "-d", tmp_path, cwd=PROJECT, module="hatchling").returncode
        == 0
    )
    [wheel] = tmp_path.glob("*.whl")
    assert (
        command("install", "--no-deps", "--target", site, wheel, cwd=work, module="pip").returncode
        == 0
    )
    # One column, so that nothing has to be compiled again.
    (work / "one column.csv").write_text(
        "x\n" + "\n".join(str(0.37 * row % 1) for row in range(60))
    )
    line = [sys.executable, str(site / "bin" / "phystour"), "run", "one column.csv"]
    subprocess.run(line, cwd=work, env=os.environ | {"PYTHONPATH": str(site)}, check=True)
    assert (work / "results" / "one column" / "summary.json").exists()
    assert (work / "results" / "report.html").stat().st_size > 10_000
    assert str(site) in (work / "results" / ".phystour" / "snakemake.log").read_text()
