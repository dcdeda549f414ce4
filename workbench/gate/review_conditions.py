"""What every pass needs of its review, whatever the gate file says."""

from workbench.contract.elevation import Elevation
from workbench.gate.conditions import Condition
from workbench.review import blockers as review_blockers
from workbench.review.listing import current_findings
from workbench.work.model import Work


def elevation_conditions(work: Work) -> list[Condition]:
    if work.state.scope == "plan":
        return []
    elevation = Elevation(work)
    if not elevation.touched:
        return []
    return [Condition("a person signed for the elevated paths", elevation.blockers)]


def review_condition(work: Work) -> Condition:
    name = "reviewers read the whole diff, as it is now"
    if work.state.scope == "plan":
        name = "reviewers read the plan as it is now"
    return Condition(name, review_blockers.unreviewed(work))


def triage_conditions(work: Work) -> list[Condition]:
    blockers = review_blockers.untriaged(work.state)
    if not blockers:
        return []
    doubtful = [each.finding for each in current_findings(work.state) if each.finding.needs_triage]
    return [Condition("every unsubstantiated critical finding is triaged", blockers, doubtful)]
