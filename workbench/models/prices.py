"""What tokens cost. The API does not say, so these are the list prices of January 2027."""

from msgspec import Struct

from workbench.domain.rounds import Usage
from workbench.store.config import UserConfig

_CACHE_WRITE_FACTOR = 1.25
_LONG_PROMPT_TOKENS = 100_000


class Price(Struct, frozen=True):
    """Dollars per million tokens."""

    input: float
    output: float
    cache_read: float
    known: bool = True
    long_prompt_factor: float = 1

    def bill(self, input: int, output: int, cache_write: int = 0, cache_read: int = 0) -> Usage:
        microdollars = (input + cache_write * _CACHE_WRITE_FACTOR) * self.input
        microdollars += output * self.output + cache_read * self.cache_read
        if input + cache_write + cache_read > _LONG_PROMPT_TOKENS:
            microdollars *= self.long_prompt_factor
        return Usage(input, output, cache_write, cache_read, microdollars / 1e6)


_PRICES = {
    "claude-fable-5-2": Price(8, 40, 0.20),
    "claude-opus-5-6": Price(4, 20, 0.20),
    "claude-sonnet-5-6": Price(2, 10, 0.10),
    "claude-haiku-5-5": Price(0.10, 0.50, 0.01, long_prompt_factor=5),
}
# So that the spending cap still ends a runaway conversation with a model that is not listed.
ASSUMED = Price(4, 20, 0.20, known=False)


def price_of(model: str, config: UserConfig) -> Price:
    if model in config.prices:
        return Price(*config.prices[model])
    return next((price for name, price in _PRICES.items() if name in model), ASSUMED)
