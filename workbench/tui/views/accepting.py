"""Accepting a change to the terms, which both the Freeze view and the Gate view offer."""

from workbench.contract.acceptance import accept
from workbench.domain.blockers import Blocker, BlockerKind
from workbench.errors import Refused
from workbench.text import listed
from workbench.tui.content.base import Paragraph
from workbench.tui.views.base import ViewHost


def awaits_a_person(blocker: Blocker) -> Paragraph:
    if blocker.kind is BlockerKind.UNACCEPTED:
        return [("! ", "bad"), f"Awaits your acceptance: {listed(blocker.subjects)}."]
    return [("! ", "bad"), blocker.message]


def ask_to_accept(host: ViewHost) -> None:
    def with_reason(reason: str) -> None:
        host.access.apply(lambda work: accept(work, reason), "Accepted")

    if not host.model.to_accept:
        raise Refused("Nothing awaits acceptance.")
    host.application.ask("Why is this change to the terms right?", with_reason)
