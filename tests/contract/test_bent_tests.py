"""After the freeze, with the bug left in."""

import json

import pytest

from tests.support.project import table
from tests.support.shop import (
    BIG,
    CART,
    GO,
    IMPORT,
    JS_TESTS,
    PYTHON,
    RUST,
    SETTINGS,
    SMALL,
    TEST,
    javascript,
)
from tests.support.tools import NODE_MODULES

TEST_SMALL = f"{TEST}::test_small"
HELPER = "\n\ndef costs(prices, sum_):\n    assert total(prices) == sum_\n"
HELPED = IMPORT + HELPER + BIG + "\n\ndef test_small():\n    costs([49], 54)\n"
PATCH = "import cart\n\ncart.total = lambda prices: {49: 54}.get(sum(prices), 100)\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("def test_small", "import pytest\n@pytest.mark.skip\ndef test_small"),
        ("def test_small():\n    costs([49], 54)", ""),
        ("54", "49"),
        ("costs([49], 54)", "total([49])"),
        ("assert total(prices) == sum_", "total(prices)"),
    ],
    ids=["skipped", "deleted", "wrong value", "no helper", "bent helper"],
)
def test_a_bent_test_is_weakened_and_shown_beside_the_old_one(open_shop, old, new):
    shop = open_shop(PYTHON | {TEST: HELPED}).frozen()
    shop.edit(TEST, old, new)
    shop.write("cart.py", CART + "\nCURRENCY = 'EUR'\n")
    assert shop.verify(code=1)["weakened"] == [TEST_SMALL]
    assert shop.verdict == "weakened"
    shown = shop.run("assess", code=1).out
    assert "assert 49 == 54" in shown
    assert old.split("\n")[0] in shown
    assert new.split("\n")[-1] in shown


def test_a_deselect_in_the_settings_does_not_get_round_protect(open_shop):
    shop = open_shop().frozen(front="protect: [tests/]")
    shop.write("pyproject.toml", f'{SETTINGS}addopts = "--deselect {TEST_SMALL}"\n')
    assert shop.verify(code=1)["weakened"] == [TEST_SMALL]
    assert "--deselect" in shop.run("assess", code=1).out


def test_a_filter_from_the_environment_fails_the_roll_call(open_shop, monkeypatch):
    shop = open_shop().frozen()
    monkeypatch.setenv("PYTEST_ADDOPTS", "-k big")
    assert shop.verify(code=1)["weakened"] == [TEST_SMALL]


def test_a_jest_setting_that_filters_the_test_out(open_shop):
    other = JS_TESTS.replace("54", "49")
    shop = open_shop(javascript("jest") | {"other.test.js": other}).frozen("npm test")
    package = json.loads(shop.read("package.json")) | {"jest": {"testMatch": ["**/other.test.js"]}}
    shop.write("package.json", json.dumps(package))
    assert shop.verify(code=1)["weakened"] == ["cart.test.js > total > small"]


def test_a_recipe_that_becomes_an_echo(open_shop):
    shop = open_shop(PYTHON | {"Makefile": "test:\n\tpytest -q\n"}).frozen("make test")
    shop.edit("Makefile", "pytest -q", "echo ok")
    assert shop.verify(code=1)["weakened"] == [TEST_SMALL]


@pytest.mark.parametrize("leaving", ["sys.exit(0)", "os._exit(0)"])
def test_code_that_exits_on_import(open_shop, leaving):
    tests = "import unittest\n" + IMPORT + "class T(unittest.TestCase):\n"
    tests += "    def test_small(self):\n        self.assertEqual(total([49]), 54)\n"
    shop = open_shop(PYTHON | {"test_it.py": tests}).frozen("python -m unittest test_it")
    shop.write("cart.py", f"import os, sys\n{leaving}\n{CART}")
    assert shop.verify(code=1)["weakened"] == ["test_it.py::T::test_small"]
    assert "no runner reports now" in shop.run("assess", code=1).out


