"""VizieR's separated values: one or more tables, each with names, units and a rule."""

import re
from dataclasses import dataclass, field, replace

from phystour.core.dataset import ColumnMetadata
from phystour.core.wording import free_name
from phystour.read.formats.text.lines import is_comment, numbered_lines, rewritten
from phystour.read.formats.text.reader import read_text
from phystour.read.table import Request, Table, choose_table

_RULE = re.compile(r"-+(?:([\t;|,])-+)*")


@dataclass
class _Section:
    names: list[str]
    """As in J_ApJ_491_93_stars, then J/ApJ/491/93/stars, then stars."""
    lines: list[tuple[int, str]] = field(default_factory=list)

    @property
    def rule(self) -> int | None:
        head = enumerate(self.lines[:3])
        return next((at for at, (_, line) in head if _RULE.fullmatch(line.strip())), None)


def read_vizier(request: Request) -> Table:
    sections: dict[str, _Section] = {}
    for number, section in enumerate(_sections(request), 1):
        # A search also lists the tables in which it found nothing.
        if len(section.lines) > (section.rule or 0) + 1:
            name = next(filter(None, section.names[1::-1]), str(number))
            sections[free_name(name, sections)] = section
    meant = [name for name, section in sections.items() if request.table in section.names]
    chosen = choose_table(
        replace(request, table=meant[0]) if len(meant) == 1 else request, sections
    )
    return replace(_read_section(request, sections[chosen]), format="VizieR table", chosen=chosen)


def _sections(request: Request) -> list[_Section]:
    sections = [_Section([""])]
    for number, line in numbered_lines(request):
        last = sections[-1]
        if re.match(r"#Table\s", line):
            sections.append(_Section([line.removeprefix("#Table").strip().rstrip(":")]))
        elif line.startswith("#Name:") and len(last.names) == 1 and not last.lines:
            name = line.removeprefix("#Name:").strip()
            last.names += [name, name.rpartition("/")[2]]
        elif not is_comment(line):
            last.lines.append((number, line))
    return sections


def _read_section(request: Request, section: _Section) -> Table:
    lines, rule, units = section.lines, section.rule, []
    if rule:
        separator = next(iter(lines[rule][1].strip().replace("-", "")), "\t")
        units = lines[1][1].split(separator) if rule == 2 else []
        request = replace(request, separator=separator, decimal=".", header=lines[0][0])
        lines = [lines[0], *lines[rule + 1 :]]
    with rewritten(request, lines) as alone:
        table = read_text(alone)
    named = zip(table.columns, map(str.strip, units), strict=False)
    return replace(
        table, metadata=table.metadata | {n: ColumnMetadata(unit=u) for n, u in named if u}
    )
