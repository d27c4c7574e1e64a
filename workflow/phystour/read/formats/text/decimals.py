"""Whether a text table writes its decimals with a point or a comma."""

import re
from collections.abc import Iterable

from phystour.read.formats.text.cells import is_number
from phystour.read.table import Request, SettingNeeded

_EITHER_WAY = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


def decimal_mark(request: Request, separator: str, cells: Iterable[str]) -> str | None:
    """None while no number has a comma. 1,5 and 1,234.5 tell; 1,234 and 1.234 do not."""
    marked = [cell for cell in cells if "," in cell or "." in cell]
    if request.decimal or not any("," in cell and is_number(cell) for cell in marked):
        return request.decimal
    numbers = list(filter(is_number, marked))
    doubtful = list(filter(_EITHER_WAY.fullmatch, numbers))
    telling = [cell for cell in numbers if not _EITHER_WAY.fullmatch(cell)]
    commas = [cell for cell in telling if _has_decimal_comma(cell)]
    if telling and 2 * len(commas) <= len(telling):
        return "."
    # One mistyped comma must not turn every 12.345 into twelve thousand.
    dotted = [cell for cell in doubtful if "." in cell]
    european = any("." in cell for cell in commas) or (
        separator == ";" and len(commas) == len(telling) >= len(dotted)
    )
    if commas and (european or not dotted):
        return ","
    cell = (dotted if commas else [cell for cell in doubtful if "," in cell])[0]
    beside = f", since there is also '{commas[0]}'" if commas else ""
    raise SettingNeeded(
        f"In {request.name}, the {'point' if commas else 'comma'} in '{cell}' could mark decimals "
        f'or thousands{beside}. Set \'decimal\' to "," or ".".',
        "decimal",
        "." if commas else ",",
    )


def _has_decimal_comma(number: str) -> bool:
    """The last mark is the decimal one, unless it occurs twice."""
    last = max(".,", key=number.rfind)
    return (last == ",") == (number.count(last) == 1)
