"""Fix the contract by its hash."""

from typing import Literal

from workbench.contract.drift import Drift, find_drift
from workbench.contract.falsification import current_falsification, has_todays_tests
from workbench.contract.kept_tests import keep_tests
from workbench.contract.which_tests import paths_named
from workbench.domain.criteria import Outcome
from workbench.errors import BadInput, Refused
from workbench.patterns import glob_matcher
from workbench.store.events import Frozen
from workbench.store.gate_file import gate_hash
from workbench.text import listed
from workbench.work.active_plan import forget_other_choice, orphaned_plans
from workbench.work.model import PlannedWork
from workbench.work.plan_versions import store_plan
from workbench.work.terms import require_contract


def freeze(work: PlannedWork, reason: str = "") -> Frozen:
    """Freezing a contract that is frozen already, and unchanged, changes nothing."""
    require_contract(work.plan)
    if work.state.frozen is None:
        work.ledger.recover_from_history()
    previous = work.state.frozen
    drifts = find_drift(work)
    if previous is None:
        frozen = _first_freeze(work)
    elif drifts or work.state.closed:
        frozen = _refreeze(work, previous, drifts, reason.strip())
    else:
        return previous
    if previous is None or previous.contract.protect != frozen.contract.protect:
        _require_protections_to_match(work)
    base = work.change.base if previous else frozen.base or work.repo.empty_tree
    frozen.tests = keep_tests(work, base)
    frozen.text = store_plan(work.repo, work.plan)
    work.ledger.record(frozen)
    forget_other_choice(work.ledger)
    return frozen


def has_run_since_edit(work: PlannedWork) -> bool:
    """Whether the latest run was of all the checks as they stand, which a refreeze needs."""
    if not work.checked:
        return True
    ran = work.state.checks.latest
    if ran is None or ran.rewrote:
        return False
    if len(ran.results) != len(work.checked) or ran.contract != work.contract.hash_as_run:
        return False
    return has_todays_tests(work, ran)


def step_before_refreeze(work: PlannedWork) -> Literal["falsify", "verify"]:
    """Once the work has started, `verify` serves as well, and its evidence is needed anyway."""
    return "verify" if work.change.files else "falsify"


def idle_protections(work: PlannedWork) -> list[str]:
    """The globs of `protect` that lock nothing, since no file matches them today."""
    globs = [glob for glob in work.plan.protect if not glob.startswith("!")]
    return [glob for glob in globs if not any(map(glob_matcher([glob]), work.protected_files))]


def _require_protections_to_match(work: PlannedWork) -> None:
    """One for a test that a check names, and that is still to be written, is only needless."""
    named = [path for criterion in work.checked for path in paths_named(criterion.command or "")]
    for glob in idle_protections(work):
        if not any(map(glob_matcher([glob]), named)):
            raise BadInput(
                f"{work.plan.path}: no file matches `{glob}` in protect, so it locks nothing. "
                "Correct it, or remove it: tests need no protection."
            )


def _first_freeze(work: PlannedWork) -> Frozen:
    path = work.plan.path
    orphans = orphaned_plans(work.repo)
    if orphans:
        raise Refused(
            f"{orphans[0]} is frozen, and gone. If {path} is the same plan, run "
            f"`workbench mv {orphans[0]} {path}`; if not, `workbench close {orphans[0]}`."
        )
    falsified = current_falsification(work)
    if work.checked and falsified is None:
        raise Refused(
            f"{path}: these criteria have not been falsified with the tests as they are now. "
            "Run `workbench falsify` first."
        )
    if falsified and not falsified.holds:
        raise Refused(f"{path}: falsify did not hold. {' '.join(falsified.objections)}")
    frozen = _frozen(work, work.repo.head)
    if falsified:
        frozen.weak = [criterion.id for criterion in falsified.weak]
    if falsified and falsified.ran.at:
        frozen.base = falsified.ran.at
        frozen.retroactive = True
    return frozen


def _refreeze(work: PlannedWork, previous: Frozen, drifts: list[Drift], reason: str) -> Frozen:
    path = work.plan.path
    if not reason:
        what = f"changed since the freeze ({listed(map(str, drifts))})" if drifts else "was closed"
        raise Refused(f"{path} {what}. To freeze it again, pass --reason; reviewers will read it.")
    if not has_run_since_edit(work):
        step = step_before_refreeze(work)
        raise Refused(f"{path}: run `workbench {step}` on the new criteria, then refreeze.")
    frozen = _frozen(work, previous.base)
    frozen.reason = reason
    frozen.retroactive = previous.retroactive
    frozen.loosened = [f"{drift} in a refreeze" for drift in drifts if drift.needs_acceptance]
    outcomes = _outcomes_of_new_checks(work, previous)
    unchanged = [criterion.id for criterion in work.checked if criterion.id not in outcomes]
    frozen.never_red = [name for name in unchanged if name in previous.never_red]
    for name, seen in outcomes.items():
        if seen == {"pass"}:
            frozen.never_red.append(name)
        elif "fail" not in seen:
            frozen.weak.append(name)
    return frozen


def _frozen(work: PlannedWork, base: str | None) -> Frozen:
    contract = work.contract
    gate = gate_hash(work.repo, work.config)
    return Frozen(contract.hash, contract, base, gate, drafter=work.plan.drafter)


def _outcomes_of_new_checks(work: PlannedWork, previous: Frozen) -> dict[str, set[Outcome]]:
    """For each change criterion that is new or edited, every outcome that it has had."""
    checks = work.state.checks
    old_terms = {term.id: term for term in previous.contract.terms}
    outcomes = {
        criterion.id: checks.outcomes_of(criterion.check_hash)
        for criterion in work.checked
        if criterion.kind == "change" and old_terms.get(criterion.id) != criterion.term
    }
    # The latest run may have been at an earlier commit, which the history leaves out.
    latest = checks.latest.results if checks.latest else []
    for result in latest:
        if result.id in outcomes:
            outcomes[result.id].add(result.outcome)
    return outcomes
