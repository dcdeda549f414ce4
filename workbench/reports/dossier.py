"""All that a report can say, as plain text that holds no secret and no control character."""

from importlib.metadata import version
from typing import Any

import msgspec
from msgspec import Struct

from workbench.contract.assess import assess
from workbench.contract.sign_off import decision_state
from workbench.contract.workspace import Workspace
from workbench.gate.verdict import Verdict, outdated, reveal
from workbench.plan.auto_choices import auto_decided
from workbench.review.tracking import Listed, findings_and_notes
from workbench.store.secrets import redact
from workbench.text import listed, printable


class Row(Struct):
    id: str
    text: str
    command: str
    line: int
    verdict: str
    why: str
    seconds: float


class Dossier(Struct):
    title: str
    plan: str
    version: str
    rows: list[Row]
    objections: list[str]
    """Why the contract does not hold, if it does not."""
    changes: list[str]
    """Each change to the terms, with its reason."""
    findings: list[Listed]
    decisions: list[tuple[str, str]]
    gate: Verdict
    provenance: dict[str, str]

    @property
    def summary(self) -> str:
        verified = sum(row.verdict == "verified" for row in self.rows)
        meaning = (
            "The review is not complete." if self.gate.verdict == "sealed" else self.gate.meaning
        )
        return f"{verified} of {len(self.rows)} criteria verified. {meaning}"


def compile_dossier(work: Workspace) -> Dossier:
    found = assess(work)
    dossier = Dossier(
        title=work.plan.title,
        plan=work.path,
        version=version("review-workbench"),
        rows=[
            Row(
                c.id,
                c.text,
                c.command or "",
                c.line,
                row.verdict,
                row.why,
                row.run.result.seconds if row.run else 0,
            )
            for row in found.rows
            for c in [row.criterion]
        ],
        objections=found.objections,
        changes=_changes(work),
        findings=findings_and_notes(work),
        decisions=[(each.text, decision_state(work, each.id)) for each in auto_decided(work.plan)],
        gate=reveal(work),
        provenance=_provenance(work),
    )
    return msgspec.convert(_cleaned(msgspec.to_builtins(dossier)), Dossier)


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _cleaned(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_cleaned, value))
    return printable(redact(value)) if isinstance(value, str) else value


def _changes(work: Workspace) -> list[str]:
    refreezes = [
        f"Refrozen as {each.hash[:6]}: {each.reason}"
        + f" ({listed(each.loosened, 20)})" * bool(each.loosened)
        for each in work.state.freezes
        if each.reason
    ]
    return refreezes + [f"Accepted by {each.by}: {each.reason}" for each in work.state.acceptances]


def _provenance(work: Workspace) -> dict[str, str]:
    state, facts = work.state, {"Plan": work.path, "Drafted by": work.plan.drafter}
    if frozen := state.frozen:
        facts["Contract"] = frozen.hash[:12] + ", falsified after the fact" * frozen.retroactive
        facts["Never seen red"] = listed(frozen.never_red, 20)
        facts["Base"] = work.base[:12]
    facts["Code (git tree)"] = work.tree[:12]
    if done := state.latest_round:
        reviewers = listed(dict.fromkeys(seat.reviewer for seat in done.opened.seats))
        caveat = outdated(work, done) if done.completed else "incomplete"
        facts["Review"] = (
            f"round {done.number}, {'+'.join(done.opened.packs)} lenses, by {reviewers}"
        )
        facts["Review"] += " (no model)" * (not done.models) + f"; {caveat}" * bool(caveat)
        facts["Conventions sent"] = listed((k for k, sent in done.opened.rules.items() if sent), 20)
        facts["Conventions cut"] = listed(done.opened.left_out, 20)
        facts["Hidden from reviewers"] = listed(done.opened.withheld, 20)
    if dollars := sum(each.usage.dollars for each in state.rounds.values()):
        facts["Cost of all rounds"] = f"${dollars:.2f}"
    facts["Signed"] = listed((f"{each.id} by {each.by}" for each in state.signatures.values()), 20)
    if last := work.ledger.tip.key:
        facts["Ledger"] = f"{state.events:,} events, ending in {last[:12]}"
    return {name: value for name, value in facts.items() if value}
