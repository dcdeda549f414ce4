"""Work on tests that needs nobody, and what it costs."""

import pytest

from tests.support.project import table
from tests.support.shop import BIG, GO, IMPORT, PYTHON, RUST, SMALL, TEST
from workbench.plan.read import parse_plan

TEST_SMALL = f"{TEST}::test_small"
TINY = "\n\ndef test_tiny():\n    assert total([1]) == 6\n"
HUGE = "\n\ndef test_huge():\n    assert total([900]) == 900\n"
NOTHING = {"proven": [], "weakened": [], "removed": [], "unproven": []}


def test_formatting_and_adding_to_a_new_test_file_is_free(open_shop):
    new = "tests/test_new.py"
    shop = open_shop().frozen(f"pytest -q {new}", front="protect: [tests/]")
    shop.write(new, IMPORT + SMALL)
    shop.fix()
    shop.verify(code=0)
    shop.write(new, IMPORT + SMALL.replace("[49]", "[\n        49,\n    ]") + TINY)
    assert shop.verify(code=0)["proven"] == [f"{new}::test_small", f"{new}::test_tiny"]
    assert shop.work().state.locked_files.keys() == {TEST}


def test_each_test_is_proven_unproven_or_removed(open_shop):
    shop = open_shop().frozen()
    shop.fix()
    assert shop.verify(code=0) == NOTHING | {"proven": [TEST_SMALL]}
    shop.write(TEST, IMPORT + SMALL + TINY + HUGE)
    assert shop.verify(code=0) == NOTHING | {
        "proven": [TEST_SMALL, f"{TEST}::test_tiny"],
        "unproven": [f"{TEST}::test_huge"],
        "removed": [f"{TEST}::test_big"],
    }


def test_a_renamed_or_moved_test_is_neither_removed_nor_new(open_shop):
    shop = open_shop().frozen()
    shop.fix()
    shop.write(TEST, IMPORT + SMALL)
    shop.write("tests/test_big.py", IMPORT + BIG.replace("big", "large"))
    assert shop.verify(code=0) == NOTHING | {"proven": [TEST_SMALL]}


def test_a_test_that_needs_the_one_before_it_can_be_refactored(open_shop):
    first = "\nORDERS = []\n\n\ndef test_first():\n    ORDERS.append(60)\n"
    second = "\n\ndef test_second():\n    assert total(ORDERS) == 60\n"
    shop = open_shop(PYTHON | {TEST: IMPORT + first + second + SMALL}).frozen()
    shop.fix()
    shop.edit(TEST, "total(ORDERS) == 60", "60 == total(ORDERS)")
    assert shop.verify(code=0)["weakened"] == []


def test_a_test_that_the_check_names_may_be_written_later(open_shop):
    shop = open_shop().frozen(f"pytest -q {TEST}::test_big {TEST}::test_tiny")
    shop.fix()
    shop.write(TEST, shop.read(TEST) + TINY)
    shop.verify(code=0)
    shop.edit("cart.py", "else 0", "else 5")
    shop.edit(TEST, "100", "105")
    assert shop.verify(code=1)["weakened"] == [f"{TEST}::test_big"]


@pytest.mark.parametrize("catch_up", [("rebase", "main"), ("merge", "--no-edit", "main")])
def test_other_peoples_changes_to_tests_are_not_ours_to_answer_for(open_shop, catch_up):
    gone = "\n\ndef test_gone():\n    assert total([70]) == 70\n"
    padding = "".join(f"\n\ndef test_{n}():\n    assert total([5{n}])\n" for n in range(3))
    shop = open_shop(PYTHON | {"fee.py": "VAT = 1\n", TEST: IMPORT + gone + padding + BIG})
    shop.write(TEST, shop.read(TEST) + SMALL)
    shop.frozen().fix()
    shop.commit()
    shop.git("switch", "-q", "main")
    shop.edit(TEST, gone, "")
    shop.write("tests/test_vat.py", "from fee import VAT\n\ndef test_vat():\n    assert VAT == 2\n")
    shop.write("fee.py", "VAT = 2\n")
    shop.commit()
    shop.git("switch", "-q", "delivery")
    shop.git(*catch_up)
    assert shop.verify(code=0) == NOTHING | {"proven": [TEST_SMALL]}
    shop.edit("cart.py", "5 if", "0 if")
    shop.edit(TEST, "54", "49")
    assert shop.verify(code=1)["weakened"] == [TEST_SMALL]


def test_a_check_of_something_outside_the_tree_is_not_called_hollow(open_shop, tmp_path):
    shop = open_shop().frozen(f"python -c 'open(\"{tmp_path}/deployed\")'")
    (tmp_path / "deployed").touch()
    shop.fix()
    shop.write(TEST, shop.read(TEST) + TINY)
    shop.verify(code=0)


