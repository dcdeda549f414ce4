"""A bug of ours must look like neither a verdict nor bad input."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

WITH_A_BUG = """
import os
from workbench.store.ledger import Ledger

def broken(*_):
    raise IndexError("planted " + os.environ.get("SERVICE_TOKEN", ""))

Ledger._catch_up = broken
from workbench.cli.main import main
main()
"""


@pytest.fixture
def buggy(project):
    project.freeze()
    del os.environ["WORKBENCH_TRACEBACK"]

    def run(*arguments):
        command = [sys.executable, "-P", "-c", WITH_A_BUG, *arguments]
        return subprocess.run(command, cwd=project.root, input="{}", capture_output=True, text=True)

    return run


def logged(message):
    return Path(re.search(r"The details are in (\S+)", message)[1])


def test_a_bug_has_its_own_exit_code_and_a_logged_traceback(buggy):
    os.environ["SERVICE_TOKEN"] = "s3cr3t-of-the-day"
    done = buggy("gate", "--json")
    assert done.returncode == 4
    assert "A bug in the workbench: IndexError" in json.loads(done.stdout)["error"]
    assert "Traceback" not in done.stderr
    details = logged(done.stderr).read_text()
    assert "in broken" in details and "s3cr3t" not in details + done.stderr


def test_a_bug_in_a_hook_lets_the_agent_go_on_and_is_logged_within_bounds(buggy):
    done = buggy("hook", "stop")
    assert done.returncode == 0
    first = logged(json.loads(done.stdout)["systemMessage"])
    assert "IndexError: planted" in first.read_text()
    for number in range(40):
        first.with_name(f"bug-2001-{number}.log").touch()
    latest = logged(json.loads(buggy("hook", "stop").stdout)["systemMessage"])
    assert len(list(first.parent.iterdir())) == 20 and first.exists() and latest.exists()


def test_a_bug_that_cannot_be_logged_is_still_a_bug(buggy, tmp_path):
    (tmp_path / "file").touch()
    os.environ["XDG_STATE_HOME"] = str(tmp_path / "file")
    done = buggy("status")
    assert done.returncode == 4 and "could not be logged" in done.stderr
    os.environ["WORKBENCH_TRACEBACK"] = "1"
    done = buggy("status")
    assert done.returncode == 4 and "in broken" in done.stderr
