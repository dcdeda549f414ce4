"""The house rules, with those that this plan's review gets at the top."""

from rich.text import Text

from workbench.contract.elevation import Elevation
from workbench.git.trees import Disk, Tree
from workbench.markdown import scan
from workbench.rules.languages import language_of
from workbench.rules.selection import BUDGET
from workbench.rules.survey import HouseRule, Survey, survey
from workbench.text import counted, listed
from workbench.tui.content.base import ListSheet, Paragraph, TextSheet
from workbench.tui.content.plan import PlanSheet
from workbench.tui.drawing import ink, spread
from workbench.tui.views.base import View
from workbench.work.model import PlannedWork


def _draw(rule: HouseRule, width: int) -> Text:
    mark = ("● ", "good") if rule.applies else ("· ", "quiet")
    name = (rule.name, "" if rule.applies else "quiet")
    return spread(
        ink(mark, name), ink(("! " * bool(rule.warnings), "warn"), (rule.scope, "quiet")), width
    )


def _read(work: PlannedWork) -> tuple[Survey, list[str]]:
    frozen = work.state.frozen
    paths = {each.path: language_of(each.path) for each in work.change.files} if frozen else {}
    files = Tree(work.repo, work.change.base) if frozen else Disk(work.repo)
    return survey(work.repo, files, paths, work.plan.source), Elevation(
        work
    ).touched if frozen else []


class RulesView(View):
    hints = ("search", "other_pane")
    focus = "side"
    side: ListSheet[HouseRule]

    def build(self) -> None:
        if self.side is None:
            self._remarks: list[Paragraph] = []
            self.side = ListSheet("Rules", [], _draw, empty="Reading the rules…")
        self.desk.read(_read, self._show)

    def _show(self, found: tuple[Survey, list[str]]) -> None:
        rules, elevated = found
        title = f"Rules: {rules.used} of {BUDGET} instructions"
        self.side = ListSheet(title, rules.rules, _draw, lambda rule: rule.name).following(
            self.side
        )
        self._remarks = [[("✗ ", "bad"), problem] for problem in rules.problems]
        if elevated:
            self._remarks.append([("! ", "warn"), f"Elevated, and changed: {listed(elevated)}."])
        self.resume()
        self.cursor_moved()

    def cursor_moved(self) -> None:
        if self.focus != "side" or (rule := self.side.current) is None:
            return
        use = f"{counted(rule.cited, 'time')}, dismissed {rule.dismissed}"
        self.lower = TextSheet(
            "Applies to this change" if rule.applies else "Does not apply to this change",
            [
                [("for    ", "quiet"), rule.reach],
                [("cited  ", "quiet"), use],
                *(ink(("! ", "warn"), warning) for warning in rule.warnings),
                *self._remarks,
            ],
        )
        self.main = PlanSheet(rule.name, scan(rule.text), self.screen.shell.syntax, [])
        self.rearrange()
