"""The command line's table of contents."""

import inspect
import signal
from importlib import import_module
from pathlib import Path

import click

from workbench.cli.output import complain

# Section, then command: its module and its summary. `--help` imports none of the modules.
COMMANDS = {
    "Start": {
        "demo": ("start", "Walk through a small real project, with no key or network."),
        "init": ("start", "Write a gate and a settings file to edit."),
        "new": ("start", "Start a plan from the template."),
        "open": ("start", "Open the screen; `workbench [PLAN]` is short for this."),
        "completion": ("setup", "Print the completion script for a shell."),
        "schema": ("setup", "Print the JSON Schema of a file that you write."),
    },
    "Plan": {
        "show": ("plan", "List a plan's criteria and commands."),
        "lint": ("plan", "Find criteria that could be met without the work."),
        "draft": ("plan", "Add a native table, and propose missing checks."),
        "decide": ("plan", "Accept or change the plan's auto-decided choices."),
    },
    "Contract": {
        "falsify": ("checks", "Prove the checks red before the work starts."),
        "freeze": ("contract", "Fix the contract by its hash."),
        "verify": ("checks", "Run the checks on the current code."),
        "assess": ("status", "Hold the implementer's claims against the ledger."),
        "sign": ("contract", "Vouch for a manual criterion."),
        "accept": ("contract", "Accept a loosened contract or a changed gate."),
        "revert": ("contract", "Put back the changes outside `allow`."),
    },
    "Review": {
        "review": ("review", "Send blind reviewers over the plan or the work."),
        "findings": ("findings", "List findings and notes."),
        "confirm": ("findings", "Say that a finding is real."),
        "dismiss": ("findings", "Close a finding, with a reason."),
        "note": ("findings", "Add or resolve a note of your own."),
        "feedback": ("findings", "Print the open feedback for an agent."),
        "continue": ("review", "Allow more rounds after the loop has stopped."),
        "gate": ("gate", "Show the gate's verdict, once the review is complete."),
        "merge": ("review", "Group the duplicates in saved reports."),
        "lenses": ("lenses", "List and validate lens packs; measure a reviewer."),
    },
    "House rules": {
        "scan": ("scan", "Run the lessons' patterns over changed lines or given paths."),
        "lessons": ("scan", "Prove the lessons' patterns; draft one from a finding."),
        "rules": ("rules", "Show the policies and lessons that apply, and their upkeep."),
        "sweep": ("sweep", "Find landed changes to elevated paths that nobody signed."),
    },
    "Judge": {
        "judge": ("judge", "Compare candidates, and test the judge against your own labels."),
    },
    "Agents and CI": {
        "install": ("hooks", "Put the hooks into Claude Code or git, or the steps into AGENTS.md."),
        "hook": ("hooks", "Answer one event of a coding agent, or of git."),
        "doctor": ("hooks", "Check git, the settings, the reviewers and the hooks."),
        "ci": ("ci", "Re-run a branch's frozen checks, under the base branch's gate."),
        "report": ("report", "Print a plan's evidence as Markdown, HTML, SARIF or JUnit."),
    },
    "Several plans": {
        "status": ("status", "Show a plan's stages and its next step."),
        "list": ("plans", "List the repository's plans."),
        "log": ("plans", "Show a plan's timeline."),
        "use": ("plans", "Pick the plan that commands and hooks mean."),
        "close": ("plans", "Stop tracking a plan."),
        "mv": ("plans", "Rename a plan, with its ledger."),
    },
}
_BY_NAME = {name: entry for section in COMMANDS.values() for name, entry in section.items()}


class _Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_BY_NAME)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _BY_NAME:
            return None
        module, summary = _BY_NAME[cmd_name]
        command = _command_in(module, cmd_name)
        if command.short_help is None:
            details = inspect.cleandoc(command.help or "")
            command.short_help = summary
            command.help = f"{summary}\n\n{details}".rstrip()
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        first = Path(args[0])
        if args[0] not in _BY_NAME and (first.suffix or first.is_file()):
            args = ["open", *args]
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section, commands in COMMANDS.items():
            rows = [(f"{name:10}", summary) for name, (_, summary) in commands.items()]
            with formatter.section(section):
                formatter.write_dl(rows)


def _command_in(module: str, name: str) -> click.Command:
    members = vars(import_module(f"workbench.cli.{module}")).values()
    commands = [member for member in members if isinstance(member, click.Command)]
    return next(command for command in commands if command.name == name)


@click.group(
    cls=_Root,
    invoke_without_command=True,
    subcommand_metavar="[PLAN | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit codes: 0 holds, 1 does not hold, 2 bad input, 3 could not complete, "
    "4 a bug in the workbench.",
)
@click.version_option(package_name="review-workbench", prog_name="workbench")
@click.pass_context
def workbench(ctx: click.Context) -> object:
    """Decide whether to believe an AI coding agent's "done".

    plan → falsify → freeze → implement → verify → assess → review → gate
    """
    if ctx.invoked_subcommand is None:
        from workbench.cli.start import open_screen

        return ctx.invoke(open_screen)
    return None


def run(arguments: list[str]) -> int:
    # However we are stopped, the same clean-up must end the checks' process groups.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    as_json = "--json" in arguments
    try:
        return int(workbench.main(arguments, "workbench", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        return _fail(KeyboardInterrupt(), as_json)
    except (Exception, KeyboardInterrupt) as error:
        return _fail(error, as_json)


def _fail(error: BaseException, as_json: bool) -> int:
    from workbench.failures import explain

    failure = explain(error)
    complain(failure.message, as_json)
    return failure.exit_code
