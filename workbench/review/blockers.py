"""Whether reviewers have read the work as it is now, and what is owed if they have not."""

from workbench.domain.blockers import Blocker, BlockerKind
from workbench.plan.blanking import plan_version
from workbench.review.listing import current_findings
from workbench.review.loop import why_stopped
from workbench.store.review_history import Round
from workbench.store.state import State
from workbench.text import listed
from workbench.work.model import Work


def why_outdated(work: Work, done: Round) -> str | None:
    opened = done.opened
    if opened.scope == "plan":
        is_current = work.plan is not None and opened.plan == plan_version(work.plan)
        return None if is_current else "the plan changed after it"
    if opened.tree != work.change.tree:
        return "the code changed after it"
    if opened.contract != work.state.frozen_hash:
        return "the contract was refrozen after it"
    return None


def current_rounds_by_slice(work: Work) -> dict[str, list[Round]]:
    """For each slice, the rounds that speak for it. One that read the whole speaks for all."""
    current = [
        done
        for done in work.state.complete_rounds
        if not done.opened.partial and why_outdated(work, done) is None
    ]
    slices = [criterion.slice for criterion in work.criteria] or [""]
    return {
        name: [done for done in current if done.opened.slice in ("", name)]
        for name in dict.fromkeys(slices)
    }


def unreviewed(work: Work) -> list[Blocker]:
    blockers = []
    if work.state.scope != "plan" and not work.change.files:
        blockers.append(_no_change(work))
    by_slice = current_rounds_by_slice(work)
    slice_name = _slice_to_review(work.state, by_slice)
    owed = _round_owed(work, by_slice, slice_name)
    if owed is None:
        return blockers
    stopped = why_stopped(work.state, slice_name)
    if stopped:
        blockers.append(_loop_stopped(stopped))
    return [*blockers, owed]


def untriaged(state: State) -> list[Blocker]:
    names = [each.finding.id for each in current_findings(state) if each.finding.needs_triage]
    if not names:
        return []
    blocker = Blocker(
        BlockerKind.UNTRIAGED,
        names,
        f"A person must confirm or dismiss {listed(names)}: critical, but the quote was not found.",
        stage="Review",
        todo=f"confirm or dismiss {listed(names)} (critical, quote not found)",
        arguments=["dismiss", names[0], "--reason", "TEXT"],
    )
    return [blocker]


def _slice_to_review(state: State, by_slice: dict[str, list[Round]]) -> str:
    """Someone who reviews slice by slice goes on that way. Empty for the whole."""
    latest = state.latest_round
    if latest is None or not latest.opened.slice:
        return ""
    if latest.completed is None and latest.opened.slice in by_slice:
        return latest.opened.slice
    unread = [name for name, rounds in by_slice.items() if not rounds]
    if not unread or "" in unread:
        return ""
    return latest.opened.slice if latest.opened.slice in unread else unread[0]


def _round_owed(work: Work, by_slice: dict[str, list[Round]], slice_name: str) -> Blocker | None:
    latest = work.state.latest_round
    if latest is None:
        kind = BlockerKind.NOT_REVIEWED
        message = "No plan review yet." if work.state.scope == "plan" else "No code review yet."
        todo = "send the reviewers"
    elif latest.completed is None:
        kind = BlockerKind.REVIEW_INCOMPLETE
        message = f"Round {latest.number} is incomplete."
        todo = "finish the review"
    elif not all(by_slice.values()):
        outdated = why_outdated(work, latest)
        why = outdated or latest.opened.partial or "it read only one slice"
        kind = BlockerKind.REVIEW_OUTDATED
        message = f"Round {latest.number} does not count: {why}. Review again."
        todo = "review the new code" if outdated else "review what has not been read"
    else:
        return None
    if slice_name:
        return Blocker(
            kind, [slice_name], message, "Review", todo, ["review", "--slice", slice_name]
        )
    return Blocker(kind, [], message, "Review", todo, ["review"])


def _no_change(work: Work) -> Blocker:
    since = "the freeze" if work.plan else "the base"
    return Blocker(
        BlockerKind.NO_CHANGE,
        [],
        f"Nothing changed since {since}.",
        stage="Review",
        todo="do the work; there is no change to review yet",
    )


def _loop_stopped(why: str) -> Blocker:
    return Blocker(
        BlockerKind.LOOP_STOPPED,
        [],
        f"The loop is stopped: {why}.",
        stage="Review",
        todo=f"decide whether to go on: {why}",
        arguments=["continue"],
    )
