"""The repository's plans, each with its stage."""

from rich.text import Text
from textual.app import ComposeResult

from workbench.authoring.handoff import awaited_plans
from workbench.failures import explain
from workbench.git.repository import Repository
from workbench.status.listing import Summary, summarise_plans
from workbench.tui.base_screen import PaneScreen
from workbench.tui.content.base import ListContent
from workbench.tui.drawing import fit, spread, styled
from workbench.tui.pane import Pane


def _draw(plan: Summary, width: int) -> list[Text]:
    name = styled((plan.title or plan.path, "strong"))
    if plan.active:
        name = styled(name, ("  active", "good"))
    stage = styled((plan.stage, "bad" if plan.is_unreadable else "accent"))
    detail = styled((plan.path, "code"))
    if plan.next:
        detail = styled(detail, (f"  next: {plan.next}", "quiet"))
    return [spread(name, stage, width), fit(detail, width)]


class PlanList(PaneScreen):
    hints = ("open", "search", "quit", "help")

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._plans = ListContent[Summary]("Plans", [], _draw, empty="Looking for plans…")
        super().__init__(Pane(self._plans))

    def compose(self) -> ComposeResult:
        yield self.pane
        yield self.footer

    def on_mount(self) -> None:
        self.application.take_handovers(self._repo)
        self.application.in_thread(self._load)
        self.set_interval(0.3, self._open_awaited_plan)

    def _load(self) -> None:
        advice = "No plans yet. `workbench new TITLE` starts one."
        try:
            plans = summarise_plans(self._repo)
        except Exception as error:
            plans = []
            advice = explain(error).message
        self._plans = ListContent(f"Plans in {self._repo.root.name}", plans, _draw, empty=advice)
        self.application.from_thread(lambda: self.pane.show(self._plans))

    def _open_awaited_plan(self) -> None:
        awaited = awaited_plans(self._repo)
        if awaited and self.is_active:
            self.application.open_plan(self._repo, awaited[0])

    def do_open(self) -> None:
        if self._plans.current:
            self.application.open_plan(self._repo, self._plans.current.path)
