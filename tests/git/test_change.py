"""Where a change starts, as the branch and its target move."""

import pytest

from tests.support.project import Project


@pytest.fixture
def frozen_late(project):
    """The branch has a commit of its own before the freeze, and main moves on afterwards."""
    project.git("switch", "-qc", "feature")
    project.write("earlier.py", "x = 1\n")
    project.commit()
    project.freeze()
    project.implement()
    project.commit()
    commit_to_main(project, "theirs.py", "y = 1\n")
    return project


def commit_to_main(project, name, text):
    project.git("switch", "-q", "main")
    project.write(name, text)
    project.commit()
    project.git("switch", "-q", "feature")


def test_a_change_is_a_value(built):
    change = built.work().change
    built.write("later.py", "x = 1\n")
    assert change.paths == ["app.py"]
    assert built.work().change.paths == ["app.py", "later.py"]
    assert change.since(built.work().change.tree).paths == ["later.py"]
    with pytest.raises(AttributeError):
        change.tree = "another"


@pytest.mark.parametrize("catch_up", [("rebase", "main"), ("merge", "--no-edit", "main")])
def test_the_base_takes_in_their_work_and_keeps_ours_from_before_the_freeze(frozen_late, catch_up):
    frozen_late.git(*catch_up)
    change = frozen_late.work().change
    assert change.paths == ["app.py"]
    in_base = frozen_late.git("ls-tree", "--name-only", change.base).split()
    assert in_base == ["app.py", "earlier.py", "theirs.py"]


def test_a_base_that_will_not_merge_stays_behind(frozen_late):
    commit_to_main(frozen_late, "earlier.py", "x = 2\n")
    frozen_late.git("rebase", "-X", "theirs", "main")
    work = frozen_late.work()
    assert work.change.base == work.state.first_base
    assert work.change.paths == ["app.py", "theirs.py"]


def test_a_clone_that_never_had_the_rebased_commit_starts_at_the_target(frozen_late):
    frozen_late.git("rebase", "main")
    frozen_late.git("clone", "-q", f"file://{frozen_late.root}", "--branch=main", "../clone")
    clone = Project(frozen_late.root.with_name("clone"))
    clone.git("remote", "set-head", "origin", "main")
    clone.git("switch", "-q", "feature")
    change = clone.work().change
    assert change.base == clone.git("rev-parse", "main")
    assert change.paths == ["app.py", "earlier.py"]
