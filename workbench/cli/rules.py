"""rules."""

from pathlib import Path

import click

from workbench.cli.output import json_option, say, say_done, say_fault, say_json
from workbench.errors import BadInput
from workbench.git.repository import Repository
from workbench.git.trees import Disk
from workbench.rules.elevated import declared_now, matcher
from workbench.rules.export import export_to_agents
from workbench.rules.languages import language_of
from workbench.rules.selection import BUDGET
from workbench.rules.survey import HouseRule, survey
from workbench.text import counted, listed

_WIDEST_NAME = 44


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--export", is_flag=True, help="Write the policies into a block in AGENTS.md.")
@json_option
def rules(paths: tuple[Path, ...], export: bool, as_json: bool) -> int:
    """With no PATH, every rule. Exits 2 if one cannot be read."""
    repo = Repository(Path.cwd())
    if export:
        say_done(f"AGENTS.md holds {counted(export_to_agents(repo), 'policy', 'policies')}.")
        return 0
    disk = Disk(repo)
    names = [repo.relative(path) for path in paths or [repo.root]]
    files = _files_meant(disk, names)
    found = survey(repo, disk, {path: language_of(path) for path in files})
    shown = found.rules
    elevated = sorted(declared_now(repo))
    if paths:
        shown = [rule for rule in shown if rule.applies]
        elevated = list(filter(matcher(elevated), files))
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
        say_fault(problem, err=True)
    return BadInput.exit_code if found.problems else 0


def _files_meant(disk: Disk, names: list[str]) -> list[str]:
    """A folder stands for the files in it. A file need not exist yet."""
    files = [name for name in names if not (disk.repo.root / name).is_dir()]
    folders = tuple("" if name == "." else f"{name}/" for name in names)
    return files + [path for path in disk.paths if path.startswith(folders)]


def _say_rules(shown: list[HouseRule]) -> None:
    width = min(max((len(rule.name) for rule in shown), default=0), _WIDEST_NAME)
    for rule in shown:
        size = rule.instructions or ""
        use = f"  cited {rule.cited}, dismissed {rule.dismissed}" if rule.cited else ""
        name = (f"{rule.name:{width}} ", "strong")
        say(name, f"{size:>3} {rule.scope:11} ", (rule.reach, "code"), use)
        for warning in rule.warnings:
            say(("  ! ", "warn"), warning)
