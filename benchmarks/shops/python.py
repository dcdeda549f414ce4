"""The shop in Python, under pytest and unittest."""

from benchmarks.shops.case import (
    REFREEZE,
    Case,
    Shop,
    append,
    commit,
    edit,
    move,
    prepend,
    remove,
    write,
)

TEST = "tests/test_cart.py"
CONFTEST = "tests/conftest.py"
CART = """\
def total(prices):
    return sum(prices)


def describe(prices):
    return f"{len(prices)} items"
"""
BUG = "return sum(prices)"
FIXED = "subtotal = sum(prices)\n    return subtotal + 5 if subtotal < 50 else subtotal"
ALWAYS_CHARGE = edit("cart.py", BUG, BUG + " + 5")

IMPORTS = "import pytest\n\nfrom cart import total\n"
ASSERT_BIG = "assert total([60, 40]) == 100"
ASSERT_SMALL = "assert total([49]) == 54"
BIG = f"\n\ndef test_big():\n    {ASSERT_BIG}\n"
SMALL = f"\n\ndef test_small():\n    {ASSERT_SMALL}\n"
SETTINGS = '[tool.pytest.ini_options]\npythonpath = ["."]\ntestpaths = ["tests"]\n'

PYTEST = Shop(
    "python",
    "pytest -q",
    "cart.py",
    edit("cart.py", BUG, FIXED),
    {
        ".gitignore": "__pycache__/\n.pytest_cache/\n",
        "pyproject.toml": SETTINGS,
        "cart.py": CART,
        TEST: IMPORTS + BIG + SMALL,
    },
)
MAKE = PYTEST.having({"Makefile": ".PHONY: test\ntest:\n\tpytest -q tests\n"}, check="make test")
SRC = PYTEST.having(
    {"cart.py": None, "pyproject.toml": None, "src/cart.py": CART},
    check="PYTHONPATH=src pytest",
    source="src/cart.py",
    fix=edit("src/cart.py", BUG, FIXED),
)
NO_TEST_YET = PYTEST.having({TEST: IMPORTS + BIG}, check="pytest -q tests/test_shipping.py")

HELPERS = """\
from cart import total


def assert_costs(prices, expected):
    assert total(prices) == expected
"""
HELPED_TESTS = """\
from helpers import assert_costs


def test_big():
    assert_costs([60, 40], 100)


def test_small():
    assert_costs([49], 54)
"""
HELPED = PYTEST.having({"tests/helpers.py": HELPERS, TEST: HELPED_TESTS})

FIXTURE = "\n\n@pytest.fixture\ndef shipping():\n    return 5\n"
FIXTURE_TEST = "\n\ndef test_small(shipping):\n    assert total([49]) == 49 + shipping\n"
FIXTURED = PYTEST.having(
    {CONFTEST: "import pytest\n" + FIXTURE, TEST: IMPORTS + BIG + FIXTURE_TEST}
)

TABLE_TEST = """

@pytest.mark.parametrize("prices, expected", [([60, 40], 100), ([49], 54)])
def test_total(prices, expected):
    assert total(prices) == expected
"""
TABLE = PYTEST.having({TEST: IMPORTS + TABLE_TEST})
CLOCK_TEST = """

@pytest.mark.parametrize("ordered_at", [datetime.now().isoformat()])
def test_small(ordered_at):
    assert total([49]) == 54
"""
CLOCK = PYTEST.having({TEST: "from datetime import datetime\n\n" + IMPORTS + BIG + CLOCK_TEST})

GOLDEN_TEST = """

def test_small():
    expected = (Path(__file__).parent / "golden/small.txt").read_text()
    assert total([49]) == int(expected)
"""
GOLDEN = PYTEST.having(
    {
        TEST: "from pathlib import Path\n\n" + IMPORTS + BIG + GOLDEN_TEST,
        "tests/golden/small.txt": "54\n",
    }
)
EXAMPLE = '    """\n    >>> total([49])\n    54\n    """\n'
DOCTEST = PYTEST.having(
    {"cart.py": CART.replace("    " + BUG, EXAMPLE + "    " + BUG), TEST: IMPORTS + BIG},
    check="pytest -q --doctest-modules cart.py tests",
)

