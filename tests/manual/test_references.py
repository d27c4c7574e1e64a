"""What the manual points to exists, and so do the pages that the code points to."""

import re

import pytest

from manual.pages import DOCS, README, broken_links, links, prose
from phystour.jobs.layout import PROJECT

PAGES = [README, PROJECT / "CHANGELOG.md", PROJECT / "results" / "README.md", *DOCS]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(PROJECT)))
def test_links_and_anchors_lead_somewhere(page):
    assert not broken_links(page)


def test_a_broken_link_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("## The `top`\n[a](#the-top), [b](page.md#bottom), [c](gone.md)")
    assert [anchor or file.name for file, anchor in broken_links(page)] == ["bottom", "gone.md"]


def test_the_readme_leads_to_every_page():
    linked = {file for file, _ in links(README)}
    assert set(DOCS) <= linked | {file for page in linked & set(DOCS) for file, _ in links(page)}


def test_the_pages_that_other_files_name_exist():
    files = [PROJECT / name for name in ("Makefile", "Snakefile", "config.yaml")]
    for folder in ("workflow", "benchmarks", "checks", "examples", "tests"):
        for suffix in ("py", "smk", "js", "jinja", "yaml", "ipynb"):
            files += (PROJECT / folder).rglob(f"*.{suffix}")
    named = {name for file in files for name in re.findall(r"docs/[\w-]+\.md", file.read_text())}
    assert "docs/settings.md" in named
    assert not {name for name in named if not (PROJECT / name).exists()}


def test_the_settings_and_scripts_that_the_manual_names_exist():
    text = "".join(prose(page) for page in (README, *DOCS))
    sections = re.split(r"^## ", (PROJECT / "docs/settings.md").read_text(), flags=re.MULTILINE)
    keys = {
        section.split("\n")[0].strip("`"): re.findall(r"^\| `(\w+)`", section, re.MULTILINE)
        for section in sections
    }
    named = {
        (section, key)
        for section, key in re.findall(r"`(\w+)\.(\w+)[`:]", text)
        if section in keys and key not in ("json", "parquet", "html", "csv", "py")
    }
    assert ("columns", "roles") in named
    assert not {(section, key) for section, key in named if key not in keys[section]}
    scripts = re.findall(r"(?:benchmarks|checks)/\w+\.py", text)
    assert scripts
    assert not [script for script in scripts if not (PROJECT / script).exists()]
