"""Views and their tests in plain words."""

from phystour.findings.finding import Finding, Kind
from phystour.findings.sentences.wording import listed, p_value_text
from phystour.findings.views import SIGNIFICANCE_LEVEL, ReportedView, Views

_BEYOND = "beyond the single columns and their correlations"
_FEW_TEST_ROWS = 60
_SHARE_NAMED = 0.98
_LEAST_DRIVER, _SHARE_OF_MAIN_DRIVERS, _MOST_MAIN_DRIVERS = 0.05, 0.75, 4


def figure_name(view: ReportedView) -> str:
    return f"view-{view.name}"


def verdict(p_value: float | None, is_bound: bool, test_rows: int, of_groups: bool) -> str:
    if p_value is None:
        return "These groups come from the columns themselves and must differ, so there is no test."
    if not test_rows:
        return "There are too few independent rows to test this view; it may well be chance."
    evidence = f"({p_value_text(p_value, is_bound)}, from {test_rows:,} held-out rows)"
    if p_value <= SIGNIFICANCE_LEVEL:
        claim = "The groups differ in this view" if of_groups else f"It holds structure {_BEYOND}"
        return f"{claim} {evidence}."
    claim = (
        "This index cannot tell the groups apart" if of_groups else f"It holds nothing {_BEYOND}"
    )
    weak = " So few rows can confirm only a strong pattern." if test_rows < _FEW_TEST_ROWS else ""
    return f"{claim} {evidence}.{weak}"


def describe(result: Views) -> list[Finding]:
    told = [view for view in result.views if view.significant or view.p_value is None]
    names = {view.name for view in told}
    findings = []
    for view in told:
        if view.same_as in names:
            continue
        sentence = _of_groups(view) if view.groups else _of_structure(view)
        if others := [other.index for other in told if other.same_as == view.name]:
            sentence += f" The same plane is found by {listed(others)}."
        kind: Kind = "groups" if view.groups else "view"
        strength = (0.5 if view.is_pair or view.p_value is None else 1.0) / view.rank
        findings.append(Finding(kind, sentence, figure_name(view), strength))
    return findings


def _of_structure(view: ReportedView) -> str:
    assert view.p_value is not None
    test, pair = p_value_text(view.p_value, view.p_is_bound), view.best_pair
    if view.slice_thickness is not None:
        return f"A slice along {_columns(view)} differs from the rows around it ({test})."
    sentence = f"A view of {_columns(view)} holds structure {_BEYOND} ({test})."
    if view.is_pair:
        return f"{sentence} It is only a pair of plain axes, so a corner plot shows it too."
    if pair is None:
        return sentence
    among = "the best pair of axes" if pair.among_all else "the best pair of its axes"
    return (
        f"{sentence} Its {view.index} index is {view.value:.3g}, against {pair.value:.3g} for "
        f"{among}, {listed(pair.axes)}."
    )


def _of_groups(view: ReportedView) -> str:
    score = f"{view.index} index {view.value:.2g}"
    main = {name: share for name, share in view.drivers.items() if share >= _LEAST_DRIVER}
    mainly = len(main) <= _MOST_MAIN_DRIVERS and sum(main.values()) >= _SHARE_OF_MAIN_DRIVERS
    where = f"mainly in {listed(list(main))}" if mainly else f"in a view of {_columns(view)}"
    if view.p_value is None:
        test = "no test, as they differ by construction"
    else:
        test = p_value_text(view.p_value, view.p_is_bound)
    return f"The groups of '{view.groups}' differ {where} ({score}; {test})."


def _columns(view: ReportedView) -> str:
    names = list(view.drivers)
    if view.is_pair or sum(view.drivers.values()) >= _SHARE_NAMED:
        return listed(names[:2] if view.is_pair else names)
    used = sum(any(loading) for loading in view.basis.values())
    return f"{', '.join(names[:3])} and {used - 3} more columns"
