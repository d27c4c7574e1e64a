"""Chapters → HTML, with the styles and the player's modules inside it."""

import math
from operator import getitem
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from phystour.core.numbers import error_text, interval_latex, number_text
from phystour.core.storage import file_stem
from phystour.core.wording import counted, p_value_text
from phystour.present.overview_text import doubts, kind_and_size
from phystour.present.report import mathml
from phystour.present.report.chapter import Chapter
from phystour.present.report.pictures import data_url, embed_animations
from phystour.present.sentences import views
from phystour.present.sentences.relations import quality
from phystour.relations.relation import figure_name

_HERE = Path(__file__).parent


def render(
    title: str,
    chapters: list[Chapter],
    config: dict[str, Any],
    versions: dict[str, str],
    megabytes: float,
    subjects: str,
) -> str:
    page = template_environment().get_template("page.html.jinja")
    context = {
        "title": title,
        "chapters": chapters,
        "seed": config["seed"],
        "config": yaml.safe_dump(config, sort_keys=False, allow_unicode=True),
        "versions": versions,
        "subjects": subjects,
        **assets(),
    }
    previews = [chapter.previews for chapter in chapters]
    placeholders = {path: "data:," for paths in previews for path in paths}
    room = 1e6 * megabytes - len(page.render(context, previews=placeholders).encode())
    return page.render(context, previews=embed_animations(previews, room))


def assets() -> dict[str, Any]:
    """The `styles` and `modules` that a page with a player holds."""
    return {
        "styles": Markup("\n".join(path.read_text("utf-8") for path in _files("styles"))),
        # An import map lets the modules import each other by name, with no bundler and no server.
        "modules": {
            f"player/{path.name}": data_url("text/javascript", path.read_bytes())
            for path in _files("player")
        },
    }


def _files(folder: str) -> list[Path]:
    return sorted(path for path in (_HERE / folder).iterdir() if path.suffix in (".css", ".js"))


def template_environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "count": lambda value: f"{value:,.0f}",
        "percent": lambda share: f"{100 * share:.3g}%",
        "number": _number,
        "resolved": lambda value, resolution: number_text(value, resolution).replace("-", "−"),
        "interval": lambda ends: mathml.label(interval_latex(*ends)),
        "counted": counted,
        "file_stem": file_stem,
        "item": getitem,
        "named": lambda column, typesetter: typesetter.name(column),
        "doubts": doubts,
        "kind_and_size": kind_and_size,
        "label": mathml.label,
    }
    environment.globals["relation_figure"] = figure_name
    environment.globals["quality"] = quality
    environment.globals["error_text"] = error_text
    environment.globals["p_value_text"] = p_value_text
    environment.globals["view_title"] = views.title
    environment.globals["view_sentence"] = views.sentence
    return environment


def _number(value: float, digits: int = 3) -> str:
    if not math.isfinite(value):
        return "–"
    return f"{float(f'{value:.{digits}g}'):.{max(digits, 6)}g}".replace("-", "−")
