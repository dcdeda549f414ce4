"""Frozen tests that failed or did not run, made ready to be shown."""

from itertools import groupby

from workbench.contract.check import CheckRun
from workbench.contract.crossing.then import Then
from workbench.domain.crossing import Weakening
from workbench.runners.roll import Case, Status
from workbench.suite.edited_file import EditedFile
from workbench.suite.excerpts import clipped, excerpts_for, excerpts_of

MOST_SHOWN = 20
_FAILURE_LINES = 12


def weakenings_of(cases: list[Case], then: Then, failed_in: CheckRun | None) -> list[Weakening]:
    """One for each test as it is written, whatever its parameters; and one for all past a limit."""
    found: list[Weakening] = []
    for _, same in groupby(sorted(cases, key=_as_written), key=_as_written):
        group = list(same)
        if len(found) <= MOST_SHOWN:
            found.append(Weakening([], "fails" if failed_in else "not run"))
        if len(found) <= MOST_SHOWN:
            found[-1].failure = _failure_of(group[0], failed_in)
            found[-1].excerpts = excerpts_for(group[0], then.edits)
        found[-1].tests += [name for case in group for name in _names_of(case, then)]
    return found


def unnamed_weakening(run: CheckRun, files: list[EditedFile]) -> Weakening:
    """Where no runner says which test failed, the edited files stand for them."""
    ending = "\n".join(run.output.strip().split("\n")[-_FAILURE_LINES:])
    files = [file for file in files if file.path in run.output] or files
    names = [file.path for file in files]
    return Weakening(names, "fails", clipped(ending) or run.result.line, excerpts_of(files))


def _as_written(case: Case) -> tuple[str, ...]:
    return (case.place, *case.title)


def _names_of(case: Case, then: Then) -> list[str]:
    """A file that does not load takes all its tests with it."""
    if case.status is not Status.UNLOADED:
        return [case.name]
    return [each.name for each in then.called if each.place == case.place] or [case.name]


def _failure_of(case: Case, run: CheckRun | None) -> str:
    if run is None:
        return ""
    return clipped(case.failure.strip("\n") or run.output, _FAILURE_LINES)
