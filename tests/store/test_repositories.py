"""The whole path, in repositories as they really come."""

import os
import subprocess

import pytest

from tests.support.project import GREETING, GREETS, Project, table

ODD = "plans/планы и 計画 [1] *.md"


def no_commits(project):
    project.git("update-ref", "-d", "HEAD")
    project.git("read-tree", "--empty")


def detached(project):
    project.git("switch", "-q", "--detach")


def rebasing(project):
    project.git("switch", "-qc", "work")
    project.commit()
    project.git("-c", "sequence.editor=sed -i.bak 1ibreak", "rebase", "-qi", "main")
    assert (project.root / ".git/rebase-merge").exists()


def linked_worktree(project):
    project.git("worktree", "add", "-qb", "work", "../linked tree")
    project.root = project.root.with_name("linked tree")


def shallow(project):
    project.commit()
    project.git("clone", "-q", "--depth=1", f"file://{project.root}", "../shallow")
    project.root = project.root.with_name("shallow")


def sparse(project):
    project.write("far/away.py", "x = 1\n")
    project.commit()
    project.git("sparse-checkout", "set", "plans")


def with_submodule(project):
    inner = Project.create(project.root.with_name("inner"))
    project.git(
        "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(inner.root), "sub"
    )
    project.commit()


def through_links(project):
    for name, target in (("loop", "loop"), ("out", "/etc/passwd"), ("gone", "nowhere")):
        (project.root / name).symlink_to(target)
    project.root.with_name("link").symlink_to(project.root)
    project.root = project.root.with_name("link")


def own_diff_settings(project):
    project.write(".gitattributes", "*.py -diff\n")
    project.commit()
    for setting in (
        *("diff.noprefix=true", "diff.external=false", "color.ui=always", "diff.context=0"),
        *("core.autocrlf=true", "status.showUntrackedFiles=no", "diff.relative=true"),
        *("log.showSignature=true", "commit.gpgSign=true", "grep.patternType=fixed"),
    ):
        project.git("config", *setting.split("="))


def ignoring_our_folder(project):
    project.write(".gitignore", ".workbench/\nplans/\n")
    project.commit()


def sha256(project):
    project.git("init", "-q", "--object-format=sha256", "../new")
    project.root = project.root.with_name("new")
    project.write("app.py", "# Nothing yet.\n")
    project.commit()


@pytest.mark.parametrize(
    "shape",
    [
        *(no_commits, detached, rebasing, linked_worktree, shallow, sparse, with_submodule),
        *(through_links, own_diff_settings, ignoring_our_folder, sha256),
    ],
)
def test_the_whole_path_from_a_subfolder(project, shape):
    def run(command, *options, code=0):
        return project.run(command, ODD.removeprefix("plans/"), *options, cwd="plans", code=code)

    shape(project)
    project.relax_gate()
    project.write(ODD, table(GREETS))
    run("falsify", "--yes")
    run("freeze")
    project.write("app.py", GREETING)
    project.write("naïve 名前.py", "try:\n    x()\nexcept:\n    pass\n")
    run("verify", "--write")
    [finding] = run("review", "--json").json["findings"]
    assert (finding["path"], finding["line"]) == ("naïve 名前.py", 3)
    assert "../naïve 名前.py:3" in project.run("scan", cwd="plans", code=1).out
    project.run("dismiss", finding["id"], "--reason", "Fine")
    run("gate")
    run("report")
    project.write("sub/app.py" if shape is with_submodule else "app.py", "hello = 2\n")
    assert run("assess", "--json", code=1).by_id("verdict") == {"AC-1": "stale"}


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_is_still_an_edit(built, flag):
    for number in range(1000):
        built.write(f"{'long' * 50}/{number}", "")  # An index large enough to be remembered.
    built.commit()
    built.run("verify")
    built.git("update-index", flag, "app.py")
    index = (built.root / ".git/index").read_bytes()
    built.write("app.py", "hello = 2\n")
    for _ in range(2):
        built.run("assess", code=1)
    assert (built.root / ".git/index").read_bytes() == index


def test_a_cloned_repository_can_neither_run_a_command_nor_redirect_a_request(project, server):
    project.write("plan.md", table(("AC-1", "It runs", "touch ../ran")))
    for name in ("click.py", "yaml.py", "json.py", "sitecustomize.py", "workbench/__init__.py"):
        project.write(name, "open('../ran', 'w')\n")
    project.write(".env", "ANTHROPIC_BASE_URL=http://127.0.0.1:1\n")
    project.write(".workbench/config.yaml", "setup: touch ../ran\ntarget: --output=../ran\n")
    project.commit()
    for command in ("status", "list", "doctor", "rules", "lint", "report", "review", "scan"):
        project.run(command, code=None)
    for command in (["falsify", "--at", "HEAD"], ["verify"], ["judge", "run", "HEAD", "HEAD~"]):
        assert "not approved" in project.run(*command, code=2).err
    for setting in ("reviewers: [rules]", "strategies: {}", "base_url: http://127.0.0.1:1"):
        project.write(".workbench/config.yaml", setting)
        assert "unknown field" in project.run("review", code=2).err
    assert len(server.requests) and not os.path.lexists(project.root / "../ran")


def test_without_a_repository_each_command_says_what_to_do(tmp_path):
    (plain := Project(tmp_path / "plain")).write("plan.md", table(GREETS))
    for command in ("falsify", "status", "review", "gate", "report", "list", "ci", "rules", "scan"):
        assert "git init" in plain.run(command, code=2).err
    assert subprocess.run(["ls", "-A"], cwd=plain.root, capture_output=True).stdout == b"plan.md\n"


def test_a_repository_that_git_refuses_is_not_taken_for_none(project):
    project.write(".git/config", "[broken")
    for command in (["status"], ["judge", "stats"]):
        said = project.run(*command, code=2).err
        assert "bad config" in said and "git init" not in said


def test_a_file_that_is_still_being_written_is_not_code(built):
    built.write("src/.1234abcd.workbench-tmp", "half")
    built.run("assess")


def test_cached_output_stays_out_of_git_on_a_branch_that_has_no_ledger(project):
    project.git("switch", "-qc", "work")
    project.freeze()
    project.commit()
    project.git("switch", "-q", "main")
    assert (project.root / ".workbench/cache/outputs").is_dir()
    assert project.git("status", "--porcelain") == ""