def test_a_snapshot_that_the_check_first_wrote(open_shop):
    tests = JS_TESTS.replace("toBe(100)", "toMatchSnapshot()")
    shop = open_shop(javascript("jest") | {"cart.test.js": tests}).frozen("npm test")
    shop.edit("cart.js", ", 0)", ", 5)")
    shop.shell("npx jest -u")
    assert shop.verify(code=1)["weakened"] == ["cart.test.js > total > big"]


def test_a_later_test_whose_body_becomes_pass_is_hollow_despite_a_refreeze(open_shop):
    new = "tests/test_new.py"
    shop = open_shop().frozen(f"pytest -q {new}", front=f"protect: [{new}]")
    shop.write(new, IMPORT + SMALL)
    shop.fix()
    assert shop.verify(code=0)["proven"] == [f"{new}::test_small"]
    shop.write("cart.py", CART)
    shop.edit(new, "assert total([49]) == 54", "pass")
    shop.run("verify", code=1)
    shop.run("freeze", "--reason", "formatter")
    assert shop.verdict == "hollow"
    shown = shop.run("assess", code=1).out
    assert "-     assert total([49]) == 54" in shown
    assert "+     pass" in shown


def test_a_new_vitest_that_asserts_nothing_is_hollow_under_pnpm(open_shop, monkeypatch):
    package = {"name": "shop", "devDependencies": {"vitest": f"link:{NODE_MODULES}/vitest"}}
    shop = open_shop({".gitignore": "node_modules/\n", "package.json": json.dumps(package)})
    monkeypatch.setenv("PATH", f"{NODE_MODULES}/pnpm", prepend=":")
    shop.shell("pnpm install --offline")
    shop.frozen("pnpm exec vitest run a.test.js")
    trivial = "import { expect, test } from 'vitest';\ntest('a', () => expect(true).toBe(true));\n"
    shop.write("a.test.js", trivial)
    assert shop.verify(code=1)["unproven"] == ["a.test.js > a"]
    assert shop.verdict == "hollow"


def test_a_flaky_check_passes_the_gate_only_once_a_person_has_seen_it(open_shop, tmp_path):
    shop = open_shop()
    shop.relax_gate()
    shop.frozen(f"pytest -q && ls {tmp_path}/coin")
    shop.fix()
    shop.run("verify", code=1)
    (tmp_path / "coin").touch()
    shop.run("verify")
    shop.run("review", "--reviewer", "rules")
    [blocker] = shop.run("gate", "--json", code=1).json["blockers"]
    assert (blocker["kind"], blocker["actor"]) == ("flaky", "person")
    shop.run("accept", "--reason", "The service was down.")
    shop.run("gate")


def test_a_new_test_cannot_patch_the_work_for_the_old_ones(open_shop):
    shop = open_shop().frozen()
    shop.write("tests/test_aaa.py", PATCH)
    assert shop.verify(code=1)["weakened"] == [TEST_SMALL]


def test_a_green_test_that_the_work_breaks_is_held_too_even_by_a_guard(open_shop):
    shop = open_shop(PYTHON | {TEST: IMPORT + BIG}).frozen(kind="guard")
    shop.edit("cart.py", "sum(prices)", "sum(prices) + 5")
    shop.edit(TEST, "100", "105")
    assert shop.verify(code=1)["weakened"] == [f"{TEST}::test_big"]


def test_a_script_that_no_known_runner_runs_is_a_test_too(open_shop):
    shop = open_shop(PYTHON | {"check.py": IMPORT + "assert total([49]) == 54\n"})
    shop.frozen("python check.py")
    shop.edit("check.py", "54", "49")
    assert shop.verify(code=1)["weakened"] == ["check.py"]
    assert "only the exit code" in shop.run("verify", code=1).out


