"""A round before it is run: who would review, what they would be sent, and the cost."""

from functools import cached_property

from workbench.domain.rounds import Seat
from workbench.errors import BadInput
from workbench.models.choose import HOW_TO_ADD_A_MODEL, RULES, choose_models
from workbench.models.prices import price_of
from workbench.models.protocol import Request
from workbench.review import prompt
from workbench.review.assignments import estimate, seat_reviewers
from workbench.review.bundle import Bundle, Options
from workbench.review.lenses import Tier
from workbench.review.submission import objection, review_tool
from workbench.store.config import user_config
from workbench.text import counted, digest
from workbench.work.model import Work


class PreparedRound:
    """Making one sends nothing and records nothing."""

    def __init__(self, work: Work, options: Options) -> None:
        self.work = work
        self.options = options
        self.config = user_config()
        reviewers = choose_models(options.reviewers, self.config, _drafters(work))
        self.models = {str(model): model for model in reviewers if model.provider != RULES}
        self.bundle = Bundle(work, options)
        if self.bundle.images and not self.models:
            raise BadInput(f"Only a model can look at screenshots. {HOW_TO_ADD_A_MODEL}")
        self.tier: Tier = options.tier or _default_tier(self.bundle)
        self.prompts = prompt.shared_prompts(self.bundle, self.config.part_size)
        self.seats = seat_reviewers(self.bundle, self.tier, reviewers, len(self.prompts))
        self.prices = {key: price_of(model.name, self.config) for key, model in self.models.items()}
        self.estimate = estimate(self.seats, self.prompts, self.prices)
        self.cap = options.max_cost or self.config.max_dollars

    @property
    def needs_consent(self) -> bool:
        return self.tier == "workflow" and bool(self.models) and not self.options.consented

    @property
    def summary(self) -> str:
        if not self.models:
            if self.bundle.has_plan:
                return "the rules reviewer (contract lint and lesson patterns, no model)"
            return "the rules reviewer (lesson patterns, no model)"
        packs = "+".join(pack.name for pack in self.bundle.packs)
        return (
            f"{counted(len(self.seats), 'reviewer')} ({self.tier}; {', '.join(self.models)}) "
            f"and the {packs} lenses, about ${self.estimate.dollars:.2f}, capped at ${self.cap:g}"
        )

    def request_for(self, seat: Seat) -> Request:
        bundle = self.bundle
        return Request(
            system=prompt.system_prompt(bundle),
            shared=self.prompts[seat.part],
            task=prompt.task_for(bundle, seat, maps_coverage=self._maps_coverage(seat)),
            submit=review_tool(bundle.lenses, with_coverage=bundle.has_plan),
            objection=lambda submitted: objection(submitted, bundle.lenses, seat.lenses),
            files=bundle.new,
            images=bundle.images,
        )

    @cached_property
    def inputs(self) -> str:
        """A hash of what reviewers are given. A failed round is resumed only if it is the same."""
        bundle = self.bundle
        partial = bundle.why_partial() or ""
        given = (self.prompts, self.seats, bundle.images, self.work.change.tree, partial)
        return digest(ascii(given) + bundle.slice)

    def _maps_coverage(self, seat: Seat) -> bool:
        """The first reviewer of each part of the diff says which criteria its files serve."""
        if not (self.bundle.has_plan and self.bundle.shows_diff):
            return False
        return seat is next(other for other in self.seats if other.part == seat.part)


def _drafters(work: Work) -> set[str]:
    """The models that wrote the plan, and so may not review it."""
    drafters = {frozen.drafter for frozen in work.state.freezes}
    if work.plan:
        drafters.add(work.plan.drafter)
    return drafters


def _default_tier(bundle: Bundle) -> Tier:
    """The pack's own; but a change to an elevated path gets at least a panel."""
    tier = bundle.packs[0].tier
    if tier == "skeptic" and bundle.elevated:
        return "panel"
    return tier
