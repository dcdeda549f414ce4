from tests.support.server import submit
from workbench.review.lens_eval import load_cases


def test_the_shipped_cases_hold_defects_and_clean_controls():
    cases = load_cases(None)
    assert sum(bool(case.defects) for case in cases) >= 20
    assert sum(not case.defects for case in cases) >= 5


def test_recall_precision_and_cost_come_from_real_rounds(project, server):
    finding = {
        "lens": "correctness",
        "claim": "Off by one",
        "path": "cart.py",
        "quote": "len(cart)",
    }
    server.script = lambda seen: submit(seen, finding) if "cart.py" in seen.text else submit(seen)
    only = [f"--only={name}" for name in ("limit-off-by-one", "shared-default", "clean-limit")]
    assert "--yes" in project.run("lenses", "eval", *only, code=2).err
    result = project.run("lenses", "eval", *only, "--yes", "--json").json
    score = result["lenses"]["correctness"]
    assert (score["recall"], score["precision"]) == (0.5, 0.5)
    assert result["total"]["dollars"] > score["dollars"] > 0
