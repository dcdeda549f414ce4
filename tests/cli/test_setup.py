import os
import subprocess
from pathlib import Path

import jsonschema
import pytest
import yaml

from tests.support.project import table
from workbench.cli.setup import SHAPES
from workbench.files import split_front_matter

ROOT = Path(__file__).parents[2]
SAMPLES = {
    "lens-pack": "lenses/*.yaml",
    "cases": "contracts/reviewer-cases.yaml",
    "lesson": "workbench/rules/builtin/*.md",
    "gate": "contracts/templates/gate.md",
    "plan": "contracts/examples/*.md",
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_schema_accepts_our_own_files_and_not_just_anything(project, name):
    validator = jsonschema.Draft202012Validator(schema := project.run("schema", name).json)
    validator.check_schema(schema)
    assert not validator.is_valid([1])
    for path in ROOT.glob(SAMPLES.get(name, "none")):
        text = split_front_matter(path.read_text())[0] if path.suffix == ".md" else path.read_text()
        validator.validate(yaml.safe_load(text))


def test_bash_completes_commands_and_options(project):
    def completed(*words):
        script = f"""eval "$(workbench completion bash)"; COMP_WORDS=(workbench {" ".join(words)})
        COMP_CWORD={len(words)}; _workbench_completion workbench; echo "${{COMPREPLY[@]}}" """
        return subprocess.check_output(["bash", "-c", script], text=True).split()

    assert completed("fal") == ["falsify"]
    assert completed("judge", "ro") == ["route"]
    assert completed("report", "--format", "s") == ["sarif"]


def test_a_locale_that_is_not_utf_8_changes_nothing(project):
    os.environ.update(LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0", PYTHONIOENCODING="ascii")
    project.write("plän.md", table(("AC-1", "It says café", "echo café", "café")))
    assert "✓ AC-1" in project.run("verify", "plän.md", "--yes").out
    project.run("review", "plän.md")
