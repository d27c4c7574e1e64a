"""One analysis, followed through its life in a folder whose name has a space."""

import json
import os
import re
import shutil
import signal
import time

import pytest

CONFIG = """\
datasets:
  my ring:
    source: "my {ring}.csv"
    pursue: {views: 1}
    tours: [guided]
    animate: {frames: 4, size: 200}
"""
OFF = "overview", "embed", "pursue", "relations", "outliers", "clusters", "density", "tours"
SPARE = json.dumps({"source": "spare.csv"} | dict.fromkeys(OFF, False))


@pytest.fixture(scope="module")
def finished(tmp_path_factory, command, write_ring):
    folder = tmp_path_factory.mktemp("an analysis")
    write_ring(folder / "my {ring}.csv")
    (folder / "config.yaml").write_text(CONFIG)
    outcome = command("run", "config.yaml", "--cores", 1, cwd=folder)
    assert outcome.returncode == 0, outcome.stdout
    kept = shutil.copytree(folder, tmp_path_factory.mktemp("kept"), dirs_exist_ok=True)
    return kept, folder, outcome.stdout


@pytest.fixture
def folder(finished):
    """The analysis as it stood after its first run."""
    kept, folder, _ = finished
    shutil.rmtree(folder)
    return shutil.copytree(kept, folder)


def planned_jobs(command, folder):
    text = command("run", "config.yaml", "--", "--dry-run", cwd=folder).stdout
    return set(re.findall(r"log: .*?([\w-]+)\.log", text))


def numbers(folder):
    files = (path for path in (folder / "results" / "my ring").rglob("*") if path.is_file())
    kept = (path for path in files if path.suffix in (".json", ".parquet", ".csv"))
    return {str(path.relative_to(folder)): path.read_bytes() for path in kept}


def test_a_run_tells_its_findings_and_keeps_to_the_users_dataset(finished, folder):
    told = finished[-1]
    assert "The rows lie on a ring" in told
    assert str(folder / "results" / "report.html") in told
    [summary] = (folder / "results").glob("*/summary.json")
    content = json.loads(summary.read_text())
    assert (content["rows_read"], content["columns"]) == (300, ["m 1", "m_2", "χ", "$x"])
    assert content["views"][0]["p_value"] <= 0.05
    assert (summary.parent / "animations" / "guided-entropy-1.mp4").stat().st_size > 1_000


def test_a_second_run_does_nothing_even_after_a_touch(command, folder):
    before = (folder / "results" / "report.html").stat().st_mtime_ns
    (folder / "my {ring}.csv").touch()
    assert "Nothing to be done" in command("run", "config.yaml", cwd=folder).stdout
    assert (folder / "results" / "report.html").stat().st_mtime_ns == before


def test_a_changed_setting_reruns_only_what_depends_on_it(command, folder):
    (folder / "config.yaml").write_text(CONFIG + "    embed: {tsne: {perplexity: 10}}\n")
    assert planned_jobs(command, folder) == {"embed", "draw-overview", "summarise", "report"}
    (folder / "config.yaml").write_text(CONFIG)
    assert "Nothing to be done" in command("run", "config.yaml", cwd=folder).stdout


def test_a_new_label_is_shown_without_a_new_search(command, folder):
    report, views = folder / "results" / "report.html", folder / "results/my ring/views.json"
    assert "first mass" not in report.read_text()
    searched = views.stat().st_mtime_ns
    (folder / "config.yaml").write_text(CONFIG + "    columns: {labels: {m 1: first mass}}\n")
    assert command("run", "config.yaml", cwd=folder).returncode == 0
    assert "first mass" in report.read_text()
    assert views.stat().st_mtime_ns == searched


def test_a_stage_that_is_switched_off_leaves_no_picture_to_be_shared(command, folder):
    results = folder / "results" / "my ring"
    pictures = [results / "figures/modes.csv", results / "animations/guided-entropy-1.gif"]
    assert all(picture.exists() for picture in pictures)
    (own := results / "figures" / "mine.pdf").touch()
    config = CONFIG.replace("{frames: 4, size: 200}", "false\n    density: false")
    (folder / "config.yaml").write_text(config)
    assert command("run", "config.yaml", cwd=folder).returncode == 0
    assert not any(picture.exists() for picture in pictures)
    assert own.exists()
    assert (results / "figures/corner.pdf").exists()


