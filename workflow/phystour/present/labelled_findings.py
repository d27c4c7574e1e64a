"""Findings with their columns' labels: typeset combinations, and what a name like x3 stands for."""

import re
from dataclasses import replace

from phystour.analysis.analysis import Analysis
from phystour.core.wording import listed
from phystour.posterior.constrained import Constrained
from phystour.posterior.tension import Tensions
from phystour.present.labelled_relations import column_labels
from phystour.present.naming import unmarked
from phystour.present.sentences.finding import Finding
from phystour.present.sentences.tension import formula
from phystour.read.samplers.chain_names import name_from_label
from phystour.relations.formula import latex_name


def labelled_finding(finding: Finding, analysis: Analysis) -> Finding:
    dataset, labels = analysis.dataset, column_labels(analysis.dataset)
    if finding.kind == "tension" and finding.columns[1:]:
        found = analysis.result("tension", Tensions).shown[str(finding.figure)].combination
        latex = combination_latex(found.form, found.terms, labels)
        finding = replace(finding, latex=latex, formula=formula(found))
    elif finding.kind == "constrained" and finding.columns[1:]:
        mode = analysis.result("constrained", Constrained).modes[0]
        finding = replace(
            finding, latex=combination_latex(mode.form, mode.terms, labels), formula=mode.formula
        )
    # The column keeps its name, by which configs and other programs know it.
    meanings = [
        f"{name} is {meaning}"
        for name in finding.columns
        if (meaning := name_from_label(name, dataset.metadata_of(name).label))
    ]
    gloss = f" Here {listed(meanings)}." if meanings else ""
    plain = unmarked(finding.sentence)
    marked = finding.sentence if plain + gloss != finding.sentence else None
    return replace(finding, sentence=plain + gloss, marked=marked)


def combination_latex(form: str, terms: dict[str, float], labels: dict[str, str]) -> str:
    parts = []
    for column, term in terms.items():
        name = latex_name(column, labels.get(column))
        if re.search(r"^\d|[-+*/^ ]", re.sub(r"_\{[^{}]*\}|\\rm ", "", name)):
            name = rf"\left({name}\right)"
        size = re.sub(r"e\+?(-?)0*(\d+)", r"\\times 10^{\1\2}", f"{abs(term):.15g}")
        sign = "-" * (term < 0)
        if form == "power":
            parts.append(name if term == 1 else f"{{{name}}}^{{{sign}{size}}}")
        else:
            parts.append(f"{sign or '+'} " + rf"{size}\," * (size != "1") + name)
    return r"\,".join(parts) if form == "power" else " ".join(parts).removeprefix("+ ")