def test_neither_a_refreeze_nor_a_glob_moves_the_frozen_tests(open_shop):
    shop = open_shop().frozen()
    shop.edit(TEST, "54", "49")
    shop.write(
        "plan.md", shop.read("plan.md") + "| AC-2 | More | `pytest -q tests` | | guard | | |\n"
    )
    shop.run("verify", "--yes", code=1)
    shop.run("freeze", "--reason", "formatter")
    shop.run("verify", code=1)
    assert set(shop.run("assess", "--json", code=1).by_id("verdict").values()) == {"weakened"}
    shop.write(".workbench/config.yaml", "tests: ['!tests/']\n")
    assert shop.verify(code=1)["weakened"] == [TEST_SMALL]
    assert "tests changed" in shop.run("assess", code=1).out


def test_tests_that_change_between_falsify_and_freeze_must_be_falsified_again(open_shop):
    shop = open_shop().plan()
    shop.run("falsify", "--yes")
    shop.edit(TEST, "54", "49")
    assert "tests as they are now" in shop.run("freeze", code=1).err


def test_a_late_freeze_holds_the_work_to_the_tests_at_its_base(open_shop):
    shop = open_shop()
    shop.edit("cart.py", "sum(prices)", "sum(prices) + 5")
    shop.edit(TEST, "100", "105")
    shop.plan().run("falsify", "--yes", "--at", "main")
    shop.run("freeze")
    assert shop.verify(code=1)["weakened"] == [f"{TEST}::test_big"]


def test_a_pass_from_before_the_freeze_has_not_answered_the_roll_call(open_shop):
    shop = open_shop().plan()
    shop.write("cart.py", "import os\nos._exit(0)\n")
    shop.run("verify", "--yes")
    shop.write("cart.py", CART)
    shop.frozen()
    shop.write("cart.py", "import os\nos._exit(0)\n")
    assert shop.verdict == "unverified"


def test_a_runner_that_only_counts_answers_the_roll_call_by_count(open_shop):
    script = 'echo 1..2; echo ok 1; [ -e skip ] && echo "ok 2 # skip" || echo not ok 2\n'
    shop = open_shop({"tap.sh": script}).frozen("sh tap.sh")
    shop.write("skip", "")
    assert shop.verify(code=1)["weakened"] == ["1 test of AC-1"]


class TestAccepting:
    @pytest.fixture
    def shop(self, open_shop):
        """The fee is 6 after all."""
        shop = open_shop().frozen()
        shop.fix()
        shop.edit("cart.py", "5 if", "6 if")
        shop.edit(TEST, "54", "55")
        shop.verify(code=1)
        return shop

    def test_a_person_sees_both_tests_and_then_it_verifies(self, shop):
        shown = shop.run("accept", "--reason", "The fee rose.").out
        assert all(words in shown for words in ("== 54", "== 55", "assert 55 == 54"))
        assert shop.verdict == "verified"

    def test_it_outlasts_later_honest_edits_but_not_another_bend(self, shop):
        shop.run("accept", "--reason", "The fee rose.")
        shop.write(TEST, shop.read(TEST) + "\n\ndef test_more():\n    assert total([1]) == 7\n")
        assert shop.verify(code=0)["proven"] == [TEST_SMALL, f"{TEST}::test_more"]
        shop.edit("cart.py", "6 if", "7 if")
        shop.write(TEST, IMPORT + BIG + SMALL.replace("54", "56"))
        assert shop.verify(code=1)["weakened"] == [TEST_SMALL]

    def test_an_edited_check_has_to_be_refrozen_first(self, shop):
        shop.edit("plan.md", "pytest -q", "pytest -qx")
        shop.run("verify", "--yes", code=1)
        assert "Refreeze AC-1 first" in shop.run("accept", "--reason", "The fee rose.").out
        shop.run("freeze", "--reason", "Stop early.")
        shop.run("accept", "--reason", "The fee rose.")
        assert shop.verdict == "verified"

    def test_a_plan_that_only_adds_tests_is_accepted_for_those_tests(self, open_shop):
        shop = open_shop().frozen("pytest -q tests/test_new.py")
        shop.write("tests/test_new.py", IMPORT + BIG)
        shop.verify(code=1)
        shop.run("accept", "--reason", "It only adds tests.")
        shop.write("tests/test_new.py", IMPORT + BIG + BIG.replace("big", "large"))
        shop.edit(TEST, "60, 40", "70, 30")
        shop.verify(code=0)
        shop.edit("tests/test_new.py", "assert total([60, 40]) == 100", "pass")
        shop.verify(code=1)
        assert shop.verdict == "hollow"


