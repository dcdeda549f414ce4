"""Which other files' tests an edit can affect."""

import pytest

from workbench.git.repository import Repository
from workbench.git.working_tree import hash_working_tree
from workbench.runners.roll import Case, Status
from workbench.suite.edits import Edits
from workbench.suite.halves import Halves

CONFTEST = """\
import pytest

RATE = 1

@pytest.fixture
def fee():
    return RATE

@pytest.fixture
def event_loop():
    return 1
"""
FILES = {
    "tests/conftest.py": CONFTEST,
    "tests/amounts.py": "ONE = 1\n",
    "tests/orders.py": "from amounts import ONE\n",
    "tests/plugin.py": "X = 1\n",
    "pytest.ini": "[pytest]\naddopts = -p plugin --maxfail 1\n",
    "tests/prices.json": "1",
    "tests/test_a.py": "def test_it(fee):\n    assert 1\n",
    "tests/test_b.py": "import orders\n\ndef test_it(): ...\n",
    "tests/test_c.py": "from test_a import test_it\n",
    "tests/d.test.js": "import { x } from './tools.js';\n",
    "tests/tools.js": "export const x = 1;\n",
    "tests/__snapshots__/d.test.js.snap": "1",
    "tests/__mocks__/fs.js": "export const x = 1;\n",
}
MODULES = {
    "a": "tests/test_a.py",
    "b": "tests/test_b.py",
    "c": "tests/test_c.py",
    "d": "tests/d.test.js",
}


@pytest.mark.parametrize(
    ("path", "old", "reached"),
    [
        ("tests/conftest.py", "RATE = 1", "a"),
        ("tests/conftest.py", "return 1", None),
        ("tests/amounts.py", "1", "b"),
        ("tests/plugin.py", "1", None),
        ("pytest.ini", "1", None),
        ("tests/prices.json", "1", None),
        ("tests/test_a.py", "1", "ac"),
        ("tests/tools.js", "1", "d"),
        ("tests/__snapshots__/d.test.js.snap", "1", "d"),
        ("tests/__mocks__/fs.js", "1", None),
    ],
)
def test_reach(project, path, old, reached):
    repo = Repository(project.root)
    for name, text in FILES.items():
        project.write(name, text)
    before = hash_working_tree(repo)
    project.edit(path, old, old.replace("1", "2"))
    edits = Edits(Halves(repo, []), before, hash_working_tree(repo))
    assert edits.may_affect_any_test == (reached is None)
    cases = {key: Case("", Status.PASSED, place, ("test_it",)) for key, place in MODULES.items()}
    affected = "".join(key for key, case in cases.items() if not edits.leaves_alone(case))
    assert affected == (reached or "")
