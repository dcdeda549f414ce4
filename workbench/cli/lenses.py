"""lenses, and lenses eval."""

from pathlib import Path

import click

from workbench.cli.live import LiveProgress
from workbench.cli.options import FILE, cost_option, reviewer_option, tier_option
from workbench.cli.output import agrees, json_option, say, say_json
from workbench.errors import BadInput
from workbench.git.repository import repository_here
from workbench.git.trees import Disk
from workbench.review.lenses import Tier, load_packs
from workbench.text import percent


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
    for pack in () if as_json else packs.usable.values():
        needs = "needs screenshots" if pack.requires_rendering else pack.tier
        use = f"joins {pack.extends} for {' '.join(pack.globs[:3])}" if pack.extends else needs
        say((f"{pack.name:11}", "strong"), pack.description.strip(), (f"  {pack.origin}", "quiet"))
        say((f"{'':11}{', '.join(lens.id for lens in pack.lenses)}", "code"), (f"  {use}", "quiet"))
    for problem in packs.problems.values():
        say(("✗ ", "bad"), problem, err=True)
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
    question = lens_eval.cost_question(cases, options)
    if question and not (yes or agrees(f"{question} Go ahead?")):
        raise BadInput(f"{question} Pass --yes to consent.")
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
        say((f"{'lens':14}{'recall':>14}{'precision':>16}{'cost':>9}", "strong"))
        for name, s in (*result.lenses.items(), ("all", result.total)):
            recall = f"{s.caught}/{s.planted} {percent(s.recall):>4}"
            precision = f"{s.right}/{s.reported} {percent(s.precision):>4}"
            say(f"{name:14}{recall:>14}{precision:>16}{f'${s.dollars:.2f}':>9}")
        say((f"{len(cases)} model-labelled cases; {len(result.incomplete)} incomplete.", "quiet"))
    return 3 if result.incomplete else 0
