"""rules and sweep."""

import datetime
import re
import time
from pathlib import Path

import click

from workbench.cli.output import json_option, say, say_json
from workbench.errors import BadInput
from workbench.gate import sweep as sweeping
from workbench.git.repository import Repository
from workbench.git.trees import Disk
from workbench.rules.elevated import declared_now, matcher
from workbench.rules.export import export_to_agents
from workbench.rules.languages import language_of
from workbench.rules.selection import BUDGET
from workbench.rules.survey import HouseRule, survey
from workbench.text import counted, listed

_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--export", is_flag=True, help="Write the policies into a block in AGENTS.md.")
@json_option
def rules(paths: tuple[Path, ...], export: bool, as_json: bool) -> int:
    """With no PATH, every rule. Exits 2 if one cannot be read."""
    repo = Repository(Path.cwd())
    if export:
        say(
            ("✓ ", "good"),
            f"AGENTS.md holds {counted(export_to_agents(repo), 'policy', 'policies')}.",
        )
        return 0
    disk, names = Disk(repo), [repo.relative(path) for path in paths or [repo.root]]
    folders = tuple("" if name == "." else f"{name}/" for name in names)
    meant = [name for name in names if not (repo.root / name).is_dir()]
    meant += [path for path in disk.paths if path.startswith(folders)]
    found = survey(repo, disk, {path: language_of(path) for path in meant})
    shown = [rule for rule in found.rules if rule.applies or not paths]
    declared = declared_now(repo)
    elevated = list(filter(matcher(declared), meant)) if paths else sorted(declared)
    if as_json:
        budget = {"used": found.used, "limit": BUDGET}
        say_json(rules=shown, budget=budget, elevated=elevated, problems=found.problems)
    else:
        _say_rules(shown)
        if elevated:
            say(("Elevated: ", "warn"), listed(elevated, 12))
        subject = listed(names) if paths else "everything"
        say(f"A review of {subject} gets {found.used} of {BUDGET} instructions.")
    for problem in found.problems:
        say(("✗ ", "bad"), problem, err=True)
    return BadInput.exit_code * bool(found.problems)


def _say_rules(shown: list[HouseRule]) -> None:
    width = min(max((len(rule.name) for rule in shown), default=0), 44)
    for rule in shown:
        size = f"{rule.instructions:3}" if rule.instructions else "   "
        use = f"  cited {rule.cited}, dismissed {rule.dismissed}" * bool(rule.cited)
        say(
            (f"{rule.name:{width}} ", "strong"),
            f"{size} {rule.scope:11} ",
            (rule.reach, "code"),
            use,
        )
        for warning in rule.warnings:
            say(("  ! ", "warn"), warning)


def _moment(written: str) -> float:
    """Git would read any nonsense as some date, and the sweep would then look clean."""
    if ago := re.fullmatch(r"(\d{1,5})[ .]*(day|week|month|year)s?(?:[ .]+ago)?", written.strip()):
        return time.time() - int(ago[1]) * _DAYS[ago[2]] * 86400
    try:
        moment = datetime.datetime.fromisoformat(written.strip()).timestamp()
    except ValueError as error:
        raise BadInput(f"'{written}' is not a date. Write 2027-01-31, or '2 weeks ago'.") from error
    if moment > time.time():
        raise BadInput(f"{written} is in the future. Give an earlier date.")
    return moment


@click.command()
@click.option("--since", required=True, metavar="DATE", help="2027-01-31, or '2 weeks ago'.")
@click.option("--branch", metavar="REF", help="The branch that work lands on, if not the usual.")
@json_option
def sweep(since: str, branch: str | None, as_json: bool) -> int:
    """Exits 1 if any change crossed an elevated path without a signed receipt."""
    found = sweeping.sweep(Repository(Path.cwd()), _moment(since), branch)
    misses = [each for each in found.crossings if each.signed_by is None]
    signed = [each for each in found.crossings if each.signed_by is not None]
    if as_json:
        say_json(branch=found.branch, commits=found.commits, misses=misses, signed=signed)
        return int(bool(misses))
    for each in misses:
        day = datetime.date.fromtimestamp(each.time)
        say(("✗ ", "bad"), (each.commit[:10], "strong"), (f" {day} ", "quiet"), each.subject)
        say((f"    {listed(each.paths)}", "code"))
        if each.weak_evidence:
            say(("    weak evidence, not a pass: ", "warn"), each.weak_evidence)
    say(
        f"{counted(found.commits, 'change')} landed on {found.branch}; ",
        f"{len(found.crossings)} crossed an elevated path, ",
        (f"{len(misses)} without a signed receipt.", "bad" if misses else "good"),
    )
    return int(bool(misses))