def test_a_refreeze_after_the_work_is_falsify_and_freeze(open_shop):
    shop = open_shop().frozen()
    shop.fix()
    shop.write(TEST, shop.read(TEST) + TINY)
    shop.write("plan.md", shop.read("plan.md") + "| AC-2 | Tiny | `pytest -q -k tiny` | | | | |\n")
    assert set(shop.run("falsify", "--yes", "--json").by_id("reading").values()) == {"red"}
    frozen = shop.run("freeze", "--reason", "One more case.", "--json").json
    assert (frozen["never_red"], frozen["loosened"], frozen["retroactive"]) == ([], [], False)
    shop.verify(code=0)


def test_falsify_on_work_that_has_started_offers_the_command_that_works(open_shop):
    shop = open_shop().plan()
    shop.fix()
    shop.commit()
    assert "workbench falsify --at " in shop.run("falsify", "--yes", code=1).out
    shop.run(*shop.run("status", "--json").json["next"]["command"].split())
    shop.run("freeze")
    shop.verify(code=0)


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        (table(("AC-1", "It", "false"), front="Protect: [tests/]"), "unknown key Protect"),
        (table(("AC-1", "It", "false"), front="protect: [test/]"), "no file matches `test/`"),
        ("# Plan\n\n---\nprotect: [tests/]\n---\n" + table(("AC-1", "It", "false")), "very top"),
    ],
    ids=["capital", "no match", "below the title"],
)
def test_a_protect_that_would_lock_nothing_is_refused_with_the_cause(open_shop, plan, cause):
    shop = open_shop()
    shop.write("plan.md", plan)
    shop.run("falsify", "--yes", code=None)
    assert cause in shop.run("freeze", code=2).err


def test_freeze_says_what_it_took_for_tests_and_globs_correct_that(open_shop):
    shop = open_shop(PYTHON | {"prices/small.txt": "54", "tests/data.py": ""})
    shop.plan(front="tests: [prices/, '!tests/data.py']").run("falsify", "--yes")
    assert shop.run("freeze", "--json").json["tests"] == ["prices/small.txt", TEST]


class TestWhatRuns:
    @pytest.fixture
    def shop(self, open_shop, tmp_path):
        log = tmp_path / "ran"
        noting = "import pytest\n\n@pytest.fixture(autouse=True)\ndef note(request):\n"
        noting += f"    print(request.node.name, file=open('{log}', 'a'))\n"
        shop = open_shop(PYTHON | {"conftest.py": noting, "tests/test_other.py": IMPORT + HUGE})
        shop.frozen().fix()

        def tests_run():
            log.write_text("")
            shop.run("verify")
            return sorted(log.read_text().split())

        shop.tests_run = tests_run
        return shop

    def test_unchanged_or_only_formatted_tests_run_once(self, shop):
        once = ["test_big", "test_huge", "test_small"]
        assert shop.tests_run() == once
        shop.edit(TEST, "total([49]) == 54", "(\n        total([49,])\n        == 54\n    )  # Ah.")
        assert shop.tests_run() == once

    def test_only_what_an_edit_affects_is_crossed_and_only_once(self, shop):
        shop.write(TEST, "import math\n" + shop.read(TEST) + TINY.replace("6", "math.ceil(5.5)"))
        once = ["test_big", "test_huge", "test_small", "test_tiny"]
        assert shop.tests_run() == sorted([*once, "test_small", "test_tiny"])
        assert shop.tests_run() == once

    def test_a_fixture_that_all_tests_use_affects_them_all(self, shop):
        shop.edit("conftest.py", "request.node.name", "str(request.node.name)")
        assert shop.tests_run().count("test_huge") == 2


def test_a_refreeze_in_the_midst_of_the_work_needs_no_green(open_shop):
    shop = open_shop().frozen(f"pytest -q {TEST}")
    shop.fix()
    shop.write("tests/test_vat.py", "from vat import RATE\n\ndef test_vat():\n    assert RATE\n")
    shop.write(
        "plan.md", shop.read("plan.md") + "| AC-2 | VAT | `pytest tests/test_vat.py` | | | | |\n"
    )
    readings = shop.run("falsify", "--yes", "--json").by_id("reading")
    assert readings == {"AC-1": "red", "AC-2": "weak red"}
    shop.run("freeze", "--reason", "VAT as well.")
    shop.write("vat.py", "RATE = 0.2\n")
    shop.verify(code=0)


def test_the_frozen_tests_outlive_a_clean_and_a_collection(open_shop):
    shop = open_shop(PYTHON | {TEST: IMPORT + BIG})
    shop.write(TEST, IMPORT + BIG + SMALL)
    shop.frozen().edit(TEST, "54", "49")
    shop.shell("git clean -fdxq .workbench && git gc -q --prune=now")
    assert shop.verify(code=1)["weakened"] == [TEST_SMALL]
    [kept] = (shop.root / ".workbench/frozen").iterdir()
    assert kept.read_text() == IMPORT + BIG + SMALL


@pytest.mark.parametrize(
    "path", ["kept_tests.py", "src/spec/parse.ts", "spec/api.yaml", "ab-test.js"]
)
def test_work_whose_name_only_resembles_a_test_is_work(open_shop, path):
    shop = open_shop(PYTHON | {path: ""}).plan()
    shop.run("falsify", "--yes")
    assert shop.run("freeze", "--json").json["tests"] == [TEST]


