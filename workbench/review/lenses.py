"""Lens packs: what reviewers look for. A pack never says how much is too much."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from workbench.domain.findings import Axis
from workbench.errors import BadInput
from workbench.files import parse_yaml
from workbench.git.repository import HOME
from workbench.git.trees import Files
from workbench.patterns import glob_matcher
from workbench.shipped_files import shipped_folder
from workbench.text import canonical, listed

FOLDER = f"{HOME}/lenses"
BUILT_IN = "built-in"
"""Stands for the folder in the origin of a pack that we ship."""
Tier = Literal["skeptic", "panel", "workflow"]
Subject = Literal["plan", "code", "project", "screens"]

_AMOUNT = r"(?:no|zero|one|two|three|four|five|\d+|any)"
_COUNTED = r"(?:critical|major|minor|high|med(?:ium)?|low|blockers?|findings?)"
_VERDICT = r"(?:pass(?:es|ing|ed)?|approv\w+|accept(?:s|ed|able)?|block(?:s|ed)?|fails?|ships?)"
_REVIEWED = r"(?:review|work|change|plan|gate|it|diff|artifact|PR)"
_STATES_A_BAR = re.compile(
    # "passes if there are zero critical"
    rf"\b{_VERDICT}\b[^.\n]{{0,30}}?(?:\b(?:if|when|with|requires?|needs?|means|unless|on|at)\b|[:=])"
    rf"[^.\n]{{0,30}}?\b{_AMOUNT} (?:or \w+ |open )?{_COUNTED}\b"
    # "two major findings are allowed"
    rf"|\b{_AMOUNT} (?:or \w+ )?{_COUNTED}\b[^.\n]{{0,30}}?"
    rf"(?:\bto (?:pass|ship|be approved)|\b(?:allowed|tolerated|permitted)\b"
    rf"|\b(?:blocks?|fails?) the (?:{_REVIEWED}|merge)|\b(?:is|means|=) a pass)"
    # "at most 2 major"
    rf"|\b(?:at most|no more than|fewer than|up to) {_AMOUNT} (?!findings){_COUNTED}\b"
    # "the pass mark is", "a score of 8 to pass"
    r"|\bpass(?:ing)? (?:bar|mark|score|threshold)\s*(?:is\b|of\b|:)"
    r"|\bscore\b[^.\n]{0,30}\d[^.\n]{0,20}\bto pass"
    # A setting that belongs in a gate.
    r"|^\s*(?:gate|max|threshold|bar|pass_\w+|passing_\w+|max_(?:findings|critical|major|high)"
    r"|min_score|model_reviewers)\s*:",
    re.I | re.M,
)
_BREAK_IN_A_SENTENCE = re.compile(r"(?<=[\w,])\n(?= +\w+ )")


class Lens(Struct, forbid_unknown_fields=True):
    id: Annotated[str, Meta(pattern=r"^[\w.-]+$")]
    prompt: Annotated[str, Meta(min_length=1)]
    axis: Axis = "spec"


class Pack(Struct, forbid_unknown_fields=True):
    name: str
    lenses: Annotated[list[Lens], Meta(min_length=1)]
    version: str | float = ""
    description: str = ""
    subject: Subject | None = None
    tier: Tier = "skeptic"
    requires_rendering: bool = False
    extends: str = ""
    """An overlay joins this pack whenever a changed file matches its globs."""
    globs: list[str] = []
    emphases: dict[str, str] = {}
    evidence_gatherer: str = ""
    refutation_prompt: str = ""
    severity_rubric: dict[str, str] = {}
    delegate_to: Any = None
    """Other harnesses hand a pack to a command of theirs. Here it is ignored."""
    origin: str = ""

    @property
    def looks_at(self) -> Subject:
        if self.requires_rendering:
            return "screens"
        if self.subject:
            return self.subject
        if self.name == "plan":
            return "plan"
        return "code"


class Packs(Struct):
    usable: dict[str, Pack] = {}
    problems: dict[str, str] = {}
    """By file name without its ending."""

    @property
    def names(self) -> set[str]:
        """Of the usable packs and the rejected ones."""
        return {*self.usable, *self.problems}

    def add(self, text: str, path: str) -> None:
        try:
            pack = parse_pack(text, path)
        except BadInput as error:
            stem = posixpath.splitext(posixpath.basename(path))[0]
            self.problems[stem] = str(error)
        else:
            self.usable[pack.name] = pack

    def with_some_of(self, others: "Packs", names: Sequence[str]) -> "Packs":
        usable = {name: others.usable[name] for name in names if name in others.usable}
        problems = {name: others.problems[name] for name in names if name in others.problems}
        return Packs(self.usable | usable, self.problems | problems)

    def choose(self, names: Sequence[str], changed: Iterable[str]) -> list[Pack]:
        """The named packs, those that they extend, and the overlays that the change calls for."""
        named = [self._require(name) for name in names]
        parents = [pack.extends for pack in named if pack.extends in self.usable]
        paths = list(changed)
        overlays = [
            name
            for name, pack in self.usable.items()
            if pack.extends in names and any(map(glob_matcher(pack.globs), paths))
        ]
        return [self.usable[name] for name in dict.fromkeys([*parents, *names, *overlays])]

    def _require(self, name: str) -> Pack:
        if name in self.problems:
            raise BadInput(self.problems[name])
        if name not in self.usable:
            raise BadInput(f"No lens pack is named {name}. Choose {listed(self.usable, 20)}.")
        return self.usable[name]


def parse_pack(text: str, path: str) -> Pack:
    text = canonical(text)
    _reject_a_passing_bar(text, path)
    pack = parse_yaml(text, Pack, path)
    if len({lens.id for lens in pack.lenses}) < len(pack.lenses):
        raise BadInput(f"{path}: two lenses have the same id. Rename one.")
    if pack.extends and not pack.globs:
        raise BadInput(f"{path}: an overlay needs globs, to say which files call for it.")
    return replace(pack, origin=path)


def _reject_a_passing_bar(text: str, path: str) -> None:
    bar = _STATES_A_BAR.search(_BREAK_IN_A_SENTENCE.sub(" ", text))
    if bar:
        line = text.count("\n", 0, bar.end()) + 1
        raise BadInput(
            f"{path}:{line}: '{bar[0].strip()}' states a passing bar, which a reviewer must not "
            "know. Move it to the gate."
        )


def load_packs(files: Files | None) -> Packs:
    """The built-in packs, replaced by the repository's of the same name."""
    packs = Packs()
    for file in sorted(shipped_folder("lenses").glob("*.yaml")):
        packs.add(file.read_text(), f"{BUILT_IN}/{file.name}")
    if files is None:
        return packs
    for path in files.paths:
        if path.endswith((".yaml", ".yml")) and posixpath.dirname(path) == FOLDER:
            packs.add(files.text(path) or "", path)
    return packs


def combined_lenses(packs: list[Pack]) -> list[Lens]:
    """A lens that a later pack names again is added to: an overlay holds only differences."""
    lenses: dict[str, Lens] = {}
    for pack in packs:
        for lens in pack.lenses:
            known = lenses.get(lens.id)
            if known:
                lenses[lens.id] = replace(known, prompt=f"{known.prompt}\n{lens.prompt}")
            else:
                lenses[lens.id] = lens
    return list(lenses.values())
