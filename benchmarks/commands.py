"""Single commands, from start to exit."""

import shutil
import subprocess

from benchmarks.figures import IMPORT_JSON, WORKBENCH, Figure, medians, timer
from tests.support.project import Project, table


def measure(folder):
    ours, floor = medians(
        timer([*WORKBENCH, "--help"], folder), timer(IMPORT_JSON, folder), runs=31
    )
    yield Figure("`--help`", ours, "`import json`", floor, 4)
    yield from _verify(Project.create(folder / "verify"))


def _verify(project):
    checks = [f"test {number} -ge 0" for number in range(200)]
    project.write("plan.md", table(*((f"AC-{n}", "It holds", c) for n, c in enumerate(checks))))
    project.write("checks.txt", "\n".join(checks) + "\n")
    claim = '[[claim]]\nid = "c{}"\nstatement = "It holds"\ncommand = "{}"\nexpect = "exit 0"\n'
    project.write("claims.toml", "\n".join(claim.format(*each) for each in enumerate(checks)))
    project.commit()
    verify = timer([*WORKBENCH, "verify", "plan.md", "--yes"], project.root)
    loop = ["bash", "-c", 'while read -r check; do bash -c "$check"; done < checks.txt']
    ours, floor = medians(verify, timer(loop, project.root))
    yield Figure("`verify`, 200 checks", ours, "a bash loop", floor, 2)
    only = timer([*WORKBENCH, "verify", "plan.md", "--only", "AC-0"], project.root)
    yield Figure("`verify`, 1 check: the fixed cost", medians(only)[0])
    if shutil.which("countersign"):
        copy = shutil.copytree(project.root, project.root.with_name("peer"))
        subprocess.run(["countersign", "init"], cwd=copy, check=True, capture_output=True)
        assert (copy / "claims.toml").read_text() == project.read("claims.toml")
        ours, peer = medians(verify, timer(["countersign", "verify"], copy))
        yield Figure("`verify`, 200 checks", ours, "countersign", peer, 0.5)