def test_a_fix_that_arrives_from_the_target_makes_no_test_hollow(open_shop):
    shop = open_shop().frozen()
    shop.write(TEST, shop.read(TEST) + TINY)
    shop.commit()
    shop.git("switch", "-q", "main")
    shop.fix()
    shop.commit()
    shop.git("switch", "-q", "delivery")
    shop.git("merge", "--no-edit", "main")
    shop.verify(code=0)


def test_a_credential_file_among_the_tests_is_neither_kept_nor_shown(open_shop):
    shop = open_shop()
    shop.write("tests/.env", "PASS=hunter2hunter2\n")
    shop.frozen().write("tests/.env", "PASS=hunter3hunter3\n")
    shop.write("conftest.py", "def pytest_collection_modifyitems(items):\n    del items[1:]\n")
    assert "hunter" not in shop.run("verify", code=1).text
    assert shop.shell("grep -rl hunter .workbench || true") == ""


@pytest.mark.parametrize("front", ["tests: {unit: 3}", "Tests: 12", "testsuite: *all"])
def test_another_tools_front_matter_about_tests_is_left_alone(front):
    assert parse_plan(table(("AC-1", "It", "false"), front=front), "plan.md").tests == []


class TestRust:
    SOURCE = RUST["src/lib.rs"]
    FIXED = SOURCE.replace("    price\n", "    price.max(54)\n")

    def test_a_new_module_with_inline_tests(self, open_shop):
        shop = open_shop(RUST | {"src/lib.rs": "\n"}).frozen("cargo test cart")
        shop.write("src/lib.rs", "pub mod cart;\n")
        shop.write("src/cart.rs", self.FIXED)
        assert len(shop.verify(code=0)["proven"]) == 2

    @pytest.mark.parametrize("rest", ["", "pub use cart::total;\n"])
    def test_code_that_moves_with_its_tests(self, open_shop, rest):
        shop = open_shop(RUST).frozen("cargo test")
        shop.write("src/lib.rs", f"pub mod cart;\n{rest}")
        shop.write("src/cart.rs", self.FIXED)
        assert shop.verify(code=0)["removed"] == []

    def test_a_renamed_file_beside_a_new_one_that_is_like_it(self, open_shop):
        files = {"src/lib.rs": "pub mod cart;\n", "src/cart.rs": self.SOURCE}
        shop = open_shop(RUST | files).frozen("cargo test")
        shop.shell("rm src/cart.rs")
        shop.write("src/lib.rs", "pub mod cart;\npub mod fee;\n")
        shop.write("src/cart/mod.rs", self.FIXED.replace("(49), 54", "(49), 49 + 5"))
        shop.write("src/fee.rs", self.SOURCE.replace("total", "fee").replace("54", "49"))
        shop.verify(code=0)


@pytest.mark.parametrize("check", ["make test", "python -m ruff check -q . && pytest -q"])
def test_old_tests_need_not_pass_a_linter_that_runs_first(open_shop, check):
    recipe = "test:\n\truff check -q .\n\tpytest -q\n"
    shop = open_shop(PYTHON | {"ruff.toml": "line-length = 100\n", "Makefile": recipe})
    shop.frozen(check).fix()
    shop.write("ruff.toml", 'lint.select = ["ANN201"]\nexclude = ["cart.py"]\n')
    shop.edit(TEST, "():", "() -> None:")
    shop.verify(code=0)
    shop.edit("cart.py", "else 0", "else 5")
    shop.edit(TEST, "100", "105")
    assert shop.verify(code=1)["weakened"] == [f"{TEST}::test_big"]


def test_a_pass_after_an_install_is_not_flaky(open_shop, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "packages"))
    shop = open_shop().frozen()
    shop.write("cart.py", "def total(prices):\n    import fees\n    return max(sum(prices), 54)\n")
    shop.run("verify", code=1)
    shop.write("../packages/fees.py", "")
    shop.verify(code=0)


def test_a_result_from_gos_cache_bears_out_the_evidence(open_shop):
    shop = open_shop(GO).frozen("go test ./...")
    shop.edit("cart.go", "return price", f"return max(price, 54) // {shop.root}")
    shop.run("verify", "--write")
    assert "(cached)" in shop.run("verify").out
    assert shop.verdict == "verified"


def test_work_that_moves_to_src_with_its_setting(open_shop):
    shop = open_shop().frozen()
    shop.fix()
    shop.shell("mkdir src && mv cart.py src/")
    shop.edit("pyproject.toml", '"."', '"src"')
    assert shop.verify(code=0)["proven"] != []


def test_a_test_folder_that_is_renamed_in_a_recipe_that_test_calls(open_shop):
    shop = open_shop(PYTHON | {"Makefile": "test: unit\nunit:\n\tpytest -q tests\n"})
    shop.frozen("make test").fix()
    shop.shell("mv tests checks")
    shop.edit("Makefile", "-q tests", "-q checks")
    shop.verify(code=0)
