"""Which tests an edit can affect. To say "none" wrongly would let a bent test through."""

import random
import re

import pytest

from workbench.suite.edited_file import EditedFile

PYTHON = """\
import pytest
from cart import total

LIMIT = 50

def costs(price):
    return total([price]) - LIMIT

@pytest.fixture
def fee():
    return 5

def test_helped():
    assert costs(49) == 4

def test_fixture(fee):
    assert fee == 5, f"{fee!r} isn't it"

class TestCart:
    def setup_method(self):
        self.price = 7

    def test_inside(self):
        assert (self.price, -1) != (8, 1)
"""
JAVASCRIPT = """\
import { expect, test } from "vitest";
import { total } from "./cart.js";
const limit = 50;
const costs = (price) => total([price]) - limit;
test("helped", () => { expect(costs(49)).toBe(4); });
describe("cart", () => {
  beforeEach(() => reset(7));
  it("inside", async () => { expect(`a ${1 + 2}`).not.toMatch(/b+/); });
});
"""
HELPED, FIXTURE, INSIDE = ("test_helped",), ("test_fixture",), ("TestCart", "test_inside")


@pytest.mark.parametrize(
    ("old", "new", "touched"),
    [
        ("LIMIT = 50", "LIMIT = 51", {HELPED}),
        ("return 5", "return 6", {FIXTURE}),
        ("self.price = 7", "self.price = 8", {INSIDE}),
        ("class Test", "@pytest.mark.skip\nclass Test", {INSIDE}),
        ("import total", "import total, describe", set()),
        ("from cart", "from fake", {HELPED}),
        ("\nclass", "\ndef test_helped():\n    pass\nclass", {HELPED}),
        ("\nclass", "\ndef test_new():\n    pass\nclass", set()),
        ("\nclass", "\npytestmark = pytest.mark.skip\nclass", {HELPED, FIXTURE, INSIDE}),
        ("fixture\n", "fixture(autouse=True)\n", {HELPED, FIXTURE, INSIDE}),
        ("\nclass", "\ndef test_new():\n    cart.total = sum\nclass", {HELPED, FIXTURE, INSIDE}),
    ],
)
def test_an_edit_reaches_the_tests_that_use_it(old, new, touched):
    file = EditedFile("test_a.py", PYTHON, PYTHON.replace(old, new))
    assert {HELPED, FIXTURE, INSIDE} - file.untouched == touched
    assert not file.is_only_formatted


@pytest.mark.parametrize(
    ("old", "new", "untouched"),
    [
        ("50", "51", {("cart", "inside")}),
        ("reset(7)", "reset(8)", {("helped",)}),
        ("describe(", "describe.skip(", {("helped",)}),
        ("const limit", "vi.mock('./cart.js');\nconst limit", set()),
        ("const limit", "// @vitest-environment jsdom\nconst limit", set()),
    ],
)
def test_the_same_in_javascript(old, new, untouched):
    assert EditedFile("a.test.ts", JAVASCRIPT, JAVASCRIPT.replace(old, new)).untouched == untouched


def test_layout_quotes_and_comments_are_only_formatting():
    python = PYTHON.replace("costs(49) == 4", "(\n        costs(49,) == 4\n    )  # Why.")
    assert EditedFile("test_a.py", PYTHON, python).is_only_formatted
    javascript = JAVASCRIPT.replace('"', "'").replace(";\n", "\n").replace("{ e", "{\n e")
    assert EditedFile("a.test.js", JAVASCRIPT, javascript).is_only_formatted


@pytest.mark.parametrize(("path", "text"), [("test_a.py", PYTHON), ("a.test.js", JAVASCRIPT)])
def test_no_change_to_a_word_or_an_operator_is_taken_for_formatting(path, text):
    chance = random.Random(13)
    for token in re.finditer(r"\w+|[-+=!<>]+", text):
        other = chance.choice(
            [word for word in ("x", "0", "not", "", "<", "-") if word != token[0]]
        )
        edited = text[: token.start()] + other + text[token.end() :]
        assert not EditedFile(path, text, edited).is_only_formatted, (token[0], other)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("test_a.py", "assert a, b", "assert (a, b)"),
        ("test_a.py", "assert (a + b) * c", "assert a + b * c"),
        ("test_a.py", "if a:\n    b\nassert c", "if a:\n    b\n    assert c"),
        ("test_a.py", "x = 'a  b'", "x = 'a b'"),
        ("test_a.py", "x = r'\\n'", "x = '\\n'"),
        ("test_a.py", "x = a[1]", "x = a[1,]"),
        ("test_a.py", "check(1)\nx = 2", "x = 2\ncheck(1)"),
        ("a.test.js", "function f() { return check() }", "function f() { return\ncheck() }"),
        ("a.test.js", "x = ','", "x = ';'"),
        ("a_test.go", "func ExampleA() {\n// Output: 54\n}", "func ExampleA() {\n// Output: 49\n}"),
    ],
)
def test_layout_that_changes_the_meaning_is_a_change(path, old, new):
    assert not EditedFile(path, old + "\n", new + "\n").is_only_formatted
