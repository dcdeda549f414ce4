"""Each test that ran at the freeze must be seen to pass, today or in the frozen tests' run."""

from workbench.contract.crossing.runs import CrossedRuns
from workbench.contract.crossing.then import Then
from workbench.contract.crossing.weakenings import weakenings_of
from workbench.domain.crossing import Weakening
from workbench.runners.roll import Case, Roll, Status, red_cases, unanswered
from workbench.suite.excerpts import excerpts_of
from workbench.text import counted


def call_roll(runs: CrossedRuns, then: Then, later: Roll | None) -> list[Weakening]:
    """`later` is from a run of the same tests as were frozen, on today's work."""
    if all_answer(runs, then, later):
        return []
    if then.may_be_outdated:
        then.take_roll_again(runs)
    if then.roll is None or all_answer(runs, then, later):
        return []
    missing = _missing(runs, then, later)
    if missing and later:
        return weakenings_of(missing, then, None)
    lacking = counted(max(then.roll.ran - (later.passed if later else 0), 1), "test")
    names = [case.name for case in missing] or [f"{lacking} of {runs.criterion.id}"]
    excerpts = excerpts_of(then.edits.files.values())
    return [Weakening(names, "not run", _in_numbers(then.roll, later), excerpts)]


def all_answer(runs: CrossedRuns, then: Then, later: Roll | None) -> bool:
    """By name where both sides have names, and else by count."""
    if then.roll is None:
        return True
    rolls = [roll for roll in (later, runs.today.roll) if roll]
    if then.roll.cases and any(roll.cases for roll in rolls):
        return not _missing(runs, then, later)
    return any(roll.passed >= max(then.roll.ran, 1) for roll in rolls)


def _missing(runs: CrossedRuns, then: Then, later: Roll | None) -> list[Case]:
    """A test whose file does not load is a failure, and not an absence."""
    if then.roll is None:
        return []
    later = later or Roll("", 0, 0)
    unloaded = {case.place for case in later.having(Status.UNLOADED)}
    absent = [
        case
        for case in then.called
        if case.name not in runs.passing_today and case.place not in unloaded
    ]
    missing = unanswered(absent, then.roll, later)
    accounted_for = {case.name for case in [*later.cases, *missing]}
    renamed = [c for c in absent if c.status is Status.FAILED and c.name not in accounted_for]
    renamed = [case for case in renamed if not _has_moved(case, later)]
    if renamed:
        # A red test may be answered for under another ID only if its ID is never the same twice.
        again = {case.name for case in red_cases(then.roll_at_base(runs))}
        missing += [case for case in renamed if case.name in again]
    return missing


def _has_moved(case: Case, later: Roll) -> bool:
    """An inline test goes to another module with the code that it tests."""
    titles = (each.title for each in later.passing.values())
    return any(title != case.title and title[-1:] == case.title[-1:] for title in titles)


def _in_numbers(earlier: Roll, later: Roll | None) -> str:
    before = f"ran {counted(earlier.ran, 'test')}" if earlier.ran else "reported"
    now = f"{later.passed:,} pass now" if later else "no runner reports now"
    return f"{earlier.runner} {before} at the freeze, and {now}."
