"""Views in plain words: what was found, in which parameters, how large and how sure."""

from phystour.core.wording import counted, listed, p_value_text
from phystour.present.sentences.finding import Finding
from phystour.present.sentences.shapes import named_columns, shape_sentences, shape_title, term
from phystour.projection.views import ReportedView, Views

_SHARE_NAMED = 0.98
_MAX_MAIN_DRIVERS = 4
_MAX_TERMS_SPELT_OUT = 6
_STRENGTH_OF_A_NAMED_PAIR = 0.3
_HEAVY_TAILS = (
    "The table has heavy tails in every direction: a row that is far out in one column tends to be "
    "far out in the others. No combination of columns shows more than that."
)


def figure_name(view: ReportedView) -> str:
    return f"view-{view.name}"


def title(view: ReportedView) -> str:
    if view.groups:
        return f"Where the groups of '{view.groups}' differ most"
    if view.description:
        return shape_title(view.shape, view.description)
    return "A pattern of no simple shape" if view.significant else "No confirmed pattern"


def describe(result: Views) -> list[Finding]:
    told = [view for view in result.views if view.significant or view.p_value is None]
    names = {view.name for view in told}
    findings = [Finding("tails", _HEAVY_TAILS, None, 0.5)] if result.heavy_tails else []
    pairs_told: list[list[str]] = []
    for view in told:
        pair = None if view.groups else view.best_pair
        if view.same_as in names or (pair and _is_matched(view) and pair.axes in pairs_told):
            continue
        if pair and (_is_matched(view) or set(pair.axes) <= set(view.drivers)):
            pairs_told.append(pair.axes)
        kind = "groups" if view.groups else "view"
        columns = pair.axes if pair and _is_matched(view) else list(view.drivers)
        if view.description and not view.groups:
            columns = named_columns(view.description) or columns
        findings.append(
            Finding(kind, sentence(view), figure_name(view), _strength(view), None, tuple(columns))
        )
    return findings


def sentence(view: ReportedView) -> str:
    """For a view that passes its test, or needs none."""
    return _of_groups(view) if view.groups else _of_structure(view)


def _is_matched(view: ReportedView) -> bool:
    return view.is_pair or bool(view.best_pair and view.best_pair.matches)


def _strength(view: ReportedView) -> float:
    if _is_matched(view) and not view.groups:
        # Clusters have a finding of their own, which a plain pair would only repeat.
        is_news = view.shape not in ("other", "clusters")
        return is_news * _STRENGTH_OF_A_NAMED_PAIR / view.rank
    return (0.5 if view.is_pair or view.p_value is None else 1.0) / view.rank


def _of_structure(view: ReportedView) -> str:
    assert view.p_value is not None
    test = p_value_text(view.p_value, view.p_is_bound)
    if view.best_pair is None:
        return (
            f"A thin slice through the rows, in {_columns(view)}, looks different from the rows "
            f"around it, as it would at a hollow or a dense core ({test})."
        )
    if view.description:
        first, more = shape_sentences(view.shape, view.description, _plane(view))
        return f"{first} ({test}).{more}{_beside_a_corner_plot(view)}"
    return (
        f"The rows form a pattern in {_plane(view)} that neither the columns' own distributions "
        f"nor their correlations explain ({test}).{_beside_a_corner_plot(view)}"
    )


def _plane(view: ReportedView) -> str:
    pair, found = view.best_pair, view.description
    if found and found.columns:
        return f"the plot of {' against '.join(term(name, found) for name in found.columns[::-1])}"
    if pair and _is_matched(view) and not found:
        return f"the plot of {' against '.join(pair.axes[::-1])}"
    if view.shape not in ("ring", "clump"):
        return f"a combination of {_columns(view)}"
    if _used(view) > _MAX_TERMS_SPELT_OUT:
        return f"the figure's u and v, which combine {_columns(view)}"
    return f"u = {view.formulas[0]} and v = {view.formulas[1]}, each taken from its mean"


def _beside_a_corner_plot(view: ReportedView) -> str:
    assert view.best_pair is not None
    axes = view.best_pair.axes
    if view.is_pair:
        return " A corner plot shows it too."
    if view.best_pair.matches:
        return f" The plot of {axes[1]} against {axes[0]} shows it too." * bool(view.description)
    found = view.description
    if found and found.sums:
        smallest = [named_columns(found), *(edge.terms for edge in found.edges)]
        if min(map(len, smallest)) <= 2:
            return ""
    if view.best_pair.among_all:
        kind = "columns" if axes[0] in view.basis else "principal components"
        return f" No plot of two {kind} shows it as clearly."
    return " No plot of two of these columns shows it as clearly." * (axes[0] in view.basis)


def _of_groups(view: ReportedView) -> str:
    mainly = len(view.drivers) <= _MAX_MAIN_DRIVERS and sum(view.drivers.values()) >= _SHARE_NAMED
    where = f"{'mainly in' if mainly else 'in a combination of'} {_columns(view)}"
    if view.p_value is None:
        test = "untested, as they were made from these columns"
    else:
        test = p_value_text(view.p_value, view.p_is_bound)
    text = f"The groups of '{view.groups}' differ {where} ({test})."
    if view.told_apart:
        right, guessed = (f"{share:.0%}" for share in view.told_apart)
        text += (
            f" Of the rows kept aside as a test, {right} can be put in the right group from this "
            f"alone, against {guessed} by guessing."
        )
    if view.description and view.shape != "clusters" and view.p_value is not None:
        first, more = shape_sentences(view.shape, view.description, "that figure")
        text += f" {first}.{more}"
    return text


def _used(view: ReportedView) -> int:
    return sum(any(loading) for loading in view.basis.values())


def _columns(view: ReportedView) -> str:
    names = list(view.drivers)
    if sum(view.drivers.values()) >= _SHARE_NAMED:
        return listed(names)
    return f"{', '.join(names[:3])} and {counted(_used(view) - len(names[:3]), 'more column')}"
