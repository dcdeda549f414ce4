"""demo, init, new and open."""

import os
from pathlib import Path

import click

from workbench.cli.output import has_screen, say, say_done, say_next


@click.command("open")
@click.argument("plan", required=False, type=click.Path(path_type=Path, dir_okay=False))
@click.pass_context
def open_screen(ctx: click.Context, plan: Path | None = None) -> object:
    """Without a terminal, this prints the plan's status, or the list of plans."""
    if not has_screen():
        from workbench.cli.plans import list_plans
        from workbench.cli.status import status

        return ctx.invoke(status, plan=plan) if plan else ctx.invoke(list_plans)
    from workbench.tui.app import open_workbench

    return open_workbench(plan)


@click.command()
@click.option("--headless", is_flag=True, help="Print the story instead of opening the screen.")
@click.option(
    "--keep", type=click.Path(path_type=Path), help="Build it in this new folder, to keep."
)
def demo(headless: bool, keep: Path | None) -> object:
    from workbench.demo.story import EPILOGUE, PAIRS, STORY, demo_project, play

    with demo_project(keep) as plan:
        if has_screen() and not headless:
            from workbench.tui.app import open_workbench

            return open_workbench(plan, demo=True)
        for beat in STORY:
            say((f"\n{beat.narration}", "strong"))
            for line in play(beat, plan):
                say((line, "code") if line.startswith("$ ") else f"  {line}")
    say((f"\n{EPILOGUE}", "strong"))
    say(PAIRS, ("  workbench judge label" if keep else "  workbench demo --keep DIR", "code"))
    return 0


@click.command()
def init() -> None:
    """Optional: every command works without it."""
    from workbench.authoring.scaffold import init
    from workbench.git.repository import Repository

    written = init(Repository(Path.cwd()))
    for path in written:
        say_done(f"Wrote {os.path.relpath(path)}")
    if not written:
        say("Everything is there already.")
    say_next("start a plan", "new TITLE")


@click.command()
@click.argument("title", nargs=-1, required=True)
@click.option("--path", type=click.Path(path_type=Path), help="Where, if not plans/TITLE.md.")
def new(title: tuple[str, ...], path: Path | None) -> None:
    from workbench.authoring.scaffold import new_plan
    from workbench.git.repository import Repository

    name = os.path.relpath(new_plan(Repository(Path.cwd()), " ".join(title), path))
    say_done(f"Wrote {name}")
    say_next("write its criteria, then", name)
