"""One plan in one repository: what every step starts from."""

from functools import cached_property

import msgspec
from msgspec.structs import replace

from workbench.domain.criteria import Contract
from workbench.errors import BadInput
from workbench.git.diff_base import diff_base
from workbench.git.file_changes import FileChange, changes_between
from workbench.git.repository import HOME, Repository
from workbench.git.working_tree import hash_working_tree, tree_without
from workbench.patterns import glob_matcher
from workbench.plan.model import Criterion, Plan
from workbench.plan.read import LOOKED_FOR, load_plan
from workbench.store.config import repository_config
from workbench.store.events import AnyEvent
from workbench.store.ledger import Ledger
from workbench.store.log import FORMAT_VERSION, Damage, Entry
from workbench.store.state import State
from workbench.text import digest, file_hash, listed


def contract_hash(contract: Contract) -> str:
    return digest(msgspec.json.encode(contract, order="sorted"))


class Workspace:
    """Reads each thing once. To see later changes, open another."""

    def __init__(self, repo: Repository, path: str) -> None:
        self.repo = repo
        self.path = path
        self.config = repository_config(repo)
        self.ledger = Ledger(repo, path)

    @property
    def state(self) -> State:
        return self.ledger.state

    def record(self, event: AnyEvent) -> None:
        self.ledger.append(event)

    @cached_property
    def plan(self) -> Plan:
        if self.state.frozen and not (self.repo.root / self.path).exists():
            raise BadInput(
                f"{self.path} is frozen, and gone. If it was renamed, run `workbench mv "
                f"{self.path} NEW`; if it is abandoned, `workbench close {self.path}`."
            )
        return load_plan(self.repo.root, self.path)

    @property
    def criteria(self) -> list[Criterion]:
        """The plan's criteria, with the kinds that a person chose for them."""
        guards = self.state.guards
        return [
            replace(each, kind="guard")
            if guards and guards.get(each.id) == each.check_hash
            else each
            for each in self.plan.criteria
        ]

    @property
    def checked(self) -> list[Criterion]:
        return [criterion for criterion in self.criteria if criterion.command]

    def require_contract(self) -> None:
        if problems := self.plan.problems:
            raise BadInput("\n".join(f"{self.path}:{p.line}: {p.message}" for p in problems))
        if not self.plan.criteria:
            raise BadInput(
                f"{self.path}: no criteria found. Looked for {LOOKED_FOR}. "
                f"`workbench draft {self.path}` adds a table; `review` works without one."
            )

    def select(self, ids: tuple[str, ...] = (), slice_name: str = "") -> list[Criterion]:
        chosen = self.criteria
        if slice_name:
            slices = list(dict.fromkeys(each.slice for each in chosen if each.slice))
            chosen = [each for each in chosen if _is_slice(each.slice, slice_name)]
            if not chosen:
                known = f"Choose from {listed(slices, 12)}" if slices else "Add a Slice column"
                raise BadInput(f"{self.path} has no slice '{slice_name}'. {known}.")
        wanted = {name.casefold() for name in ids}
        if unknown := wanted - {each.id.casefold() for each in chosen}:
            raise BadInput(
                f"{self.path} has no criterion {listed(n for n in ids if n.casefold() in unknown)}."
                f" Choose from {listed((each.id for each in chosen), 12)}."
            )
        return [each for each in chosen if not wanted or each.id.casefold() in wanted]

    @property
    def contract(self) -> Contract:
        return Contract(
            terms=sorted((each.term for each in self.criteria), key=lambda term: term.id),
            allow=_in_canonical_order(self.plan.allow),
            protect=_in_canonical_order(self.plan.protect),
            files=self.protected_files,
        )

    @property
    def contract_as_run(self) -> str:
        """A hash of all that a run's meaning depends on. Kinds only say how to read it."""
        terms = [replace(term, kind="change") for term in self.contract.terms]
        return contract_hash(Contract(terms, [], [], self.protected_files))

    @cached_property
    def protected_files(self) -> dict[str, str]:
        if not self.plan.protect:
            return {}
        matches = filter(glob_matcher(self.plan.protect), self.repo.files())
        named = (name for name in self.plan.protect if ".." not in name and name[0] != "/")
        return {
            name: file_hash(path.read_bytes())
            for name in sorted({*matches, *named})
            if (path := self.repo.root / name).is_file()
            and not (name.startswith(f"{HOME}/") or "__pycache__/" in name or name == self.path)
            and name not in self.state.artifacts
        }

    def store_plan(self) -> str:
        """Keep today's wording as a git blob, to compare with later."""
        return self.repo.git("hash-object", "-w", "--stdin", stdin=self.plan.source.encode())

    def stored_plan(self, blob: str) -> str | None:
        """None where git has not got it: a clone has only the versions that were committed."""
        text = self.repo.try_git("cat-file", "blob", "--end-of-options", blob)
        return text and text + "\n"

    @property
    def own_paths(self) -> list[str]:
        return [self.path, *self.state.former_paths]

    def hash_code(self, artifacts: dict[str, str] | None = None) -> str:
        first = self.state.freezes[0].base if self.state.freezes else None
        base = self.repo.commit_of(first) if first else None
        return hash_working_tree(
            self.repo, self.own_paths, self.state.artifacts | (artifacts or {}), base
        )

    @cached_property
    def tree(self) -> str:
        """The current code."""
        return self.hash_code()

    @cached_property
    def base(self) -> str:
        start = self.state.freezes[0].base if self.state.freezes else self.repo.head
        return diff_base(self.repo, start, self.config.target)

    @cached_property
    def base_tree(self) -> str:
        return tree_without(self.repo, self.base, self.own_paths)

    @cached_property
    def changes(self) -> list[FileChange]:
        return changes_between(self.repo, self.base_tree, self.tree)

    @property
    def damage(self) -> list[Damage]:
        accepted = {key for each in self.state.acceptances for key in each.damage}
        return [each for each in self.ledger.tip.damage if each.key not in accepted]


class Rehearsal(Workspace):
    """What it records counts for this process only."""

    def record(self, event: AnyEvent) -> None:
        self.state.apply("", Entry(FORMAT_VERSION, None, 0, self.repo.branch, event))


def _is_slice(name: str, wanted: str) -> bool:
    return wanted.casefold() in (name.casefold(), name.casefold().rpartition(" ")[2])


def _in_canonical_order(globs: list[str]) -> list[str]:
    """Order matters only where one glob takes back another."""
    return globs if any(glob.startswith("!") for glob in globs) else sorted(set(globs))
