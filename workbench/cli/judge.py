"""judge: import, export, label and stats. The group loads its other commands on demand."""

import sys
from importlib import import_module
from pathlib import Path

import click

from workbench.cli.output import has_screen, json_option, say, say_done, say_json
from workbench.errors import BadInput
from workbench.git.repository import repository_here
from workbench.judge.store import JudgeStore
from workbench.text import counted

# The module and the function of each command that is slow to import.
_ELSEWHERE = {
    "run": ("judge_run", "run"),
    "compete": ("judge_run", "compete"),
    "list": ("judge_results", "list_decisions"),
    "route": ("judge_strategies", "route"),
    "lessons": ("judge_strategies", "list_insights"),
    "promote": ("judge_strategies", "promote"),
}
_only_judge = click.option("--judge", "name", default="", metavar="NAME", help="Only this judge.")


class _JudgeGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        first, *rest = _ELSEWHERE
        return [first, *self.commands, *rest]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _ELSEWHERE:
            return super().get_command(ctx, cmd_name)
        module, function = _ELSEWHERE[cmd_name]
        command: click.Command = getattr(import_module(f"workbench.cli.{module}"), function)
        return command


@click.group(cls=_JudgeGroup)
def judge() -> None:
    """Another model, or another prompt, is another judge."""


@judge.command("import")
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
@json_option
def import_pairs(file: Path, as_json: bool) -> None:
    """Take in pairs and decisions made elsewhere.

    FILE is JSON Lines or CSV with id, task, a and b, and optionally judge, a_first, b_first,
    confidence, reasons and human. Importing it again adds nothing.
    """
    from workbench.judge.exchange import import_file

    new = import_file(JudgeStore(repository_here()), file)
    if as_json:
        say_json(pairs=new.pairs, decisions=new.decisions, labels=new.labels)
        return
    pairs = counted(new.pairs, "pair")
    decisions = counted(new.decisions, "decision")
    labels = counted(new.labels, "label")
    say_done(f"Added {pairs}, {decisions}, {labels}.")


@judge.command()
@click.option("--format", "form", type=click.Choice(["jsonl", "csv"]), default="jsonl")
@click.option("--all", "everything", is_flag=True, help="Unlabelled pairs too.")
def export(form: str, everything: bool) -> None:
    """Print the labels, in the form that import reads."""
    from workbench.judge.exchange import export_rows
    from workbench.judge.rows import as_csv, as_json_lines

    rows = export_rows(JudgeStore(repository_here()), everything)
    text = as_csv(rows) if form == "csv" else as_json_lines(rows)
    if sys.stdout.isatty():
        say(text.replace("\r\n", "\n").rstrip("\n"))
    else:
        sys.stdout.buffer.write(text.encode())


@judge.command()
@_only_judge
def label(name: str) -> int:
    """Label pairs on screen, one key each."""
    from workbench.judge.labelling import LabelSession

    if not has_screen():
        raise BadInput("Labelling needs a terminal. To add labels from a file, use `judge import`.")
    session = LabelSession(JudgeStore(repository_here()), name)
    from workbench.tui.app import run_app
    from workbench.tui.label_screen import LabelScreen

    return run_app(lambda: LabelScreen(session))


@judge.command()
@_only_judge
@json_option
def stats(name: str, as_json: bool) -> None:
    """Show how far each judge, and each reviewer, agrees with people."""
    from workbench.judge.agreement import all_figures
    from workbench.judge.charts import judge_report, reviewer_report
    from workbench.judge.reviewers import reviewer_standings

    store = JudgeStore(repository_here())
    judges = all_figures(store)
    reviewers = reviewer_standings(store.repo)
    if name:
        judges = {name: judges[store.require_judge(name)]}
    for problem in store.damage:
        say(("! ", "warn"), f"{problem}, and is left out. Restore the file from git.", err=True)
    if as_json:
        say_json(judges=judges, reviewers=reviewers)
        return
    if not judges:
        say("No decisions yet. `workbench judge run` makes them, and `judge import` takes them in.")
    for judge_name, figures in judges.items():
        for line in judge_report(judge_name, figures):
            say(*line)
        say()
    for line in reviewer_report(reviewers):
        say(*line)
