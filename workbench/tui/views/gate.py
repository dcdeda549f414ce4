"""The gate: sealed, and then each condition with its blockers and the findings held against it."""

from rich.text import Text

from workbench.contract.elevation import Elevation
from workbench.domain.findings import Finding
from workbench.errors import Refused
from workbench.gate.conditions import Condition
from workbench.gate.receipt import reveal
from workbench.gate.verdict import Verdict
from workbench.tui.content.base import ListContent, Paragraph, TextContent
from workbench.tui.content.pins import Pin
from workbench.tui.drawing import fit, labelled, marked, styled, wrap
from workbench.tui.names import ViewName
from workbench.tui.views.accepting import ask_to_accept, awaits_a_person
from workbench.tui.views.base import View
from workbench.tui.views.review import ReviewView

_Item = Verdict | Condition | Finding | str
_WHY_SEALED = "The bar stays unread until every reviewer is done, so that none can aim at it."
_TRIAGE_FIRST = "Triage first if you mean to: what you decide afterwards is marked as such."


def _items(verdict: Verdict) -> list[_Item]:
    items: list[_Item] = [verdict, ""]
    for condition in verdict.conditions:
        items += [condition, *condition.findings]
    if verdict.prose:
        items += ["", verdict.prose]
    return items


def _draw(item: _Item, width: int) -> list[Text]:
    match item:
        case Verdict():
            tone = "good" if item.verdict == "pass" else "bad"
            word = styled((f" {item.verdict.upper()} ", tone))
            word.stylize("reverse bold")
            return labelled(styled(word, "  "), item.meaning, width)
        case Condition():
            return _draw_condition(item, width)
        case Finding():
            heading = styled("    ", (item.id, "strong"), (f"  {item.place}", "code"))
            return [fit(heading, width), *Pin(item, [item.lens]).draw(width, indent=4)]
    return wrap(styled((item, "quiet")), width)


def _draw_condition(condition: Condition, width: int) -> list[Text]:
    if condition.is_met:
        return labelled(marked("pass"), condition.name, width)
    rows = labelled(marked("fail"), (condition.name, "strong"), width)
    for blocker in condition.blockers:
        rows += labelled("    ", (blocker.message, "bad"), width)
    return rows


class GateView(View):
    name = ViewName.GATE

    def build(self) -> None:
        verdict = self.model.verdict
        if verdict is None:
            step = f"The round is complete. {self.key_for('run')} opens the gate."
            self.main = self._notice("READY", step, _TRIAGE_FIRST)
            self.hints = ("run",)
        elif verdict.verdict == "sealed":
            assert verdict.seal
            self.main = self._notice("SEALED", verdict.seal.message, _WHY_SEALED)
            self.hints = ()
        else:
            content = ListContent(verdict.gate or "Gate", _items(verdict), _draw)
            # Following the notice's blank first line would scroll the verdict out of sight.
            earlier = self.main if isinstance(self.main, ListContent) else None
            self.main = content.following(earlier)
            self.hints = ("run", "open", "copy")
        # The two share a key, so the footer shows one at a time. The palette has both.
        if self.model.to_sign:
            self.hints += ("sign", "diff")
        elif self.model.to_accept:
            self.hints += ("accept",)

    def work_is_unreadable(self) -> None:
        fact = "The plan or the settings cannot be read, so there is no verdict."
        self.main = TextContent("Gate", ["", ("UNKNOWN", "heading"), "", fact])
        self.hints = ()

    def _notice(self, word: str, fact: str, aside: str) -> TextContent:
        lines: list[Paragraph] = ["", (word, "heading"), "", fact, (aside, "quiet"), ""]
        for blocker in (*self.model.to_sign, *self.model.to_accept):
            lines.append(awaits_a_person(blocker))
        return TextContent("Gate", lines)

    def do_sign(self) -> None:
        def sign(note: str) -> None:
            message = "Signed for the elevated paths"
            self.host.access.apply(lambda work: Elevation(work).sign(note), message)

        if not self.model.to_sign:
            raise Refused("Nothing here awaits your signature.")
        self.host.application.ask("Sign for the elevated paths. What did you check?", sign)

    def do_accept(self) -> None:
        ask_to_accept(self.host)

    def do_run(self) -> None:
        self.host.access.apply(reveal)

    def do_open(self) -> None:
        if isinstance(self.main, ListContent) and isinstance(self.main.current, Finding):
            self.host.show_view(ReviewView).select(self.main.current.id)
