import pytest

from tests.support.driver import in_event_loop, opened
from tests.support.project import GREETING

DECLARED = "# Rules\n\n```elevated-paths\n# Money\nbilling/\n```\n"


@pytest.fixture
def house(project):
    project.write("CLAUDE.md", DECLARED)
    project.relax_gate()
    project.commit()
    return project


def test_a_change_that_deletes_the_declaration_is_still_held_to_it(house, server):
    house.freeze()
    house.write("CLAUDE.md", "# Rules\n")
    house.write("billing/pay.py", "amount = 1\n")
    house.implement()
    house.run("review")
    assert len(server.requests) == 3
    assert "Elevated: billing/pay.py" in house.run("gate", code=1).out
    house.run("sign", "elevated")
    house.run("gate")
    house.write("billing/pay.py", "amount = 2\n")
    house.implement()
    house.run("review")
    house.run("gate", code=1)


@in_event_loop
async def test_signing_and_the_rules_view_by_keys(house):
    house.freeze()
    house.write("billing/pay.py", "amount = 1\n")
    house.implement()
    house.run("review")
    async with opened(house) as ui:
        await ui.press("8", see="Elevated, and changed: billing/pay.py")
        await ui.press("6", "r", see="BLOCKED")
        await ui.press("a")
        await ui.enter("Read it", see="PASS")


def signed_work(house, name, sign=True):
    """Three commits on a branch, one of them before the freeze, with a passing receipt."""
    house.git("switch", "-qc", name, "main")
    house.write(f"tests/{name}.txt", "before the freeze\n")
    house.commit()
    plan = f"plans/{name}.md"
    house.freeze(("AC-1", "It exists", f"test -s billing/{name}.py"), plan=plan)
    house.write(f"billing/{name}.py", "first = 1\n")
    house.commit()
    house.write(f"billing/{name}.py", "if first:\n    second = 2\n")
    house.run("verify", plan, "--write")
    house.run("review", plan, "--reviewer", "rules")
    if sign:
        house.run("sign", plan, "elevated")
    house.write(f"{name}-gate.txt", house.run("gate", plan, code=int(not sign)).out)
    house.commit()
    house.git("switch", "-q", "main")
    house.write("app.py", GREETING + f"# Before {name} landed.\n")
    house.commit()


def squash(house, name, message="Squashed"):
    house.git("merge", "--squash", name)
    return house.commit(message)


def test_sweep_finds_the_planted_misses_and_only_those(house):
    def merge(name):
        house.git("merge", "--no-ff", "-m", "Merged", name)
        return house.git("rev-parse", "HEAD")

    for name in ("merged", "squashed", "rebased", "tampered"):
        signed_work(house, name)
    for name in ("unsigned", "boasted"):
        signed_work(house, name, sign=False)
    merge("merged")
    squash(house, "squashed")
    house.write("billing/evil.py", "x = 1\n")
    planted = [house.commit("Direct")]
    house.git("rm", "-q", "billing/evil.py")
    planted.append(house.commit("Tidied away"))
    house.git("cherry-pick", "main..rebased")
    house.git("merge", "--squash", "tampered")
    house.edit("billing/tampered.py", "    second", "second")
    planted.append(house.commit("Only whitespace"))
    planted += [merge("unsigned"), squash(house, "boasted", "Pay\n\nReviewed-by: someone")]
    house.git("rm", "-rq", ".workbench/ledger")
    house.write("CLAUDE.md", "")
    house.write("billing/last.py", "x = 1\n")
    planted.append(house.commit("Undeclare"))
    house.write("billing/free.py", "x = 1\n")
    house.commit()
    house.git("clone", "-q", ".", "../clone")
    found = house.run("sweep", "--since", "1 day ago", "--json", code=1, cwd="../clone").json
    assert [each["commit"] for each in found["misses"]] == planted[::-1]
    assert len(found["signed"]) == 4
    assert [m["weak_evidence"] for m in found["misses"] if m["weak_evidence"]] == [
        "Reviewed-by: someone"
    ]


def test_sweep_is_clean_only_when_it_could_look(house):
    assert "0 without" in house.run("sweep", "--since", "2001-01-01").out
    house.run("sweep", "--since", "whenever", code=2)
    house.git("clone", "-q", "--depth=1", f"file://{house.root}", "../shallow")
    house.run("sweep", "--since", "2001-01-01", code=3, cwd="../shallow")