def test_an_input_replaced_by_an_older_file_is_read_again(command, folder, write_ring):
    write_ring(folder / "my {ring}.csv", seed=1)
    os.utime(folder / "my {ring}.csv", (1e9, 1e9))
    assert {"read", "search", "summarise"} <= planned_jobs(command, folder)


def test_a_bad_file_leaves_earlier_results_and_other_datasets_alone(command, folder, write_ring):
    before, report = numbers(folder), (folder / "results" / "report.html").read_bytes()
    write_ring(folder / "spare.csv")
    (folder / "my {ring}.csv").write_text("a,b\n1,2\n3\n")
    (folder / "config.yaml").write_text(f"{CONFIG}  spare: {SPARE}\n")
    outcome = command("run", "config.yaml", cwd=folder)
    assert outcome.returncode == 1
    assert outcome.stdout.count("error:") == 1
    assert "read.log" in outcome.stdout
    assert numbers(folder) == before
    assert (folder / "results" / "report.html").read_bytes() == report
    assert (folder / "results" / "spare" / "summary.json").exists()


def test_a_killed_run_on_two_cores_resumes_to_the_same_numbers(command, finished, folder):
    shutil.rmtree(folder / "results")
    process = command("run", "config.yaml", "--cores", 2, cwd=folder, wait=False)
    while not (folder / "results/my ring/logs/search.log").exists() and process.poll() is None:
        time.sleep(0.05)
    assert "Another run is writing" in command("run", "config.yaml", cwd=folder).stdout
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert not (folder / "results" / "report.html").exists()
    outcome = command("run", "config.yaml", "--cores", 2, cwd=folder)
    assert outcome.returncode == 0, outcome.stdout
    assert "Read 300 rows" not in outcome.stdout
    assert numbers(folder) == numbers(finished[0])


def test_results_that_were_taken_away_or_cut_short_are_made_again(command, folder):
    results = folder / "results" / "my ring"
    before, report = numbers(folder), (folder / "results" / "report.html").read_bytes()
    (results / "figures" / "modes.pdf").unlink()
    for name in ("summary.json", "outliers.parquet", "../report.html"):
        os.truncate(results / name, 40)
    outcome = command("run", "config.yaml", cwd=folder)
    assert (results / "figures" / "modes.pdf").exists(), outcome.stdout
    assert numbers(folder) == before
    assert (folder / "results" / "report.html").read_bytes() == report
    assert "Searching" not in outcome.stdout


def test_results_whose_records_were_lost_are_not_trusted(command, folder):
    for hidden in (folder / "results").glob(".*"):
        shutil.rmtree(hidden)
    assert {"read", "search", "summarise"} <= planned_jobs(command, folder)


def test_the_report_of_other_data_is_kept(command, folder, write_ring):
    first = (folder / "results" / "report.html").read_bytes()
    write_ring(folder / "spare.csv")
    (folder / "config.yaml").write_text(f"datasets: {{spare: {SPARE}}}")
    told = command("run", "config.yaml", cwd=folder).stdout
    [kept] = (folder / "results").glob("report-*.html")
    assert kept.read_bytes() == first
    assert str(kept) in told
    (folder / "config.yaml").write_text(f"title: Again\ndatasets: {{spare: {SPARE}}}")
    assert command("run", "config.yaml", cwd=folder).returncode == 0
    assert [*(folder / "results").glob("report-*.html")] == [kept]


def test_a_run_needs_no_home_and_leaves_the_users_own_files(command, tmp_path, write_ring):
    write_ring(tmp_path / "spare.csv")
    (tmp_path / "config.yaml").write_text(f"datasets: {{spare: {SPARE}}}")
    own = [tmp_path / "out" / name for name in ("logs/report.log", "receipts/report")]
    for file in own:
        file.parent.mkdir(parents=True)
        file.write_text("mine")
    # Not even root can write below a file.
    home = {"HOME": str(own[0]), "XDG_CACHE_HOME": ""}
    outcome = command("run", "config.yaml", "--out", "out", cwd=tmp_path, **home)
    assert outcome.returncode == 0, outcome.stdout
    assert [file.read_text() for file in own] == ["mine", "mine"]