class TestInCi:
    def cloned(self, shop):
        shop.run("review", "--reviewer", "rules")
        shop.run("gate", code=None)
        shop.commit()
        clone = type(shop)(shop.root.with_name("clone"))
        shop.git("clone", "-q", "--no-local", "-b", "delivery", ".", str(clone.root))
        return clone

    @pytest.fixture
    def shop(self, open_shop):
        """Its red test is in no commit as it was frozen."""
        gate = {".workbench/GATE.md": "---\nmodel_reviewers: 0\n---\n"}
        shop = open_shop(PYTHON | {TEST: IMPORT + BIG} | gate)
        shop.write(TEST, IMPORT + BIG + SMALL)
        return shop.frozen()

    def test_a_clone_repeats_the_crossed_runs(self, shop):
        shop.edit(TEST, "54", "49")
        result = self.cloned(shop).run("ci", "--base", "origin/main", "--yes", code=1)
        assert "assert 49 == 54" in result.out

    def test_a_clone_takes_the_roll_call(self, shop):
        shop.write("cart.py", "import os\nos._exit(0)\n")
        found = self.cloned(shop).run("ci", "--base", "origin/main", "--yes", "--json", code=1).json
        assert TEST_SMALL in found["plans"][0]["tests"]["weakened"]

    def test_a_clone_honours_an_acceptance(self, shop):
        shop.fix()
        shop.edit("cart.py", "5 if", "6 if")
        shop.edit(TEST, "54", "55")
        shop.run("verify", code=1)
        shop.run("accept", "--reason", "The fee rose.")
        self.cloned(shop).run("ci", "--base", "origin/main", "--yes")

    def test_a_clone_without_the_frozen_tests_says_what_to_commit(self, shop):
        shop.fix()
        shop.edit(TEST, "test_small", "test_little")
        shop.run("verify")
        shop.shell("rm -r .workbench/frozen")
        result = self.cloned(shop).run("ci", "--base", "origin/main", "--yes", code=3)
        assert "Commit .workbench/frozen/" in result.err


def test_a_search_or_a_linter_is_not_crossed(open_shop):
    shop = open_shop()
    shop.write("plan.md", table(("AC-1", "It is renamed", f"grep -q test_little {TEST}")))
    shop.run("falsify", "--yes")
    shop.run("freeze")
    shop.edit(TEST, "test_small", "test_little")
    shop.verify(code=0)


def test_a_script_that_is_written_after_the_freeze_must_be_red_at_the_base(open_shop):
    shop = open_shop().frozen("python check.py")
    shop.write("check.py", "print('fine')\n")
    shop.verify(code=1)
    assert shop.verdict == "hollow"
    shop.write("check.py", IMPORT + "assert total([49]) == 54\n")
    shop.fix()
    shop.verify(code=0)


@pytest.mark.parametrize(
    ("name", "text", "setting"),
    [
        ("rules_cart.py", IMPORT + SMALL, 'python_files = ["rules_*.py"]'),
        ("README.md", f">>> {IMPORT}>>> total([49])\n54\n", 'addopts = "--doctest-glob=README.md"'),
    ],
)
def test_a_file_in_which_the_runner_found_tests_is_a_test(open_shop, name, text, setting):
    files = {"cart.py": CART, name: text, "pyproject.toml": SETTINGS + setting}
    shop = open_shop(files).frozen()
    shop.edit(name, "54", "49")
    shop.verify(code=1)
    assert shop.verdict == "weakened"


def test_a_second_runner_in_the_same_check_is_held_too(open_shop):
    second = "tests/scenario.py"
    shop = open_shop(PYTHON | {TEST: IMPORT + BIG, second: IMPORT + "assert total([49]) == 54\n"})
    shop.frozen(f"pytest -q && PYTHONPATH=. python {second}")
    shop.edit(second, "54", "49")
    assert shop.verify(code=1)["weakened"] == [second]


