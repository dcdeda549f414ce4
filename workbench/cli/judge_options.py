"""The options that several judge commands take."""

from collections.abc import Callable

import click

from workbench.cli.options import FILE, approve_option, cost_option
from workbench.cli.output import json_option
from workbench.judge.records import KINDS

kind_option = click.option(
    "--kind", type=click.Choice(KINDS), help="If not what the plan suggests."
)
_model_option = click.option(
    "--judge", "--reviewer", "model", default="", metavar="NAME", help="A model, as for review."
)
_prompt_option = click.option("--prompt", type=FILE, help="Your own instructions for the judge.")


def judging_options(command: Callable[..., int]) -> Callable[..., int]:
    """For the commands that ask a judge: `model`, `prompt`, `max_cost`, `yes` and `as_json`."""
    in_help_order = [_model_option, _prompt_option, cost_option, approve_option, json_option]
    for option in reversed(in_help_order):
        command = option(command)
    return command
