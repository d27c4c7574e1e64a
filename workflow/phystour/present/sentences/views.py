"""Views and their tests in plain words."""

from phystour.core.wording import listed, p_value_text
from phystour.present.sentences.finding import Finding
from phystour.projection.views import BEYOND, ReportedView, Views

_SHARE_NAMED = 0.98
_MAX_MAIN_DRIVERS = 4
_HEAVY_TAILS = (
    "The table has heavy tails in every direction: a row that is far out in one column tends to be "
    "far out in the others. No view shows more than that."
)


def figure_name(view: ReportedView) -> str:
    return f"view-{view.name}"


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
        sentence = _of_groups(view) if view.groups else _of_structure(view)
        if others := [other.index for other in told if other.same_as == view.name]:
            sentence += f" The same plane is found by {listed(others)}."
        kind = "groups" if view.groups else "view"
        columns = tuple(pair.axes if pair and _is_matched(view) else view.drivers)
        findings.append(Finding(kind, sentence, figure_name(view), _strength(view), None, columns))
    return findings


def _is_matched(view: ReportedView) -> bool:
    return view.is_pair or bool(view.best_pair and view.best_pair.matches)


def _strength(view: ReportedView) -> float:
    if _is_matched(view) and not view.groups:
        return 0.0
    return (0.5 if view.is_pair or view.p_value is None else 1.0) / view.rank


def _of_structure(view: ReportedView) -> str:
    assert view.p_value is not None
    test, pair = p_value_text(view.p_value, view.p_is_bound), view.best_pair
    if pair is None:
        return f"A slice along {_columns(view)} differs from the rows around it ({test})."
    if _is_matched(view):
        only = "plain axes, so a corner plot shows it too" if view.is_pair else "the prepared axes"
        return (
            f"The plot of {' against '.join(pair.axes[::-1])} holds structure {BEYOND} ({test}). "
            f"It is only a pair of {only}."
        )
    among = "the best pair of axes" if pair.among_all else "the best pair of its axes"
    return (
        f"A view of {_columns(view)} holds structure {BEYOND} ({test}). Its {view.index} index is "
        f"{view.value:.3g}, against {pair.value:.3g} for {among}, {listed(pair.axes)}."
    )


def _of_groups(view: ReportedView) -> str:
    score = f"{view.index} index {view.value:.2g}"
    mainly = len(view.drivers) <= _MAX_MAIN_DRIVERS and sum(view.drivers.values()) >= _SHARE_NAMED
    where = f"{'mainly in' if mainly else 'in a view of'} {_columns(view)}"
    if view.p_value is None:
        test = "no test, as they differ by construction"
    else:
        test = p_value_text(view.p_value, view.p_is_bound)
    return f"The groups of '{view.groups}' differ {where} ({score}; {test})."


def _columns(view: ReportedView) -> str:
    names = list(view.drivers)
    if sum(view.drivers.values()) >= _SHARE_NAMED:
        return listed(names)
    used = sum(any(loading) for loading in view.basis.values())
    return f"{', '.join(names[:3])} and {used - len(names[:3])} more columns"
