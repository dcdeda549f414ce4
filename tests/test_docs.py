"""The manual is checked against the program. WORKBENCH_RESNAP=1 writes the reference anew."""

import os
import re
import subprocess
from pathlib import Path

import click
import pytest

from tests.support.project import Project
from workbench.cli.root import workbench
from workbench.domain.blockers import BlockerKind
from workbench.store.config import RepositoryConfig, UserConfig

ROOT = Path(__file__).parents[1]
RESNAP = os.environ.get("WORKBENCH_RESNAP")


def helps(group, parent):
    for name in group.list_commands(parent):
        command = group.get_command(parent, name)
        context = click.Context(command, parent, name, terminal_width=96, max_content_width=96)
        text = re.sub(r"\n +-h, --help .*", "", command.get_help(context)).removesuffix(
            "\nOptions:"
        )
        yield f"## {context.command_path.removeprefix('workbench ')}\n\n```\n{text.rstrip()}\n```\n"
        if isinstance(command, click.Group):
            yield from helps(command, context)


def test_the_reference_is_what_the_help_says():
    root = click.Context(workbench, None, "workbench", **workbench.context_settings)
    opening = (
        "# Commands\n\nGenerated from `--help`. Exit codes: 0 holds, 1 does not hold, 2 bad input, "
        "3 could not\ncomplete, 4 a bug in the workbench. PLAN defaults to the active plan. With "
        "`--json`, stdout holds only\n[JSON](scripting.md).\n"
    )
    reference, path = "\n".join([opening, *helps(workbench, root)]), ROOT / "docs/commands.md"
    if RESNAP:
        path.write_text(reference)
    assert path.exists() and path.read_text() == reference


def test_the_tutorial_runs_as_written(tmp_path):
    page = ROOT / "docs/tutorial.md"
    blocks = re.findall(r"(?ms)^```sh\n(.*?)^```$", page.read_text())
    script = re.sub(r"(?m)^(.*?) +# exits (\d).*", r"\1 && exit 9 || test $? = \2", "".join(blocks))
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "PASS" in done.stdout, done.stdout + done.stderr


def test_every_page_is_listed_and_every_link_leads_somewhere():
    pages, readme = sorted(ROOT.glob("docs/*.md")), (ROOT / "README.md").read_text()
    assert pages and all(f"(docs/{page.name})" in readme for page in pages)
    for page in (ROOT / "README.md", *pages):
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / (target or page.name)
            assert path.exists(), (page, target)
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text()) if anchor else [""]
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings], anchor


def test_every_setting_is_described():
    page = ROOT / "docs/formats.md"
    settings = (*RepositoryConfig.__struct_fields__, *UserConfig.__struct_fields__)
    assert [name for name in settings if f"`{name}`" not in page.read_text()] == []


def test_every_kind_of_blocker_is_described():
    page = (ROOT / "docs/scripting.md").read_text()
    assert [kind for kind in BlockerKind if f"`{kind}`" not in page] == []


def test_every_json_key_of_the_main_path_is_listed(project):
    page = (ROOT / "docs/scripting.md").read_text().partition("## JSON keys")[2]
    project.relax_gate()
    project.freeze()
    project.implement()
    project.commit()
    for command in (
        *("show", "lint", "falsify", "freeze", "verify", "assess", "review", "findings"),
        *("feedback", "gate", "status", "list", "log", "decide", "revert", "ci", "doctor"),
    ):
        [row] = re.findall(rf"(?m)^\| [^|]*`{command}`[^|]*\|(.*)", page)
        keys = project.run(command, "--json", code=None).json.keys() - {"workbench_export"}
        assert [key for key in keys if f"`{key}`" not in row] == [], command


def test_the_architecture_page_names_only_files_that_exist():
    page = (ROOT / "docs/architecture.md").read_text()
    named = re.findall(r"`([\w/]+\.py)`", page)
    missing = [
        n for n in named if not (ROOT / "workbench" / n).exists() and not (ROOT / n).exists()
    ]
    assert named and missing == []


@pytest.mark.parametrize("path", ["examples/rate-limit.md", "release.md"])
def test_our_own_plans_pass_the_lint(path):
    Project(ROOT).run("lint", f"contracts/{path}", "--strict")