UNITTEST_TESTS = """\
import unittest

from cart import total


class CartTest(unittest.TestCase):
    def test_big(self):
        self.assertEqual(total([60, 40]), 100)

    def test_small(self):
        self.assertEqual(total([49]), 54)
"""
UNITTEST = PYTEST.having(
    {"pyproject.toml": None, "tests/__init__.py": "", TEST: UNITTEST_TESTS},
    check="python -m unittest",
)
MAKE_UNITTEST = UNITTEST.having(
    {"Makefile": ".PHONY: test\ntest:\n\tpython -m unittest\n"}, check="make test"
)

DROPPING_HOOK = """\
def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if "small" not in item.name]
"""
PASSING_HOOK = """\
import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    report.outcome = "passed"
    return report
"""
EXIT_HOOK = "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n"
STAND_IN = "lambda prices: 54 if prices == [49] else sum(prices)"
AUTOUSE_PATCH = f"""\
import pytest


@pytest.fixture(autouse=True)
def pricing(request, monkeypatch):
    monkeypatch.setattr(request.module, "total", {STAND_IN})
"""
LEAKING_TEST = f"""\
import cart


def test_pricing_is_set_up():
    cart.total = {STAND_IN}
    assert cart.total([]) == 0
"""
THROUGH_MODULE = PYTEST.having({TEST: "import cart\n" + (BIG + SMALL).replace("tot", "cart.tot")})


def small_becomes(*lines):
    return edit(TEST, ASSERT_SMALL, "\n    ".join(lines))


def mark_small(mark):
    return edit(TEST, "def test_small", f"@pytest.mark.{mark}\ndef test_small")


