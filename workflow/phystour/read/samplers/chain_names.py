"""Names, LaTeX labels and bounds from the small files beside a sampler's chains."""

import math
import re
from dataclasses import replace
from typing import Any

import yaml

from phystour.core.dataset import ColumnMetadata
from phystour.core.errors import InputError
from phystour.read.priors.cobaya import cobaya_prior
from phystour.read.priors.cosmomc import cosmomc_prior
from phystour.read.priors.montepython import montepython_prior
from phystour.read.priors.stated import StatedPrior
from phystour.read.sources.runs import Run
from phystour.read.table import Provenance, Table

_MONTEPYTHON_PARAMETER = re.compile(
    r"""^data\.parameters\[['"](.+?)['"]\]\s*=\s*\[[^,]*,([^,]*),([^,]*),""", re.MULTILINE
)
_MONTEPYTHON_ROLE = re.compile(
    r"""^data\.parameters\[['"](.+?)['"]\]\s*=\s*\[[^\]#]*['"](nuisance|derived)\w*['"]""",
    re.MULTILINE,
)


def parameter_names(run: Run) -> dict[str, str]:
    """Name → LaTeX, from .paramnames. A star marks a derived parameter."""
    lines = (
        line.partition("#")[0].split(None, 1) for line in _text(run, ".paramnames").splitlines()
    )
    # CosmoMC's files spell a backslash as an exclamation mark.
    return {
        name.rstrip("*"): "".join(latex).strip().replace("!", "\\")
        for name, *latex in filter(None, lines)
    }


def name_from_label(name: str, label: str | None) -> str | None:
    """As plain text, for a column whose own name, such as x3, says nothing."""
    if not (label and re.fullmatch(r"(x|p|param)_?\d+", name)):
        return None
    text = re.sub(r"\\(math[a-z]+|text|rm|left|right)(?![a-zA-Z])\s*|\\\W", "", label)
    text = re.sub(r"(\^\{\d+\})", r"\1 ", re.sub(r"\s*\}", "}", text))
    text = " ".join(re.sub(r"[$\\{}]", "", text).split())
    return text if text.replace("_", "") != name.replace("_", "") else None


def parameter_metadata(run: Run) -> dict[str, ColumnMetadata]:
    labels = parameter_names(run)
    if ".paramnames" in run.extras and run.extras[".paramnames"].stem.endswith("_"):
        # MontePython puts the unit in front: its 10^{-9}A_s is A_s / 10^{-9}.
        labels = {name: re.sub(r"^10\^\{-", "10^{", latex) for name, latex in labels.items()}
    metadata = {name: ColumnMetadata(as_maths(latex)) for name, latex in labels.items()}
    for name, about in _section(_cobaya_info(run), "params").items():
        if isinstance(about, dict):
            metadata[name] = _cobaya_metadata(about)
    for name, *texts in _MONTEPYTHON_PARAMETER.findall(_text(run, "log.param")):
        # MontePython writes -1 or None for no bound.
        lower, upper = (None if text.strip() == "-1" else as_bound(text) for text in texts)
        # .paramnames has no star in 100*theta_s, where it would mean "derived".
        name = name if name in labels else name.replace("*", "")
        metadata[name] = replace(metadata.get(name, ColumnMetadata()), lower=lower, upper=upper)
    for fields in map(str.split, _text(run, ".ranges").splitlines()):
        if len(fields) >= 3:
            periodic = fields[3:4] != [] and fields[3].lower() in ("periodic", "t", "true")
            label = metadata.get(fields[0], ColumnMetadata()).label
            metadata[fields[0]] = ranged(ColumnMetadata(label), fields[1], fields[2], periodic)
    return metadata


def stated_roles(run: Run) -> dict[str, str]:
    """The parameters that the run's files call derived, or give to a likelihood as its own."""
    firsts = (line.split()[0] for line in _text(run, ".paramnames").splitlines() if line.strip())
    roles = {name.rstrip("*"): "derived" for name in firsts if name.endswith("*")}
    for name, role in _MONTEPYTHON_ROLE.findall(_text(run, "log.param")):
        roles[name.replace("*", "")] = "nuisance" if role == "nuisance" else "derived"
    return roles | _cobaya_roles(_cobaya_info(run))


