"""The repository's plans, each with its stage."""

from rich.text import Text
from textual.app import ComposeResult

from workbench.authoring.handoff import awaited_plans, screen_is_open
from workbench.errors import WorkbenchError
from workbench.git.repository import Repository
from workbench.status.listing import Summary, summarise_plans
from workbench.tui.base_screen import PaneScreen
from workbench.tui.content.base import ListSheet
from workbench.tui.drawing import fit, ink, spread
from workbench.tui.pane import Pane
from workbench.tui.plan_screen import PlanScreen, read_opening


def _draw(plan: Summary, width: int) -> list[Text]:
    name = ink((plan.title or plan.path, "strong"), ("  active" * plan.active, "good"))
    stage = ink((plan.stage, "bad" if plan.stage == "unreadable" else "accent"))
    detail = ink((plan.path, "code"), (plan.next and f"  next: {plan.next}", "quiet"))
    return [spread(name, stage, width), fit(detail, width)]


class PlanList(PaneScreen):
    hints = ("open", "search", "quit", "help")

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self.plans: ListSheet[Summary] = ListSheet("Plans", [], _draw, empty="Looking for plans…")
        super().__init__(Pane(self.plans))
        self._presence = screen_is_open(repo)

    def compose(self) -> ComposeResult:
        yield self.pane
        yield self.footer

    def on_mount(self) -> None:
        self._presence.__enter__()
        self.run_worker(self._load, thread=True)
        self.set_interval(0.3, self._take_handed_over)

    def on_unmount(self) -> None:
        self._presence.__exit__(None, None, None)

    def _load(self) -> None:
        try:
            found, empty = (
                summarise_plans(self.repo),
                "No plans yet. `workbench new TITLE` starts one.",
            )
        except WorkbenchError as error:
            found, empty = [], str(error)
        self.plans = ListSheet(f"Plans in {self.repo.root.name}", found, _draw, empty=empty)
        self.shell.from_thread(lambda: self.pane.show(self.plans))

    def _take_handed_over(self) -> None:
        if self.is_active and (waiting := awaited_plans(self.repo)):
            self._open(waiting[0])

    def _open(self, path: str) -> None:
        self.app.switch_screen(PlanScreen(read_opening(self.repo, path)))

    def do_open(self) -> None:
        if self.plans.current:
            self._open(self.plans.current.path)
