"""Single commands, from start to exit."""

import json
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
    yield from _hooks(Project.create(folder / "hooks"))


def _hooks(project):
    guard = "{reason: Keep history., command: '^git push .*-f', blocks: git push -f, allows: ls}"
    project.write(".workbench/config.yaml", f"guards: [{guard}]")
    project.write("tests/test_app.py", "")
    project.freeze(front="allow: [app.py]\nprotect: [tests/**]")

    def hook(tool, **given):
        payload = json.dumps({"tool_name": tool, "tool_input": given}).encode()
        return timer([*WORKBENCH, "hook", "pre-tool"], project.root, payload)

    shell = hook("Bash", command="cd src && pytest -q tests 2>&1 | tail -5")
    edit = hook("Edit", file_path="app.py", old_string="a", new_string="b")
    *ours, floor = medians(shell, edit, timer(IMPORT_JSON, project.root), runs=31)
    yield Figure("`hook pre-tool`, a command", ours[0], "`import json`", floor, 2.5)
    yield Figure("`hook pre-tool`, an edit", ours[1], "`import json`", floor, 2.5)
    large = [hook("Bash", command=(piece * 10**7)[: 10**7]) for piece in ("a", "git push;", "'é ")]
    large.append(hook("Write", file_path="app.py", content="x = 1\n" * (10**7 // 6)))
    yield Figure("`hook pre-tool`, 10 MB: the worst of four", max(medians(*large, runs=3)), most=1)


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
