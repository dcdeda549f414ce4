"""Measure a reviewer: real rounds, in scratch repositories, on cases whose defects are known."""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import asdict, replace

from workbench.domain.findings import Finding
from workbench.errors import BadInput
from workbench.files import parse_yaml, read_text
from workbench.git.repository import FIXED_IDENTITY, Repository, run_git
from workbench.models.choose import RULES, choose_models
from workbench.progress import Emit, Notice, ignore
from workbench.review.bundle import Options
from workbench.review.quotes import Span, locate
from workbench.review.round import OverBudget, review
from workbench.shipped_files import shipped_folder
from workbench.store.config import user_config
from workbench.store.ledger import PlanLedger
from workbench.store.review_history import Round
from workbench.text import canonical, counted, listed
from workbench.work.model import open_planned

PLAN = "plan.md"
_NOTHING_LEFT = 1e-9
"""A cap of 0 would mean the default cap."""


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
        return Score(
            planted=sum(score.planted for score in scores),
            caught=sum(score.caught for score in scores),
            reported=sum(score.reported for score in scores),
            right=sum(score.right for score in scores),
            dollars=sum(score.dollars for score in scores),
        )


def load_cases(source: Path | None, only: Sequence[str] = ()) -> list[Case]:
    path = source or shipped_folder("contracts") / "reviewer-cases.yaml"
    cases = parse_yaml(canonical(read_text(path, str(path))), Cases, str(path)).cases
    for case in cases:
        _check_case(case, path)
    if not only:
        return cases
    unknown = set(only) - {case.name for case in cases}
    if unknown:
        raise BadInput(f"{path} has no case {listed(unknown)}. Check the name.")
    return [case for case in cases if case.name in only]


def _check_case(case: Case, source: Path) -> None:
    if any(map(_leaves_project, case.files)):
        raise BadInput(f"{source}: {case.name} names a file outside its project. Rename it.")
    for defect in case.defects:
        for name, quote in defect.at.items():
            if not locate(quote, case.files.get(name, "")):
                raise BadInput(
                    f"{source}: {case.name} has no '{quote}' in {name}. Mend the defect."
                )


def _leaves_project(name: str) -> bool:
    parts = name.lower().split("/")
    return Path(name).is_absolute() or ".." in parts or ".git" in parts


def cost_warning(cases: list[Case], options: Options) -> str | None:
    """None if no model would be asked."""
    config = user_config()
    reviewers = choose_models(options.reviewers, config)
    models = [str(model) for model in reviewers if model.provider != RULES]
    if not models:
        return None
    cap = options.max_cost or config.max_dollars
    sent = counted(len(cases), "case")
    return f"This sends {sent} to {listed(models)}, capped at ${cap:g} in all."


def evaluate(cases: list[Case], options: Options, emit: Emit = ignore) -> Evaluation:
    result = Evaluation()
    cap = options.max_cost or user_config().max_dollars
    for case in cases:
        left = max(cap - result.total.dollars, _NOTHING_LEFT)
        try:
            done = _review_case(case, replace(options, base="HEAD", max_cost=left))
        except OverBudget:
            result.incomplete.append(case.name)
            continue
        if done.completed is None:
            result.incomplete.append(case.name)
        _score(case, done, result.lenses)
        outcome = listed(done.errors.values()) or "reviewed"
        emit(Notice(f"{case.name}: {outcome}"))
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


def _score(case: Case, done: Round, scores: dict[str, Score]) -> None:
    """Recall goes to the lens that was planted, precision to the lens that reported."""
    findings = [finding for finding in done.findings if finding.status != "refuted"]
    for defect in case.defects:
        scores[defect.lens].planted += 1
        if any(_points_at(finding, defect, case) for finding in findings):
            scores[defect.lens].caught += 1
    for finding in findings:
        scores[finding.lens].reported += 1
        if any(_points_at(finding, defect, case) for defect in case.defects):
            scores[finding.lens].right += 1
    payers = [defect.lens for defect in case.defects] or ["(clean cases)"]
    for name in payers:
        scores[name].dollars += done.usage.dollars / len(payers)


def _points_at(finding: Finding, defect: Defect, case: Case) -> bool:
    if finding.status != "open" or finding.path not in defect.at:
        return False
    planted = locate(defect.at[finding.path], case.files[finding.path])
    cited = Span(finding.line, finding.line + finding.quote.strip().count("\n"))
    return planted is not None and cited.first <= planted.last and planted.first <= cited.last