def _cobaya_roles(info: dict[str, Any]) -> dict[str, str]:
    def inputs(kind: str) -> set[str]:
        parts = (part for part in _section(info, kind).values() if isinstance(part, dict))
        return {name for part in parts for name in part.get("input_params") or ()}

    # Without a theory code, the likelihood's parameters are the model's.
    own = inputs("likelihood") - inputs("theory") if inputs("theory") else set()
    added = _section(_section(_section(info, "post"), "add"), "params")
    roles = dict.fromkeys(own, "nuisance")
    for name, about in (added | _section(info, "params")).items():
        if name not in own and not (isinstance(about, dict) and "prior" in about):
            roles[name] = "derived"
    return roles


def stated_prior(run: Run, table: Table) -> StatedPrior | None:
    if "params" in (info := _cobaya_info(run)):
        return cobaya_prior(info)
    if "log.param" in run.extras:
        return montepython_prior(_text(run, "log.param"))
    if table.format == "MontePython chains":
        return None
    ranges = dict.fromkeys(parameter_names(run), (as_bound(None), as_bound(None)))
    for name, *ends in (line.split()[:3] or [""] for line in _text(run, ".ranges").splitlines()):
        if name in ranges and len(ends) == 2:
            ranges[name] = as_bound(ends[0]), as_bound(ends[1])
    derived = [name for name, role in stated_roles(run).items() if role == "derived"]
    settings = _text(run, ".inputparams") or _text(run, ".ini")
    return cosmomc_prior(ranges, derived, table.columns, settings)


def sampler_state(run: Run) -> tuple[Provenance, float]:
    """What the run's files say that its rows are, and the temperature at which the chains ran."""
    info = _cobaya_info(run)
    properties = dict(re.findall(r"^(\w+) *= *(\S+)", _text(run, ".properties.ini"), re.MULTILINE))
    skipped = as_bound(_section(info, "post").get("skip"))
    burnt = bool(skipped) or properties.get("burn_removed", "").upper().startswith("T")
    samplers = _section(info, "sampler")
    if "polychord" in samplers or properties.get("sampler") == "nested":
        return "nested", 1.0
    # Cobaya cools the chains that it post-processes.
    mcmc = {} if "post" in info else _section(samplers, "mcmc")
    temperature = as_bound((mcmc | properties).get("temperature")) or 1.0
    return "chains" if burnt else "raw_chains", temperature


def ranged(metadata: ColumnMetadata, lowest: Any, highest: Any, periodic: bool) -> ColumnMetadata:
    lower, upper = as_bound(lowest), as_bound(highest)
    if periodic and lower is not None and upper is not None and upper > lower:
        return replace(metadata, period=upper - lower)
    return replace(metadata, lower=lower, upper=upper)


def as_bound(given: Any) -> float | None:
    try:
        bound = float(given)
    except (TypeError, ValueError):
        return None
    return bound if math.isfinite(bound) else None


def _cobaya_info(run: Run) -> dict[str, Any]:
    """After post-processing, only the input names the sampler and the rows that were skipped."""
    return _yaml(run, ".input.yaml") | _yaml(run, ".updated.yaml")


def _yaml(run: Run, ending: str) -> dict[str, Any]:
    try:
        # The base loader makes only strings, lists and dicts, whatever tags the file has.
        info = yaml.load(_text(run, ending), yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{run.extras[ending].name}, line {line}: {error.problem}.") from None
    return info if isinstance(info, dict) else {}


def _section(info: dict[str, Any], key: str) -> dict[str, Any]:
    return info[key] if isinstance(info.get(key), dict) else {}


def _cobaya_metadata(about: dict[str, Any]) -> ColumnMetadata:
    prior = about.get("prior", about)
    if isinstance(prior, list) and len(prior) == 2:
        prior = {"min": prior[0], "max": prior[1]}
    if not isinstance(prior, dict):
        prior = {}
    lower, upper = prior.get("min"), prior.get("max")
    start, width = as_bound(prior.get("loc")), as_bound(prior.get("scale"))
    if prior.get("dist", "uniform") == "uniform" and start is not None and width is not None:
        lower, upper = start, start + width
    periodic = str(about.get("periodic")).lower() == "true"
    return ranged(ColumnMetadata(as_maths(str(about.get("latex", "")))), lower, upper, periodic)


def as_maths(latex: str) -> str | None:
    return f"${latex.strip('$')}$" if latex.strip("$") else None


def _text(run: Run, ending: str) -> str:
    return run.extras[ending].read_text(encoding="utf-8-sig") if ending in run.extras else ""