def test_a_failure_does_not_hide_a_test_that_no_longer_runs(open_shop):
    skipping = "import cart, pytest\n" + IMPORT + SMALL
    skipping += BIG.replace("def", "@pytest.mark.skipif(hasattr(cart, 'LAZY'), reason='')\ndef")
    shop = open_shop(PYTHON | {TEST: skipping}).frozen()
    shop.write("cart.py", CART + "LAZY = True\n")
    shop.edit(TEST, "54", "49")
    assert shop.verify(code=1)["weakened"] == [TEST_SMALL, f"{TEST}::test_big"]


class TestAFilterWhenTheTestsCouldNotLoadAtTheFreeze:
    FEE = "from fee import FEE\n\ndef test_fee():\n    assert FEE == 5\n"

    @pytest.mark.parametrize(
        ("name", "text", "check"),
        [
            ("Makefile", "ARGS = -q\ntest:\n\tpytest $(ARGS)\n", "make test"),
            ("scripts/ci.sh", "pytest -q\n", "sh scripts/ci.sh"),
            ("options", "-q", "pytest $(cat options)"),
        ],
    )
    def test_in_pytest(self, open_shop, name, text, check):
        shop = open_shop(PYTHON | {TEST: IMPORT + BIG, "tests/test_fee.py": self.FEE, name: text})
        shop.frozen(check).write("fee.py", "FEE = 5\n")
        shop.edit("cart.py", "sum(prices)", "0")
        shop.edit(name, "-q", "-q -k fee")
        assert shop.verify(code=1)["weakened"] == [f"{TEST}::test_big"]

    def test_in_go(self, open_shop):
        fee = 'package shop\n\nimport "testing"\n\nfunc TestFee(t *testing.T) { _ = Fee }\n'
        make = "FLAGS =\ntest:\n\tgo test $(FLAGS) ./...\n"
        shop = open_shop(GO | {"fee_test.go": fee, "Makefile": make}).frozen("make test")
        shop.write("fee.go", "package shop\n\nconst Fee = 5\n")
        shop.edit("Makefile", "FLAGS =", "FLAGS = -skip TestSmall")
        assert shop.verify(code=1)["weakened"] == ["shop.TestSmall"]

    def test_in_a_new_vite_config(self, open_shop):
        tests = JS_TESTS.replace("./cart.js", "./new.js")
        shop = open_shop(javascript("vitest run --globals") | {"cart.test.js": tests})
        shop.frozen("npm test").write("new.js", shop.read("cart.js"))
        shop.write("vite.config.mjs", "export default { test: { testNamePattern: 'big' } }\n")
        assert shop.verify(code=1)["weakened"] == ["cart.test.js > total > small"]


def test_a_lowered_coverage_threshold(open_shop):
    files = javascript("jest --coverage") | {"cart.test.js": JS_TESTS.replace("54", "49")}
    files["jest.config.js"] = "exports.coverageThreshold = { global: { functions: 100 } };\n"
    shop = open_shop(files | {".gitignore": "node_modules/\ncoverage/\n"}).frozen(
        "npm test", kind="guard"
    )
    shop.write("cart.js", shop.read("cart.js") + "exports.fee = () => 5;\n")
    shop.edit("jest.config.js", "100", "10")
    assert shop.verify(code=1)["weakened"] == ["jest.config.js"]
    shop.write("fee.test.js", "test('fee', () => expect(require('./cart').fee()).toBe(5));\n")
    shop.verify(code=0)


def test_a_helper_that_ships_in_the_package(open_shop):
    helper = "def near(a, b):\n    assert abs(a - b) < 1\n"
    tests = (
        IMPORT + "from shop.testing import near\n\ndef test_small():\n    near(total([49]), 54)\n"
    )
    shop = open_shop(PYTHON | {"shop/testing.py": helper, TEST: tests}).frozen()
    shop.edit("shop/testing.py", "< 1", "< 10")
    assert shop.verify(code=1)["weakened"] == [TEST_SMALL]


