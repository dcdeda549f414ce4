"""What the gate file asks for: enough model reviewers, and few enough findings."""

from workbench.domain.blockers import Blocker, BlockerKind
from workbench.domain.findings import SEVERITIES, Finding, Severity
from workbench.gate.conditions import Condition
from workbench.gate.config import Gate
from workbench.models.choose import HOW_TO_ADD_A_MODEL
from workbench.review.blockers import current_rounds_by_slice
from workbench.review.listing import current_findings
from workbench.review.notes import as_finding
from workbench.store.review_history import Round
from workbench.store.state import State
from workbench.text import counted, listed
from workbench.work.model import Work


def reviewer_conditions(work: Work, gate: Gate) -> list[Condition]:
    wanted = gate.model_reviewers
    if not wanted:
        return []
    had = min(map(_model_reviewers, current_rounds_by_slice(work).values()))
    blockers = []
    if had < wanted:
        blockers.append(_too_few_reviewers(had, wanted))
    return [Condition(f"at least {counted(wanted, 'model reviewer')}", blockers)]


def _model_reviewers(rounds: list[Round]) -> int:
    """The seats that share one role on a split diff are one reviewer."""
    return sum(seat.part == 0 for done in rounds for seat in done.models)


def _too_few_reviewers(had: int, wanted: int) -> Blocker:
    message = f"{counted(had, 'model reviewer')} of {wanted}; rules do not count."
    if had:
        todo = "send more reviewers"
        arguments = ["review", "--tier", "panel"]
    else:
        message += f" {HOW_TO_ADD_A_MODEL}"
        todo = "send a reviewer that is a model"
        arguments = ["review", "--reviewer", "MODEL"]
    return Blocker(BlockerKind.TOO_FEW_REVIEWERS, [], message, "Review", todo, arguments)


def finding_conditions(state: State, gate: Gate) -> list[Condition]:
    """An open note counts like a finding."""
    counting = [each.finding for each in current_findings(state) if each.finding.counts]
    counting += [as_finding(note) for note in state.open_notes]
    conditions = []
    advice = [finding for finding in counting if finding.is_only_advice]
    if advice and gate.policies == "advisory":
        counting = [finding for finding in counting if not finding.is_only_advice]
        conditions.append(Condition("policy findings are advisory", [], advice))
    for severity in SEVERITIES:
        findings = [finding for finding in counting if finding.severity == severity]
        conditions += _severity_conditions(state, gate, severity, findings)
    return conditions


def _severity_conditions(
    state: State, gate: Gate, severity: Severity, findings: list[Finding]
) -> list[Condition]:
    """An axis that has a limit of its own is held to that, and not to the general one."""
    conditions = []
    for axis, limits in gate.axes.items():
        if severity in limits:
            on_axis = [finding for finding in findings if finding.axis == axis]
            findings = [finding for finding in findings if finding.axis != axis]
            conditions += _limit(state, f"{severity} {axis} finding", limits[severity], on_axis)
    return conditions + _limit(state, f"{severity} finding", gate.max.get(severity), findings)


def _limit(state: State, noun: str, most: int | None, findings: list[Finding]) -> list[Condition]:
    if most is None:
        return []
    name = f"at most {counted(most, noun)}" if most else f"no {noun}"
    if len(findings) <= most:
        return [Condition(name, [], findings)]
    names = [finding.id for finding in findings]
    message = f"{counted(len(names), noun)}, {most} allowed: {listed(names)}."
    if all(each in state.notes for each in names):
        # An agent can act on a note, but no review will close it.
        kind = BlockerKind.OPEN_NOTES
        todo = f"resolve {listed(names)}, once that feedback is acted on"
        arguments = ["note", "--resolve", names[0]]
    else:
        kind = BlockerKind.FINDINGS
        todo = f"fix or triage {counted(len(names), noun)}"
        arguments = ["feedback"]
    return [Condition(name, [Blocker(kind, names, message, "Review", todo, arguments)], findings)]
