"""The house rules, with those that this review gets at the top."""

from typing import NamedTuple

from rich.text import Text

from workbench.contract.elevation import Elevation
from workbench.git.trees import Disk, Tree
from workbench.markdown import scan
from workbench.rules.languages import language_of
from workbench.rules.selection import BUDGET
from workbench.rules.survey import HouseRule, Survey, survey
from workbench.text import counted, listed
from workbench.tui.content.base import ListContent, Paragraph, TextContent
from workbench.tui.content.plan import PlanContent
from workbench.tui.drawing import spread, styled
from workbench.tui.names import PaneName, ViewName
from workbench.tui.views.base import View, ViewHost
from workbench.work.model import Work


class _Found(NamedTuple):
    survey: Survey
    elevated: list[str]
    """The elevated paths that the change touches."""


def _read(work: Work) -> _Found:
    plan_text = work.plan.source if work.plan else ""
    if work.state.scope == "plan":
        return _Found(survey(work.repo, Disk(work.repo), {}, plan_text), [])
    languages = {path: language_of(path) for path in work.change.paths}
    base = Tree(work.repo, work.change.base)
    return _Found(survey(work.repo, base, languages, plan_text), Elevation(work).touched)


def _draw(rule: HouseRule, width: int) -> Text:
    if rule.applies:
        name = styled(("● ", "good"), rule.name)
    else:
        name = styled(("· ", "quiet"), (rule.name, "quiet"))
    warning = "! " if rule.warnings else ""
    return spread(name, styled((warning, "warn"), (rule.scope, "quiet")), width)


class RulesView(View):
    name = ViewName.RULES
    hints = ("search", "other_pane")
    focus = PaneName.SIDE
    side: ListContent[HouseRule]

    def __init__(self, host: ViewHost) -> None:
        super().__init__(host)
        self.side = ListContent("Rules", [], _draw, empty="Reading the rules…")
        self._remarks: list[Paragraph] = []

    def build(self) -> None:
        self.host.access.query(_read, self._show)

    def _show(self, found: _Found) -> None:
        title = f"Rules: {found.survey.used} of {BUDGET} instructions"
        content = ListContent(title, found.survey.rules, _draw, key=lambda rule: rule.name)
        self.side = content.following(self.side)
        self._remarks = [[("✗ ", "bad"), problem] for problem in found.survey.problems]
        if found.elevated:
            remark = f"Elevated, and changed: {listed(found.elevated)}."
            self._remarks.append([("! ", "warn"), remark])
        self.resume()
        self.cursor_moved()

    def cursor_moved(self) -> None:
        rule = self.side.current
        if self.focus is not PaneName.SIDE or rule is None:
            return
        self.lower = self._describe(rule)
        self.main = PlanContent(rule.name, scan(rule.text), self.host.application.syntax)
        self.rearrange()

    def _describe(self, rule: HouseRule) -> TextContent:
        title = "Applies to this change" if rule.applies else "Does not apply to this change"
        lines: list[Paragraph] = [
            [("for    ", "quiet"), rule.reach],
            [("cited  ", "quiet"), f"{counted(rule.cited, 'time')}, dismissed {rule.dismissed}"],
        ]
        lines += [styled(("! ", "warn"), warning) for warning in rule.warnings]
        return TextContent(title, lines + self._remarks)
