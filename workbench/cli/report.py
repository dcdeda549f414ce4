"""report."""

from collections.abc import Callable
from pathlib import Path

import click

from workbench.cli.common import open_work
from workbench.cli.options import (
    plan_argument,
)
from workbench.reports.dossier import Dossier, compile_dossier


@click.command()
@plan_argument
@click.option("--format", "form", type=click.Choice(["md", "html", "sarif", "junit"]), default="md")
def report(plan: Path | None, form: str) -> None:
    """md is a pull request's body, and html one self-contained page.

    Once the review is complete it opens the gate, as `gate` does; until then it shows none of it.
    """
    # Every format carries its own marker, so none is printed before it.
    work = open_work(plan, as_json=True)
    click.echo(_renderer(form)(compile_dossier(work)))


def _renderer(form: str) -> Callable[[Dossier], str]:
    if form == "html":
        from workbench.reports.html import render
    elif form == "sarif":
        from workbench.reports.sarif import render
    elif form == "junit":
        from workbench.reports.junit import render
    else:
        from workbench.reports.markdown import render
    return render
