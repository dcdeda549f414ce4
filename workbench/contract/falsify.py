"""Prove the checks red before the work starts."""

from msgspec import Struct

from workbench.contract.run import commands_of, run_here
from workbench.contract.workspace import Workspace
from workbench.domain.criteria import CheckResult
from workbench.errors import BadInput
from workbench.plan.model import Criterion
from workbench.progress import Emit, ignore
from workbench.store.events import Guarded, Ran
from workbench.text import listed


class Falsification(Struct):
    ran: Ran
    rows: list[tuple[Criterion, CheckResult]]

    @property
    def already_green(self) -> list[Criterion]:
        return [c for c, result in self.rows if c.kind == "change" and result.outcome == "pass"]

    @property
    def red_guards(self) -> list[Criterion]:
        return [c for c, result in self.rows if c.kind == "guard" and result.outcome != "pass"]

    @property
    def weak(self) -> list[Criterion]:
        weak = ("vacuous", "broken")
        return [c for c, result in self.rows if c.kind == "change" and result.outcome in weak]

    @property
    def could_be_guards(self) -> list[Criterion]:
        """Already green, in a dialect that cannot say `guard` itself."""
        return [criterion for criterion in self.already_green if criterion.form == "foreign"]

    @property
    def labels(self) -> dict[str, str]:
        return {criterion.id: falsify_label(criterion, result) for criterion, result in self.rows}

    @property
    def objections(self) -> list[str]:
        found = [void_message(self.ran)] if self.ran.rewrote else []
        if green := listed(criterion.id for criterion in self.already_green):
            found.append(
                f"Already green: {green}. Such a check proves nothing about the work: "
                "sharpen it, or make it a guard."
            )
        if red := listed(criterion.id for criterion in self.red_guards):
            found.append(f"Guards that are not green: {red}. Mend them, or make them changes.")
        return found

    @property
    def holds(self) -> bool:
        return not self.objections


def falsify_label(criterion: Criterion, result: CheckResult) -> str:
    """What an outcome means before the work is done."""
    if criterion.kind == "guard":
        return "green" if result.outcome == "pass" else "not green"
    return {"pass": "already green", "fail": "red"}.get(result.outcome, "weak red")


def commands_to_approve(work: Workspace, at: str | None = None) -> list[str]:
    return commands_of(work.checked, work.config.setup if at else None)


def void_message(ran: Ran) -> str:
    return (
        f"The run is void: {listed(ran.rewrote)} changed while it ran. If a check writes that, "
        "stop it doing so or add the file to .gitignore; then run again."
    )


def falsify(
    work: Workspace, emit: Emit = ignore, *, at: str | None = None, jobs: int = 1
) -> Falsification:
    work.require_contract()
    if at is None:
        ran = run_here(work, "falsify", work.criteria, emit, jobs)
    else:
        from workbench.contract.worktree import run_at

        ran = run_at(work, "falsify", work.repo.require_commit(at), work.criteria, emit, jobs)
    return _read(work, ran)


def current_falsification(work: Workspace) -> Falsification | None:
    """The latest falsify, if it ran the criteria as they stand."""
    ran = work.state.falsified
    return _read(work, ran) if ran and ran.contract == work.contract_as_run else None


def treat_as_guards(work: Workspace, criteria: list[Criterion]) -> None:
    if native := [each.id for each in criteria if each.form != "foreign"]:
        raise BadInput(f"{work.path}: write `guard` as the Kind of {listed(native)} in the plan.")
    work.record(Guarded({criterion.id: criterion.check_hash for criterion in criteria}))


def _read(work: Workspace, ran: Ran) -> Falsification:
    results = {result.id: result for result in ran.results}
    return Falsification(ran, [(criterion, results[criterion.id]) for criterion in work.checked])
