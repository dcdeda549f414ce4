"""What the Falsify and Assess views share: the criteria, beside their commands' output."""

from functools import partial

from rich.text import Text

from workbench.contract.recorded_runs import outputs_of
from workbench.domain.criteria import CheckResult
from workbench.errors import Refused
from workbench.marks import MARKS
from workbench.plan.model import Criterion
from workbench.tui.content.base import ListContent, Paragraph, TextContent
from workbench.tui.content.markdown import inline
from workbench.tui.drawing import fit, labelled, marked, styled
from workbench.tui.editing import edit_plan, open_editor
from workbench.tui.names import PaneName, ViewName
from workbench.tui.running import KEPT_CHARACTERS, RunningStep
from workbench.tui.subject import require_plan
from workbench.tui.views.base import View, ViewHost

_NO_CRITERIA = "No criteria yet. `workbench draft` adds a table to fill in."
_WIDEST_ID = 14


class ChecksView(View):
    focus = PaneName.SIDE
    side: ListContent[Criterion]

    def __init__(self, host: ViewHost) -> None:
        super().__init__(host)
        self._id_width = 0
        self._loaded_run = ""
        self._loaded_outputs: dict[str, str] = {}
        self._followed_check = ""

    def recorded_state(self, criterion: Criterion) -> str:
        raise NotImplementedError

    def live_state(self, criterion: Criterion, result: CheckResult) -> str:
        raise NotImplementedError

    def run_of(self, criterion: Criterion) -> str | None:
        """The name of the run whose output is shown."""
        raise NotImplementedError

    def remarks(self, criterion: Criterion) -> list[Paragraph]:
        raise NotImplementedError

    def alarms(self, criterion: Criterion) -> list[Paragraph]:
        """What comes before all else, so that a small screen shows it."""
        return []

    @property
    def criterion(self) -> Criterion:
        if self.side.current is None:
            raise Refused(_NO_CRITERIA)
        return self.side.current

    def build(self) -> None:
        criteria = self.model.work.criteria
        longest_id = max((len(criterion.id) for criterion in criteria), default=0)
        self._id_width = min(longest_id, _WIDEST_ID)
        content = ListContent(
            "Criteria", criteria, self._draw, key=lambda criterion: criterion.id, empty=_NO_CRITERIA
        )
        self.side = content.following(self.side)
        self._describe()

    def _step_that_reached(self, criterion: Criterion) -> RunningStep | None:
        running = self.host.steps.running.get(self.name)
        if running and criterion.id in running.outputs:
            return running
        return None

    def _state(self, criterion: Criterion) -> str:
        running = self._step_that_reached(criterion)
        if running is None:
            return self.recorded_state(criterion)
        result = running.results.get(criterion.id)
        if result:
            return self.live_state(criterion, result)
        return "working"

    def _draw(self, criterion: Criterion, width: int) -> Text | list[Text]:
        state = self._state(criterion)
        name = f"{criterion.id:{self._id_width}}  "
        heading = styled(marked(state), (name, "strong"), (f"{state:14}", MARKS[state].tone))
        text = inline(criterion.text)
        if self.host.is_wide:
            return [heading, *labelled("  ", text, width)[:3]]
        return fit(styled(heading, text), width)

    def _describe(self) -> None:
        """Fill the main pane with the selected criterion and its output."""
        criterion = self.side.current
        if criterion is None:
            self.main = TextContent("Output")
            return
        lines = _terms(criterion)
        running = self._step_that_reached(criterion)
        if running:
            output = running.output_of(criterion.id)
        else:
            output = self._stored_output(criterion)
            lines = [*self.alarms(criterion), *lines, *self.remarks(criterion)]
        title = " · ".join(part for part in (criterion.id, criterion.kind, criterion.slice) if part)
        content = TextContent(title, [*lines, "", *output.rstrip().split("\n")])
        if running:
            content.go_to(len(content), above=0)
        elif self.focus is PaneName.MAIN and self.main.title == title:
            content.go_to(self.main.top, above=0)
        self.main = content

    def _stored_output(self, criterion: Criterion) -> str:
        """Empty until it has been loaded."""
        run = self.run_of(criterion)
        if run is None:
            return ""
        if run != self._loaded_run:
            self._loaded_run = run
            self._loaded_outputs = {}
            load = partial(outputs_of, self.model.work.repo, run)
            self.host.tasks.submit(load, partial(self._outputs_loaded, run))
        output = self._loaded_outputs.get(criterion.id, "")
        if len(output) > KEPT_CHARACTERS:
            return "[earlier output left out]\n" + output[-KEPT_CHARACTERS:]
        return output

    def _outputs_loaded(self, run: str, outputs: dict[str, str]) -> None:
        if run == self._loaded_run:
            self._loaded_outputs = outputs
            self.rebuild()

    def cursor_moved(self) -> None:
        if self.focus is PaneName.SIDE:
            self._describe()
            self.host.main.show(self.main)

    def step_advanced(self) -> None:
        running = self.host.steps.running.get(self.name)
        check = running.check if running else ""
        names = [criterion.id for criterion in self.side.items]
        # Follow the running check, unless the person has gone to look at another.
        if check in names and self._followed_check in ("", names[self.side.cursor]):
            self.side.cursor = names.index(check)
        self._followed_check = check
        self._describe()
        self.host.side.redraw()
        self.host.main.show(self.main)

    def do_open(self) -> None:
        line = self.criterion.line
        self.host.show(ViewName.PLAN)
        self.host.main.jump(line - 1)

    def do_edit(self) -> None:
        criterion = self.criterion
        plan = require_plan(self.model.work).plan
        edit_plan(self.host.application, self.host.undo_stack, plan, criterion.line, criterion.end)

    def do_editor(self) -> None:
        work = require_plan(self.model.work)
        open_editor(self.host.application, work.repo.root / work.plan.path, self.criterion.line)


def _terms(criterion: Criterion) -> list[Paragraph]:
    lines: list[Paragraph] = [inline(criterion.term.text, "strong")]
    if criterion.command:
        lines.append([("$ ", "quiet"), (criterion.command, "code")])
        if criterion.expect:
            lines.append([("→ ", "quiet"), criterion.expect])
    return lines
