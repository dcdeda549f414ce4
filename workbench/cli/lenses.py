"""lenses, and lenses eval."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from workbench.cli.live import LiveProgress
from workbench.cli.options import FILE, cost_option, reviewer_option, tier_option
from workbench.cli.output import agrees, json_option, say, say_fault, say_json
from workbench.errors import BadInput, Incomplete
from workbench.git.repository import repository_here
from workbench.git.trees import Disk
from workbench.review.lenses import Pack, Tier, load_packs
from workbench.text import percent

if TYPE_CHECKING:
    from workbench.review.lens_eval import Evaluation


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def lenses(ctx: click.Context, as_json: bool) -> int:
    """Your own packs go in .workbench/lenses/. Exits 2 if one is rejected."""
    if ctx.invoked_subcommand:
        return 0
    repo = repository_here()
    packs = load_packs(Disk(repo) if repo else None)
    if as_json:
        say_json(packs=list(packs.usable.values()), problems=list(packs.problems.values()))
    else:
        for pack in packs.usable.values():
            _say_pack(pack)
    for problem in packs.problems.values():
        say_fault(problem, err=True)
    return BadInput.exit_code if packs.problems else 0


@lenses.command("eval")
@reviewer_option
@tier_option
@click.option("--cases", "source", type=FILE, help="Your own cases, in place of the shipped ones.")
@click.option("--only", multiple=True, metavar="NAME", help="Only this case.")
@cost_option
@click.option("--yes", is_flag=True, help="Consent to the cost.")
@json_option
def evaluate(
    reviewers: tuple[str, ...],
    tier: Tier | None,
    source: Path | None,
    only: tuple[str, ...],
    max_cost: float | None,
    yes: bool,
    as_json: bool,
) -> int:
    """Measure a reviewer on small cases with planted defects, and on clean ones."""
    from workbench.review import lens_eval
    from workbench.review.bundle import Options

    cases = lens_eval.load_cases(source, only)
    options = Options(reviewers=reviewers, tier=tier, max_cost=max_cost, consented=True)
    warning = lens_eval.cost_warning(cases, options)
    if warning and not (yes or agrees(f"{warning} Go ahead?")):
        raise BadInput(f"{warning} Pass --yes to consent.")
    with LiveProgress() as emit:
        result = lens_eval.evaluate(cases, options, emit)
    if as_json:
        say_json(
            cases=len(cases),
            incomplete=result.incomplete,
            lenses={name: score.figures for name, score in result.lenses.items()},
            total=result.total.figures,
        )
    else:
        _say_evaluation(result, len(cases))
    return Incomplete.exit_code if result.incomplete else 0


def _say_pack(pack: Pack) -> None:
    if pack.extends:
        use = f"joins {pack.extends} for {' '.join(pack.globs[:3])}"
    elif pack.requires_rendering:
        use = "needs screenshots"
    else:
        use = pack.tier
    lens_names = ", ".join(lens.id for lens in pack.lenses)
    say((f"{pack.name:11}", "strong"), pack.description.strip(), (f"  {pack.origin}", "quiet"))
    say((f"{'':11}{lens_names}", "code"), (f"  {use}", "quiet"))


def _say_evaluation(result: "Evaluation", cases: int) -> None:
    say((_row("lens", "recall", "precision", "cost"), "strong"))
    for name, score in [*result.lenses.items(), ("all", result.total)]:
        recall = f"{score.caught}/{score.planted} {percent(score.recall):>4}"
        precision = f"{score.right}/{score.reported} {percent(score.precision):>4}"
        say(_row(name, recall, precision, f"${score.dollars:.2f}"))
    say((f"{cases} model-labelled cases; {len(result.incomplete)} incomplete.", "quiet"))


def _row(lens: str, recall: str, precision: str, cost: str) -> str:
    return f"{lens:14}{recall:>14}{precision:>16}{cost:>9}"
