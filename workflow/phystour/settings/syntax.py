"""The grammar of formulas in settings. They are parsed, checked and interpreted, never run."""

import ast
import math
import re
from dataclasses import dataclass

from phystour.core.errors import InputError, suggest

CONSTANTS = {"pi": math.pi}
FUNCTIONS = {
    **dict.fromkeys(("abs", "sqrt", "exp", "log", "ln", "log10", "log2", "floor", "ceil"), (1,)),
    **dict.fromkeys(("sin", "cos", "tan", "arcsin", "arccos", "arctan"), (1,)),
    **dict.fromkeys(("sinh", "cosh", "tanh", "radians", "degrees", "sign"), (1,)),
    **dict.fromkeys(("isfinite", "isnan"), (1,)),
    **dict.fromkeys(("arctan2", "hypot"), (2,)),
    **dict.fromkeys(("min", "max"), (1, 2)),
    "where": (3,),
}
"""Name → the numbers of arguments it takes."""

_LONGEST = 2000
_TOKEN = re.compile(
    r"""(?P<literal>"[^"]*"|'[^']*'|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)
    |`(?P<quoted>[^`]+)`
    |(?P<name>[^\W\d][\w.]*)(?P<call>\s*\()?
    |&&?|\|\|?|[~^\#\n]""",
    re.VERBOSE,
)
# As in pandas' queries, & and | bind less tightly than comparisons.
_SPELLINGS = {"&": "and", "&&": "and", "|": "or", "||": "or", "~": "not", "^": "**", "\n": ""}
_SPELLINGS |= {"true": "True", "false": "False", "#": "?"}
_WORDS = ("and", "or", "not", "in", "True", "False", "true", "false")
_NODES = (
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
    *(ast.UnaryOp, ast.UAdd, ast.USub, ast.Not, ast.BoolOp, ast.And, ast.Or),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
    *(ast.Call, ast.Name, ast.Load, ast.Constant, ast.List, ast.Tuple),
)


@dataclass(frozen=True)
class Formula:
    text: str
    tree: ast.expr
    names: dict[str, str]
    """Placeholder in the tree → the name as typed, which need not be a Python identifier."""

    @property
    def columns(self) -> list[str]:
        return [name for name in dict.fromkeys(self.names.values()) if name not in CONSTANTS]


def parse(text: str) -> Formula:
    names: dict[str, str] = {}

    def translate(token: re.Match[str]) -> str:
        name, call = token["name"], token["call"] or ""
        if token["literal"]:
            return token[0]
        if name in _WORDS:
            return f" {_SPELLINGS.get(name, name)} {call}"
        if call:
            function = name.removeprefix("np.")
            if function not in FUNCTIONS:
                raise InputError(f"Unknown function '{name}'. {suggest(name, FUNCTIONS)}")
            return f" {function}("
        if column := name or token["quoted"]:
            names[placeholder := f"_{len(names)}"] = column
            return f" {placeholder} "
        return f" {_SPELLINGS[token[0]]} "

    if len(text) > _LONGEST:
        raise InputError(f"A formula can have at most {_LONGEST:,} characters.")
    try:
        tree = ast.parse(_TOKEN.sub(translate, text).strip(), mode="eval").body
    except (SyntaxError, RecursionError):
        tree = None
    if tree is None or not all(map(_is_allowed, ast.walk(tree))):
        raise InputError(
            f"Cannot read the formula '{text}'. Formulas have arithmetic, comparisons (==, <, in), "
            "and, or, not, and functions such as sqrt(x). Put odd column names in `backticks`."
        )
    return Formula(text, tree, names)


def is_condition(text: str) -> bool:
    """Tells a condition from a column's name, where a setting takes either."""
    try:
        return any(isinstance(node, ast.Compare) for node in ast.walk(parse(text).tree))
    except InputError:
        return False


def _is_allowed(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return isinstance(node.func, ast.Name) and len(node.args) in FUNCTIONS.get(node.func.id, ())
    return isinstance(node, _NODES)
