"""judge run and compete: the commands that ask a judge."""

from pathlib import Path

import click
from msgspec.structs import asdict

from workbench.cli.common import ask_approval, open_work
from workbench.cli.judge_options import judging_options, kind_option
from workbench.cli.judge_results import comparison_json, say_comparison, say_judged_file
from workbench.cli.live import LiveProgress
from workbench.cli.options import FILE, plan_argument
from workbench.cli.output import agrees, say, say_json
from workbench.errors import Incomplete
from workbench.git.repository import Repository, repository_here
from workbench.judge import commits
from workbench.judge import compete as competing
from workbench.judge.judging import judge_file, judge_refs
from workbench.judge.pairwise import Judge
from workbench.judge.records import Side, TaskKind
from workbench.judge.store import JudgeStore


@click.command()
@click.argument("words", metavar="[PLAN] A B", nargs=-1)
@click.option("--pairs", "file", type=FILE, help="Judge this file's pairs instead; resumable.")
@judging_options
def run(
    words: tuple[str, ...],
    file: Path | None,
    model: str,
    prompt: Path | None,
    max_cost: float | None,
    yes: bool,
    as_json: bool,
) -> int:
    """Ask a judge which of two git refs is better.

    It is asked in both orders; if the answers differ, the pair is undecided.
    Exits 3 if a verdict is missing.
    """
    if file and not words:
        return _run_file(Judge(model, prompt, max_cost), file, as_json)
    if file or len(words) not in (2, 3):
        raise click.UsageError("Give two refs, after the plan if you name it; or --pairs FILE.")
    plan = Path(words[0]) if len(words) == 3 else None
    ref_a, ref_b = words[-2:]
    judge = Judge(model, prompt, max_cost)
    work = open_work(plan, as_json)
    work.repo.require_commit(ref_a)  # Refuse a mistyped ref before asking anything.
    ask_approval(work.repo, commits.commands_to_approve(work), yes)
    with LiveProgress() as live:
        comparison = judge_refs(work, judge, ref_a, ref_b, live)
    if as_json:
        say_json(**comparison_json(comparison))
    else:
        say_comparison(comparison)
    return _exit_code(comparison.decision.is_complete)


def _run_file(judge: Judge, file: Path, as_json: bool) -> int:
    with LiveProgress() as live:
        judged = judge_file(JudgeStore(repository_here()), judge, file, live)
    if as_json:
        say_json(**asdict(judged))
    else:
        say_judged_file(judged)
    return _exit_code(judged.missing == 0)


@click.command()
@plan_argument
@click.option("--strategy", "names", multiple=True, metavar="NAME", help="Give two, or none.")
@kind_option
@judging_options
def compete(
    plan: Path | None,
    names: tuple[str, ...],
    kind: TaskKind | None,
    model: str,
    prompt: Path | None,
    max_cost: float | None,
    yes: bool,
    as_json: bool,
) -> int:
    """Have two strategies implement a frozen plan, and judge them.

    Nothing is merged unless you say so at the prompt, and nothing is deleted.
    """
    if len(set(names)) not in (0, 2):
        raise click.UsageError("Name two different strategies, or none.")
    work = open_work(plan, as_json)
    store = JudgeStore(work.repo)
    rivals = competing.choose_rivals(work, store, names, kind)
    judge = Judge(model, prompt, max_cost)
    ask_approval(work.repo, competing.commands_to_approve(work), yes)
    with LiveProgress() as live:
        competition = competing.compete(work, store, rivals, judge, live)
    comparison = competition.comparison
    if as_json:
        say_json(**comparison_json(comparison), entrants=competition.entrants)
    else:
        say_comparison(comparison)
        if comparison.winner:
            _offer_merge(work.repo, comparison.winner)
        say(("Both worktrees are kept; `git worktree remove PATH` removes one.", "quiet"))
    return _exit_code(comparison.decision.is_complete)


def _offer_merge(repo: Repository, winner: Side) -> None:
    if agrees(f"Merge {winner.ref} into {repo.branch}?"):
        say(competing.merge_winner(repo, winner))
    else:
        say(("Next: ", "strong"), "read it, then", (f"  git merge {winner.ref}", "code"))


def _exit_code(is_complete: bool) -> int:
    return 0 if is_complete else Incomplete.exit_code
