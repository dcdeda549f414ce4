"""Fix the contract by its hash."""

import re

from workbench.contract.drift import find_drift
from workbench.contract.falsify import current_falsification
from workbench.contract.plans import forget_choice, orphaned_plans
from workbench.contract.workspace import Workspace, contract_hash
from workbench.errors import Refused
from workbench.patterns import glob_matcher
from workbench.store.events import Frozen, Ran
from workbench.store.gate_file import gate_hash
from workbench.text import listed

_TEST_FILE = re.compile(r"(?:^|/)(?:tests?|specs?|t)/|(?:^|[/._-])(?:test|spec)s?[._-]|\.bats$")


def freeze(work: Workspace, reason: str = "") -> Frozen:
    """Freezing a contract that is frozen already, and unchanged, changes nothing."""
    work.require_contract()
    if work.state.frozen is None:
        work.ledger.recover_from_history()
    if (frozen := work.state.frozen) is None:
        frozen = _first_freeze(work)
    elif find_drift(work) or work.state.closed:
        frozen = _refreeze(work, frozen, reason.strip())
    else:
        return frozen
    frozen.text = work.store_plan()
    work.record(frozen)
    forget_choice(work)
    return frozen


def unprotected_tests(work: Workspace) -> list[str]:
    """Test files that the checks name, and that the implementer could still rewrite."""
    protected = glob_matcher(work.plan.protect)
    words = (
        word.removeprefix("./")
        for criterion in work.checked
        for word in re.findall(r"[\w./-]+\.\w+", criterion.command or "")
    )
    files = (word for word in words if _TEST_FILE.search(word) and _is_source(work, word))
    return [name for name in dict.fromkeys(files) if not protected(name)]


def _is_source(work: Workspace, name: str) -> bool:
    known = re.search(r"\.(?:py|[cm]?[jt]sx?|go|rs|rb|sh|bats|t|java)$", name)
    return not name.startswith("/") and bool(known or (work.repo.root / name).is_file())


def _first_freeze(work: Workspace) -> Frozen:
    if orphans := orphaned_plans(work.repo):
        raise Refused(
            f"{orphans[0]} is frozen, and gone. If {work.path} is the same plan, run "
            f"`workbench mv {orphans[0]} {work.path}`; if not, `workbench close {orphans[0]}`."
        )
    falsified = current_falsification(work)
    if work.checked and falsified is None:
        raise Refused(
            f"{work.path}: these criteria have not been falsified. Run `workbench falsify` first."
        )
    if falsified and not falsified.holds:
        raise Refused(f"{work.path}: falsify did not hold. {' '.join(falsified.objections)}")
    earlier = falsified.ran.at if falsified else None
    return Frozen(
        hash=contract_hash(work.contract),
        contract=work.contract,
        base=earlier or work.repo.head,
        gate=gate_hash(work.repo, work.config),
        drafter=work.plan.drafter,
        weak=[criterion.id for criterion in falsified.weak] if falsified else [],
        retroactive=earlier is not None,
    )


def _refreeze(work: Workspace, previous: Frozen, reason: str) -> Frozen:
    drifts = find_drift(work)
    if not reason:
        what = f"changed since the freeze ({listed(map(str, drifts))})" if drifts else "was closed"
        raise Refused(
            f"{work.path} {what}. To freeze it again, pass --reason; reviewers will read it."
        )
    ran = work.state.last_run
    if work.checked and not (ran and _is_fresh(work, ran)):
        raise Refused(f"{work.path}: run `workbench falsify` on the new criteria, then refreeze.")
    old_terms = {term.id: term for term in previous.contract.terms}
    new = [c for c in work.checked if c.kind == "change" and old_terms.get(c.id) != c.term]
    outcomes = {
        c.id: work.state.outcomes.get(c.check_hash, set())
        | {result.outcome for result in (ran.results if ran else []) if result.id == c.id}
        for c in new
    }
    still = [c.id for c in work.checked if c.id in previous.never_red and c.id not in outcomes]
    return Frozen(
        hash=contract_hash(work.contract),
        contract=work.contract,
        base=previous.base,
        gate=gate_hash(work.repo, work.config),
        reason=reason,
        drafter=work.plan.drafter,
        weak=[name for name, seen in outcomes.items() if "fail" not in seen and seen != {"pass"}],
        never_red=still + [name for name, seen in outcomes.items() if seen == {"pass"}],
        loosened=[f"{drift} in a refreeze" for drift in drifts if drift.needs_acceptance],
        retroactive=previous.retroactive,
    )


def _is_fresh(work: Workspace, ran: Ran) -> bool:
    whole = len(ran.results) == len(work.checked)
    return whole and not ran.rewrote and ran.contract == work.contract_as_run
