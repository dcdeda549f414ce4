"""Pick packs, tier and reviewers, with the estimate in sight."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace
from rich.text import Text

from workbench.errors import WorkbenchError
from workbench.git.trees import Disk
from workbench.models.choose import RULES, reviewers_on_offer
from workbench.review.bundle import Options
from workbench.review.lenses import Tier, load_packs
from workbench.review.loop import why_stopped
from workbench.review.prepared import PreparedRound
from workbench.review.round import review
from workbench.review.triage import go_on
from workbench.store.config import user_config
from workbench.tui.content.base import ListSheet
from workbench.tui.dialogs import Confirm, Reader
from workbench.tui.drawing import fit, ink
from workbench.work.model import PlannedWork

if TYPE_CHECKING:
    from workbench.tui.plan_screen import PlanScreen

_TIERS: dict[Tier, str] = {
    "skeptic": "one reviewer",
    "panel": "three at once, each with its own emphasis",
    "workflow": "one for each lens, then a second opinion on each finding",
}
_REVIEWERS = {RULES: "lint and lesson patterns; no model", "claude-cli": "your Claude Code login"}


class _Choice(Struct):
    group: str
    name: str
    about: str = ""


class _Offer(Struct):
    choices: list[_Choice]
    options: Options


class _ReviewDialog(Reader):
    hints = ("toggle", "send", "cancel")

    def __init__(self, owner: "PlanScreen", offer: _Offer) -> None:
        self._owner, self._options = owner, offer.options
        self._priced: Options | None = None
        self._summary = ink(("Estimating…", "quiet"))
        self._start_when_priced = False
        self._list = ListSheet("Send the reviewers", offer.choices, self._draw)
        super().__init__(self._list)

    def _chosen(self, group: str) -> Sequence[str]:
        options = self._options
        by_group = {
            "Lenses": options.packs,
            "Reviewer": options.reviewers,
            "Slice": [options.slice_name],
        }
        return by_group.get(group, [str(options.tier)])

    def _draw(self, choice: _Choice, width: int) -> Text:
        first = next(each for each in self._list.items if each.group == choice.group) is choice
        on, several = (
            choice.name in self._chosen(choice.group),
            choice.group in ("Lenses", "Reviewer"),
        )
        box = ("☑ " if on else "☐ ") if several else ("◉ " if on else "○ ")
        name = (f"{box}{choice.name:12}  ", "accent" if on else "")
        return fit(
            ink((f"{choice.group * first:10}", "strong"), name, (choice.about, "quiet")), width
        )

    def on_mount(self) -> None:
        self._estimate()

    def guidance(self) -> list[Text]:
        return [self._summary]

    def _estimate(self) -> None:
        options = self._options

        def prepare(work: PlannedWork) -> PreparedRound | WorkbenchError:
            try:
                return PreparedRound(work, options)
            except WorkbenchError as error:
                return error

        def show(found: PreparedRound | WorkbenchError) -> None:
            if options is not self._options or not self.is_active:
                return
            if isinstance(found, WorkbenchError):
                self._summary = ink((str(found), "bad"))
            else:
                self._options = self._priced = replace(options, tier=found.tier)
                self._summary = ink(("Will use ", "strong"), f"{found.summary}.")
            self.pane.redraw()
            self.draw_footer()
            # Consent to the dearest tier is consent to a figure that was seen.
            if (
                self._start_when_priced
                and self._priced is self._options
                and self._options.tier != "workflow"
            ):
                self.do_send()

        self._owner.desk.read(prepare, show)

    def do_toggle(self) -> None:
        choice = self._list.items[self._list.cursor]
        chosen = self._chosen(choice.group)
        others = [name for name in chosen if name != choice.name]
        toggled = (others or chosen) if choice.name in chosen else [*chosen, choice.name]
        changes: dict[str, dict[str, object]] = {
            "Lenses": {"packs": toggled},
            "Reviewer": {"reviewers": toggled},
            "Tier": {"tier": choice.name},
            "Slice": {"slice_name": "" if choice.name in chosen else choice.name},
        }
        self._options, self._start_when_priced = (
            replace(self._options, **changes[choice.group]),
            False,
        )
        self.pane.redraw()
        self._estimate()

    def do_send(self) -> None:
        if self._priced is self._options:
            self.dismiss(replace(self._options, consented=True))
        else:
            self._start_when_priced = True


def _offer(work: PlannedWork, packs: Sequence[str]) -> _Offer:
    usable = load_packs(Disk(work.repo)).usable.values()
    default, others = reviewers_on_offer(user_config())
    slices = dict.fromkeys(each.slice for each in work.criteria if each.slice)
    choices = [
        *(
            _Choice("Lenses", p.name, p.description.strip())
            for p in usable
            if not (p.extends or p.requires_rendering)
        ),
        *(_Choice("Tier", name, about) for name, about in _TIERS.items()),
        *(_Choice("Reviewer", name, _REVIEWERS.get(name, "")) for name in (*default, *others)),
        *(_Choice("Slice", name) for name in slices),
    ]
    return _Offer(choices, Options(packs=packs or [work.state.scope], reviewers=default))


def choose_review(screen: "PlanScreen", packs: Sequence[str] = ()) -> None:
    def start(options: Options) -> None:
        screen.show("review")
        screen.desk.run("review", partial(review, options=options))

    def choose(agreed: bool = True) -> None:
        if agreed:
            screen.desk.read(
                partial(_offer, packs=packs),
                lambda offer: screen.shell.open_dialog(_ReviewDialog(screen, offer), start),
            )

    def go_on_if(agreed: bool) -> None:
        if agreed:
            screen.desk.do(lambda work: go_on(work.ledger))
            choose()

    if stop := screen.scene and why_stopped(screen.scene.work.state):
        screen.shell.open_dialog(
            Confirm("Go on reviewing?", [f"The loop stopped: {stop}."]), go_on_if
        )
    else:
        choose()
