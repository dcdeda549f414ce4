"""Measure a reviewer: real rounds, in scratch repositories, on cases whose defects are known."""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import asdict, replace

from workbench.bundled import bundled
from workbench.domain.findings import Finding
from workbench.errors import BadInput
from workbench.files import parse_yaml, read_text
from workbench.git.repository import FIXED_IDENTITY, Repository, run_git
from workbench.models.choose import RULES, choose_models
from workbench.progress import Emit, Notice, ignore
from workbench.review.bundle import Options
from workbench.review.quotes import locate
from workbench.review.round import OverBudget, review
from workbench.store.config import user_config
from workbench.store.ledger import PlanLedger
from workbench.store.review_history import Round
from workbench.text import canonical, counted, listed
from workbench.work.model import open_planned

PLAN = "plan.md"


class Defect(Struct, forbid_unknown_fields=True):
    lens: str
    at: dict[str, str]
    """Each file that a reviewer might fairly cite for it, with the text there."""


class Case(Struct, forbid_unknown_fields=True):
    name: str
    criteria: list[str]
    after: dict[str, str]
    before: dict[str, str] = {}
    defects: list[Defect] = []

    @property
    def files(self) -> dict[str, str]:
        boxes = "".join(f"- [ ] {criterion}\n" for criterion in self.criteria)
        return self.before | self.after | {PLAN: f"# Task\n\n## Acceptance\n\n{boxes}"}


class Cases(Struct, forbid_unknown_fields=True):
    cases: list[Case]


class Score(Struct):
    planted: int = 0
    caught: int = 0
    reported: int = 0
    right: int = 0
    dollars: float = 0

    @property
    def recall(self) -> float | None:
        return self.caught / self.planted if self.planted else None

    @property
    def precision(self) -> float | None:
        return self.right / self.reported if self.reported else None

    @property
    def figures(self) -> dict[str, object]:
        return asdict(self) | {"recall": self.recall, "precision": self.precision}


class Evaluation(Struct):
    lenses: dict[str, Score] = field(default_factory=lambda: defaultdict(Score))
    incomplete: list[str] = []

    @property
    def total(self) -> Score:
        scores = self.lenses.values()
        return Score(*(sum(getattr(s, key) for s in scores) for key in Score.__struct_fields__))


def load_cases(source: Path | None, only: Sequence[str] = ()) -> list[Case]:
    path = source or bundled("contracts") / "reviewer-cases.yaml"
    cases = parse_yaml(canonical(read_text(path, str(path))), Cases, str(path)).cases
    for case in cases:
        if any(
            Path(name).is_absolute() or {"..", ".git"} & {*name.lower().split("/")}
            for name in case.files
        ):
            raise BadInput(f"{path}: {case.name} names a file outside its project. Rename it.")
        for name, quote in (place for defect in case.defects for place in defect.at.items()):
            if not locate(quote, case.files.get(name, "")):
                raise BadInput(f"{path}: {case.name} has no '{quote}' in {name}. Mend the defect.")
    if unknown := set(only) - {case.name for case in cases}:
        raise BadInput(f"{path} has no case {listed(unknown)}. Check the name.")
    return [case for case in cases if not only or case.name in only]


def cost_question(cases: list[Case], options: Options) -> str:
    config = user_config()
    models = [str(m) for m in choose_models(options.reviewers, config) if m.provider != RULES]
    cap = options.max_cost or config.max_dollars
    text = (
        f"This sends {counted(len(cases), 'case')} to {listed(models)}, capped at ${cap:g} in all."
    )
    return text if models else ""


def evaluate(cases: list[Case], options: Options, emit: Emit = ignore) -> Evaluation:
    result = Evaluation()
    cap = options.max_cost or user_config().max_dollars
    for case in cases:
        left = cap - result.total.dollars
        try:
            done = _review_case(case, replace(options, base="HEAD", max_cost=max(left, 1e-9)))
        except OverBudget:
            result.incomplete.append(case.name)
            continue
        _score(case, done, result)
        errors = listed(report.error for report in done.reports.values() if report.error)
        emit(Notice(f"{case.name}: {errors or 'reviewed'}"))
    return result


def _review_case(case: Case, options: Options) -> Round:
    with tempfile.TemporaryDirectory(prefix="workbench-") as folder:
        root = Path(folder)
        run_git(root, "init", "--quiet")
        _write(root, case.before)
        run_git(root, "add", "--all")
        commit = ("commit", "--quiet", "--no-gpg-sign", "--allow-empty", "--message", "before")
        run_git(root, *commit, env=FIXED_IDENTITY)
        _write(root, case.files)
        return review(open_planned(PlanLedger(Repository(root), PLAN)), options)


def _write(root: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def _score(case: Case, done: Round, into: Evaluation) -> None:
    """Recall goes to the lens that was planted, precision to the lens that reported."""
    if done.completed is None:
        into.incomplete.append(case.name)
    found = [
        f for f in (done.completed.findings if done.completed else []) if f.status != "refuted"
    ]
    for defect in case.defects:
        into.lenses[defect.lens].planted += 1
        into.lenses[defect.lens].caught += any(_points_at(f, defect, case) for f in found)
    for finding in found:
        into.lenses[finding.lens].reported += 1
        into.lenses[finding.lens].right += any(_points_at(finding, d, case) for d in case.defects)
    payers = [defect.lens for defect in case.defects] or ["(clean cases)"]
    for name in payers:
        into.lenses[name].dollars += done.usage.dollars / len(payers)


def _points_at(finding: Finding, defect: Defect, case: Case) -> bool:
    if finding.status != "open" or finding.path not in defect.at:
        return False
    first, last = locate(defect.at[finding.path], case.files[finding.path]) or (0, 0)
    return finding.line <= last and first <= finding.line + finding.quote.strip().count("\n")