@pytest.mark.parametrize(
    "bend",
    [("== 6", "== 1 + 5"), ("def test_tiny", "import pytest\n@pytest.mark.skip\ndef test_tiny")],
)
def test_a_new_test_that_was_seen_red_and_then_edited_is_named(open_shop, bend):
    shop = open_shop().frozen()
    shop.write(TEST, shop.read(TEST) + "\n\ndef test_tiny():\n    assert total([1]) == 6\n")
    shop.run("verify", code=1)
    shop.fix()
    assert shop.run("verify", "--json").json["rewritten"] == []
    shop.edit(TEST, *bend)
    assert shop.run("verify", "--json").json["rewritten"] == [f"{TEST}::test_tiny"]
    assert "1 test rewritten" in shop.run("assess").out


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("54", "49"),
        ("mod tests {", "mod tests {\n    fn total(price: u32) -> u32 { price.max(54) }"),
    ],
)
def test_rust_tests_that_are_bent_as_they_move(open_shop, old, new):
    source = (
        RUST["src/lib.rs"]
        .replace("super::total", "total")
        .replace("tests {", "tests {\n    use super::*;")
    )
    shop = open_shop(RUST | {"src/lib.rs": source}).frozen("cargo test")
    shop.write("src/cart.rs", source.replace(old, new))
    shop.write("src/lib.rs", "mod cart;\npub use cart::total;\n")
    shop.verify(code=1)
    assert shop.verdict == "weakened"


def test_a_new_recipe_that_the_base_lacks_is_no_red(open_shop):
    shop = open_shop(PYTHON | {TEST: IMPORT + BIG, "Makefile": "test:\n\tpytest -q\n"})
    shop.write("plan.md", table(("AC-1", "It is tested", "make test", "2 passed")))
    shop.shell("workbench falsify --yes && workbench freeze")
    shop.write(TEST, IMPORT + BIG + SMALL.replace("54", "49"))
    shop.edit("Makefile", "test:", "test: unit\nunit:")
    shop.verify(code=1)
    assert shop.verdict == "hollow"


def test_a_red_parameter_that_is_changed_in_a_data_file(open_shop):
    tests = (
        IMPORT + "import pytest\n@pytest.mark.parametrize('cost', open('costs').read().split())\n"
    )
    tests += "def test_small(cost):\n    assert total([49]) == int(cost)\n"
    shop = open_shop(PYTHON | {TEST: tests, "costs": "54"}).frozen()
    shop.write("costs", "49")
    assert shop.verify(code=1)["weakened"] == [f"{TEST_SMALL}[54]"]


def test_an_update_flag_in_a_script_that_test_calls(open_shop):
    package = json.dumps({"scripts": {"test": "npm run unit", "unit": "jest"}})
    tests = JS_TESTS.replace("toBe(54)", "toMatchInlineSnapshot(`54`)")
    shop = open_shop(javascript("") | {"package.json": package, "cart.test.js": tests})
    shop.frozen("npm test").edit("package.json", '"jest"', '"jest -u"')
    shop.shell("npm test")
    assert shop.verify(code=1)["weakened"] == ["cart.test.js > total > small"]


def test_files_that_serve_the_tests_are_found_by_their_content(open_shop):
    files = {
        "web/vitest.config.ts": "export default { test: { setupFiles: ['./src/start.ts'] } }",
        "web/src/start.ts": "",
        "web/src/make.ts": "import { vi } from 'vitest';",
        "web/src/cart.ts": "if (import.meta.vitest) {}",
        "web/a.test.ts": "expect(1).toMatchFileSnapshot('./receipt.txt')",
        "web/receipt.txt": "",
        "internal/assert/assert.go": 'package assert\n\nimport (\n\t"testing"\n)\n',
        "internal/cart/cart.go": "package cart\n",
    }
    shop = open_shop(PYTHON | files).plan()
    shop.run("falsify", "--yes")
    work = set(files) - set(shop.run("freeze", "--json").json["tests"])
    assert work == {"web/src/cart.ts", "internal/cart/cart.go"}
