"""Units in the head of a text table, beside the names or on a line below them."""

import re

from phystour.read.formats.text.cells import is_missing, is_number
from phystour.read.formats.text.lines import SPACES
from phystour.read.formats.text.preamble import Row, Shape

_BRACKETED = re.compile(r"[\[(](.*)[\])]")
_UNIT = (
    r"(?:[fpnuµμmckMGT]?(?:m|s|g|eV|pc|Hz|Jy|K|yr|rad|mag|as|W|V|c)|deg|arcsec|arcmin|AU|au|erg|dex"
    r"|sr|[fpn]b|days?|d|%|[MRL]_?(?:sun|sol)|sol(?:Mass|Rad|Lum))(?:\^-?\d|-\d)?"
)
_COMMON_UNIT = re.compile(rf"(?:1/)?{_UNIT}(?:[/.* ]{_UNIT})*")


def is_units(lines: list[Row], shape: Shape) -> bool:
    """Of the last line. Units without brackets count only where the line above has names."""
    *above, cells = (cells for _, cells in lines)
    given = [cell for cell in cells if not is_missing(cell)]
    if len(cells) != shape.width:
        return False
    if given and all(map(_BRACKETED.fullmatch, given)):
        return True
    if not shape.numeric or any(map(is_number, cells)) or not all(map(shape.has_names, above)):
        return False
    if not given:
        return "-" in cells and set(cells) <= {"", "-"}
    units = list(filter(_COMMON_UNIT.fullmatch, given))
    # Single letters, such as m and c, are names unless they repeat.
    telling = any(len(unit) > 1 for unit in units) or len(set(units)) < len(units)
    return telling and 2 * len(units) > len(given)


def with_units(cells: list[str], separator: str, shape: Shape) -> list[str]:
    """Between spaces, `mass [GeV]` is one name, and so is `mass,` in a list of them."""
    if separator == SPACES and all(cell.endswith(",") for cell in cells[:-1]):
        cells = [cell.removesuffix(",") for cell in cells]
    if separator != SPACES or len(cells) <= shape.width:
        return cells
    return re.findall(r"\S+(?: [\[(][^\])]*[\])])?", " ".join(cells))


def units_in(cells: list[str]) -> list[str]:
    bare = (cell[1:-1] if _BRACKETED.fullmatch(cell) else cell for cell in cells)
    return ["" if is_missing(unit) else unit for unit in bare]
