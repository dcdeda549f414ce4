"""Hold a finished review against the gate."""

from typing import Literal

from msgspec import Struct

from workbench.contract.assess import assess
from workbench.contract.elevation import Elevation
from workbench.contract.sign_off import awaiting_acceptance
from workbench.contract.strays import stray_paths
from workbench.contract.workspace import Workspace
from workbench.domain.findings import SEVERITIES, Finding
from workbench.domain.rounds import Scope
from workbench.files import read_text
from workbench.gate.config import Gate, parse_gate
from workbench.git.file_changes import changes_between
from workbench.git.working_tree import is_stored_export, tree_without
from workbench.models.choose import HOW_TO_ADD_A_MODEL
from workbench.plan.blanking import plan_version
from workbench.review.notes import as_finding, open_notes
from workbench.review.tracking import current_findings, needs_triage
from workbench.store.events import Revealed
from workbench.store.gate_file import find_gate, gate_hash
from workbench.store.state import Round
from workbench.text import counted, listed


class Rule(Struct):
    name: str
    reasons: list[str]
    """Why the rule is not met. Empty if it is."""
    findings: list[Finding] = []


class Verdict(Struct):
    verdict: Literal["pass", "blocked", "sealed"]
    scope: Scope
    reasons: list[str]
    rules: list[Rule] = []
    gate: str = ""
    prose: str = ""

    @property
    def meaning(self) -> str:
        if self.verdict != "pass":
            return f"{counted(sum(bool(rule.reasons) for rule in self.rules), 'rule')} not met."
        if self.scope == "plan":
            return "The plan is fit to freeze. This says nothing about any code."
        return "The receipt holds until the code, the contract or the gate changes."


def seal(work: Workspace) -> str:
    """Why the gate may not be read yet, if it may not."""
    latest = work.state.latest_round
    if latest is None:
        return f"No {work.state.scope} review yet. Run `workbench review`."
    if latest.completed is None:
        return f"Round {latest.number} is incomplete. Run `workbench review` to finish it."
    return ""


def load_gate(work: Workspace) -> Gate:
    if (path := find_gate(work.repo, work.config)) is None:
        return parse_gate("", "the default gate")
    name = str(path.relative_to(work.repo.root) if path.is_relative_to(work.repo.root) else path)
    return parse_gate(read_text(path, name), name)


def judge(work: Workspace, gate: Gate | None = None) -> Verdict:
    """The verdict, without recording that anyone saw it."""
    scope = work.state.scope
    if reason := seal(work):
        return Verdict("sealed", scope, [reason])
    gate = gate or load_gate(work)
    findings = [each.finding for each in current_findings(work.state)]
    findings += map(as_finding, open_notes(work.state))
    rules = [
        *(_contract_rules(work) if scope == "code" else _plan_rules(work)),
        *_review_rules(work, gate),
        *_finding_rules(gate, findings),
    ]
    reasons = [reason for rule in rules for reason in rule.reasons]
    return Verdict("blocked" if reasons else "pass", scope, reasons, rules, gate.name, gate.prose)


def reveal(work: Workspace) -> Verdict:
    verdict, latest = judge(work), work.state.latest_round
    if verdict.verdict != "sealed" and latest:
        shown = Revealed(
            verdict.verdict,
            verdict.scope,
            latest.opened.round,
            work.tree,
            work.state.frozen.hash if work.state.frozen else "",
            gate_hash(work.repo, work.config),
        )
        if verdict.verdict == "pass" and (signed := (elevation := Elevation(work)).signature):
            shown.signed_by, shown.patches = signed.by, elevation.patches
        if shown != work.state.revealed:
            work.record(shown)
    return verdict


def valid_receipt(work: Workspace) -> Revealed | None:
    """The recorded pass, if nothing that it rests on has changed since."""
    receipt, frozen = work.state.revealed, work.state.frozen
    if not (receipt and frozen and (receipt.verdict, receipt.scope) == ("pass", "code")):
        return None
    now = (work.tree, frozen.hash, gate_hash(work.repo, work.config))
    same = (receipt.tree, receipt.contract, receipt.gate) == now
    return receipt if same and judge(work).verdict == "pass" else None


def has_receipt(work: Workspace, commit: str) -> bool:
    """Whether a commit holds just the code that passed, whatever has been edited since."""
    receipt, frozen, repo = work.state.revealed, work.state.frozen, work.repo
    if not (receipt and frozen and (receipt.verdict, receipt.contract) == ("pass", frozen.hash)):
        return False
    if work.tree == receipt.tree and not valid_receipt(work):
        return False
    tree = tree_without(repo, commit, work.own_paths)
    if repo.try_git("cat-file", "-e", receipt.tree) is None:
        return False
    return all(is_stored_export(repo, c.after) for c in changes_between(repo, receipt.tree, tree))


