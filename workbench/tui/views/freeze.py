"""What is frozen, how it has drifted, and the choices that await a person."""

from rich.text import Text

from workbench.contract import sign_off, strays
from workbench.contract.drift import Drift
from workbench.contract.freeze import freeze, unprotected_tests
from workbench.errors import Refused
from workbench.plan.auto_choices import AutoChoice, auto_decided
from workbench.text import listed, word_diff
from workbench.tui.content.base import ListSheet, Paragraph, TextSheet
from workbench.tui.drawing import Piece, ink, labelled, marked
from workbench.tui.views.base import View

_WORD_MARKS = {"same": ("{}", ""), "old": ("[-{}-]", "old"), "new": ("{{+{}+}}", "new")}


def _field(name: str, *value: Piece) -> Paragraph:
    return [(f"{name:11}", "quiet"), *value]


def _drift(drift: Drift) -> list[Paragraph]:
    change = (drift.change.upper(), "bad") if drift.stands_out else (drift.change, "warn")
    lines: list[Paragraph] = [ink(("Δ ", "warn"), (f"{drift.subject} ", "strong"), change)]
    for edit in drift.edits:
        words = word_diff(edit.old, edit.new)
        pieces = ((_WORD_MARKS[kind][0].format(text), _WORD_MARKS[kind][1]) for kind, text in words)
        lines.append(_field(f"  {edit.field}", *pieces))
    return lines


class FreezeView(View):
    side: ListSheet[AutoChoice] | None

    def build(self) -> None:
        scene = self.scene
        self.main = TextSheet("Contract", [*self._alarms(), *self._terms()]).following(self.main)
        decisions = auto_decided(scene.work.plan)
        sheet = ListSheet("Auto-decided", decisions, self._draw_decision, lambda each: each.id)
        if decisions and self.side is None:
            self.focus = "side"
        self.side = (sheet.following(self.side) if self.side else sheet) if decisions else None
        self.hints = (
            "run",
            *["accept"] * bool(scene.awaiting or decisions),
            *["instead", "other_pane"] * bool(decisions),
            *["revert"] * bool(scene.strays),
        )

    def _draw_decision(self, decision: AutoChoice, width: int) -> list[Text]:
        state = sign_off.describe_choice(self.scene.work.state, decision.id)
        mark = marked("waiting" if state == "undecided" else "done")
        return labelled(mark, ink(decision.text, (f"  {state}", "quiet")), width)

    def _alarms(self) -> list[Paragraph]:
        scene = self.scene
        lines = [line for drift in scene.overview.assessment.drifts for line in _drift(drift)]
        lines += [[("! ", "bad"), f"Awaits your acceptance: {what}."] for what in scene.awaiting]
        if scene.strays:
            lines.append([("! ", "bad"), f"Changed outside allow: {listed(scene.strays, 20)}."])
        if loose := unprotected_tests(scene.work):
            advice = f"The tests can still be rewritten. Add `protect: [{', '.join(loose)}]`."
            lines.append([("! ", "warn"), advice])
        return [*lines, ""] if lines else []

    def _terms(self) -> list[Paragraph]:
        work = self.scene.work
        frozen = work.state.frozen
        contract = frozen.contract if frozen else work.contract
        if frozen is None:
            lines: list[Paragraph] = [
                ("Not frozen yet. A freeze will fix these by hash:", "strong")
            ]
        else:
            lines = [
                _field("frozen as", (frozen.hash[:12], "good")),
                _field(
                    "base",
                    (frozen.base or "none")[:12],
                    ("  falsified after the fact" * frozen.retroactive, "warn"),
                ),
                *(_field("refrozen", each.reason) for each in work.state.freezes if each.reason),
                *(
                    [_field("never red", (listed(frozen.never_red), "warn"))]
                    if frozen.never_red
                    else []
                ),
            ]
        lines.append(_field("allow", ", ".join(contract.allow) or ("anywhere", "quiet")))
        lines.append(_field("protect", ", ".join(contract.protect) or ("nothing", "quiet")))
        lines_in_plan = {criterion.id: criterion.line for criterion in work.criteria}
        for term in sorted(contract.terms, key=lambda term: lines_in_plan.get(term.id, 0)):
            lines += ["", [(f"{term.id:10} ", "strong"), term.text]]
            expect = (term.expect and f"  → {term.expect}", "quiet")
            lines.append(_field(term.kind, (term.command or "", "code"), expect))
        return lines

    def do_run(self) -> None:
        def with_reason(reason: str = "") -> None:
            self.desk.do(lambda work: freeze(work, reason), "Frozen")

        if self.scene.overview.assessment.drifts or self.scene.work.state.closed:
            self.screen.shell.ask(
                "Why does the contract change? Reviewers will read this", with_reason
            )
        else:
            with_reason()

    def do_accept(self) -> None:
        def with_reason(reason: str) -> None:
            self.desk.do(lambda work: sign_off.accept(work.ledger, work.config, reason), "Accepted")

        if self.focus == "side":
            self._decide("")
        elif self.scene.awaiting or self.scene.work.state.checks.retests():
            self.screen.shell.ask("Why is this change to the terms right?", with_reason)
        else:
            raise Refused("Nothing awaits acceptance.")

    def do_instead(self) -> None:
        if self.side:
            self.screen.shell.ask("What should be done instead?", self._decide)

    def _decide(self, instead: str) -> None:
        if self.side and (decision := self.side.current):
            self.desk.do(lambda work: sign_off.decide(work, decision.id, instead))

    def do_revert(self) -> None:
        if not self.scene.strays:
            raise Refused("Every change is inside allow.")
        self.desk.do(
            strays.revert_strays, f"Reverted {listed(self.scene.strays)}", strays.undo_revert
        )
