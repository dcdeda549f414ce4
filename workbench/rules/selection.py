"""Choose the conventions for one review, within a budget of instructions."""

from collections.abc import Collection, Mapping
from itertools import pairwise

from msgspec import Struct

from workbench.markdown import Block, scan
from workbench.rules.policies import Policy
from workbench.text import shorten

BUDGET = 100
"""A model follows a short list better than a long one."""
_LONGEST_INSTRUCTION = 4000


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
    lines = [line + "\n" for line in text.split("\n")]
    starts = _instruction_starts(scan(text, hide_nothing=True).blocks)
    instructions = []
    for start, stop in pairwise([*starts, len(lines)]):
        instructions += _within_length(lines[start:stop])
    return instructions


def _instruction_starts(blocks: list[Block]) -> list[int]:
    """The index of each instruction's first line."""
    starts: list[int] = []
    after_heading = False
    previous_end = 0
    for block in blocks:
        is_code = block.kind == "fence" and not block.starts_item
        after_gap = block.line > previous_end + 1
        stands_apart = after_gap or block.starts_item or block.kind == "heading"
        if not starts or (stands_apart and not is_code and not after_heading):
            starts.append(block.line - 1)
        if not is_code:
            after_heading = block.kind == "heading"
        previous_end = block.end
    return starts


def _within_length(lines: list[str]) -> list[str]:
    """A long instruction runs on into more, so that an unclosed fence cannot lose what follows."""
    parts = [""]
    for line in lines:
        if parts[-1] and line.strip() and len(parts[-1]) + len(line) >= _LONGEST_INSTRUCTION:
            parts.append("")
        parts[-1] += line
    return [shorten(part, _LONGEST_INSTRUCTION) for part in parts]


def applies(policy: Policy, changed: Mapping[str, str], asked: Collection[str] = ()) -> bool:
    """`changed` maps each path to its language."""
    if policy.name in asked or policy.scope == "always":
        return True
    if policy.scope == "on-demand":
        return False
    return any(policy.covers(path, language) for path, language in changed.items())


def select(policies: list[Policy], changed: Mapping[str, str], plan: str = "") -> list[Chosen]:
    """An on-demand policy joins when the plan names its file.

    The budget is dealt out in turns, closest first, so that one long file cannot starve the rest.
    """
    on_demand = [policy.name for policy in policies if policy.scope == "on-demand"]
    asked = [name for name in on_demand if name in plan]
    matching = [policy for policy in policies if applies(policy, changed, asked)]
    matching.sort(key=_closest_first)
    chosen = [Chosen(policy, instructions_in(policy.text)) for policy in matching]
    left = BUDGET
    while left:
        served = [choice for choice in chosen if choice.left_out][:left]
        if not served:
            break
        for choice in served:
            choice.sent += 1
        left -= len(served)
    return chosen


def _closest_first(policy: Policy) -> tuple[bool, int, bool]:
    """Files before lessons, then deeper folders, then those with globs."""
    return policy.origin == "lesson", -policy.folder.count("/"), not policy.globs
