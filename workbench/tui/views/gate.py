"""The gate: sealed, and then each rule beside the findings that count against it."""

from rich.text import Text

from workbench.contract.elevation import Elevation
from workbench.domain.blockers import BlockerKind
from workbench.domain.findings import Finding
from workbench.errors import Refused
from workbench.gate.conditions import Condition
from workbench.gate.receipt import reveal
from workbench.gate.verdict import Verdict
from workbench.review.blockers import unreviewed
from workbench.tui.content.base import ListSheet, TextSheet
from workbench.tui.content.pins import Pin
from workbench.tui.drawing import fit, ink, labelled, marked, wrap
from workbench.tui.views.base import View
from workbench.tui.views.review import ReviewView

_Item = Verdict | Condition | Finding | str


def _draw(item: _Item, width: int) -> list[Text]:
    match item:
        case Verdict():
            word = ink((f" {item.verdict.upper()} ", "good" if item.verdict == "pass" else "bad"))
            word.stylize("reverse bold")
            return labelled(ink(word, "  "), item.meaning, width)
        case Condition():
            rows = labelled(
                marked("fail" if item.blockers else "pass"),
                (item.name, "strong" * bool(item.blockers)),
                width,
            )
            return rows + [
                row
                for why in item.blockers
                for row in labelled("    ", (why.message, "bad"), width)
            ]
        case Finding():
            return [
                fit(ink("    ", (item.id, "strong"), (f"  {item.place}", "code")), width),
                *Pin(item, [item.lens]).draw(width, 4),
            ]
    return wrap(ink((item, "quiet")), width)


def _notice(word: str, fact: str, aside: str) -> TextSheet:
    return TextSheet("Gate", ["", (word, "heading"), "", fact, (aside, "quiet")])


class GateView(View):
    def build(self) -> None:
        key = self.screen.shell.keymap.key_for
        if verdict := self.scene.overview.verdict:
            items: list[_Item] = [verdict, ""]
            for rule in verdict.conditions:
                items += [rule, *rule.findings]
            items += ["", verdict.prose] if verdict.prose else []
            self.main = ListSheet(verdict.gate or "Gate", items, _draw).following(self.main)
            self.hints = ("run", "open", "copy")
        elif seals := [each for each in self.scene.overview.blockers if each.seals_the_gate] or [
            b for b in unreviewed(self.scene.work) if b.seals_the_gate
        ]:
            why = "The bar stays unread until every reviewer is done, so that none can aim at it."
            self.main, self.hints = _notice("SEALED", seals[0].message, why), ()
        else:
            step = f"The round is complete. {key('run')} opens the gate."
            advice = "Triage first if you mean to: what you decide afterwards is marked as such."
            self.main, self.hints = _notice("READY", step, advice), ("run",)
        self.hints += ("sign", "diff") * bool(
            self.scene.next.blocker and self.scene.next.blocker.kind is BlockerKind.ELEVATED
        )

    def do_sign(self) -> None:
        def signed(note: str) -> None:
            self.desk.do(lambda work: Elevation(work).sign(note), "Signed for the elevated paths")

        if "sign" not in self.hints:
            raise Refused("Nothing here awaits your signature.")
        self.screen.shell.ask("Sign for the elevated paths. What did you check?", signed)

    def do_run(self) -> None:
        self.desk.do(reveal)

    def do_open(self) -> None:
        if isinstance(self.main, ListSheet) and isinstance(finding := self.main.current, Finding):
            view = self.screen.show("review")
            assert isinstance(view, ReviewView)
            view.select(finding.id)