def _acceptance_rule(work: Workspace) -> Rule:
    reasons = [
        f"Not accepted: {what}. A person can run `workbench accept --reason TEXT`."
        for what in awaiting_acceptance(work)
    ]
    return Rule("no change to the terms awaits a person", reasons)


def _plan_rules(work: Workspace) -> list[Rule]:
    problems = [f"{work.path}:{each.line}: {each.message}" for each in work.plan.problems]
    problems += [f"{each.problem}." for each in work.damage]
    return [Rule("the contract can be read", problems), _acceptance_rule(work)]


def _contract_rules(work: Workspace) -> list[Rule]:
    rules = [Rule("the contract is undrifted and verified", assess(work).objections)]
    if work.state.frozen and work.state.frozen.contract.allow:
        strays = listed(stray_paths(work))
        reasons = [f"Outside allow: {strays}. `workbench revert` puts that back."] if strays else []
        rules.append(Rule("every change is inside allow", reasons))
    if (elevation := Elevation(work)).touched:
        unsigned = listed(elevation.unsigned)
        reason = f"Elevated: {unsigned}. A person can run `workbench sign elevated`."
        rules.append(Rule("a person signed for the elevated paths", [reason] if unsigned else []))
    return [*rules, _acceptance_rule(work)]


def outdated(work: Workspace, done: Round) -> str:
    """Why a round no longer speaks for the work, if it does not."""
    opened = done.opened
    if opened.scope == "plan":
        return "" if opened.plan == plan_version(work.plan) else "the plan changed after it"
    if opened.tree != work.tree:
        return "the code changed after it"
    current = work.state.frozen is not None and opened.contract == work.state.frozen.hash
    return "" if current else "the contract was refrozen after it"


def _review_rules(work: Workspace, gate: Gate) -> list[Rule]:
    scope = work.state.scope
    rounds = [r for r in work.state.rounds.values() if r.completed and r.opened.scope == scope]
    current = [r for r in rounds if not (outdated(work, r) or r.opened.partial)]
    # Each slice needs its own reviewers, unless a round read the whole plan.
    slices = {criterion.slice for criterion in work.criteria} or {""}
    by_slice = [[r for r in current if r.opened.slice in ("", name)] for name in slices]
    reasons = []
    if not all(by_slice):
        why = outdated(work, rounds[-1]) or rounds[-1].opened.partial or "it read only one slice"
        reasons.append(f"Round {rounds[-1].number} does not count: {why}. Review again.")
    elif scope == "code" and not work.changes:
        reasons.append("Nothing changed since the freeze.")
    subject = "the whole diff, as it is now" if scope == "code" else "the plan as it is now"
    rules = [Rule(f"reviewers read {subject}", reasons)]
    if (wanted := gate.model_reviewers) and not reasons:
        had = min(sum(seat.part == 0 for r in some for seat in r.models) for some in by_slice)
        advice = "Review with --tier panel." if had else HOW_TO_ADD_A_MODEL
        short = f"{counted(had, 'model reviewer')} of {wanted}; rules do not count. {advice}"
        name = f"at least {counted(wanted, 'model reviewer')}"
        rules.append(Rule(name, [short] if had < wanted else []))
    return rules


def _finding_rules(gate: Gate, findings: list[Finding]) -> list[Rule]:
    counting = [each for each in findings if each.status in ("open", "confirmed")]
    rules = []
    # Critical means a wrong result or a hole, whichever policy it also breaks.
    advice = [f for f in counting if f.advisory and f.status == "open" and f.severity != "critical"]
    if advice and gate.policies == "advisory":
        counting = [each for each in counting if each not in advice]
        rules.append(Rule("policy findings are advisory", [], advice))
    for severity in SEVERITIES:
        rest = [each for each in counting if each.severity == severity]
        for axis, limits in gate.axes.items():
            if severity in limits:
                own = [each for each in rest if each.axis == axis]
                rest = [each for each in rest if each.axis != axis]
                rules += _limit(f"{severity} {axis} finding", limits[severity], own)
        rules += _limit(f"{severity} finding", gate.max.get(severity), rest)
    if doubtful := list(filter(needs_triage, findings)):
        reason = (
            f"A person must confirm or dismiss {listed(each.id for each in doubtful)}: "
            "critical, but the quote was not found."
        )
        rules.append(Rule("every unsubstantiated critical finding is triaged", [reason], doubtful))
    return rules


def _limit(noun: str, most: int | None, against: list[Finding]) -> list[Rule]:
    if most is None:
        return []
    over = f"{counted(len(against), noun)}, {most} allowed: {listed(f.id for f in against)}."
    name = f"at most {counted(most, noun)}" if most else f"no {noun}"
    return [Rule(name, [over] if len(against) > most else [], against)]
