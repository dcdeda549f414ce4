"""Take out of two candidates whatever says who made them, or how."""

import re
from collections.abc import Callable, Iterable

from workbench.git.repository import Repository

_MODEL = r"(?:claude|chatgpt|gpt-\d|gemini|codex|copilot|anthropic|openai)(?:[.-]?\w)*"
_SIGNATURE = re.compile(r"(?i)(?:co-authored-by|signed-off-by|@author)\b.*")
_SAYS_NOTHING = {"head", "main", "master", "trunk", "none", "workbench"}
_SHORTEST_NAME = 3


def names_behind(repo: Repository, base: str, commit: str) -> list[str]:
    """The branches at a commit, and the people who made it."""
    branches = repo.git("for-each-ref", "--format=%(refname:lstrip=2)", f"--points-at={commit}")
    people = repo.git("log", "--format=%an%n%ae%n%cn%n%ce", f"{base}..{commit}", "--")
    return [*branches.split("\n"), *people.split("\n")]


def anonymiser(names: Iterable[str], subject: str) -> Callable[[str], str]:
    """A function that hides these names, the names of models, and signatures.

    A plain word that the `subject` (the plan and the old code) uses too gives nothing away.
    """
    telling = {name for name in names if len(name) >= _SHORTEST_NAME} - _SAYS_NOTHING
    longest_first = sorted(telling, key=len, reverse=True)
    any_name = "|".join([*map(re.escape, longest_first), _MODEL])
    pattern = re.compile(rf"(?<!\w)(?:{any_name})(?!\w)", re.I)
    in_subject = {word.lower() for word in pattern.findall(subject)}
    not_plain_words = {name.lower() for name in telling if not name.isalpha()}
    harmless = (in_subject - not_plain_words) | _SAYS_NOTHING

    def replacement(name: re.Match[str]) -> str:
        if name[0].lower() in harmless:
            return name[0]
        return "anon"  # An identifier, so that code which uses the word still reads as code.

    def hide(text: str) -> str:
        return _SIGNATURE.sub("", pattern.sub(replacement, text))

    return hide
