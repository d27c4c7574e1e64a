"""A posterior's laws and degeneracies as one list, in which each phenomenon stands once."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from phystour.core.arrays import Bools
from phystour.relations.candidate import Candidate
from phystour.relations.definitions import Definitions
from phystour.relations.degeneracies import Degeneracy, DegeneracySearch
from phystour.relations.describe import describe_degeneracy
from phystour.relations.relation import Relation
from phystour.relations.table import Table

# A longer law is stated beside a degeneracy only if it cuts the scatter by this factor.
_WORTH_ITS_TERMS = 2.5


@dataclass(frozen=True)
class Statement:
    candidate: Candidate
    describe: Callable[[], Relation]
    """That takes time, so it is done only for those that are reported."""
    is_degeneracy: bool = False


def with_degeneracies(
    table: Table, laws: list[Statement], definitions: Definitions, nuisance: Bools
) -> list[Statement]:
    """Tightest first, and those of nuisance parameters last."""

    def stated(found: Degeneracy, longer: list[Candidate]) -> Statement:
        describe = partial(describe_degeneracy, table, found, longer)
        return Statement(found.candidate, describe, is_degeneracy=True)

    def order(statement: Statement) -> tuple[bool, float]:
        law = statement.candidate
        return nuisance[[law.target, *law.columns]].mean() >= 0.5, law.unexplained

    search, degeneracies = DegeneracySearch(table, definitions, nuisance), []
    explained = [law.candidate for law in laws]
    for found in search.within_families():
        pair, family = found.candidate, set(found.family)
        rivals = [law for law in explained if law.target in family and family & {*law.columns}]
        if any(_says_more(law, pair) for law in rivals):
            continue
        replaced = [
            law
            for law in rivals
            if len(law.columns) == 1
            or nuisance[list(law.columns)].any()
            or _gain(law, pair) < _WORTH_ITS_TERMS
        ]
        laws = [law for law in laws if not any(law.candidate is one for one in replaced)]
        longer = [law for law in replaced if len(law.columns) > 1 or law.form == "curve"]
        degeneracies.append(stated(found, longer))
    links = search.between_families(explained)
    return sorted([*laws, *degeneracies, *(stated(link, []) for link in links)], key=order)


def _says_more(law: Candidate, pair: Candidate) -> bool:
    """It is a curve that no formula follows, or it ties the family in columns of its own."""
    if len(law.columns) == 1:
        return law.form == "curve" and _gain(law, pair) >= _WORTH_ITS_TERMS
    return not {pair.target, *pair.columns} <= {law.target, *law.columns}


def _gain(law: Candidate, pair: Candidate) -> float:
    if law.target == pair.target:
        return math.exp(pair.cost - law.cost)
    return pair.unexplained / law.unexplained
