"""Everything that a round's reviewers are given."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from workbench.contract.elevation import Elevation
from workbench.errors import BadInput, Refused
from workbench.git.diff import FileDiff, diff_views
from workbench.git.trees import Disk, Files, Tree
from workbench.models.protocol import Image
from workbench.review.blindfold import Blindfold
from workbench.review.lenses import Pack, Packs, Subject, Tier, combined_lenses, load_packs
from workbench.review.screenshots import load_screenshots
from workbench.review.snapshot import Snapshot
from workbench.review.without_plan import adapt_pack
from workbench.rules.languages import language_of
from workbench.rules.lessons import Lessons, load_lessons
from workbench.rules.policies import Policies, from_lessons, load_policies
from workbench.rules.selection import Chosen, select
from workbench.text import listed
from workbench.work.model import Work
from workbench.work.selection import select as select_criteria


class Options(Struct, kw_only=True):
    packs: Sequence[str] = ()
    tier: Tier | None = None
    reviewers: Sequence[str] = ()
    base: str | None = None
    slice_name: str = ""
    screenshots: Sequence[Path] = ()
    max_cost: float | None = None
    consented: bool = False


class Bundle:
    def __init__(self, work: Work, options: Options) -> None:
        repo = work.repo
        self.work = work
        self.options = options
        self.change = work.change
        if options.base:
            self.change = work.change.since(repo.require_commit(options.base))
        self.base = self.change.base
        self._own_base = Tree(repo, work.change.base)
        """Where the work began, whichever base the options name."""
        old = Tree(repo, self.change.base_tree)
        self.blindfold = Blindfold(work, self._earlier_versions(old))
        plan_file = {work.plan.path: work.plan.source} if work.plan else {}
        self.old = Snapshot(old, self.blindfold)
        self.new = Snapshot(Tree(repo, self.change.tree), self.blindfold, plan_file)
        self.changed = self.change.paths
        self.criteria = select_criteria(work, slice_name=options.slice_name)
        self.packs = self._choose_packs()
        self.lenses = combined_lenses(self.packs)
        self.images = self._load_images()
        self._require_a_change()

    @property
    def has_plan(self) -> bool:
        return self.work.plan is not None

    @property
    def slice(self) -> str:
        """The slice under review as the plan names it, however it was typed; or nothing."""
        return self.criteria[0].slice if self.options.slice_name else ""

    @property
    def _subject(self) -> Subject:
        return "plan" if self.work.state.scope == "plan" else "code"

    @property
    def plan_text(self) -> str:
        """Empty if there is no plan."""
        plan = self.work.plan
        if plan is None:
            return ""
        text = self.new.shown(plan.path)
        if text is None:
            raise BadInput(
                f"{plan.path} looks like a gate or an exported report, which reviewers "
                "must not see. Review the plan itself."
            )
        return text

    def _earlier_versions(self, old: Tree) -> list[Files]:
        repo = self.work.repo
        versions: list[Files] = [self._own_base, old]
        if repo.head and repo.head != self.work.change.base:
            versions.append(Tree(repo, repo.head))
        return versions

    # The diff

    @property
    def shows_diff(self) -> bool:
        return any(pack.looks_at == "code" for pack in self.packs)

    @cached_property
    def diffs(self) -> list[FileDiff]:
        if not self.shows_diff:
            return []
        old = (self.old.tree, self.old.shown)
        new = (self.new.tree, self.new.shown)
        return diff_views(self.work.repo, old, new, self.changed)

    @property
    def withheld(self) -> list[str]:
        """Changed files of which no reviewer sees a line."""
        if not self.shows_diff:
            return []
        shown = {diff.path for diff in self.diffs} | {diff.old_path for diff in self.diffs}
        return [path for path in self.changed if path not in shown]

    @cached_property
    def elevated(self) -> list[str]:
        if not self.shows_diff:
            return []
        return Elevation(self.work, self.change).touched

    def _require_a_change(self) -> None:
        if not self.shows_diff or self.diffs:
            return
        message = f"There is no change to review since {self.base[:8]}."
        if self.withheld:
            message += f" Reviewers never see {listed(self.withheld)}."
        other_ways = "--base REF or --pack plan" if self.has_plan else "--base REF"
        raise Refused(f"{message} Do the work first, or pass {other_ways}.")

    def why_partial(self) -> str | None:
        """Why this round will not count as a review of the whole, if it will not."""
        if not any(pack.looks_at == self._subject for pack in self.packs):
            return f"it used no {self._subject} pack"
        if self._subject == "plan":
            return None
        the_base = "the frozen base" if self.has_plan else "the branch's base"
        # A pack written since the base may add to a review, but cannot stand in for one.
        code_packs = {pack.name for pack in self.packs if pack.looks_at == "code"}
        if not code_packs & self._house_packs.names:
            return f"its lens pack is not part of {the_base}"
        own_base = self.work.change.base
        if self.base != own_base and not self.work.repo.is_ancestor(self.base, own_base):
            return f"its diff started after {the_base}"
        return None

    # House rules

    @property
    def _house_files(self) -> Files:
        """Where rules come from: a change cannot rewrite those that it is held to."""
        if self._subject == "code":
            return self._own_base
        if self.options.base:
            return Tree(self.work.repo, self.base)
        return Disk(self.work.repo)

    @cached_property
    def lessons(self) -> Lessons:
        return load_lessons(self._house_files)

    @cached_property
    def policies(self) -> Policies:
        """Through the blindfold, so that no link or import can bring in what it hides."""
        files = self._house_files
        if isinstance(files, Tree):
            return load_policies(Snapshot(files, self.blindfold))
        return load_policies(self.new)

    @cached_property
    def conventions(self) -> list[Chosen]:
        languages = {}
        if self.shows_diff:
            languages = {path: self._language_of(path) for path in self.changed}
        everything = [*self.policies.usable, *from_lessons(self.lessons.usable)]
        return select(everything, languages, self.plan_text)

    @property
    def sent_conventions(self) -> list[Chosen]:
        """Those of which at least one instruction fits the budget."""
        return [chosen for chosen in self.conventions if chosen.sent]

    def _language_of(self, path: str) -> str:
        """The file is read only if its name does not tell."""
        return language_of(path) or language_of(path, self.new.shown(path) or "")

    # Lens packs

    @cached_property
    def _house_packs(self) -> Packs:
        return load_packs(self._house_files)

    def _choose_packs(self) -> list[Pack]:
        default = "code" if self.options.base else self._subject
        names = self.options.packs or [default]
        available = self._house_packs
        newer = [name for name in names if name not in available.names]
        if newer:
            available = available.with_some_of(load_packs(Disk(self.work.repo)), newer)
        packs = available.choose(names, self.changed)
        if self.has_plan:
            return packs
        return [adapt_pack(pack) for pack in packs]

    def _load_images(self) -> list[Image]:
        for pack in self.packs:
            if pack.requires_rendering and not self.options.screenshots:
                raise BadInput(f"The {pack.name} pack reviews pictures. Pass --screenshot FILE.")
        return load_screenshots(self.options.screenshots)
