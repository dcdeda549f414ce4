import os
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support.project import GREETS, table


def test_the_wheel_works_away_from_the_checkout(project, server, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(site := tmp_path / "site")
    os.environ["PYTHONPATH"] = str(site)
    where = [sys.executable, "-P", "-c", "import workbench; print(workbench.__file__)"]
    assert subprocess.check_output(where, text=True).startswith(str(site))
    assert (site / "workbench/tui/styles.tcss").exists()
    assert "PASS" in project.run("demo", "--headless").out
    project.write("plan.md", table(GREETS))
    assert project.run("review", "plan.md", "--json").json["complete"]
    assert "<html" in project.run("report", "--format", "html").out
    for command in (["init"], ["new", "A plan"], ["install", "agents", "--yes"]):
        project.run(*command)
