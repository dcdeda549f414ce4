"""Accepting changed terms and bent tests, which the Freeze, Assess and Gate views offer."""

from functools import partial

from workbench.contract.acceptance import Pending, accept
from workbench.domain.blockers import Blocker, BlockerKind
from workbench.errors import Refused
from workbench.text import listed
from workbench.tui.content.base import Paragraph
from workbench.tui.content.crossings import objection_paragraphs
from workbench.tui.dialogs import confirm
from workbench.tui.views.base import ViewHost


def awaits_a_person(blocker: Blocker) -> Paragraph:
    if blocker.kind is BlockerKind.UNACCEPTED:
        return [("! ", "bad"), f"Awaits your acceptance: {listed(blocker.subjects)}."]
    return [("! ", "bad"), blocker.message]


def ask_to_accept(host: ViewHost) -> None:
    """One reason covers all that is pending, so tests are shown before it is asked for."""
    shown = host.model.pending
    if not shown.in_words:
        raise Refused(shown.why_nothing)

    def with_reason(reason: str) -> None:
        host.access.apply(lambda work: accept(work, reason, shown), "Accepted")

    if not shown.concerns_checks:
        host.application.ask("Why is this change to the terms right?", with_reason)
        return
    ask_why = partial(host.application.ask, "Why is this right?", with_reason)
    confirm(host.application, "Accept all of this?", _details(shown), ask_why, wide=True)


def _details(found: Pending) -> list[Paragraph]:
    lines: list[Paragraph] = [[("• ", "quiet"), (words, "strong")] for words in found.in_words]
    if found.crossings:
        lines.append(("From then on, the work is held to the tests as they are now.", "quiet"))
        lines += ["", *objection_paragraphs(found.crossings)]
    return lines
