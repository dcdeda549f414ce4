"""What the crossed runs showed, for reviewers: no verdict, and no sign of what was accepted.

The words depend only on the code and its history, so that neither an accept nor another verify
changes what a round was given.
"""

import contextlib
import re
from collections.abc import Mapping
from functools import cached_property

from msgspec.structs import replace

from workbench.contract.assess import crossings_of
from workbench.contract.criterion_verdict import assess_criteria
from workbench.contract.crossing_markdown import names_as_code, objection_sections
from workbench.contract.crossing_text import Objection, objections, tallies
from workbench.contract.kept_tests import kept_tree
from workbench.domain.crossing import Crossing, Excerpt
from workbench.errors import Incomplete
from workbench.git.entries import has_object
from workbench.git.trees import Tree
from workbench.review.bundle import Bundle
from workbench.review.snapshot import Snapshot
from workbench.work.model import PlannedWork

MOST_CHARACTERS = 24_000
_ROOM_FOR_EACH_STATE = 8_000
_MOST_NAMES = 15
_HIDDEN_NAME = "(not shown)"
_OUR_OWN_LINE = re.compile(r"… [\d,]+ more lines?|\[not shown\]")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+(?=>)")


def crossing_facts(bundle: Bundle) -> str:
    """Empty if there is nothing to tell."""
    work = bundle.work
    if not (isinstance(work, PlannedWork) and work.state.frozen and bundle.shows_diff):
        return ""
    names = {criterion.id for criterion in bundle.criteria}
    today = crossings_of(assess_criteria(work, bundle.criteria))
    by_code = {work.change.tree: today}
    for accepted in reversed(work.state.baselines.accepted):
        crossings = {name: each for name, each in accepted.crossings.items() if name in names}
        by_code.setdefault(accepted.code, {}).update(crossings)
    facts = _Facts(bundle, work)
    text = ""
    for code, crossings in by_code.items():
        more = facts.of(crossings, is_today=code == work.change.tree)
        if len(text + more) > MOST_CHARACTERS:
            return f"{text}Still earlier states are left out for length."
        text += more
    return text


class _Facts:
    def __init__(self, bundle: Bundle, work: PlannedWork) -> None:
        self._bundle = bundle
        self._blindfold = bundle.blindfold
        self._work = work

    def of(self, crossings: Mapping[str, Crossing], is_today: bool) -> str:
        blocks = []
        for tally in tallies(crossings):
            if tally.word == "removed" or (tally.word != "proven" and is_today):
                names = names_as_code(self._names(tally.names), _MOST_NAMES)
                blocks.append(f"{tally.meaning.capitalize()}: {names}")
        filtered = [self._filtered(each) for each in objections(crossings)]
        blocks += objection_sections(filtered, level=2, room=_ROOM_FOR_EACH_STATE)
        if not blocks:
            return ""
        heading = "# On the work as it is now" if is_today else "# On an earlier state of this work"
        return "".join(f"{block}\n\n" for block in [heading, *blocks])

    def _names(self, names: list[str]) -> list[str]:
        """A name may be a path, or start with one."""
        shown = []
        for name in names:
            is_hidden = self._blindfold.hides_path(name.partition("::")[0])
            filtered = "" if is_hidden else self._blindfold.filter_output(name)
            shown.append(filtered or _HIDDEN_NAME)
        return shown

    def _filtered(self, objection: Objection) -> Objection:
        excerpts = [self._excerpt(excerpt) for excerpt in objection.excerpts]
        failure = ""
        # A failure tends to quote what was edited, in forms that no filter would know again.
        if excerpts == objection.excerpts:
            failure = self._blindfold.filter_output(_ADDRESS.sub("", objection.failure))
        return replace(
            objection,
            subjects=self._names(objection.subjects),
            excerpts=[excerpt for excerpt in excerpts if (excerpt.old + excerpt.new).strip()],
            failure=failure,
        )

    def _excerpt(self, excerpt: Excerpt) -> Excerpt:
        """Only lines that a reviewer may read in some version of the whole file.

        The blindfold cannot judge a few lines alone, such as the middle of a key or of a table.
        """
        texts = [version.shown(excerpt.path) for version in self._versions]
        readable = "\n".join(text for text in texts if text)
        if not readable:
            return Excerpt(excerpt.path, "", "")
        return Excerpt(excerpt.path, _only(excerpt.old, readable), _only(excerpt.new, readable))

    @cached_property
    def _versions(self) -> list[Snapshot]:
        """Every state of the code that an excerpt can come from."""
        work = self._work
        trees: set[str] = set()
        for criterion in work.checked:
            runs = work.state.checks.runs_of(criterion.id, criterion.check_hash)
            trees.update(run.tree for run in runs)
        for kept in work.state.baselines.versions:
            with contextlib.suppress(Incomplete):
                trees.add(kept_tree(work, kept))
        present = [Tree(work.repo, tree) for tree in trees if has_object(work.repo, tree)]
        others = [Snapshot(tree, self._blindfold) for tree in present]
        return [self._bundle.old, self._bundle.new, *others]


def _only(text: str, readable: str) -> str:
    """Other lines are blanked. An excerpt's lines are dedented, and may be cut short."""
    lines = []
    for line in text.split("\n"):
        is_readable = line.strip().removesuffix("…") in readable or _OUR_OWN_LINE.fullmatch(line)
        lines.append(line if is_readable else "")
    return "\n".join(lines)
