import random

from tests.support.project import GREETING, HEADER
from workbench.plan.claims import as_evidence, quoted_run
from workbench.plan.read import parse_plan
from workbench.plan.write_claims import with_claims

ROW = "|AC-1|  Cafe\u0301\xa0greets | `grep -o hello app.py`   | hello ||{}|{}|  "


def test_write_changes_only_the_two_cells_byte_for_byte(project):
    def saved(*cells):
        return f"\ufeff# T \t\n\n{HEADER}{ROW.format(*cells)}\n\nno newline".replace("\n", "\r\n")

    project.write("app.py", GREETING)
    project.write("plan.md", saved(" ", ""))
    project.run("verify", "plan.md", "--yes", "--write")
    assert project.read("plan.md") == saved(" pass ", " `grep -o hello app.py` → `hello` ")


def test_no_output_line_can_alter_a_criterion_or_be_misread():
    chance = random.Random(5)
    pieces = ["|", "`", "``", "\\", " ", "x", "· check: rm", "→", "<!--", "é"]
    for source in (HEADER + ROW.format("", ""), "- AC-1 Greets · check: `ls` · expect: a\n"):
        plan = parse_plan(source, "plan.md")
        for _ in range(200):
            line = "a" + "".join(chance.choices(pieces, k=6)) + "z"
            written = with_claims(plan, {"AC-1": ("pass", as_evidence("ls", line))})
            again = parse_plan(written, "plan.md")
            assert [each.term for each in again.criteria] == [plan.criteria[0].term], line
            assert not again.problems, line
            assert quoted_run(again.criteria[0].claim.evidence) == ("ls", line)
