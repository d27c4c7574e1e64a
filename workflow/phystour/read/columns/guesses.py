"""The role that a column has by default, from its name and its values."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats
from phystour.read.table import Columns, Table, is_numeric, numbers

_SAMPLE_ROWS = 2000
_MIN_FAMILY = 20
_FAMILY_SHARE = 0.8

_WEIGHT = re.compile(
    r"((sample|importance|post(erior)?|(mc_?)?event|evt|gen|mc|total)_?)?(weights?|wgt)"
    # sPlot's weights, as analysts and RooStats name them.
    r"|(.*_)?s_?weights?(_.*)?|n?_?(sig|signal|bkg|background)\w*_sw"
)
_LOG_WEIGHT = re.compile(r"(log|ln)_?(weights?|wts?)")
_SHORT_LOG_WEIGHT = re.compile(r"(log|ln)_?ws?")
_NEGATED = re.compile(r"(minus|neg|[mn]_?l).*")
_NO_LOG_LIKELIHOOD = re.compile(r".*(prior|birth|m(ax|in)$|star|vol|err).*")
_LIKELIHOOD = re.compile(
    r"(minus|neg|negative|delta|d|m|n)?_?2?_?"
    r"((log|ln)_?(lik|like|likelihood|lhood|post|posterior|prior|prob|probability)s?(_.*)?"
    r"|(log|ln)_?l(_?([hlvk]1|birth|m(ax|in)|ratio|tot(al)?|star))?"
    r"|like|likelihood|posterior|prior|nll)|lp_*|deviance|(log|ln)_?(z|vol)_?err|logvol"
)
_STELLAR = re.compile(r"log_?(t|te|teff|g)")
_CHI_SQUARED = re.compile(
    r"(.*_|d|delta|red|reduced)?(chi2|chisq|chisqr|chi_?squared?|χ2|χ²)(_.*)?"
)
_SAMPLER = re.compile(
    r".*[a-z]__|weights?_.*|nlive|accept(ance)?_?(rate|stat|fraction)|.*_(optimal|matched_filter)_snr"
    r"|(optimal|matched_filter)_snr|.*_cplx_snr_(amp|arg)|nlocaltemps|randomseed"
)
_COUNTER = re.compile(
    r"unnamed.*|(index_)?level_\d+|row(_?(number|num|no|names?))?|step|iter|iteration|cycle|draw"
    r"|sample|index|idx|nr|no|recno|entry"
)
_IDENTIFIER = re.compile(
    r"(.*_)?(id|ids|uid|objid|index|idx|name|designation)|id_.*|(obj|source|spec|target|event)\w*id"
    r"|(event|evt)(_?(number|num|no|nr))?|seed"
)
CHAIN = re.compile(r"(chain|walker)(_?(id|index|number|num|no))?")
GROUP = re.compile(r"(.*_)?(type|class|label|group|category|kind|species|cluster|cl|experiment)")
_CODE = re.compile(r"(.*_)?(flags?|mode|status|code|num)|(run|lumi|fold)(_?(number|block|no))?")


@dataclass(frozen=True)
class Guess:
    role: str
    reason: str = ""
    """Why it is no coordinate."""
    firm: bool = True
    """Otherwise a pattern in `columns.use` is enough to make it a coordinate."""


COORDINATE = Guess("coordinate")
ROW_NUMBER = Guess("identifier", "a row number")
LIKELIHOOD = Guess("statistic", "a likelihood, prior or χ²")
WEIGHT = Guess("weight", "a weight")
CODE = Guess("label", "a code", firm=False)
BY_ROLE = {
    "coordinate": COORDINATE,
    "weight": WEIGHT,
    "statistic": Guess("statistic", "a statistic of the sampler"),
    "identifier": Guess("identifier", "an identifier"),
    "label": Guess("label", "a label"),
    "error": Guess("error", "an error or an end of an interval; not used", firm=False),
    "bookkeeping": Guess("bookkeeping", "a record of how the row was measured", firm=False),
}


def plain_name(name: str) -> str:
    """`logLikelihood`, `Log likelihood` and `log-likelihood` are all log_likelihood."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name.replace("^", ""))
    return re.sub(r"\W+", "_", spaced.lower()).lstrip("_")


def is_weight(name: str) -> bool:
    """By its name alone. logW is also a line's width, and w a parameter of dark energy."""
    return any(pattern.fullmatch(plain_name(name)) for pattern in (_WEIGHT, _LOG_WEIGHT))


def is_log_weight(name: str) -> bool:
    """Of a column that is known to hold weights."""
    return any(pattern.fullmatch(plain_name(name)) for pattern in (_LOG_WEIGHT, _SHORT_LOG_WEIGHT))


def log_likelihood_sign(name: str, others: Collection[str]) -> float:
    """The factor that makes a column ln L or the log-posterior, and 0 for any other column."""
    plain = plain_name(name)
    if not _is_likelihood(name, plain, others) or _NO_LOG_LIKELIHOOD.fullmatch(plain):
        return 0
    if _CHI_SQUARED.fullmatch(plain) or re.search("2_?l|deviance", plain):
        return -0.5
    return -1 if _NEGATED.fullmatch(plain) or name.startswith("-") else 1


def parameters_named_like_weights(names: Collection[str]) -> dict[str, str]:
    """Roles for a format that stores no weights, where `weight` is one of the model's."""
    named = (name for name in names if re.match(r"weights?(_|$)", plain_name(name)))
    return dict.fromkeys([*named, *filter(is_weight, names)], "coordinate")


