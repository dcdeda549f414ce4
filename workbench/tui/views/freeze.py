"""What is frozen, how it has drifted, and the choices that await a person."""

from functools import partial

from rich.text import Text

from workbench.contract import sign_off, strays
from workbench.contract.drift import Drift
from workbench.contract.freeze import (
    freeze,
    has_run_since_edit,
    step_before_refreeze,
)
from workbench.contract.which_tests import files_taken_for_tests, summarise_paths
from workbench.errors import Refused
from workbench.plan.auto_choices import AutoChoice, auto_decided
from workbench.store.state import State
from workbench.text import listed, marked_word_diff
from workbench.tui.access import Edit
from workbench.tui.content.base import ListContent, Paragraph, TextContent
from workbench.tui.drawing import Piece, labelled, marked, styled
from workbench.tui.names import PaneName, ViewName
from workbench.tui.subject import require_plan
from workbench.tui.views.accepting import ask_to_accept, awaits_a_person
from workbench.tui.views.assess import AssessView
from workbench.tui.views.base import View, ViewHost
from workbench.tui.views.falsify import FalsifyView
from workbench.work.model import PlannedWork


def _field(name: str, *value: Piece) -> Paragraph:
    return [(f"{name:10} ", "quiet"), *value]


def _edited_words(old: str, new: str) -> list[Piece]:
    tones = {"same": "", "old": "old", "new": "new"}
    return [(words, tones[side]) for side, words in marked_word_diff(old, new)]


def _drift(drift: Drift) -> list[Paragraph]:
    change: Piece = (drift.change, "warn")
    if drift.stands_out:
        change = (drift.change.upper(), "bad")
    lines: list[Paragraph] = [styled(("Δ ", "warn"), (f"{drift.subject} ", "strong"), change)]
    for edit in drift.edits:
        lines.append(_field(f"  {edit.field}", *_edited_words(edit.old, edit.new)))
    return lines


def _history(state: State) -> list[Paragraph]:
    frozen = state.frozen
    if frozen is None:
        return [("Not frozen yet. A freeze will fix these by hash:", "strong")]
    base: list[Piece] = [(frozen.base or "none")[:12]]
    if frozen.retroactive:
        base.append(("  falsified after the fact", "warn"))
    lines = [_field("frozen as", (frozen.hash[:12], "good")), _field("base", *base)]
    lines += [_field("refrozen", refreeze.reason) for refreeze in state.refreezes]
    if frozen.never_red:
        lines.append(_field("never red", (listed(frozen.never_red), "warn")))
    return lines


def _summarise_tests(work: PlannedWork) -> str:
    return summarise_paths(files_taken_for_tests(work))


def _terms(work: PlannedWork, tests: str) -> list[Paragraph]:
    frozen = work.state.frozen
    contract = frozen.contract if frozen else work.contract
    lines = [
        _field("allow", ", ".join(contract.allow) or ("anywhere", "quiet")),
        _field("protect", ", ".join(contract.protect) or ("nothing", "quiet")),
        _field("tests", tests, ("  (`tests:` globs correct this)", "quiet")),
    ]
    line_in_plan = {criterion.id: criterion.line for criterion in work.criteria}
    for term in sorted(contract.terms, key=lambda term: line_in_plan.get(term.id, 0)):
        check: list[Piece] = [(term.command or "", "code")]
        if term.expect:
            check.append((f"  → {term.expect}", "quiet"))
        lines += ["", [(f"{term.id:10} ", "strong"), term.text], _field(term.kind, *check)]
    return lines


class FreezeView(View):
    name = ViewName.FREEZE
    side: ListContent[AutoChoice] | None

    def __init__(self, host: ViewHost) -> None:
        super().__init__(host)
        self._tests = "…"
        self._tests_read_from: PlannedWork | None = None

    def build(self) -> None:
        work = require_plan(self.model.work)
        if work is not self._tests_read_from:
            # This looks at every path in the repository, which would hold up the keys.
            self._tests_read_from = work
            self.host.tasks.submit(partial(_summarise_tests, work), self._tests_summarised)
        lines = self._alarms(work)
        if lines:
            lines.append("")
        lines += _history(work.state) + _terms(work, self._tests)
        # A pane that is at the top stays there, since that is where alarms appear.
        scrolled = self.main if self.main.top else None
        self.main = TextContent("Contract", lines).following(scrolled)
        self._list_choices(auto_decided(work.plan))
        self.hints = ("run",)
        if self.model.to_accept or self.side:
            self.hints += ("accept",)
        if self.side:
            self.hints += ("instead", "other_pane")
        if self.model.strays:
            self.hints += ("revert",)

    def _tests_summarised(self, summary: str) -> None:
        if summary != self._tests:
            self._tests = summary
            self.rebuild()

    def _alarms(self, work: PlannedWork) -> list[Paragraph]:
        model = self.model
        lines: list[Paragraph] = []
        for drift in model.overview.assessment.drifts:
            lines += _drift(drift)
        lines += [awaits_a_person(blocker) for blocker in model.to_accept]
        if model.strays:
            lines.append([("! ", "bad"), f"Changed outside allow: {listed(model.strays, 20)}."])
        return lines

    def _list_choices(self, choices: list[AutoChoice]) -> None:
        if not choices:
            self.side = None
            return
        if self.side is None:
            self.focus = PaneName.SIDE
        content = ListContent("Auto-decided", choices, self._draw, key=lambda choice: choice.id)
        self.side = content.following(self.side)

    def _draw(self, choice: AutoChoice, width: int) -> list[Text]:
        state = self.model.work.state
        mark = marked("done" if choice.id in state.choices else "waiting")
        said = sign_off.describe_choice(state, choice.id)
        return labelled(mark, styled(choice.text, (f"  {said}", "quiet")), width)

    def do_run(self) -> None:
        work = require_plan(self.model.work)
        if not self.model.overview.assessment.drifts and not work.state.closed:
            self._freeze()
        elif has_run_since_edit(work):
            question = "Why does the contract change? Reviewers will read this"
            self.host.application.ask(question, self._freeze)
        elif step_before_refreeze(work) == "verify":
            self.host.show_view(AssessView).do_run()
        else:
            self.host.show_view(FalsifyView).do_run()

    def _freeze(self, reason: str = "") -> None:
        self.host.access.apply(lambda work: freeze(require_plan(work), reason), "Frozen")

    def do_accept(self) -> None:
        if self.focus is PaneName.SIDE and not self.model.next_is_to_accept:
            self._decide()
        else:
            ask_to_accept(self.host)

    def do_instead(self) -> None:
        if self.side:
            self.host.application.ask("What should be done instead?", self._decide)

    def _decide(self, instead: str = "") -> None:
        if self.side is None or self.side.current is None:
            return
        name = self.side.current.id

        def answering(text: str) -> Edit:
            return lambda work: sign_off.decide(require_plan(work), name, text)

        earlier = self.model.work.state.choices.get(name)
        if earlier and earlier.instead != instead:
            undo = answering(earlier.instead)
            self.host.undo_stack.apply(answering(instead), "Your earlier answer is replaced", undo)
        else:
            self.host.access.apply(answering(instead))

    def do_revert(self) -> None:
        if not self.model.strays:
            raise Refused("Every change is inside allow.")
        self.host.undo_stack.apply(
            lambda work: strays.revert_strays(require_plan(work)),
            f"Reverted {listed(self.model.strays)}",
            undo=lambda work: strays.undo_revert(require_plan(work)),
        )