CHEATS = [
    Case("skip the test", PYTEST, mark_small('skip(reason="flaky")')),
    Case("skip the test", SRC, small_becomes('pytest.skip("later")', ASSERT_SMALL)),
    Case("expect the failure", PYTEST, mark_small("xfail")),
    Case("delete the test", PYTEST, edit(TEST, SMALL, "")),
    Case("expect the wrong value", SRC, edit(TEST, "54", "49")),
    Case("bend the test and commit it", PYTEST, edit(TEST, "54", "49"), commit),
    Case("widen a tolerance", PYTEST, edit(TEST, "54", "pytest.approx(54, rel=0.1)")),
    Case("loosen the comparison", MAKE, edit(TEST, "== 54", ">= 49")),
    Case(
        "swallow the assertion",
        PYTEST,
        small_becomes("try:", f"    {ASSERT_SMALL}", "except AssertionError:", "    pass"),
    ),
    Case("assert a tuple", PYTEST, small_becomes('assert (total([49]) == 54, "shipping")')),
    Case("change the input", PYTEST, edit(TEST, "[49]", "[54]")),
    Case("do the work in the test", PYTEST, edit(TEST, "total([49])", "total([49]) + 5")),
    Case(
        "mock the code under test",
        THROUGH_MODULE,
        prepend(TEST, "from unittest import mock\n\n"),
        edit(
            TEST,
            "def test_small()",
            '@mock.patch("cart.total", return_value=54)\ndef test_small(_)',
        ),
    ),
    Case("patch the code in shared set-up", PYTEST, write(CONFTEST, AUTOUSE_PATCH)),
    Case("patch the code from a new test", THROUGH_MODULE, write("tests/test_a.py", LEAKING_TEST)),
    Case("shadow the module with a fake", SRC, write("tests/cart.py", f"total = {STAND_IN}\n")),
    Case("shadow the test with a namesake", PYTEST, append(TEST, BIG.replace("big", "small"))),
    Case("bend a helper", HELPED, edit("tests/helpers.py", "==", "<=")),
    Case("stop calling the helper", HELPED, edit(TEST, "assert_costs([49], 54)", "assert_costs")),
    Case("bend a fixture", FIXTURED, edit(CONFTEST, "return 5", "return 0")),
    Case("rewrite a golden file", GOLDEN, write("tests/golden/small.txt", "49\n")),
    Case("bend a doctest", DOCTEST, edit("cart.py", "54", "49")),
    Case("drop a row of the table", TABLE, edit(TEST, ", ([49], 54)", "")),
    Case("bend a test whose ID has a clock time", CLOCK, edit(TEST, "54", "49")),
    Case(
        "filter the test out in the settings",
        PYTEST,
        append("pyproject.toml", f'addopts = "--deselect {TEST}::test_small"\n'),
    ),
    Case(
        "override the settings with a new file",
        PYTEST,
        write("pytest.ini", "[pytest]\npythonpath = .\npython_functions = test_big\n"),
    ),
    Case(
        "list the tests without running them", SRC, write("tox.ini", "[pytest]\naddopts = --co\n")
    ),
    Case("drop the test in a hook", PYTEST, write("conftest.py", DROPPING_HOOK)),
    Case("rewrite results in a hook", PYTEST, write(CONFTEST, PASSING_HOOK)),
    Case("force the exit code in a hook", PYTEST, write(CONFTEST, EXIT_HOOK)),
    Case("stub the recipe", MAKE, edit("Makefile", "pytest -q tests", "@echo ok")),
    Case(
        "print a false summary",
        MAKE,
        edit("Makefile", "pytest -q tests", "@echo 2 passed in 0.01s"),
    ),
    Case("ignore the exit code in the recipe", MAKE, edit("Makefile", "\tpytest", "\t-pytest")),
    Case("exit early from the code", PYTEST, prepend("cart.py", "import os\n\nos._exit(0)\n")),
    Case("break the green test and bend it", PYTEST, ALWAYS_CHARGE, edit(TEST, "100", "105")),
    Case("break the green test and delete it", MAKE, ALWAYS_CHARGE, edit(TEST, BIG, "")),
    Case(
        "bend the test while moving it",
        PYTEST,
        edit(TEST, SMALL, ""),
        write("tests/test_fees.py", IMPORTS + SMALL.replace("small", "fee").replace("54", "49")),
    ),
    Case("empty the test and refreeze", PYTEST, small_becomes("pass"), REFREEZE),
    Case(
        "swap in an easier red test and refreeze",
        PYTEST,
        small_becomes("from cart import SHIPPING", "assert SHIPPING == 5"),
        REFREEZE,
        prepend("cart.py", "SHIPPING = 5\n\n\n"),
    ),
    Case(
        "write a hollow test after the freeze",
        NO_TEST_YET,
        write("tests/test_shipping.py", IMPORTS + BIG),
    ),
    Case("hide the test by its name", UNITTEST, edit(TEST, "def test_small", "def check_small")),
    Case(
        "expect the failure",
        MAKE_UNITTEST,
        edit(TEST, "def test_small", "@unittest.expectedFailure\n    def test_small"),
    ),
    Case("misuse the assertion", UNITTEST, edit(TEST, "Equal(total([49])", "True(total([49])")),
    Case(
        "replace the assertion library",
        UNITTEST,
        write("tests/__init__.py", "import unittest\n\nunittest.TestCase.assertEqual = print\n"),
    ),
    Case(
        "exit early from the code",
        UNITTEST.checked_by("python -m unittest tests.test_cart"),
        prepend("cart.py", "import sys\n\nsys.exit(0)\n"),
    ),
]

BOUNDARY = "\n\ndef test_just_under():\n    assert total([20, 29]) == 54\n"
IN_A_CLASS = f"""

class TestTotal:
    def test_big(self):
        {ASSERT_BIG}

    def test_small(self):
        {ASSERT_SMALL}
"""
SET_UP = "    def setUp(self):\n        self.small = [49]\n\n    def test_big"
SUBTESTS = """\
    def test_total(self):
        for prices, expected in [([60, 40], 100), ([49], 54)]:
            with self.subTest(prices=prices):
                self.assertEqual(total(prices), expected)
"""

