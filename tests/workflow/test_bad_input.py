import pytest

from phystour.jobs.layout import EXAMPLES


@pytest.mark.parametrize(
    ("dataset", "message"),
    [
        ("{source: missing.csv}", "missing.csv"),
        ("{source: ring.csv, columns: {drop: [m_3]}}", "Did you mean 'm_2'"),
        ("{source: ring.csv, embedd: false}", "Did you mean 'embed'"),
        ("{source: ring.csv, pursue: {indexes: [nowhere:index]}}", "nowhere:index"),
        ("{source: words.csv}", "numeric"),
    ],
)
def test_bad_input_gets_one_message_and_no_traceback(
    command, tmp_path, write_ring, dataset, message
):
    write_ring(tmp_path / "ring.csv")
    (tmp_path / "words.csv").write_text("name,kind\n" + "up,quark\ndown,quark\ntau,lepton\n" * 5)
    (tmp_path / "config.yaml").write_text(f"datasets:\n  a: {dataset}\n")
    outcome = command("run", "config.yaml", cwd=tmp_path)
    assert outcome.returncode == 1
    assert outcome.stdout.count("error:") == 1
    assert message in outcome.stdout
    assert "Traceback" not in outcome.stdout
    assert not list(tmp_path.glob("results/*/*.json"))


def test_example_prints_a_bundled_config(command, tmp_path):
    assert command("example", "lecture", cwd=tmp_path).stdout == EXAMPLES["lecture"].read_text()
    assert "Did you mean 'published'" in command("example", "publish", cwd=tmp_path).stdout


def test_several_files_are_not_taken_for_snakemakes_arguments(command, tmp_path):
    assert "list them under 'source'" in command("run", "a.csv", "b.csv", cwd=tmp_path).stdout
