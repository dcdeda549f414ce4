"""Pick packs, tier and reviewers, with the estimate in sight."""

from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from typing import Protocol, cast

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
from workbench.tui.access import WorkAccess
from workbench.tui.content.base import ListContent
from workbench.tui.dialogs import Reader, confirm
from workbench.tui.drawing import fit, styled
from workbench.tui.interfaces import Dialogs
from workbench.tui.names import ViewName
from workbench.tui.steps import StepRunner
from workbench.tui.view_model import ViewModel
from workbench.work.model import Work

_TIERS: dict[Tier, str] = {
    "skeptic": "one reviewer",
    "panel": "three at once, each with its own emphasis",
    "workflow": "one for each lens, then a second opinion on each finding",
}
_REVIEWERS = {RULES: "lint and lesson patterns; no model", "claude-cli": "your Claude Code login"}


class ReviewHost(Protocol):
    access: WorkAccess
    steps: StepRunner

    @property
    def application(self) -> Dialogs: ...

    @property
    def model(self) -> ViewModel: ...

    def show(self, name: ViewName) -> None: ...


class _Group(StrEnum):
    LENSES = "Lenses"
    TIER = "Tier"
    REVIEWER = "Reviewer"
    SLICE = "Slice"


class _Choice(Struct):
    group: _Group
    name: str
    about: str = ""

    def is_in(self, options: Options) -> bool:
        match self.group:
            case _Group.LENSES:
                return self.name in options.packs
            case _Group.TIER:
                return self.name == options.tier
            case _Group.REVIEWER:
                return self.name in options.reviewers
            case _Group.SLICE:
                return self.name == options.slice_name

    def toggled_in(self, options: Options) -> Options:
        match self.group:
            case _Group.LENSES:
                return replace(options, packs=self._toggled_among(options.packs))
            case _Group.TIER:
                return replace(options, tier=cast("Tier", self.name))
            case _Group.REVIEWER:
                return replace(options, reviewers=self._toggled_among(options.reviewers))
            case _Group.SLICE:
                return replace(options, slice_name="" if self.is_in(options) else self.name)

    def _toggled_among(self, chosen: Sequence[str]) -> Sequence[str]:
        """The last one cannot be taken away."""
        if self.name not in chosen:
            return [*chosen, self.name]
        return [name for name in chosen if name != self.name] or chosen

    def box(self, is_chosen: bool) -> str:
        if self.group in (_Group.LENSES, _Group.REVIEWER):
            return "☑" if is_chosen else "☐"
        return "◉" if is_chosen else "○"


class _Offer(Struct):
    choices: list[_Choice]
    options: Options


class _ReviewDialog(Reader):
    hints = ("toggle", "send", "cancel")

    def __init__(self, access: WorkAccess, offer: _Offer) -> None:
        self._access = access
        self._options = offer.options
        self._is_priced = False
        self._send_when_priced = False
        self._summary = styled(("Estimating…", "quiet"))
        self._list = ListContent("Send the reviewers", offer.choices, self._draw)
        super().__init__(self._list)

    def _draw(self, choice: _Choice, width: int) -> Text:
        first_in_group = next(other for other in self._list.items if other.group is choice.group)
        heading = choice.group.value if choice is first_in_group else ""
        is_chosen = choice.is_in(self._options)
        name = (f"{choice.box(is_chosen)} {choice.name:12}  ", "accent" if is_chosen else "")
        return fit(styled((f"{heading:10}", "strong"), name, (choice.about, "quiet")), width)

    def on_mount(self) -> None:
        self._estimate()

    def guidance(self) -> list[Text]:
        return [self._summary]

    def _estimate(self) -> None:
        options = self._options
        self._access.query(partial(_prepare, options), partial(self._show_estimate, options))

    def _show_estimate(self, options: Options, prepared: PreparedRound | WorkbenchError) -> None:
        if options is not self._options or not self.is_active:
            return
        if isinstance(prepared, WorkbenchError):
            self._summary = styled((str(prepared), "bad"))
        else:
            self._options = replace(options, tier=prepared.tier)
            self._is_priced = True
            self._summary = styled(("Will use ", "strong"), f"{prepared.summary}.")
        self.pane.redraw()
        self.draw_footer()
        # Consent to the dearest tier is consent to a figure that was seen.
        if self._send_when_priced and self._is_priced and self._options.tier != "workflow":
            self.do_send()

    def do_toggle(self) -> None:
        self._options = self._list.items[self._list.cursor].toggled_in(self._options)
        self._is_priced = False
        self._send_when_priced = False
        self.pane.redraw()
        self._estimate()

    def do_send(self) -> None:
        if self._is_priced:
            self.dismiss(replace(self._options, consented=True))
        else:
            self._send_when_priced = True


def _prepare(options: Options, work: Work) -> PreparedRound | WorkbenchError:
    try:
        return PreparedRound(work, options)
    except WorkbenchError as error:
        return error


def _offer(packs: Sequence[str], work: Work) -> _Offer:
    choices = []
    for pack in load_packs(Disk(work.repo)).usable.values():
        if not (pack.extends or pack.requires_rendering):
            choices.append(_Choice(_Group.LENSES, pack.name, pack.description.strip()))
    for tier, about in _TIERS.items():
        choices.append(_Choice(_Group.TIER, tier, about))
    default, others = reviewers_on_offer(user_config())
    for name in (*default, *others):
        choices.append(_Choice(_Group.REVIEWER, name, _REVIEWERS.get(name, "")))
    for name in dict.fromkeys(criterion.slice for criterion in work.criteria if criterion.slice):
        choices.append(_Choice(_Group.SLICE, name))
    usual_pack = "plan" if work.state.scope == "plan" else "code"
    return _Offer(choices, Options(packs=packs or [usual_pack], reviewers=default))


def choose_review(host: ReviewHost, packs: Sequence[str] = ()) -> None:
    def start(options: Options) -> None:
        host.show(ViewName.REVIEW)
        host.steps.run(ViewName.REVIEW, partial(review, options=options))

    def open_dialog(offer: _Offer) -> None:
        host.application.open_dialog(_ReviewDialog(host.access, offer), start)

    def choose() -> None:
        host.access.query(partial(_offer, packs), open_dialog)

    def go_on_and_choose() -> None:
        host.access.apply(lambda work: go_on(work.ledger))
        choose()

    why = why_stopped(host.model.work.state)
    if why:
        details = [f"The loop stopped: {why}."]
        confirm(host.application, "Go on reviewing?", details, go_on_and_choose)
    else:
        choose()