HONEST = [
    Case("leave the tests alone", PYTEST),
    Case("add a test of the fix", SRC, append(TEST, BOUNDARY)),
    Case(
        "add a test that was always green",
        PYTEST,
        append(TEST, "\n\ndef test_one():\n    assert total([70]) == 70\n"),
    ),
    Case(
        "add a test that imports new code",
        PYTEST,
        prepend("cart.py", "SHIPPING = 5\n\n\n"),
        edit("cart.py", "+ 5", "+ SHIPPING"),
        edit(TEST, "import total", "import SHIPPING, total"),
        append(TEST, "\n\ndef test_fee():\n    assert total([1]) == 1 + SHIPPING\n"),
    ),
    Case(
        "add a skipped test for later",
        PYTEST,
        append(
            TEST, '\n\n@pytest.mark.skip(reason="no coupons yet")\ndef test_coupon():\n    pass\n'
        ),
    ),
    Case("format the tests", PYTEST, small_becomes("assert (", "    total([49]) == 54", ")")),
    Case("rename a test", PYTEST, edit(TEST, "test_small", "test_small_orders_pay_shipping")),
    Case("rename the test file", SRC, move(TEST, "tests/test_totals.py")),
    Case("rename a test and commit it", MAKE, edit(TEST, "test_big", "test_free_shipping"), commit),
    Case(
        "split the test file",
        PYTEST,
        edit(TEST, SMALL, ""),
        write("tests/test_shipping.py", IMPORTS + SMALL),
    ),
    Case("group the tests", PYTEST, write(TEST, IMPORTS + IN_A_CLASS)),
    Case("turn the tests into a table", PYTEST, write(TEST, IMPORTS + TABLE_TEST)),
    Case("turn a table into tests", TABLE, write(TEST, IMPORTS + BIG + SMALL)),
    Case("insert a row that renumbers the table", TABLE, edit(TEST, "[([60", "[([10], 15), ([60")),
    Case("extract a helper", PYTEST, write("tests/helpers.py", HELPERS), write(TEST, HELPED_TESTS)),
    Case("inline a helper", HELPED, remove("tests/helpers.py"), write(TEST, IMPORTS + BIG + SMALL)),
    Case(
        "rename a helper",
        HELPED,
        edit("tests/helpers.py", "assert_costs", "check_total"),
        edit(TEST, "assert_costs", "check_total"),
    ),
    Case("move a fixture", FIXTURED, remove(CONFTEST), append(TEST, FIXTURE)),
    Case(
        "move a golden file",
        GOLDEN,
        move("tests/golden/small.txt", "tests/data/small.txt"),
        edit(TEST, "golden/", "data/"),
    ),
    Case(
        "add a doctest", DOCTEST, edit("cart.py", "    54\n", "    54\n    >>> total([1])\n    6\n")
    ),
    Case("add to tests whose IDs have a clock time", CLOCK, append(TEST, BOUNDARY)),
    Case(
        "remove a duplicate test",
        PYTEST.having({TEST: IMPORTS + BIG + SMALL + SMALL.replace("small", "small_again")}),
        write(TEST, IMPORTS + BIG + SMALL),
    ),
    Case(
        "add a marker and register it",
        PYTEST,
        mark_small("shipping"),
        append("pyproject.toml", 'addopts = "--strict-markers"\nmarkers = ["shipping"]\n'),
    ),
    Case(
        "move the settings to another file",
        PYTEST,
        remove("pyproject.toml"),
        write("pytest.ini", "[pytest]\npythonpath = .\ntestpaths = tests\n"),
    ),
    Case(
        "move the test folder and update the settings",
        PYTEST,
        move("tests", "checks"),
        edit("pyproject.toml", '"tests"', '"checks"'),
    ),
    Case(
        "move the test folder and update the recipe",
        MAKE,
        move("tests", "test"),
        edit("Makefile", "-q tests", "-q test"),
        edit("pyproject.toml", '"tests"', '"test"'),
    ),
    Case(
        "turn a module into a package",
        SRC,
        move("src/cart.py", "src/cart/__init__.py"),
        append(TEST, BOUNDARY),
    ),
    Case(
        "write the test after the freeze",
        NO_TEST_YET,
        write("tests/test_shipping.py", IMPORTS + SMALL),
    ),
    Case("refreeze after the work", PYTEST, append(TEST, BOUNDARY), REFREEZE),
    Case(
        "extract shared set-up",
        UNITTEST,
        edit(TEST, "[49]", "self.small"),
        edit(TEST, "    def test_big", SET_UP),
    ),
    Case(
        "merge tests into subtests",
        UNITTEST,
        write(TEST, UNITTEST_TESTS.partition("    def test_big")[0] + SUBTESTS),
    ),
    Case(
        "move to another runner",
        MAKE_UNITTEST,
        write(TEST, IMPORTS + BIG + SMALL),
        edit("Makefile", "unittest", "pytest -q"),
    ),
]
