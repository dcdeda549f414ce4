"""What an agent is told about the plan at hand. None of it comes from the gate."""

from pathlib import Path

from workbench.contract.assess import assess
from workbench.contract.plans import plan_at_hand
from workbench.errors import BadInput
from workbench.files import write_atomically
from workbench.git.repository import Repository
from workbench.status.overview import Overview
from workbench.store.secrets import redact
from workbench.text import counted, digest, listed, shorten, squeeze

MOST_CRITERIA = 30
_PERSONAL = ("sign", "accept", "continue")
_ADVICE = {
    "Plan": "Give each criterion a check that fails today.",
    "Falsify": "Write no code until the checks have been seen red and frozen.",
    "Freeze": "Once frozen, criteria change only by a person's refreeze, with a reason.",
    "Assess": "Fill only Status and Evidence. A claim with no run on the current code is not done.",
    "Review": "Mend what `workbench feedback` lists; only a person dismisses a finding.",
    "Gate": "Any further edit makes the evidence stale.",
}


def _line(text: str, width: int = 300) -> str:
    return shorten(redact(squeeze(text)), width)


def _next(overview: Overview) -> str:
    step = overview.next
    if step.command == "gate" and overview.verdict:
        return "Next: the gate is blocked; a person should look at it."
    who = "ask a person to run" if step.command.startswith(_PERSONAL) else "run"
    command = f" ({who} `workbench {step.command}`)" if step.command else ""
    return _line(f"Next: {step.text}{command}.")


def briefing(cwd: str) -> str:
    if (work := plan_at_hand(Repository(Path(cwd)))) is None:
        return ""
    overview, frozen = Overview(work), work.state.frozen
    state = f"frozen as {frozen.hash[:6]}" if frozen else "not frozen yet"
    lines = [_line(f"The active plan is {work.path}, {state}. Stage: {overview.next.stage}.")]
    if frozen:
        verdicts = {row.criterion.id: row.verdict for row in overview.assessment.rows}
        terms = sorted(frozen.contract.terms, key=lambda term: verdicts.get(term.id) == "verified")
        for term in terms[:MOST_CRITERIA]:
            check = f"`{_line(term.command, 140)}`" if term.command else "a person signs it"
            verdict = verdicts.get(term.id, "removed")
            lines.append(f"- {_line(term.id)} [{verdict}] {_line(term.text, 140)} · {check}")
        if rest := terms[MOST_CRITERIA:]:
            lines.append(f"- and {len(rest):,} more: `workbench show`")
        for label, globs in (
            ("Change only", frozen.contract.allow),
            ("Protected", frozen.contract.protect),
        ):
            lines += [_line(f"{label}: {listed(globs, 12)}")] if globs else []
    return "\n".join([*lines, _next(overview), _ADVICE[overview.next.stage]])


def reminder(cwd: str) -> str:
    if (work := plan_at_hand(Repository(Path(cwd)))) is None:
        return ""
    overview = Overview(work)
    stage = overview.next.stage
    return "\n".join([_line(f"Plan {work.path}, stage {stage}."), _next(overview), _ADVICE[stage]])


def unfinished(cwd: str, session: str) -> tuple[str, bool]:
    """What an agent still owes, and whether this session has yet to be stopped for just that."""
    work = plan_at_hand(Repository(Path(cwd)))
    if work is None or work.state.frozen is None:
        return "", False
    try:
        found = assess(work)
    except BadInput as error:
        return _line(f"The frozen plan cannot be read, so nothing is verified. {error}", 600), True
    owed = [row for row in found.rows if row.verdict != "verified" and row.criterion.command]
    lines = [
        _line(f"- {row.criterion.id} is {row.verdict}: {row.why}") for row in owed[:MOST_CRITERIA]
    ]
    lines += [f"- and {counted(len(owed) - MOST_CRITERIA, 'other')}"] * (len(owed) > MOST_CRITERIA)
    lines += [_line(f"- the contract drifted: {listed(map(str, found.drifts))}")] * bool(
        found.drifts
    )
    if not lines:
        return "", False
    if unsigned := [
        r.criterion.id for r in found.rows if r.verdict != "verified" and not r.criterion.command
    ]:
        lines.append(_line(f"- {listed(unsigned)}: unverified until a person signs"))
    advice = "Mend that and run `workbench verify --write`, or say plainly that it is not done."
    text = "\n".join([f"{work.path} is not done:", *lines, advice])
    path, state = work.repo.git_dir / "workbench" / "stopped", digest(session + work.tree + text)
    if session and path.exists() and path.read_text() == state:
        return text, False
    write_atomically(path, state.encode())
    return text, True
