import pytest


@pytest.mark.parametrize(
    "arguments", ["continue", "findings", "accept --reason fine", "log", "log --json", "close"]
)
def test_a_mistyped_plan_is_an_error_and_gets_no_ledger(project, arguments):
    project.freeze()
    assert "typo.md" in project.run(*arguments.split(), "typo.md", code=2).text
    assert not (project.root / ".workbench/ledger/typo.md.jsonl").exists()
