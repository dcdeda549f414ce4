"""The criteria that `--only` and `--slice` name."""

from collections.abc import Sequence

from workbench.errors import BadInput
from workbench.plan.model import Criterion
from workbench.text import listed
from workbench.work.model import Work


def slices_of(criteria: list[Criterion]) -> list[str]:
    return list(dict.fromkeys(criterion.slice for criterion in criteria if criterion.slice))


def select(work: Work, ids: Sequence[str] = (), slice_name: str = "") -> list[Criterion]:
    where = work.plan.path if work.plan else "This change"
    chosen = work.criteria
    if slice_name:
        chosen = _in_slice(chosen, slice_name, where)
    if ids:
        chosen = _with_ids(chosen, ids, where)
    return chosen


def _in_slice(criteria: list[Criterion], wanted: str, where: str) -> list[Criterion]:
    chosen = [criterion for criterion in criteria if _names_slice(wanted, criterion.slice)]
    if not chosen:
        slices = slices_of(criteria)
        advice = f"Choose from {listed(slices, 12)}" if slices else "Add a Slice column"
        raise BadInput(f"{where} has no slice '{wanted}'. {advice}.")
    return chosen


def _names_slice(wanted: str, name: str) -> bool:
    """`1` is short for `Phase 1`."""
    last_word = name.rpartition(" ")[2]
    return wanted.casefold() in (name.casefold(), last_word.casefold())


def _with_ids(criteria: list[Criterion], ids: Sequence[str], where: str) -> list[Criterion]:
    known = {criterion.id.casefold() for criterion in criteria}
    unknown = [name for name in ids if name.casefold() not in known]
    if unknown:
        choices = listed((criterion.id for criterion in criteria), 12)
        raise BadInput(f"{where} has no criterion {listed(unknown)}. Choose from {choices}.")
    wanted = {name.casefold() for name in ids}
    return [criterion for criterion in criteria if criterion.id.casefold() in wanted]
