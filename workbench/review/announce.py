"""What a person is told as a round begins."""

from collections.abc import Iterator

from workbench.models.choose import HOW_TO_ADD_A_MODEL
from workbench.models.prices import ASSUMED
from workbench.progress import Emit, Notice
from workbench.review.bundle import Bundle
from workbench.review.prepared import PreparedRound
from workbench.rules.selection import BUDGET
from workbench.text import listed


def announce(prepared: PreparedRound, emit: Emit) -> None:
    for text in _about_reviewers(prepared):
        emit(Notice(text))
    for text in _about_material(prepared.bundle):
        emit(Notice(text))


def _about_reviewers(prepared: PreparedRound) -> Iterator[str]:
    yield f"Reviewing with {prepared.summary}."
    if not prepared.models:
        yield HOW_TO_ADD_A_MODEL
    unpriced = [name for name, price in prepared.prices.items() if not price.known]
    if unpriced:
        yield (
            f"No price is known for {listed(unpriced)}, so it is counted at ${ASSUMED.input:g} "
            f"and ${ASSUMED.output:g} per million tokens. Set `prices` in your configuration."
        )


def _about_material(bundle: Bundle) -> Iterator[str]:
    for problem in (*bundle.lessons.problems, *bundle.policies.problems):
        yield f"Left out: {problem}"
    cut = [f"{each.left_out} of {each.policy.name}" for each in bundle.conventions if each.left_out]
    if cut:
        yield f"Over the budget of {BUDGET} instructions, and left out: {listed(cut)}."
    if bundle.elevated:
        yield f"Elevated, so a person must sign for it: {listed(bundle.elevated)}."
    if bundle.withheld:
        yield f"Changed, but hidden from reviewers: {listed(bundle.withheld)}."
