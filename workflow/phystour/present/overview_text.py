"""What a reader must know of a table before its findings: its kind, its size and any doubts."""

import re

from phystour.analysis.dataset_files import Description
from phystour.core.wording import counted, listed
from phystour.posterior.constraints import Constraints

# Any other note of the reading is a doubt, so a new kind of note cannot go unseen.
_ROUTINE = re.compile(
    r"No burn-in is removed|removed as burn-in(, as 'burn_in' says|: twice)"
    r"|The largest R-hat (?!.*not converged)|The effective sample size is|Merged into weights"
    r"|The prior is (given|unknown)|The rows are grouped by|Derived from the masses"
    r"|Taken to be periodic|is read as ln\(weight\)|Matched by meaning|Not matched across all runs"
    r"|The column .* numbers .* so the sample size|Set aside as constant"
)


def kind_and_size(description: Description, columns: int) -> str:
    account, runs = description.account, description.runs
    kind, row = {
        "posterior": (f"The posteriors {listed(runs)}" if runs else "A posterior", "sample"),
        "catalogue": ("A catalogue", "object"),
        "scan": ("A parameter scan", "point"),
        "residuals": ("The residuals of a fit", "data point"),
        "table": ("A table", "row"),
    }[description.kind]
    text = f"{kind}: {counted(account.rows_used, row)}"
    if account.rows_used < account.rows_read:
        text += f" of the {account.rows_read:,} read"
    text += f", in {counted(columns, 'parameter' if row == 'sample' else 'column')}."
    if not runs and description.effective_rows < 0.9 * account.rows_used:
        text += f" They are worth {counted(description.effective_rows, 'independent one')}."
    return text


def doubts(description: Description, constraints: Constraints | None = None) -> list[str]:
    found = [note for note in description.account.notes if not _ROUTINE.search(note)]
    return found + (constraints.notes if constraints else [])
