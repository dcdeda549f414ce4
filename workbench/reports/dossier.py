"""All that a report can say, as plain text that holds no secret and no control character."""

from importlib.metadata import version
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from workbench.contract.assess import assess
from workbench.contract.criterion_verdict import Assessed
from workbench.contract.sign_off import describe_choice
from workbench.domain.blockers import Blocker, in_order
from workbench.domain.crossing import Crossing, named_tests
from workbench.gate.receipt import reveal
from workbench.gate.verdict import Verdict
from workbench.plan.auto_choices import auto_decided
from workbench.review.blockers import why_outdated
from workbench.review.listing import Listed, findings_and_notes
from workbench.store.baselines import AcceptedTests
from workbench.store.review_history import Round
from workbench.store.secrets import redact
from workbench.store.state import State
from workbench.text import listed, printable
from workbench.work.model import PlannedWork


class Row(Struct):
    id: str
    text: str
    command: str
    line: int
    verdict: str
    why: str
    seconds: float


class Choice(Struct):
    text: str
    answer: str


class Dossier(Struct):
    title: str
    plan: str
    version: str
    rows: list[Row]
    blockers: list[Blocker]
    """Every report shows every one."""
    crossings: dict[str, Crossing]
    """By criterion, less whatever a person has accepted."""
    accepted: list[AcceptedTests]
    changes: list[str]
    """Each change to the terms, with its reason."""
    findings: list[Listed]
    choices: list[Choice]
    gate: Verdict
    provenance: dict[str, str]

    @property
    def summary(self) -> str:
        verified = sum(row.verdict == "verified" for row in self.rows)
        return f"{verified} of {len(self.rows)} criteria verified. {self.gate.meaning}"


def compile_dossier(work: PlannedWork) -> Dossier:
    assessment = assess(work)
    verdict = reveal(work, assessment)
    # Before a freeze the gate speaks only of the plan, and a report must not look like a pass.
    of_contract = [blocker for blocker in assessment.blockers if blocker not in verdict.blockers]
    dossier = Dossier(
        title=work.plan.title,
        plan=work.plan.path,
        version=version("review-workbench"),
        rows=[_row(assessed) for assessed in assessment.rows],
        blockers=in_order([*verdict.blockers, *of_contract]),
        crossings=assessment.crossings,
        accepted=_accepted(work, assessment.crossings),
        changes=_changes(work.state),
        findings=findings_and_notes(work.ledger),
        choices=[
            Choice(choice.text, describe_choice(work.state, choice.id))
            for choice in auto_decided(work.plan)
        ],
        gate=verdict,
        provenance=_provenance(work),
    )
    return msgspec.convert(_cleaned(msgspec.to_builtins(dossier)), Dossier)


def _row(assessed: Assessed) -> Row:
    criterion = assessed.criterion
    return Row(
        id=criterion.id,
        text=criterion.text,
        command=criterion.command or "",
        line=criterion.line,
        verdict=assessed.verdict,
        why=assessed.why,
        seconds=assessed.run.result.seconds if assessed.run else 0,
    )


def _accepted(work: PlannedWork, today: dict[str, Crossing]) -> list[AcceptedTests]:
    """Of their tallies, only the removed tests that today's runs no longer miss."""
    listed_today = set(named_tests(today.values()).removed)
    found = []
    for accepted in work.state.baselines.accepted:
        crossings = {}
        for name, crossing in accepted.crossings.items():
            removed = [test for test in crossing.removed if test not in listed_today]
            crossings[name] = replace(
                crossing, proven=[], unproven=[], rewritten=[], removed=removed
            )
        found.append(replace(accepted, crossings=crossings))
    return found


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {_cleaned(key): _cleaned(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_cleaned(inner) for inner in value]
    if isinstance(value, str):
        return printable(redact(value))
    return value


def _changes(state: State) -> list[str]:
    changes = []
    for frozen in state.refreezes:
        line = f"Refrozen as {frozen.hash[:6]}: {frozen.reason}"
        if frozen.loosened:
            line += f" ({listed(frozen.loosened, 20)})"
        changes.append(line)
    changes += [f"Accepted by {accepted.by}: {accepted.reason}" for accepted in state.acceptances]
    return changes


def _provenance(work: PlannedWork) -> dict[str, str]:
    """Facts that are empty are left out."""
    state = work.state
    facts = {"Plan": work.plan.path, "Drafted by": work.plan.drafter}
    if state.frozen:
        facts["Contract"] = state.frozen.hash[:12]
        if state.frozen.retroactive:
            facts["Contract"] += ", falsified after the fact"
        facts["Never seen red"] = listed(state.frozen.never_red, 20)
        facts["Base"] = work.change.base[:12]
    facts["Code (git tree)"] = work.change.tree[:12]
    if state.latest_round:
        facts |= _review_facts(work, state.latest_round)
    if state.dollars_spent:
        facts["Cost of all rounds"] = f"${state.dollars_spent:.2f}"
    signatures = [f"{signed.id} by {signed.by}" for signed in state.signatures.values()]
    facts["Signed"] = listed(signatures, 20)
    if work.ledger.tip.key:
        facts["Ledger"] = f"{state.events:,} events, ending in {work.ledger.tip.key[:12]}"
    return {name: value for name, value in facts.items() if value}


def _review_facts(work: PlannedWork, latest: Round) -> dict[str, str]:
    opened = latest.opened
    review = (
        f"round {latest.number}, {'+'.join(opened.packs)} lenses, by {listed(latest.reviewers)}"
    )
    if not latest.models:
        review += " (no model)"
    caveat = why_outdated(work, latest) if latest.completed else "incomplete"
    if caveat:
        review += f"; {caveat}"
    return {
        "Review": review,
        "Conventions sent": listed((name for name, sent in opened.rules.items() if sent), 20),
        "Conventions cut": listed(opened.left_out, 20),
        "Hidden from reviewers": listed(opened.withheld, 20),
    }
