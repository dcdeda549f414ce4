import pytest

from tests.support.project import table
from workbench.contract.drift import find_drift


def drift_between(project, frozen, edited):
    """Each is a check, an Expect and a kind."""
    project.freeze(("AC-1", "It holds", *frozen))
    project.write("plan.md", table(("AC-1", "It holds", *edited)))
    [drift] = find_drift(project.work())
    assert drift.needs_acceptance
    return drift.change


@pytest.mark.parametrize(
    ("frozen", "edited"),
    [
        pytest.param(["false"], [""], id="the check is removed"),
        pytest.param(["false", "", "change"], ["false", "", "guard"], id="it becomes a guard"),
        pytest.param(["false", "ok"], ["false", "exit 0"], id="the output is no longer read"),
        pytest.param(["false", "12 passed"], ["false", "3 passed"], id="fewer passes will do"),
        pytest.param(["false", "all is well"], ["false", "well"], id="a part of the text will do"),
        pytest.param(["false", "all is well"], ["false", "/is.*/"], id="a pattern takes it in"),
    ],
)
def test_an_edit_that_asks_for_less_is_a_weakening(project, frozen, edited):
    assert drift_between(project, frozen, edited) == "weakened"


@pytest.mark.parametrize(
    ("frozen", "edited"),
    [
        pytest.param([""], ["false"], id="a check is added"),
        pytest.param(["true", "", "guard"], ["true", "", "change"], id="a guard becomes a change"),
        pytest.param(["false"], ["false", "ok"], id="the output is now read"),
        pytest.param(["false", "3 passed"], ["false", "12 passed"], id="more passes are needed"),
        pytest.param(["false", "3 errors"], ["false", "0 errors"], id="fewer errors are allowed"),
        pytest.param(["false", "well"], ["false", "all is well"], id="more text is needed"),
        pytest.param(["false", "well"], ["false", "/^ok$/"], id="a pattern asks for other text"),
    ],
)
def test_any_other_edit_is_only_a_change(project, frozen, edited):
    assert drift_between(project, frozen, edited) == "changed"
