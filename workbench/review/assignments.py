"""Who reviews what in a round, and what that will cost."""

from itertools import cycle

from msgspec import Struct

from workbench.domain.rounds import Seat
from workbench.models.choose import RULES, Model
from workbench.models.prices import Price
from workbench.review.bundle import Bundle
from workbench.review.lenses import Tier

_PANEL = 3
_EMPHASES = {
    "requirements": "what the plan asks for, and whether each thing is really there.",
    "failure": "unusual input, and what happens when a step goes wrong.",
    "upkeep": "conventions, tests, and whoever has to change this next.",
}
_CHARACTERS_PER_TOKEN = 3.3
# A guess at a typical conversation; the cap, not this, is what bounds the bill.
_TURNS, _READ_TOKENS, _WRITTEN_TOKENS = 6, 12_000, 5_000


class Estimate(Struct):
    tokens: int
    dollars: float


def seat_reviewers(bundle: Bundle, tier: Tier, models: list[Model], parts: int) -> list[Seat]:
    lenses = [lens.id for lens in bundle.lenses]
    minds = [model for model in models if model.provider != RULES]
    roles: list[tuple[str, list[str], str]] = [("skeptic", lenses, "")]
    if tier == "panel":
        own = {name: text for pack in bundle.packs for name, text in pack.emphases.items()}
        roles = [(name, lenses, text) for name, text in (own | _EMPHASES).items()][:_PANEL]
    elif tier == "workflow":
        roles = [(lens, [lens], "") for lens in lenses]
    seats: list[Seat] = []
    # Every reviewer that was asked for gets a seat, even if the tier has fewer roles.
    places = range(max(len(roles), len(minds)) if minds else 0)
    for place, (name, own_lenses, emphasis), model in zip(places, cycle(roles), cycle(minds)):
        again = f"-{place // len(roles) + 1}" if place >= len(roles) else ""
        for part in range(parts):
            label = name + again + (f" part {part + 1}" if parts > 1 else "")
            seats.append(Seat(label, str(model), own_lenses, emphasis.strip(), part))
    if len(minds) < len(models):
        seats.append(Seat(RULES, RULES, ["lint", "lessons"]))
    return seats


def estimate(seats: list[Seat], prompts: list[str], prices: dict[str, Price]) -> Estimate:
    total = Estimate(0, 0)
    cached: set[tuple[str, int]] = set()
    for seat in (seat for seat in seats if seat.reviewer != RULES):
        prefix = int(len(prompts[seat.part]) / _CHARACTERS_PER_TOKEN) + 1000
        writes = 0 if (seat.reviewer, seat.part) in cached else prefix
        cached.add((seat.reviewer, seat.part))
        reads = (prefix + _READ_TOKENS // 2) * _TURNS - writes
        usage = prices[seat.reviewer].bill(0, _WRITTEN_TOKENS, writes + _READ_TOKENS, reads)
        total = Estimate(total.tokens + prefix, total.dollars + usage.dollars)
    return total
