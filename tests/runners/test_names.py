"""Each runner's tests by name, from real runs of commands as people write them."""

import re
import sys

import pytest

from tests.support.project import table
from tests.support.shop import GO, JS_TESTS, PYTHON, RUST, TEST, javascript
from workbench.contract.recorded_runs import outputs_of, rolls_of

PYTEST = {f"{TEST}::test_big": "passed", f"{TEST}::test_small": "failed"}
JS = {"cart.test.js > total > big": "passed", "cart.test.js > total > small": "failed"}
UNITTEST = """\
import unittest
from cart import total

class Cart(unittest.TestCase):
    def test_big(self):
        unittest.TextTestRunner().run(unittest.FunctionTestCase(lambda: 1 / 0))

    def test_small(self):
        for price in (49, 50):
            with self.subTest(price):
                self.assertEqual(total([price]), 50)

    @unittest.skip("later")
    def test_later(self): pass
"""
NODE_TESTS = (
    'const { describe, test } = require("node:test");\nconst assert = require("node:assert");\n'
    "const expect = (got) => ({ toBe: (wanted) => assert.equal(got, wanted) });\n" + JS_TESTS
)
NODE = javascript("node --test") | {"cart.test.js": NODE_TESTS}
NODE_NAMES = {"total > big": "passed", "total > small": "failed"}
GO_NAMES = {"shop.TestBig/hundred": "passed", "shop.TestSmall": "failed"}
RUST_NAMES = {"shop::tests::big": "passed", "shop::tests::small": "failed"}


def falsified(shop, check):
    shop.plan(check).run("falsify", "--yes", code=None)
    work = shop.work()
    ran = work.state.checks.latest
    return ran.results[0], rolls_of(work.repo, ran.run).get("AC-1"), outputs_of(work.repo, ran.run)


def making(recipe):
    return {"Makefile": f"test:\n\t{recipe}\n"}


@pytest.mark.parametrize(
    ("files", "check", "names"),
    [
        (PYTHON, "pytest -qq", PYTEST),
        (PYTHON, "python -m pytest -n 2 >/dev/null", PYTEST),
        (PYTHON | making("PYTHONPATH=. pytest | tail -1"), "make test", PYTEST),
        (PYTHON, f"cd . && PYTHONPATH=$PWD {sys.executable} -m pytest", PYTEST),
        (PYTHON, "cd tests && pytest", PYTEST),
        (
            {"cart.py": PYTHON["cart.py"], "test_cart.py": UNITTEST},
            "python -m unittest",
            {
                "test_cart.py::Cart::test_big": "passed",
                "test_cart.py::Cart::test_small": "failed",
                "test_cart.py::Cart::test_later": "skipped",
            },
        ),
        (javascript("vitest run --globals --reporter=dot"), "npm test", JS),
        (javascript("NODE_OPTIONS=--no-warnings jest --silent"), "npm test", JS),
        (NODE, "npm test", NODE_NAMES),
        (NODE, "node --test --test-reporter=spec", NODE_NAMES),
        (GO | making("go test ./..."), "make test", GO_NAMES),
        (GO, "go test -json", GO_NAMES),
        (RUST, "cargo test -q", RUST_NAMES),
        (
            PYTHON,
            "python -E -m pytest --junitxml=out/report.xml",
            {"tests.test_cart::test_big": "passed", "tests.test_cart::test_small": "failed"},
        ),
    ],
    ids=lambda value: value.replace(sys.executable, "PYTHON") if isinstance(value, str) else "",
)
def test_names_and_results(open_shop, files, check, names):
    result, roll, _ = falsified(open_shop(files), check)
    assert {case.name: case.status for case in roll.cases} == names
    assert all(case.failure for case in roll.cases if case.is_red)
    assert (result.outcome, result.ran) == ("fail", 2)


def test_a_run_that_gives_no_names_is_counted(open_shop):
    result, roll, _ = falsified(open_shop(), "python -E -m pytest")
    assert (result.runner, roll.passed, roll.failed, roll.cases) == ("pytest", 1, 1, [])


def test_a_runner_that_a_test_starts_is_no_part_of_the_roll(open_shop):
    outer = "import os, subprocess\n\ndef test_outer():\n"
    outer += "    assert 'PYTEST_PLUGINS' not in os.environ\n"
    outer += f"    assert subprocess.run(['pytest', '{TEST}']).returncode == 1\n"
    _, roll, _ = falsified(open_shop(PYTHON | {"test_outer.py": outer}), "pytest test_outer.py")
    assert list(roll.passing) == [case.name for case in roll.cases] == ["test_outer.py::test_outer"]


def test_the_projects_own_sitecustomize_still_runs(open_shop):
    shop = open_shop(PYTHON | {"site/sitecustomize.py": "print('mine')\n"})
    _, roll, outputs = falsified(shop, "PYTHONPATH=site pytest")
    assert outputs["AC-1"].startswith("mine")
    assert roll.cases


@pytest.mark.parametrize("flags", ["./...", "", "-v ./...", "-run Big ./...", "-cover -run Big ."])
def test_go_prints_what_it_would_have_printed(open_shop, flags):
    shop = open_shop(GO)
    _, _, outputs = falsified(shop, f"go test -count=1 {flags}")
    plain = shop.shell(f"go test -count=1 {flags} 2>&1 || true")
    assert re.sub(r"[\d.]+s", "", outputs["AC-1"]) == re.sub(r"[\d.]+s", "", plain)


@pytest.mark.parametrize(
    ("files", "check", "outcome"),
    [
        (
            GO | {"cart_test.go": GO["cart_test.go"].replace("T) {", "T) { t.Skip();")},
            "go test",
            "vacuous",
        ),
        (PYTHON | {"quiet.sh": "pytest >/dev/null; echo fine\n"}, "sh quiet.sh", "fail"),
        (PYTHON, "! pytest >/dev/null", "pass"),
    ],
    ids=["all skipped", "swallowed", "negated"],
)
def test_the_roll_shows_what_the_output_hides(open_shop, files, check, outcome):
    assert falsified(open_shop(files), check)[0].outcome == outcome


def test_a_check_may_empty_the_temporary_folder(open_shop, tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    shop = open_shop()
    emptying = f"rm -r {tmp_path}/temporary/* && false"
    shop.write("plan.md", table(("AC-0", "It tidies", emptying), ("AC-1", "It", "pytest -q")))
    assert shop.run("falsify", "--yes", "--json").by_id("runner")["AC-1"] == "pytest"
