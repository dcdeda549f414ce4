"""When another round of review needs a person's word."""

from workbench.store.review_history import Round
from workbench.store.state import State
from workbench.text import listed

MOST_ROUNDS = 3


def why_stopped(state: State, slice_name: str = "") -> str | None:
    """`slice_name` is as the plan writes it; empty for rounds that read the whole."""
    streak = state.streak(slice_name)
    if len(streak) >= 2:
        recurring = _serious(streak[-1], state) & _serious(streak[-2], state)
        if recurring:
            return f"{listed(sorted(recurring))} came back in two rounds running"
    if _attempts(streak) >= MOST_ROUNDS:
        return f"{len(streak)} rounds have gone by without a pass"
    return None


def looks_too_clean(state: State) -> bool:
    """Three rounds running in which the same reviewers, asked the same way, found nothing."""
    latest = [each for each in state.rounds.values() if each.completed][-MOST_ROUNDS:]
    if len(latest) < MOST_ROUNDS or any(each.findings for each in latest):
        return False
    return len({_line_up(each) for each in latest}) == 1


def _attempts(streak: list[Round]) -> int:
    """A round does not count if it only brought other lens packs to the same work."""
    versions = {(each.opened.tree, each.opened.plan) for each in streak}
    with_packs = {(each.opened.tree, each.opened.plan, *each.opened.packs) for each in streak}
    return len(streak) - (len(with_packs) - len(versions))


def _serious(done: Round, state: State) -> set[str]:
    """The round's critical and major findings that still count."""
    return {
        finding.id
        for finding in done.findings
        if finding.is_serious and state.findings[finding.id].finding.counts
    }


def _line_up(done: Round) -> tuple[tuple[str, str], ...]:
    return tuple((seat.reviewer, seat.emphasis) for seat in done.opened.seats)
