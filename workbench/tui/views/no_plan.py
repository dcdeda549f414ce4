"""Stands in for each view of the contract, when the change has no plan."""

from workbench.tui.content.base import TextContent
from workbench.tui.names import ViewName
from workbench.tui.subject import NO_PLAN
from workbench.tui.views.base import View, ViewHost


class NoPlanView(View):
    hints = ("diff",)

    def __init__(self, host: ViewHost, name: ViewName) -> None:
        self.name = name
        super().__init__(host)

    def build(self) -> None:
        aside = "The diff, the review, the house rules and the gate work without one."
        self.main = TextContent(self.name.capitalize(), ["", NO_PLAN, (aside, "quiet")])
