"""sweep."""

import datetime
import re
import time
from pathlib import Path

import click

from workbench.cli.output import exit_code, json_option, say, say_json
from workbench.errors import BadInput
from workbench.gate import sweep as sweeping
from workbench.git.repository import Repository
from workbench.text import counted, listed

_AGO = re.compile(r"(?P<count>\d{1,5})[ .]*(?P<unit>day|week|month|year)s?(?:[ .]+ago)?")
_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_SECONDS_PER_DAY = 86400


@click.command()
@click.option("--since", required=True, metavar="DATE", help="2027-01-31, or '2 weeks ago'.")
@click.option("--branch", metavar="REF", help="The branch that work lands on, if not the usual.")
@json_option
def sweep(since: str, branch: str | None, as_json: bool) -> int:
    """Exits 1 if any change crossed an elevated path without a signed receipt."""
    found = sweeping.sweep(Repository(Path.cwd()), _timestamp(since), branch)
    misses = [crossing for crossing in found.crossings if crossing.signed_by is None]
    signed = [crossing for crossing in found.crossings if crossing.signed_by is not None]
    if as_json:
        say_json(branch=found.branch, commits=found.commits, misses=misses, signed=signed)
        return exit_code(not misses)
    for miss in misses:
        day = datetime.date.fromtimestamp(miss.time)
        say(("✗ ", "bad"), (miss.commit[:10], "strong"), (f" {day} ", "quiet"), miss.subject)
        say((f"    {listed(miss.paths)}", "code"))
        if miss.weak_evidence:
            say(("    weak evidence, not a pass: ", "warn"), miss.weak_evidence)
    say(
        f"{counted(found.commits, 'change')} landed on {found.branch}; ",
        f"{len(found.crossings)} crossed an elevated path, ",
        (f"{len(misses)} without a signed receipt.", "bad" if misses else "good"),
    )
    return exit_code(not misses)


def _timestamp(written: str) -> float:
    """Git would read any nonsense as some date, and the sweep would then look clean."""
    ago = _AGO.fullmatch(written.strip())
    if ago:
        return time.time() - int(ago["count"]) * _DAYS[ago["unit"]] * _SECONDS_PER_DAY
    try:
        moment = datetime.datetime.fromisoformat(written.strip()).timestamp()
    except ValueError as error:
        raise BadInput(f"'{written}' is not a date. Write 2027-01-31, or '2 weeks ago'.") from error
    if moment > time.time():
        raise BadInput(f"{written} is in the future. Give an earlier date.")
    return moment
