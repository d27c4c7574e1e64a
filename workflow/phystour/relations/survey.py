"""All the relations of one table: those worth reporting, and the columns they set aside."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from phystour.core.arrays import Bools
from phystour.core.errors import InputError, unknown_name
from phystour.core.names import TableKind
from phystour.relations import curves
from phystour.relations.candidate import Candidate
from phystour.relations.definitions import define_derived, is_change_of_unit, with_computed
from phystour.relations.describe import describe_asked, describe_found
from phystour.relations.fit import fit_relation
from phystour.relations.relation import Relation, Relations
from phystour.relations.search import Discovery, Search
from phystour.relations.statements import Statement, with_degeneracies
from phystour.relations.sums.finder import MAX_COLUMNS
from phystour.relations.table import Table
from phystour.relations.weak import MAX_CURVE_TARGETS
from phystour.settings.relations import RelationsSettings

_MIN_ROWS = 5
_EXACT_LAWS_REPORTED = 20
_MAX_NAMES_IN_A_REASON = 6
_FORMS = {
    "linear": "a linear law in",
    "power": "a power law in",
    "curve": "a curve of",
    "sum": "a formula in",
}


def survey(
    table: Table,
    settings: RelationsSettings,
    derived: Bools,
    nuisance: Bools,
    kind: TableKind,
) -> Relations:
    is_posterior = kind == "posterior"
    asked = [answer(table, question.target, question.terms) for question in settings.ask]
    if len(table.values) < _MIN_ROWS or len(table.names) < 2:
        note = f"No relations were sought: that needs two columns and {_MIN_ROWS} rows."
        return Relations(asked, {}, [note])
    definitions = define_derived(table, derived)
    # In other tables a column may have been derived so that a law could use it.
    searched = table.without(definitions.determined) if is_posterior else table
    discoveries = Search(searched, settings.min_r2, is_sample=kind != "table").run()
    set_aside = {
        table.names[one.candidate.target]: _reason(table, one.candidate)
        for one in discoveries
        if one.candidate.sets_aside
    }
    for column in np.flatnonzero(definitions.determined):
        set_aside.setdefault(table.names[column], "is derived from other columns")
    if is_posterior:
        definitions = with_computed(searched, definitions, discoveries)
    statements = [
        Statement(one.candidate, partial(_describe, searched, one, discoveries[:position]))
        for position, one in enumerate(discoveries)
        if not definitions.restated_by(one.candidate)
    ]
    if is_posterior:
        statements = with_degeneracies(table, statements, definitions, nuisance)
    relations = [statement.describe() for statement in _best(table, statements, settings.most)]
    notes = []
    if len(relations) < len(statements):
        notes.append(
            f"Of {len(statements):,} relations, the best {len(relations)} are reported; "
            "'relations: most' changes that."
        )
    relations = [replace(one, definition=is_change_of_unit(one)) for one in relations]
    for formula in definitions.formulas.values():
        relations.append(replace(fit_relation(table, formula), definition=True))
    if len(table.names) - len(set_aside) > MAX_COLUMNS:
        notes.append(
            f"Sums of products were sought among the {MAX_COLUMNS} most correlated columns."
        )
    if table.size < curves.MIN_ROWS:
        notes.append(f"No curves were sought: that needs {curves.MIN_ROWS} effective rows.")
    elif len(table.names) - len(set_aside) > MAX_CURVE_TARGETS:
        notes.append(
            f"Loose curves, and curves of several columns, were sought for the "
            f"{MAX_CURVE_TARGETS} most promising targets only."
        )
    return Relations(relations + asked, set_aside, notes)


def answer(table: Table, target: str, terms: Sequence[str]) -> Relation:
    for name in (target, *terms):
        if name not in table.names:
            raise unknown_name("coordinate", name, table.names)
    if len({target, *terms}) <= len(terms):
        raise InputError(f"A column appears twice in the relation asked for '{target}'.")
    if len(table.values) < (needed := max(_MIN_ROWS, len(terms) + 3)):
        raise InputError(f"The relation asked for '{target}' needs at least {needed} rows.")
    columns = [table.names.index(name) for name in terms]
    return describe_asked(table, table.names.index(target), columns)


def _describe(table: Table, discovery: Discovery, earlier: list[Discovery]) -> Relation:
    found = discovery.candidate
    return describe_found(table, found, discovery.allowed, _spare(table, found.target, earlier))


def _best(table: Table, statements: list[Statement], most: int) -> Iterator[Statement]:
    room = {
        "exact": max(_EXACT_LAWS_REPORTED, most),
        "curve": most,
        "formula": most,
        "copy": -(-most // 2),
    }
    for statement in statements:
        kind = "formula" if statement.is_degeneracy else _kind(table, statement.candidate)
        room[kind] -= 1
        if room[kind] >= 0:
            yield statement


def _kind(table: Table, found: Candidate) -> str:
    """Near copies of a column come by the dozen in some tables, and must not crowd out the rest."""
    if found.exact or found.form == "curve":
        return "exact" if found.exact else "curve"
    single = len(found.columns) == 1
    return "copy" if single and fit_relation(table, found).is_near_copy else "formula"


def _spare(table: Table, target: int, earlier: list[Discovery]) -> Bools:
    """Every column but copies, and those described through the target, which would restate that."""
    spare = table.spaces["linear"].targets.copy()
    laws, tied = [discovery.candidate for discovery in earlier], {target}
    while more := {law.target for law in laws if tied.intersection(law.columns)} - tied:
        tied |= more
    copies = [law.target for law in laws if law.exact and len(law.columns) == 1]
    spare[[*tied, *copies]] = False
    return spare


def _reason(table: Table, found: Candidate) -> str:
    names = ", ".join(table.names[column] for column in found.columns)
    if len(found.columns) > _MAX_NAMES_IN_A_REASON:
        names = f"{len(found.columns)} other columns"
    quality = "exactly" if found.exact else f"with held-out R² = {min(found.r2, 0.9999):.4f}"
    form = "an exponential law in" if found.exponential else _FORMS[found.form]
    return f"follows {form} {names} {quality}"
