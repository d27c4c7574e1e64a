"""The right-hand side of a sum of products, in any notation."""

from phystour.relations.notation import Notation, named, power_of, signed_sum
from phystour.relations.rounding import digits_of
from phystour.relations.sums.form import DEGREE, EXPONENTIAL, Operand, Product, SumOfProducts

_Base = tuple[str, str, float]
"""As it stands alone, as it stands in a product, and its exponent."""


def right_side(formula: SumOfProducts, notation: Notation) -> str:
    front, total = _bases(formula.front, notation), _sum(formula.terms, notation)
    if formula.power == EXPONENTIAL:
        growth = notation.call("exp", total)
        front.append((growth, growth, 1.0))
    elif formula.terms and not front and formula.front.coefficient == formula.power == 1:
        return total
    elif formula.terms:
        front.append((total, notation.brackets.format(total), formula.power))
    return signed_sum([_product(formula.front.coefficient, front, notation)], notation)


def _sum(terms: list[Product], notation: Notation) -> str:
    parts = [_product(one.coefficient, _bases(one, notation), notation) for one in terms]
    return signed_sum(parts, notation)


def _product(coefficient: float, bases: list[_Base], notation: Notation) -> tuple[str, str]:
    """As (coefficient, what it multiplies)."""
    above = _factors([one for one in bases if one[2] > 0], notation)
    below = _factors([(one[0], one[1], -one[2]) for one in bases if one[2] < 0], notation)
    number = digits_of(coefficient)
    if not below:
        return number, notation.times.join(text for _, text in above)
    if not above:
        size = notation.number(number.lstrip("-"))
        above, number = [(size, size)], "-1" if coefficient < 0 else "1"
    top, bottom = (notation.times.join(text for _, text in one) for one in (above, below))
    if notation.stacks_fractions:
        top, bottom = (
            one[0][0] if len(one) == 1 else text for one, text in ((above, top), (below, bottom))
        )
        return number, rf"\dfrac{{{top}}}{{{bottom}}}"
    return number, f"{top} / {notation.brackets.format(bottom) if below[1:] else bottom}"


def _factors(bases: list[_Base], notation: Notation) -> list[tuple[str, str]]:
    """Square roots share one sign."""
    texts = [
        (alone, text) if power == 1 else (power_of(text, digits_of(power), notation),) * 2
        for alone, text, power in bases
        if power != 0.5
    ]
    if roots := [one for one in bases if one[2] == 0.5]:
        inside = notation.times.join(one[1] for one in roots) if roots[1:] else roots[0][0]
        texts.append((notation.call("sqrt", inside),) * 2)
    return texts


def _bases(product: Product, notation: Notation) -> list[_Base]:
    return [(*_operand(one.operand, notation), one.exponent) for one in product.factors]


def _operand(operand: Operand, notation: Notation) -> tuple[str, str]:
    left, right = (
        "1" if name is None else named(name, notation) for name in (operand.left, operand.right)
    )
    joint = {"": "", "*": notation.times}.get(operand.operation, f" {operand.operation} ")
    alone = left + joint + right if joint else left
    text = notation.brackets.format(alone) if operand.operation in ("+", "-") else alone
    if not operand.function:
        return alone, text
    degrees = round(operand.frequency / DEGREE)
    in_degrees = degrees * DEGREE == operand.frequency
    if (multiple := degrees if in_degrees else operand.frequency) != 1:
        alone = text = notation.number(digits_of(multiple)) + notation.times + text
    call = notation.call(operand.function, notation.degrees.format(text) if in_degrees else alone)
    return call, call
