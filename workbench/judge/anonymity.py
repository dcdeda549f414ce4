"""Take out of two candidates whatever says who made them, or how."""

import re
from collections.abc import Callable, Iterable

from workbench.git.repository import Repository

_MODEL = r"(?:claude|chatgpt|gpt-\d|gemini|codex|copilot|anthropic|openai)(?:[.-]?\w)*"
_SIGNATURE = re.compile(r"(?i)(?:co-authored-by|signed-off-by|@author)\b.*")
_SAYS_NOTHING = {"head", "main", "master", "trunk", "none", "workbench"}
_SHORTEST = 3


def names_behind(repo: Repository, base: str, commit: str) -> list[str]:
    """The branches at a commit, and the people who made it."""
    listing = ("for-each-ref", "--format=%(refname:lstrip=2)", f"--points-at={commit}")
    people = repo.git("log", "--format=%an%n%ae%n%cn%n%ce", f"{base}..{commit}", "--")
    return [*repo.git(*listing).split("\n"), *people.split("\n")]


def anonymiser(names: Iterable[str], subject: str) -> Callable[[str], str]:
    """A plain word that the `subject` (the plan and the old code) uses too gives nothing away."""
    telling = {name for name in names if len(name) >= _SHORTEST} - _SAYS_NOTHING
    longest_first = sorted(telling, key=len, reverse=True)
    pattern = re.compile(
        rf"(?<!\w)(?:{'|'.join([*map(re.escape, longest_first), _MODEL])})(?!\w)", re.I
    )
    compound = {name.lower() for name in telling if not name.isalpha()}
    harmless = ({word.lower() for word in pattern.findall(subject)} - compound) | _SAYS_NOTHING

    def hide(text: str) -> str:
        # An identifier, so that code which uses the word still reads as code.
        text = pattern.sub(lambda name: name[0] if name[0].lower() in harmless else "anon", text)
        return _SIGNATURE.sub("", text)

    return hide
