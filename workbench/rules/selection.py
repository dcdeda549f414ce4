"""Choose the conventions for one review, within a budget of instructions."""

import re
from collections.abc import Collection, Mapping

from msgspec import Struct

from workbench.rules.policies import Policy
from workbench.text import shorten

BUDGET = 100
"""A model follows a short list better than a long one."""
_LONGEST_INSTRUCTION = 4000
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_FENCE = re.compile(r"\s*(```+|~~~+)")


class Chosen(Struct):
    policy: Policy
    instructions: list[str]
    sent: int = 0

    @property
    def text(self) -> str:
        return "".join(self.instructions[: self.sent])

    @property
    def left_out(self) -> int:
        return len(self.instructions) - self.sent


def instructions_in(text: str) -> list[str]:
    """Each list item or paragraph is one. A heading goes with what follows, code with the last."""
    pieces: list[list[str]] = []
    fence, after_break, only_headings = "", True, False
    for line in text.split("\n"):
        opener = _FENCE.match(line)
        if fence:
            fence = "" if opener and opener[1].startswith(fence) else fence
        elif opener:
            fence, pieces = opener[1], pieces or [[]]
        elif line.strip():
            heading = line.startswith("#")
            if (heading or after_break or _ITEM.match(line)) and not only_headings:
                pieces.append([])
            only_headings = heading
        after_break = not (fence or line.strip())
        if pieces:
            pieces[-1].append(line + "\n")
    return [shorten("".join(piece), _LONGEST_INSTRUCTION) for piece in pieces]


def applies(policy: Policy, changed: Mapping[str, str], asked: Collection[str] = ()) -> bool:
    """`changed` maps each path to its language."""
    if policy.name in asked or policy.scope == "always":
        return True
    return policy.scope == "auto-attach" and any(policy.covers(*each) for each in changed.items())


def select(policies: list[Policy], changed: Mapping[str, str], plan: str = "") -> list[Chosen]:
    """An on-demand policy joins when the plan names its file.

    The budget is dealt out in turns, closest first, so that one long file cannot starve the rest.
    """
    asked = [each.name for each in policies if each.scope == "on-demand" and each.name in plan]
    matching = sorted(
        (each for each in policies if applies(each, changed, asked)),
        key=lambda each: (each.origin == "lesson", -each.folder.count("/"), not each.globs),
    )
    chosen = [Chosen(each, instructions_in(each.text)) for each in matching]
    left = BUDGET
    while left and (wanting := [each for each in chosen if each.left_out][:left]):
        for each in wanting:
            each.sent += 1
        left -= len(wanting)
    return chosen
