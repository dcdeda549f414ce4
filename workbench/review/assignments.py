"""Who reviews what in a round, and what that will cost."""

from msgspec import Struct

from workbench.domain.rounds import Seat
from workbench.models.choose import RULES, Model
from workbench.models.prices import Price
from workbench.review.bundle import Bundle
from workbench.review.lenses import Tier
from workbench.review.without_plan import PURPOSE_EMPHASIS

_PANEL_SIZE = 3
_USUAL_EMPHASES = {
    "requirements": "what the plan asks for, and whether each thing is really there.",
    "failure": "unusual input, and what happens when a step goes wrong.",
    "upkeep": "conventions, tests, and whoever has to change this next.",
}
_CHARACTERS_PER_TOKEN = 3.3
# A guess at a typical conversation; the cap, not this, is what bounds the bill.
_TURNS = 6
_INSTRUCTION_TOKENS = 1000
_READ_TOKENS = 12_000
_WRITTEN_TOKENS = 5_000


class Estimate(Struct):
    tokens: int
    dollars: float


class _Role(Struct):
    name: str
    lenses: list[str]
    emphasis: str = ""


def seat_reviewers(bundle: Bundle, tier: Tier, reviewers: list[Model], parts: int) -> list[Seat]:
    models = [model for model in reviewers if model.provider != RULES]
    seats = []
    if models:
        seats += _seat_models(_roles(bundle, tier), models, parts)
    if len(models) < len(reviewers):
        seats.append(Seat(RULES, RULES, ["lint", "lessons"]))
    return seats


def _roles(bundle: Bundle, tier: Tier) -> list[_Role]:
    lenses = [lens.id for lens in bundle.lenses]
    if tier == "workflow":
        return [_Role(lens, [lens]) for lens in lenses]
    if tier == "panel":
        roles = [_Role(name, lenses, text.strip()) for name, text in _emphases(bundle).items()]
        return roles[:_PANEL_SIZE]
    return [_Role("skeptic", lenses)]


def _emphases(bundle: Bundle) -> dict[str, str]:
    """The packs' own come first, and the usual ones fill the panel."""
    emphases: dict[str, str] = {}
    for pack in bundle.packs:
        emphases |= pack.emphases
    emphases |= _USUAL_EMPHASES
    if not bundle.has_plan:
        emphases["requirements"] = PURPOSE_EMPHASIS
    return emphases


def _seat_models(roles: list[_Role], models: list[Model], parts: int) -> list[Seat]:
    """Every role is filled and every model is seated: the shorter list goes round again."""
    seats = []
    for place in range(max(len(roles), len(models))):
        role = roles[place % len(roles)]
        model = models[place % len(models)]
        name = role.name
        if place >= len(roles):
            name += f"-{place // len(roles) + 1}"
        for part in range(parts):
            label = f"{name} part {part + 1}" if parts > 1 else name
            seats.append(Seat(label, str(model), role.lenses, role.emphasis, part))
    return seats


def estimate(seats: list[Seat], prompts: list[str], prices: dict[str, Price]) -> Estimate:
    total = Estimate(0, 0)
    cached: set[tuple[str, int]] = set()
    for seat in seats:
        if not seat.is_model:
            continue
        prefix = int(len(prompts[seat.part]) / _CHARACTERS_PER_TOKEN) + _INSTRUCTION_TOKENS
        writes = 0 if (seat.reviewer, seat.part) in cached else prefix
        cached.add((seat.reviewer, seat.part))
        reads = (prefix + _READ_TOKENS // 2) * _TURNS - writes
        usage = prices[seat.reviewer].bill(0, _WRITTEN_TOKENS, writes + _READ_TOKENS, reads)
        total.tokens += prefix
        total.dollars += usage.dollars
    return total