def names_rows_or_classes(name: str) -> bool:
    return any(pattern.fullmatch(plain_name(name)) for pattern in (_IDENTIFIER, GROUP, _CODE))


def guess_roles(table: Table) -> dict[str, Guess]:
    numeric = {name: one for name, one in table.columns.items() if is_numeric(one)}
    whole = {
        name
        for name, one in numeric.items()
        if one.dtype.kind != "f" or is_whole(sampled_values(one))
    }
    guesses = {
        name: _guess(name, table.columns, name in whole, continuous=len(whole) < len(numeric))
        for name in table.columns
    }
    for name, role in table.roles.items():
        if guesses[name].role != role and (role, guesses[name].role) != ("label", "identifier"):
            guesses[name] = BY_ROLE[role]
    if table.provenance == "table":
        coordinates = [name for name, guess in guesses.items() if guess is COORDINATE]
        guesses |= _beside_a_vector(table.columns, coordinates, whole)
    return guesses


def is_whole(values: Floats) -> bool:
    """Beyond the 64-bit integers, that every float is whole says nothing."""
    finite = values[np.isfinite(values)]
    return finite.size > 0 and bool(np.all((finite == np.round(finite)) & (abs(finite) < 1e19)))


def _guess(name: str, columns: Columns, whole: bool, continuous: bool) -> Guess:
    column, plain = columns[name], plain_name(name)
    if not is_numeric(column):
        distinct = column.iloc[:_SAMPLE_ROWS].is_unique
        reason = "true or false" if column.dtype.kind == "b" else "text"
        return BY_ROLE["identifier"] if distinct else Guess("label", reason)
    # Without nautilus's log_l beside it, log_w is more likely a width.
    if is_weight(name) or (name == "log_w" and "log_l" in columns):
        return WEIGHT
    if _is_likelihood(name, plain, columns):
        return LIKELIHOOD
    if _SAMPLER.fullmatch(plain) and not plain.startswith("index_level"):
        return BY_ROLE["statistic"]
    if not whole:
        return COORDINATE
    if CHAIN.fullmatch(plain):
        return Guess("label", "the number of a chain")
    if _COUNTER.fullmatch(plain.rstrip("_")) or _counts_rows(column):
        return ROW_NUMBER
    too_long = column.dtype.kind in "iu" and abs(sampled_values(column)).max(initial=0) > 1e15
    if _IDENTIFIER.fullmatch(plain) or too_long:
        return BY_ROLE["identifier"]
    if GROUP.fullmatch(plain) or _CODE.fullmatch(plain):
        return CODE
    if continuous and column.iloc[:_SAMPLE_ROWS].nunique() <= 2 and column.nunique() == 2:
        return Guess("label", "a flag with two values", firm=False)
    if continuous and _is_a_sign(sampled_values(column)) and _is_a_sign(numbers(column)):
        return Guess("label", "a sign: −1, 0 or 1", firm=False)
    return COORDINATE


def _is_a_sign(values: Floats) -> bool:
    return np.unique(values[np.isfinite(values)]).tolist() == [-1, 0, 1]


def _is_likelihood(name: str, plain: str, columns: Collection[str]) -> bool:
    """Beside chi1, chi2 is a spin; beside logTeff, logL is a luminosity; logP is a period."""
    if _CHI_SQUARED.fullmatch(plain):
        return "chi2" not in name or name.replace("chi2", "chi1") not in columns
    if re.fullmatch(r"(log|ln)_?z_?err", plain):
        # The error of a nested sampler's evidence, or of a redshift or metallicity.
        nested = re.compile(r"(log|ln)_?(l|like|likelihood|vol|wt|weights?)")
        return any(nested.fullmatch(other.lower()) for other in columns)
    if name in ("logL", "log_L"):
        return not any(_STELLAR.fullmatch(plain_name(other)) for other in columns)
    return bool(_LIKELIHOOD.fullmatch(plain)) or name in ("logp", "lnp", "log_p")


def sampled_values(column: pd.Series) -> Floats:
    sample = numbers(column.iloc[:: max(1, len(column) // _SAMPLE_ROWS)])
    return sample[np.isfinite(sample)]


def _counts_rows(column: pd.Series) -> bool:
    start = numbers(column.iloc[:_SAMPLE_ROWS])
    return len(start) >= 5 and start[0] in (0, 1) and bool(np.all(np.diff(start) == 1))


def _beside_a_vector(columns: Columns, names: list[str], whole: set[str]) -> dict[str, Guess]:
    """When a table is nearly all X1, X2, …, a column whose values recur describes the rows."""
    stems = {name: re.sub(r"\d+\]?$", "", name) for name in names if name not in whole}
    stem, size = next(iter(Counter(stems.values()).most_common(1)), ("", 0))
    if size < max(_MIN_FAMILY, _FAMILY_SHARE * len(names)):
        return {}
    family = [name for name in names if stems.get(name) == stem]

    def variety(name: str) -> int:
        return int(columns[name].iloc[: 10 * _SAMPLE_ROWS].nunique())

    usual = np.median([variety(name) for name in family[:_MIN_FAMILY]])
    guess = Guess("label", f"describes the rows of {family[0]} … {family[-1]}", firm=False)
    others = (name for name in names if stems.get(name) != stem)
    return {name: guess for name in others if variety(name) < usual / 2}
