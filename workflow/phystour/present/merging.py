"""One phenomenon is one finding, however many stages come upon it."""

from dataclasses import replace

from phystour.core.wording import listed
from phystour.present.naming import named
from phystour.present.sentences.finding import Finding

_HOSTS = {
    "view": ("relation", "clusters"),
    "clusters": ("relation",),
    "modes": ("clusters", "relation"),
    "mixture": ("clusters", "modes"),
}
"""A kind → those that can tell the same, in order of preference."""
# Along a looser relation, a column's clumps may be its own.
_MIN_STRENGTH_OF_A_TIE = 0.9


def merged(findings: list[Finding]) -> list[Finding]:
    """A finding joins another that names all of its columns. Its figure stays in its section."""
    hosts = {at: _host(finding, findings) for at, finding in enumerate(findings)}
    guests: dict[int, list[Finding]] = {at: [] for at, host in hosts.items() if host is None}
    for at, finding in enumerate(findings):
        top = at
        while (host := hosts[top]) is not None:
            top = host
        if finding.kind == "mixture" and _is_overdensity(findings[top]):
            guests[at] = []
        elif top != at:
            guests[top].append(finding)
    return [_with_guests(findings[at], others) for at, others in guests.items()]


def _is_overdensity(finding: Finding) -> bool:
    """It holds a few of the rows, so it does not tell what a mixture does of all."""
    return str(finding.figure).startswith("overdensity-")


def _host(guest: Finding, findings: list[Finding]) -> int | None:
    for kind in _HOSTS.get(guest.kind, ()) if guest.columns else ():
        for at, host in enumerate(findings):
            names_all = host.kind == kind and {*guest.columns} <= {*host.columns}
            if names_all and _tells(host, guest, findings):
                return at
    return None


def _tells(host: Finding, guest: Finding, findings: list[Finding]) -> bool:
    if not host.strength:
        return False
    if guest.kind == "view":
        # A nameless pair has no strength. Any other view may hold more than the host says.
        return not guest.strength or (host.kind == "relation" and guest.columns[2:] == ())
    if host.kind == "relation":
        return host.strength >= _MIN_STRENGTH_OF_A_TIE and _passes_on_peaks(host, guest, findings)
    return host.kind == "clusters" or len(host.columns) == 1


def _passes_on_peaks(relation: Finding, guest: Finding, findings: list[Finding]) -> bool:
    """Whether both of its sides have peaks. Those of one side alone are a finding of their own."""
    modes = (one for one in findings if one.kind == "modes")
    peaked = {name for one in (guest, *modes) for name in one.columns}
    target, *terms = relation.columns
    return target in peaked and not peaked.isdisjoint(terms)


def _with_guests(host: Finding, guests: list[Finding]) -> Finding:
    """A nameless view adds nothing, and one column's peaks stand for those of all."""
    modes = [guest for guest in guests if guest.kind == "modes"]
    told = [guest for guest in guests if guest.kind == "view" and guest.strength][:1]
    # An overdensity's sentence has already said where its peak is.
    stated = modes[: not _is_overdensity(host)]
    told += [guest for guest in guests if guest.kind == "clusters"] + stated
    sentences = [host.sentence, *(guest.sentence for guest in told)]
    if others := [named(name) for guest in modes[len(stated) :] for name in guest.columns]:
        subject = (
            f"histograms of {listed(others)} have"
            if others[1:]
            else f"histogram of {others[0]} has"
        )
        sentences.append(f"The {subject} several peaks{' too' * bool(stated)}.")
    sentences += [guest.sentence for guest in guests if guest.kind == "mixture"]
    return replace(host, sentence=" ".join(sentences))
