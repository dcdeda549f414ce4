"""Everything that a round's reviewers are given."""

import mimetypes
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
from workbench.review.lenses import Lens, Pack, Subject, Tier, combined_lenses, load_packs
from workbench.review.snapshot import Snapshot
from workbench.rules.languages import language_of
from workbench.rules.lessons import Lessons, load_lessons
from workbench.rules.policies import Policies, from_lessons, load_policies
from workbench.rules.selection import Chosen, select
from workbench.text import listed
from workbench.work.model import Work
from workbench.work.selection import select as select_criteria

_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_LARGEST_IMAGE = 3_750_000  # 5 MB once encoded, which is the API's limit.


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
        self.work, self.options = work, options
        repo = work.repo
        self.change = work.change
        if options.base:
            self.change = work.change.since(repo.require_commit(options.base))
        self.base = self.change.base
        self.frozen_base = Tree(repo, work.change.base)
        old = Tree(repo, self.change.base_tree)
        versions: list[Files] = [self.frozen_base, old]
        if repo.head and repo.head != work.change.base:
            versions.append(Tree(repo, repo.head))
        self.blindfold = Blindfold(work, versions)
        plan_file = {work.plan.path: work.plan.source} if work.plan else {}
        self.old = Snapshot(old, self.blindfold)
        self.new = Snapshot(Tree(repo, self.change.tree), self.blindfold, plan_file)
        self.changed = self.change.paths
        self.criteria = select_criteria(work, slice_name=options.slice_name)
        self.packs, self._packs_are_new = self._choose_packs()
        self.lenses: list[Lens] = combined_lenses(self.packs)
        self.images = self._load_images()
        if self.shows_diff and not self.diffs:
            hidden = f" Reviewers never see {listed(self.withheld)}." if self.withheld else ""
            raise Refused(
                f"There is no change to review since {self.base[:8]}.{hidden} Do the work first, "
                "or pass --base REF or --pack plan."
            )

    @property
    def slice(self) -> str:
        """The slice under review as the plan names it, however it was typed; or nothing."""
        return self.criteria[0].slice if self.options.slice_name else ""

    @property
    def _subject(self) -> Subject:
        return "plan" if self.work.state.scope == "plan" else "code"

    @property
    def house_files(self) -> Files:
        """Where rules come from: a change cannot rewrite those that it is judged by."""
        if self._subject == "code":
            return self.frozen_base
        return Tree(self.work.repo, self.base) if self.options.base else Disk(self.work.repo)

    @cached_property
    def lessons(self) -> Lessons:
        return load_lessons(self.house_files)

    @cached_property
    def policies(self) -> Policies:
        """Through the blindfold, so that no link or import can bring in what it hides."""
        files = self.house_files
        return load_policies(
            Snapshot(files, self.blindfold) if isinstance(files, Tree) else self.new
        )

    @cached_property
    def conventions(self) -> list[Chosen]:
        changed = {
            path: language_of(path) or language_of(path, self.new.shown(path) or "")
            for path in (self.changed if self.shows_diff else ())
        }
        everything = [*self.policies.usable, *from_lessons(self.lessons.usable)]
        return select(everything, changed, self.plan_text)

    @cached_property
    def elevated(self) -> list[str]:
        return Elevation(self.work, self.change).touched if self.shows_diff else []

    @property
    def shows_diff(self) -> bool:
        return any(pack.looks_at == "code" for pack in self.packs)

    @cached_property
    def diffs(self) -> list[FileDiff]:
        if not self.shows_diff:
            return []
        old, new = (self.old.tree, self.old.shown), (self.new.tree, self.new.shown)
        return diff_views(self.work.repo, old, new, self.changed)

    @property
    def withheld(self) -> list[str]:
        """Changed files of which no reviewer sees a line."""
        shown = {path for diff in self.diffs for path in (diff.path, diff.old_path)}
        return [path for path in self.changed if path not in shown] if self.shows_diff else []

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

    @property
    def partial(self) -> str:
        """Why this round will not count as a review of the whole, if it will not."""
        if not any(pack.looks_at == self._subject for pack in self.packs):
            return f"it used no {self._subject} pack"
        if self._packs_are_new:
            return "its lens pack is not part of the frozen base"
        own_base = self.work.change.base
        if self._subject == "plan" or self.base == own_base:
            return ""
        if self.work.repo.is_ancestor(self.base, own_base):
            return ""
        return "its diff started after the frozen base"

    def _choose_packs(self) -> tuple[list[Pack], bool]:
        names = self.options.packs or ["code" if self.options.base else self._subject]
        packs = load_packs(self.house_files)
        known = {*packs.usable, *packs.problems}
        # A pack written since the freeze may add to a review, but cannot stand in for one.
        if new := [name for name in names if name not in known]:
            today = load_packs(Disk(self.work.repo))
            packs.usable |= {name: today.usable[name] for name in new if name in today.usable}
            packs.problems |= {name: today.problems[name] for name in new if name in today.problems}
        chosen = packs.choose(names, self.changed)
        trusted = [pack for pack in chosen if pack.name in known and pack.looks_at == "code"]
        return chosen, bool(new) and not trusted and self._subject == "code"

    def _load_images(self) -> list[Image]:
        needy = [pack.name for pack in self.packs if pack.requires_rendering]
        if needy and not self.options.screenshots:
            raise BadInput(f"The {needy[0]} pack reviews pictures. Pass --screenshot FILE.")
        images: list[Image] = []
        for number, path in enumerate(self.options.screenshots, 1):
            media_type = mimetypes.guess_type(path)[0]
            if media_type not in _IMAGE_TYPES or not 0 < path.stat().st_size <= _LARGEST_IMAGE:
                raise BadInput(f"{path}: give a PNG, JPEG, GIF or WebP of at most 3.75 MB.")
            taken = any(image.name == path.name for image in images)
            name = f"{number}-{path.name}" if taken else path.name
            images.append(Image(name, str(media_type), path.read_bytes()))
        return images
